//! Locked, secret and one-way doors in a picture, in a view and in a Tiled map.
//!
//! The floor is `tests/samples/dungeon/doors.json`, which has each kind of door and their combinations.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::level_checker::list;
use crate::support::{Folder, stderr};
use crate::tiled_maps::{by_phaser, drawn, loaded};
use crate::tiled_samples::{folder_of_samples, place};

const RUN: &str = "run --backend cpu doors.json";
const MAPS: &str = "-o 'a & b.tmx' -o 'a & b.tmj'";
/// The sample's width in tiles.
const WIDTH: usize = 31;
const RED: [u8; 3] = [232, 44, 48];
const BLUE: [u8; 3] = [40, 150, 255];
const GREEN: [u8; 3] = [72, 206, 62];
/// The colours of the keys `skull` and `moon, pale`, which are the first two that no name calls for.
const GOLD: [u8; 3] = [255, 196, 30];
const PURPLE: [u8; 3] = [214, 80, 255];
/// The colour of an arrow.
const IVORY: [u8; 3] = [238, 234, 222];

/// A folder with `doors.json` and the samples of Tiled's files.
pub fn folder_with_doors() -> Folder {
    let folder = folder_of_samples();
    folder.write("doors.json", include_str!("../samples/dungeon/doors.json"));
    folder
}

/// Writes `mine.tsx`, whose first tiles have these classes. Its sheet has 4 by 4 tiles of 8 pixels, with a margin, gaps,
/// and room for a part of a fifth column. A pixel's red and green are its x and y.
pub fn write_tileset(folder: &Folder, classes: &[&str]) {
    let [width, height] = [46, 40];
    let mut encoder =
        png::Encoder::new(std::fs::File::create(folder.path("mine.png")).unwrap(), width, height);
    encoder.set_color(png::ColorType::Rgb);
    let pixels = (0..width * height).flat_map(|index| [(index % width) as u8, (index / width) as u8, 0]);
    encoder.write_header().unwrap().write_image_data(&Vec::from_iter(pixels)).unwrap();
    let tiles = (0..).zip(classes).map(|(id, class)| format!(r#"<tile id="{id}" type="{class}"/>"#));
    let tileset = format!(
        r#"<tileset name="mine" tilewidth="8" tileheight="8" margin="1" spacing="2" tilecount="16" columns="4">
        <image source="mine.png" width="{width}" height="{height}"/>{}</tileset>"#,
        String::from_iter(tiles)
    );
    folder.write("mine.tsx", tileset);
}

/// The 16 rows of 16 pixels that a picture of the sample has for one tile.
fn tile_of(picture: &[u8], [column, row]: [usize; 2]) -> Vec<[u8; 3]> {
    let start = |index: usize| 3 * ((16 * row + index / 16) * 16 * WIDTH + 16 * column + index % 16);
    (0..256).map(|index| picture[start(index)..][..3].try_into().unwrap()).collect()
}

fn picture_of(folder: &Folder, floor: &Value) -> Vec<u8> {
    folder.write("edited.json", floor.to_string());
    folder.run("run --backend cpu edited.json -o a.png");
    folder.png("a.png").1
}

#[test]
fn a_lock_shows_the_colour_of_each_of_its_keys() {
    let folder = folder_with_doors();
    let picture = picture_of(&folder, &folder.read_json("doors.json"));
    let colours = [RED, BLUE, GOLD, GREEN, PURPLE];
    let shown =
        |at| Vec::from_iter(colours.into_iter().filter(|colour| tile_of(&picture, at).contains(colour)));
    for (at, colour) in [[2, 4], [4, 4], [10, 4], [12, 4], [18, 4]].into_iter().zip(colours) {
        assert_eq!(shown(at), [colour], "the key at {at:?}");
    }
    assert_eq!(shown([14, 3]), [RED]);
    assert_eq!(shown([19, 5]), [RED, BLUE]);
    assert_eq!(shown([22, 10]), [RED, BLUE, GREEN]);
    assert_eq!(shown([27, 12]), [RED, GOLD, GREEN, PURPLE]);
    // This door needs five keys, so it shows three and a plus sign.
    assert!(shown([22, 17]) == [RED, BLUE, GOLD] && tile_of(&picture, [22, 17]).contains(&IVORY));
}

#[test]
fn an_arrow_points_into_each_one_way_door() {
    let folder = folder_with_doors();
    let floor = folder.read_json("doors.json");
    let picture = picture_of(&folder, &floor);
    let mut headings = HashSet::new();
    for one_way in list(&floor, "one_way_doors") {
        let [door, from] = ["door", "from"].map(|key| place(&one_way[key]));
        let step = [0, 1].map(|axis| door[axis] as i32 - from[axis] as i32);
        // The arrow's pixels in each line across it, from its tail to its tip.
        let mut widths = [0; 16];
        for (index, _) in (0..).zip(tile_of(&picture, from)).filter(|(_, pixel)| *pixel == IVORY) {
            let line = index % 16 * step[0] + index / 16 * step[1] + 15 * i32::from(step.contains(&-1));
            widths[line as usize] += 1;
        }
        assert_eq!(widths[6..], [4, 4, 4, 4, 10, 8, 6, 4, 2, 0], "the door at {door:?}");
        headings.insert(step);
    }
    assert_eq!(headings.len(), 4);
}

#[test]
fn a_secret_door_is_drawn_as_wall_but_for_its_crack() {
    let folder = folder_with_doors();
    let mut floor = folder.read_json("doors.json");
    let secret = picture_of(&folder, &floor);
    // These two are in a north wall and in an east wall, and have no lock.
    let doors = [[3, 14], [6, 10]];
    for [x, y] in doors {
        let mut row = floor["tiles"][y].as_str().unwrap().to_owned();
        row.replace_range(x..=x, "#");
        floor["tiles"][y] = row.into();
    }
    let walled = picture_of(&folder, &floor);
    let differing =
        |at| tile_of(&secret, at).iter().zip(tile_of(&walled, at)).filter(|(a, b)| **a != *b).count();
    for [x, y] in doors {
        assert!((40..80).contains(&differing([x, y])), "{} pixels differ", differing([x, y]));
        assert_eq!([[x, y - 1], [x, y + 1]].map(differing), [0, 0]);
    }
}

#[test]
fn the_flat_view_and_the_tiled_map_are_the_picture() {
    let folder = folder_with_doors();
    folder.run(&format!("{RUN} {MAPS} -o a.png -o view=flat.png --flat --resolution 496x320"));
    let (_, ours) = folder.png("a.png");
    let (_, theirs) =
        drawn(&folder, &["tiles", "scenery", "fixtures", "fixtures_2", "fixtures_3", "fixtures_4", "things"]);
    assert!(theirs.chunks(4).map(|pixel| &pixel[..3]).eq(ours.chunks(3)));
    let (_, view) = folder.png("flat.png");
    assert!(view.len() == ours.len() && view.iter().zip(&ours).all(|(a, b)| a.abs_diff(*b) <= 2));
}

#[test]
fn a_view_with_perspective_shows_each_kind_of_door() {
    let folder = folder_with_doors();
    let view = |floor: &Value| {
        folder.write("edited.json", floor.to_string());
        folder.run("run --backend cpu edited.json -o view=view.png --resolution 320x200");
        folder.picture("view.png")
    };
    let floor = folder.read_json("doors.json");
    let whole = view(&floor);
    for key in ["locks", "secret_doors", "one_way_doors"] {
        let mut plainer = floor.clone();
        plainer[key] = json!([]);
        assert!(view(&plainer) != whole, "{key}");
    }
}

#[test]
fn a_tiled_map_has_the_flows_names_and_doors() {
    let folder = folder_with_doors();
    let mut floor = folder.read_json("doors.json");
    floor["things"][0]["properties"] = json!({ "fears": { "$ref": "#/things/1" } });
    folder.write("doors.json", floor.to_string());
    folder.run(&format!("{RUN} {MAPS}"));
    let [found, ..] = loaded(&folder, "a & b");
    assert_eq!(by_phaser(&folder, "'a & b.tmj'")["objects"], found["objects"]);
    for layer in ["rooms", "keys"] {
        let names = list(&floor, layer).iter().map(|each| each["name"].as_str().unwrap_or_default());
        assert_eq!(found["objects"][layer], Value::from_iter(names));
    }

    let map = folder.read_json("a & b.tmj");
    let objects = |name: &str| {
        list(list(&map, "layers").iter().find(|layer| layer["name"] == name).unwrap(), "objects")
    };
    let properties = |object: &Value| {
        let own = object["properties"].as_array().into_iter().flatten();
        Value::from_iter(own.map(|each| (each["name"].as_str().unwrap(), each["value"].clone())))
    };
    let door = |[x, y]: [u32; 2]| {
        let is_there = |door: &&Value| door["x"] == f64::from(16 * x) && door["y"] == f64::from(16 * y);
        properties(objects("doors").iter().find(is_there).unwrap())
    };
    assert_eq!(door([6, 3]), json!({}));
    assert_eq!(door([14, 17]), json!({ "secret": true, "one_way": "east" }));
    assert_eq!(
        door([19, 12]),
        json!({ "lock": 1, "colour": "#2896ff", "locks": "1", "keys": "Blue key", "one_way": "south" })
    );
    assert_eq!(
        door([27, 12]),
        json!({ "lock": 2, "colour": "#ffc41e", "locks": "2,3,4,0", "keys": "skull,green,\"moon, pale\",red" })
    );
    assert_eq!(properties(&objects("keys")[1]), json!({ "lock": 1, "colour": "#2896ff" }));
    // There are more locks than keys, and the ids count the keys.
    assert_eq!(properties(&objects("things")[0])["fears"], objects("things")[1]["id"]);
}

#[test]
fn a_users_tiles_are_chosen_by_class_and_those_that_lack_draw_a_warning() {
    let folder = folder_with_doors();
    let classes = [
        "wall",
        "floor",
        "door",
        "lock",
        "lock_red",
        "key",
        "Key Red",
        "secret_door",
        "one_way_door",
        "one_way_door_east",
        "arrow_south",
    ];
    let pile = |[x, y]: [usize; 2]| {
        let map = folder.read_json("a.tmj");
        let gids = list(&map, "layers").iter().filter_map(|layer| layer["data"][y * WIDTH + x].as_u64());
        Vec::from_iter(gids.filter(|gid| *gid > 0).map(|gid| classes[gid as usize - 1]))
    };
    write_tileset(&folder, &classes);
    assert!(!stderr(&folder.run(&format!("{RUN} -o a.tmj --tileset mine.tsx"))).contains("  warning"));
    assert_eq!([pile([2, 4]), pile([4, 4])], [["floor", "Key Red"], ["floor", "key"]]);
    assert_eq!(pile([22, 10]), ["door", "lock_red", "lock"]);
    assert_eq!(pile([11, 12]), ["door", "wall", "secret_door", "lock"]);
    assert_eq!(pile([6, 10]), ["door", "wall", "secret_door"]);
    assert_eq!(pile([22, 3]), ["door", "one_way_door_east"]);
    assert_eq!([pile([27, 4]), pile([27, 5])], [["floor", "arrow_south"], ["door", "one_way_door"]]);

    write_tileset(&folder, &classes[..3]);
    let messages = stderr(&folder.run(&format!("{RUN} -o a.tmj --tileset mine.tsx")));
    assert!(messages.contains("`secret_door`") && messages.contains("`one_way_door`"), "{messages}");
    assert_eq!([pile([6, 10]), pile([22, 3])], [&["door", "wall"][..], &["door"]]);
}

#[test]
fn the_sheet_of_a_release_with_no_flows_keeps_its_ids_and_may_be_replaced() {
    const LAST_OLD_ID: usize = 198;
    let folder = Folder::new();
    let run = "run --backend cpu --step 'dungeon width=20 height=20' -o a.tmj";
    folder.run(run);
    let map = folder.read_json("a.tmj");
    assert!(list(&map["tilesets"][0], "tiles").contains(&json!({ "id": LAST_OLD_ID, "type": "mushroom" })));

    // That sheet ended with the row of its last tile, and had no signature.
    let (info, mut pixels) = folder.png("a.tiles.png");
    let height = 16 * (LAST_OLD_ID / 8 + 1);
    pixels.truncate(height * info.line_size);
    for row in pixels.chunks_mut(info.line_size).skip(height - 16) {
        row[4 * 16 * (LAST_OLD_ID % 8 + 1)..].fill(0);
    }
    let file = std::fs::File::create(folder.path("a.tiles.png")).unwrap();
    let mut encoder = png::Encoder::new(file, info.width, height as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    folder.run(run);
    assert_eq!(folder.png("a.tiles.png").0.height, info.height);
}

//! LDtk projects, as a public loader reads them.

use ldtk2::EntityInstance;
use serde_json::{Value, json};

use crate::door_art::{folder_with_doors, write_tileset};
use crate::ldtk_reader::{draw, field, follow, layers, load, tagged, typed_field};
use crate::level_checker::list;
use crate::support::{Folder, flattened, stderr};
use crate::tiled_samples::room_with;

const RUN: &str = "run --backend cpu";
const THREE_FLOORS: &str = r#"--step 'dungeon width=40 height=24 floors=3 locks=1 things=[{name="rat",count=3},{name="yeti",floors=[2,2]}]'"#;

/// The red, green, blue and alpha bytes of a Tiled map's tiles and things, as Tiled draws them.
fn drawn_by_tiled(folder: &Folder, map: &str) -> Vec<u8> {
    let hidden =
        ["rooms", "doors", "spawn", "keys", "prefabs"].map(|layer| format!("--hide-layer {layer}")).join(" ");
    folder.tool(&format!("env QT_QPA_PLATFORM=offscreen tmxrasterizer {hidden} {map} drawn.png"));
    folder.png("drawn.png").1
}

#[test]
fn each_floor_is_a_level_that_draws_as_its_picture_and_has_its_tiles_in_the_int_grid() {
    let folder = folder_with_doors();
    for (source, count) in [
        (THREE_FLOORS, 3),
        ("--step 'cave width=30 height=20 floors=2'", 2),
        ("doors.json", 1),
        ("--step 'dungeon flow=cycle floors=2'", 2),
    ] {
        folder.run(&format!("{RUN} {source} -o 'a & b.ldtk' -o {{floor}}.png -o {{floor}}.json"));
        let project = load(&folder, "a & b.ldtk");
        assert_eq!(project.levels.len(), count);
        for (number, level) in (1..).zip(&project.levels) {
            let floor = folder.read_json(&format!("{number}.json"));
            assert!(
                draw(&folder, &project, level) == folder.png(&format!("{number}.png")).1,
                "{source}: {number}"
            );
            let grid = layers(level).iter().find(|layer| layer.layer_instance_type == "IntGrid").unwrap();
            let signs = grid.int_grid_csv.iter().map(|value| b" ##.,+"[*value as usize]);
            assert!(signs.eq(list(&floor, "tiles").iter().flat_map(|row| row.as_str().unwrap().bytes())));

            let places = |tag| Value::from_iter(tagged(level, tag).iter().map(|entity| json!(entity.grid)));
            assert_eq!(places("door"), floor["doors"]);
            assert_eq!([places("start"), places("exit")], [json!([floor["start"]]), json!([floor["exit"]])]);
            assert_eq!(
                places("thing"),
                Value::from_iter(list(&floor, "things").iter().map(|thing| thing["at"].clone()))
            );
            let own = Value::from_iter(level.field_instances.iter().map(|field| json!(field.value)));
            assert_eq!(
                (&level.identifier, own),
                (&format!("Floor_{number}"), json!([floor["seed"], number, count]))
            );
        }
        assert!(project.levels.is_sorted_by(|above, below| above.world_y + above.px_hei < below.world_y));
    }
}

#[test]
fn a_floor_can_be_chosen_and_the_same_dungeon_gives_the_same_bytes() {
    let folder = Folder::new();
    folder.run(&format!("{RUN} {THREE_FLOORS} -o all.ldtk -o {{floor}}.ldtk"));
    folder.run(&format!("{RUN} {THREE_FLOORS} -o one.ldtk --floor 2"));
    let iids = |name| Vec::from_iter(load(&folder, name).levels.into_iter().map(|level| level.iid));
    let all = iids("all.ldtk");
    assert_eq!([iids("2.ldtk"), iids("one.ldtk")], [&all[1..2], &all[1..2]]);

    let first = folder.read("all.ldtk");
    folder.run(&format!("{RUN} {THREE_FLOORS} -o all.ldtk"));
    assert!(folder.read("all.ldtk") == first);
    folder.run(&format!("{RUN} {THREE_FLOORS} -o all.ldtk --seed 2"));
    assert!(iids("all.ldtk").iter().all(|iid| !all.contains(iid)));

    folder.refuses(&format!("{RUN} {THREE_FLOORS} -o new.ldtk --floor 4"), &["no floor 4"]);
    folder.refuses(&format!("{RUN} --step noise -o new.ldtk"), &["no step that makes a dungeon"]);
    folder.write("new.tiles.png", "mine");
    folder.refuses(
        &format!("{RUN} {THREE_FLOORS} -o new.ldtk"),
        &["new.tiles.png", "not as terrakiln wrote it"],
    );
}

#[test]
fn doors_keys_and_rooms_have_the_flow_in_their_fields() {
    let folder = folder_with_doors();
    folder.run(&format!("{RUN} doors.json -o a.ldtk -o a.json"));
    let (project, floor) = (load(&folder, "a.ldtk"), folder.read_json("a.json"));
    let level = &project.levels[0];
    let targets = |entity: &EntityInstance, name| {
        Vec::from_iter(
            field(entity, name).as_array().unwrap().iter().map(|reference| follow(level, reference)),
        )
    };

    let mut locks = Vec::new();
    let mut headings = Vec::new();
    for door in tagged(level, "door") {
        for key in targets(door, "keys") {
            assert!(targets(key, "doors").iter().any(|own| own.iid == door.iid));
            locks.push(json!({ "door": door.grid, "key": key.grid, "name": field(key, "name") }));
        }
        assert_eq!(field(door, "secret"), list(&floor, "secret_doors").contains(&json!(door.grid)));
        if let Value::String(heading) = field(door, "one_way") {
            let steps = [("North", [0, -1]), ("East", [1, 0]), ("South", [0, 1]), ("West", [-1, 0])];
            let (_, [east, south]) = steps.into_iter().find(|(name, _)| *name == heading).unwrap();
            headings.push(json!({ "door": door.grid, "from": [door.grid[0] - east, door.grid[1] - south] }));
        }
    }
    for (found, key) in [(locks, "locks"), (headings, "one_way_doors")] {
        assert!(
            found.len() == list(&floor, key).len() && list(&floor, key).iter().all(|own| found.contains(own))
        );
    }
    let keys = tagged(level, "key");
    assert_eq!((keys.len(), typed_field(keys[0], "colour")), (6, ("Color", json!("#e82c30"))));

    for (index, (room, own)) in tagged(level, "room").into_iter().zip(list(&floor, "rooms")).enumerate() {
        assert_eq!(
            json!([room.grid, room.width / 16, room.height / 16]),
            json!([[own["x"], own["y"]], own["w"], own["h"]])
        );
        assert_eq!([field(room, "name"), field(room, "depth")], [own["name"].clone(), own["depth"].clone()]);
        assert_eq!(field(room, "role").as_str().unwrap().to_lowercase(), own["role"]);
        let links = list(&floor, "links").iter().map(|link| link.as_array().unwrap());
        let neighbours =
            links.filter(|link| link.contains(&json!(index))).flatten().filter(|other| **other != index);
        assert!(targets(room, "links").iter().map(|other| field(other, "index")).eq(neighbours.cloned()));
    }
}

#[test]
fn properties_take_the_narrowest_type_that_holds_them_and_any_name_stays_text() {
    let folder = folder_with_doors();
    let mut floor = folder.read_json("doors.json");
    let names = ["giant rat", "giant rat", "Giant-Rat", "key", "1up", "крыса", "кот", "<b>\"a\\b\"\nc"];
    floor["things"] =
        (9..).zip(names).map(|(x, name)| json!({ "name": name, "at": [9 + x % 4, x / 4 - 1] })).collect();
    floor["things"][0]["properties"] = json!({
        "hp": 5, "speed": 1, "odd": 1, "big": 1u64 << 40, "tame": true, "says": "a\nb", "name": "Rex", "max hp": 6,
        "max_hp": 7, "drops": ["gold", "gem"], "friends": [{ "$ref": "#/things/1" }], "loot": { "at": { "$ref": "#/exit" } },
    });
    floor["things"][1]["properties"] = json!({ "speed": 2.5, "odd": "one", "says": "c", "friends": [] });
    folder.write("a.json", floor.to_string());
    folder.run(&format!("{RUN} a.json -o a.ldtk"));
    let project = load(&folder, "a.ldtk");
    let level = &project.levels[0];
    let things = tagged(level, "thing");

    assert!(things.iter().map(|thing| field(thing, "name")).eq(names));
    let identifiers = things.iter().map(|thing| thing.identifier.as_str());
    let expected =
        ["Giant_rat_2", "Giant_rat_2", "Giant_Rat", "Key_2", "Thing_1up", "Thing_2", "Thing", "B_a_b_c"];
    assert_eq!(Vec::from_iter(identifiers), expected);
    let loot = json!({ "at": tagged(level, "exit")[0].iid }).to_string();
    for (name, kind, values) in [
        ("hp", "Int", json!([5, null])),
        ("speed", "Float", json!([1, 2.5])),
        ("odd", "String", json!(["1", "\"one\""])),
        ("big", "String", json!(["1099511627776", null])),
        ("tame", "Bool", json!([true, false])),
        ("says", "String", json!(["a\nb", "c"])),
        ("name_2", "String", json!(["Rex", null])),
        ("max_hp", "Int", json!([6, null])),
        ("max_hp_2", "Int", json!([7, null])),
        ("drops", "Array<String>", json!([["gold", "gem"], []])),
        ("loot", "String", json!([loot, null])),
    ] {
        assert_eq!(typed_field(things[0], name).0, kind, "{name}");
        assert_eq!(json!([field(things[0], name), field(things[1], name)]), values, "{name}");
    }
    let (kind, friends) = typed_field(things[0], "friends");
    assert_eq!((kind, &follow(level, &friends[0]).iid), ("Array<EntityRef>", &things[1].iid));
}

#[test]
fn each_copy_of_a_prefab_keeps_its_references_markers_and_labels() {
    let folder = folder_with_doors();
    let objects = r#"<objectgroup>
        <object id="1" name="lever" x="24" y="24"><properties>
            <property name="floods" type="object" value="2"/><property name="bars" type="object" value="3"/>
            <property name="unset" type="object" value="0"/>
        </properties></object>
        <object id="2" name="pit" x="16" y="64"><polygon points="0,0 48,0 24.5,30"/></object>
        <object id="3" type="door" name="hatch" x="104" y="56"><properties>
            <property name="hp" type="int" value="9"/>
        </properties></object>
    </objectgroup>"#;
    folder.write("p.tmx", room_with(&folder, "", objects));
    let step = r#"dungeon width=50 height=36 prefabs=[{name="p",file="p.tmx",count=2}]"#;
    folder.run(&format!("{RUN} --step '{step}' -o a.ldtk -o a.json"));
    let (project, floor) = (load(&folder, "a.ldtk"), folder.read_json("a.json"));
    let level = &project.levels[0];
    let levers = tagged(level, "thing");
    assert_eq!(levers.len(), 2);
    for (lever, own) in levers.into_iter().zip(list(&floor, "prefabs")) {
        let [prefab, pit, door] = ["prefab", "floods", "bars"].map(|name| follow(level, &field(lever, name)));
        assert_eq!(json!([prefab.grid, field(prefab, "turns")]), json!([[own["x"], own["y"]], own["turns"]]));
        assert_eq!(field(follow(level, &field(prefab, "room")), "index"), own["room"]);
        assert_eq!((pit.identifier.as_str(), field(pit, "prefab")), ("Pit", field(lever, "prefab")));
        let points = flattened(&own["markers"][0]["polygon"]);
        assert_eq!(field(pit, "polygon"), Value::from_iter(points.iter().map(|tiles| 16.0 * tiles)));
        assert_eq!(
            json!([field(door, "name"), field(door, "hp"), field(lever, "unset")]),
            json!(["hatch", 9, null])
        );
    }
}

#[test]
fn a_users_tileset_draws_as_it_does_in_tiled() {
    let folder = folder_with_doors();
    let classes = ["wall", "floor", "door", "rat", "ghost", "lock", "key", "secret_door", "one_way_door"];
    write_tileset(&folder, &classes);
    // With flips alone, these tiles make a whole corner set.
    let corners = [
        "1,0,1,0,1,0,1",
        "2,0,2,0,2,0,2",
        "1,0,2,0,2,0,2",
        "1,0,1,0,2,0,2",
        "1,0,2,0,1,0,2",
        "1,0,1,0,1,0,2",
        "1,0,2,0,2,0,1",
    ];
    let tiles =
        (9..).zip(corners).map(|(id, colours)| format!(r#"<wangtile tileid="{id}" wangid="0,{colours}"/>"#));
    let set = format!(
        r##"<transformations hflip="1" vflip="1"/><wangsets><wangset name="w" type="corner">
        <wangcolor name="wall" color="#ff0000"/><wangcolor name="floor" color="#00ff00"/>{}</wangset></wangsets></tileset>"##,
        String::from_iter(tiles)
    );
    folder.write("corners.tsx", folder.text("mine.tsx").replace("</tileset>", &set));

    for tileset in ["mine.tsx", "corners.tsx"] {
        let output = folder.run(&format!("{RUN} doors.json -o a.ldtk -o a.tmx --tileset {tileset}"));
        assert!(!stderr(&output).contains("  warning"), "{}", stderr(&output));
        let project = load(&folder, "a.ldtk");
        let level = &project.levels[0];
        let theirs = drawn_by_tiled(&folder, "a.tmx");
        // Tiled widens its picture to hold a layer that has an offset.
        let row_bytes = 4 * folder.png("drawn.png").0.width as usize;
        let ours = draw(&folder, &project, level);
        for (ours, theirs) in ours.chunks(3 * level.px_wid as usize).zip(theirs.chunks(row_bytes)) {
            assert!(
                ours.chunks(3).zip(theirs.chunks(4)).all(|(ours, theirs)| *ours == theirs[..3]),
                "{tileset}"
            );
        }
        let has_flips = layers(level).iter().flat_map(|layer| &layer.grid_tiles).any(|tile| tile.f != 0);
        assert_eq!(has_flips, tileset == "corners.tsx");
    }
    assert!(!folder.path("a.tiles.png").exists());

    std::fs::create_dir(folder.path("maps")).unwrap();
    folder.run(&format!("{RUN} doors.json -o maps/a.ldtk --tileset four.png --tile-ids wall=0,floor=1"));
    assert_eq!(load(&folder, "maps/a.ldtk").defs.tilesets[0].rel_path.as_deref(), Some("../four.png"));
}

#[test]
fn a_tileset_that_ldtk_cannot_use_is_refused_or_warned_of() {
    let folder = folder_with_doors();
    let run = format!("{RUN} --step 'dungeon width=30 height=20' -o a.ldtk --tileset");
    let four = folder.text("four.tsx");
    folder.write("tall.tsx", four.replace(r#"tileheight="16""#, r#"tileheight="8""#));
    folder.refuses(&format!("{run} tall.tsx"), &["tall.tsx", "16x8", "squares"]);
    let tile = |id, class| format!(r#"<tile id="{id}" type="{class}"><image source="four.png"/></tile>"#);
    let loose = format!(
        r#"<tileset tilewidth="64" tileheight="16">{}{}</tileset>"#,
        tile(0, "wall"),
        tile(1, "floor")
    );
    folder.write("loose.tsx", loose);
    folder.refuses(&format!("{run} loose.tsx"), &["loose.tsx", "collection of images"]);

    assert!(stderr(&folder.run(&format!("{run} wang-rotations.tsx"))).contains("not turn it"));
    folder.write("keyed.tsx", four.replace("<image", r#"<image trans="ff00ff""#));
    assert!(stderr(&folder.run(&format!("{run} keyed.tsx"))).contains("no transparent colour"));
}

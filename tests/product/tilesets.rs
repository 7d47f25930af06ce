//! A user's own tiles, and prefabs that are drawn in Tiled.

use serde_json::{Value, json};

use crate::level_checker::list;
use crate::support::{Folder, stderr};
use crate::tiled_maps::{by_phaser, drawn, loaded};

const OUTPUTS: &str = "--backend cpu -o a.json -o 'a & b.tmx' -o 'a & b.tmj'";
/// Clockwise from the north, as a Wang id has them.
const AROUND: [(i64, i64); 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];

/// 16 by 17 tiles of 8 pixels, whose red and green are their column and row. All else is white.
fn write_sheet(folder: &Folder, name: &str, margin: u32, spacing: u32) -> [u32; 2] {
    let size = [16, 17].map(|tiles| 2 * margin + tiles * (8 + spacing) - spacing);
    let tile = |at: u32, tiles| {
        at.checked_sub(margin)
            .filter(|at| at % (8 + spacing) < 8 && at / (8 + spacing) < tiles)
            .map(|at| (at / (8 + spacing)) as u8)
    };
    let pixel = |at| tile(at % size[0], 16).zip(tile(at / size[0], 17)).map_or([255; 3], |(x, y)| [x, y, 0]);
    let mut encoder = png::Encoder::new(std::fs::File::create(folder.path(name)).unwrap(), size[0], size[1]);
    encoder.set_color(png::ColorType::Rgb);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&Vec::from_iter((0..size[0] * size[1]).flat_map(pixel)))
        .unwrap();
    size
}

/// The id of the tile that Tiled draws at each pixel, and the picture's width.
fn drawn_ids(folder: &Folder, layers: &[&str]) -> (Vec<u32>, usize) {
    let (info, pixels) = drawn(folder, layers);
    let id =
        |pixel: &[u8]| if pixel[2] == 0 { u32::from(pixel[0]) + 16 * u32::from(pixel[1]) } else { u32::MAX };
    (pixels.chunks(4).map(id).collect(), info.width as usize)
}

fn is_rock(json: &Value, x: i64, y: i64) -> bool {
    json["tiles"][y as usize]
        .as_str()
        .and_then(|row| row.as_bytes().get(x as usize))
        .is_none_or(|tile| *tile == b'#')
}

#[test]
fn a_sheet_is_cut_by_its_margin_and_spacing_and_one_that_does_not_divide_draws_a_warning() {
    let folder = Folder::new();
    write_sheet(&folder, "mine.png", 3, 2);
    let run = format!(
        "run --step dungeon {OUTPUTS} --tileset mine.png --tile-size 8 --tile-ids solid=17,floor=271"
    );
    assert!(stderr(&folder.run(&run)).contains("does not divide into tiles of 8 pixels"));
    assert!(!stderr(&folder.run(&format!("{run} --tile-margin 3 --tile-spacing 2"))).contains("warning"));
    let (json, (ids, width)) = (folder.read_json("a.json"), drawn_ids(&folder, &["tiles"]));
    for (at, id) in ids.into_iter().enumerate() {
        assert_eq!(
            id,
            if is_rock(&json, (at % width / 8) as i64, (at / width / 8) as i64) { 17 } else { 271 }
        );
    }
    assert_eq!(by_phaser(&folder, "'a & b.tmj'")["last_tile"], json!([3 + 15 * 10, 3 + 16 * 10]));
}

/// Tile n is wall at the places of n's bits. It is saved again by Tiled itself.
fn write_tileset(folder: &Folder, kind: &str, colours: &[&str], more: &str) -> u8 {
    let _ = std::fs::create_dir(folder.path("art"));
    let [width, height] = write_sheet(folder, "art/mine.png", 1, 2);
    let counted =
        [("edge", 0x55), ("corner", 0xaa)].into_iter().find(|own| own.0 == kind).map_or(0xff, |own| own.1);
    let tile = |id: u8| {
        let colour = |bit: u8| {
            if id >> bit & 1 == 1 {
                colours.len()
            } else {
                usize::from(colours.len() > 1 && counted >> bit & 1 == 1)
            }
        };
        format!(
            r#"<wangtile tileid="{id}" wangid="{}"/>"#,
            Vec::from_iter((0..8).map(|bit| colour(bit).to_string())).join(",")
        )
    };
    let tiles = String::from_iter((0..=255).filter(|id| id & !counted == 0).map(tile));
    let colours =
        String::from_iter(colours.iter().map(|name| {
            format!(r##"<wangcolor name="{name}" color="#ff0000" tile="-1" probability="1"/>"##)
        }));
    folder.write("art/draft.tsx", format!(
        r#"<?xml version="1.0"?><tileset version="1.8" name="my &lt;set&gt;" tilewidth="8" tileheight="8" spacing="2" margin="1" tilecount="272" columns="16">
        <image source="mine.png" width="{width}" height="{height}"/>{more}<wangsets><wangset name="set" type="{kind}" tile="-1">{colours}{tiles}</wangset></wangsets></tileset>"#
    ));
    for format in ["tsx", "json"] {
        folder.tool(&format!(
            "env QT_QPA_PLATFORM=offscreen tiled --export-tileset {format} art/draft.tsx art/mine.{format}"
        ));
    }
    counted
}

const CLASSES: &str = r#"<tile id="256" type="floor"/><tile id="257" type="Door"/>
    <tile id="258" type="rat"><properties><property name="hp" type="int" value="3"/><property name="tame" type="bool" value="false"/><property name="cry" value="7"/></properties>
    <objectgroup id="2" draworder="index"><object id="1" x="1" y="1"><polygon points="0,0 4,0 0,4"/></object></objectgroup>
    <animation><frame tileid="258" duration="100"/><frame tileid="259" duration="100"/></animation></tile>"#;

#[test]
fn walls_come_from_a_wang_set_by_their_neighbours() {
    let folder = Folder::new();
    for (kind, colours) in
        [("mixed", &["Brick"][..]), ("edge", &["floor", "Stone wall"]), ("corner", &["ground", "hedge"])]
    {
        let counted = write_tileset(&folder, kind, colours, CLASSES);
        let step = "--step 'dungeon width=40 height=24 shapes=[\"round\",\"pillars\"] things=[{name=\"rat\"},{name=\"bat\"}]'";
        let output = folder.run(&format!("run {step} {OUTPUTS} --tileset art/mine.tsx"));
        let layers: &[_] = if kind == "corner" { &["tiles", "scenery"] } else { &["tiles"] };
        let (json, (ids, width)) = (folder.read_json("a.json"), drawn_ids(&folder, layers));
        let mut seen = std::collections::BTreeSet::new();
        for (x, y) in (0..24).flat_map(|y| (0..40).map(move |x| (x, y))) {
            let rock = |(dx, dy)| is_rock(&json, x + dx, y + dy);
            let is_wall = |bit: usize| match kind {
                "corner" => rock(((AROUND[bit].0 + 1) / 2, (AROUND[bit].1 + 1) / 2)),
                _ => {
                    rock(AROUND[bit])
                        && (bit.is_multiple_of(2) || (rock(AROUND[bit - 1]) && rock(AROUND[(bit + 1) % 8])))
                }
            };
            let walls = (0..8).filter(|bit| is_wall(*bit)).fold(0, |walls, bit| walls | 1 << bit)
                & u32::from(counted);
            let id = ids[(8 * y as usize + 6) * width + 8 * x as usize + 6];
            let shows_wall = if kind == "corner" { walls != 0 } else { rock((0, 0)) };
            assert!(
                if shows_wall { id == walls || walls == 0 } else { id >= 256 },
                "{kind}: {id} at {x}, {y}"
            );
            seen.insert(id);
        }
        assert!(
            seen.len() > 12 && (kind != "corner" || !stderr(&output).contains("warning")),
            "{kind}: {}",
            stderr(&output)
        );
        let [first, others @ ..] = loaded(&folder, "a & b");
        assert!(others.iter().all(|other| *other == first) && first["has_images"] == true);
        assert_eq!(by_phaser(&folder, "'a & b.tmj'")["tiles"], first["tiles"]);
        let map = folder.read_json("a & b.tmj");
        let things = list(list(&map, "layers").last().unwrap(), "objects");
        assert_eq!(json!([things[0]["gid"], things[1]["gid"]]), json!([259, null]));
        // The tileset's JSON, as Tiled writes that, must give the same map.
        folder.run(&format!("run {step} --backend cpu -o other.tmj --tileset art/mine.json"));
        let other = folder.read_json("other.tmj");
        let rat = |map: &Value| {
            let tile = &map["tilesets"][0]["tiles"][2];
            json!([tile["properties"], tile["animation"], tile["objectgroup"]["objects"][0]["polygon"]])
        };
        assert_eq!((&other["layers"], rat(&other)), (&map["layers"], rat(&map)));
    }
}

#[test]
fn a_tileset_that_leaves_doubt_is_refused() {
    let folder = Folder::new();
    let run = "run --step dungeon --backend cpu -o a.tmx --tileset art/mine.tsx";
    write_tileset(&folder, "corner", &["ground", "water", "lava"], CLASSES);
    folder.refuses(run, &["mine.tsx", "name a colour `wall`"]);
    write_tileset(&folder, "corner", &["sand", "lava"], CLASSES);
    folder.refuses(run, &["mine.tsx", "name a colour `wall`"]);
    folder.run(&format!("{run} --tile-ids wall=170"));
    write_tileset(&folder, "mixed", &["wall"], "");
    folder.refuses(run, &["mine.tsx", "which tile is floor"]);
    folder.refuses(&format!("{run} --tile-ids floor=272"), &["no tile 272"]);
    folder.run(&format!("{run} --tile-ids floor=260"));
    std::fs::remove_file(folder.path("art/mine.png")).unwrap();
    folder.refuses(&format!("{run} --tile-ids floor=260"), &["mine.png", "not there"]);
}

const ROWS: [&str; 5] = ["__#+###", "###...#", "#.....+", "#..####", "####___"];

/// A room in Tiled, whose tiles 1, 2 and 3 are wall, floor and door: on one layer, or each on a layer of that name.
fn room(is_by_class: bool, attributes: &str) -> String {
    let layer = |name: &str, signs: &str| {
        let gid = |sign| {
            "#.+"
                .find(sign)
                .filter(|_| signs.contains(sign))
                .map_or(0, |id| (id as u32 + 1) | 1 << 31)
                .to_string()
        };
        let gids = Vec::from_iter(ROWS.concat().chars().map(gid)).join(",");
        format!(r#"<layer name="{name}" width="7" height="5"><data encoding="csv">{gids}</data></layer>"#)
    };
    let (classes, layers) = match is_by_class {
        true => (
            r#"<tile id="0" type="wall"/><tile id="1" type="floor"/><tile id="2" type="door"/>"#,
            layer("Tile Layer 1", "#.+"),
        ),
        false => (
            "",
            format!(
                "<group name=\"g\">{}</group>{}{}",
                layer("Floor", "#.+"),
                layer("Walls", "#"),
                layer("doors", "+")
            ),
        ),
    };
    format!(
        r#"<?xml version="1.0"?><map version="1.8" orientation="orthogonal" width="7" height="5" tilewidth="8" tileheight="8" {attributes}>
        <tileset firstgid="1" name="t" tilewidth="8" tileheight="8" tilecount="272" columns="16"><image source="mine.png" width="128" height="136"/>
        {classes}<tile id="9" type="ogre"/></tileset>{layers}<objectgroup name="o"><object id="1" gid="10" x="8" y="24" width="8" height="8">
        <properties><property name="hp" type="int" value="30"/><property name="mad" type="bool" value="true"/></properties></object>
        <object id="2" name="a &amp; b" x="36.5" y="12"><point/></object><object id="3" type="exit" x="16" y="24" width="8" height="8"/></objectgroup></map>"#
    )
}

#[test]
fn a_prefab_drawn_in_tiled_is_the_same_as_its_text_however_it_was_saved() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("rooms")).unwrap();
    write_sheet(&folder, "rooms/mine.png", 0, 0);
    let build = |source: &str| {
        folder.write(
            "rooms/a.toml",
            format!("[[step]]\nop = 'dungeon'\nprefabs = [{{ name = 'lair', where = 'exit', {source} }}]"),
        );
        folder.run("run rooms/a.toml --backend cpu -o a.json -o a.tmx -o a.tmj -o moved.toml");
        folder.read_json("a.json")
    };
    let mut typed = build(
        r#"map = "__#+###\n###.b.#\n#o....+\n#.>####\n####___", objects = [{ mark = 'o', name = 'ogre' }, { mark = 'b', name = 'a & b' }]"#,
    );
    typed["things"].as_array_mut().unwrap().reverse();
    typed["things"][0]["properties"] = json!({ "hp": 30, "mad": true });
    for (is_by_class, attributes) in [(true, ""), (false, ""), (true, "infinite=\"1\"")] {
        folder.write("rooms/draft.tmx", room(is_by_class, attributes));
        for (format, file) in [("tmx", "lair.tmx"), ("json", "lair.tmj")] {
            folder.tool(&format!(
                "env QT_QPA_PLATFORM=offscreen tiled --export-map {format} rooms/draft.tmx rooms/{file}"
            ));
            assert_eq!(build(&format!("file = '{file}'")), typed, "{file} {attributes}");
        }
    }
    assert_eq!(
        loaded(&folder, "a").map(|map| map["objects"]["things"].clone()),
        [0; 3].map(|_| json!(["ogre", "a & b"]))
    );
    folder.run("run moved.toml --backend cpu -o moved.json");
    assert_eq!(folder.read_json("moved.json"), typed);
    for compression in ["", "zlib", "gzip"] {
        use {base64::Engine, flate2::Compression, flate2::read::*, std::io::Read};
        let gids = Vec::from_iter(
            ROWS.concat()
                .chars()
                .flat_map(|sign| "#.+".find(sign).map_or(0, |id| id as u32 + 1).to_le_bytes()),
        );
        let mut packed = Vec::new();
        match compression {
            "zlib" => ZlibEncoder::new(&gids[..], Compression::fast()).read_to_end(&mut packed),
            "gzip" => GzEncoder::new(&gids[..], Compression::fast()).read_to_end(&mut packed),
            _ => (&gids[..]).read_to_end(&mut packed),
        }
        .unwrap();
        let data = format!(
            "<data encoding=\"base64\" compression=\"{compression}\">{}",
            base64::prelude::BASE64_STANDARD.encode(packed)
        );
        let text = room(true, "");
        folder.write(
            "rooms/draft.tmx",
            [text.split("<data").next().unwrap(), &data, &text[text.find("</data").unwrap()..]].concat(),
        );
        folder.tool("env QT_QPA_PLATFORM=offscreen tiled --export-map tmx rooms/draft.tmx rooms/lair.tmx");
        assert!(
            folder.text("rooms/lair.tmx").contains("base64") && build("file = 'lair.tmx'") == typed,
            "{compression}"
        );
    }
    folder.write("rooms/lair.tmx", room(false, "").replace("Floor", "Layer"));
    folder.refuses("run rooms/a.toml --backend cpu", &["`lair`", "tile at 3, 1 of layer `Layer`"]);
    let more = r#"<object id="7" name="torch" x="36" y="2"/><object id="8" name="arena" x="8" y="16" width="40" height="8"/></objectgroup>"#;
    let inherited =
        r#"type="ogre"><properties><property name="xp" type="int" value="7"/></properties></tile>"#;
    folder.write(
        "rooms/lair.tmx",
        room(true, "").replace("</objectgroup>", more).replace("type=\"ogre\"/>", inherited),
    );
    let marked = build("file = 'lair.tmx', turn = false");
    let [x, y] = ["x", "y"].map(|key| marked["prefabs"][0][key].as_u64().unwrap());
    let markers = json!([{ "name": "torch", "x": x + 4, "y": y, "w": 1, "h": 1 }, { "name": "arena", "x": x + 1, "y": y + 2, "w": 5, "h": 1 }]);
    assert_eq!(
        (&marked["prefabs"][0]["markers"], &marked["things"][0]["properties"]["xp"]),
        (&markers, &json!(7))
    );
    assert_eq!(loaded(&folder, "a")[0]["objects"]["markers"], json!(["torch", "arena"]));
}

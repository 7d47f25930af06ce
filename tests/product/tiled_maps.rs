//! Tiled maps, read by the `tiled` crate and drawn by Tiled itself.

use serde_json::Value;
use tiled::{Map, ObjectData, ObjectShape, PropertyValue};

use crate::level_checker::{apart, list, point};
use crate::support::{Folder, stderr};

fn load(folder: &Folder) -> (Map, Value) {
    (
        tiled::Loader::new().load_tmx_map(folder.path("a & b.tmx")).unwrap(),
        serde_json::from_slice(&folder.read("a.json")).unwrap(),
    )
}

fn objects(map: &Map, name: &str) -> Vec<ObjectData> {
    map.layers().find(|layer| layer.name == name).unwrap().as_object_layer().unwrap().object_data().to_vec()
}

/// Draws some layers of both formats, which must look the same.
pub fn drawn(folder: &Folder, layers: &[&str]) -> (png::OutputInfo, Vec<u8>) {
    let [xml, json] = ["tmx", "tmj"].map(|format| {
        let mut tiled = std::process::Command::new("tmxrasterizer");
        tiled
            .env("QT_QPA_PLATFORM", "offscreen")
            .args(layers.iter().flat_map(|layer| ["--show-layer", layer]))
            .args([folder.path(&format!("a & b.{format}")), folder.path("drawn.png")]);
        let output = tiled.output().expect("scripts/test installs tiled");
        assert!(output.status.success(), "{}", stderr(&output));
        folder.png("drawn.png")
    });
    assert!(xml == json);
    xml
}

const OUTPUTS: &str = "--backend cpu -o a.json -o 'a & b.tmx' -o 'a & b.tmj'";

#[test]
fn a_dungeon_or_a_cave_reads_back_equal_and_draws_as_its_own_picture() {
    let folder = Folder::new();
    for step in ["dungeon locks=2 loops=2 things=[{name=\"rat\",count=9},{name=\"yeti\"}]", "cave"] {
        folder.run(&format!("run --step '{step}' --seed 18446744073709551615 {OUTPUTS} -o a.png"));
        let ((map, json), (info, pixels), (_, ours)) =
            (load(&folder), drawn(&folder, &["tiles", "scenery", "fixtures", "things"]), folder.png("a.png"));
        assert_eq!(map.properties["seed"], PropertyValue::StringValue(u64::MAX.to_string()));
        let grid = map.get_layer(0).unwrap().as_tile_layer().unwrap();
        for (y, row) in list(&json, "tiles").iter().enumerate() {
            for (x, tile) in row.as_str().unwrap().bytes().enumerate() {
                assert_eq!(b"##.,++"[grid.get_tile(x as i32, y as i32).unwrap().id() as usize], tile);
            }
        }
        assert!(
            info.width == 80 * 16 && pixels.chunks(4).map(|pixel| &pixel[..3]).eq(ours.chunks(3)),
            "{step}"
        );
        let places = |name| {
            Vec::from_iter(
                objects(&map, name).iter().map(|object| [object.x, object.y].map(|at| f64::from(at) / 16.0)),
            )
        };
        assert_eq!(places("doors"), Vec::from_iter(list(&json, "doors").iter().map(point)));
        assert_eq!(
            places("keys"),
            Vec::from_iter(list(&json, "locks").iter().map(|lock| point(&lock["key"])))
        );
        assert_eq!(
            (places("spawn"), places("rooms").len()),
            (vec![point(&json["start"]), point(&json["exit"])], list(&json, "rooms").len())
        );
    }
}

#[test]
fn a_users_own_tiles_are_used_by_id() {
    let folder = Folder::new();
    folder.run("run --backend cpu --size 32x16 --step fault -o mine.png");
    folder.run(&format!(
        "run --step dungeon {OUTPUTS} --tileset mine.png --tile-size 8 --tile-ids solid=7,floor=2"
    ));
    let (map, _) = load(&folder);
    assert_eq!(
        (map.tilesets()[0].tilecount, map.tilesets()[0].image.as_ref().unwrap().source.clone()),
        (8, folder.path("mine.png"))
    );
    assert_eq!(map.get_layer(0).unwrap().as_tile_layer().unwrap().get_tile(0, 0).unwrap().id(), 7);
    folder.refuses(
        "run --step dungeon -o c.tmx --tileset mine.png --tile-size 8 --tile-ids solid=8,floor=2",
        &["8 tiles", "no tile 8"],
    );
}

#[test]
fn a_level_has_its_sprites_in_place_and_a_users_names_stay_text() {
    let (folder, name) = (Folder::new(), "<b>&\"é\" 7");
    folder.run("run scrap-job --backend cpu -o a.json");
    folder.write(
        "edited.json",
        folder.text("a.json").replace("\"SCRAP_PROCESSOR\"", &Value::from(name).to_string()),
    );
    folder.run(&format!("run edited.json {OUTPUTS} -o a.png"));
    let ((map, json), (info, pixels), (_, ours)) =
        (load(&folder), drawn(&folder, &["asteroids"]), folder.png("a.png"));
    let station = &objects(&map, "entities")[0];
    assert!(
        station.name == name
            && apart(
                [station.x + 40.0, station.y + 40.0].map(f64::from),
                point(&json["entities"][0]["position"])
            ) < 0.01
    );
    let pieces = Vec::from_iter(list(&json, "asteroids").iter().flat_map(|body| list(body, "colliders")));
    assert_eq!(
        (objects(&map, "collision").len(), objects(&map, "resources").len()),
        (pieces.len(), list(&json, "resources").len())
    );
    for (object, piece) in objects(&map, "collision").iter().zip(pieces) {
        let ObjectShape::Polygon { points } = &object.shape else { panic!("not a polygon") };
        assert_eq!(
            Vec::from_iter(points.iter().map(|(x, y)| [*x, *y].map(f64::from))),
            Vec::from_iter(piece.as_array().unwrap().iter().map(point))
        );
    }
    assert_eq!([info.width, info.height], [2400, 1600]);
    let rock = Vec::from_iter(
        pixels.chunks(4).zip(ours.chunks(3)).filter(|(theirs, _)| theirs[3] == 255 && theirs[0] > 40),
    );
    let alike = rock
        .iter()
        .filter(|(theirs, ours)| (0..3).all(|channel| theirs[channel].abs_diff(ours[channel]) < 20))
        .count();
    assert!(rock.len() > 300_000 && alike * 100 > 93 * rock.len(), "{alike} of {}", rock.len());
}

/// What the Python loaders find in a map's two formats: PyTMX in the XML, and pytiled_parser in each.
pub fn loaded(folder: &Folder, stem: &str) -> [Value; 3] {
    let root = env!("CARGO_MANIFEST_DIR");
    let line = format!("'{root}/target/python/bin/python' '{root}/tests/product/loaders.py' '{stem}'");
    serde_json::from_str(&folder.tool(&line)).unwrap()
}

pub fn by_phaser(folder: &Folder, file: &str) -> Value {
    serde_json::from_str(
        &folder.tool(&format!("node '{}/tests/product/phaser.js' {file}", env!("CARGO_MANIFEST_DIR"))),
    )
    .unwrap()
}

#[test]
fn pytmx_pytiled_parser_phaser_and_tiled_open_every_kind_of_map_whatever_its_name() {
    let folder = Folder::new();
    for (source, stem) in [
        ("--step 'dungeon locks=2'", "c:d"),
        ("crypt --floor 10", "e"),
        ("--step cave", "a\u{1}\tb"),
        ("scrap-job", "c:d é"),
    ] {
        folder.run(&format!("run {source} --backend cpu -o a.json -o '{stem}.tmx' -o '{stem}.tmj'"));
        let json: Value = serde_json::from_slice(&folder.read("a.json")).unwrap();
        let [first, others @ ..] = loaded(&folder, stem);
        assert!(others.iter().all(|other| *other == first) && first["has_images"] == true, "{source}");
        let phaser = by_phaser(&folder, &format!("'{stem}.tmj'"));
        assert!(phaser["tiles"] == first["tiles"] && phaser["objects"] == first["objects"], "{source}");
        for layer in ["rooms", "doors", "prefabs", "things", "asteroids", "entities", "resources"] {
            let count = |list: &Value| list.as_array().map(Vec::len);
            assert_eq!(count(&first["objects"][layer]), count(&json[layer]), "{source}: {layer}");
        }
        if let Some(rows) = json["tiles"].as_array() {
            let lowest = list(&first, "tiles").iter().take(rows.len() * rows[0].as_str().unwrap().len());
            let tiles = lowest.map(|gid| b" ##.,++"[gid.as_u64().unwrap() as usize]);
            assert!(tiles.eq(rows.iter().flat_map(|row| row.as_str().unwrap().bytes())));
        } else {
            assert_eq!(first["properties"]["level_width"].as_f64(), json["width"].as_f64());
        }
        // Under a plain name the same map must draw the same, which it would not with its images missing.
        folder.run(&format!("run {source} --backend cpu -o plain.tmx"));
        let [plain, odd] = ["plain", stem].map(|stem| {
            folder.tool(&format!(
                "env QT_QPA_PLATFORM=offscreen tmxrasterizer --scale 0.25 './{stem}.tmx' drawn.png"
            ));
            folder.read("drawn.png")
        });
        assert!(plain == odd, "{source}");
    }
}

#[test]
fn control_characters_in_a_name_stay_in_json_and_become_symbols_in_xml() {
    let (folder, name) = (Folder::new(), "a\u{1}b\n\tc");
    folder.run("run scrap-job --backend cpu -o a.json");
    folder.write(
        "a.json",
        folder.text("a.json").replace("\"SCRAP_PROCESSOR\"", &Value::from(name).to_string()),
    );
    assert!(stderr(&folder.run("run a.json --backend cpu -o a.tmx -o a.tmj")).contains("control characters"));
    assert_eq!(
        loaded(&folder, "a").map(|map| map["objects"]["entities"][0].clone()),
        ["a␁b\n\tc", "a␁b\n\tc", name]
    );
}

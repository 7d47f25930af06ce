//! Asteroid levels.

use rayon::prelude::*;
use serde_json::{Value, json};
use terrakiln::level::{Builder, Event};
use terrakiln::{Backend, Level, Recipe, World};

use crate::level_checker::{apart, check, list, point};
use crate::support::{Folder, layers, seeds, world};

fn level(seed: u64, parameters: &str) -> Level {
    world(&format!("seed = {seed}"), &[&format!("level {parameters}")]).level().unwrap().clone()
}

/// Checks the level of each seed against the lists in an example's own text.
fn sweep(name: &str, layout: &str, quick: u64) {
    let text = Recipe::examples().find(|example| example.0 == name).unwrap().1;
    let asked = &toml_edit::de::from_str::<Value>(text).unwrap()["step"][0];
    seeds(quick).into_par_iter().for_each(|seed| {
        let mut recipe: Recipe = text.parse().unwrap();
        recipe.seed = seed;
        recipe.set([&*format!("1.layout={layout}")]).unwrap();
        let world = World::run(&recipe, &Backend::Cpu).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let level = serde_json::to_value(world.level().unwrap()).unwrap();
        assert_eq!(check(&level), Ok(()), "seed {seed}");
        assert_eq!(level["collider_vertices"], 8, "the checker holds its colliders to Box2D's limit");
        for (name, keys) in [("asteroids", &["size", "type"][..]), ("entities", &["rule"]), ("resources", &["type"])] {
            let made = Vec::from_iter(list(&level, name).iter().filter(|item| item["parent"].is_null()));
            let count = |row: &Value| made.iter().filter(|item| keys.iter().all(|key| item[key] == row[key])).count();
            assert!(list(asked, name).iter().all(|row| row["count"] == count(row)), "seed {seed}, {name}");
            assert_eq!(list(asked, name).iter().map(count).sum::<usize>(), made.len());
        }
        let charges = list(&level, "damage").iter().filter(|crater| crater["kind"] == "charge").count();
        assert_eq!(asked["destruction"][0]["count"], charges);
        for resource in list(&level, "resources") {
            let [low, high] = point(&list(asked, "resources").iter().find(|row| row["type"] == resource["type"]).unwrap()["depth"]);
            let host = &list(&level, "asteroids").iter().find(|body| body["id"] == resource["asteroid"]).unwrap()["type"];
            let allowed = json!({ "blue": ["purple"], "green": ["purple", "white"], "red": ["red"] });
            assert!(list(&allowed, resource["type"].as_str().unwrap()).contains(host) && (low..=high).contains(&resource["depth"].as_f64().unwrap()));
        }
    });
}

#[test]
fn every_scrap_job_holds_exactly_its_budget_and_can_be_flown() {
    sweep("scrap-job", "clusters", 24);
}

#[test]
fn every_busy_field_holds_exactly_its_budget_and_can_be_flown() {
    sweep("busy-field", "clusters", 24);
}

#[test]
fn so_does_every_belt_ring_and_channel() {
    for layout in ["belt", "ring", "channel"] {
        sweep("scrap-job", layout, 6);
        sweep("busy-field", layout, 2);
    }
}

#[test]
fn the_checker_notices_what_is_broken() {
    let good = serde_json::to_value(level(1, "")).unwrap();
    for (place, value, problem) in [
        ("/entities/0/position", good["asteroids"][0]["position"].clone(), "an overlap"),
        ("/entities/0/position", json!([1, 1]), "out of bounds"),
        ("/resources/0/depth", json!(40), "a wrong depth"),
        ("/resources/0/offset", json!([400, 0]), "a resource outside its host"),
    ] {
        let mut broken = good.clone();
        *broken.pointer_mut(place).unwrap() = value;
        assert_eq!(check(&broken), Err(problem.into()));
    }
    let corridor = |gap: u32| {
        json!({
            "width": 400, "height": 100, "ship_radius": 14, "layer_thickness": 12, "spawn": [40, 50], "asteroids": [], "damage": [], "resources": [],
            "debris": [{ "position": [200, 50 - gap / 2], "radius": 50 - gap / 2 }], "entities": [{ "position": [350, 50], "radius": 9 }],
        })
    };
    assert_eq!([check(&corridor(40)), check(&corridor(20))], [Ok(()), Err("an entity out of reach".into())]);
}

#[test]
fn weights_shift_the_depths_and_veins_hold_together() {
    let stock = "asteroids=[{size='large',type='purple',count=4}]";
    let deep = |weights| {
        level(2, &format!("{stock} resources=[{{type='blue',count=100,depth=[1,4],weights={weights}}}]"))
            .resources
            .iter()
            .filter(|item| item.depth > 2)
            .count()
    };
    assert!(
        deep("[9,9,1,1]") < 25
            && (35..65).contains(&deep("[1,1,1,1]"))
            && deep("[1,1,9,9]") > 75
            && deep("[1,1,0,0]") == 0
    );
    for vein in
        level(2, &format!("{stock} resources=[{{type='blue',count=20,cluster=4}}]")).resources.chunks(4)
    {
        assert!((1..4).all(|last| {
            vein[..last].iter().any(|other| {
                other.asteroid == vein[last].asteroid && apart(other.offset, vein[last].offset) <= 15.0
            })
        }));
    }
}

#[test]
fn spread_sets_the_spacing_and_presets_get_used() {
    let spacing = |spread: f64| {
        let levels = Vec::from_iter((0..6).map(|seed| {
            level(seed, &format!("spread={spread} destruction=[] entities=[] resources=[]")).asteroids
        }));
        assert!(levels.iter().all(|bodies| bodies.iter().filter(|body| body.preset.is_some()).count() >= 2));
        let nearest = |bodies: &Vec<terrakiln::level::Asteroid>| -> f64 {
            bodies
                .iter()
                .map(|a| {
                    bodies
                        .iter()
                        .filter(|b| b.id != a.id)
                        .map(|b| apart(a.position, b.position))
                        .fold(f64::MAX, f64::min)
                })
                .sum()
        };
        levels.iter().map(nearest).sum::<f64>()
    };
    let [condensed, middling, scattered] = [0.0, 0.5, 1.0].map(spacing);
    assert!(
        condensed < middling && middling < scattered && 1.3 * condensed < scattered,
        "{condensed} {middling} {scattered}"
    );
}

#[test]
fn building_stepwise_gives_the_same_level_and_blasts_move_spin_and_break_bodies() {
    let mut pieces = 0;
    for seed in 0..4 {
        let (mut builder, mut before) =
            (Builder::new(&"level".parse().unwrap(), seed, &Backend::Cpu).unwrap(), Vec::new());
        while let Some(event) = builder.next() {
            if event.unwrap() == Event::Asteroid {
                before = builder.level().asteroids.clone();
            }
        }
        let after = builder.level();
        assert!(*after == level(seed, ""));
        let pairs = || before.iter().zip(&after.asteroids);
        assert!(
            pairs().any(|(a, b)| apart(a.position, b.position) > 8.0)
                && pairs().any(|(a, b)| (0.02..3.0).contains(&(a.rotation - b.rotation).abs()))
        );
        pieces += after.asteroids.iter().filter(|body| body.parent.is_some()).count();
    }
    assert!(pieces > 0);
}

#[test]
fn a_budget_that_cannot_be_met_names_what_did_not_fit() {
    let (folder, tiny) = (Folder::new(), "asteroids=[{size=\"tiny\",type=\"purple\",count=9}]");
    for (parameters, mentions) in [
        ("width=900 height=700 asteroids=[{size=\"large\",type=\"red\",count=50}]".into(), &["50 large red", "900x700"][..]),
        ("width=900 height=560 asteroids=[{size=\"large\",type=\"red\",count=4}] entities=[{rule=\"SCRAP_PROCESSOR\",count=60}]".into(), &["did not fit"]),
        (format!("{tiny} resources=[{{type=\"blue\",depth=[6,6]}}]"), &["blue", "depth 6"]),
        (format!("{tiny} resources=[{{type=\"blue\",count=200}}]"), &["of 200 blue"]),
        (format!("{tiny} resources=[{{type=\"red\"}}]"), &["red", "host"]),
        (format!("{tiny} destruction=[{{kind=\"charge\"}}]"), &["charge", "large or medium"]),
        ("resources=[{type=\"blue\",depth=[1,3],weights=[1,2]}]".into(), &["weights", "3 numbers"]),
        ("entities=[{rule=\"SCRAP_PROCESOR\"}]".into(), &["did you mean `SCRAP_PROCESSOR`"]),
    ] {
        folder.refuses(&format!("run --backend cpu --step 'level {parameters}' -o a.json"), mentions);
    }
}

#[test]
fn json_and_sprites_are_the_same_bytes_on_both_backends_and_load_back_whole() {
    let folder = Folder::new();
    let built = ["cpu", "gpu"].map(|backend| {
        folder.json(&format!("run scrap-job --backend {backend} -o {backend}.json -o sprites={backend}"))
    });
    assert!(folder.read("cpu.json") == folder.read("gpu.json"));
    let level: Value = serde_json::from_slice(&folder.read("cpu.json")).unwrap();
    for body in list(&level, "asteroids") {
        let [(info, pixels), (_, twin)] =
            ["cpu", "gpu"].map(|backend| folder.png(&format!("{backend}/asteroid_{}.png", body["id"])));
        assert!(
            pixels == twin
                && pixels[3] == 0
                && pixels.chunks(4).filter(|pixel| pixel[3] == 255).count() as u32
                    > info.width * info.height / 9
        );
    }
    assert_eq!(folder.json("run --step 'level file=cpu.json' -o again.json")["level"], built[0]["level"]);
    assert!(folder.read("again.json") == folder.read("cpu.json"));

    let saved = folder
        .text("cpu.json")
        .replace("\"width\": 2400", "\"width\": 2400.0")
        .replace('\n', "\r\n")
        .replace("\"purple\"", "\" Purple\"")
        .replace("\"asteroid\":0,", "\"asteroid\":0.0,");
    folder.write(
        "windows.json",
        Vec::from_iter(format!("\u{feff}{saved}").encode_utf16().flat_map(u16::to_le_bytes)),
    );
    assert_eq!(folder.json("run windows.json --backend cpu")["level"], built[0]["level"]);
    folder.write("noted.json", folder.text("cpu.json").replacen("\"rule\"", "\"note\":\"boss\",\"rule\"", 1));
    folder.run("run noted.json --backend cpu -o again.json");
    assert!(folder.text("again.json").contains("\"note\":\"boss\""));
    folder.refuses("run cpu.json -o first.json -o a.gif", &["a.gif", "loaded level"]);
    folder.write("narrow.json", folder.text("cpu.json").replace("\"width\": 2400", "\"width\": 900"));
    assert!(crate::support::stderr(&folder.run("run narrow.json --backend cpu")).contains("out of bounds"));
    folder.write("later.json", "{\"version\": 2}");
    folder.refuses("run later.json", &["version 2"]);
}

#[test]
fn a_users_catalogue_extends_ours_and_is_found_from_the_recipe() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("levels")).unwrap();
    folder.write("levels/mine.toml", "[sizes]\nhuge = { radius = 260 }\n[types]\nice = { colour = [0, 255, 255] }\n[resources]\ngold = { radius = 7, colour = [255, 200, 0], hosts = [\"ice\"] }\n[entities]\nTURRET = { radius = 20, colour = [255, 0, 0], near = [\"huge\"], gap = [5, 9] }");
    folder.write("levels/a.toml", "[[step]]\nop = \"level\"\ncatalogue = \"mine.toml\"\nentities = [{ rule = \"turret\" }]\nresources = [{ type = \"gold\", count = 3 }]\n[[step.asteroids]]\nsize = \"huge\"\ntype = \"ice\"\n");
    let built =
        folder.json("run levels/a.toml --backend cpu -o a.json -o moved.toml -o a.png --resolution 300x300");
    let level: Value = serde_json::from_slice(&folder.read("a.json")).unwrap();
    assert_eq!(
        (check(&level), &level["entities"][0]["rule"], &level["resources"][2]["type"]),
        (Ok(()), &json!("TURRET"), &json!("gold"))
    );
    assert!(
        folder.png("a.png").1.chunks(3).filter(|pixel| pixel[0] < 30 && pixel[1] > 120).count() > 1000,
        "it is drawn in its own colour"
    );
    assert_eq!(layers(&folder.json("run moved.toml --backend cpu")), layers(&built));
}

#[test]
fn gifs_show_building_and_running() {
    let folder = Folder::new();
    for (recipe, frames) in [("scrap-job", 100..700), ("dungeon", 60..200), ("life --frames 20", 21..22)] {
        folder.run(&format!("run {recipe} --backend cpu --resolution 320x200 -o a.gif"));
        let bytes = folder.read("a.gif");
        let film = Vec::from_iter(gif::Decoder::new(&bytes[..]).unwrap().into_iter().map(Result::unwrap));
        let moving = film
            .iter()
            .filter(|frame| frame.buffer.iter().any(|index| Some(*index) != frame.transparent))
            .count();
        assert!(
            frames.contains(&film.len()) && 2 * moving > film.len(),
            "{recipe}: {moving} of {} frames move",
            film.len()
        );
    }
}

//! What a level's and a dungeon's things carry for the game: properties, and an entity's contents.

use serde_json::{Value, json};
use terrakiln::{Backend, Recipe, World, steps};

use crate::level_checker::list;
use crate::support::{Folder, world};

/// A table with each kind of value, as a recipe writes it. Its formula reads the variable `level`.
const TABLE: &str = r#"{ hp = { formula = "10 * level" }, speed = 2.0, say = "level * 2", boss = true, "a b" = [1, { c = "<&>" }] }"#;

/// [`TABLE`] as JSON, with `level` at 4.
fn table() -> Value {
    json!({ "hp": 40, "speed": 2.0, "say": "level * 2", "boss": true, "a b": [1, { "c": "<&>" }] })
}

/// The custom properties of the first object with this name in a Tiled map's JSON, each as its type and its value.
fn properties_in_map(map: &Value, name: &str) -> Value {
    let mut objects = list(map, "layers").iter().filter_map(|layer| layer["objects"].as_array()).flatten();
    let object = objects.find(|object| object["name"] == name).unwrap();
    let entry =
        |each: &Value| (each["name"].as_str().unwrap().to_owned(), json!([each["type"], each["value"]]));
    list(object, "properties").iter().map(entry).collect()
}

/// Runs a step with `level` at 4, and gives its JSON and its Tiled map. It checks that the recipe which is saved, and the
/// JSON when it is loaded, give the same JSON again.
fn outputs(folder: &Folder, step: &str) -> (Value, Value) {
    folder.write("a.toml", format!("[variables]\nlevel = 1\n[[step]]\n{step}"));
    folder.run("run a.toml --backend cpu --var level=4 -o a.json -o a.tmj -o saved.toml");
    assert!(folder.text("saved.toml").contains(r#"{ formula = "10 * level" }"#));
    for source in ["saved.toml", "a.json"] {
        folder.run(&format!("run {source} --backend cpu -o again.json"));
        assert_eq!(folder.read_json("again.json"), folder.read_json("a.json"), "{source}");
    }
    (folder.read_json("a.json"), folder.read_json("a.tmj"))
}

/// Checks that the object with this name in a Tiled map has the properties of [`TABLE`].
fn assert_in_map(map: &Value, name: &str) {
    let found = properties_in_map(map, name);
    let expected = json!([
        ["int", 40],
        ["float", 2.0],
        ["string", "level * 2"],
        ["bool", true],
        ["string", r#"[1,{"c":"<&>"}]"#]
    ]);
    assert_eq!(json!(["hp", "speed", "say", "boss", "a b"].map(|key| &found[key])), expected, "{name}");
}

#[test]
fn a_levels_properties_reach_its_json_and_its_map_over_the_catalogues() {
    let folder = Folder::new();
    let catalogue = r#"
        types.ice = { colour = [0, 255, 255], properties = { hp = 1, found = 2020-02-03 } }
        resources.gold = { radius = 5, colour = [9, 9, 9], hosts = ["ice"], properties = { depth = "shallow" } }
        entities.CHEST = { radius = 9, colour = [9, 9, 9], properties = { locked = true }, contents = [{ item = "key" }] }
    "#;
    folder.write("mine.toml", catalogue);
    let step = format!(
        "op = 'level'\ncatalogue = 'mine.toml'
        asteroids = [{{ size = 'small', type = 'ice', properties = {TABLE} }}]
        entities = [{{ rule = 'CHEST', properties = {TABLE} }}]
        resources = [{{ type = 'gold', properties = {TABLE} }}]"
    );
    let (level, map) = outputs(&folder, &step);
    for (name, kind, key, default) in [
        ("asteroids", "ice", "found", json!("2020-02-03")),
        ("entities", "CHEST", "locked", json!(true)),
        ("resources", "gold", "depth", json!("shallow")),
    ] {
        let mut expected = table();
        expected[key] = default.clone();
        assert_eq!(level[name][0]["properties"], expected);
        assert_in_map(&map, kind);
        assert_eq!(properties_in_map(&map, kind)[key][1], default);
    }
    assert_eq!(
        properties_in_map(&map, "CHEST")["contents"],
        json!(["string", r#"[{"item":"key","count":1}]"#])
    );
}

#[test]
fn the_properties_of_things_and_of_a_prefabs_objects_reach_the_json_and_the_map() {
    for op in ["dungeon", "cave"] {
        let step = format!(
            "op = '{op}'\nthings = [{{ name = 'rat', count = 2, properties = {TABLE} }}]
            prefabs = [{{ name = 'den', map = \"##+##\\n#.x.#\\n#####\", objects = [{{ mark = 'x', name = 'ogre', properties = {TABLE} }}] }}]"
        );
        let (floor, map) = outputs(&Folder::new(), &step);
        assert_eq!(
            Vec::from_iter(list(&floor, "things").iter().map(|thing| &thing["properties"])),
            [&table(); 3]
        );
        assert_in_map(&map, "rat");
        assert_in_map(&map, "ogre");
    }
}

#[test]
fn contents_are_drawn_by_their_counts_and_chances_and_move_nothing() {
    let level = |more: &str| {
        let step = format!("level entities=[{{rule='SCRAP',count=200{more}}}]");
        world("[variables]\nlevel = 5", &[&step]).level().unwrap().clone()
    };
    let contents = "[{item='gold',count=[2,'level'],chance=0.5},{item='ore',count=3},{item='ore'},{item='hat',chance=0}]";
    let full = level(&format!(",contents={contents},properties={{hp=1}}"));
    let mut tally = [0; 6];
    for entity in &full.entities {
        match Vec::from_iter(entity.contents())[..] {
            [("ore", 4)] => tally[0] += 1,
            [("gold", count), ("ore", 4)] => tally[count as usize] += 1,
            ref other => panic!("{other:?}"),
        }
    }
    assert!(
        (75..125).contains(&tally[0]) && tally[1] == 0 && tally[2..].iter().all(|count| *count > 10),
        "{tally:?}"
    );

    let mut emptied = json!(full);
    for entity in emptied["entities"].as_array_mut().unwrap() {
        entity.as_object_mut().unwrap().retain(|key, _| key != "contents" && key != "properties");
    }
    assert_eq!(emptied, json!(level("")));
}

#[test]
fn a_program_gives_contents_and_properties_and_loot_fills_only_the_loot_containers_that_have_none() {
    let container = || steps::entities().rule("CONTAINER_LOOT_1");
    let own =
        container().contents(&[steps::contents().item("map").count(&[2])]).properties(&json!({ "hp": 50 }));
    let entries = [own, container().contents(&[]), container(), steps::entities().rule("CONTAINER_EMPTY")];
    for (has_loot, standard) in [(true, Some("credits")), (false, None)] {
        let mut recipe = Recipe::default();
        recipe
            .push(steps::level().asteroids(&[]).entities(&entries).loot(has_loot).build().unwrap())
            .unwrap();
        let world = World::run(&recipe, &Backend::Cpu).unwrap();
        let entities = &world.level().unwrap().entities;
        let first_items = entities.iter().map(|entity| entity.contents().next().map(|(item, _)| item));
        assert_eq!(Vec::from_iter(first_items), [Some("map"), None, standard, None]);
        assert_eq!(entities[0].properties().unwrap()["hp"], 50);
    }
}

#[test]
fn bad_properties_and_contents_are_refused_with_their_cause() {
    let folder = Folder::new();
    let deep = format!("properties={{a={}1{}}}", "[".repeat(20), "]".repeat(20));
    let long = format!("count=10000,properties={{a=\"{}\"}}", "x".repeat(4000));
    for (keys, mentions) in [
        ("properties=5", &["properties = 5", "{ hp = 50 }"][..]),
        ("properties={hp=nan}", &["properties.hp", "nan"]),
        (r#"properties={hp={formula="2*levl"}}"#, &["properties.hp", "levl"]),
        (r#"properties={to={"$ref"=1}}"#, &["$ref"]),
        (&deep, &["more than 16"]),
        (&long, &["MB in all"]),
        ("contents=[{count=2}]", &["entry 1 of entities", "needs an item"]),
        (r#"contents=[{item="gold",count=[5,2]}]"#, &["gold", "[least, most]"]),
        (r#"contents=[{item="gold",count=[1,2,3]}]"#, &["gold", "[least, most]"]),
        (r#"contents=[{item="gold",chance=50}]"#, &["chance = 50"]),
    ] {
        folder.refuses(
            &format!("run --backend cpu --step 'level entities=[{{rule=\"SCRAP\",{keys}}}]'"),
            mentions,
        );
    }
    for (keys, mentions) in [
        ("contents = [{ item = 'gold', count = 'level' }]", &["mine.toml", "[least, most]"][..]),
        ("contents = [{ item = 'gold', chance = 2 }]", &["CHEST", "chance = 2"]),
        ("properties = { hp = { formula = 'level' } }", &["no variables"]),
        ("properties = { hp = inf }", &["inf"]),
    ] {
        folder.write("mine.toml", format!("entities.CHEST = {{ radius = 9, colour = [9, 9, 9], {keys} }}"));
        folder.refuses("run --backend cpu --step 'level catalogue=mine.toml'", mentions);
    }
}

//! An output replaces or clears a file that the user did not name only if that file is as terrakiln wrote it.
//!
//! Such a file is a *companion*, like the tileset's picture beside a map. The tests export, change or plant a
//! companion as a user might, and export again.

use terrakiln::formats::{self, Content, Options};
use terrakiln::render::View;
use terrakiln::{Error, Layer};

use crate::support::{Folder, recipe, stderr, world};

/// The start of a command that runs on a small grid.
const RUN: &str = "run --backend cpu --size 33";
/// A step that makes a small level quickly.
const LEVEL: &str = "--step 'level width=600 height=400 asteroids=[{size=\"tiny\",type=\"red\",count=2}] \
                     entities=[] resources=[] destruction=[]'";
/// Steps that would take days. If a run that has them ends, it was refused before the work.
const ENDLESS: &str = "--size 512 --step cells --step 'life steps=1000000000' --step smooth";
/// Words from the message that refuses to replace a user's file.
const NOT_OURS: &str = "not as terrakiln wrote";

/// Changes a file as a user might, and leaves it valid.
fn edit(folder: &Folder, name: &str) {
    if name.ends_with(".json") {
        folder.write(name, folder.text(name).replacen('{', "{\n  \"mine\": 1,", 1));
    } else if name.ends_with(".png") {
        let mut decoder = png::Decoder::new(std::io::Cursor::new(folder.read(name))).read_info().unwrap();
        let mut samples = vec![0; decoder.output_buffer_size().unwrap()];
        decoder.next_frame(&mut samples).unwrap();
        samples[0] ^= 1;
        // A painting program may keep the text chunks.
        let file = std::fs::File::create(folder.path(name)).unwrap();
        let encoder = png::Encoder::with_info(file, decoder.info().clone()).unwrap();
        encoder.write_header().unwrap().write_image_data(&samples).unwrap();
    } else {
        folder.write(name, [folder.read(name), vec![b'\n']].concat());
    }
}

#[test]
fn every_kind_of_companion_is_replaced_only_if_it_is_as_we_wrote_it() {
    for (steps, output, companion) in [
        (LEVEL, "-o atlas=level.png", "level.json"),
        (LEVEL, "-o atlas=level.json", "level.png"),
        (LEVEL, "-o m.tmx", "m.sprites/asteroid_0.png"),
        ("--step dungeon", "-o m.tmj", "m.tiles.png"),
        ("--step noise", "-o unreal=e", "e/colour.png"),
        ("--step noise", "-o unity=e", "e/import.json"),
        ("--step noise --step lakes", "-o godot=e", "e/water_depth.png"),
        ("--step noise --step 'material name=moss'", "-o materials=e", "e/weight_moss.png"),
        ("--step noise", "-o a.r16", "a.r16.info.json"),
        ("--step noise", "--tiles 2x1 -o a.tif", "a_x1_y0.tif"),
        ("--step noise", "--tiles 2x1 -o normal=a.png", "a.png.json"),
    ] {
        let folder = Folder::new();
        for seed in [1, 2] {
            folder.run(&format!("{RUN} {steps} --seed {seed} {output}"));
        }
        let endless = format!("run --backend cpu {ENDLESS} {steps} {output}");
        edit(&folder, companion);
        let edited = folder.read(companion);
        folder.refuses(&endless, &[companion, NOT_OURS]);
        assert!(folder.read(companion) == edited, "{companion}");

        folder.write(companion, "{}");
        folder.refuses(&endless, &[companion, NOT_OURS]);
    }
}

#[test]
fn a_users_file_that_the_output_does_not_write_is_no_obstacle() {
    let folder = Folder::new();
    let theirs = ["water_depth.png", "material_heath.png", "notes.txt"];
    for name in theirs {
        folder.write(name, "mine");
    }
    folder.run(&format!("{RUN} --step noise --step 'material name=moss' -o unreal=."));
    assert_eq!(theirs.map(|name| folder.text(name)), ["mine"; 3]);
}

#[test]
fn the_library_and_later_seeds_refuse_too() {
    let folder = Folder::new();
    let steps = ["noise", "dungeon"];
    let mut made = world("size = 33", &steps);
    let options = Options::default();
    folder.write("m.tiles.png", "mine");
    folder.write("colour.png", "mine");
    for refused in [
        formats::save(&mut made, Layer::Dungeon, folder.path("m.tmx"), &options),
        formats::save(&mut made, Content::Godot, folder.path(""), &options),
        terrakiln::export(
            &recipe("size = 33", &steps),
            &mut made,
            folder.path("m.tmx"),
            &options,
            &View::default(),
        ),
    ] {
        assert!(
            matches!(&refused, Err(Error::Input(problem)) if problem.message().contains(NOT_OURS)),
            "{refused:?}"
        );
    }
    assert_eq!(folder.names(), ["colour.png", "m.tiles.png"]);

    folder.write("2.tiles.png", "mine");
    let output = folder
        .command(&format!("{RUN} --step dungeon --seeds 1..3 -o {{seed}}.json -o {{seed}}.tmx"))
        .output();
    assert!(stderr(&output.unwrap()).contains(NOT_OURS) && folder.text("2.tiles.png") == "mine");
    assert_eq!(["1.json", "2.json", "3.json"].map(|name| folder.path(name).exists()), [true, false, true]);
}

#[test]
fn files_with_no_signature_as_older_releases_wrote_them_are_still_ours() {
    let folder = Folder::new();
    let run = format!("{RUN} --step noise --step dungeon -o unity=e -o m.tmx");
    folder.run(&run);
    let manifest = folder.text("e/import.json");
    let (unsigned, _) = manifest.split_once(",\n  \"signature\"").unwrap();
    folder.write("e/import.json", format!("{unsigned}\n}}\n"));
    folder.write("m.tiles.png", crate::files::without_text(&folder.read("m.tiles.png")));
    folder.run(&format!("{run} --seed 2"));
}

#[test]
fn a_placeholder_that_nothing_fills_is_an_error() {
    let folder = Folder::new();
    for (output, placeholder) in [
        ("{name}.tif", "{name}"),
        ("a-{floor}.tif", "{floor}"),
        ("{seed:03}.tif", "{seed:03}"),
        ("{seed}/{Seed}/a.tif", "{Seed}"),
        ("unity={name}", "{name}"),
        ("sheet={seed}.png", "{seed}"),
        ("{name}.toml", "{name}"),
    ] {
        folder.refuses(&format!("run {ENDLESS} -o {output}"), &[&format!("nothing fills {placeholder}")]);
    }
    let refused = formats::save(
        &mut world("", &["dungeon"]),
        Layer::Dungeon,
        folder.path("{floor}.json"),
        &Options::default(),
    );
    assert!(refused.unwrap_err().to_string().contains("nothing fills {floor}"));

    std::fs::create_dir(folder.path("{mine}")).unwrap();
    folder.run(&format!("{RUN} --step noise --seed 7 -o {{mine}}/{{seed}}.tif"));
    assert_eq!(folder.names_in("{mine}"), ["7.tif"]);
}

#[test]
fn floors_of_an_earlier_deeper_dungeon_are_cleared_unless_the_user_changed_them() {
    let folder = Folder::new();
    let run = |floors: u32| {
        let outputs = "-o f{floor}.tmx -o j{floor}/a.json";
        stderr(&folder.run(&format!("{RUN} --step 'dungeon width=30 height=20 floors={floors}' {outputs}")))
    };
    let shown = || Vec::from_iter(folder.names().into_iter().filter(|name| !name.starts_with('.'))).join(" ");
    run(5);
    // Writing one loaded floor again says nothing about the others.
    folder.write(".one.json", folder.read("j1/a.json"));
    folder.run("run --backend cpu .one.json -o j{floor}/a.json");
    assert!(folder.path("j5/a.json").exists());
    std::fs::remove_file(folder.path(".one.json")).unwrap();

    edit(&folder, "f4.tmx");
    folder.write("j5/notes.txt", "mine");
    let messages = run(2);
    assert!(messages.contains("removed f3.tmx") && messages.contains("f4.tmx is below"), "{messages}");
    assert_eq!(shown(), "f1.tiles.png f1.tmx f2.tiles.png f2.tmx f4.tiles.png f4.tmx j1 j2 j5");
    assert_eq!(folder.names_in("j5"), ["notes.txt"]);
    run(1);
    assert_eq!(folder.names().join(" "), "f1.tiles.png f1.tmx f4.tiles.png f4.tmx j1 j5");
}

#[test]
fn tiles_and_weight_maps_that_a_later_export_lacks_are_cleared() {
    let folder = Folder::new();
    let outputs = "-o a.tif -o a.exr -o a.glb -o splat=s.png -o materials=m";
    folder.run(&format!("{RUN} --step noise --step 'material name=moss' --tiles 3x1 --mesh 3 {outputs}"));
    folder.run(&format!(
        "{RUN} --step noise --step 'material name=mud stacking=replace' --tiles 2x1 --mesh 3 {outputs}"
    ));
    let tiles = |column: &str| folder.names().iter().filter(|name| name.contains(column)).count();
    assert_eq!([tiles("_x1_"), tiles("_x2_")], [4, 0]);
    assert_eq!(folder.names_in("m"), ["materials.json", "weight_mud_x0_y0.png", "weight_mud_x1_y0.png"]);
}

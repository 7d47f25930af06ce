//! Writing outputs loses nothing: inputs and users' files are spared, and an output of several files is all
//! old or all new.
//!
//! The tests run the command, interrupt it or run several at once, and then look at what is in the folder.
//! They compare bytes on purpose, since the question is whether a file was touched, or which run wrote it.

use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use crate::support::{Folder, Running, eventually, stderr};

/// The bytes of each file in the subfolder `inner` that is not hidden.
fn contents(folder: &Folder, inner: &str) -> BTreeMap<String, Vec<u8>> {
    let shown = folder.names_in(inner).into_iter().filter(|name| !name.starts_with('.'));
    shown.map(|name| (name.clone(), folder.read(&format!("{inner}/{name}")))).collect()
}

/// The hidden names in the subfolder `inner`. A run that is under way keeps its files in a hidden folder.
fn hidden(folder: &Folder, inner: &str) -> Vec<String> {
    folder.names_in(inner).into_iter().filter(|name| name.starts_with('.')).collect()
}

#[test]
fn an_input_is_replaced_only_by_an_output_that_names_it() {
    let folder = Folder::new();
    folder.run(
        "run --backend cpu --size 32 --step noise -o height.png -o m.tiles.png -o t_x1_y0.png -o 7_x0_y0.png",
    );
    folder.write("mine.toml", "[[step]]\nop = 'import'\nfile = 'height.png'\n");
    std::os::unix::fs::symlink(".", folder.path("here")).unwrap();
    let before = folder.read("height.png");
    // The last step would take days, so each is refused before the work.
    let long = "--step cells --step 'life steps=1000000000' --step smooth";
    for (arguments, input) in [
        ("height.png -o unreal=.", "height.png"),
        ("mine.toml -o unreal=here/./", "height.png"),
        ("t_x1_y0.png --tiles 2x1 -o t.png", "t_x1_y0.png"),
        ("7_x0_y0.png --tiles 2x1 --seeds 1..9 -o {seed}.png", "7_x0_y0.png"),
        ("m.tiles.png --step dungeon -o m.tmx", "m.tiles.png"),
        ("--textures height.png,height.png,height.png -o view=v.png -o unreal=.", "height.png"),
    ] {
        folder.refuses(&format!("run {arguments} {long}"), &[input, "is an input"]);
    }
    assert!(folder.read("height.png") == before);
    folder.run("run --backend cpu height.png --step smooth -o height.png");
    assert!(folder.read("height.png") != before);
}

#[test]
fn outputs_that_collide_are_refused() {
    let folder = Folder::new();
    for (outputs, name) in [
        ("-o m.tmx -o m.tiles.png", "m.tiles.png"),
        ("-o unreal=e -o unity=e", "normal.png"),
        ("-o unity=. -o dungeon=import.json", "import.json"),
        ("--tiles 2x2 -o height=a.png -o dungeon=a_x1_y1.png", "a_x1_y1.png"),
        ("-o sprites=. -o level=asteroid_3.png", "asteroid_3.png"),
    ] {
        let run = format!("run --step noise --step level --step dungeon {outputs}");
        folder.refuses(&run, &[name, "two outputs"]);
    }
}

#[test]
fn a_run_that_is_stopped_while_it_writes_leaves_the_old_folder() {
    let folder = Folder::new();
    folder.run("run --backend cpu --size 33 --step noise -o unity=e");
    let old = contents(&folder, "e");
    for signal in ["INT", "KILL"] {
        let mut command = folder.command("run --backend cpu --size 4097 --step random -o unity=e");
        let mut run = Running::start(command.stderr(Stdio::null()));
        // The check before the work also makes a hidden folder, which may be gone by the time that it is read.
        let is_under_way =
            |name: &String| folder.path("e").join(name).read_dir().is_ok_and(|files| files.count() > 2);
        eventually("a second file", || hidden(&folder, "e").iter().any(is_under_way));
        run.signal(signal);
        assert!(!run.child().wait().unwrap().success(), "{signal}");
        assert!(contents(&folder, "e") == old, "{signal}");
        // Only a run that was killed outright cannot remove its hidden folder.
        assert_eq!(hidden(&folder, "e").len(), usize::from(signal == "KILL"));
    }
    folder.run("run --backend cpu --size 33 --step random -o unity=e");
    assert!(hidden(&folder, "e").is_empty() && contents(&folder, "e") != old);
}

#[test]
fn runs_at_once_leave_the_whole_folder_of_one_of_them() {
    let folder = Folder::new();
    let run = |seed: u32, to: &str| {
        format!("run --backend cpu --size 65 --step noise --seed {seed} --tiles 2x2 -o unity={to}")
    };
    let alone = [0, 1, 2, 3].map(|seed| {
        folder.run(&run(seed, "alone"));
        contents(&folder, "alone")
    });
    for _ in 0..10 {
        let runs =
            [0, 1, 2, 3].map(|seed| Running::start(folder.command(&run(seed, "e")).stderr(Stdio::null())));
        assert!(runs.into_iter().all(|mut run| run.child().wait().unwrap().success()));
        assert!(alone.contains(&contents(&folder, "e")) && hidden(&folder, "e").is_empty());
    }
}

#[test]
fn only_our_own_stale_sprites_are_cleared() {
    let folder = Folder::new();
    let run = |count: u32| {
        let asteroids = format!(r#"asteroids=[{{size="tiny",type="red",count={count}}}]"#);
        let step = format!("level {asteroids} entities=[] resources=[] destruction=[]");
        folder.run(&format!("run --backend cpu --step '{step}' -o sprites=s"))
    };
    run(6);
    folder.run("run --backend cpu --size 8 --step noise -o s/asteroid_4.png");
    folder.write("s/asteroid_9.png", folder.read("s/asteroid_3.png"));
    folder.write("s/notes.txt", "mine");
    run(2);
    assert_eq!(
        folder.names_in("s"),
        ["asteroid_0.png", "asteroid_1.png", "asteroid_4.png", "asteroid_9.png", "notes.txt"]
    );
}

#[test]
fn tiles_of_an_earlier_cut_are_cleared_unless_the_user_changed_them() {
    let folder = Folder::new();
    let run = |arguments: &str| {
        stderr(&folder.run(&format!("run --backend cpu --size 65 --step noise {arguments}")))
    };
    run("--tiles 4x1 -o a.png");
    folder.write("a_x2_y0.png", "painted");
    assert!(run("--tiles 2x1 -o a.png").contains("a_x2_y0.png is not one of them"));
    assert_eq!(folder.names(), ["a.png.json", "a_x0_y0.png", "a_x1_y0.png", "a_x2_y0.png"]);
    run("--tiles 2x2 -o unity=again");
    run("-o unity=again -o unity=fresh");
    assert!(contents(&folder, "again") == contents(&folder, "fresh"));
}

#[test]
fn only_abandoned_temporary_files_are_cleared() {
    let folder = Folder::new();
    // These files and the folder are the user's. They are only named like temporary ones, and their age is no matter.
    for (name, hours_old) in [(".terrakiln-aB3xYz", 2), (".terrakiln-cD4xYz", 0), (".terrakiln-config", 2)] {
        let file = std::fs::File::create(folder.path(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(3600 * hours_old)).unwrap();
    }
    std::fs::create_dir(folder.path(".terrakiln-mine.partial")).unwrap();
    folder.write(".terrakiln-mine.partial/notes", "mine");

    folder.run("run --backend cpu --step noise -o a.png");
    assert_eq!(
        hidden(&folder, ""),
        [".terrakiln-aB3xYz", ".terrakiln-cD4xYz", ".terrakiln-config", ".terrakiln-mine.partial"]
    );
    assert_eq!(folder.text(".terrakiln-mine.partial/notes"), "mine");
}

#[test]
fn a_file_that_the_run_reads_or_writes_is_never_stale() {
    let textures = "--textures e/splat.png,e/splat.png,e/splat.png --resolution 8x8 -o view=a.png";
    for (arguments, stays) in [("-o splat=e/splat.png", true), (textures, true), ("", false)] {
        let folder = Folder::new();
        folder.run("run --backend cpu --size 33 --step noise -o unity=e");
        folder.run(&format!("run --backend cpu --size 33 --step noise {arguments} -o unreal=e"));
        assert_eq!(folder.path("e/splat.png").exists(), stays, "{arguments}");
    }
}

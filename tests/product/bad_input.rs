//! Bad input to the command. Each case must end with status 2, write nothing, and give a message that names
//! the value and what is allowed.

use crate::support::Folder;

#[test]
fn values_out_of_range() {
    let folder = Folder::new();
    for (arguments, mentions) in [
        ("--size 1 --step cells", &["1x1", "2 to 65536"][..]),
        ("--size -5 --step cells", &["-5", "2 to 65536"]),
        ("--size big --step cells", &["big", "WxH"]),
        ("--size 20000 --step fault", &["20000", "16385"]),
        ("--size 20000 --step cells -o a.tif", &["20000", "16385"]),
        ("--seed -1 --step cells", &["-1", "from 0"]),
        ("--seeds 5..2 --step cells", &["5..2", "at most"]),
        ("--cell-size 0 --step fault", &["cell_size", "0.0001"]),
        ("--step 'cells density=2'", &["density = 2", "0 to 1"]),
        ("--step 'cells density=nan'", &["density", "0 to 1"]),
        ("--step 'fault initial=inf'", &["initial", "-32768"]),
        ("--step 'smooth passes=1.5'", &["1.5", "whole"]),
        ("--step 'random max=40000'", &["40000", "32767"]),
        ("--step 'random min=5 max=1'", &["min = 5", "max = 1"]),
        ("--step 'life rule=B9/S1'", &["B9/S1", "0 to 8"]),
        ("--step 'dungeon width=5'", &["width = 5", "min_leaf = 6"]),
        ("--step 'dungeon max_leaf=10'", &["max_leaf = 10", "at least 11"]),
        ("--step 'dungeon min_room=5'", &["min_room = 5", "at least 7"]),
        ("--step fault --range 3,1 -o a.png", &["3,1", "lower first"]),
        ("--step fault --resolution 0x9 -o view=a.png", &["0x9", "1 to 8192"]),
        ("--step fault --zoom nan -o view=a.png", &["nan", "0.05"]),
    ] {
        folder.refuses(&format!("run {arguments}"), mentions);
    }
}

#[test]
fn unknown_names_get_the_nearest() {
    let folder = Folder::new();
    folder.refuses("run --step smoth", &["smoth", "did you mean `smooth`"]);
    folder.refuses("run --step 'fault cuont=3'", &["cuont", "did you mean `count`"]);
    folder.refuses("run --step 'life edges=warp'", &["warp", "did you mean `wrap`"]);
    folder.refuses("run --step fault -o heigth=a.png", &["heigth", "did you mean `height`"]);
    folder.refuses("ops lief", &["did you mean `life`"]);
    folder.refuses("bench smoth", &["did you mean `smooth`"]);
    folder.refuses("rnu", &["rnu", "run"]);
}

#[test]
fn a_recipes_errors_give_the_line() {
    let folder = Folder::new();
    for (text, mentions) in [
        ("seed = 1\n\n[[step]]\nop = \"falt\"", &["line 4", "`fault`"][..]),
        ("[[step]]\nop = \"fault\"\n[[step]]\nop = \"smooth\"\npases = 2", &["line 5", "`passes`"]),
        ("seed = 1\nsise = 4", &["line 2", "`size`"]),
        ("size = [4, 4, 4]", &["line 1", "[width, height]"]),
        ("version = 3\nnovelty = 1", &["version = 3", "versions up to 2"]),
        ("[step]\nop = \"fault\"", &["line 1", "[[step]]"]),
        ("seed = = 1", &["line 1"]),
    ] {
        folder.write("a.toml", text);
        folder.refuses("run a.toml", mentions);
    }
    folder.refuses("run missing.toml", &["missing.toml"]);
}

/// The steps here would take hours, so the test ends only if each refusal comes before them.
#[test]
fn outputs_are_checked_before_the_work() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("taken.png")).unwrap();
    for (outputs, mentions) in [
        ("-o nowhere/a.png", &["nowhere", "does not exist"][..]),
        ("-o taken.png", &["taken.png", "folder"]),
        ("-o a.bmp", &["a.bmp", ".rle"]),
        ("-o cells=a.tif", &["a.tif", ".rle"]),
        ("-o dungeon=a.json", &["a.json", "dungeon"]),
        ("-o a.png -o view=./a.png", &["a.png", "two outputs"]),
        ("--seeds 1..2 -o a.png", &["a.png", "{seed}"]),
    ] {
        folder.refuses(
            &format!("run --size 4096 --step cells --step 'life steps=1000000000' {outputs}"),
            mentions,
        );
    }
}

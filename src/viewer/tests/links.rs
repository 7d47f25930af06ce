//! Tests of what a link may hold, and of which links are heavy. `tests/web` follows links in a browser.

use std::io::Write;

use base64::Engine;

use super::*;
use crate::base::{Files, Memory};
use crate::viewer::state::link::{Decoded, decode, encode};

fn code_of(text: &str) -> String {
    let mut packed = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(text.as_bytes()).unwrap();
    base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(packed.finish().unwrap())
}

/// Why the user would be asked about a link to this text, or `None` if it would run at once.
fn why_heavy(text: &str) -> Option<String> {
    match decode(&code_of(text), false).unwrap() {
        Decoded::Heavy(reason) => Some(reason),
        Decoded::Recipe(_) => None,
    }
}

/// A recipe whose one step uses this text as a part.
fn used(text: &str) -> String {
    format!("[[step]]\nop = 'use'\nrecipe = {}\n", toml_edit::Value::from(text))
}

#[test]
fn no_example_is_heavy() {
    for (name, text) in Recipe::examples() {
        assert_eq!(why_heavy(text), None, "{name}");
    }
}

#[test]
fn a_heavy_link_is_asked_about_wherever_its_work_is() {
    for step in [
        "op = 'dungeon', width = 1024, height = 1024, min_leaf = 3, max_leaf = 5, min_room = 1, locks = 20000",
        "op = 'dungeon', width = 500, height = 500, floors = 1000",
        "op = 'cave', width = 4096, height = 4096",
        "op = 'level', width = 50000, height = 50000, asteroids = [{ size = 'small', type = 'red', count = 9000 }]",
        "op = 'life', steps = 1000000000",
        "op = 'thermal', passes = 1000000",
        "op = 'pattern', rle = '100000000o!'",
    ] {
        let text = format!("step = [{{ op = 'cells' }}, {{ {step} }}]");
        assert!(why_heavy(&text).is_some_and(|reason| reason.contains("step 2")), "{step}");
        assert!(
            why_heavy(&used(&used(&text))).is_some_and(|reason| reason.contains("step 1 (use)")),
            "{step}"
        );
        assert_eq!(why_heavy(&format!("step = [{{ {step}, enabled = false }}]")), None, "{step}");
    }
    let by_variable = "[variables]\nn = 1000\n[[step]]\nop = 'thermal'\npasses = 'n * n'";
    assert!(why_heavy(by_variable).is_some());
    assert_eq!(why_heavy("size = 16385").unwrap(), "Its grid has 16385x16385 points.");
    assert_eq!(
        why_heavy(&used(&"[[step]]\nop = 'reset'\n".repeat(100)).repeat(60)).unwrap(),
        "It runs 6000 steps."
    );
    assert!(why_heavy(&"#".repeat(2 << 20)).unwrap().contains("kB long"));
    assert!(matches!(decode(&code_of(by_variable), true), Ok(Decoded::Recipe(_))));
}

#[test]
fn a_links_parts_can_name_no_file_at_any_depth() {
    for step in ["op = 'use', file = 'a.toml'", "op = 'import', file = 'a.png', enabled = false"] {
        let mut text = format!("step = [{{ {step} }}]");
        for _ in 0..4 {
            let refusal = decode(&code_of(&text), true).err().unwrap().to_string();
            assert!(refusal.contains("names the file `a."), "{refusal}");
            text = used(&text);
        }
    }
}

#[test]
fn a_link_keeps_variables_and_labels_and_holds_parts_and_patterns_as_text() {
    let memory = Memory::default();
    let outer = "size = 24\n[variables]\npeak = { value = 9, max = 20 }\n\
                 [[step]]\nop = 'use'\nlabel = 'The range'\nfile = 'parts/range.toml'\nwith = { top = 'peak / 2' }";
    let range = "[variables]\ntop = 1\n[[step]]\nop = 'use'\nfile = 'glider.toml'\n[[step]]\nop = 'noise'\nheight = 'top'";
    for (path, text) in [
        ("work/a.toml", outer),
        ("work/parts/range.toml", range),
        ("work/parts/glider.toml", "[[step]]\nop = 'pattern'\nfile = 'glider.rle'"),
        ("work/parts/glider.rle", "bo$2bo$3o!"),
    ] {
        memory.insert(path, text.into());
    }
    let read = || Recipe::read(&Files::from(&memory), "work/a.toml".as_ref()).unwrap();
    let Decoded::Recipe(shared) = decode(&encode(&read()).unwrap(), false).unwrap() else {
        panic!("it is light")
    };
    let result = |recipe: &Recipe| digests(&mut World::run(recipe, &Backend::Cpu).unwrap());
    assert_eq!(result(&shared), result(&read()));
    assert_eq!((shared.steps()[0].label(), shared.variables().len()), (Some("The range"), 1));
    assert!(shared.to_string().contains("peak / 2"));

    memory.insert("work/parts/glider.toml", "[[step]]\nop = 'import'\nfile = 'a.png'".into());
    assert!(encode(&read()).unwrap_err().to_string().contains("reads `a.png`"));
}

//! Saving and loading in memory, as a browser does. What is read back must equal what was saved, and the disk
//! must stay empty.

use std::io::Write;

use super::*;
use crate::formats::{self, Memory, Options};

#[test]
fn files_are_written_and_read_with_no_disk() {
    let folder = tempfile::tempdir().unwrap();
    let options = Options::default().writing_to(&Memory::default());
    let mut saved = world(&Backend::Cpu, [40, 30], &["cells", "random"]);
    formats::save(&mut saved, Layer::Cells, folder.path().join("a.rle"), &options).unwrap();
    formats::save(&mut saved, Layer::Height, folder.path().join("a.tif"), &options).unwrap();
    let text = b"size = [40, 30]\nstep = [{op = 'pattern', file = 'a.rle'}, {op = 'import', file = 'a.tif'}]";
    let path = folder.path().join("a.toml");
    options.files.write(&path, &options.monitor, |out| out.write_all(text)).unwrap();
    let mut loaded = World::run(&Recipe::read(&options.files, &path).unwrap(), &Backend::Cpu).unwrap();
    assert!(loaded.cells().unwrap() == saved.cells().unwrap());
    assert!(loaded.heights().unwrap() == saved.heights().unwrap());

    let memory = Memory::default();
    memory.insert("maps/a.rle", b"x = 3, y = 2\n3o!".to_vec());
    let recipe = "[[step]]\nop = 'pattern'\nfile = './maps/a.rle'".parse::<Recipe>().unwrap();
    assert_eq!(World::run(&recipe.reading_from(&memory), &Backend::Cpu).unwrap().population().unwrap(), 3);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

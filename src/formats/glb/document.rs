//! A binary glTF, as it is put together.

use std::io::{self, Write};

use bytemuck::Pod;
use serde_json::{Value, json};

// glTF's codes.
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;
const CLAMP_TO_EDGE: u32 = 33071;

pub struct Document {
    pub json: Value,
    bytes: Vec<u8>,
}

impl Document {
    pub fn new() -> Self {
        let json = json!({
            "asset": { "version": "2.0", "generator": "terrakiln" },
            "scene": 0, "scenes": [{ "nodes": [] }],
            "samplers": [{ "wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE }],
        });
        Self { json, bytes: Vec::new() }
    }

    /// Gives its index in that list.
    pub fn add(&mut self, list: &str, entry: Value) -> usize {
        let lists = self.json.as_object_mut().expect("it is an object");
        let list = lists.entry(list).or_insert(json!([])).as_array_mut().expect("it is a list");
        list.push(entry);
        list.len() - 1
    }

    fn view(&mut self, data: &[impl Pod], target: Option<u32>) -> usize {
        let mut view =
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": size_of_val(data) });
        target.into_iter().for_each(|target| view["target"] = target.into());
        self.bytes.extend_from_slice(bytemuck::cast_slice(data));
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    fn floats<const N: usize>(&mut self, values: &[[f32; N]], target: Option<u32>) -> usize {
        let bound = |pick: fn(f32, f32) -> f32| {
            Vec::from_iter((0..N).map(|part| values.iter().map(|value| value[part]).reduce(pick)))
        };
        let accessor = json!({
            "bufferView": self.view(values.as_flattened(), target), "componentType": FLOAT, "count": values.len(),
            "type": format!("VEC{N}"), "min": bound(f32::min), "max": bound(f32::max),
        });
        self.add("accessors", accessor)
    }

    pub fn per_vertex<const N: usize>(&mut self, values: impl Iterator<Item = [f32; N]>) -> usize {
        self.floats(&Vec::from_iter(values), Some(VERTICES))
    }

    pub fn per_instance<const N: usize>(&mut self, values: impl Iterator<Item = [f32; N]>) -> usize {
        self.floats(&Vec::from_iter(values), None)
    }

    pub fn indices(&mut self, indices: &[u32]) -> usize {
        let view = self.view(indices, Some(INDICES));
        self.add("accessors", json!({ "bufferView": view, "componentType": UNSIGNED_INT, "count": indices.len(), "type": "SCALAR" }))
    }

    /// Gives what a material names it by.
    pub fn texture(&mut self, name: &str, png: &[u8]) -> Value {
        let image = json!({ "name": name, "bufferView": self.view(png, None), "mimeType": "image/png" });
        let texture = json!({ "source": self.add("images", image), "sampler": 0 });
        json!({ "index": self.add("textures", texture) })
    }

    /// Puts a mesh of one primitive in the scene, and gives its node.
    pub fn show(&mut self, name: &str, primitive: Value) -> &mut Value {
        let mesh = self.add("meshes", json!({ "name": name, "primitives": [primitive] }));
        let node = self.add("nodes", json!({ "mesh": mesh, "name": name }));
        self.json["scenes"][0]["nodes"] = (0..=node).collect();
        &mut self.json["nodes"][node]
    }

    pub fn write(mut self, mut out: impl Write) -> io::Result<()> {
        self.add("buffers", json!({ "byteLength": self.bytes.len() }));
        // Both chunks are padded to whole words.
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let whole = u32::try_from(28 + text.len() + self.bytes.len());
        let whole = whole.map_err(|_| {
            io::Error::other("a .glb holds at most 4 GiB: use the option `tiles`, or lower the option `mesh`")
        })?;
        let word = |n: usize| (n as u32).to_le_bytes();
        let head = [*b"glTF", word(2), whole.to_le_bytes(), word(text.len()), *b"JSON"];
        let pieces: [&[u8]; 5] = [head.as_flattened(), &text, &word(self.bytes.len()), b"BIN\0", &self.bytes];
        pieces.into_iter().try_for_each(|piece| out.write_all(piece))
    }
}

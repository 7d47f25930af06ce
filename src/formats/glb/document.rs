//! Puts a binary glTF file together.
//!
//! The file has two chunks: JSON that describes the scene, and a binary buffer of vertices and pictures. A *view* is a
//! range of that buffer. An *accessor* says what type of values a view holds. A *primitive* is a list of triangles with
//! one material, whose *attributes* (position, normal and so on) are accessors. A *mesh* is a list of primitives, and a
//! *node* places a mesh or other nodes in the scene.

use std::collections::BTreeMap;
use std::io::{self, Write};

use bytemuck::Pod;
use gltf_json::accessor::{ComponentType, GenericComponentType, Type};
use gltf_json::buffer::{Target, View};
use gltf_json::image::MimeType;
use gltf_json::material::{PbrMetallicRoughness, StrengthFactor};
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::scene::UnitQuaternion;
use gltf_json::texture::{Info, Sampler, WrappingMode};
use gltf_json::validation::Checked::{self, Valid};
use gltf_json::{Accessor, Buffer, Image, Index, Material, Mesh, Node, Root, Scene, Texture};

/// The most vertices that a mesh with 16-bit indices can have. glTF reserves the index 65,535.
pub const MAX_SHORT_VERTICES: usize = 65_535;

/// The bytes of a file's header, and of the headers of its two chunks.
const HEADER_BYTES: usize = 12 + 2 * 8;
/// The version of the binary container.
const GLB_VERSION: usize = 2;

/// The accessor for each thing that a primitive's vertices have.
pub type Attributes = BTreeMap<Checked<Semantic>, Index<Accessor>>;

/// Where a node or an instance stands.
#[derive(Clone, Copy)]
pub struct Transform {
    pub translation: [f32; 3],
    /// A quaternion, with its real part last.
    pub rotation: [f32; 4],
    pub scale: [f32; 3],
}

impl Transform {
    /// The node, moved to this place.
    pub fn applied_to(self, node: Node) -> Node {
        Node {
            translation: Some(self.translation),
            rotation: Some(UnitQuaternion(self.rotation)),
            scale: Some(self.scale),
            ..node
        }
    }
}

/// A node that shows a mesh at its parent's origin.
pub fn mesh_node(name: String, mesh: Index<Mesh>) -> Node {
    Node { name: Some(name), mesh: Some(mesh), ..Node::default() }
}

/// A primitive of triangles. With no `indices`, each three vertices in turn are a triangle.
pub fn triangles(
    attributes: Attributes,
    indices: Option<Index<Accessor>>,
    material: Index<Material>,
) -> Primitive {
    Primitive {
        attributes,
        indices,
        material: Some(material),
        mode: Valid(Mode::Triangles),
        targets: None,
        extensions: None,
        extras: None,
    }
}

/// A white, matt surface that is no metal. glTF's own default is a metal.
pub fn matt_surface() -> PbrMetallicRoughness {
    PbrMetallicRoughness { metallic_factor: StrengthFactor(0.0), ..PbrMetallicRoughness::default() }
}

/// A material's reference to a texture, which is laid out by the vertices' first texture coordinates.
pub fn texture_reference(index: Index<Texture>) -> Info {
    Info { index, tex_coord: 0, extensions: None, extras: None }
}

/// An accessor for all of a view, which holds `count` values of this shape.
fn accessor(view: Index<View>, count: usize, component: ComponentType, shape: Type) -> Accessor {
    Accessor {
        buffer_view: Some(view),
        byte_offset: None,
        count: count.into(),
        component_type: Valid(GenericComponentType(component)),
        type_: Valid(shape),
        min: None,
        max: None,
        normalized: false,
        sparse: None,
        name: None,
        extensions: None,
        extras: None,
    }
}

/// A file with one scene and one buffer, while it is being built.
pub struct Document {
    root: Root,
    /// The nodes at the top of the scene.
    top_nodes: Vec<Index<Node>>,
    /// The sampler of every texture. It clamps, so that a tile's edge does not blend with its opposite edge.
    sampler: Index<Sampler>,
    /// The binary chunk, which holds the vertices and the pictures.
    bytes: Vec<u8>,
}

impl Document {
    pub fn new() -> Self {
        let mut root = Root::default();
        root.asset.generator = Some("terrakiln".into());
        let clamp = Valid(WrappingMode::ClampToEdge);
        let sampler = root.push(Sampler { wrap_s: clamp, wrap_t: clamp, ..Sampler::default() });
        Self { root, top_nodes: Vec::new(), sampler, bytes: Vec::new() }
    }

    /// Appends data to the binary chunk, padded to whole words.
    fn add_view(&mut self, data: &[impl Pod], target: Option<Target>) -> Index<View> {
        let offset = self.bytes.len();
        self.bytes.extend_from_slice(bytemuck::cast_slice(data));
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.root.push(View {
            buffer: Index::new(0),
            byte_offset: Some(offset.into()),
            byte_length: size_of_val(data).into(),
            byte_stride: None,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: None,
        })
    }

    /// Adds vectors of 2, 3 or 4 floats, with the least and the greatest value of each component.
    fn add_vectors<const N: usize>(
        &mut self,
        values: &[[f32; N]],
        target: Option<Target>,
    ) -> Index<Accessor> {
        let bound = |pick: fn(f32, f32) -> f32| {
            Vec::from_iter((0..N).map(|component| values.iter().map(|value| value[component]).reduce(pick)))
        };
        let shape = const { [Type::Vec2, Type::Vec3, Type::Vec4][N - 2] };
        let view = self.add_view(values.as_flattened(), target);
        self.root.push(Accessor {
            min: Some(bound(f32::min).into()),
            max: Some(bound(f32::max).into()),
            ..accessor(view, values.len(), ComponentType::F32, shape)
        })
    }

    /// Adds a vector for each vertex of a primitive.
    pub fn per_vertex<const N: usize>(&mut self, values: impl Iterator<Item = [f32; N]>) -> Index<Accessor> {
        self.add_vectors(&Vec::from_iter(values), Some(Target::ArrayBuffer))
    }

    /// Adds a vector for each instance of a mesh.
    pub fn per_instance<const N: usize>(
        &mut self,
        values: impl Iterator<Item = [f32; N]>,
    ) -> Index<Accessor> {
        self.add_vectors(&Vec::from_iter(values), None)
    }

    /// Adds the vertex indices of triangles, in 16 bits if they all fit.
    pub fn add_indices(&mut self, indices: &[u32]) -> Index<Accessor> {
        let target = Some(Target::ElementArrayBuffer);
        let (view, component) = if indices.iter().all(|index| (*index as usize) < MAX_SHORT_VERTICES) {
            let shorts = Vec::from_iter(indices.iter().map(|index| *index as u16));
            (self.add_view(&shorts, target), ComponentType::U16)
        } else {
            (self.add_view(indices, target), ComponentType::U32)
        };
        self.root.push(accessor(view, indices.len(), component, Type::Scalar))
    }

    /// Embeds a PNG file as a texture.
    pub fn add_texture(&mut self, name: &str, png: &[u8]) -> Index<Texture> {
        let view = self.add_view(png, None);
        let source = self.root.push(Image {
            name: Some(name.into()),
            buffer_view: Some(view),
            mime_type: Some(MimeType("image/png".into())),
            uri: None,
            extensions: None,
            extras: None,
        });
        self.root.push(Texture {
            source,
            sampler: Some(self.sampler),
            name: None,
            extensions: None,
            extras: None,
        })
    }

    pub fn add_material(&mut self, name: &str, material: Material) -> Index<Material> {
        self.root.push(Material { name: Some(name.into()), ..material })
    }

    pub fn add_mesh(&mut self, name: &str, primitives: Vec<Primitive>) -> Index<Mesh> {
        self.root.push(Mesh {
            name: Some(name.into()),
            primitives,
            weights: None,
            extensions: None,
            extras: None,
        })
    }

    /// Adds a node that will be another's child.
    pub fn add_child_node(&mut self, node: Node) -> Index<Node> {
        self.root.push(node)
    }

    /// Adds a node at the top of the scene.
    pub fn add_top_node(&mut self, node: Node) {
        self.top_nodes.push(self.root.push(node));
    }

    /// Puts a mesh of one primitive at the top of the scene.
    pub fn add_top_mesh(&mut self, name: &str, primitive: Primitive) {
        let mesh = self.add_mesh(name, vec![primitive]);
        self.add_top_node(mesh_node(name.into(), mesh));
    }

    /// Declares that the file uses a glTF extension, which a reader is free to ignore.
    pub fn declare_extension(&mut self, name: &str) {
        if !self.root.extensions_used.iter().any(|used| used == name) {
            self.root.extensions_used.push(name.into());
        }
    }

    /// Writes the whole `.glb` file.
    pub fn write(self, mut out: impl Write) -> io::Result<()> {
        let Self { mut root, top_nodes, bytes, .. } = self;
        root.scene = Some(root.push(Scene { nodes: top_nodes, name: None, extensions: None, extras: None }));
        root.push(Buffer {
            byte_length: bytes.len().into(),
            uri: None,
            name: None,
            extensions: None,
            extras: None,
        });
        let mut json = root.to_vec()?;
        // A chunk is a whole number of words long, and JSON is padded with spaces.
        json.resize(json.len().next_multiple_of(4), b' ');

        let file_length = HEADER_BYTES + json.len() + bytes.len();
        if u32::try_from(file_length).is_err() {
            return Err(io::Error::other(
                "a .glb holds at most 4 GiB: use the option `tiles`, or lower the option `mesh`",
            ));
        }
        let word = |number: usize| (number as u32).to_le_bytes();
        out.write_all([*b"glTF", word(GLB_VERSION), word(file_length)].as_flattened())?;
        out.write_all([word(json.len()), *b"JSON"].as_flattened())?;
        out.write_all(&json)?;
        out.write_all([word(bytes.len()), *b"BIN\0"].as_flattened())?;
        out.write_all(&bytes)
    }
}

//! The nodes of scattered objects and of bridges.

use glam::{DVec2, Vec3, Vec3Swizzles};
use serde::Deserialize;
use serde_json::{Value, json};

use super::document::{Document, MOST_SHORT_VERTICES, Node, Transform};
use super::merged::{self, Welded};
use super::patch::Patch;
use super::tin::Tin;
use crate::art::bridges::Bridge;
use crate::art::models::{self, Detail, Vertex};
use crate::terrain::objects::{Object, Species, Stand};

const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// The most objects that get a node each unless the user asks. The time that Godot takes to import them grows with
/// the square of their count.
const MOST_USUAL_NODES: usize = 10_000;

/// How a `.glb` holds the objects that `scatter` placed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum MeshObjects {
    /// Nodes if the land has up to 10,000 objects, and else merged
    #[default]
    Auto,
    /// A node for each object, which can be moved or replaced. All of one kind share a mesh
    Nodes,
    /// Simple models, joined into a few meshes. A large forest then opens and draws quickly
    Merged,
    /// One node for each kind, with EXT_mesh_gpu_instancing. It is smaller, but Godot shows only one object
    Instanced,
    /// No objects, for a game that places its own
    None,
}

impl MeshObjects {
    /// The form that a land with so many objects is written in. It is never `Auto`.
    pub(super) fn for_count(self, count: usize) -> Self {
        match self {
            Self::Auto if count <= MOST_USUAL_NODES => Self::Nodes,
            Self::Auto => Self::Merged,
            chosen => chosen,
        }
    }
}

/// Adds the bridges whose middles are on the patch.
pub fn add_bridges(document: &mut Document, patch: &Patch, bridges: &[Bridge]) {
    for Bridge { centre, vertices } in bridges {
        let place = centre.xz().as_dvec2() / patch.cell_size;
        if patch.holds(place) {
            let centre = patch.position(place, centre.y.into());
            let material = add_material(document, "bridge", Vec3::ONE);
            let mut primitive = primitive(document, material, vertices, |corner| corner + centre);
            let colours = document.per_vertex(vertices.iter().map(|vertex| vertex.colour));
            primitive["attributes"]["COLOR_0"] = colours.into();
            document.show("bridge", primitive);
        }
    }
}

/// Adds a matt material, and gives its index. Plants take their colours from materials and not from their vertices, since
/// Godot's Compatibility renderer shows a dark vertex colour as black.
fn add_material(document: &mut Document, name: &str, colour: Vec3) -> usize {
    let surface = json!({ "baseColorFactor": colour.extend(1.0).to_array(), "metallicFactor": 0 });
    document.add("materials", json!({ "name": name, "doubleSided": true, "pbrMetallicRoughness": surface }))
}

/// A primitive with the positions and normals of some vertices, each of which `place` moves.
fn primitive(
    document: &mut Document,
    material: usize,
    vertices: &[Vertex],
    place: impl Fn(Vec3) -> Vec3,
) -> Value {
    let positions = vertices.iter().map(|vertex| place(vertex.position.into()).to_array());
    let attributes = json!({
        "POSITION": document.per_vertex(positions),
        "NORMAL": document.per_vertex(vertices.iter().map(|vertex| vertex.normal)),
    });
    json!({ "attributes": attributes, "material": material })
}

/// Where an object stands on the thinned ground, if it is on the patch.
fn transform(object: &Object, patch: &Patch, ground: &Tin) -> Option<Transform> {
    let place: DVec2 = object.at().xy().as_dvec2() / patch.cell_size;
    if !patch.holds(place) {
        return None;
    }
    let (sine, cosine) = libm::sincosf(-0.5 * object.yaw);
    Some(Transform {
        translation: patch.position(place, ground.height_at(place)).to_array(),
        rotation: [0.0, sine, 0.0, cosine],
        scale: [object.scale; 3],
    })
}

/// Adds a species' model in full detail, and gives the mesh's index.
fn add_model(document: &mut Document, species: &Species) -> usize {
    let primitives = Vec::from_iter(models::parts(species, Detail::Full).iter().map(|part| {
        let material = add_material(document, &part.name, part.colour);
        primitive(document, material, &part.vertices, |corner| corner * species.size as f32)
    }));
    document.mesh(&species.name, &primitives)
}

/// A node whose children are these meshes, each with its transform if it has one.
fn group(document: &mut Document, name: &str, members: Vec<(usize, Option<Transform>)>) -> Node {
    let children = (1..).zip(members).map(|(number, (mesh, transform))| {
        // Importers rename nodes that share a name, in a time that grows with the square of their count.
        let name = format!("{name}_{number}");
        document.child(Node { name, mesh: Some(mesh), transform, ..Node::default() })
    });
    Node { name: name.into(), children: children.collect(), ..Node::default() }
}

fn as_nodes(document: &mut Document, species: &Species, transforms: &[Transform]) -> Node {
    let mesh = add_model(document, species);
    group(document, &species.name, transforms.iter().map(|each| (mesh, Some(*each))).collect())
}

fn as_merged(document: &mut Document, species: &Species, transforms: &mut [Transform]) -> Node {
    let parts = Vec::from_iter(models::parts(species, Detail::Simple).iter().map(|part| {
        (Welded::new(&part.vertices, species.size as f32), add_material(document, &part.name, part.colour))
    }));
    let vertices_in_each: usize = parts.iter().map(|(part, _)| part.vertices.len()).sum();
    let mut members = Vec::new();
    for neighbours in merged::clusters(transforms, MOST_SHORT_VERTICES / vertices_in_each) {
        let primitives = Vec::from_iter(parts.iter().map(|(part, material)| {
            let copies = part.copies(neighbours);
            let mut primitive = primitive(document, *material, &copies.vertices, |corner| corner);
            primitive["indices"] = document.indices(&copies.indices).into();
            primitive
        }));
        members.push((document.mesh(&species.name, &primitives), None));
    }
    group(document, &species.name, members)
}

fn as_instanced(document: &mut Document, species: &Species, transforms: &[Transform]) -> Node {
    let mesh = add_model(document, species);
    let attributes = json!({
        "TRANSLATION": document.per_instance(transforms.iter().map(|each| each.translation)),
        "ROTATION": document.per_instance(transforms.iter().map(|each| each.rotation)),
        "SCALE": document.per_instance(transforms.iter().map(|each| each.scale)),
    });
    document.json["extensionsUsed"] = json!([INSTANCING]);
    Node {
        name: species.name.to_string(),
        mesh: Some(mesh),
        extensions: Some(Box::new(json!({ INSTANCING: { "attributes": attributes } }))),
        ..Node::default()
    }
}

/// Adds the objects that stand on the patch, under one node for each `scatter` step.
pub fn add(document: &mut Document, patch: &Patch, ground: &Tin, stands: &[Stand], form: MeshObjects) {
    for Stand { species, objects } in stands {
        let mut transforms =
            Vec::from_iter(objects.iter().filter_map(|object| transform(object, patch, ground)));
        if transforms.is_empty() {
            continue;
        }
        let node = match form {
            MeshObjects::Merged => as_merged(document, species, &mut transforms),
            MeshObjects::Instanced => as_instanced(document, species, &transforms),
            _ => as_nodes(document, species, &transforms),
        };
        document.root(node);
    }
}

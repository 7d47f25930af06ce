//! The nodes of scattered objects, of bridges and of sites.

use glam::{DVec2, Vec3, Vec3Swizzles};
use gltf_json::material::{PbrBaseColorFactor, PbrMetallicRoughness};
use gltf_json::mesh::Semantic;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Material, Mesh, Node, extensions};
use serde_json::json;

use super::document::{
    Attributes, Document, MAX_SHORT_VERTICES, Transform, matt_surface, mesh_node, triangles,
};
use super::merged::{self, Welded};
use super::patch::Patch;
use super::tin::Tin;
use crate::art::bridges::Bridge;
use crate::art::models::{self, Detail, Vertex};
use crate::formats::MeshObjects;
use crate::terrain::objects::{Object, Species, Stand};
use crate::terrain::site::Site;

/// The glTF extension that draws one mesh many times from a single node.
const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// The most objects that get a node each unless the user asks. The time that Godot takes to import them grows with
/// the square of their count.
const MAX_AUTO_NODES: usize = 10_000;

impl MeshObjects {
    /// The form that a land with so many objects is written in. It is never `Auto`.
    pub(super) fn for_count(self, count: usize) -> Self {
        match self {
            Self::Auto if count <= MAX_AUTO_NODES => Self::Nodes,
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
            let mut attributes = add_vertices(document, vertices, |corner| corner + centre);
            let colours = document.per_vertex(vertices.iter().map(|vertex| vertex.colour));
            attributes.insert(Valid(Semantic::Colors(0)), colours);
            document.add_top_mesh("bridge", triangles(attributes, None, material));
        }
    }
}

/// Adds an empty node for each site on the patch, with the site's name, under one node named `sites`. A site beyond the
/// grid belongs to the nearest patch.
pub fn add_sites(document: &mut Document, patch: &Patch, ground: &Tin, sites: &[Site]) {
    let mut children = Vec::new();
    for site in sites {
        let place = site.at() / patch.cell_size;
        let nearest = place.clamp(DVec2::ZERO, patch.grid.spans());
        if patch.holds(nearest) {
            let translation = Some(patch.position(place, ground.height_at(nearest)).to_array());
            let node = Node { name: Some(site.name.clone()), translation, ..Node::default() };
            children.push(document.add_child_node(node));
        }
    }
    if !children.is_empty() {
        document.add_top_node(Node {
            name: Some("sites".into()),
            children: Some(children),
            ..Node::default()
        });
    }
}

/// Adds a matt material. Plants take their colours from materials and not from their vertices, since
/// Godot's Compatibility renderer shows a dark vertex colour as black.
fn add_material(document: &mut Document, name: &str, colour: Vec3) -> Index<Material> {
    let base_color_factor = PbrBaseColorFactor(colour.extend(1.0).to_array());
    let surface = PbrMetallicRoughness { base_color_factor, ..matt_surface() };
    document.add_material(
        name,
        Material { double_sided: true, pbr_metallic_roughness: surface, ..Material::default() },
    )
}

/// Adds the positions and normals of some vertices. `place` moves each position.
fn add_vertices(document: &mut Document, vertices: &[Vertex], place: impl Fn(Vec3) -> Vec3) -> Attributes {
    let positions = vertices.iter().map(|vertex| place(vertex.position.into()).to_array());
    let normals = vertices.iter().map(|vertex| vertex.normal);
    Attributes::from([
        (Valid(Semantic::Positions), document.per_vertex(positions)),
        (Valid(Semantic::Normals), document.per_vertex(normals)),
    ])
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

/// Adds a species' model in full detail.
fn add_model(document: &mut Document, species: &Species) -> Index<Mesh> {
    let mut primitives = Vec::new();
    for part in models::parts(species, Detail::Full) {
        let material = add_material(document, &part.name, part.colour);
        let attributes = add_vertices(document, &part.vertices, |corner| corner * species.size as f32);
        primitives.push(triangles(attributes, None, material));
    }
    document.add_mesh(&species.name, primitives)
}

/// Adds a numbered node for each mesh, with its transform if it has one, and gives a node that is their parent.
fn group(document: &mut Document, name: &str, members: Vec<(Index<Mesh>, Option<Transform>)>) -> Node {
    let mut children = Vec::with_capacity(members.len());
    for (number, (mesh, transform)) in (1..).zip(members) {
        // Importers rename nodes that share a name, in a time that grows with the square of their count.
        let mut node = mesh_node(format!("{name}_{number}"), mesh);
        if let Some(transform) = transform {
            node = transform.applied_to(node);
        }
        children.push(document.add_child_node(node));
    }
    Node { name: Some(name.into()), children: Some(children), ..Node::default() }
}

/// The node of a species in the form [`MeshObjects::Nodes`].
fn as_nodes(document: &mut Document, species: &Species, transforms: &[Transform]) -> Node {
    let mesh = add_model(document, species);
    group(document, &species.name, transforms.iter().map(|each| (mesh, Some(*each))).collect())
}

/// The node of a species in the form [`MeshObjects::Merged`]. Each of its meshes is small enough for 16-bit indices.
fn as_merged(document: &mut Document, species: &Species, transforms: &mut [Transform]) -> Node {
    let parts = Vec::from_iter(models::parts(species, Detail::Simple).iter().map(|part| {
        (Welded::new(&part.vertices, species.size as f32), add_material(document, &part.name, part.colour))
    }));
    let vertices_in_each: usize = parts.iter().map(|(part, _)| part.vertices.len()).sum();
    let mut members = Vec::new();
    for neighbours in merged::clusters(transforms, MAX_SHORT_VERTICES / vertices_in_each) {
        let mut primitives = Vec::new();
        for (part, material) in &parts {
            let copies = part.copies(neighbours);
            let attributes = add_vertices(document, &copies.vertices, |corner| corner);
            let indices = document.add_indices(&copies.indices);
            primitives.push(triangles(attributes, Some(indices), *material));
        }
        members.push((document.add_mesh(&species.name, primitives), None));
    }
    group(document, &species.name, members)
}

/// The node of a species in the form [`MeshObjects::Instanced`].
fn as_instanced(document: &mut Document, species: &Species, transforms: &[Transform]) -> Node {
    let mesh = add_model(document, species);
    let attributes = json!({
        "TRANSLATION": document.per_instance(transforms.iter().map(|each| each.translation)),
        "ROTATION": document.per_instance(transforms.iter().map(|each| each.rotation)),
        "SCALE": document.per_instance(transforms.iter().map(|each| each.scale)),
    });
    document.declare_extension(INSTANCING);
    let mut extensions = extensions::scene::Node::default();
    extensions.others.insert(INSTANCING.into(), json!({ "attributes": attributes }));
    Node { extensions: Some(extensions), ..mesh_node(species.name.to_string(), mesh) }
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
        document.add_top_node(node);
    }
}

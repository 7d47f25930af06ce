//! Objects, as instances of one mesh for each step, and bridges.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use serde_json::{Value, json};

use super::document::Document;
use super::mesh::Mesh;
use crate::art::bridges::Bridge;
use crate::art::models::{self, Vertex};
use crate::model::objects::{Object, Stand};

const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// Whether a place, in lengths east and south of the north-west point, is on the mesh's tile.
fn is_on_tile(ground: &Mesh, place: Vec2) -> bool {
    let quad = (place / ground.spacing).as_uvec2().min(ground.heights.size.spans().as_uvec2() - UVec2::ONE);
    quad.cmpge(ground.corner()).all() && quad.cmplt(ground.corner() + ground.quads()).all()
}

/// The middle of the whole ground, which is the file's origin, in lengths east, up and south of the north-west point.
fn middle(ground: &Mesh) -> Vec3 {
    (0.5 * ground.heights.size.spans().as_vec2() * ground.spacing).extend(0.0).xzy()
}

/// A primitive of triangles with their own colours, each corner of which `place` moves.
fn coloured_triangles(
    document: &mut Document,
    name: &str,
    vertices: &[Vertex],
    place: impl Fn(Vec3) -> Vec3,
) -> Value {
    let attributes = json!({
        "POSITION": document.per_vertex(vertices.iter().map(|vertex| place(vertex.position.into()).to_array())),
        "NORMAL": document.per_vertex(vertices.iter().map(|vertex| vertex.normal)),
        "COLOR_0": document.per_vertex(vertices.iter().map(|vertex| vertex.colour)),
    });
    let material =
        json!({ "name": name, "doubleSided": true, "pbrMetallicRoughness": { "metallicFactor": 0 } });
    json!({ "attributes": attributes, "material": document.add("materials", material) })
}

/// Adds the bridges whose middles are on the mesh's tile.
pub fn add_bridges(document: &mut Document, ground: &Mesh, bridges: &[Bridge]) {
    for Bridge { centre, vertices } in bridges.iter().filter(|bridge| is_on_tile(ground, bridge.centre.xz()))
    {
        let primitive =
            coloured_triangles(document, "bridge", vertices, |corner| corner + *centre - middle(ground));
        document.show("bridge", primitive);
    }
}

/// Adds the objects that stand on the mesh's tile.
pub fn add(document: &mut Document, ground: &Mesh, stands: &[Stand]) {
    let position = |object: &&Object| (object.at().xzy() - middle(ground)).to_array();
    let rotation = |object: &&Object| {
        let (sine, cosine) = libm::sincosf(-0.5 * object.yaw);
        [0.0, sine, 0.0, cosine]
    };
    for Stand { species, objects } in stands {
        let objects = Vec::from_iter(objects.iter().filter(|object| is_on_tile(ground, object.at().xy())));
        if objects.is_empty() {
            continue;
        }
        let vertices = models::mesh(species, false);
        let primitive =
            coloured_triangles(document, &species.name, &vertices, |corner| corner * species.size as f32);
        let instances = json!({
            "TRANSLATION": document.per_instance(objects.iter().map(position)),
            "ROTATION": document.per_instance(objects.iter().map(rotation)),
            "SCALE": document.per_instance(objects.iter().map(|object| [object.scale; 3])),
        });
        document.show(&species.name, primitive)["extensions"] =
            json!({ INSTANCING: { "attributes": instances } });
        document.json["extensionsUsed"] = json!([INSTANCING]);
    }
}

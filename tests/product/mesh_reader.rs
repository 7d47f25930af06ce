//! Reads a `.glb` as a program with no extensions does, and measures its surfaces.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};

use crate::support::Folder;

/// A parsed `.glb` file.
pub struct Glb(pub gltf::Gltf);

/// The triangles of one node, in the file's own axes.
pub struct Mesh {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[DVec3; 3]>,
}

impl Glb {
    pub fn open(folder: &Folder, name: &str) -> Self {
        Self(gltf::Gltf::from_slice(&folder.read(name)).unwrap())
    }

    pub fn node(&self, name: &str) -> gltf::Node<'_> {
        self.0.nodes().find(|node| node.name() == Some(name)).unwrap_or_else(|| panic!("no node `{name}`"))
    }

    /// The first primitive of the node with this name.
    pub fn mesh(&self, name: &str) -> Mesh {
        self.parts(&self.node(name)).remove(0)
    }

    /// A node's triangles of each material.
    pub fn parts(&self, node: &gltf::Node) -> Vec<Mesh> {
        node.mesh().unwrap().primitives().map(|primitive| self.read(&primitive)).collect()
    }

    fn read(&self, primitive: &gltf::Primitive) -> Mesh {
        let reader = primitive.reader(|_| self.0.blob.as_deref());
        let vertices = Vec::from_iter(reader.read_positions().unwrap().map(|at| Vec3::from(at).as_dvec3()));
        let indices = reader.read_indices().unwrap().into_u32();
        let corners = Vec::from_iter(indices.map(|index| vertices[index as usize]));
        Mesh { vertices, triangles: corners.as_chunks().0.to_vec() }
    }

    /// The origins of a node's children.
    pub fn origins(&self, name: &str) -> Vec<DVec3> {
        let origin = |node: gltf::Node| Vec3::from(node.transform().decomposed().0).as_dvec3();
        self.node(name).children().map(origin).collect()
    }
}

impl Mesh {
    /// The surface's height at an x and a z, if it reaches there.
    pub fn height_at(&self, place: DVec2) -> Option<f64> {
        self.triangles.iter().find_map(|corners| {
            let [a, b, c] = corners.map(|corner| corner.xz() - place);
            let areas = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            let weights = areas / areas.element_sum();
            (weights.min_element() > -1e-6).then(|| weights.dot(corners.map(|corner| corner.y).into()))
        })
    }
}

//! Joins many copies of a model into a few meshes, so that a reader has few nodes to make and to draw.

use glam::{DQuat, Vec3};

use super::document::Transform;
use crate::art::models::Vertex;

/// Triangles that share their vertices.
#[derive(Default)]
pub struct Welded {
    pub vertices: Vec<Vertex>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

impl Welded {
    /// Welds triangles, and scales them by `size`. Corners at one place become one vertex with the mean of their normals,
    /// so each copy takes about half the room.
    pub fn new(corners: &[Vertex], size: f32) -> Self {
        let mut model = Self::default();
        for &corner in corners {
            let known = model.vertices.iter().position(|vertex| vertex.position == corner.position);
            let index = known.unwrap_or_else(|| {
                model.vertices.push(Vertex { normal: [0.0; 3], ..corner });
                model.vertices.len() - 1
            });
            let normal_sum = &mut model.vertices[index].normal;
            *normal_sum = (Vec3::from(*normal_sum) + Vec3::from(corner.normal)).into();
            model.indices.push(index as u32);
        }
        for vertex in &mut model.vertices {
            vertex.position = (Vec3::from(vertex.position) * size).into();
            vertex.normal = Vec3::from(vertex.normal).normalize_or(Vec3::Y).into();
        }
        model
    }

    /// One mesh that holds a copy of this one for each transform.
    pub fn copies(&self, transforms: &[Transform]) -> Self {
        let mut all = Self::default();
        for transform in transforms {
            let first = all.vertices.len() as u32;
            all.indices.extend(self.indices.iter().map(|index| first + index));
            let [x, y, z, w] = transform.rotation;
            // In 64 bits glam uses no SIMD, so every processor rounds alike.
            let rotation = DQuat::from_xyzw(x.into(), y.into(), z.into(), w.into());
            let turned = |vector: Vec3| (rotation * vector.as_dvec3()).as_vec3();
            all.vertices.extend(self.vertices.iter().map(|vertex| {
                let from_foot = turned(Vec3::from(vertex.position) * Vec3::from(transform.scale));
                Vertex {
                    position: (Vec3::from(transform.translation) + from_foot).into(),
                    normal: turned(vertex.normal.into()).into(),
                    colour: vertex.colour,
                }
            }));
        }
        all
    }
}

/// Splits objects into groups of at most `max_count` that stand close together, so that an engine can skip those out of
/// sight.
pub fn clusters(transforms: &mut [Transform], max_count: usize) -> Vec<&[Transform]> {
    if transforms.len() <= max_count {
        return vec![transforms];
    }
    let places = || transforms.iter().map(|each| Vec3::from(each.translation));
    let extent = places().fold(Vec3::MIN, Vec3::max) - places().fold(Vec3::MAX, Vec3::min);
    let longest_axis = extent.max_position();
    transforms
        .sort_by(|one, other| one.translation[longest_axis].total_cmp(&other.translation[longest_axis]));
    let (first_half, second_half) = transforms.split_at_mut(transforms.len() / 2);
    [clusters(first_half, max_count), clusters(second_half, max_count)].concat()
}

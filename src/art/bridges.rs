//! The model of a road's bridge: a deck with parapets, on piers.

use glam::{Vec3, Vec3Swizzles};

use super::models::{Vertex, linear};
use crate::terrain::line::{Line, Station};
use crate::terrain::road::MIN_HALF_WIDTH;

/// The colour of the roadway, in sRGB.
const ROADWAY: [u8; 3] = [184, 168, 140];
/// The colour of the parapets and the piers, in sRGB.
const STONE: [u8; 3] = [168, 162, 150];

/// One rectangle of a bridge's cross-section. Its numbers are in widths of the road, from the middle of the road.
struct Beam {
    colour: [u8; 3],
    /// The left and the right edge.
    edges: [f32; 2],
    /// The bottom and the top.
    levels: [f32; 2],
}

/// The roadway and the two parapets. The roadway is a little above the road, which it overlaps at each end.
const SECTION: [Beam; 3] = [
    Beam { colour: ROADWAY, edges: [-0.5, 0.5], levels: [-0.1, 0.02] },
    Beam { colour: STONE, edges: [-0.58, -0.5], levels: [-0.14, 0.15] },
    Beam { colour: STONE, edges: [0.5, 0.58], levels: [-0.14, 0.15] },
];
/// The distance between piers, in widths of the road.
const PIER_SPACING: f32 = 3.0;
/// Half of a pier's thickness along the road, in widths of the road.
const PIER_HALF_THICKNESS: f32 = 0.12;

/// The model of one bridge.
pub struct Bridge {
    /// The middle of the deck, in lengths east, up and south from the grid's north-west point.
    pub centre: Vec3,
    /// The corners of the triangles, in lengths from `centre`.
    pub vertices: Vec<Vertex>,
}

/// The bridges of all the roads. Their piers go down to the height `lowest`, so that each reaches the ground.
pub fn of_lines<'a>(lines: impl Iterator<Item = &'a Line>, cell_size: f32, lowest: f32) -> Vec<Bridge> {
    let spans =
        lines.flat_map(|line| line.bridges.iter().map(|[first, last]| &line.stations[*first..=*last]));
    spans.map(|stations| Bridge::along(stations, cell_size, lowest)).collect()
}

impl Bridge {
    /// A bridge that carries a road along these stations.
    fn along(stations: &[Station], cell_size: f32, lowest: f32) -> Self {
        let width = (stations[0].width as f32).max(2.0 * MIN_HALF_WIDTH as f32 * cell_size);
        let centre = stations[stations.len() / 2].position.as_vec3().xzy();
        let path = Vec::from_iter(stations.iter().map(|station| station.position.as_vec3().xzy() - centre));
        // A level vector to the right of the road at a station, one width long.
        let right = |index: usize| {
            let ahead = path[(index + 1).min(path.len() - 1)] - path[index.saturating_sub(1)];
            ahead.cross(Vec3::Y).normalize_or(Vec3::Z) * width
        };
        let mut bridge = Self { centre, vertices: Vec::new() };
        let mut to_next_pier = 0.5 * PIER_SPACING * width;
        for index in 0..path.len() - 1 {
            for Beam { colour, edges, levels } in SECTION {
                let ends = [index, index + 1].map(|end| (path[end], right(end)));
                bridge.add_beam(ends, edges, levels.map(|level| level * width), colour);
            }
            let segment = path[index + 1] - path[index];
            while to_next_pier < segment.length() {
                let top = path[index] + segment.normalize() * to_next_pier;
                let half = segment.with_y(0.0).normalize_or(Vec3::X) * PIER_HALF_THICKNESS * width;
                let underside = -0.05 * width;
                let foot = (lowest - centre.y - top.y).min(underside);
                bridge.add_beam(
                    [(top - half, right(index)), (top + half, right(index))],
                    [-0.45, 0.45],
                    [foot, underside],
                    STONE,
                );
                to_next_pier += PIER_SPACING * width;
            }
            to_next_pier -= segment.length();
        }
        bridge
    }

    /// Adds a box between two ends, each a point and the vector to its right. `edges` are multiples of that vector, and
    /// `levels` are lengths above the point.
    fn add_beam(&mut self, ends: [(Vec3, Vec3); 2], edges: [f32; 2], levels: [f32; 2], colour: [u8; 3]) {
        // Bits 0, 1 and 2 of a corner's number choose its end, its edge and its level.
        let corner = |number: usize| {
            let (point, right) = ends[number & 1];
            point + right * edges[number >> 1 & 1] + Vec3::Y * levels[number >> 2]
        };
        let faces = [[4, 6, 7, 5], [0, 1, 3, 2], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
        for [a, b, c, d] in faces.map(|face| face.map(corner)) {
            let normal = (c - a).cross(d - b).normalize_or(Vec3::Y).into();
            let vertex =
                |position: Vec3| Vertex { position: position.into(), normal, colour: linear(colour).into() };
            self.vertices.extend([a, b, c, a, c, d].map(vertex));
        }
    }
}

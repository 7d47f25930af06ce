//! Thins a grid of heights to a triangulated irregular network (TIN), by greedy insertion (Garland and Heckbert, 1995).
//!
//! A point's error is its vertical distance from the mesh, times its weight. The mesh starts with a few points. The point
//! with the greatest error then becomes a vertex, again and again, until the error is small or the vertices are spent.
//! So ridges are kept first, and a plain stays a few large triangles. `spade` keeps the triangulation Delaunay.
//!
//! A tile's sides are thinned first, each as a line by itself, and gain no vertex later. Two tiles therefore choose the
//! same vertices along the side that they share, and meet with no crack.

use std::collections::BinaryHeap;

use glam::{DVec2, DVec3, UVec2};
use spade::handles::{FixedFaceHandle, InnerTag};
use spade::{DelaunayTriangulation, HasPosition, Point2, PositionInTriangulation, Triangulation};

use super::triangle::Triangle;
use crate::base::{Fixed, Grid, Monitor, Result};

/// The vertices that are added between two looks at whether the user has cancelled. That takes some tens of milliseconds.
const VERTICES_BETWEEN_CHECKS: usize = 8192;

/// The heights that are thinned.
#[derive(Clone, Copy)]
pub struct Surface<'a> {
    pub heights: &'a Grid,
    /// How many times each point's distance from the mesh counts. A point of weight 0 is never chosen as a vertex.
    pub weights: &'a [u8],
}

impl Surface<'_> {
    /// The place of a point in `heights` and `weights`.
    pub fn index(&self, at: UVec2) -> usize {
        at.y as usize * self.heights.size.width as usize + at.x as usize
    }

    pub fn height(&self, at: UVec2) -> f64 {
        Fixed(self.heights.signed()[self.index(at)]).to_f64()
    }

    pub fn weight(&self, at: UVec2) -> u8 {
        self.weights[self.index(at)]
    }

    /// Calls `visit` with each point of a triangle, its vertical distance from the triangle, and its weight.
    fn scan(&self, triangle: Triangle, mut visit: impl FnMut(UVec2, f64, u8)) {
        let corner_heights = triangle.0.map(|corner| self.height(corner));
        let gradient = triangle.gradient(corner_heights);
        for (y, columns) in triangle.rows() {
            let first = UVec2::new(*columns.start(), y);
            let mut plane = corner_heights[0] + gradient.dot(first.as_dvec2() - triangle.0[0].as_dvec2());
            let heights = &self.heights.signed()[self.index(first)..];
            let weights = &self.weights[self.index(first)..];
            for ((x, height), weight) in columns.zip(heights).zip(weights) {
                visit(UVec2::new(x, y), (Fixed(*height).to_f64() - plane).abs(), *weight);
                plane += gradient.x;
            }
        }
    }

    /// The points to keep along a row or a column, from `from` to `to`: both ends, and at most `max_vertices` in all.
    fn thin_line(&self, from: UVec2, to: UVec2, tolerance: f64, max_vertices: u32) -> Vec<UVec2> {
        let length = (to - from).max_element();
        let point = |along: u32| from + along * ((to - from) / length);
        let stretch = |first: u32, last: u32| {
            let [start, end] = [first, last].map(|along| self.height(point(along)));
            let mut search = WorstPoint::new(tolerance, 0.5 * (point(first) + point(last)).as_dvec2());
            for along in first + 1..last {
                let line = start + (end - start) * f64::from(along - first) / f64::from(last - first);
                let at = point(along);
                search.offer(at, (self.height(at) - line).abs(), self.weight(at), |_| true);
            }
            let Candidate { at, error_bits } = search.candidate()?;
            Some(Stretch { error_bits, worst: (at - from).max_element(), first, last })
        };
        let mut kept = vec![from, to];
        let mut queue = BinaryHeap::from_iter(stretch(0, length));
        while kept.len() < max_vertices as usize
            && let Some(Stretch { worst, first, last, .. }) = queue.pop()
        {
            kept.push(point(worst));
            queue.extend(stretch(first, worst));
            queue.extend(stretch(worst, last));
        }
        kept
    }
}

/// The part of a line between two points that are kept. Stretches sort by their error first. Each place is a distance
/// along the line, in cells.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Stretch {
    /// The bits of the greatest error as an `f32`, which sort as the error does.
    error_bits: u32,
    /// The place that has that error.
    worst: u32,
    first: u32,
    last: u32,
}

/// The point of a triangle or of a line that would be the next to become a vertex.
#[derive(Clone, Copy)]
struct Candidate {
    at: UVec2,
    /// The bits of the error as an `f32`, which sort as the error does.
    error_bits: u32,
}

/// A search for the point with the greatest error. Among equals it takes the nearest to `centre`, which splits the work
/// in halves where the first would only shave a sliver off.
struct WorstPoint {
    centre: DVec2,
    at: Option<UVec2>,
    error: f64,
}

impl WorstPoint {
    /// Starts a search that ignores errors under `tolerance`.
    fn new(tolerance: f64, centre: DVec2) -> Self {
        Self { centre, at: None, error: tolerance }
    }

    /// Takes this point as the worst so far, if it is, and if it may be a vertex.
    #[inline(always)]
    fn offer(&mut self, at: UVec2, distance: f64, weight: u8, is_allowed: impl Fn(UVec2) -> bool) {
        let error = distance * f64::from(weight);
        if error < self.error || weight == 0 || !is_allowed(at) {
            return;
        }
        let from_centre = |at: UVec2| at.as_dvec2().distance_squared(self.centre);
        if error > self.error || self.at.is_none_or(|worst| from_centre(at) < from_centre(worst)) {
            self.at = Some(at);
            self.error = error;
        }
    }

    fn candidate(&self) -> Option<Candidate> {
        Some(Candidate { at: self.at?, error_bits: (self.error as f32).to_bits() })
    }
}

/// A point of the grid, as the triangulation holds it.
struct Vertex(UVec2);

impl HasPosition for Vertex {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        Point2::new(self.0.x.into(), self.0.y.into())
    }
}

/// The handle of one of the triangulation's triangles.
type Face = FixedFaceHandle<InnerTag>;

/// Vertices and the triangles between them, as glTF takes them.
pub struct IndexedMesh {
    /// The vertices, in rows from the north-west.
    pub points: Vec<UVec2>,
    /// Three for each triangle, anticlockwise as seen from above.
    pub indices: Vec<u32>,
}

/// The thinned mesh of one tile.
pub struct Tin<'a> {
    pub surface: Surface<'a>,
    /// The tile's north-west and south-east points.
    corners: [UVec2; 2],
    /// Each triangle carries its own worst point, if that is over the tolerance.
    triangulation: DelaunayTriangulation<Vertex, (), (), Option<Candidate>>,
}

impl<'a> Tin<'a> {
    /// A mesh of the tile between `corners`, whose vertices are its four corners and `points`.
    pub fn new(surface: Surface<'a>, corners: [UVec2; 2], points: Vec<UVec2>) -> Self {
        let vertices = four_corners(corners).into_iter().chain(points).map(Vertex).collect();
        let triangulation = DelaunayTriangulation::bulk_load(vertices).expect("the points are whole numbers");
        Self { surface, corners, triangulation }
    }

    /// Thins a tile until every error is under `tolerance`, or until it has as many vertices as a grid of size `budget`.
    pub async fn thinned(
        surface: Surface<'a>,
        corners: [UVec2; 2],
        tolerance: f64,
        budget: UVec2,
        monitor: &Monitor,
    ) -> Result<Self> {
        let [north_west, north_east, south_west, south_east] = four_corners(corners);
        let sides = [
            surface.thin_line(north_west, north_east, tolerance, budget.x),
            surface.thin_line(south_west, south_east, tolerance, budget.x),
            surface.thin_line(north_west, south_west, tolerance, budget.y),
            surface.thin_line(north_east, south_east, tolerance, budget.y),
        ];
        let mut tin = Self::new(surface, corners, sides.concat());
        tin.refine(tolerance, budget.element_product() as usize, monitor).await?;
        Ok(tin)
    }

    /// Adds vertices inside the tile until every error there is under `tolerance`, or until it has `max_vertices` in all.
    pub async fn refine(&mut self, tolerance: f64, max_vertices: usize, monitor: &Monitor) -> Result<()> {
        let mut queue = BinaryHeap::new();
        let mut changed = Vec::from_iter(self.triangulation.fixed_inner_faces());
        while self.vertex_count() < max_vertices {
            for face in changed.drain(..) {
                let candidate = self.candidate(face, tolerance);
                *self.triangulation.face_data_mut(face) = candidate;
                if let Some(candidate) = candidate {
                    queue.push((candidate.error_bits, face));
                }
            }
            let Some((error_bits, face)) = queue.pop() else { break };
            // The queue keeps the entries of triangles that have changed since, and those are passed over here.
            let face = self.triangulation.face(face);
            let Some(candidate) = face.data().filter(|candidate| candidate.error_bits == error_bits) else {
                continue;
            };
            let nearby = face.vertices()[0].fix();
            let vertex = self.triangulation.insert_with_hint(Vertex(candidate.at), nearby);
            let vertex = self.triangulation.vertex(vertex.expect("the point is whole numbers"));
            changed.extend(vertex.out_edges().filter_map(|edge| Some(edge.face().as_inner()?.fix())));
            if self.vertex_count().is_multiple_of(VERTICES_BETWEEN_CHECKS) {
                monitor.yield_now().await?;
            }
        }
        Ok(())
    }

    fn triangle(&self, face: Face) -> Triangle {
        Triangle(self.triangulation.face(face).vertices().map(|vertex| vertex.data().0))
    }

    fn triangles(&self) -> impl Iterator<Item = Triangle> {
        self.triangulation.fixed_inner_faces().map(|face| self.triangle(face))
    }

    /// The triangle's point with the greatest error, if that reaches `tolerance`. The tile's sides are left out.
    fn candidate(&self, face: Face, tolerance: f64) -> Option<Candidate> {
        let triangle = self.triangle(face);
        let [north_west, south_east] = self.corners;
        let is_allowed =
            |at: UVec2| at.cmpgt(north_west).all() && at.cmplt(south_east).all() && !triangle.0.contains(&at);
        let mut search = WorstPoint::new(tolerance, triangle.centre());
        self.surface.scan(triangle, |at, distance, weight| search.offer(at, distance, weight, is_allowed));
        search.candidate()
    }

    pub fn vertex_count(&self) -> usize {
        self.triangulation.num_vertices()
    }

    /// The greatest vertical distance between the mesh and a point of the tile.
    pub fn greatest_distance(&self) -> f64 {
        let mut greatest = 0.0;
        for triangle in self.triangles() {
            self.surface.scan(triangle, |_, distance, _| greatest = distance.max(greatest));
        }
        greatest
    }

    /// The triangle over a place, which is in cells. It is found soonest if the last place was near.
    pub fn triangle_at(&self, place: DVec2) -> Triangle {
        let place = place.clamp(self.corners[0].as_dvec2(), self.corners[1].as_dvec2());
        let touching_edge = match self.triangulation.locate(Point2::new(place.x, place.y)) {
            PositionInTriangulation::OnFace(face) => return self.triangle(face),
            PositionInTriangulation::OnVertex(vertex) => self.triangulation.vertex(vertex).out_edge(),
            PositionInTriangulation::OnEdge(edge) => Some(self.triangulation.directed_edge(edge)),
            _ => None,
        };
        let edge = touching_edge.expect("the mesh covers its tile");
        let face = edge.face().as_inner().or(edge.rev().face().as_inner());
        self.triangle(face.expect("each edge has a triangle on one side").fix())
    }

    /// The mesh's height at a place, which is in cells.
    pub fn height_at(&self, place: DVec2) -> f64 {
        let triangle = self.triangle_at(place);
        triangle.barycentric(place).dot(DVec3::from(triangle.0.map(|corner| self.surface.height(corner))))
    }

    /// The triangles that are wanted, with the vertices that they use.
    pub fn indexed(&self, is_wanted: impl Fn(Triangle) -> bool) -> IndexedMesh {
        let mut triangles = Vec::from_iter(self.triangles().filter(|triangle| is_wanted(*triangle)));
        // Triangles run along bands of 16 rows, so that a GPU meets each vertex again while it is still cached.
        triangles.sort_by_key(|Triangle([first, ..])| (first.y / 16, first.x));

        let in_rows = |at: &UVec2| (at.y, at.x);
        let mut points = Vec::from_iter(triangles.iter().flat_map(|triangle| triangle.0));
        points.sort_unstable_by_key(in_rows);
        points.dedup();
        let index = |at: UVec2| points.partition_point(|other| in_rows(other) < in_rows(&at)) as u32;
        let indices = triangles.iter().flat_map(|&Triangle([a, b, c])| [a, c, b].map(index)).collect();
        IndexedMesh { points, indices }
    }
}

/// The north-west, north-east, south-west and south-east points of a rectangle, from the first and the last of them.
pub fn four_corners([first, last]: [UVec2; 2]) -> [UVec2; 4] {
    [first, first.with_x(last.x), first.with_y(last.y), last]
}

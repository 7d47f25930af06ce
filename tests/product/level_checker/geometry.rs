//! Plane geometry for the level checker, by the plainest methods. Lengths are in the level's units.

/// The x and y of a point.
pub type Point = [f64; 2];

/// The distance between two points.
pub fn apart(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// The two ends of each side of a closed polygon.
fn sides(points: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    (0..points.len()).map(|index| (points[index], points[(index + 1) % points.len()]))
}

/// The cross product of `a - from` and `b - from`. Its sign says on which side of the line from `from` to `a` the
/// point `b` lies.
fn cross(from: Point, a: Point, b: Point) -> f64 {
    (a[0] - from[0]) * (b[1] - from[1]) - (a[1] - from[1]) * (b[0] - from[0])
}

/// A polygon's area, by the shoelace formula. It is negative if the polygon is wound the other way from a level's.
pub fn area(points: &[Point]) -> f64 {
    sides(points).map(|(a, b)| cross([0.0; 2], a, b) / 2.0).sum()
}

/// Whether a polygon is convex, and wound so that its [`area`] is not negative.
pub fn is_convex(points: &[Point]) -> bool {
    sides(points).all(|(a, b)| points.iter().all(|at| cross(a, b, *at) >= 0.0))
}

/// Whether two line segments cross. Those that only touch do not.
fn segments_cross((a, b): (Point, Point), (c, d): (Point, Point)) -> bool {
    cross(a, b, c) * cross(a, b, d) < 0.0 && cross(c, d, a) * cross(c, d, b) < 0.0
}

/// The square of the distance from `at` to the segment from `a` to `b`, which may be one point.
fn squared_distance_to_segment(at: Point, a: Point, b: Point) -> f64 {
    let [dx, dy] = [b[0] - a[0], b[1] - a[1]];
    let [x, y] = [at[0] - a[0], at[1] - a[1]];
    let along = ((x * dx + y * dy) / (dx * dx + dy * dy).max(1e-12)).clamp(0.0, 1.0);
    (x - along * dx).powi(2) + (y - along * dy).powi(2)
}

/// A polygon, or a single point, grown by a radius. An asteroid is a polygon with no radius, and all else is a disc.
pub struct Shape {
    pub points: Vec<Point>,
    pub radius: f64,
}

impl Shape {
    pub fn disc(centre: Point, radius: f64) -> Self {
        Self { points: vec![centre], radius }
    }

    /// The distance from a point to the shape's edge, which is negative inside the shape.
    pub fn distance(&self, at: Point) -> f64 {
        let mut least_squared = f64::MAX;
        // The number of times that the polygon winds round the point, which is 0 outside it.
        let mut winding = 0;
        for (a, b) in sides(&self.points) {
            least_squared = least_squared.min(squared_distance_to_segment(at, a, b));
            if a[1] <= at[1] && b[1] > at[1] && cross(a, b, at) > 0.0 {
                winding += 1;
            } else if a[1] > at[1] && b[1] <= at[1] && cross(a, b, at) < 0.0 {
                winding -= 1;
            }
        }
        let sign = if winding == 0 { 1.0 } else { -1.0 };
        least_squared.sqrt() * sign - self.radius
    }

    /// The lowest and the highest corner of the shape's bounding box, grown by `margin`.
    pub fn bounds(&self, margin: f64) -> [Point; 2] {
        let mut low = [f64::MAX; 2];
        let mut high = [f64::MIN; 2];
        for at in &self.points {
            for axis in 0..2 {
                low[axis] = low[axis].min(at[axis] - self.radius - margin);
                high[axis] = high[axis].max(at[axis] + self.radius + margin);
            }
        }
        [low, high]
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let [low, high] = self.bounds(0.0);
        let [other_low, other_high] = other.bounds(0.0);
        let boxes_overlap = (0..2).all(|axis| low[axis] < other_high[axis] && other_low[axis] < high[axis]);
        boxes_overlap && (self.has_corner_in(other) || other.has_corner_in(self) || self.crosses(other))
    }

    /// Whether one of this shape's points, grown by its radius, reaches into `other`.
    fn has_corner_in(&self, other: &Self) -> bool {
        self.points.iter().any(|at| other.distance(*at) < self.radius)
    }

    /// Whether a side of this shape crosses a side of `other`.
    fn crosses(&self, other: &Self) -> bool {
        sides(&self.points).any(|side| sides(&other.points).any(|other| segments_cross(side, other)))
    }
}

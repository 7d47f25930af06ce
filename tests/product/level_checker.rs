//! Checks a level's JSON against what is promised of every level, with none of the generator's code.

use serde_json::Value;

pub type Point = [f64; 2];

pub fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().unwrap()
}

pub fn point(value: &Value) -> Point {
    [0, 1].map(|axis| value[axis].as_f64().unwrap())
}

fn number(value: &Value, key: &str) -> f64 {
    value[key].as_f64().unwrap()
}

pub fn apart(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn placed(body: &Value, local: &Value) -> Point {
    let ([x, y], [left, top], (sin, cos)) =
        (point(local), point(&body["position"]), number(body, "rotation").sin_cos());
    [left + x * cos - y * sin, top + x * sin + y * cos]
}

fn sides(points: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    (0..points.len()).map(|index| (points[index], points[(index + 1) % points.len()]))
}

fn cross(from: Point, a: Point, b: Point) -> f64 {
    (a[0] - from[0]) * (b[1] - from[1]) - (a[1] - from[1]) * (b[0] - from[0])
}

fn area(points: &[Point]) -> f64 {
    sides(points).map(|(a, b)| cross([0.0; 2], a, b) / 2.0).sum()
}

/// A polygon, or a point, grown by a radius.
struct Shape {
    points: Vec<Point>,
    radius: f64,
}

impl Shape {
    fn distance(&self, at: Point) -> f64 {
        let (mut least, mut winding) = (f64::MAX, 0);
        for (a, b) in sides(&self.points) {
            let (dx, dy) = (b[0] - a[0], b[1] - a[1]);
            let along = (((at[0] - a[0]) * dx + (at[1] - a[1]) * dy) / (dx * dx + dy * dy).max(1e-12))
                .clamp(0.0, 1.0);
            least = least.min((at[0] - a[0] - along * dx).powi(2) + (at[1] - a[1] - along * dy).powi(2));
            winding += i32::from(a[1] <= at[1] && b[1] > at[1] && cross(a, b, at) > 0.0);
            winding -= i32::from(a[1] > at[1] && b[1] <= at[1] && cross(a, b, at) < 0.0);
        }
        least.sqrt() * if winding == 0 { 1.0 } else { -1.0 } - self.radius
    }

    fn bounds(&self, margin: f64) -> [Point; 2] {
        let extreme = |sign: f64| {
            [0, 1].map(|axis| {
                sign * (self.points.iter().map(|at| sign * at[axis]).fold(f64::MIN, f64::max)
                    + self.radius
                    + margin)
            })
        };
        [extreme(-1.0), extreme(1.0)]
    }

    fn overlaps(&self, other: &Self) -> bool {
        let ([low, high], [other_low, other_high]) = (self.bounds(0.0), other.bounds(0.0));
        let crosses = |(a, b): (Point, Point)| {
            sides(&other.points)
                .any(|(c, d)| cross(a, b, c) * cross(a, b, d) < 0.0 && cross(c, d, a) * cross(c, d, b) < 0.0)
        };
        let enters = |a: &Self, b: &Self| a.points.iter().any(|at| b.distance(*at) < a.radius);
        (0..2).all(|axis| low[axis] < other_high[axis] && other_low[axis] < high[axis])
            && (enters(self, other) || enters(other, self) || sides(&self.points).any(crosses))
    }
}

/// Which shapes a disc can come to touch, flying over a lattice from the spawn.
fn touched(level: &Value, shapes: &[Shape]) -> Vec<bool> {
    const PITCH: f64 = 4.0;
    let (radius, [columns, rows]) = (
        number(level, "ship_radius"),
        ["width", "height"].map(|key| (number(level, key) / PITCH) as usize + 1),
    );
    let mut nearest = vec![(f64::MAX, usize::MAX); columns * rows];
    for (index, shape) in shapes.iter().enumerate() {
        let [low, high] =
            shape.bounds(radius + 2.0 * PITCH).map(|corner| corner.map(|at| (at / PITCH) as usize));
        for (x, y) in (low[1]..rows.min(high[1] + 2))
            .flat_map(|y| (low[0]..columns.min(high[0] + 2)).map(move |x| (x, y)))
        {
            let distance = shape.distance([x as f64 * PITCH, y as f64 * PITCH]);
            if distance < nearest[y * columns + x].0 {
                nearest[y * columns + x] = (distance, index);
            }
        }
    }
    let inset = (radius / PITCH).ceil() as usize;
    let (mut touched, mut frontier) =
        (vec![false; shapes.len()], vec![point(&level["spawn"]).map(|at| (at / PITCH).round() as usize)]);
    while let Some([x, y]) = frontier.pop() {
        let (distance, shape) = std::mem::take(&mut nearest[y * columns + x]);
        // With this much room at both ends, the disc fits all along a step.
        if distance >= radius.hypot(PITCH / 2.0)
            && x >= inset
            && y >= inset
            && x + inset < columns
            && y + inset < rows
        {
            touched
                .get_mut(shape)
                .filter(|_| distance < radius + 2.0 * PITCH)
                .into_iter()
                .for_each(|touched| *touched = true);
            frontier.extend([[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]);
        }
    }
    touched
}

/// Gives the first promise that is broken.
pub fn check(level: &Value) -> Result<(), String> {
    let require = |holds: bool, what: &str| if holds { Ok(()) } else { Err(what.to_owned()) };
    let bodies = list(level, "asteroids");
    let index_of = |id: &Value| bodies.iter().position(|body| body["id"] == *id).ok_or("an id is missing");
    let outline = |body: &Value| Shape {
        points: list(body, "outline").iter().map(|local| placed(body, local)).collect(),
        radius: 0.0,
    };
    let disc =
        |item: &Value| Shape { points: vec![point(&item["position"])], radius: number(item, "radius") };
    let shapes = Vec::from_iter(
        bodies
            .iter()
            .map(outline)
            .chain(list(level, "entities").iter().chain(list(level, "debris")).map(disc)),
    );
    let ship = Shape { points: vec![point(&level["spawn"])], radius: number(level, "ship_radius") };
    for (index, shape) in shapes.iter().chain([&ship]).enumerate() {
        let [low, high] = shape.bounds(0.0);
        require(
            low[0] >= 0.0
                && low[1] >= 0.0
                && high[0] <= number(level, "width")
                && high[1] <= number(level, "height"),
            "out of bounds",
        )?;
        require(!shapes[..index].iter().any(|other| other.overlaps(shape)), "an overlap")?;
    }
    for (body, shape) in bodies.iter().zip(&shapes) {
        let pieces = Vec::from_iter(
            list(body, "colliders")
                .iter()
                .map(|piece| Vec::from_iter(piece.as_array().unwrap().iter().map(point))),
        );
        require(
            pieces
                .iter()
                .all(|piece| sides(piece).all(|(a, b)| piece.iter().all(|at| cross(a, b, *at) >= 0.0))),
            "a concave collider",
        )?;
        // Under a limit, an outline gives up the corners that could only be slivers.
        let most_vertices = level["collider_vertices"].as_u64();
        let whole = area(&shape.points);
        let slack = if most_vertices.is_some() { 8.0 + 0.002 * whole } else { 1.0 };
        let covered: f64 = pieces.iter().map(|piece| area(piece)).sum();
        require((covered - whole).abs() < slack, "colliders that miss their outline")?;
        if let Some(most) = most_vertices {
            require(
                pieces.iter().all(|piece| piece.len() as u64 <= most),
                "a collider with too many vertices",
            )?;
            require(pieces.iter().all(|piece| area(piece) >= 1.0), "a collider that is a sliver")?;
        }
        require(body["parent"].is_null() || index_of(&body["parent"]).is_ok(), "a lost parent")?;
    }
    for crater in list(level, "damage") {
        let index = index_of(&crater["asteroid"])?;
        require(
            crater["kind"] == "bullet"
                || ["large", "medium"].iter().any(|size| bodies[index]["size"] == *size),
            "a charge on a small body",
        )?;
        require(
            shapes[index].distance(placed(&bodies[index], &crater["offset"]))
                > 0.5 * number(crater, "radius"),
            "a crater that was not cut",
        )?;
    }
    let (touched, mut gems) = (touched(level, &shapes), Vec::<Shape>::new());
    require(
        touched[bodies.len()..][..list(level, "entities").len()].iter().all(|touched| *touched),
        "an entity out of reach",
    )?;
    for resource in list(level, "resources") {
        let host = index_of(&resource["asteroid"])?;
        let gem = Shape {
            points: vec![placed(&bodies[host], &resource["offset"])],
            radius: number(resource, "radius"),
        };
        let inside = -shapes[host].distance(gem.points[0]);
        require(inside >= gem.radius, "a resource outside its host")?;
        require(
            number(resource, "depth") == 1.0 + (inside / number(level, "layer_thickness")).floor(),
            "a wrong depth",
        )?;
        require(touched[host], "a host out of reach")?;
        require(!gems.iter().any(|other| other.overlaps(&gem)), "resources that overlap")?;
        gems.push(gem);
    }
    Ok(())
}

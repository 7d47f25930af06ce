//! Checks an asteroid level's JSON against what is promised of every level.
//!
//! It uses none of the generator's code, so it is an independent oracle. The promises are these:
//!
//! - Everything is inside the level, and nothing overlaps, the ship at its spawn included.
//! - An asteroid's colliders are convex, keep to any limit on their vertices, and have the area of its outline.
//! - Each crater has been cut out of its asteroid.
//! - Each resource lies inside its *host* asteroid, at the depth that it states.
//! - The ship can fly to every entity and every host. This is found by a flood fill over a lattice of points.

mod geometry;

use serde_json::Value;

pub use geometry::{Point, apart};
use geometry::{Shape, area, is_convex};

/// The distance between neighbouring points of the lattice on which the ship flies, in the level's units.
const LATTICE_PITCH: f64 = 4.0;

/// The list under `key` in a JSON object.
pub fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().unwrap()
}

/// The two numbers of a JSON list.
pub fn point(value: &Value) -> Point {
    [0, 1].map(|axis| value[axis].as_f64().unwrap())
}

/// The number under `key` in a JSON object.
fn number(value: &Value, key: &str) -> f64 {
    value[key].as_f64().unwrap()
}

/// The position in the level of a point that is given in an asteroid's own axes.
fn to_level(asteroid: &Value, local: &Value) -> Point {
    let [x, y] = point(local);
    let [origin_x, origin_y] = point(&asteroid["position"]);
    let (sin, cos) = number(asteroid, "rotation").sin_cos();
    [origin_x + x * cos - y * sin, origin_y + x * sin + y * cos]
}

/// Gives `fault` as an error unless a promise `holds`.
fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.into()) }
}

/// The index in the level's list of the asteroid with this `id`.
fn asteroid_index(level: &Value, id: &Value) -> Result<usize, String> {
    let index = list(level, "asteroids").iter().position(|asteroid| asteroid["id"] == *id);
    index.ok_or_else(|| "an id is missing".into())
}

/// The shapes of the asteroids, then of the entities, then of the debris. An asteroid's index is that of its shape.
fn shapes_of(level: &Value) -> Vec<Shape> {
    let mut shapes = Vec::new();
    for asteroid in list(level, "asteroids") {
        let points = list(asteroid, "outline").iter().map(|local| to_level(asteroid, local)).collect();
        shapes.push(Shape { points, radius: 0.0 });
    }
    for item in list(level, "entities").iter().chain(list(level, "debris")) {
        shapes.push(Shape::disc(point(&item["position"]), number(item, "radius")));
    }
    shapes
}

/// Checks that the shapes and the ship are inside the level, and that no two overlap.
fn check_placement(level: &Value, shapes: &[Shape]) -> Result<(), String> {
    let ship = Shape::disc(point(&level["spawn"]), number(level, "ship_radius"));
    let size = [number(level, "width"), number(level, "height")];
    for (index, shape) in shapes.iter().chain([&ship]).enumerate() {
        let [low, high] = shape.bounds(0.0);
        require((0..2).all(|axis| low[axis] >= 0.0 && high[axis] <= size[axis]), "out of bounds")?;
        require(!shapes[..index].iter().any(|other| other.overlaps(shape)), "an overlap")?;
    }
    Ok(())
}

/// Checks an asteroid's colliders against its `outline`, and against the level's limit on their vertices if it has one.
fn check_colliders(asteroid: &Value, outline: &Shape, max_vertices: Option<u64>) -> Result<(), String> {
    let mut colliders: Vec<Vec<Point>> = Vec::new();
    for collider in list(asteroid, "colliders") {
        colliders.push(collider.as_array().unwrap().iter().map(point).collect());
    }
    require(colliders.iter().all(|collider| is_convex(collider)), "a concave collider")?;

    // Under a limit, the colliders leave out any corner of the outline that could only be a sliver.
    let outline_area = area(&outline.points);
    let tolerance = if max_vertices.is_some() { 8.0 + 0.002 * outline_area } else { 1.0 };
    let covered: f64 = colliders.iter().map(|collider| area(collider)).sum();
    require((covered - outline_area).abs() < tolerance, "colliders that miss their outline")?;

    if let Some(max_vertices) = max_vertices {
        for collider in &colliders {
            require(collider.len() as u64 <= max_vertices, "a collider with too many vertices")?;
            require(area(collider) >= 1.0, "a collider that is a sliver")?;
        }
    }
    Ok(())
}

/// Checks that each crater is cut out of its asteroid, and that charges are only on large and medium ones.
fn check_craters(level: &Value, shapes: &[Shape]) -> Result<(), String> {
    for crater in list(level, "damage") {
        let index = asteroid_index(level, &crater["asteroid"])?;
        let asteroid = &list(level, "asteroids")[index];
        let takes_charges = asteroid["size"] == "large" || asteroid["size"] == "medium";
        require(crater["kind"] == "bullet" || takes_charges, "a charge on a small body")?;
        let clearance = shapes[index].distance(to_level(asteroid, &crater["offset"]));
        require(clearance > 0.5 * number(crater, "radius"), "a crater that was not cut")?;
    }
    Ok(())
}

/// The shape that is nearest to a point of the lattice.
#[derive(Clone, Copy)]
struct Nearest {
    distance: f64,
    /// The shape's index. It is `None` if no shape is near enough to matter.
    shape: Option<usize>,
}

/// For each shape, whether the ship can fly from its spawn to within two lattice steps of touching it.
fn reachable(level: &Value, shapes: &[Shape]) -> Vec<bool> {
    let ship_radius = number(level, "ship_radius");
    let reach = ship_radius + 2.0 * LATTICE_PITCH;
    let [columns, rows] = ["width", "height"].map(|key| (number(level, key) / LATTICE_PITCH) as usize + 1);

    let mut lattice = vec![Nearest { distance: f64::MAX, shape: None }; columns * rows];
    for (index, shape) in shapes.iter().enumerate() {
        let [low, high] = shape.bounds(reach).map(|corner| corner.map(|at| (at / LATTICE_PITCH) as usize));
        for y in low[1]..rows.min(high[1] + 2) {
            for x in low[0]..columns.min(high[0] + 2) {
                let distance = shape.distance([x as f64 * LATTICE_PITCH, y as f64 * LATTICE_PITCH]);
                if distance < lattice[y * columns + x].distance {
                    lattice[y * columns + x] = Nearest { distance, shape: Some(index) };
                }
            }
        }
    }

    // With this much room at both ends of a step, the ship fits all along it.
    let room_needed = ship_radius.hypot(LATTICE_PITCH / 2.0);
    let border = (ship_radius / LATTICE_PITCH).ceil() as usize;
    let mut is_reachable = vec![false; shapes.len()];
    let mut is_visited = vec![false; lattice.len()];
    let mut frontier = vec![point(&level["spawn"]).map(|at| (at / LATTICE_PITCH).round() as usize)];
    while let Some([x, y]) = frontier.pop() {
        let at = y * columns + x;
        let Nearest { distance, shape } = lattice[at];
        let is_inside = x >= border && y >= border && x + border < columns && y + border < rows;
        if is_visited[at] || !is_inside || distance < room_needed {
            continue;
        }
        is_visited[at] = true;
        if let Some(shape) = shape
            && distance < reach
        {
            is_reachable[shape] = true;
        }
        frontier.extend([[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]);
    }
    is_reachable
}

/// Checks that each resource is inside a host that the ship can reach, at its stated depth, and clear of the others.
fn check_resources(level: &Value, shapes: &[Shape], is_reachable: &[bool]) -> Result<(), String> {
    let mut earlier: Vec<Shape> = Vec::new();
    for resource in list(level, "resources") {
        let host = asteroid_index(level, &resource["asteroid"])?;
        let centre = to_level(&list(level, "asteroids")[host], &resource["offset"]);
        let disc = Shape::disc(centre, number(resource, "radius"));
        let below_surface = -shapes[host].distance(centre);
        require(below_surface >= disc.radius, "a resource outside its host")?;
        // A depth is a count of layers, of which the outermost is 1.
        let depth = 1.0 + (below_surface / number(level, "layer_thickness")).floor();
        require(number(resource, "depth") == depth, "a wrong depth")?;
        require(is_reachable[host], "a host out of reach")?;
        require(!earlier.iter().any(|other| other.overlaps(&disc)), "resources that overlap")?;
        earlier.push(disc);
    }
    Ok(())
}

/// Checks a level. The error names the first promise that is broken.
pub fn check(level: &Value) -> Result<(), String> {
    let asteroids = list(level, "asteroids");
    let shapes = shapes_of(level);
    check_placement(level, &shapes)?;
    for (asteroid, outline) in asteroids.iter().zip(&shapes) {
        check_colliders(asteroid, outline, level["collider_vertices"].as_u64())?;
        // A piece that broke off names the asteroid that it came from.
        let parent = &asteroid["parent"];
        require(parent.is_null() || asteroid_index(level, parent).is_ok(), "a lost parent")?;
    }
    check_craters(level, &shapes)?;

    let is_reachable = reachable(level, &shapes);
    let of_entities = &is_reachable[asteroids.len()..][..list(level, "entities").len()];
    require(!of_entities.contains(&false), "an entity out of reach")?;
    check_resources(level, &shapes, &is_reachable)
}

/// Checks that a level still has all that an `earlier` one had: each list starts with the earlier entries, each table has
/// the earlier keys, and any other value is the same.
pub fn check_keeps(level: &Value, earlier: &Value) -> Result<(), String> {
    for (key, old) in earlier.as_object().unwrap() {
        let is_kept = match (old, &level[key]) {
            (Value::Array(old), Value::Array(new)) => new.starts_with(old),
            (Value::Object(old), new) => old.iter().all(|(name, value)| new[name] == *value),
            (old, new) => old == new,
        };
        require(is_kept, &format!("a change to {key}"))?;
    }
    Ok(())
}

/// Checks that a choke point is as wide as it says, and that the ship can get to each side of it. A disc is put on one side
/// at a time, since the choke may be the only way to the other.
pub fn check_choke(level: &Value, choke: &Value) -> Result<(), String> {
    /// How far from the choke's middle each side is probed, in the level's units.
    const PROBE_DISTANCE: f64 = 40.0;
    let [x, y] = point(&choke["position"]);
    let mut shapes = shapes_of(level);
    let gap = Shape::disc([x, y], number(choke, "width") / 2.0);
    require(!shapes.iter().any(|shape| shape.overlaps(&gap)), "a blocked choke")?;
    let (sin, cos) = number(choke, "heading").sin_cos();
    for ahead in [-PROBE_DISTANCE, PROBE_DISTANCE] {
        shapes.push(Shape::disc([x + ahead * cos, y + ahead * sin], 1.0));
        require(reachable(level, &shapes)[shapes.len() - 1], "a choke that cannot be flown through")?;
        shapes.pop();
    }
    Ok(())
}

//! *Figures*: what the selected step, and each variable that is a list of places, look like on the ground.
//!
//! A figure is one or more paths that are dragged together, such as an area's corners or a gradient's two ends. Any op
//! with places has one, from its declaration alone. A brush has one for each stroke, and a part has one for each knob
//! that is a place or a list of them.

use egui::{Color32, Pos2, Rect};
use glam::DVec2;

use super::grip::PICK_DISTANCE;
use super::places::{Anchor, Holder, Path, move_site};
use super::projection::{GroundProjection, tidy_place};
use super::scene::SceneArea;
use crate::base::{Result, refuse};
use crate::import::heightmap::Heightmap;
use crate::ops::height::brush::{Brush, MAX_STROKE_POINTS};
use crate::ops::height::{area::Area, road::Road, stamp::Stamp};
use crate::params::{Address, Expression, Kind, PLACES, Value};
use crate::recipe::{Part, Recipe, Step};
use crate::viewer::state::State;
use crate::viewer::widgets::ACCENT;

/// The colour of lines that should not hide the ground.
pub const FAINT: Color32 = Color32::from_rgba_premultiplied(170, 170, 170, 170);
/// A brush step with more points than this has no figures, since all are drawn on every frame.
const MAX_BRUSH_POINTS: usize = 20_000;
/// A figure that covers more than this fraction of the scene is taken only by its lines, so that there is room left to
/// move the camera.
const MAX_SOLID_FRACTION: f32 = 0.4;

/// What a figure stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A shape of the selected step.
    Shape,
    /// The places that a road goes through, which must stay on the grid.
    Road,
    /// A brush's stroke, which is dragged only as a whole.
    Stroke,
    /// A variable that the selected step does not use.
    Variable,
}

/// Places that are drawn and dragged together.
#[derive(Clone)]
pub struct Figure {
    pub paths: Vec<Path>,
    pub role: Role,
    /// The name of its variable or its knob, if it has one.
    pub name: Option<String>,
    /// The line that is drawn. A closed one ends where it starts.
    line: Vec<DVec2>,
    pub is_closed: bool,
    /// The length from the line that is inside the figure too.
    radius: f64,
}

/// Whether one of these steps is an area that fills the polygon of a path's places.
fn fill_polygon<'a>(mut steps: impl Iterator<Item = &'a Step>, path: &Path) -> bool {
    let fills = |area: &Area| area.is_polygon() && path.places().eq(area.points.0.iter().copied());
    steps.any(|step| step.get::<Area>().is_some_and(fills))
}

/// The figure of a step's own parameters, if it has any places.
fn figure_of_parameters(state: &State, index: usize, step: &Step) -> Option<Figure> {
    let mut paths = Vec::new();
    for param in step.declaration.params {
        let (max_places, places) = match (param.kind, step.values.get(param)) {
            (Kind::Place, Value::Points(places)) => (None, places),
            (Kind::Places { most }, Value::Points(places)) => (Some(most), places),
            _ => continue,
        };
        paths.extend(Path::of_parameter(state.recipe(), index, Address::of(param.name), places, max_places));
    }
    if paths.is_empty() {
        return None;
    }
    let role = if step.get::<Road>().is_some() { Role::Road } else { Role::Shape };
    let mut figure = Figure::new(paths, role, step.get::<Area>().is_some_and(Area::is_polygon));
    let world = &state.world().state;
    if let Some(area) = step.get::<Area>() {
        figure.radius = area.radius_and_soft(world)[0] * world.cell_size();
    }
    if let Some((middle, [east, south])) = stamp_axes(state, step) {
        let corners = [east + south, east - south, -east - south, south - east, east + south];
        figure.line = corners.map(|corner| middle + corner).into();
        figure.is_closed = true;
    }
    Some(figure)
}

/// If a step is a stamp that has been read: its middle, and the ways from there to its east edge and to its south edge.
pub fn stamp_axes(state: &State, step: &Step) -> Option<(DVec2, [DVec2; 2])> {
    let (stamp, map) = (step.get::<Stamp>()?, step.source.loaded::<Heightmap>()?);
    let world = &state.world().state;
    Some((stamp.at.0, stamp.axes(&map, world).map(|cells| cells / world.size().spans())))
}

fn figures_of_strokes(recipe: &Recipe, index: usize, brush: &Brush) -> Vec<Figure> {
    let mut figures = Vec::new();
    if brush.point_count() <= MAX_BRUSH_POINTS {
        for (entry, stroke) in brush.strokes.0.iter().enumerate() {
            let address = Address::of("strokes").entry(entry).key("points");
            let path = Path::of_parameter(recipe, index, address, &stroke.points.0, Some(MAX_STROKE_POINTS));
            figures.extend(path.map(|path| Figure::new(vec![path], Role::Stroke, false)));
        }
    }
    figures
}

fn figures_of_knobs(recipe: &Recipe, index: usize, step: &Step, part: &Part) -> Vec<Figure> {
    let mut figures = Vec::new();
    for knob in part.definition.variables() {
        let Some(value) = part.scope.get(&knob.name) else { continue };
        let address = Address::of("with").key(knob.name.clone());
        let expression = step.expression_at(&address);
        // A place that the part works out from its other knobs should go on following them.
        let is_given = step.values.iter().any(|(_, given)| {
            matches!(given, Value::Arguments(all) if all.iter().any(|(name, _)| **name == *knob.name))
        });
        if (is_given || matches!(knob.expression, Expression::Plain(_)))
            && let Some(path) = Path::of_quantity(recipe, Holder::Step(index, address), value, expression)
        {
            let is_closed = fill_polygon(step.leaves().iter(), &path);
            let mut figure = Figure::new(vec![path], Role::Shape, is_closed);
            figure.name.get_or_insert_with(|| knob.name.clone());
            figures.push(figure);
        }
    }
    figures
}

/// The figures of the selected step, which has none while it is switched off.
pub fn figures_of_step(state: &State) -> Vec<Figure> {
    let Some((index, step)) = state.selected_step().filter(|(_, step)| step.enabled()) else {
        return Vec::new();
    };
    if let Some(brush) = step.get::<Brush>() {
        figures_of_strokes(state.recipe(), index, brush)
    } else if let Ok(Some(part)) = step.part() {
        figures_of_knobs(state.recipe(), index, step, part)
    } else {
        Vec::from_iter(figure_of_parameters(state, index, step))
    }
}

/// The figures of the variables that are lists of places, unless pins are hidden, and then those of the selected step.
pub fn all_figures(state: &State) -> Vec<Figure> {
    let recipe = state.recipe();
    let mut figures = figures_of_step(state);
    for variable in recipe.variables().iter().filter(|_| state.focus().shows_pins()) {
        if let Some(path) = Path::of_variable(recipe, &variable.name).filter(|path| path.max_places.is_some())
            && !figures.iter().flat_map(|figure| &figure.paths).any(|drawn| drawn.holder == path.holder)
        {
            let is_closed = fill_polygon(recipe.enabled_steps(), &path);
            figures.insert(0, Figure::new(vec![path], Role::Variable, is_closed));
        }
    }
    figures
}

impl Figure {
    /// A figure whose line runs through all the places of its paths, of which it has at least one.
    fn new(paths: Vec<Path>, role: Role, is_closed: bool) -> Self {
        let mut line = Vec::from_iter(paths.iter().flat_map(Path::places));
        if is_closed {
            line.push(line[0]);
        }
        let name = match &paths[0].holder {
            Holder::Variable(name) => Some(name.clone()),
            Holder::Step(..) => None,
        };
        Self { paths, role, name, line, is_closed, radius: 0.0 }
    }

    /// The least and the greatest place that the figure's own may be.
    pub fn limits(&self) -> [DVec2; 2] {
        let range = if self.role == Role::Road { 0.0..=1.0 } else { PLACES };
        [*range.start(), *range.end()].map(DVec2::splat)
    }

    /// Writes the figure into a recipe with its free places moved, as far towards `by` as all of them can go. The others
    /// stay with their sites. If it has no free place, its sites are moved instead.
    pub fn slide(&self, recipe: &mut Recipe, mut by: DVec2) -> Result<()> {
        let anchors = || self.paths.iter().flat_map(|path| &path.anchors);
        let has_free = anchors().any(|anchor| anchor.formula.is_none());
        let moves = |anchor: &&Anchor| {
            if has_free { anchor.formula.is_none() } else { anchor.movable_site(recipe).is_some() }
        };
        let moving = Vec::from_iter(anchors().filter(moves));
        if moving.is_empty() {
            refuse!("These places follow formulas: drag one with Ctrl to set it free");
        }
        let [low, high] = self.limits();
        for anchor in &moving {
            by = by.max(low - anchor.place).min(high - anchor.place);
        }
        for anchor in moving {
            if let Some(site) = anchor.site() {
                move_site(recipe, site, tidy_place(anchor.place + by))?;
            }
        }
        for mut path in self.paths.iter().filter(|_| has_free).cloned() {
            let is_rectangle = self.is_closed && path.is_rectangle();
            for anchor in path.anchors.iter_mut().filter(|anchor| anchor.formula.is_none()) {
                anchor.place = tidy_place(anchor.place + by);
            }
            // Two corners of a rectangle on a site are formulas, which hold numbers from the corner that has moved.
            if is_rectangle && !path.square_up(0) {
                path.square_up(1);
            }
            path.write(recipe)?;
        }
        Ok(())
    }

    /// Draws the figure's line. One that `is_lit` is under the pointer.
    pub fn draw(&self, ground: &GroundProjection, is_lit: bool) {
        let (width, colour) = match self.role {
            _ if is_lit => (2.5, Color32::WHITE),
            Role::Shape => (2.0, ACCENT),
            // A road finds its own way, which a bold line would hide.
            Role::Road => (0.5, FAINT),
            Role::Stroke => (1.0, ACCENT),
            Role::Variable => (1.0, FAINT),
        };
        match self.line[..] {
            [middle] if self.radius > 0.0 => ground.ring(middle, self.radius, width, colour),
            [dab] if self.role == Role::Stroke => ground.dot(dab, 2.0 + width, colour),
            _ => ground.line(&self.line, width, colour),
        }
    }

    /// The place on the figure's line that is nearest to another.
    fn nearest_on_line(&self, place: DVec2, ground: &GroundProjection) -> DVec2 {
        let mut nearest = self.line[0];
        for pair in self.line.windows(2) {
            let [along, towards] = [pair[1], place].map(|end| (end - pair[0]) * ground.lengths);
            let fraction =
                (towards.dot(along) / along.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
            let candidate = pair[0].lerp(pair[1], fraction);
            if ground.distance(candidate, place) < ground.distance(nearest, place) {
                nearest = candidate;
            }
        }
        nearest
    }

    /// Whether the figure's line is closed and winds round a place.
    fn encloses(&self, place: DVec2) -> bool {
        let turn = |pair: &[DVec2]| {
            let [from, to] = [pair[0] - place, pair[1] - place];
            from.perp_dot(to).atan2(from.dot(to))
        };
        self.is_closed && self.line.windows(2).map(turn).sum::<f64>().abs() > std::f64::consts::PI
    }

    /// Whether the figure leaves enough of the scene free for its inside to take a drag.
    fn is_solid(&self, scene: &SceneArea, ground: &GroundProjection) -> bool {
        let margin = self.radius / ground.lengths;
        let mut bounds = Rect::NOTHING;
        for place in &self.line {
            for side in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
                let Some(point) = ground.point(*place + side * margin) else { return false };
                bounds.extend_with(point);
            }
        }
        let scene = scene.response.rect;
        self.role != Role::Variable && bounds.intersect(scene).area() < MAX_SOLID_FRACTION * scene.area()
    }

    /// How far a point is from the figure's line or its rim, in points, if the figure can be taken there. Its inside
    /// counts as just within reach, so that another figure's line comes first. `place` is the ground under the point.
    pub fn distance(&self, scene: &SceneArea, point: Pos2, place: DVec2) -> Option<f32> {
        let ground = scene.ground.as_ref()?;
        let reach = scene.reach(PICK_DISTANCE);
        let nearest = self.nearest_on_line(place, ground);
        let rim =
            nearest + ((place - nearest) * ground.lengths).normalize_or_zero() * self.radius / ground.lengths;
        let points = [nearest, rim].into_iter().filter_map(|place| ground.point(place));
        let distance = points.map(|at| at.distance(point)).fold(f32::INFINITY, f32::min);
        if distance < reach {
            return Some(distance);
        }
        let is_inside = ground.distance(nearest, place) < self.radius || self.encloses(place);
        (is_inside && self.is_solid(scene, ground)).then_some(reach)
    }
}

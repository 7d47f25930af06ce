//! Dragging the selected step's places on the ground.
//!
//! Any op with places has a handle on each, from its declaration alone. An `area` also has handles for its radius and
//! its soft edge, and a `stamp` has one that turns and scales it.

use egui::{Color32, CursorIcon, PointerButton, Pos2};
use glam::DVec2;

use super::Tool;
use super::projection::{GroundProjection, tidy_place};
use super::scene::SceneArea;
use crate::base::Result;
use crate::import::heightmap::Heightmap;
use crate::ops::height::{area::Area, road::Road, stamp::Stamp};
use crate::params::{Changes, Kind, Param, Params, Value};
use crate::recipe::Step;
use crate::viewer::state::document::Gesture;
use crate::viewer::state::{Event, State};
use crate::viewer::widgets::{ACCENT, tidy};

/// How far from a handle the pointer may be and still take it, in points.
const PICK_DISTANCE: f32 = 10.0;
/// The colour of lines that should not hide the ground.
const FAINT: Color32 = Color32::from_rgba_premultiplied(170, 170, 170, 170);

/// What dragging a handle changes.
#[derive(Clone, Copy)]
enum Control {
    /// The place with this index in a parameter.
    Place(&'static Param, usize),
    /// The middle of the line from the place with this index to the next. Dragging it makes a new place.
    Midpoint(&'static Param, usize),
    /// An area's radius.
    Radius,
    /// The width of an area's soft edge.
    SoftEdge,
    /// A stamp's east edge, which turns and scales it.
    StampEdge,
}

/// A dot on the ground that can be dragged.
struct Handle {
    control: Control,
    place: DVec2,
}

/// The tool that shows and drags the selected step's handles, while no other tool holds the pen.
#[derive(Default)]
pub struct Handles {
    dragged: Option<Control>,
}

/// The places that a parameter holds, which are none unless it is of a kind that has them.
fn places_of<'a>(step: &'a Step, param: &'static Param) -> &'a [DVec2] {
    match (param.kind, step.values.get(param)) {
        (Kind::Place | Kind::Places { .. }, Value::Points(places)) => places,
        _ => &[],
    }
}

/// Draws a step's shape, and returns its handles. Later handles lie on top of earlier ones.
fn draw_shape(step: &Step, state: &State, ground: &GroundProjection) -> Vec<Handle> {
    let world = &state.world().state;
    let mut handles = Vec::new();
    if let Some(area) = step.get::<Area>() {
        let places = &area.points.0;
        let centre = places.iter().sum::<DVec2>() / places.len() as f64;
        let outward = ((places[0] - centre) * ground.lengths).normalize_or(DVec2::X) / ground.lengths;
        let [radius, soft] = area.radius_and_soft(world).map(|cells| cells * world.cell_size());
        let outer = places[0] + outward * (radius + soft);
        if places.len() == 1 {
            ground.ring(centre, radius, 2.0, ACCENT);
            ground.ring(centre, radius + soft, 1.0, FAINT);
        }
        ground.line(&[places[0], outer], 1.0, FAINT);
        handles.push(Handle { control: Control::Radius, place: places[0] + outward * radius });
        handles.push(Handle { control: Control::SoftEdge, place: outer });
    }
    if let Some(stamp) = step.get::<Stamp>()
        && let Some(map) = step.source.loaded::<Heightmap>()
    {
        let [east, south] = stamp.axes(&map, world).map(|cells| cells / world.size().spans());
        let corners = [east + south, east - south, -east - south, south - east, east + south];
        ground.line(&corners.map(|corner| stamp.at.0 + corner), 2.0, ACCENT);
        handles.push(Handle { control: Control::StampEdge, place: stamp.at.0 + east });
    }
    handles.extend(draw_places(step, ground));
    handles
}

/// Draws the line through a step's places. Returns the handles on the line's midpoints, and then those on the places.
fn draw_places(step: &Step, ground: &GroundProjection) -> Vec<Handle> {
    let is_closed = step.get::<Area>().is_some_and(Area::is_polygon);
    let mut line: Vec<DVec2> = Vec::new();
    let mut handles = Vec::new();
    let mut corners = Vec::new();
    for param in step.declaration.params {
        let places = places_of(step, param);
        line.extend(places);
        if is_closed && let Some(first) = places.first() {
            line.push(*first);
        }
        for (index, place) in places.iter().enumerate() {
            corners.push(Handle { control: Control::Place(param, index), place: *place });
        }
        if matches!(param.kind, Kind::Places { most } if places.len() < most) {
            for (index, pair) in line.windows(2).enumerate() {
                handles.push(Handle {
                    control: Control::Midpoint(param, index),
                    place: pair[0].midpoint(pair[1]),
                });
            }
        }
    }
    // A road finds its own way, which a bold line would hide.
    if step.get::<Road>().is_some() {
        ground.line(&line, 0.5, FAINT);
    } else {
        ground.line(&line, 2.0, ACCENT);
    }
    handles.extend(corners);
    handles
}

/// The index of the nearest handle to a point, if one is near enough. Of two that are as near, the top one is taken.
fn handle_at(handles: &[Handle], point: Pos2, ground: &GroundProjection) -> Option<usize> {
    let distance =
        |index: &usize| ground.point(handles[*index].place).map_or(f32::INFINITY, |at| at.distance(point));
    let near = (0..handles.len()).rev().filter(|index| distance(index) < PICK_DISTANCE);
    near.min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

fn draw_handles(handles: &[Handle], hovered: Option<usize>, ground: &GroundProjection) {
    for (index, handle) in handles.iter().enumerate() {
        let is_place = matches!(handle.control, Control::Place(..));
        let radius = if is_place { 5.5 } else { 3.5 };
        let growth = if hovered == Some(index) { 2.0 } else { 0.0 };
        ground.dot(handle.place, radius + growth, if is_place { ACCENT } else { Color32::WHITE });
    }
}

/// The change to a step that edits the list of places in one parameter.
fn edit_places(step: &Step, param: &'static Param, edit: impl FnOnce(&mut Vec<DVec2>)) -> Changes {
    let mut places = places_of(step, param).to_vec();
    edit(&mut places);
    vec![(param, Value::Points(places.into()))]
}

/// The change to a step that dragging a handle to a place makes.
fn drag_to(step: &Step, control: Control, to: DVec2, state: &State, ground: &GroundProjection) -> Changes {
    let to = tidy_place(if step.get::<Road>().is_some() { to.clamp(DVec2::ZERO, DVec2::ONE) } else { to });
    let world = &state.world().state;
    match control {
        Control::Place(param, index) if index < places_of(step, param).len() => {
            edit_places(step, param, |places| places[index] = to)
        }
        Control::Midpoint(param, index) => edit_places(step, param, |places| places.insert(index + 1, to)),
        Control::Radius if let Some(area) = step.get::<Area>() => {
            area.changes(|area| area.radius = Some(tidy(ground.distance(area.points.0[0], to))))
        }
        Control::SoftEdge if let Some(area) = step.get::<Area>() => {
            let soft =
                ground.distance(area.points.0[0], to) - area.radius_and_soft(world)[0] * world.cell_size();
            area.changes(|area| area.soft = Some(tidy(soft.max(0.0))))
        }
        Control::StampEdge if let Some(stamp) = step.get::<Stamp>() => stamp.changes(|stamp| {
            let east = (to - stamp.at.0) * ground.lengths;
            stamp.width = Some(tidy(2.0 * east.length()).max(world.cell_size()));
            stamp.rotation = east.to_angle().to_degrees().round();
        }),
        _ => Changes::new(),
    }
}

impl Tool for Handles {
    /// Lets go of the handle whenever its step may have gone.
    fn notice(&mut self, _: &State, event: Event) {
        if event != Event::Arrived {
            self.dragged = None;
        }
    }

    fn point(&mut self, state: &mut State, scene: &mut SceneArea) -> Result<()> {
        let selected = state.selected_step().filter(|(_, step)| step.enabled());
        let (Some((index, step)), Some(ground), None) = (selected, &scene.ground, state.focus().pen()) else {
            self.dragged = None;
            return Ok(());
        };
        let response = &scene.response;
        let handles = draw_shape(step, state, ground);
        let hovered = response.hover_pos().and_then(|point| handle_at(&handles, point, ground));
        draw_handles(&handles, hovered, ground);
        if hovered.is_some() {
            response.ctx.set_cursor_icon(CursorIcon::Grab);
        }

        let pen = scene.pen_moves();
        if pen.began {
            let pressed = pen.path.first().and_then(|point| handle_at(&handles, *point, ground));
            self.dragged = pressed.map(|pressed| handles[pressed].control);
        }
        let mut changes = None;
        if let Some(control) = self.dragged {
            let may_be_click =
                response.ctx.input(|input| input.pointer.could_any_button_be_click()) || response.clicked();
            if !may_be_click && let Some(to) = pen.path.last().and_then(|point| ground.place(*point)) {
                changes = Some(drag_to(step, control, to, state, ground));
                // The rest of the drag moves the place that a midpoint has just made.
                if let Control::Midpoint(param, before) = control {
                    self.dragged = Some(Control::Place(param, before + 1));
                }
            }
        } else if response.clicked_by(PointerButton::Secondary)
            && let Some(Control::Place(param, clicked)) = hovered.map(|hovered| handles[hovered].control)
            && places_of(step, param).len() > 1
        {
            changes = Some(edit_places(step, param, |places| {
                places.remove(clicked);
            }));
        }
        scene.is_drag_taken |= self.dragged.is_some();
        if !pen.is_down {
            self.dragged = None;
        }

        let Some(changes) = changes else { return Ok(()) };
        let changed = step.with(changes)?;
        if changed.same_as(step) {
            return Ok(());
        }
        state.drag(Gesture::Handle { step: index }, |recipe| {
            recipe.steps[index] = changed;
            Ok(())
        })
    }
}

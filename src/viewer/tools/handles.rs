//! Dragging the selected step's places on the ground. Any op with places has handles, from its declaration alone.

use egui::{Color32, CursorIcon, PointerButton};
use glam::DVec2;

use super::lens::{Lens, tidy_place};
use super::{Event, SceneArea, State, Tool};
use crate::base::Result;
use crate::import::heightmap::Heightmap;
use crate::ops::height::{area::Area, road::Road, stamp::Stamp};
use crate::params::{Changes, Kind, Param, Params, Value};
use crate::recipe::Step;
use crate::viewer::widgets::{ACCENT, tidy};

/// Points by which the pointer may miss.
const SLACK: f32 = 10.0;

#[derive(Clone, Copy)]
enum Grip {
    /// One of a parameter's places.
    Place(&'static Param, usize),
    /// The middle of the line from there. Dragging it makes a new place.
    Middle(&'static Param, usize),
    Radius,
    Soft,
    /// A stamp's east edge, which turns and scales it.
    Edge,
}

#[derive(Default)]
pub struct Handles {
    held: Option<Grip>,
}

fn places_of<'a>(step: &'a Step, param: &'static Param) -> &'a [DVec2] {
    match (param.kind, step.values.get(param)) {
        (Kind::Place | Kind::Places { .. }, Value::Points(places)) => places,
        _ => &[],
    }
}

/// Draws a step's shape, and gives its handles. The later lie on top.
fn outline(step: &Step, state: &State, lens: &Lens) -> Vec<(Grip, DVec2)> {
    let world = &state.world().state;
    let area = step.get::<Area>();
    let faint = Color32::from_white_alpha(170);
    let mut handles = Vec::new();
    if let Some(area) = area {
        let places = &area.points.0;
        let centre = places.iter().sum::<DVec2>() / places.len() as f64;
        let outward = ((places[0] - centre) * lens.lengths).normalize_or(DVec2::X) / lens.lengths;
        let [radius, soft] = area.reach(world).map(|cells| cells * world.cell_size());
        let [inner, outer] = [radius, radius + soft].map(|length| places[0] + outward * length);
        if places.len() == 1 {
            lens.ring(centre, radius, 2.0, ACCENT);
            lens.ring(centre, radius + soft, 1.0, faint);
        }
        lens.line(&[places[0], outer], 1.0, faint);
        handles.extend([(Grip::Radius, inner), (Grip::Soft, outer)]);
    }
    if let Some((stamp, map)) = step.get::<Stamp>().zip(step.source.loaded::<Heightmap>()) {
        let [east, south] = stamp.axes(&map, world).map(|cells| cells / world.size().spans());
        let corners = [east + south, east - south, -east - south, south - east, east + south];
        lens.line(&corners.map(|corner| stamp.at.0 + corner), 2.0, ACCENT);
        handles.push((Grip::Edge, stamp.at.0 + east));
    }
    let mut line = Vec::new();
    let mut corners = Vec::new();
    for param in step.declaration.params {
        let places = places_of(step, param);
        line.extend(places.iter().chain(places.first().filter(|_| area.is_some_and(Area::is_polygon))));
        corners.extend(places.iter().enumerate().map(|(index, place)| (Grip::Place(param, index), *place)));
        if matches!(param.kind, Kind::Places { most } if places.len() < most) {
            let middles = line.windows(2).map(|pair: &[DVec2]| pair[0].midpoint(pair[1]));
            handles.extend(middles.enumerate().map(|(index, place)| (Grip::Middle(param, index), place)));
        }
    }
    // A road finds its own way, which a bold line would hide.
    if step.get::<Road>().is_some() {
        lens.line(&line, 0.5, faint)
    } else {
        lens.line(&line, 2.0, ACCENT)
    }
    [handles, corners].concat()
}

/// A step's places, changed.
fn with_places(step: &Step, param: &'static Param, change: impl FnOnce(&mut Vec<DVec2>)) -> Changes {
    let mut places = places_of(step, param).to_vec();
    change(&mut places);
    vec![(param, Value::Points(places.into()))]
}

/// What dragging a handle to a place changes.
fn moved(step: &Step, grip: Grip, to: DVec2, state: &State, lens: &Lens) -> Changes {
    let to = tidy_place(if step.get::<Road>().is_some() { to.clamp(DVec2::ZERO, DVec2::ONE) } else { to });
    let world = &state.world().state;
    match (grip, step.get::<Area>(), step.get::<Stamp>()) {
        (Grip::Place(param, index), ..) if index < places_of(step, param).len() => {
            with_places(step, param, |places| places[index] = to)
        }
        (Grip::Middle(param, index), ..) => with_places(step, param, |places| places.insert(index + 1, to)),
        (Grip::Radius, Some(area), _) => {
            area.changes(|area| area.radius = Some(tidy(lens.distance(area.points.0[0], to))))
        }
        (Grip::Soft, Some(area), _) => {
            let soft = lens.distance(area.points.0[0], to) - area.reach(world)[0] * world.cell_size();
            area.changes(|area| area.soft = Some(tidy(soft.max(0.0))))
        }
        (Grip::Edge, _, Some(stamp)) => stamp.changes(|stamp| {
            let east = (to - stamp.at.0) * lens.lengths;
            stamp.width = Some(tidy(2.0 * east.length()).max(world.cell_size()));
            stamp.rotation = east.to_angle().to_degrees().round();
        }),
        _ => Changes::new(),
    }
}

impl Tool for Handles {
    async fn press(&mut self, _: &mut State, _: &str) -> Result<bool> {
        Ok(false)
    }

    /// A handle that is held must not outlive its step.
    fn notice(&mut self, _: &State, event: Event) {
        self.held.take_if(|_| event != Event::Arrived);
    }

    fn point(&mut self, state: &mut State, area: &mut SceneArea) -> Result<()> {
        let selected = state.selected_step().filter(|(_, step)| step.enabled() && state.focus.pen.is_none());
        let (Some((index, step)), Some(lens)) = (selected, &area.lens) else {
            self.held = None;
            return Ok(());
        };
        let handles = outline(step, state, lens);
        let under = |point: egui::Pos2| {
            let miss =
                |index: &usize| lens.point(handles[*index].1).map_or(f32::INFINITY, |at| at.distance(point));
            (0..handles.len())
                .rev()
                .filter(|index| miss(index) < SLACK)
                .min_by(|a, b| miss(a).total_cmp(&miss(b)))
        };
        let scene = &area.response;
        let hovered = scene.hover_pos().and_then(under);
        for (number, (grip, place)) in handles.iter().enumerate() {
            let (radius, colour) =
                if matches!(grip, Grip::Place(..)) { (5.5, ACCENT) } else { (3.5, Color32::WHITE) };
            lens.dot(*place, if hovered == Some(number) { radius + 2.0 } else { radius }, colour);
        }
        hovered.inspect(|_| scene.ctx.set_cursor_icon(CursorIcon::Grab));

        let pen = area.pen();
        if pen.began {
            self.held = pen.path.first().and_then(|point| under(*point)).map(|number| handles[number].0);
        }
        let changes = match (self.held, hovered.map(|number| handles[number].0)) {
            (Some(grip), _) => {
                let dragged = pen.path.last().filter(|_| {
                    !scene.ctx.input(|input| input.pointer.could_any_button_be_click()) && !scene.clicked()
                });
                let changes =
                    dragged.and_then(|point| lens.place(*point)).map(|to| moved(step, grip, to, state, lens));
                if let (Grip::Middle(param, index), Some(_)) = (grip, &changes) {
                    self.held = Some(Grip::Place(param, index + 1));
                }
                changes
            }
            (_, Some(Grip::Place(param, index)))
                if scene.clicked_by(PointerButton::Secondary) && places_of(step, param).len() > 1 =>
            {
                Some(with_places(step, param, |places| _ = places.remove(index)))
            }
            _ => None,
        };
        area.taken |= self.held.is_some();
        self.held.take_if(|_| !pen.is_down);
        let changed =
            changes.map(|changes| step.with(changes)).transpose()?.filter(|changed| !changed.same_as(step));
        let Some(changed) = changed else { return Ok(()) };
        state.drag(format!("{index} handle"), |recipe| {
            recipe.steps[index] = changed;
            Ok(())
        })
    }
}

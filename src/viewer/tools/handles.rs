//! Showing figures and their handles on the ground, and finding which of them the pointer takes.
//!
//! Each place has a handle, and so has the middle of each line that can take another place. An `area` also has handles
//! for its radius and its soft edge, and a `stamp` has one that turns and scales it.

use egui::{Color32, CursorIcon, PointerButton, Pos2, Ui, vec2};
use glam::DVec2;

use super::dragging::{Control, Dragging, Handle, Measure};
use super::figures::{FAINT, Figure, Role, all_figures, figures_of_step, stamp_axes};
use super::grip::PICK_DISTANCE;
use super::pins::{FOLLOWER_COLOUR, NamePlate, Pin, pin_or_name_at, pins};
use super::places::Path;
use super::projection::GroundProjection;
use super::scene::SceneArea;
use super::{KeyHelp, Tool};
use crate::base::Result;
use crate::ops::height::area::Area;
use crate::viewer::state::{Event, State};
use crate::viewer::widgets::ACCENT;

/// The tool that shows and drags figures, while no other tool holds the pen.
#[derive(Default)]
pub struct Handles {
    dragging: Option<Dragging>,
    /// The sites that the bar offers to unlink. They stay as they are during a drag, since a taller bar would move the
    /// scene under the pointer.
    linked_sites: Vec<String>,
}

/// Draws the lines that go with the selected step's measures, and returns where their handles are.
fn draw_measures(state: &State, ground: &GroundProjection) -> Vec<(Measure, DVec2)> {
    let Some((_, step)) = state.selected_step() else { return Vec::new() };
    if let Some((middle, [east, _])) = stamp_axes(state, step) {
        return vec![(Measure::StampEdge, middle + east)];
    }
    let Some(area) = step.get::<Area>() else { return Vec::new() };
    let world = &state.world().state;
    let places = &area.points.0;
    let centre = places.iter().sum::<DVec2>() / places.len() as f64;
    let outward = ((places[0] - centre) * ground.lengths).normalize_or(DVec2::X) / ground.lengths;
    let [radius, soft] = area.radius_and_soft(world).map(|cells| cells * world.cell_size());
    let outer = places[0] + outward * (radius + soft);
    if places.len() == 1 {
        ground.ring(centre, radius + soft, 1.0, FAINT);
    }
    ground.line(&[places[0], outer], 1.0, FAINT);
    vec![(Measure::Radius, places[0] + outward * radius), (Measure::SoftEdge, outer)]
}

/// The handles of all the figures. Later handles lie on top of earlier ones.
fn handles_of(figures: &[Figure], measures: Vec<(Measure, DVec2)>) -> Vec<Handle> {
    let mut handles = Vec::new();
    // A step with measures has one figure, which is the last.
    if let Some(last) = figures.len().checked_sub(1).filter(|last| figures[*last].role == Role::Shape) {
        let handle = |(measure, place)| Handle { figure: last, control: Control::Measure(measure), place };
        handles.extend(measures.into_iter().map(handle));
    }
    for (figure, Figure { paths, role, is_closed, .. }) in figures.iter().enumerate() {
        for (path, Path { anchors, max_places, .. }) in
            paths.iter().enumerate().filter(|_| *role != Role::Stroke)
        {
            let has_room = max_places.is_some_and(|most| anchors.len() < most);
            for index in (1..anchors.len() + usize::from(*is_closed)).filter(|_| has_room) {
                let place = anchors[index - 1].place.midpoint(anchors[index % anchors.len()].place);
                handles.push(Handle { figure, control: Control::Midpoint { path, index }, place });
            }
            for (index, anchor) in anchors.iter().enumerate() {
                handles.push(Handle { figure, control: Control::Place { path, index }, place: anchor.place });
            }
        }
    }
    handles
}

/// What a press at a point takes: the nearest handle, or else a whole figure, unless a pin is in the way.
fn handle_at(
    handles: &[Handle],
    figures: &[Figure],
    pins: &[Pin],
    scene: &SceneArea,
    point: Pos2,
) -> Option<Handle> {
    let ground = scene.ground.as_ref()?;
    let pin = pin_or_name_at(pins, scene, point);
    let reach = scene.reach(PICK_DISTANCE);
    // A handle at a pin's foot comes before the pin, and any other only if it is nearer.
    let is_in_front = |handle: &Handle, distance: f32| {
        pin.is_none_or(|pin| pin.place == handle.place || distance < pin.distance(point))
    };
    let mut nearest: Option<(f32, Handle)> = None;
    let mut offer = |distance: f32, handle: Handle| {
        if nearest.is_none_or(|(least, _)| distance <= least) {
            nearest = Some((distance, handle));
        }
    };
    for handle in handles {
        let distance = ground.point(handle.place).map_or(f32::INFINITY, |at| at.distance(point));
        if distance < reach && is_in_front(handle, distance) {
            // This puts every handle before every figure.
            offer(distance - reach, *handle);
        }
    }
    if let Some(place) = ground.place(point).filter(|_| pin.is_none()) {
        for (index, figure) in figures.iter().enumerate() {
            if let Some(distance) = figure.distance(scene, point, place) {
                offer(distance, Handle { figure: index, control: Control::Whole, place });
            }
        }
    }
    nearest.map(|(_, handle)| handle)
}

/// Draws the figures, their handles and their names. The `lit` one is under the pointer.
fn draw(figures: &[Figure], handles: &[Handle], lit: Option<Handle>, state: &State, scene: &SceneArea) {
    let Some(ground) = &scene.ground else { return };
    let is_lit = |figure, control| lit.is_some_and(|lit| lit.figure == figure && lit.control == control);
    for (index, figure) in figures.iter().enumerate() {
        figure.draw(ground, is_lit(index, Control::Whole));
        // The name stands over the topmost place that has no pin, where it hides none of the figure.
        let unpinned = figure.paths[0].anchors.iter().filter(|anchor| anchor.site().is_none());
        let top = unpinned.filter_map(|anchor| ground.point(anchor.place)).min_by(|a, b| a.y.total_cmp(&b.y));
        if let (Some(name), Some(top)) = (&figure.name, top) {
            NamePlate::new(&scene.painter, top - vec2(0.0, 11.0), name, None).paint(&scene.painter);
        }
    }
    let scale = if scene.response.ctx.input(|input| input.has_touch_screen()) { 1.5 } else { 1.0 };
    for Handle { figure, control, place } in handles {
        let (radius, colour) = match *control {
            Control::Place { path, index } => {
                let anchor = &figures[*figure].paths[path].anchors[index];
                let is_movable = anchor.formula.is_none() || anchor.movable_site(state.recipe()).is_some();
                (5.5, if is_movable { ACCENT } else { FOLLOWER_COLOUR })
            }
            _ => (3.5, Color32::WHITE),
        };
        let growth = if is_lit(*figure, *control) { 2.0 } else { 0.0 };
        ground.dot(*place, scale * radius + growth, colour);
    }
}

/// Removes one place from a list that has others.
fn remove_place(state: &mut State, path: &Path, index: usize) -> Result<()> {
    if path.anchors.len() == 1 {
        return Ok(());
    }
    let mut path = path.clone();
    path.anchors.remove(index);
    state.edit(None, |recipe| path.write(recipe))
}

/// The sites that the selected step's places are linked to or follow.
fn linked_sites(state: &State) -> Vec<String> {
    let figures = figures_of_step(state);
    let anchors = || figures.iter().flat_map(|figure| &figure.paths).flat_map(|path| &path.anchors);
    let is_read = |site: &&str| anchors().any(|anchor| anchor.reads(site));
    state.recipe().sites().map(|(name, _)| name).filter(is_read).map(String::from).collect()
}

/// Leaves the selected step's places where they are, but free of a site.
fn unlink(state: &mut State, site: &str) -> Result<()> {
    let paths = Vec::from_iter(figures_of_step(state).into_iter().flat_map(|figure| figure.paths));
    state.edit(None, |recipe| {
        for mut path in paths.into_iter().filter(|path| path.anchors.iter().any(|anchor| anchor.reads(site)))
        {
            for anchor in path.anchors.iter_mut().filter(|anchor| anchor.reads(site)) {
                anchor.formula = None;
            }
            path.write(recipe)?;
        }
        Ok(())
    })
}

/// Whether handles are shown, which needs the ground on screen and no tool in use.
fn is_active(state: &State) -> bool {
    state.shown().is_terrain() && state.focus().pen().is_none()
}

impl Tool for Handles {
    fn help(&self, state: &State) -> Vec<KeyHelp> {
        let has_handles =
            is_active(state) && figures_of_step(state).iter().any(|figure| figure.role != Role::Stroke);
        if has_handles {
            vec![("Ctrl+drag", "free a place"), ("Right click", "remove it")]
        } else {
            Vec::new()
        }
    }

    /// Lets go whenever the figure's step may have gone.
    fn notice(&mut self, _: &State, event: Event) {
        if event != Event::Arrived {
            self.dragging = None;
        }
    }

    fn point(&mut self, state: &mut State, scene: &mut SceneArea) -> Result<()> {
        let figures = if is_active(state) { all_figures(state) } else { Vec::new() };
        let Some(ground) = scene.ground.as_ref().filter(|_| !figures.is_empty()) else {
            self.dragging = None;
            return Ok(());
        };
        let pins = pins(state, scene);
        let handles = handles_of(&figures, draw_measures(state, ground));
        let take = |point| handle_at(&handles, &figures, &pins, scene, point);
        let pen = scene.pen_moves();
        if pen.began {
            let pressed = pen.path[0];
            self.dragging = take(pressed)
                .and_then(|handle| Dragging::new(&figures[handle.figure], handle, pressed, state, scene));
        }
        let lit = match &self.dragging {
            Some(dragging) => Some(dragging.handle),
            None => scene.response.hover_pos().filter(|_| !scene.response.dragged()).and_then(take),
        };
        draw(&figures, &handles, lit, state, scene);
        if let Some(Handle { control, .. }) = lit {
            let cursor = if control == Control::Whole { CursorIcon::Move } else { CursorIcon::Grab };
            scene.response.ctx.set_cursor_icon(cursor);
        }

        let Some(dragging) = &mut self.dragging else {
            if scene.response.clicked_by(PointerButton::Secondary)
                && let Some(Handle { figure, control: Control::Place { path, index }, .. }) = lit
            {
                remove_place(state, &figures[figure].paths[path], index)?;
            }
            return Ok(());
        };
        scene.is_drag_taken = true;
        let outcome = dragging.follow(state, scene, &pins, &pen);
        if !pen.is_down {
            self.dragging = None;
        }
        outcome
    }

    fn has_bar(&self, state: &State) -> bool {
        is_active(state)
    }

    fn bar(&mut self, ui: &mut Ui, state: &mut State) -> Result<()> {
        if self.dragging.is_none() {
            self.linked_sites = linked_sites(state);
        }
        for site in &self.linked_sites {
            let button = ui.button(format!("Unlink from {site}"));
            if button
                .on_hover_text(
                    "The selected step's places stay where they are, and no longer follow this site",
                )
                .clicked()
            {
                unlink(state, site)?;
            }
        }
        Ok(())
    }
}

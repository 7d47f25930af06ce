//! The edits that dragging a figure makes: by one of its handles, or as a whole.
//!
//! A handle that is dropped on a pin is linked to its site, and dragging it then moves the site. Every frame of a drag
//! starts again from the figure as it was when it was taken, so passing over a pin leaves no link behind.

use egui::Pos2;
use glam::DVec2;

use super::figures::Figure;
use super::grip::Grip;
use super::pins::{Pin, anchor_at};
use super::places::{Anchor, move_site, names_in};
use super::projection::{GroundProjection, tidy_place};
use super::scene::{PenMoves, SceneArea};
use crate::base::{Result, refuse};
use crate::ops::height::{area::Area, stamp::Stamp};
use crate::params::{Address, Changes, Params};
use crate::recipe::{Recipe, Step};
use crate::viewer::state::State;
use crate::viewer::state::document::Gesture;
use crate::viewer::widgets::tidy;

/// What a drag changes in a figure.
#[derive(Clone, Copy, PartialEq)]
pub enum Control {
    /// One anchor of one path.
    Place { path: usize, index: usize },
    /// The middle of the line that leads to the anchor with this index. Dragging it makes a new place.
    Midpoint { path: usize, index: usize },
    /// A length or an angle of the selected step.
    Measure(Measure),
    /// All the places together.
    Whole,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    /// An area's radius.
    Radius,
    /// The width of an area's soft edge.
    SoftEdge,
    /// A stamp's east edge, which turns and scales it.
    StampEdge,
}

/// Somewhere on the ground where a figure can be taken.
#[derive(Clone, Copy, PartialEq)]
pub struct Handle {
    /// The index of the figure.
    pub figure: usize,
    pub control: Control,
    pub place: DVec2,
}

/// A drag that is under way.
pub struct Dragging {
    /// The figure as it was when it was taken.
    figure: Figure,
    pub handle: Handle,
    grip: Grip,
    /// The height at which the figure was taken. A whole figure slides at that height, and not over the ground, which
    /// may rise and fall with it.
    height: f64,
    /// Whether Ctrl was down at the press, which pulls a place away from its site, its formula or its rectangle.
    is_loose: bool,
    /// The edit count after the drag's latest edit. After any other edit, `figure` may no longer be in the recipe.
    edit_count: u64,
}

/// The change to a step that dragging the handle of one of its measures to a place makes.
fn measured_to(
    step: &Step,
    measure: Measure,
    to: DVec2,
    state: &State,
    ground: &GroundProjection,
) -> Changes {
    let world = &state.world().state;
    match measure {
        Measure::Radius if let Some(area) = step.get::<Area>() => {
            area.changes(|area| area.radius = Some(tidy(ground.distance(area.points.0[0], to))))
        }
        Measure::SoftEdge if let Some(area) = step.get::<Area>() => {
            let soft =
                ground.distance(area.points.0[0], to) - area.radius_and_soft(world)[0] * world.cell_size();
            area.changes(|area| area.soft = Some(tidy(soft.max(0.0))))
        }
        Measure::StampEdge if let Some(stamp) = step.get::<Stamp>() => stamp.changes(|stamp| {
            let east = (to - stamp.at.0) * ground.lengths;
            stamp.width = Some(tidy(2.0 * east.length()).max(world.cell_size()));
            stamp.rotation = east.to_angle().to_degrees().round();
        }),
        _ => Changes::new(),
    }
}

impl Dragging {
    /// Starts a drag by a press at a point, which has taken a handle of a figure.
    pub fn new(
        figure: &Figure,
        handle: Handle,
        pressed: Pos2,
        state: &State,
        scene: &SceneArea,
    ) -> Option<Self> {
        let ground = scene.ground.as_ref()?;
        Some(Self {
            figure: figure.clone(),
            handle,
            grip: Grip::new(pressed, ground.point(handle.place)?),
            height: ground.surface(handle.place),
            is_loose: scene.has_ctrl(),
            edit_count: state.edit_count(),
        })
    }

    /// Edits the recipe for the pointer's moves in this frame.
    pub fn follow(
        &mut self,
        state: &mut State,
        scene: &SceneArea,
        pins: &[Pin],
        pen: &PenMoves,
    ) -> Result<()> {
        if let Some(point) = self.grip.follow(pen).filter(|_| state.edit_count() == self.edit_count) {
            self.edit(state, scene, pins, point)?;
            self.edit_count = state.edit_count();
        }
        Ok(())
    }

    /// Makes the edit for a drag that has reached `point`.
    fn edit(&self, state: &mut State, scene: &SceneArea, pins: &[Pin], point: Pos2) -> Result<()> {
        let Some(ground) = &scene.ground else { return Ok(()) };
        let under = match self.handle.control {
            Control::Whole => ground.place_at_height(point, self.height),
            _ => ground.place(point),
        };
        let Some(under) = under.map(tidy_place) else { return Ok(()) };
        let limits = self.figure.limits();
        let place = under.clamp(limits[0], limits[1]);
        let linked = anchor_at(pins, scene, self.grip.pointer()).filter(|anchor| anchor.site().is_some());
        let dropped = linked.unwrap_or(Anchor::free(place));
        let mut recipe = state.recipe().clone();
        match self.handle.control {
            Control::Place { path, index } => self.move_place(&mut recipe, path, index, place, dropped)?,
            Control::Midpoint { path, index } => {
                let mut path = self.figure.paths[path].clone();
                path.anchors.insert(index, dropped);
                path.write(&mut recipe)?;
            }
            Control::Measure(measure) => {
                let Some((index, step)) = state.selected_step() else { return Ok(()) };
                let changes = measured_to(step, measure, under, state, ground);
                for (param, _) in changes.iter().filter(|_| !self.is_loose) {
                    if let Some(formula) = step.expression_at(&Address::of(param.name)) {
                        refuse!(
                            "The {} follows {}: drag it with Ctrl to set it free",
                            param.name,
                            names_in(formula)
                        );
                    }
                }
                recipe.steps[index] = step.with(changes)?;
            }
            Control::Whole => self.figure.slide(&mut recipe, under - self.handle.place)?,
        }
        state.drag(Gesture::OnGround, |edited| {
            *edited = recipe;
            Ok(())
        })
    }

    /// Moves an anchor's site to `place`, or else puts `dropped` in the anchor's stead.
    fn move_place(
        &self,
        recipe: &mut Recipe,
        path: usize,
        index: usize,
        place: DVec2,
        dropped: Anchor,
    ) -> Result<()> {
        let mut path = self.figure.paths[path].clone();
        let anchor = &path.anchors[index];
        if let Some(formula) = anchor.formula.as_ref().filter(|_| !self.is_loose) {
            let Some(site) = anchor.movable_site(recipe) else {
                refuse!("This place follows {}: drag it with Ctrl to set it free", names_in(formula));
            };
            return move_site(recipe, site, place);
        }
        // With Ctrl a corner that is linked only leaves its site, and one that is free leaves its rectangle.
        let stays_rectangle =
            self.figure.is_closed && path.is_rectangle() && (!self.is_loose || anchor.site().is_some());
        path.anchors[index] = dropped;
        if stays_rectangle {
            path.square_up(index);
        }
        path.write(recipe)
    }
}

//! The mouse on the scene, and the marks that are painted over it.

use egui::{Align2, Color32, FontId, PointerButton, Pos2, Rect, Response, Ui};
use glam::{DVec2, Mat4, Vec2, Vec3, Vec3Swizzles};

use super::hud::ACCENT;
use super::workbench::Workbench;
use crate::level::geometry::Solid;
use crate::render::Camera;
use crate::{Layer, Result};

pub const ALARM: Color32 = Color32::from_rgb(255, 96, 96);
const DEGREES_PER_POINT: f32 = 0.3;
/// Points of scrolling that zoom by a factor of e.
const SCROLL_PER_ZOOM: f32 = 220.0;
/// Points by which a click may miss.
const SLACK: f32 = 3.0;

/// Between the screen and the ground, in the flat view.
struct Map {
    rect: Rect,
    clip_from_world: Mat4,
}

impl Map {
    fn place(&self, point: Pos2) -> Vec2 {
        let clip = (point - self.rect.center()) / self.rect.size() * 2.0;
        self.clip_from_world.inverse().project_point3(Vec3::new(clip.x, -clip.y, 0.5)).xz()
    }

    fn point(&self, place: Vec2) -> Pos2 {
        let clip = self.clip_from_world.project_point3(Vec3::new(place.x, 0.0, place.y));
        self.rect.center() + egui::vec2(clip.x, -clip.y) * self.rect.size() / 2.0
    }

    /// Points in a cell or a unit.
    fn scale(&self) -> f32 {
        0.5 * self.clip_from_world.x_axis.x * self.rect.width()
    }
}

pub fn show(ui: &mut Ui, rect: Rect, bench: &mut Workbench) -> Result<()> {
    let scene = &ui.interact(rect, egui::Id::unique("scene"), egui::Sense::CLICK | egui::Sense::DRAG);
    let (map, painter) = (&Map { rect, clip_from_world: bench.clip_from_world }, &ui.painter_at(rect));
    let shows_cells = bench.view.flat && matches!(bench.subject(), None | Some(Layer::Cells | Layer::Height));
    let taken = match bench.editable() {
        Some(_) => edit_level(scene, map, painter, bench)?,
        None if bench.life.drawing && shows_cells => draw_cells(scene, map, painter, bench)?,
        None => false,
    };
    let flat = bench.is_flat();
    steer(scene, &mut bench.view.camera, flat, taken);

    let pasted = ui.input(|input| {
        input
            .events
            .iter()
            .find_map(|event| if let egui::Event::Paste(text) = event { Some(text.clone()) } else { None })
    });
    match pasted.filter(|_| !ui.text_edit_focused() && bench.dialog.is_none()) {
        Some(text) => {
            let mode = if bench.runner.world.contents.has(Layer::Cells) { "add" } else { "replace" };
            bench.put_pattern(
                &text,
                mode,
                scene.hover_pos().filter(|_| shows_cells).map(|pointer| map.place(pointer)),
            )
        }
        None => Ok(()),
    }
}

/// Orbits, pans and zooms. A drag that is `taken` belongs to a tool.
fn steer(scene: &Response, camera: &mut Camera, flat: bool, taken: bool) {
    let (drag, side) =
        (if taken { egui::Vec2::ZERO } else { scene.drag_delta() }, scene.rect.size().min_elem().max(1.0));
    let (scroll, pinch, shift) =
        scene.ctx.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta(), input.modifiers.shift));
    if flat {
        camera.slide((-drag / side).into());
    } else if scene.dragged_by(PointerButton::Primary) && !shift {
        camera.orbit(drag.x * DEGREES_PER_POINT, drag.y * DEGREES_PER_POINT);
    } else {
        // The ground is foreshortened, and should still follow the pointer.
        let slant = camera.pitch.to_radians().sin().abs().max(0.3);
        camera.travel([-drag.x / side, 0.0, drag.y / side / slant]);
    }
    if let Some(pointer) = scene.hover_pos() {
        let factor = camera.magnify(pinch * (scroll / SCROLL_PER_ZOOM).exp());
        if flat {
            // Keeps the cell under the pointer where it is.
            camera.slide(((pointer - scene.rect.center()) / side * (factor - 1.0)).into());
        }
    }
}

fn draw_cells(scene: &Response, map: &Map, painter: &egui::Painter, bench: &mut Workbench) -> Result<bool> {
    let uses = |button| {
        scene.clicked_by(button)
            || scene.drag_stopped_by(button)
            || (scene.is_pointer_button_down_on()
                && scene.ctx.input(|input| input.pointer.button_down(button)))
    };
    let (draws, erases) = (uses(PointerButton::Primary), uses(PointerButton::Secondary));
    if let Some(pointer) = scene.interact_pointer_pos().filter(|_| draws || erases) {
        let start =
            scene.ctx.input(|input| input.pointer.press_origin()).filter(|_| bench.life.pen.is_none());
        start.into_iter().chain([pointer]).for_each(|point| bench.stroke_to(map.place(point), erases));
    }
    let square =
        |cell: Vec2| Rect::from_center_size(map.point(cell), egui::Vec2::splat(map.scale().max(1.5)));
    let (cells, erasing) = &bench.life.stroke;
    for [y, x] in cells {
        painter.rect_filled(
            square(Vec2::new(*x as f32, *y as f32)),
            0,
            if *erasing { ALARM } else { ACCENT },
        );
    }
    if let Some(pointer) = scene.hover_pos() {
        painter.rect_stroke(square(map.place(pointer).round()), 0, (1.0, ACCENT), egui::StrokeKind::Outside);
    }
    if !scene.is_pointer_button_down_on() {
        bench.end_stroke()?;
    }
    Ok(draws || erases)
}

fn outline(painter: &egui::Painter, map: &Map, solid: &Solid, colour: Color32) {
    match &solid.points[..] {
        [] => painter.circle_stroke(
            map.point(solid.centre.as_vec2()),
            solid.reach as f32 * map.scale() + 3.0,
            (2.0, colour),
        ),
        points => painter.add(egui::Shape::closed_line(
            points.iter().map(|point| map.point(point.as_vec2())).collect(),
            (2.0, colour),
        )),
    };
}

fn edit_level(scene: &Response, map: &Map, painter: &egui::Painter, bench: &mut Workbench) -> Result<bool> {
    for flaw in bench.flaws() {
        outline(painter, map, &Solid::disc(flaw.centre, flaw.radius), ALARM);
        let above = map.point((flaw.centre - DVec2::Y * flaw.radius).as_vec2()) - egui::vec2(0.0, 5.0);
        let label = painter.layout_no_wrap(flaw.what.into(), FontId::proportional(13.0), Color32::WHITE);
        let place = Align2::CENTER_BOTTOM.anchor_size(above, label.size());
        painter.rect_filled(place.expand(2.0), 3, Color32::from_rgb(150, 20, 30));
        painter.galley(place.min, label, Color32::WHITE);
    }
    let Some(level) = bench.editable() else { return Ok(false) };
    bench
        .editor
        .selected
        .and_then(|thing| level.solid(thing))
        .inspect(|solid| outline(painter, map, solid, ACCENT));
    let Some(pointer) = scene.interact_pointer_pos() else {
        bench.editor.grip = None;
        return Ok(false);
    };
    let place = map.place(pointer).as_dvec2();
    if scene.clicked()
        && let Some(kind) = bench.editor.adding.clone()
    {
        let mut added = None;
        bench.edit_level(None, |level| level.add(&kind, place).map(|thing| added = Some(thing)))?;
        (bench.editor.selected, bench.editor.adding) = (added, None);
    } else if scene.clicked() || scene.drag_started_by(PointerButton::Primary) {
        let start =
            map.place(scene.ctx.input(|input| input.pointer.press_origin()).unwrap_or(pointer)).as_dvec2();
        let thing = level.thing_at(start, f64::from(SLACK / map.scale()));
        (bench.editor.grip, bench.editor.selected) =
            (thing.and_then(|thing| level.solid(thing)).map(|solid| solid.centre - start), thing);
    }
    let Some((thing, grip)) = bench.editor.selected.zip(bench.editor.grip) else { return Ok(false) };
    if scene.drag_started() || scene.drag_delta() != egui::Vec2::ZERO {
        bench.edit_level(Some("drag"), |level| {
            level.move_to(thing, place + grip);
            Ok(())
        })?;
    }
    Ok(true)
}

//! The mouse on the scene: it orbits, pans and zooms.

use egui::{PointerButton, Response};

use crate::render::View;

const DEGREES_PER_POINT: f32 = 0.3;
/// Points of scrolling that zoom by a factor of e.
const SCROLL_PER_ZOOM: f32 = 220.0;

pub fn steer(scene: &Response, View { camera, flat, .. }: &mut View) {
    let (drag, side) = (scene.drag_delta(), scene.rect.size().min_elem().max(1.0));
    let (scroll, pinch, shift) =
        scene.ctx.input(|input| (input.smooth_scroll_delta.y, input.zoom_delta(), input.modifiers.shift));
    if *flat {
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
        if *flat {
            // Keeps the cell under the pointer where it is.
            camera.slide(((pointer - scene.rect.center()) / side * (factor - 1.0)).into());
        }
    }
}

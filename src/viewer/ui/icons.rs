//! The icons of the window's own buttons. They are painted, since the fonts have none.

use egui::{Button, Color32, Pos2, Response, Ui, Vec2};

/// Lines that each join some points, in a square from -8 to 8 whose y runs down.
pub struct Icon(pub &'static [&'static [[i8; 2]]]);

pub const MENU: Icon = Icon(&[&[[-7, -5], [7, -5]], &[[-7, 0], [7, 0]], &[[-7, 5], [7, 5]]]);
/// Three dots, one over another.
pub const MORE: Icon = Icon(&[&[[0, -6], [0, -4]], &[[0, -1], [0, 1]], &[[0, 4], [0, 6]]]);
/// Two sliders.
pub const KNOBS: Icon =
    Icon(&[&[[-8, -4], [8, -4]], &[[-3, -7], [-3, -1]], &[[-8, 4], [8, 4]], &[[3, 1], [3, 7]]]);
/// A staircase.
pub const STEPS: Icon = Icon(&[&[[-8, 7], [-3, 7], [-3, 2], [2, 2], [2, -3], [7, -3], [7, -7]]]);
/// A form with two lines.
pub const PARAMETERS: Icon =
    Icon(&[&[[-7, -7], [7, -7], [7, 7], [-7, 7], [-7, -7]], &[[-4, -2], [4, -2]], &[[-4, 2], [1, 2]]]);
pub const UNDO: Icon =
    Icon(&[&[[-2, -6], [-6, -2], [-2, 2]], &[[-6, -2], [2, -2], [5, -1], [6, 2], [5, 5], [2, 6], [0, 6]]]);
pub const REDO: Icon =
    Icon(&[&[[2, -6], [6, -2], [2, 2]], &[[6, -2], [-2, -2], [-5, -1], [-6, 2], [-5, 5], [-2, 6], [0, 6]]]);

impl Icon {
    /// Paints the icon around a point, with a unit of its square as one point.
    pub fn paint(&self, ui: &Ui, centre: Pos2, colour: Color32) {
        for line in self.0 {
            let points = line.iter().map(|point| centre + Vec2::from(point.map(f32::from)));
            ui.painter().line(points.collect(), (1.5, colour));
        }
    }

    /// A square button that shows only the icon. `name` is for a screen reader.
    pub fn button(&self, ui: &mut Ui, name: &str) -> Response {
        let size = Vec2::splat(ui.spacing().interact_size.y);
        let response = ui.add(Button::new("").frame_when_inactive(false).min_size(size));
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, ui.is_enabled(), name));
        self.paint(ui, response.rect.center(), ui.style().interact(&response).text_color());
        response
    }
}

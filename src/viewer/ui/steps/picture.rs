//! A step's thumbnail and its lines of text, as the list and the graph both paint them.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Color32, FontId, Pos2, Rect, Ui};

use crate::viewer::state::State;
use crate::viewer::ui::style;
use crate::viewer::widgets::paint_fitted;

/// The radius of a thumbnail's corners, in points.
const CORNER_RADIUS: u8 = 3;

/// Paints the thumbnail of the step at `index` in a square, or a blank until there is one. Call it only for a square that
/// is in sight, since asking for a thumbnail has it made.
pub fn paint_thumbnail(ui: &Ui, square: Rect, state: &State, index: usize, tint: Color32) {
    ui.painter().rect_filled(square, CORNER_RADIUS, style::BACKDROP);
    if let Some(texture) = state.thumbnail(ui.ctx(), index) {
        paint_fitted(ui, &texture, square, CORNER_RADIUS, tint);
    }
}

/// Paints one line of text from its top left corner, and cuts it short at `width` points. Returns where it lies.
pub fn paint_line(ui: &Ui, corner: Pos2, width: f32, text: String, size: f32, colour: Color32) -> Rect {
    let mut line = LayoutJob::simple_singleline(text, FontId::proportional(size), colour);
    line.wrap = TextWrapping::truncate_at_width(width.max(0.0));
    let galley = ui.painter().layout_job(line);
    let rect = Rect::from_min_size(corner, galley.size());
    ui.painter().galley(corner, galley, colour);
    rect
}

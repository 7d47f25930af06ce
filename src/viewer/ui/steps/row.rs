//! One row of the list of steps. From the left it has the step's number, its thumbnail, its title over its summary, and
//! the buttons that unfold a part, switch the step off and open its menu.

use egui::{Align2, Color32, FontId, Id, Rect, Response, Role, Sense, TextStyle, Ui, WidgetInfo, vec2};

use super::picture::{paint_line, paint_thumbnail};
use crate::recipe::Step;
use crate::viewer::state::{State, wording};
use crate::viewer::ui::icons::MORE;
use crate::viewer::ui::style::{MUTED, RAISED};
use crate::viewer::widgets::TEXT;

/// The width of the column of numbers, in points. It holds two digits, and more are set smaller.
const NUMBER_WIDTH: f32 = 20.0;
/// The space above and below a thumbnail, in points.
const PADDING: f32 = 3.0;
/// The space between a thumbnail and the text, in points.
const GAP: f32 = 7.0;
/// How far each part that a step lies in indents it, in points.
const INDENT: f32 = 14.0;
/// The opacity of a step that is switched off, or whose result is not on screen.
const DIMMED: f32 = 0.55;

/// A row's controls, which only the pointer works.
pub struct Controls {
    pub whole: Response,
    /// What the step is dragged by: the whole row, or on a touch screen its thumbnail, so that a finger can scroll.
    pub grip: Response,
    /// The button that folds and unfolds a part.
    pub fold: Option<Response>,
    pub switch: Response,
    pub menu: Response,
}

fn thumbnail_rect(row: Rect) -> Rect {
    Rect::from_min_size(
        row.min + vec2(NUMBER_WIDTH, PADDING),
        egui::Vec2::splat(row.height() - 2.0 * PADDING),
    )
}

/// Where the box goes in which a row's label is typed. It covers the text and the buttons.
pub fn label_rect(row: Rect) -> Rect {
    row.with_min_x(thumbnail_rect(row).right() + PADDING).shrink(PADDING / 2.0)
}

/// Paints a step's title over its summary, in the middle of an area's height.
fn paint_text(ui: &Ui, area: Rect, step: &Step, opacity: f32) {
    let [large, small] = [TextStyle::Body, TextStyle::Small].map(|kind| kind.resolve(ui.style()).size);
    let top = area.left_center() - vec2(0.0, ui.text_style_height(&TextStyle::Body));
    let title = paint_line(ui, top, area.width(), wording::title(step), large, TEXT.gamma_multiply(opacity));
    let summary = wording::summary(step);
    paint_line(ui, title.left_bottom(), area.width(), summary, small, MUTED.gamma_multiply(opacity));
    if !step.enabled() {
        ui.painter().hline(title.x_range(), title.center().y, (1.0, MUTED));
    }
}

/// Shows a step's title and summary in full while the pointer rests on its row.
fn with_details(response: Response, step: &Step) -> Response {
    response.on_hover_ui(|ui| {
        ui.label(wording::title(step));
        ui.weak(wording::summary(step));
    })
}

/// Shows the row of the recipe's step at `index`. `is_unfolded` is `None` unless that is a part.
pub fn show(
    ui: &Ui,
    rect: Rect,
    state: &State,
    index: usize,
    is_selected: bool,
    is_unfolded: Option<bool>,
) -> Controls {
    let step = &state.recipe().steps()[index];
    let number = index + 1;
    let id = Id::unique(("step", index));
    let square = thumbnail_rect(rect);
    let by_finger = ui.input(|input| input.has_touch_screen());
    let whole = ui.interact(rect, id, if by_finger { Sense::CLICK } else { Sense::CLICK | Sense::DRAG });
    let name = || format!("{number}  {}: {}", step.op(), wording::title(step));
    whole.widget_info(|| WidgetInfo::selected(Role::ListBoxOption, true, is_selected, name()));
    let grip = if by_finger {
        ui.interact(square, id.with("grip"), Sense::CLICK | Sense::DRAG)
    } else {
        whole.clone()
    };

    let painter = ui.painter();
    if is_selected {
        painter.rect_filled(
            rect.shrink2(vec2(0.0, 0.5)),
            4,
            ui.visuals().selection.bg_fill.gamma_multiply(0.75),
        );
    } else if whole.contains_pointer() {
        painter.rect_filled(rect, 4, RAISED);
    }
    let digits = number.to_string();
    let font = FontId::proportional((1.6 * NUMBER_WIDTH / digits.len() as f32).min(11.0));
    painter.text(
        rect.left_center() + vec2(NUMBER_WIDTH / 2.0, 0.0),
        Align2::CENTER_CENTER,
        digits,
        font,
        MUTED,
    );
    let opacity = if step.enabled() && index < state.steps_shown() { 1.0 } else { DIMMED };
    paint_thumbnail(ui, square, state, index, Color32::WHITE.gamma_multiply(opacity));

    // The buttons are laid from the right, and the text has what they leave.
    let mut rest = rect.with_min_x(square.right() + GAP);
    let mut button = |info: WidgetInfo| {
        let left = rest.right() - ui.spacing().interact_size.y;
        let response = ui.interact(rest.with_min_x(left), id.with(left as i32), Sense::CLICK);
        rest.set_right(left);
        response.widget_info(|| info.clone());
        let colour = if response.hovered() { Color32::WHITE } else { MUTED };
        (response.rect.center(), colour, response.on_hover_text(info.label.unwrap_or_default()))
    };

    let (centre, colour, menu) =
        button(WidgetInfo::labeled(Role::Button, true, format!("Menu of step {number}")));
    MORE.paint(ui, centre, colour);

    let info = WidgetInfo::selected(Role::CheckBox, true, step.enabled(), format!("Run step {number}"));
    let (centre, colour, switch) = button(info);
    painter.circle_stroke(centre, 5.0, (1.0, colour));
    if step.enabled() {
        painter.circle_filled(centre, 2.8, colour);
    }

    let fold = is_unfolded.map(|is_unfolded| {
        let name = format!("{} step {number}", if is_unfolded { "Fold" } else { "Unfold" });
        let (centre, colour, fold) = button(WidgetInfo::labeled(Role::Button, true, name));
        let tip = if is_unfolded { vec2(0.0, 2.5) } else { vec2(2.5, 0.0) };
        let wing = 2.0 * tip.rot90();
        painter.line(vec![centre - tip + wing, centre + tip, centre - tip - wing], (1.5, colour));
        fold
    });
    paint_text(ui, rest, step, opacity);
    Controls { whole: with_details(whole, step), grip, fold, switch, menu }
}

/// Shows the row of a step that lies in `depth` parts, with a rule at its left for each.
pub fn show_inner(ui: &Ui, rect: Rect, step: &Step, depth: usize) -> Response {
    let response = ui.interact(rect, Id::unique(("inner step", std::ptr::from_ref(step))), Sense::CLICK);
    let name = || format!("In the part: {}", wording::title(step));
    response.widget_info(|| WidgetInfo::labeled(Role::ListBoxOption, true, name()));
    let first_rule = thumbnail_rect(rect).center().x;
    for level in 0..depth {
        ui.painter().vline(
            first_rule + INDENT * level as f32,
            rect.y_range(),
            (1.0, MUTED.gamma_multiply(0.4)),
        );
    }
    let area = rect.with_min_x(thumbnail_rect(rect).right() + GAP + INDENT * (depth - 1) as f32);
    paint_text(ui, area, step, if step.enabled() { 0.85 } else { DIMMED });
    with_details(response, step)
}

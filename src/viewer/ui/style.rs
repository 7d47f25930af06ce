//! The interface's look: its colours, its sizes for a mouse and for a finger, and its headings.
//!
//! The surfaces are dark and nearly neutral, so that they do not tint the scene. Orange marks what is chosen or has the
//! keyboard, and blue what is switched on.

use egui::{Color32, CornerRadius, FontId, Margin, RichText, Stroke, Style, TextStyle, Ui, vec2};

use crate::viewer::widgets::{ACCENT, ALARM, TEXT};

/// The colour of what lies behind the panels, such as the gallery, and of the inside of a text box.
pub const BACKDROP: Color32 = Color32::from_rgb(17, 19, 24);
/// The colour of the panels. The page's style sheet has the same.
const PANEL: Color32 = Color32::from_rgb(27, 30, 37);
/// The colour of menus, dialogs and the gallery's cards.
pub const RAISED: Color32 = Color32::from_rgb(35, 39, 48);
/// The colour of a button at rest.
const CONTROL: Color32 = Color32::from_rgb(48, 53, 65);
/// The colour of a control under the pointer.
const HOVERED: Color32 = Color32::from_rgb(64, 71, 87);
/// The colour of the lines between panels and between their sections.
const RULE: Color32 = Color32::from_rgb(46, 50, 61);
/// The colour of what is switched on, of a slider's filled part and of a progress bar.
const SWITCHED_ON: Color32 = Color32::from_rgb(52, 86, 130);
/// The colour of headings and remarks. Its contrast with every surface is more than the 4.5 that WCAG asks of text.
pub const MUTED: Color32 = Color32::from_rgb(160, 168, 183);

/// What the controls are sized for.
#[derive(Clone, Copy, PartialEq)]
pub enum Pointer {
    Mouse,
    Finger,
}

/// Gives egui the viewer's colours and sizes, from its next frame on.
pub fn apply(context: &egui::Context, pointer: Pointer) {
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        style.interaction.selectable_labels = false;
        set_colours(&mut style.visuals);
        set_sizes(style, pointer);
    });
}

fn set_colours(visuals: &mut egui::Visuals) {
    visuals.panel_fill = PANEL;
    visuals.window_fill = RAISED;
    visuals.window_stroke = Stroke::new(1.0, HOVERED);
    visuals.extreme_bg_color = BACKDROP;
    visuals.weak_text_color = Some(MUTED);
    visuals.warn_fg_color = ACCENT;
    visuals.error_fg_color = ALARM;
    visuals.selection.bg_fill = SWITCHED_ON;
    visuals.selection.stroke.color = Color32::WHITE;
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.55 };
    visuals.indent_has_left_vline = false;

    let widgets = &mut visuals.widgets;
    for (look, fill, outline, text) in [
        (&mut widgets.noninteractive, PANEL, Stroke::new(1.0, RULE), TEXT),
        (&mut widgets.inactive, CONTROL, Stroke::NONE, TEXT),
        (&mut widgets.hovered, HOVERED, Stroke::new(1.0, HOVERED), Color32::WHITE),
        (&mut widgets.active, HOVERED, Stroke::new(1.0, MUTED), Color32::WHITE),
        (&mut widgets.open, HOVERED, Stroke::new(1.0, HOVERED), Color32::WHITE),
    ] {
        look.bg_fill = fill;
        look.weak_bg_fill = fill;
        look.bg_stroke = outline;
        look.fg_stroke.color = text;
        look.corner_radius = CornerRadius::same(4);
    }
}

fn set_sizes(style: &mut Style, pointer: Pointer) {
    let size =
        |for_mouse: f32, for_finger: f32| if pointer == Pointer::Mouse { for_mouse } else { for_finger };
    let text_size = size(13.0, 15.0);
    style.text_styles.extend([
        (TextStyle::Small, FontId::proportional(text_size - 2.0)),
        (TextStyle::Body, FontId::proportional(text_size)),
        (TextStyle::Button, FontId::proportional(text_size)),
        (TextStyle::Heading, FontId::proportional(text_size + 4.0)),
        (TextStyle::Monospace, FontId::monospace(text_size - 1.0)),
    ]);
    let spacing = &mut style.spacing;
    // With the gap between them, rows are 44 points apart, which is what Apple asks for a finger.
    spacing.interact_size = vec2(size(40.0, 48.0), size(22.0, 36.0));
    spacing.item_spacing = vec2(size(6.0, 8.0), size(4.0, 8.0));
    // A text box puts its text at the top, so the padding is what centres it in a row.
    spacing.button_padding = vec2(size(8.0, 12.0), size(3.0, 9.0));
    spacing.icon_width = size(14.0, 22.0);
    spacing.icon_width_inner = size(8.0, 14.0);
    spacing.slider_width = 104.0;
    spacing.slider_rail_height = size(4.0, 6.0);
    spacing.window_margin = Margin::same(12);
    spacing.menu_margin = Margin::same(8);
    spacing.tooltip_width = 340.0;
    // A thin bar is always drawn, and so shows that there is more to scroll to.
    spacing.scroll = egui::style::ScrollStyle {
        foreground_color: true,
        dormant_handle_opacity: 0.3,
        active_handle_opacity: 0.4,
        interact_handle_opacity: 0.7,
        ..egui::style::ScrollStyle::thin()
    };
    style.scroll_animation = egui::style::ScrollAnimation::none();
}

/// The text of a section's heading.
pub fn heading_text(ui: &Ui, title: &str) -> RichText {
    let size = TextStyle::Body.resolve(ui.style()).size + 1.0;
    RichText::new(title).size(size).color(ACCENT)
}

/// Shows the heading of a section of a panel.
pub fn heading(ui: &mut Ui, title: &str) {
    ui.label(heading_text(ui, title));
}

//! The control for a colour: a swatch that opens a picker.
//!
//! The picker has a square for the saturation and the brightness, a strip for the hue, and boxes for the keyboard.
//! egui's own has a button whose symbol the fonts lack, and nowhere to type `#rrggbb`.

use egui::ecolor::{hsv_from_rgb, rgb_from_hsv};
use egui::{Button, Color32, DragValue, Mesh, Popup, PopupCloseBehavior, Sense, Ui, Vec2, vec2};

use crate::params::{Colour, Kind, Param, Typed};

/// The width of the picker, as a multiple of a control's height.
const WIDTH_IN_ROWS: f32 = 9.0;
/// The number of patches along each side of a gradient. A multiple of six puts an edge on each pure hue.
const PATCHES: u32 = 12;

/// A hue, a saturation and a brightness, each from 0 to 1.
type Hsv = (f32, f32, f32);

fn bytes_of(hsv: Hsv) -> [u8; 3] {
    rgb_from_hsv(hsv).map(|part| (255.0 * part).round() as u8)
}

fn painted([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// A colour as `#rrggbb`.
pub fn hex(Colour([red, green, blue]): Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// A gradient with a ring at `marked`. Returns where the pointer is held on it. Both are in fractions of its size.
fn gradient(ui: &mut Ui, size: Vec2, marked: Vec2, colour_at: &dyn Fn(Vec2) -> Hsv) -> Option<Vec2> {
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    let mut mesh = Mesh::default();
    let side = PATCHES + 1;
    for corner in 0..side * side {
        let (column, row) = (corner % side, corner / side);
        let at = vec2(column as f32, row as f32) / PATCHES as f32;
        mesh.colored_vertex(rect.min + at * size, painted(bytes_of(colour_at(at))));
        if column < PATCHES && row < PATCHES {
            mesh.add_triangle(corner, corner + 1, corner + side);
            mesh.add_triangle(corner + 1, corner + side, corner + side + 1);
        }
    }
    ui.painter().add(mesh);
    for (radius, colour) in [(5.0, Color32::WHITE), (6.5, Color32::BLACK)] {
        ui.painter().circle_stroke(rect.min + marked * size, radius, (1.5, colour));
    }
    Some(((response.interact_pointer_pos()? - rect.min) / size).clamp(Vec2::ZERO, Vec2::splat(1.0)))
}

/// Shows the picker, and returns the colour as it now is.
fn picker(ui: &mut Ui, current: Colour) -> Colour {
    // A grey has no hue of its own, so the one that was picked is kept in egui's memory.
    let id = ui.make_persistent_id("hsv");
    let kept = ui.data(|data| data.get_temp::<Hsv>(id)).filter(|hsv| bytes_of(*hsv) == current.0);
    let before = kept.unwrap_or_else(|| hsv_from_rgb(current.0.map(|byte| f32::from(byte) / 255.0)));
    let (mut hue, mut saturation, mut brightness) = before;

    let row_height = ui.spacing().interact_size.y;
    let width = WIDTH_IN_ROWS * row_height;
    let marked = vec2(saturation, 1.0 - brightness);
    if let Some(at) = gradient(ui, vec2(width, 0.7 * width), marked, &|at| (hue, at.x, 1.0 - at.y)) {
        (saturation, brightness) = (at.x, 1.0 - at.y);
    }
    if let Some(at) = gradient(ui, vec2(width, row_height), vec2(hue, 0.5), &|at| (at.x, 1.0, 1.0)) {
        hue = at.x;
    }
    let after = (hue, saturation, brightness);
    ui.data_mut(|data| {
        data.insert_temp(id, after);
    });

    let mut bytes = if after == before { current.0 } else { bytes_of(after) };
    let box_size = vec2((width - 2.0 * ui.spacing().item_spacing.x) / 3.0, row_height);
    ui.horizontal(|ui| {
        for (byte, name) in bytes.iter_mut().zip(["Red", "Green", "Blue"]) {
            let editor = DragValue::new(byte).prefix(format!("{name:.1} ")).update_while_editing(false);
            ui.add(editor.min_size(box_size)).accessible_name(name);
        }
    });
    let typed = super::named_text(ui, "The colour as #rrggbb", &hex(current), "", width);
    let read = |typed: String| {
        let text = format!("#{}", typed.trim().trim_start_matches('#'));
        Param::bare("colour", Kind::Colour).read(&toml_edit::value(text)).ok()
    };
    typed.and_then(read).map_or(Colour(bytes), |value| Colour::from_value(&value))
}

/// A swatch of this width in points. `name` is for a screen reader.
pub fn colour(ui: &mut Ui, name: &str, current: Colour, width: f32) -> Option<Colour> {
    let size = vec2(width, ui.spacing().interact_size.y);
    let swatch = ui.add(Button::new("").fill(painted(current.0)).min_size(size)).accessible_name(name);
    let popup =
        Popup::from_toggle_button_response(&swatch).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    Some(popup.show(|ui| picker(ui, current))?.inner).filter(|picked| *picked != current)
}

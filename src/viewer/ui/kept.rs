//! The offer of unsaved work that earlier starts left, each piece with its picture, its name and its age. In a browser the
//! page makes the offer.

use std::time::Duration;

use egui::{Color32, ColorImage, Id, RichText, Sense, TextureHandle, Ui, Vec2};

use super::style;
use crate::viewer::state::State;
use crate::viewer::state::recovery::Offer;
use crate::viewer::widgets::paint_fitted;

/// The most pieces of work that are shown at once. An older one comes up as each is dealt with.
const MAX_SHOWN: usize = 3;
/// The side of a picture, in points.
const PICTURE_SIDE: f32 = 72.0;
/// The width of a name, in points, beyond which it is cut short.
const NAME_WIDTH: f32 = 190.0;

/// Shows the newest pieces of work on offer.
pub fn show(ui: &mut Ui, state: &mut State) {
    style::heading(ui, "Unsaved work");
    let count = state.store().offers().len();
    let (mut restored, mut discarded) = (None, None);
    for (index, offer) in state.store().offers().iter().enumerate().rev().take(MAX_SHOWN) {
        ui.horizontal_top(|ui| {
            show_picture(ui, offer);
            ui.vertical(|ui| {
                ui.set_width(NAME_WIDTH);
                ui.add(egui::Label::new(RichText::new(&offer.name).color(Color32::WHITE)).truncate());
                ui.weak(format_age(offer.kept_at.and_then(|time| time.elapsed().ok()).unwrap_or_default()));
                ui.horizontal(|ui| {
                    restored = restored.or(ui.button("Restore").clicked().then_some(index));
                    discarded = discarded.or(ui.button("Discard").clicked().then_some(index));
                });
            });
        });
    }
    let has_begun_other_work = state.document().is_unsaved() && state.document().can_undo();
    let footer = ui.horizontal(|ui| {
        let is_postponed = ui.button("Later").clicked();
        if count > MAX_SHOWN {
            ui.weak(format!("and {} older", count - MAX_SHOWN));
        }
        is_postponed
    });
    match (restored, discarded) {
        (Some(index), _) => state.attempt(|state| state.restore_offer(index)),
        (_, Some(index)) => state.attempt(|state| state.store_mut().discard_offer(index)),
        _ if footer.inner || has_begun_other_work => state.store_mut().postpone_offers(),
        _ => {}
    }
}

/// Shows a piece of work's picture, or a blank if it has none.
fn show_picture(ui: &mut Ui, offer: &Offer) {
    let (square, response) = ui.allocate_exact_size(Vec2::splat(PICTURE_SIDE), Sense::hover());
    ui.painter().rect_filled(square, 4, style::RAISED);
    // The texture is kept in egui's memory, so that the file is read only once.
    let id = Id::unique(&offer.path);
    let texture = ui.data(|data| data.get_temp::<Option<TextureHandle>>(id)).unwrap_or_else(|| {
        let image = offer.picture().and_then(|bytes| decode(&bytes));
        let texture = image.map(|image| ui.load_texture("unsaved work", image, Default::default()));
        ui.data_mut(|data| data.insert_temp(id, texture.clone()));
        texture
    });
    if let Some(texture) = texture {
        paint_fitted(ui, &texture, square, 4, Color32::WHITE);
        let name = || format!("A picture of {}", offer.name);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, name()));
    }
}

/// The picture in a PNG that the viewer wrote, or `None` if the file is damaged or is of another kind.
fn decode(bytes: &[u8]) -> Option<ColorImage> {
    /// The longest side of a texture that every device takes, in pixels.
    const MAX_SIDE: usize = 2048;
    let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().ok()?;
    let size = [reader.info().width, reader.info().height].map(|side| side as usize);
    if size.iter().any(|side| *side > MAX_SIDE)
        || reader.output_color_type() != (png::ColorType::Rgba, png::BitDepth::Eight)
    {
        return None;
    }
    let mut pixels = vec![0; reader.output_buffer_size()?];
    reader.next_frame(&mut pixels).ok()?;
    Some(ColorImage::from_rgba_unmultiplied(size, &pixels))
}

/// How long ago something was, in minutes, hours or days: the largest of those of which there are at least two.
fn format_age(age: Duration) -> String {
    let minutes = age.as_secs() / 60;
    let hours = minutes / 60;
    let counts = [(hours / 24, "days"), (hours, "hours"), (minutes, "minutes")];
    match counts.into_iter().find(|(count, _)| *count >= 2) {
        Some((count, unit)) => format!("{count} {unit} ago"),
        None => "Just now".into(),
    }
}

//! The first screen: the examples as pictures, any of which opens on a click. `scripts/pictures` draws the pictures.

use egui::{Align2, Color32, ColorImage, FontId, Rect, RichText, Sense, TextureHandle, Ui};

use super::card::Card;
use crate::base::Result;
use crate::recipe::Recipe;
use crate::viewer::state::State;
use crate::viewer::state::document::Work;
use crate::viewer::widgets::{ACCENT, TEXT};

macro_rules! pictures {
    ($($name:literal)*) => { [$(($name, include_bytes!(concat!("../../../assets/pictures/", $name, ".jpg")))),*] };
}

/// Each example's name and its picture as a JPEG, in the order of [`Recipe::examples`].
pub const PICTURES: [(&str, &[u8]); 19] = pictures! {
    "valley" "volcano" "fjord" "delta" "mesa"
    "village" "alpine" "archipelago" "canyon" "peaks" "downs" "islands" "mixed" "life"
    "crypt" "dungeon" "cave" "scrap-job" "busy-field"
};
const CARD: Card = Card { name: "examples", anchor: Align2::CENTER_CENTER, is_clickable: true };
/// The width and height of the scene that are left for the card's margins and heading, in points.
const SURROUND: egui::Vec2 = egui::vec2(48.0, 110.0);
/// The gap between two pictures, in points.
const GAP: f32 = 8.0;
/// The height of the name under a picture, in points.
const CAPTION_HEIGHT: f32 = 18.0;
/// The greatest width at which a picture is shown, in points.
const MAX_WIDTH: f32 = 208.0;
/// A picture's height divided by its width.
const HEIGHT_PER_WIDTH: f32 = 0.625;

/// The examples' pictures as textures, in the order of [`PICTURES`].
pub struct Gallery(Vec<TextureHandle>);

fn decode(jpeg: &[u8]) -> ColorImage {
    let mut decoder = jpeg_decoder::Decoder::new(jpeg);
    let pixels = decoder.decode().expect("it is built in");
    let info = decoder.info().expect("it was read");
    ColorImage::from_rgb([info.width.into(), info.height.into()], &pixels)
}

/// Opens the text of an example's recipe.
pub fn open_example(state: &mut State, text: &str) -> Result<()> {
    state.load(Work::unnamed(text.parse()?))
}

/// What an example shows, which is the comment on the first line of its recipe.
pub fn description(text: &str) -> &str {
    text.lines().next().unwrap_or_default().trim_start_matches("# ")
}

/// The width of each picture, if all are to fit in `room` in so many columns.
fn picture_width(room: egui::Vec2, columns: usize) -> f32 {
    let rows = PICTURES.len().div_ceil(columns);
    let to_fit_across = room.x / columns as f32 - GAP;
    let to_fit_down = (room.y / rows as f32 - GAP - CAPTION_HEIGHT) / HEIGHT_PER_WIDTH;
    to_fit_across.min(to_fit_down).min(MAX_WIDTH)
}

/// A picture with its name under it, as one button.
fn picture_button(ui: &mut Ui, name: &str, picture: &TextureHandle, size: egui::Vec2) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(size + egui::vec2(0.0, CAPTION_HEIGHT), Sense::CLICK);
    let frame = Rect::from_min_size(rect.min, size);
    egui::Image::new(picture).corner_radius(4).paint_at(ui, frame);
    let colour = if response.hovered() { ACCENT } else { Color32::TRANSPARENT };
    ui.painter().rect_stroke(frame, 4, (2.0, colour), egui::StrokeKind::Outside);
    ui.painter().text(rect.left_bottom(), Align2::LEFT_BOTTOM, name, FontId::proportional(13.0), TEXT);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
    response
}

impl Gallery {
    pub fn new(context: &egui::Context) -> Self {
        let load = |(name, jpeg): (&str, &[u8])| context.load_texture(name, decode(jpeg), Default::default());
        Self(PICTURES.map(load).into())
    }

    /// Shows the pictures as large as they fit in `area`. Returns `false` if the user has dismissed them.
    pub fn show(&self, ui: &Ui, area: Rect, state: &mut State) -> bool {
        let width_in = |columns: usize| picture_width(area.size() - SURROUND, columns);
        let columns = (1..=PICTURES.len()).max_by(|a, b| width_in(*a).total_cmp(&width_in(*b))).unwrap_or(1);
        let size = egui::vec2(1.0, HEIGHT_PER_WIDTH) * width_in(columns).max(8.0);
        let mut is_dismissed = false;
        CARD.show(ui, area, |ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new("Start from an example").heading().color(ACCENT));
                ui.label("or press a key below");
                is_dismissed = ui.button("Start from nothing").clicked();
            });
            ui.spacing_mut().item_spacing = [GAP; 2].into();
            for row in Vec::from_iter(Recipe::examples().zip(&self.0)).chunks(columns) {
                ui.horizontal(|ui| {
                    for ((name, text), picture) in row {
                        if picture_button(ui, name, picture, size).on_hover_text(description(text)).clicked()
                        {
                            state.attempt(|state| open_example(state, text));
                        }
                    }
                });
            }
        });
        !is_dismissed
    }
}

//! The first screen: the examples as pictures. `scripts/pictures` draws them.

use egui::{Align2, Color32, ColorImage, FontId, Rect, RichText, Sense, TextureHandle, Ui};

use super::{ACCENT, State, TEXT, cards};
use crate::base::Result;
use crate::recipe::Recipe;
use crate::viewer::state::document::Work;

macro_rules! pictures {
    ($($name:literal)*) => { [$(($name, include_bytes!(concat!("../../../assets/pictures/", $name, ".jpg")))),*] };
}

pub const PICTURES: [(&str, &[u8]); 19] = pictures! {
    "valley" "volcano" "fjord" "delta" "mesa"
    "village" "alpine" "archipelago" "canyon" "peaks" "downs" "islands" "mixed" "life"
    "crypt" "dungeon" "cave" "scrap-job" "busy-field"
};
const GAP: f32 = 8.0;
const CAPTION: f32 = 18.0;
const WIDEST: f32 = 208.0;
const SHAPE: f32 = 0.625;

pub struct Gallery(Vec<TextureHandle>);

fn decoded(bytes: &[u8]) -> ColorImage {
    let mut decoder = jpeg_decoder::Decoder::new(bytes);
    let pixels = decoder.decode().expect("it is built in");
    let info = decoder.info().expect("it was read");
    ColorImage::from_rgb([info.width.into(), info.height.into()], &pixels)
}

pub fn open_example(state: &mut State, text: &str) -> Result<()> {
    state.load(Work { recipe: text.parse()?, path: None, unsaved: false })
}

/// The first line of its recipe.
pub fn description(text: &str) -> &str {
    text.lines().next().unwrap_or_default().trim_start_matches("# ")
}

impl Gallery {
    pub fn new(context: &egui::Context) -> Self {
        Self(
            PICTURES
                .iter()
                .map(|(name, bytes)| context.load_texture(*name, decoded(bytes), Default::default()))
                .collect(),
        )
    }

    /// Says whether it stays.
    pub fn show(&self, ui: &Ui, area: Rect, state: &mut State) -> bool {
        let room = area.size() - egui::vec2(48.0, 110.0);
        let width_in = |columns: usize| {
            let rows = PICTURES.len().div_ceil(columns) as f32;
            (room.x / columns as f32 - GAP).min((room.y / rows - GAP - CAPTION) / SHAPE).min(WIDEST)
        };
        let columns = (1..=PICTURES.len()).max_by(|a, b| width_in(*a).total_cmp(&width_in(*b))).unwrap_or(1);
        let size = egui::vec2(1.0, SHAPE) * width_in(columns).max(8.0);
        let mut stays = true;
        cards::card(ui, area, "examples", Align2::CENTER_CENTER, true, |ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new("Start from an example").heading().color(ACCENT));
                ui.label("or press a key below");
                stays &= !ui.button("Start from nothing").clicked();
            });
            ui.spacing_mut().item_spacing = [GAP; 2].into();
            for row in Vec::from_iter(Recipe::examples().zip(&self.0)).chunks(columns) {
                ui.horizontal(|ui| {
                    for ((name, text), picture) in row {
                        let (rect, response) =
                            ui.allocate_exact_size(size + egui::vec2(0.0, CAPTION), Sense::CLICK);
                        let frame = Rect::from_min_size(rect.min, size);
                        egui::Image::new(*picture).corner_radius(4).paint_at(ui, frame);
                        let colour = if response.hovered() { ACCENT } else { Color32::TRANSPARENT };
                        ui.painter().rect_stroke(frame, 4, (2.0, colour), egui::StrokeKind::Outside);
                        ui.painter().text(
                            rect.left_bottom(),
                            Align2::LEFT_BOTTOM,
                            name,
                            FontId::proportional(13.0),
                            TEXT,
                        );
                        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
                        if response.on_hover_text(description(text)).clicked() {
                            state.attempt(|state| open_example(state, text));
                        }
                    }
                });
            }
        });
        stays
    }
}

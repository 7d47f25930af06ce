//! The first screen: the examples as pictures in groups, any of which opens on a click. `scripts/pictures` draws the
//! pictures.

use std::io::Cursor;

use egui::text::LayoutJob;
use egui::{
    Color32, ColorImage, Frame, Rect, RichText, Sense, TextStyle, TextureHandle, Ui, UiBuilder, vec2,
};
use image::{ImageDecoder, ImageFormat, ImageReader};

use super::{focus, style};
use crate::base::Result;
use crate::recipe::Recipe;
use crate::viewer::state::State;
use crate::viewer::state::document::Work;
use crate::viewer::state::wording::first_sentence;
use crate::viewer::widgets::ACCENT;

macro_rules! pictures {
    ($($name:literal)*) => { [$(($name, include_bytes!(concat!("../../../assets/pictures/", $name, ".webp")))),*] };
}

/// Each example's name and its picture as WebP, in the order of [`Recipe::examples`].
pub const PICTURES: [(&str, &[u8]); 21] = pictures! {
    "valley" "volcano" "fjord" "delta" "mesa"
    "village" "alpine" "archipelago" "canyon" "peaks" "downs" "islands" "mixed" "life"
    "crypt" "keep" "dungeon" "cave" "scrap-job" "busy-field" "campaign"
};

/// The groups, in the order in which they are shown. Every example is in one.
pub const GROUPS: [Group; 4] = [
    Group { title: "Start here", names: "peaks islands life dungeon scrap-job" },
    Group { title: "Landscapes", names: "valley volcano fjord delta mesa village alpine archipelago canyon" },
    Group { title: "More dungeons and levels", names: "campaign keep crypt cave busy-field" },
    Group { title: "More from faults and cells", names: "downs mixed" },
];
/// The gap between two cards, in points.
const GAP: f32 = 10.0;
/// The space around the gallery's content, in points.
const MARGIN: i8 = 16;
/// The space around the text of a card, in points.
const TEXT_MARGIN: f32 = 7.0;
/// The least width of a card, in points. Two fit across the narrowest phone, of 320 points.
const MIN_CARD_WIDTH: f32 = 134.0;
/// The greatest width of a card, in points, past which its picture would look coarse.
const MAX_CARD_WIDTH: f32 = 280.0;
/// The most cards in a row, which is as many as the first group has.
const MAX_COLUMNS: usize = 5;
/// A picture's height divided by its width.
const HEIGHT_PER_WIDTH: f32 = 0.625;
/// The lines of its description that a card shows. The rest is shown on hover.
const DESCRIPTION_LINES: usize = 3;

/// Examples that are listed together.
pub struct Group {
    pub title: &'static str,
    /// The examples' names, with spaces between them.
    names: &'static str,
}

impl Group {
    pub fn examples(&self) -> impl Iterator<Item = Example> {
        self.names.split(' ').map(|wanted| {
            let found = Recipe::examples().enumerate().find(|(_, (name, _))| *name == wanted);
            let (index, (name, text)) = found.expect("a test checks the names");
            Example { index, name, text }
        })
    }
}

/// A built-in recipe.
pub struct Example {
    /// The example's position in [`Recipe::examples`].
    index: usize,
    pub name: &'static str,
    text: &'static str,
}

impl Example {
    /// What the example shows, which is the comment on the first line of its recipe.
    pub fn description(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }

    pub fn open(&self, state: &mut State) -> Result<()> {
        state.load(Work::unnamed(self.text.parse()?))
    }
}

/// The gallery, while it is open.
pub struct Gallery {
    /// The state's count of edits when the gallery opened. Any later edit closes it.
    edit_count: u64,
    /// The examples' pictures in the order of [`PICTURES`], from the first frame on.
    pictures: Vec<TextureHandle>,
}

fn decode(webp: &[u8]) -> ColorImage {
    // The reader has the type of the heightmap importer's, so that the browser's download holds one decoder.
    let reader = ImageReader::with_format(Cursor::new(webp.to_vec()), ImageFormat::WebP);
    let decoder = reader.into_decoder().expect("it is built in");
    let (width, height) = decoder.dimensions();
    let mut pixels = vec![0; decoder.total_bytes() as usize];
    decoder.read_image(&mut pixels).expect("it is built in");
    ColorImage::from_rgb([width as usize, height as usize], &pixels)
}

/// A card with an example's picture, its name and the first sentence of its description, as one button.
fn card(ui: &mut Ui, example: &Example, picture: &TextureHandle, width: f32) -> egui::Response {
    let [name_height, line_height] =
        [TextStyle::Body, TextStyle::Small].map(|kind| ui.text_style_height(&kind));
    let picture_size = vec2(width, (HEIGHT_PER_WIDTH * width).round());
    let text_height = name_height + DESCRIPTION_LINES as f32 * line_height + 2.0 * TEXT_MARGIN;
    let (rect, response) = ui.allocate_exact_size(picture_size + vec2(0.0, text_height), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, example.name));
    if !ui.is_rect_visible(rect) {
        return response;
    }
    let painter = ui.painter();
    painter.rect_filled(rect, 6, style::RAISED);
    let top_corners = egui::CornerRadius { nw: 6, ne: 6, sw: 0, se: 0 };
    egui::Image::new(picture)
        .corner_radius(top_corners)
        .paint_at(ui, Rect::from_min_size(rect.min, picture_size));

    let corner = rect.min + vec2(TEXT_MARGIN, picture_size.y + TEXT_MARGIN);
    let font = |kind: TextStyle| kind.resolve(ui.style());
    painter.text(corner, egui::Align2::LEFT_TOP, example.name, font(TextStyle::Body), Color32::WHITE);
    let mut text = LayoutJob::simple(
        first_sentence(example.description()),
        font(TextStyle::Small),
        style::MUTED,
        width - 2.0 * TEXT_MARGIN,
    );
    text.wrap.max_rows = DESCRIPTION_LINES;
    painter.galley(corner + vec2(0.0, name_height + 1.0), painter.layout_job(text), style::MUTED);
    if response.hovered() {
        painter.rect_stroke(rect, 6, (1.0, ACCENT), egui::StrokeKind::Inside);
    }
    response.on_hover_text(example.description())
}

impl Gallery {
    pub fn new(state: &State) -> Self {
        Self { edit_count: state.edit_count(), pictures: Vec::new() }
    }

    /// Whether the user has gone on to other things since the gallery opened.
    pub fn is_outdated(&self, state: &State) -> bool {
        state.edit_count() != self.edit_count || state.focus().pen().is_some()
    }

    /// Covers `area` with the gallery. Returns `false` if the user has dismissed it.
    pub fn show(&mut self, ui: &mut Ui, area: Rect, state: &mut State) -> bool {
        if self.pictures.is_empty() {
            let load = |(name, webp): (&str, &[u8])| ui.load_texture(name, decode(webp), Default::default());
            self.pictures = PICTURES.map(load).into();
        }
        let mut ui = ui.new_child(UiBuilder::new().id_salt("gallery").max_rect(area));
        ui.shrink_clip_rect(area);
        ui.painter().rect_filled(area, 0, style::BACKDROP);
        let mut is_dismissed = false;
        let content = |ui: &mut Ui| {
            ui.horizontal_wrapped(|ui| {
                ui.label(RichText::new("Start from an example").heading().color(Color32::WHITE));
                ui.add_space(GAP);
                let has_work = !state.recipe().steps().is_empty();
                is_dismissed =
                    ui.button(if has_work { "Back to my work" } else { "Start from nothing" }).clicked();
            });
            for group in &GROUPS {
                self.show_group(ui, group, state);
            }
        };
        egui::ScrollArea::vertical().auto_shrink(false).show(&mut ui, |ui| {
            focus::revealing(ui, |ui| Frame::new().inner_margin(MARGIN).show(ui, content));
        });
        !is_dismissed
    }

    /// Shows a group's title, and its cards in as many columns as fit.
    fn show_group(&self, ui: &mut Ui, group: &Group, state: &mut State) {
        let room = ui.available_width() + GAP;
        let columns = ((room / (MIN_CARD_WIDTH + GAP)) as usize).clamp(1, MAX_COLUMNS);
        let width = (room / columns as f32 - GAP).floor().clamp(1.0, MAX_CARD_WIDTH);
        ui.spacing_mut().item_spacing = vec2(GAP, GAP);
        ui.add_space(0.5 * GAP);
        style::heading(ui, group.title);
        for row in Vec::from_iter(group.examples()).chunks(columns) {
            ui.horizontal(|ui| {
                for example in row {
                    if card(ui, example, &self.pictures[example.index], width).clicked() {
                        state.attempt(|state| example.open(state));
                    }
                }
            });
        }
    }
}

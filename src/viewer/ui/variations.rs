//! The sheet of variations: pictures of the recipe with other seeds, or with one knob across its range, to pick from.

use egui::text::LayoutJob;
use egui::{Align2, Color32, Rect, RichText, Sense, TextStyle, Ui, Vec2, vec2};

use super::{focus, style};
use crate::base::{Result, refuse};
use crate::viewer::state::State;
use crate::viewer::state::variations::{PAGE, Variation, Variations, knobs};
use crate::viewer::widgets::{ACCENT, ALARM, TEXT, paint_fitted};

/// The width and height of the window that are left around the sheet's content, in points.
const SURROUND: Vec2 = vec2(44.0, 44.0);
/// The height that the rows above and below the pictures are expected to take, in rows of controls.
const CONTROL_ROWS: f32 = 4.0;
/// The gap between two cards, in points.
const GAP: f32 = 8.0;
/// The space around a card's text, in points.
const TEXT_MARGIN: f32 = 5.0;
/// The least side of a picture, in points. Two fit across the narrowest phone.
const MIN_SIDE: f32 = 120.0;
/// The greatest side of a picture, in points, past which it would look coarse.
const MAX_SIDE: f32 = 300.0;
/// The numbers of columns that a page of variations fills.
const COLUMNS: [usize; 4] = [2, 3, 4, 6];

/// The sheet, while it is open.
pub struct Sheet {
    variations: Variations,
    /// The names of the knobs that can be varied.
    knobs: Vec<String>,
    /// Whether any step draws random numbers.
    is_random: bool,
    /// The index of a card that is to be given the keyboard, and brought into sight.
    card_to_focus: Option<usize>,
}

/// How the cards are laid out.
#[derive(Clone, Copy)]
struct Grid {
    columns: usize,
    /// The side of a card's picture, in points.
    side: f32,
    /// The height of a card's caption, in points.
    caption_height: f32,
}

impl Grid {
    /// The grid with the largest pictures that shows a whole page in `room`. If those would be too small, it fills the
    /// width, and must be scrolled.
    fn fitting(room: Vec2, caption_height: f32) -> Self {
        let share = |length: f32, count: usize| (length + GAP) / count as f32 - GAP;
        let grid =
            |columns, side: f32| Self { columns, side: side.floor().clamp(1.0, MAX_SIDE), caption_height };
        let whole_pages = COLUMNS.map(|columns| {
            grid(columns, share(room.x, columns).min(share(room.y, PAGE / columns) - caption_height))
        });
        let best = whole_pages.into_iter().max_by(|a, b| a.side.total_cmp(&b.side));
        best.filter(|best| best.side >= MIN_SIDE).unwrap_or_else(|| {
            let columns =
                COLUMNS.into_iter().rfind(|columns| share(room.x, *columns) >= MIN_SIDE).unwrap_or(1);
            grid(columns, share(room.x, columns))
        })
    }

    fn width(self) -> f32 {
        self.columns as f32 * (self.side + GAP) - GAP
    }
}

/// Paints text in `rect`, wrapped to its width and cut off at its height.
fn paint_text(ui: &Ui, rect: Rect, text: String, kind: TextStyle, colour: Color32) {
    let mut job = LayoutJob::simple(text, kind.resolve(ui.style()), colour, rect.width());
    job.wrap.max_rows = ((rect.height() / ui.text_style_height(&kind)) as usize).max(1);
    job.wrap.break_anywhere = job.wrap.max_rows == 1;
    ui.painter().galley(rect.min, ui.painter().layout_job(job), colour);
}

/// A card with a variation's picture, or why it has none, over its caption. It is one button.
fn card(ui: &mut Ui, variation: &Variation, grid: Grid) -> egui::Response {
    let (rect, response) =
        ui.allocate_exact_size(vec2(grid.side, grid.side + grid.caption_height), Sense::click());
    let caption = format!("{}{}", variation.caption, if variation.is_current { " (now)" } else { "" });
    let name = match &variation.outcome {
        Some(Err(error)) => format!("{caption}: {error}"),
        _ => caption.clone(),
    };
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &name));
    if !ui.is_rect_visible(rect) {
        return response;
    }
    let (square, below) = rect.split_top_bottom_at_y(rect.top() + grid.side);
    ui.painter().rect_filled(rect, 4, style::BACKDROP);
    match &variation.outcome {
        Some(Ok(picture)) => paint_fitted(ui, picture.texture(ui), square, 4, Color32::WHITE),
        Some(Err(error)) => {
            paint_text(ui, square.shrink(TEXT_MARGIN), error.to_string(), TextStyle::Small, ALARM)
        }
        None => {
            let font = TextStyle::Small.resolve(ui.style());
            ui.painter().text(square.center(), Align2::CENTER_CENTER, "Waiting", font, style::MUTED);
        }
    }
    let colour = if variation.is_current { ACCENT } else { TEXT };
    paint_text(ui, below.shrink(TEXT_MARGIN), caption, TextStyle::Body, colour);
    if response.hovered() {
        ui.painter().rect_stroke(rect, 4, (1.0, ACCENT), egui::StrokeKind::Inside);
    }
    response.on_hover_text(name)
}

impl Sheet {
    /// A sheet of the recipe's seeds, or of its first knob if no step is random.
    pub fn new(state: &State) -> Result<Self> {
        let recipe = state.recipe();
        if recipe.steps().is_empty() {
            refuse!("There is nothing to vary yet: add a step, or open an example");
        }
        let knobs = knobs(recipe);
        let is_random = recipe.enabled_steps().any(|step| step.effects().is_random);
        let knob = knobs.first().filter(|_| !is_random);
        let variations = Variations::new(recipe, knob.map(String::as_str));
        Ok(Self { variations, knobs, is_random, card_to_focus: Some(0) })
    }

    #[cfg(test)]
    pub fn variations(&self) -> &[Variation] {
        self.variations.list()
    }

    /// Shows the sheet. Returns `false` once the user has taken a variation, or closed it.
    pub fn show(&mut self, context: &egui::Context, state: &mut State) -> bool {
        self.variations.advance(state, context);
        let room = context.content_rect().size() - SURROUND;
        let mut is_closed = false;
        let id = egui::Id::unique("variations");
        // The sheet's top stays where it is as the number of cards changes.
        let area = egui::Modal::default_area(id).anchor(Align2::CENTER_TOP, [0.0, 0.25 * SURROUND.y]);
        let modal = egui::Modal::new(id).area(area).show(context, |ui| {
            let row_height = ui.spacing().interact_size.y + ui.spacing().item_spacing.y;
            let caption_height = (ui.text_style_height(&TextStyle::Body) + 2.0 * TEXT_MARGIN).ceil();
            let grid = Grid::fitting(room - vec2(0.0, CONTROL_ROWS * row_height), caption_height);
            let scroll_bar = ui.spacing().scroll.allocated_width();
            ui.set_width(grid.width() + scroll_bar);
            let top = ui.cursor().top();
            self.show_choices(ui, state);
            let height = (room.y - (ui.cursor().top() - top) - row_height).max(row_height);
            let scrolling = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
            let picked = scrolling.show(ui, |ui| focus::revealing(ui, |ui| self.show_cards(ui, grid))).inner;
            ui.horizontal(|ui| {
                if self.variations.knob().is_none() && ui.button("More seeds").clicked() {
                    self.card_to_focus = Some(self.variations.list().len());
                    self.variations.add_seeds();
                }
                is_closed = ui.button("Close").on_hover_text("Key: Escape").clicked();
            });
            picked
        });
        if let Some(index) = modal.inner {
            state.attempt(|state| self.variations.take(index, state));
            return false;
        }
        !is_closed && !modal.should_close()
    }

    /// Shows the title, and the choice of what is varied.
    fn show_choices(&mut self, ui: &mut Ui, state: &State) {
        let mut chosen = None;
        ui.horizontal(|ui| {
            let title = ui.label(RichText::new("Variations of").heading().color(Color32::WHITE));
            let current = self.variations.knob();
            let list = egui::ComboBox::from_id_salt("varied").selected_text(current.unwrap_or("the seed"));
            let entries = |ui: &mut Ui| {
                for knob in [None].into_iter().chain(self.knobs.iter().map(|name| Some(&**name))) {
                    if ui.selectable_label(knob == current, knob.unwrap_or("the seed")).clicked()
                        && knob != current
                    {
                        chosen = Some(Variations::new(state.recipe(), knob));
                    }
                }
            };
            list.truncate().show_ui(ui, entries).response.labelled_by(title.id);
        });
        if let Some(variations) = chosen {
            self.variations = variations;
            self.card_to_focus = Some(0);
        }
        ui.weak(if self.variations.knob().is_none() && !self.is_random {
            "No step is random, so every seed gives the same."
        } else {
            "Pick one to use it. Undo takes it back."
        });
    }

    /// Shows the cards. Returns the index of one that was picked.
    fn show_cards(&mut self, ui: &mut Ui, grid: Grid) -> Option<usize> {
        let mut picked = None;
        ui.spacing_mut().item_spacing = Vec2::splat(GAP);
        for (row, variations) in self.variations.list().chunks(grid.columns).enumerate() {
            ui.horizontal(|ui| {
                for (index, variation) in (row * grid.columns..).zip(variations) {
                    let response = card(ui, variation, grid);
                    // egui first lays a new area out unseen, and its widgets cannot then have the keyboard.
                    if !ui.is_sizing_pass() && self.card_to_focus.take_if(|wanted| *wanted == index).is_some()
                    {
                        response.request_focus();
                        response.scroll_to_me(Some(egui::Align::Min));
                    }
                    if response.clicked() {
                        picked = Some(index);
                    }
                }
            });
        }
        picked
    }
}

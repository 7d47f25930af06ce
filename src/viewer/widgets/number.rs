//! The controls for a number: a box that can be dragged or typed in, and a slider.

use std::cell::RefCell;

use egui::{Color32, DragValue, Key, Shape, Slider, SliderClamping, Ui};

/// A range of positive numbers is logarithmic if its top is at least this many times its bottom.
const MIN_LOGARITHMIC_RATIO: f64 = 100.0;
/// A range from 0 is logarithmic if it reaches this. Such a range is of lengths that must suit maps of any size.
const MIN_LOGARITHMIC_TOP: f64 = 5000.0;
/// The least value above 0 on a logarithmic range from 0, as a fraction of its top.
const LEAST_FRACTION_OF_TOP: f64 = 0.001;
/// The widest range that a bar can usefully show. It is that of a turn in either direction, in degrees.
const MAX_BAR_SPAN: f64 = 720.0;

/// The values that a number may have, and how it is written.
#[derive(Clone, Debug, PartialEq)]
pub struct Scale {
    /// The least value, which may be infinite.
    pub min: f64,
    /// The greatest value, which may be infinite.
    pub max: f64,
    /// The amount by which a drag moves the number. With 1, a typed number is made whole too.
    pub step: Option<f64>,
    pub unit: String,
    /// Whether the number is shown and typed as 100 times its value.
    pub is_percentage: bool,
}

/// What the user has done with a number's box.
pub enum NumberInput {
    Number(f64),
    /// All the text was deleted.
    Emptied,
    /// What is being typed cannot be a number.
    Text(String),
}

/// A number without the noise that arithmetic leaves in its last digits.
pub fn without_noise(number: f64) -> f64 {
    format!("{number:.11e}").parse().unwrap_or(number)
}

/// A number with up to five significant digits, and no zeros at its end.
pub fn brief(number: f64) -> String {
    let most_decimals = if number.abs() < 0.01 { 7.0 } else { 4.0 };
    let decimals = (4.0 - number.abs().log10().floor()).clamp(0.0, most_decimals) as usize;
    let text = format!("{number:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').into() }
}

impl Scale {
    /// The scale of a number with no step and no unit.
    pub fn between(min: f64, max: f64) -> Self {
        Self { min, max, step: None, unit: String::new(), is_percentage: false }
    }

    /// Whether the range has two ends, and room between them.
    pub fn is_bounded(&self) -> bool {
        (self.max - self.min).is_finite() && self.min < self.max
    }

    /// Whether the range is narrow enough that every part of it is of use.
    pub fn is_narrow(&self) -> bool {
        self.is_bounded() && self.max - self.min <= MAX_BAR_SPAN
    }

    /// The least value above 0, if the range is best shown logarithmically.
    fn logarithmic_from(&self) -> Option<f64> {
        if self.min == 0.0 {
            (self.max >= MIN_LOGARITHMIC_TOP).then_some(LEAST_FRACTION_OF_TOP * self.max)
        } else {
            (self.min > 0.0 && self.max >= MIN_LOGARITHMIC_RATIO * self.min).then_some(self.min)
        }
    }

    /// How far along a bounded range a value is, from 0 to 1.
    fn fraction(&self, value: f64) -> f64 {
        let fraction = match self.logarithmic_from() {
            Some(least) => (value.max(least) / least).ln() / (self.max / least).ln(),
            None => (value - self.min) / (self.max - self.min),
        };
        fraction.clamp(0.0, 1.0)
    }

    /// How much a value changes for each point that it is dragged. A bar of `bar_width` points keeps up with the pointer.
    fn speed(&self, value: f64, bar_width: Option<f32>) -> f64 {
        match (bar_width.map(f64::from), self.logarithmic_from()) {
            (Some(width), Some(least)) => value.max(least) * (self.max / least).ln() / width,
            (Some(width), None) => (self.max - self.min) / width,
            // A hundredth of the value, but enough to get away from 0.
            (None, _) => {
                let least = if self.unit.is_empty() { 0.005 } else { 0.05 };
                (0.01 * value.abs()).max(self.step.map_or(least, |step| 0.2 * step))
            }
        }
    }

    /// The nearest value in the range that is a whole number of `step`s from its start.
    fn nearest(&self, value: f64, step: Option<f64>) -> f64 {
        let start = if self.min.is_finite() { self.min } else { 0.0 };
        let stepped = step.map_or(value, |step| start + ((value - start) / step).round() * step);
        without_noise(stepped).clamp(self.min, self.max)
    }

    /// What is written after a number.
    fn suffix(&self) -> String {
        match &*self.unit {
            "" | "°" | "%" => self.unit.clone(),
            unit => format!(" {unit}"),
        }
    }

    /// The factor from a value to the number that is shown.
    fn factor(&self) -> f64 {
        if self.is_percentage { 100.0 } else { 1.0 }
    }

    /// What some text in a box means. While it is not `is_entered`, a number may be unfinished.
    fn read(&self, typed: &str, is_entered: bool) -> Option<NumberInput> {
        let digits = typed.trim().trim_end_matches(&*self.unit).trim_end().replace('\u{2212}', "-");
        let can_become_number = format!("{digits}0").parse::<f64>().is_ok();
        match digits.parse::<f64>() {
            _ if !can_become_number => Some(NumberInput::Text(typed.into())),
            _ if !is_entered => None,
            Ok(number) if number.is_finite() => {
                let step = self.step.filter(|step| *step == 1.0);
                Some(NumberInput::Number(self.nearest(number / self.factor(), step)))
            }
            _ => typed.trim().is_empty().then_some(NumberInput::Emptied),
        }
    }
}

/// A box for a number.
pub struct NumberBox<'a> {
    pub scale: &'a Scale,
    pub value: f64,
    /// Words that are shown in place of the value, from which a drag still starts.
    pub words: Option<&'a str>,
    /// The box's width, in points.
    pub width: f32,
    /// Whether the box is filled as far as the value is along its range.
    pub has_bar: bool,
}

impl NumberBox<'_> {
    /// Shows the box. A number that is typed is returned even if it is the present one.
    pub fn show(&self, ui: &mut Ui) -> Option<NumberInput> {
        let Self { scale, value, words, width, has_bar } = *self;
        let factor = scale.factor();
        let text = words.map_or_else(|| brief(factor * value), String::from);
        let has_focus = ui.memory(|memory| memory.has_focus(ui.next_auto_id()));
        // The arrow keys move the number by the speed, which must then be a whole step.
        let speed = scale.step.filter(|_| has_focus).unwrap_or(scale.speed(value, has_bar.then_some(width)));

        // egui would enter the text even if it is untouched, which would round the value, and a frame later than Ctrl+S
        // needs it. So its parser only notes what is typed.
        let typed = RefCell::new(None);
        let note_typed = |now: &str| {
            typed.replace(has_focus.then(|| now.to_owned()));
            None
        };
        let mut shown = factor * value;
        let editor = DragValue::new(&mut shown)
            .range(factor * scale.min..=factor * scale.max)
            .clamp_existing_to_range(false)
            .speed(factor * speed)
            .custom_formatter(|_, _| text.clone())
            .custom_parser(note_typed)
            .update_while_editing(true)
            .suffix(if words.is_some() { String::new() } else { scale.suffix() })
            .clip_text(true)
            .min_size([width, ui.spacing().interact_size.y].into());
        let response = if has_bar {
            add_over_bar(ui, editor, if words.is_some() { 0.0 } else { scale.fraction(value) as f32 })
        } else {
            ui.add(editor)
        };

        // What has been typed is kept in egui's memory until the box is left.
        let earlier = ui.data_mut(|data| data.remove_temp::<String>(response.id));
        if shown != factor * value {
            let dragged = scale.nearest(shown / factor, scale.step);
            return (dragged != value).then_some(NumberInput::Number(dragged));
        }
        let typed = typed.take().or(earlier).filter(|typed| *typed != text)?;
        if response.lost_focus() {
            return scale.read(&typed, true).filter(|_| !ui.input(|input| input.key_pressed(Key::Escape)));
        }
        let input = scale.read(&typed, false);
        if has_focus && input.is_none() {
            ui.data_mut(|data| {
                data.insert_temp(response.id, typed);
            });
        }
        input
    }
}

/// Adds a box whose background is filled from the left by a fraction of its width.
fn add_over_bar(ui: &mut Ui, editor: DragValue, fraction: f32) -> egui::Response {
    let [track, bar] = [(); 2].map(|()| ui.painter().add(Shape::Noop));
    let style = ui.style().clone();
    let looks = &mut ui.visuals_mut().widgets;
    looks.inactive.weak_bg_fill = Color32::TRANSPARENT;
    looks.hovered.weak_bg_fill = Color32::from_white_alpha(12);
    looks.active.weak_bg_fill = Color32::from_white_alpha(12);
    let response = ui.add(editor);

    let (rect, look) = (response.rect, style.visuals.widgets.inactive);
    let filled = rect.with_max_x(rect.left() + fraction * rect.width());
    ui.painter().set(track, Shape::rect_filled(rect, look.corner_radius, look.weak_bg_fill));
    ui.painter().set(bar, Shape::rect_filled(filled, look.corner_radius, style.visuals.selection.bg_fill));
    ui.set_style(style);
    response
}

/// A slider of this width in points, for a scale that is bounded.
pub fn slider(ui: &mut Ui, scale: &Scale, current: f64, width: f32) -> Option<f64> {
    let mut value = current;
    let mut slider = Slider::new(&mut value, scale.min..=scale.max)
        .clamping(SliderClamping::Edits)
        .step_by(scale.step.unwrap_or(0.0))
        .show_value(false);
    if let Some(least) = scale.logarithmic_from() {
        slider = slider.logarithmic(true).smallest_positive(least);
    }
    ui.spacing_mut().slider_width = width;
    let is_moved = ui.add(slider).changed();
    Some(scale.nearest(value, scale.step)).filter(|moved| is_moved && *moved != current)
}

//! The control for a cellular automaton's rule: a box in which to type one, and a list of well-known rules with a
//! picture of each at work.

use egui::{Button, ColorImage, ComboBox, Image, TextureHandle, TextureOptions, Ui};

use crate::automata::RuleName;
use crate::base::{Result, Size};
use crate::compute::Backend;
use crate::recipe::Recipe;
use crate::world::World;

/// The size of the grid that a rule's picture shows, in cells.
const SAMPLE: Size = Size { width: 64, height: 44 };
/// The number of pictures in a row of the list.
const COLUMNS: usize = 6;
/// A WireWorld circuit, since that rule does nothing with a random soup.
const CLOCK: &str = include_str!("../../../assets/patterns/wireworld.rle");

/// A rule in the list, and how its picture is made.
struct Listed {
    title: &'static str,
    rule: &'static str,
    /// The step that seeds the cells, or else the text of an RLE file.
    seed: &'static str,
    /// The generations that are run before the picture is taken.
    generations: u32,
}

const fn listed(title: &'static str, rule: &'static str, seed: &'static str, generations: u32) -> Listed {
    Listed { title, rule, seed, generations }
}

const LISTED: [Listed; 18] = [
    listed("Life", "B3/S23", "cells", 40),
    listed("HighLife", "B36/S23", "cells", 40),
    listed("Seeds", "B2/S", "cells density=0.02", 12),
    listed("Day & Night", "B3678/S34678", "cells density=0.5", 40),
    listed("Maze", "B3/S12345", "cells density=0.1", 80),
    listed("Coral", "B3/S45678", "cells density=0.43", 60),
    listed("Just Friends", "B2-a/S12", "cells density=0.2", 30),
    listed("Hexagonal Life", "B2/S34H", "cells density=0.3", 12),
    listed("Diamonds", "B13/S012V", "pattern rle=o!", 19),
    listed("Brian's Brain", "/2/3", "cells density=0.2", 40),
    listed("Star Wars", "345/2/4", "cells density=0.3", 60),
    listed("Spirals", "2/234/5", "cells density=0.6 states=5", 60),
    listed("Fireworks", "2/13/21", "cells density=0.003", 17),
    listed("Bugs", "R5,C0,M1,S34..58,B34..45,NM", "cells density=0.42", 6),
    listed("Majority", "R4,C0,M1,S41..81,B41..81,NM", "cells density=0.5", 6),
    listed("WireWorld", "WireWorld", CLOCK, 60),
    listed("LifeHistory", "LifeHistory", "pattern rle=b2o$2o$bo!", 130),
    listed("Langton's ant", "Langtons-Ant", "pattern rle=C!", 5000),
];

/// The rules that the list offers.
pub fn well_known() -> impl Iterator<Item = &'static str> {
    LISTED.iter().map(|listed| listed.rule)
}

/// Runs a rule on the CPU, and returns the picture of its cells.
fn sample(Listed { rule, seed, generations, .. }: &Listed) -> Result<ColorImage> {
    let mut recipe = Recipe::default();
    recipe.size = Some(SAMPLE);
    let first_step = if seed.starts_with('#') { format!("pattern rle={seed:?}") } else { seed.to_string() };
    recipe.push(first_step.parse()?)?;
    recipe.push(format!("life rule={rule} steps={generations}").parse()?)?;
    let mut world = World::run(&recipe, &Backend::Cpu)?;
    let palette = world.state.automata().history().latest.rule.palette();
    let cells = world.cells()?;
    let colour = |at: u32| palette[usize::from(cells.state(at % SAMPLE.width, at / SAMPLE.width))];
    let pixels = Vec::from_iter((0..SAMPLE.area() as u32).flat_map(colour));
    Ok(ColorImage::from_rgb([SAMPLE.width as usize, SAMPLE.height as usize], &pixels))
}

/// The picture of each listed rule. They are made when the list is first opened, and kept in egui's memory.
fn samples(ui: &Ui) -> Vec<TextureHandle> {
    let id = egui::Id::unique("rule samples");
    if let Some(samples) = ui.data(|data| data.get_temp(id)) {
        return samples;
    }
    let mut samples = Vec::new();
    for listed in &LISTED {
        let picture = sample(listed).expect("it is built in");
        samples.push(ui.load_texture(listed.title, picture, TextureOptions::NEAREST));
    }
    ui.data_mut(|data| data.insert_temp(id, samples.clone()));
    samples
}

/// The grid of pictures. Returns the rule that is clicked.
fn list(ui: &mut Ui, current: &str) -> Option<&'static str> {
    let mut chosen = None;
    egui::Grid::new("rules").spacing([8.0, 4.0]).show(ui, |ui| {
        for (index, (listed, sample)) in LISTED.iter().zip(samples(ui)).enumerate() {
            ui.vertical(|ui| {
                let picture =
                    Image::new(&sample).fit_to_exact_size(2.0 * sample.resolution_vec2()).corner_radius(3);
                let picture = ui.add(picture.sense(egui::Sense::CLICK));
                let name = ui.add(Button::selectable(listed.rule == current, listed.title));
                if (picture | name).on_hover_text(listed.rule).clicked() {
                    chosen = Some(listed.rule);
                }
            });
            if index % COLUMNS == COLUMNS - 1 {
                ui.end_row();
            }
        }
    });
    chosen
}

/// The control for a rule. It returns the rule that is typed or picked, or why what was typed is no rule.
/// If it `is_narrow`, the current rule's title is left out.
pub fn rule(ui: &mut Ui, current: &str, is_narrow: bool) -> Option<Result<RuleName>> {
    let typed =
        super::text(ui, current, if is_narrow { super::width_before_arrow(ui, 120.0) } else { 120.0 });
    let title = LISTED.iter().find(|listed| listed.rule == current).map_or("Rules", |listed| listed.title);
    let menu = ComboBox::from_id_salt(ui.next_auto_id()).width(0.0).height(f32::INFINITY);
    let menu = menu.selected_text(if is_narrow { "" } else { title });
    let picked = menu.show_ui(ui, |ui| list(ui, current)).inner.flatten();
    typed.as_deref().or(picked).map(str::parse)
}

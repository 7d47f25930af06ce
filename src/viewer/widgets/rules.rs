//! A box in which to type a rule, and a list of rules with a picture of each at work.

use egui::{Button, ColorImage, ComboBox, Image, TextureHandle, TextureOptions, Ui};

use crate::automata::RuleName;
use crate::base::{Result, Size};
use crate::compute::Backend;
use crate::recipe::Recipe;
use crate::world::World;

const SAMPLE: Size = Size { width: 64, height: 44 };
const COLUMNS: usize = 6;
const CLOCK: &str = include_str!("../../../assets/patterns/wireworld.rle");

/// Each one's title and rule, the step that starts its sample, and the generations that it then takes.
const LISTED: [(&str, &str, &str, u32); 18] = [
    ("Life", "B3/S23", "cells", 40),
    ("HighLife", "B36/S23", "cells", 40),
    ("Seeds", "B2/S", "cells density=0.02", 12),
    ("Day & Night", "B3678/S34678", "cells density=0.5", 40),
    ("Maze", "B3/S12345", "cells density=0.1", 80),
    ("Coral", "B3/S45678", "cells density=0.43", 60),
    ("Just Friends", "B2-a/S12", "cells density=0.2", 30),
    ("Hexagonal Life", "B2/S34H", "cells density=0.3", 12),
    ("Diamonds", "B13/S012V", "pattern rle=o!", 19),
    ("Brian's Brain", "/2/3", "cells density=0.2", 40),
    ("Star Wars", "345/2/4", "cells density=0.3", 60),
    ("Spirals", "2/234/5", "cells density=0.6 states=5", 60),
    ("Fireworks", "2/13/21", "cells density=0.003", 17),
    ("Bugs", "R5,C0,M1,S34..58,B34..45,NM", "cells density=0.42", 6),
    ("Majority", "R4,C0,M1,S41..81,B41..81,NM", "cells density=0.5", 6),
    ("WireWorld", "WireWorld", CLOCK, 60),
    ("LifeHistory", "LifeHistory", "pattern rle=b2o$2o$bo!", 130),
    ("Langton's ant", "Langtons-Ant", "pattern rle=C!", 5000),
];

fn sample(rule: &str, start: &str, generations: u32) -> Result<ColorImage> {
    let mut recipe = Recipe::default();
    recipe.size = Some(SAMPLE);
    recipe.push(if start.starts_with('#') {
        format!("pattern rle={start:?}").parse()
    } else {
        start.parse()
    }?)?;
    recipe.push(format!("life rule={rule} steps={generations}").parse()?)?;
    let mut world = World::run(&recipe, &Backend::Cpu)?;
    let palette = world.state.automata().history().latest.rule.palette();
    let cells = world.cells()?;
    let colour = |at: u32| palette[usize::from(cells.state(at % SAMPLE.width, at / SAMPLE.width))];
    let pixels = Vec::from_iter((0..SAMPLE.area() as u32).flat_map(colour));
    Ok(ColorImage::from_rgb([SAMPLE.width as usize, SAMPLE.height as usize], &pixels))
}

/// They are made when the list is first opened.
fn samples(ui: &Ui) -> Vec<TextureHandle> {
    let id = egui::Id::unique("rule samples");
    ui.data(|data| data.get_temp(id)).unwrap_or_else(|| {
        let load = |(title, rule, start, generations)| {
            ui.load_texture(
                title,
                sample(rule, start, generations).expect("it is built in"),
                TextureOptions::NEAREST,
            )
        };
        let samples = Vec::from(LISTED.map(load));
        ui.data_mut(|data| data.insert_temp(id, samples.clone()));
        samples
    })
}

fn list(ui: &mut Ui, current: &str) -> Option<&'static str> {
    let mut chosen = None;
    egui::Grid::new("rules").spacing([8.0, 4.0]).show(ui, |ui| {
        for (index, ((title, rule, ..), sample)) in LISTED.into_iter().zip(samples(ui)).enumerate() {
            ui.vertical(|ui| {
                let picture =
                    Image::new(&sample).fit_to_exact_size(2.0 * sample.resolution_vec2()).corner_radius(3);
                let picture = ui.add(picture.sense(egui::Sense::CLICK));
                let name = ui.add(Button::selectable(rule == current, title));
                chosen = chosen.or((picture | name).on_hover_text(rule).clicked().then_some(rule));
            });
            if index % COLUMNS == COLUMNS - 1 {
                ui.end_row();
            }
        }
    });
    chosen
}

/// A narrow place has no room for the title beside the box.
pub fn rule(ui: &mut Ui, current: &str, is_narrow: bool) -> Option<Result<RuleName>> {
    let typed = super::text(ui, current, if is_narrow { 108.0 } else { 120.0 });
    let title = LISTED.iter().find(|(_, rule, ..)| *rule == current).map_or("Rules", |(title, ..)| title);
    let menu = ComboBox::from_id_salt(ui.next_auto_id()).width(0.0).height(f32::INFINITY);
    let menu = menu.selected_text(if is_narrow { "" } else { title });
    let listed = menu.show_ui(ui, |ui| list(ui, current)).inner.flatten();
    typed.as_deref().or(listed).map(str::parse)
}

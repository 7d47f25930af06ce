//! The side panel: the menus, the recipe's settings, its steps and the chosen step's parameters.

use egui::{Button, RichText, ScrollArea, Ui};

use super::dialog::{Dialog, Purpose};
use super::document::State;
use super::fields::{self, row};
use super::keys::Action;
use super::life::PATTERNS;
use super::workbench::Workbench;
use crate::level::budget;
use crate::recipe::{Kind, OPS, Op, Value};
use crate::world::size_of_grid;
use crate::{Climate, Recipe, Result, Step};

/// A button that does what a key does.
pub fn button(ui: &mut Ui, bench: &mut Workbench, button: Button, hint: &str, action: Action) {
    if ui.add(button).on_hover_text(hint).clicked() {
        bench.attempt(|bench| bench.act(action));
    }
}

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    ui.spacing_mut().slider_width = 104.0;
    ui.add_space(4.0);
    ui.horizontal(|ui| menus(ui, bench));
    ui.separator();
    bench.attempt(|bench| settings(ui, bench));
    ui.separator();
    bench.attempt(|bench| steps(ui, bench));
    ui.separator();
    ScrollArea::vertical()
        .id_salt("parameters")
        .auto_shrink(false)
        .show(ui, |ui| bench.attempt(|bench| parameters(ui, bench)));
}

fn menus(ui: &mut Ui, bench: &mut Workbench) {
    ui.menu_button("File", |ui| {
        if ui.button("New").clicked() {
            bench
                .attempt(|bench| bench.load(State { recipe: Recipe::default(), path: None, unsaved: false }));
        }
        for (name, keys, action) in [
            ("Open…", "Ctrl+O", Action::Open),
            ("Save", "Ctrl+S", Action::Save),
            ("Save as…", "Ctrl+Shift+S", Action::SaveAs),
            ("Export…", "Ctrl+E", Action::Export),
            ("Screenshot", "F12", Action::Screenshot),
            ("Quit", "Ctrl+Q", Action::Quit),
        ] {
            if ui.add(Button::new(name).shortcut_text(keys)).clicked() {
                bench.attempt(|bench| bench.act(action));
            }
        }
    });
    ui.menu_button("Examples", |ui| {
        if let Some((_, text)) = Recipe::examples().filter(|(name, _)| ui.button(*name).clicked()).last() {
            bench.attempt(|bench| bench.load(State { recipe: text.parse()?, path: None, unsaved: false }));
        }
        ui.menu_button("Life patterns", |ui| {
            let name = |text: &'static str| text.lines().next().unwrap_or_default().trim_start_matches("#N ");
            if let Some(text) = PATTERNS.into_iter().filter(|text| ui.button(name(text)).clicked()).last() {
                bench.attempt(|bench| bench.put_pattern(text, "replace", None));
                (bench.view.flat, bench.view.camera) =
                    (true, crate::render::Camera { zoom: 4.0, ..Default::default() });
            }
        });
    });
    ui.menu_button("View", |ui| {
        button(ui, bench, Button::selectable(bench.view.flat, "Flat"), "T", Action::Flat);
        button(ui, bench, Button::selectable(bench.view.edges, "Edges"), "E", Action::Edges);
        button(
            ui,
            bench,
            Button::selectable(bench.view.partition, "Dungeon's partition"),
            "O",
            Action::Partition,
        );
        button(ui, bench, Button::selectable(bench.help, "Keys"), "H", Action::Help);
        ui.checkbox(&mut bench.fine, "Anti-aliasing and full detail");
        ui.add(
            egui::Slider::new(&mut bench.view.exaggeration, 0.1..=10.0)
                .logarithmic(true)
                .text("exaggeration"),
        );
    });
    ui.add_enabled_ui(bench.document.can_undo(), |ui| {
        button(ui, bench, Button::new("Undo"), "Ctrl+Z", Action::Undo)
    });
    ui.add_enabled_ui(bench.document.can_redo(), |ui| {
        button(ui, bench, Button::new("Redo"), "Ctrl+Y", Action::Redo)
    });
}

fn settings(ui: &mut Ui, bench: &mut Workbench) -> Result<()> {
    let recipe = bench.recipe();
    let (seed, size, cell_size, sea_level) =
        (recipe.seed, size_of_grid(recipe).unwrap_or_default(), recipe.cell_size(), recipe.sea_level());
    let seed = row(ui, "seed", "where every step's randomness starts", |ui| {
        let typed = fields::text(ui, &seed.to_string(), 90.0).map(|typed| crate::recipe::parse_seed(&typed));
        typed.or(ui.button("Re-roll").clicked().then_some(Ok(seed.wrapping_add(1))))
    });
    let size = row(ui, "size", "the grid, as N or WxH", |ui| fields::text(ui, &size.to_string(), 90.0));
    let cell_size =
        row(ui, "cell_size", "the distance between neighbours, in the unit of the heights", |ui| {
            fields::number(ui, cell_size, [0.0001, 32_767.0], false)
        });
    let sea_level = row(ui, "sea_level", "the height up to which water is drawn", |ui| {
        let toggled = ui.checkbox(&mut sea_level.is_some(), "").changed().then(|| sea_level.xor(Some(0.0)));
        toggled
            .or(sea_level.and_then(|level| fields::number(ui, level, [-32_768.0, 32_767.0], false)).map(Some))
    });
    let climate = row(ui, "climate", "how the ground is coloured", |ui| {
        fields::choice(ui, Climate::NAMES, Some(recipe.climate as usize))
    });
    if climate.is_none() && seed.is_none() && size.is_none() && cell_size.is_none() && sea_level.is_none() {
        return Ok(());
    }
    bench.edit(Some("settings".into()), |recipe| {
        recipe.climate = climate.map_or(recipe.climate, |index| Climate::ALL[index]);
        recipe.seed = seed.unwrap_or(Ok(recipe.seed))?;
        recipe.size = size.map(|size| size.parse()).transpose()?.or(recipe.size);
        cell_size.map_or(Ok(()), |distance| recipe.set_cell_size(distance))?;
        sea_level.map_or(Ok(()), |level| recipe.set_sea_level(level))
    })
}

/// A step's op, and the first of the values that it was given.
fn summary(step: &Step) -> String {
    let brief = step.values.iter().filter(|(param, _)| {
        !["variant", "enabled", "rle"].contains(&param.name) && !matches!(param.kind, Kind::Rows(_))
    });
    let values = brief.take(2).map(|(param, value)| {
        format!("  {}={}", param.name, param.kind.to_toml(value).to_string().replace('"', ""))
    });
    format!("{}{}", step.op(), String::from_iter(values))
}

/// The fonts have no arrows, so it is painted: `tip` points down from the middle.
fn arrow_button(ui: &mut Ui, enabled: bool, tip: f32, name: &str) -> bool {
    let response =
        ui.add_enabled(enabled, Button::new("").small().min_size([17.0, 0.0].into())).on_hover_text(name);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, enabled, name));
    let corners = [[0.0, tip], [4.0, -tip], [-4.0, -tip]]
        .map(|corner| response.rect.center() + egui::Vec2::from(corner));
    let colour = ui.visuals().text_color().gamma_multiply(if enabled { 1.0 } else { 0.3 });
    ui.painter().add(egui::Shape::convex_polygon(corners.into(), colour, egui::Stroke::NONE));
    response.clicked()
}

fn steps(ui: &mut Ui, bench: &mut Workbench) -> Result<()> {
    type Change = Box<dyn FnOnce(&mut Vec<Step>)>;
    let (mut change, count): (Option<Change>, _) = (None, bench.recipe().steps().len());
    let list = ScrollArea::vertical()
        .id_salt("steps")
        .max_height(0.36 * ui.available_height())
        .auto_shrink([false, true])
        .stick_to_bottom(true);
    list.show_rows(ui, ui.spacing().interact_size.y, count, |ui, rows| {
        for index in rows {
            let step = &bench.document.now.recipe.steps()[index];
            let mut enabled = step.enabled();
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                if ui.checkbox(&mut enabled, "").on_hover_text("Run this step").changed() {
                    change = Some(Box::new(move |steps| {
                        steps[index].set("enabled", if enabled { Value::Unset } else { Value::Flag(false) })
                    }));
                }
                ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    if ui.small_button("×").on_hover_text("Remove").clicked() {
                        change = Some(Box::new(move |steps| drop(steps.remove(index))));
                    }
                    for (arrow, hint, to) in
                        [(3.0, "Later", index + 1), (-3.0, "Earlier", index.wrapping_sub(1))]
                    {
                        if arrow_button(ui, to < count, arrow, hint) {
                            change = Some(Box::new(move |steps| steps.swap(index, to)));
                            bench.selected = Some(to);
                        }
                    }
                    let name = if enabled {
                        RichText::new(summary(step))
                    } else {
                        RichText::new(summary(step)).weak().strikethrough()
                    };
                    let name = Button::selectable(bench.selected == Some(index), name).truncate();
                    if ui
                        .with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| ui.add(name))
                        .inner
                        .clicked()
                    {
                        bench.selected = Some(index);
                    }
                });
            });
        }
    });
    let added = ui.menu_button("Add a step", |ui| {
        OPS.iter().filter(|op| ui.button(op.name).on_hover_text(op.help).clicked()).last()
    });
    match added.inner.flatten() {
        Some(op) if op.op == Op::Pattern => bench.put_pattern(PATTERNS[0], "add", None)?,
        Some(op) if op.op == Op::Import => bench.dialog = Some(Dialog::new(Purpose::Import, "")),
        Some(op) => bench.append(op.name.parse()?)?,
        None => {}
    }
    change.map_or(Ok(()), |change| {
        bench.edit(None, |recipe| {
            change(&mut recipe.steps);
            Ok(())
        })
    })
}

fn parameters(ui: &mut Ui, bench: &mut Workbench) -> Result<()> {
    let steps = bench.recipe().steps();
    let Some(index) =
        bench.selected.zip(steps.len().checked_sub(1)).map(|(selected, last)| selected.min(last))
    else {
        ui.weak("The recipe is empty. Add a step, choose an example, or press F, C or K.");
        return Ok(());
    };
    let step = steps[index].clone();
    ui.label(RichText::new(step.op()).heading().color(super::hud::ACCENT));
    ui.weak(step.declaration.help);
    if step.already_loaded::<crate::Level>().is_some_and(|level| level.edited) {
        ui.label("This level was edited by hand. Saving writes it beside the recipe.");
        return Ok(());
    }
    // The controls show what is in force, which for these two ops is not always the declared default.
    let (mut values, mut changes) = (step.values.clone(), Vec::new());
    if step.is(Op::Life) {
        let automaton = bench.runner.world.lineage.automaton(&step);
        values.set("rule", Value::Rule(automaton.rule));
        values.set("edges", Value::Choice(automaton.edges as usize));
    }
    for list in step.values.params().filter(|param| matches!(param.kind, Kind::Rows(_))) {
        changes.push((list.name, Value::Rows(budget::list(&step, list.name).to_vec())));
        values.set(list.name, changes[changes.len() - 1].1.clone());
    }
    let usual: Step = "level".parse()?;
    let loads_level = step.is(Op::Level) && step.values.has("file");
    let masked = step.values.has("mask") && step.values.choice("mask") != "none";
    let params = step.values.params().filter(|param| {
        param.name != "enabled"
            && (!loads_level || param.name == "file")
            && (masked || !param.name.starts_with("mask_"))
    });
    let changed = ui.push_id((index, step.op()), |ui| {
        fields::table(ui, params, &values, &|list| budget::list(&usual, list).first())
    });
    let Some((name, value)) = changed.inner else { return Ok(()) };
    changes.retain(|_| matches!(value, Ok(Value::Rows(_))));
    if name == "mask" && !step.values.has("mask_low") && !step.values.has("mask_high") {
        changes.push(("mask_low", Value::Real(20.0)));
    }
    changes.push((name, value?));
    bench.edit(Some(format!("{index} {name}")), |recipe| {
        step.with(changes).map(|step| recipe.steps[index] = step)
    })
}

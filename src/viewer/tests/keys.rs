//! Tests that the keys of the first screen make a change that can be seen, whatever the recipe's scale.

use super::*;
use crate::render::{Picture, Quality, Renderer, View};
use crate::viewer::tools::steps::steps_for;
use crate::{Gpu, Step};

/// The width and height of the pictures that are compared.
const PIXELS: [u32; 2] = [160, 100];

fn renderer() -> Renderer {
    let mut renderer = Renderer::new(&Gpu::new().unwrap()).unwrap();
    renderer.quality = Quality::FAST;
    renderer
}

/// The fraction of the pixels that differ enough for anyone to notice.
fn changed_fraction(before: &Picture, after: &Picture) -> f64 {
    let differs = |(a, b): &(&[u8; 3], &[u8; 3])| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 8);
    before.pixels.iter().zip(&after.pixels).filter(differs).count() as f64 / before.pixels.len() as f64
}

#[test]
fn every_key_of_the_first_screen_changes_the_picture_of_every_example() {
    let mut renderer = renderer();
    let mut unseen = Vec::new();
    for (name, text) in Recipe::examples() {
        // A coarse grid is quick, and leaves the example its extent and its sea level.
        let mut example: Recipe = text.parse().unwrap();
        example.set_detail(65).unwrap();
        let start = World::run(&example, &Backend::Cpu).unwrap();
        let mut picture = |world: &mut World| renderer.picture(world, &View::of(world), PIXELS).unwrap();
        for keys in [&["Space", "s"][..], &["f", "s"], &["c", "v", "s"], &["l", "g"]] {
            let mut recipe = example.clone();
            let mut world = start.fork(&Default::default());
            let mut before = picture(&mut world);
            for key in keys {
                let steps: Vec<Step> = match *key {
                    "v" => vec!["islands".parse().unwrap()],
                    "g" => vec!["life".parse().unwrap()],
                    _ => steps_for(Key::from_name(key).unwrap(), &recipe).unwrap().unwrap(),
                };
                for step in steps {
                    recipe.push(step).unwrap();
                    world.apply(recipe.steps().last().unwrap()).unwrap();
                }
                let after = picture(&mut world);
                let fraction = changed_fraction(&before, &after);
                if fraction < 0.01 {
                    unseen.push(format!("{name}: {key} of {keys:?} changes {fraction}"));
                }
                before = after;
            }
        }
    }
    assert!(unseen.is_empty(), "{unseen:#?}");
}

#[test]
fn cells_look_the_same_whatever_the_sea_level_the_scale_and_the_terrain_before_them() {
    let mut renderer = renderer();
    let mut picture = |head: &str, terrain: &[&str], keys: &[&str]| {
        let mut recipe: Recipe = format!("size = 48\n{head}").parse().unwrap();
        for step in terrain.iter().chain(&["cells", "islands steps=3"]) {
            recipe.push(step.parse().unwrap()).unwrap();
        }
        for key in keys {
            for step in steps_for(Key::from_name(key).unwrap(), &recipe).unwrap().unwrap() {
                recipe.push(step).unwrap();
            }
        }
        renderer.picture(&mut World::run(&recipe, &Backend::Cpu).unwrap(), &View::default(), PIXELS).unwrap()
    };
    let wooded = ["noise", "lakes", "material colour=[200, 0, 0]", "scatter name=pine"];
    let plain = picture("", &[], &[]);
    let smoothed = picture("", &[], &["s"]);
    for head in ["sea_level = 0", "sea_level = 1", "sea_level = -30", "sea_level = 700\nextent = 9000"] {
        assert!(picture(head, &wooded, &[]) == plain, "{head}");
        let fraction = changed_fraction(&picture(head, &[], &["s"]), &smoothed);
        assert!(fraction < 0.02, "{head}: S changes the islands in {fraction} of the picture");
    }
}

#[test]
fn a_sparse_soup_shows_from_afar() {
    let mut renderer = renderer();
    let [empty, sparse] = [0.0, 0.04].map(|density| {
        let recipe =
            format!("size = 1025\nstep = [{{ op = 'cells', density = {density} }}]").parse().unwrap();
        renderer.picture(&mut World::run(&recipe, &Backend::Cpu).unwrap(), &View::default(), PIXELS).unwrap()
    });
    assert!(changed_fraction(&empty, &sparse) > 0.1);
}

#[test]
fn islands_become_terrain_in_one_edit() {
    let mut rig =
        Rig::on("size = 48\nextent = 4000\nsea_level = 0".parse().unwrap(), tempfile::tempdir().unwrap());
    let cells = rig.press("c");
    rig.press("s");
    assert_eq!(rig.ops(), "cells remap smooth");
    assert_eq!(rig.press("ctrl+z"), cells);
}

#[test]
fn a_pattern_that_is_put_on_a_terrain_is_brought_into_sight() {
    let terrain = || {
        let recipe = "size = 513\nextent = 4000\nsea_level = 0\nstep = [{ op = 'fault' }]".parse().unwrap();
        Rig::on(recipe, tempfile::tempdir().unwrap())
    };
    let shows_it_large =
        |rig: &mut Rig| rig.state().view().flat && rig.state().shown().framing([1280, 720]).scale > 4.0;

    let mut rig = terrain();
    rig.state().append("pattern rle=bo$2bo$3o!".parse().unwrap()).unwrap();
    rig.settle();
    assert!(shows_it_large(&mut rig));

    let mut rig = terrain();
    rig.harness.event(Event::Paste("bo$2bo$3o!".into()));
    rig.settle();
    assert!(shows_it_large(&mut rig));
    // The pasted cells leave the heights alone, so a run of them cannot be seen in 3D.
    rig.press("t");
    rig.press("g");
    assert!(rig.state().view().flat);
}

//! Tests of which grid follows a drag, and of the steps' thumbnails.

use egui::{ColorImage, TextureHandle};

use super::*;
use crate::viewer::state::document::Gesture;

/// Draws no interface, and moves the state on until a condition holds.
fn advance_until(state: &mut State, is_moving: bool, holds: impl Fn(&State) -> bool) {
    let start = Instant::now();
    while !holds(state) {
        assert!(start.elapsed() < Duration::from_secs(100), "still waiting");
        state.follow();
        state.make_thumbnails(is_moving);
        std::thread::sleep(Duration::from_millis(1));
    }
}

fn state_of(head: &str, steps: &[&str]) -> State {
    let mut recipe: Recipe = head.parse().unwrap();
    for step in steps {
        recipe.push(step.parse().unwrap()).unwrap();
    }
    let start = Start { recipe, on_cpu: true, ..Start::default() };
    let mut state = State::new(start, &Backend::Cpu, Recovery::new(None), None).unwrap();
    advance_until(&mut state, false, State::is_current);
    state
}

/// Drags a variable to a value. Returns the width of the grid that is then on screen, and the version of its heights.
fn drag(state: &mut State, name: &str, value: f64) -> (u32, u64) {
    state.begin_drag();
    state.drag(Gesture::Look, |recipe| recipe.set_variable(name, value)).unwrap();
    advance_until(state, false, State::has_caught_up);
    (state.world().size().width, state.world().state.fields()[HEIGHT].version())
}

#[test]
fn a_drag_moves_to_a_coarser_grid_only_for_slow_steps_and_never_for_a_material() {
    let steps = ["noise height=peak", "material mask=height mask_low=snow", "thermal passes=1"];
    let mut state = state_of("size = 161\nvariables = { peak = 50, snow = 9 }", &steps);
    let ground = state.world().state.fields()[HEIGHT].version();
    state.set_drag_patience(Duration::ZERO);
    for snow in [10.0, 11.0] {
        assert_eq!(drag(&mut state, "snow", snow), (161, ground));
    }
    assert_eq!(drag(&mut state, "peak", 60.0).0, 129);
    state.end_drag();
    advance_until(&mut state, false, State::is_current);

    state.set_drag_patience(Duration::from_secs(1000));
    assert_eq!(drag(&mut state, "peak", 70.0).0, 161);
}

/// Asks for the thumbnails of the first `count` steps until each is one that is not among `old`.
fn thumbnails(
    state: &mut State,
    context: &egui::Context,
    count: usize,
    old: &[TextureHandle],
) -> Vec<TextureHandle> {
    let ready = |state: &State| {
        let each = (0..count).filter_map(|index| state.thumbnail(context, index));
        Vec::from_iter(each.filter(|texture| !old.contains(texture)))
    };
    advance_until(state, false, |state| ready(state).len() == count);
    ready(state)
}

/// The pixels of the textures that have been loaded since this was last called, in the order of `textures`.
fn pixels(context: &egui::Context, textures: &[TextureHandle]) -> Vec<Arc<ColorImage>> {
    let mut delta = context.tex_manager().write().take_delta();
    let of_texture = |texture: &TextureHandle| {
        let egui::ImageData::Color(image) = &delta.set[&texture.id()][0].image;
        image.clone()
    };
    let images = textures.iter().map(of_texture).collect();
    delta.clear();
    images
}

#[test]
fn a_thumbnail_shows_what_its_step_made() {
    let steps = [
        "noise height=9",
        "gradient field=north",
        "material colour=\"#ff0000\" stacking=over",
        "combine value=-100",
        "cells",
        "dungeon width=40 height=20",
        "level width=900 height=600 asteroids=[]",
    ];
    let mut state = state_of("size = \"48x24\"\nsea_level = -20", &steps);
    let context = egui::Context::default();
    let textures = thumbnails(&mut state, &context, steps.len(), &[]);
    let images = pixels(&context, &textures);
    let sizes = Vec::from_iter(images.iter().map(|image| image.resolution()));
    assert_eq!(sizes, [[96, 48], [96, 48], [96, 48], [96, 48], [96, 48], [96, 48], [96, 64]]);
    let strongest_channel = |image: &ColorImage| {
        (0..3)
            .max_by_key(|channel| image.pixels().iter().map(|pixel| u32::from(pixel[*channel])).sum::<u32>())
    };
    assert_eq!(
        [2, 3].map(|index| strongest_channel(&images[index])),
        [Some(0), Some(2)],
        "red paint, and sea"
    );
    let ends = [images[1].pixels()[0], images[1].pixels()[96 * 48 - 1]]
        .map(|pixel| [pixel.r(), pixel.g(), pixel.b()]);
    let [lowest, .., highest] = crate::render::FALSE_COLOURS;
    assert!(ends.contains(&lowest) && ends.contains(&highest), "{ends:?}");
    assert!(images.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn thumbnails_follow_their_steps_and_only_those_after_an_edit_are_made_again() {
    let mut state = state_of("size = 33", &["noise", "smooth", "terrace"]);
    let context = egui::Context::default();
    let old = thumbnails(&mut state, &context, 3, &[]);
    state.insert(1, "fault".parse().unwrap()).unwrap();
    state.make_thumbnails(false);
    let meanwhile = [0, 1, 2, 3].map(|index| state.thumbnail(&context, index));
    assert!(meanwhile == [Some(old[0].clone()), None, Some(old[1].clone()), Some(old[2].clone())]);
    assert!(thumbnails(&mut state, &context, 4, &old[1..])[0] == old[0]);
}

#[test]
fn no_thumbnail_is_made_unasked_or_while_a_tool_is_moving() {
    let mut state = state_of("size = 33", &["noise", "smooth"]);
    let context = egui::Context::default();
    state.thumbnail(&context, 1);
    state.make_thumbnails(true);
    state.make_thumbnails(false);
    thumbnails(&mut state, &context, 1, &[]);
    assert!(state.thumbnail(&context, 1).is_none());
}

#[test]
fn a_step_after_the_chosen_one_has_a_thumbnail_though_it_has_not_run() {
    let mut state = state_of("size = 33", &["noise"]);
    state.append("terrace".parse().unwrap()).unwrap();
    state.focus_mut().choose(0);
    let context = egui::Context::default();
    let textures = thumbnails(&mut state, &context, 2, &[]);
    let images = pixels(&context, &textures);
    assert!(images[0] != images[1] && state.shown().recipe().steps().len() == 1);
}

//! `use` steps, which run another recipe's steps as one part.

use terrakiln::formats::Memory;
use terrakiln::{Backend, Cause, Recipe, World};

use crate::support::{Folder, field, heights, heights_of, layers, recipe, with_points};

const HEAD: &str = "size = 17\n[variables]\npeak = 40";
/// A step that makes the field `west`, which is 1 on the western half of the grid and 0 on the rest.
const WEST: &str = "formula field=west value='u < 0.5'";

/// A recipe with these steps, whose parts are these files.
fn with_parts(parts: &[(&str, &str)], steps: &[&str]) -> Recipe {
    let memory = Memory::default();
    for (name, text) in parts {
        memory.insert(name, text.as_bytes().to_vec());
    }
    recipe(HEAD, steps).reading_from(&memory)
}

fn run(parts: &[(&str, &str)], steps: &[&str]) -> World {
    World::run(&with_parts(parts, steps), &Backend::Cpu).unwrap()
}

fn refusal(parts: &[(&str, &str)], steps: &[&str]) -> terrakiln::Problem {
    World::run(&with_parts(parts, steps), &Backend::Cpu).err().unwrap().problem().unwrap().clone()
}

const RAISE: (&str, &str) = (
    "raise.toml",
    "size = 5\nstep = [{ op = 'combine', value = 'rise + bonus' }]\n\
     [variables]\nrise = { value = 1, max = 100 }\nbonus = 'rise / 4'",
);

#[test]
fn a_part_takes_its_own_defaults_and_the_values_that_it_is_given() {
    for (step, height) in [
        ("use file=raise.toml", 1.25),
        ("use file=raise.toml with={rise='peak / 2'}", 25.0),
        ("use file=raise.toml with.rise=peak with.bonus=extent", 56.0),
    ] {
        let mut world = run(&[RAISE], &[step]);
        assert_eq!((world.height_range().unwrap(), world.size().width()), ([height; 2], 17), "{step}");
    }
}

#[test]
fn a_parts_fields_are_its_own_but_for_those_that_it_exports() {
    let part = "exports = ['snow']\nstep = [
        { op = 'combine', field = 'mine', value = 2 },
        { op = 'combine', field = 'scratch', value = 1 },
        { op = 'combine', field = 'snow', with = 'mine' },
        { op = 'combine', with = 'mine' },
    ]";
    let steps =
        ["combine field=mine value=7", "combine field=snow value=10", "use file=a.toml", "use file=a.toml"];
    let mut world = run(&[("a.toml", part)], &steps);
    assert_eq!(Vec::from_iter(world.field_names()), ["mine", "snow"]);
    assert_eq!(
        [field(&mut world, "mine")[0], field(&mut world, "snow")[0], heights(&mut world)[0]],
        [7.0, 14.0, 4.0]
    );

    let problem = refusal(&[("a.toml", "step = [{ op = 'combine', with = 'mine' }]")], &[steps[0], steps[2]]);
    assert_eq!((problem.cause(), problem.step()), (Cause::StepOrder, Some(2)));
    assert!(problem.message().starts_with("step 2 (use): a.toml: step 1 (combine): "), "{problem}");
}

#[test]
fn each_use_has_its_own_randomness() {
    let noise =
        [("a.toml", "step = [{ op = 'noise' }]"), ("b.toml", "step = [{ op = 'use', file = 'a.toml' }]")];
    let outside = heights_of(HEAD, &["noise"]);
    let mut seen = vec![outside.clone()];
    for step in ["use file=a.toml", "use file=a.toml variant=1", "use file=b.toml"] {
        let made = heights(&mut run(&noise, &[step]));
        assert!(!seen.contains(&made), "{step}");
        seen.push(made);
    }
    let twice = heights(&mut run(&noise, &["use file=a.toml", "use file=a.toml"]));
    assert!(twice == Vec::from_iter(seen[1].iter().zip(&seen[2]).map(|(first, second)| first + second)));
    assert!(heights(&mut run(&noise, &["use file=a.toml own_seed=false"])) == outside);
}

#[test]
fn a_mask_is_found_once_and_limits_all_that_leaves_the_part() {
    // The first step takes the ground out of the mask's range, and the part's own field is made everywhere.
    let part = "exports = ['mark']\nstep = [
        { op = 'combine', value = 100 },
        { op = 'gradient', field = 'own', from = [0, 0], to = [1, 0], high = 16 },
        { op = 'remap', field = 'own', low = 0, high = 32 },
        { op = 'combine', with = 'own', mask = 'v < 0.5' },
        { op = 'combine', field = 'mark', value = 1 },
    ]";
    let mut world = run(&[("a.toml", part)], &[WEST, "use file=a.toml mask='west and height < 50'"]);
    let marks = field(&mut world, "mark");
    for (([x, y], height), mark) in with_points(&heights(&mut world), 17).zip(marks) {
        let expected = if x >= 8.0 { 0.0 } else { 100.0 + if y < 8.0 { 2.0 * x } else { 0.0 } };
        assert!((height - expected).abs() < 0.01 && mark == f64::from(x < 8.0), "{x}, {y}: {height}, {mark}");
    }

    let outer =
        ("outer.toml", "step = [{ op = 'use', file = 'raise.toml', with = { rise = 64 }, mask = 0.5 }]");
    assert_eq!(run(&[outer, RAISE], &["use file=outer.toml mask=0.25"]).height_range().unwrap(), [10.0; 2]);
}

#[test]
fn a_masked_part_leaves_the_roads_and_the_objects_elsewhere_alone() {
    let folder = Folder::new();
    folder.write("a.toml", "step = [{ op = 'random', max = 0.1 }, { op = 'scatter', spacing = 2 }]");
    let steps = "--step 'road points=[[0.9,0.1],[0.9,0.9]]' --step 'use file=a.toml mask=u<0.5'";
    folder.run(&format!("run --backend cpu --size 65 {steps} -o objects=objects.json -o lines=lines.json"));
    assert_eq!(folder.read_json("lines.json")["lines"].as_array().unwrap().len(), 1);
    let objects = folder.read_json("objects.json")["objects"].as_array().unwrap().clone();
    assert!(
        objects.len() > 100 && objects.iter().all(|object| object["position"][0].as_f64().unwrap() < 32.5)
    );
}

#[test]
fn paths_in_a_part_start_from_its_own_folder_and_follow_a_saved_recipe() {
    let folder = Folder::new();
    for name in ["parts", "elsewhere"] {
        std::fs::create_dir(folder.path(name)).unwrap();
    }
    folder.run("run --backend cpu --size 9 --step noise -o parts/ground.tif");
    folder.write("parts/ground.toml", "step = [{ op = 'import', file = 'ground.tif' }]");
    folder.write(
        "a.toml",
        "[[step]]\nop = 'use'\nrecipe = '''step = [{ op = 'use', file = 'parts/ground.toml' }]'''",
    );
    let expected = layers(&folder.json("run --backend cpu parts/ground.tif"));
    assert_eq!(layers(&folder.json("run --backend cpu a.toml -o elsewhere/b.toml")), expected);
    assert_eq!(layers(&folder.json("run --backend cpu elsewhere/b.toml")), expected);

    folder.run("run --backend cpu --size 9 --step noise -o parts/7.tif");
    folder.write("parts/ground.toml", "step = [{ op = 'import', file = '7.tif' }]");
    folder.refuses("run --backend cpu a.toml --seed 7 -o parts/{seed}.tif", &["7.tif", "an input"]);
}

#[test]
fn a_film_of_a_part_has_that_parts_values() {
    let folder = Folder::new();
    folder.write(
        "a.toml",
        "step = [{ op = 'cells' }, { op = 'life', steps = 'count' }]\n[variables]\ncount = 1",
    );
    let run = "run --backend cpu --size 32";
    folder.run(&format!(
        "{run} --var count=9 --step 'use file=a.toml own_seed=false with.count=count/3' -o part.gif"
    ));
    folder.run(&format!("{run} --step cells --step 'life steps=3' -o plain.gif"));
    assert!(folder.gif_frames("part.gif") == folder.gif_frames("plain.gif"));
}

#[test]
fn parsing_a_recipe_reads_no_parts_file() {
    let folder = Folder::new();
    folder.write("private.toml", "the text of a private file");
    let text = format!("step = [{{ op = 'use', file = '{}' }}]", folder.path("private.toml").display());
    let recipe = text.parse::<Recipe>().unwrap().reading_from(&Memory::default());
    let error = World::run(&recipe, &Backend::Cpu).err().unwrap().to_string();
    assert!(error.contains("not in memory") && !error.contains("the text of"), "{error}");
}

#[test]
fn a_bad_part_is_refused_with_the_step_that_uses_it() {
    let parts = [
        RAISE,
        ("a.toml", "step = [{ op = 'use', file = 'b.toml' }]"),
        ("b.toml", "step = [{ op = 'use', file = './a.toml', enabled = false }]"),
        ("lakes.toml", "step = [{ op = 'lakes' }]"),
        ("typo.toml", "exports = ['snwo']\nstep = [{ op = 'noise', field = 'snow' }]"),
        ("broken.toml", "\n[[step]]\nop = 'nois'"),
        ("reads.toml", "step = [{ op = 'noise', height = 'peak' }]"),
    ];
    for (step, column, mention) in [
        ("use file=raise.toml with.rize=1", None, "did you mean `rise`"),
        ("use file=raise.toml with.rise=peek", Some(1), "did you mean `peak`"),
        ("use file=raise.toml with.rise='1 +'", Some(4), "the end of the formula"),
        (
            "use file=raise.toml with.rise=peak*3",
            Some(1),
            "comes to 120, and must be a number of at most 100",
        ),
        ("use file=a.toml", None, "cycle"),
        ("use file=lakes.toml mask=u", None, "takes no mask"),
        ("use file=typo.toml", None, "did you mean `snow`"),
        ("use file=broken.toml", None, "broken.toml: line 3: step 1"),
        ("use file=reads.toml", Some(1), "unknown variable `peak`"),
        ("use file=missing.toml", None, "cannot read missing.toml"),
    ] {
        let problem = refusal(&parts, &["random", step]);
        assert_eq!((problem.step(), problem.column()), (Some(2), column), "{problem}");
        assert!(problem.message().contains(mention), "{problem}");
    }
}

#[test]
fn parts_that_expand_too_far_or_lie_too_deep_are_refused() {
    let folder = Folder::new();
    // Each file uses the next `count` times, and the last has one plain step.
    let write_chain = |files: u32, count: usize| {
        for number in 1..files {
            folder.write(
                &format!("{number}.toml"),
                format!("[[step]]\nop = 'use'\nfile = '{}.toml'\n", number + 1).repeat(count),
            );
        }
        folder.write(&format!("{files}.toml"), "step = [{ op = 'combine', value = 1 }]");
    };
    write_chain(9, 1);
    assert_eq!(folder.json("run 1.toml --backend cpu --size 2")["height"]["max"], 1.0);
    write_chain(10, 1);
    folder.refuses("run 1.toml", &["at most 8 deep"]);
    write_chain(3, 60);
    assert_eq!(folder.json("run 1.toml --backend cpu --size 2")["height"]["max"], 3600.0);
    write_chain(9, 60);
    folder.refuses("run 1.toml", &["at most 10000 steps"]);
}

//! Variables, and parameters that are formulas of them.

use serde_json::json;
use terrakiln::{Backend, Cause, Problem, Quantity, Recipe, Size, Step, World, level, steps};

use crate::support::{Folder, heights, heights_of, layers, recipe, world};

const HEAD: &str = r##"
size = 33
extent = 3200
[variables]
peak = { value = 1500, min = 200, max = 4000, help = "the range's height" } # a knob
half = "peak / 2"
town = [0.25, 0.75]
port = "town + [0.5, 0]"
shore = ["town", "port", [0.5, 0.125]]
level = 3
is_rough = true
tint = "#58683a"
style = { value = "ridged", choices = ["ridged", "dunes"] }
"##;

/// Why a recipe cannot be parsed or run.
fn problem(text: &str) -> Problem {
    let outcome = text.parse().and_then(|recipe: Recipe| World::run(&recipe, &Backend::Cpu));
    outcome.err().unwrap_or_else(|| panic!("this ran:\n{text}")).problem().unwrap().clone()
}

#[test]
fn a_formula_gives_what_its_result_would() {
    for (derived, plain) in [
        ("noise height='peak * 0.9'", "noise height=1350"),
        ("noise height=half octaves=level/2+0.4", "noise height=750 octaves=1"),
        ("noise variant=level kind={style}", "noise variant=3 kind=ridged"),
        ("noise height=0.1*extent+sea_level", "noise height=320"),
        ("noise enabled='not is_rough'", "noise enabled=false"),
        ("noise mask=height mask_low=half/100", "noise mask=height mask_low=7.5"),
        ("area points=town value=half", "area points=[[0.25,0.75]] value=750"),
        ("area points=['town','port']", "area points=[[0.25,0.75],[0.75,0.75]]"),
        ("area points=[town,port]", "area points=[[0.25,0.75],[0.75,0.75]]"),
        ("area points=['town.y','port.x']", "area points=[[0.75,0.75]]"),
        ("area points=shore", "area points=[[0.25,0.75],[0.75,0.75],[0.5,0.125]]"),
        ("gradient from='lerp(town, port, 0.5)' to=[0,'town.x']", "gradient from=[0.5,0.75] to=[0,0.25]"),
        ("curve points=[[0,0],['level/6',0.1],[1,1]]", "curve points=[[0,0],[0.5,0.1],[1,1]]"),
        (
            "brush strokes=[{tool='raise',points=['port'],radius='half'}]",
            "brush strokes=[{tool='raise',points=[[0.75,0.75]],radius=750}]",
        ),
    ] {
        let [derived_heights, plain_heights] =
            [derived, plain].map(|step| heights_of(HEAD, &["random max=40", step]));
        assert!(derived_heights == plain_heights, "{derived}");
    }
}

#[test]
fn counts_colours_and_settings_may_be_formulas() {
    let folder = Folder::new();
    let steps = |count: &str, colour: &str| {
        format!(
            "[[step]]\nop = 'material'\ncolour = {colour}\n\
             [[step]]\nop = 'level'\nasteroids = [{{ size = 'small', type = 'red', count = {count} }}]"
        )
    };
    let settings = "size = '2 * n + 1'\nseed = 'n'\nextent = 'n * 10'\nsea_level = '-n'";
    let variables = "[variables]\nn = 4\ntint = '#58683a'";
    folder.write("derived.toml", format!("{settings}\n{variables}\n{}", steps("'n * 1.9'", "'tint'")));
    folder.write(
        "plain.toml",
        format!("size = 9\nseed = 4\nextent = 40\nsea_level = -4\n{}", steps("7", "[88, 104, 58]")),
    );
    let [derived, plain] = ["derived", "plain"].map(|name| {
        let report = folder.json(&format!("run {name}.toml --backend cpu -o colour={name}.png"));
        (layers(&report), report["cell_size"].clone(), folder.png(&format!("{name}.png")).1)
    });
    assert_eq!(derived, plain);

    // A setting keeps its formula until an argument replaces it.
    folder.run("run derived.toml --backend cpu --var n=5 --seed 9 -o saved.toml");
    let saved: Recipe = folder.text("saved.toml").parse().unwrap();
    assert_eq!(
        (saved.size, saved.seed, saved.sea_level()),
        (Some(Size::new(11, 11).unwrap()), 9, Some(-5.0))
    );
    assert!(folder.text("saved.toml").contains("sea_level = \"-n\""));
}

#[test]
fn operators_and_functions_have_their_usual_values() {
    for (formula, expected) in [
        ("2 + 3 * 4 - 6 / 4", 12.5),
        ("10 - 4 - 3", 3.0),
        ("-2 * -(1 + 2)", 6.0),
        ("(1 < 2) + (2 <= 2) + (1 > 2) + (3 >= 4) + (2 == 2) + (2 != 2)", 3.0),
        ("1 or 0 and 0", 1.0),
        ("not 1 > 2 and true", 1.0),
        ("min(4, 2, 3) + max(1, 5) + abs(-1)", 8.0),
        ("clamp(7, 1, 5) + floor(-1.5) + round(2.5)", 6.0),
        ("sqrt(16) + pow(2, 10) + pow(-2, 3)", 1020.0),
        ("lerp(10, 20, 1.5) + smoothstep(0, 4, 1) + smoothstep(4, 0, -1)", 26.15625),
        ("if(0, 1 / 0, 7) + (0 and 1 / 0)", 7.0),
        ("1_000 + .5 + 2e2", 1200.5),
        ("MIN(3, 4) × 2 − 1", 5.0),
    ] {
        let recipe: Recipe = format!("[variables]\nx = '{formula}'").parse().unwrap();
        assert_eq!(recipe.value_of("x"), Some(&Quantity::Number(expected)), "{formula}");
    }
}

#[test]
fn saving_keeps_formulas_and_comments_and_a_new_value_reaches_every_use() {
    let mut edited =
        recipe(HEAD, &["noise height=half label='The range'", "area points=['port'] value=peak"]);
    edited.set_variable("peak", 900).unwrap();
    edited.set_variable("town", [0.0, 0.5]).unwrap();
    let saved = edited.to_string();
    for kept in [
        "peak = { value = 900, min = 200, max = 4000, help = \"the range's height\" } # a knob",
        "height = \"half\"",
    ] {
        assert!(saved.contains(kept), "{saved}");
    }
    let expected = heights_of(HEAD, &["noise height=450", "area points=[[0.5,0.5]] value=900"]);
    for recipe in [&edited, &saved.parse().unwrap()] {
        assert!(heights(&mut World::run(recipe, &Backend::Cpu).unwrap()) == expected);
        assert_eq!(recipe.steps()[0].label(), Some("The range"));
        assert_eq!(recipe.steps()[1].values()["points"], json!(["port"]));
    }
}

#[test]
fn a_refused_change_leaves_the_recipe_as_it_was() {
    let mut recipe = recipe(HEAD, &["noise height='10 / (level - 1)'"]);
    let before = recipe.to_string();
    assert!(recipe.set_variable("level", 1).is_err());
    assert!(recipe.set_variable("peak", 4001).is_err());
    assert!(recipe.set_variable("peek", 900).is_err());
    assert!(recipe.add_variable("peak", 900).is_err());
    assert!(recipe.set_variables(&json!({ "level": 2, "style": "billow" })).is_err());
    assert!(recipe.push("noise height=peek".parse().unwrap()).is_err());
    assert_eq!(recipe.to_string(), before);
}

#[test]
fn a_step_takes_the_variables_of_the_world_that_runs_it() {
    let step = steps::combine().formula("value", "peak + extent").build().unwrap();
    let mut recipe = recipe("[variables]\npeak = 5", &[]);
    recipe.push(step.clone()).unwrap();
    // The size sets the extent here, and a program may change it after the steps are pushed.
    recipe.size = Some(Size::new(11, 3).unwrap());
    let mut world = World::run(&recipe, &Backend::Cpu).unwrap();
    assert_eq!(world.height_range().unwrap(), [15.0; 2]);
    world.apply(&step).unwrap();
    assert_eq!(world.height_range().unwrap(), [30.0; 2]);

    let error = World::run(&Recipe::default(), &Backend::Cpu).unwrap().apply(&step).unwrap_err();
    assert_eq!(error.problem().unwrap().cause(), Cause::UnknownName);
    let pending: Step = "level variant=level".parse().unwrap();
    assert!(level::Builder::new(&pending, 0, &Backend::Cpu).is_err());
}

#[test]
fn a_mask_that_is_one_word_is_an_earlier_field_before_it_is_anything_else() {
    for name in ["u", "1", "extent"] {
        let mut masked = world(
            "size = 9",
            &[&format!("combine field={name} value=0.25"), &format!("combine value=8 mask={name}")],
        );
        assert_eq!(masked.height_range().unwrap(), [2.0; 2], "{name}");
    }
    for (mask, range) in [("u", [0.0, 8.0]), ("1", [8.0; 2]), ("Amount", [4.0; 2])] {
        let mut masked =
            world("size = 9\n[variables]\nAmount = 0.5", &[&format!("combine value=8 mask={mask}")]);
        assert_eq!(masked.height_range().unwrap(), range, "{mask}");
    }
}

#[test]
fn a_bad_formula_is_refused_with_its_step_its_line_and_its_column() {
    let deep = format!("height = '{}1{}'", "(".repeat(65), ")".repeat(65));
    let long = format!("height = '{}1'", "1+".repeat(1000));
    for (line, cause, column, mention) in [
        ("height = '2 * peek'", Cause::UnknownName, 5, "did you mean `peak`"),
        ("height = 'if(1, 2, peek)'", Cause::UnknownName, 10, "peek"),
        ("height = 'sqr(2)'", Cause::UnknownName, 1, "did you mean `sqrt`"),
        ("height = 'peak / (level - 3)'", Cause::BadValue, 6, "division by zero"),
        ("height = 'sqrt(-peak)'", Cause::BadValue, 1, "square root"),
        ("height = 'pow(peak, peak)'", Cause::BadValue, 1, "too large"),
        ("height = 'peak * 100'", Cause::BadValue, 1, "comes to 150000"),
        ("height = 'town'", Cause::BadValue, 1, "must be a number"),
        ("height = 'peak +'", Cause::Syntax, 7, "the end of the formula"),
        ("height = 'peak ^ 2'", Cause::Syntax, 6, "pow("),
        ("height = '1,5'", Cause::Syntax, 2, "must be a number"),
        ("height = '1 < peak < 3'", Cause::Syntax, 10, "`and`"),
        ("height = 'clamp(1, 2)'", Cause::Syntax, 1, "clamp(x, low, high)"),
        ("kind = '{level}'", Cause::UnknownName, 1, "ridged"),
        ("mask = 'slope < town'", Cause::BadValue, 9, ".x or .y"),
        (&deep, Cause::OverLimit, 66, "64 deep"),
        (&long, Cause::OverLimit, 2001, "2000 characters"),
    ] {
        let text = format!("{HEAD}[[step]]\nop = 'random'\n[[step]]\nop = 'noise'\n{line}");
        let problem = problem(&text);
        let place = (problem.step(), problem.line(), problem.column());
        assert_eq!(
            (problem.cause(), place),
            (cause, (Some(2), Some(text.lines().count()), Some(column))),
            "{problem}"
        );
        assert!(
            problem.message().contains(mention) && problem.message().contains("step 2 (noise)"),
            "{problem}"
        );
    }
}

#[test]
fn a_formula_for_each_point_is_refused_if_a_name_is_unknown_or_means_two_things() {
    for (steps, column, mention) in [
        ("{ op = 'noise', mask = 'slope < 30 and hieght > 2' }", 16, "did you mean `height`"),
        ("{ op = 'noise', mask = 'height > peek' }", 10, "did you mean `peak`"),
        ("{ op = 'noise', mask = '1 - snow' }, { op = 'noise', field = 'snow' }", 5, "until step 2"),
        ("{ op = 'noise', field = 'peak' }, { op = 'noise', mask = '2 * peak' }", 5, "rename the variable"),
    ] {
        let problem = problem(&format!("size = 9\nstep = [{steps}]\n[variables]\npeak = 1"));
        assert_eq!((problem.parameter(), problem.column()), (Some("mask"), Some(column)), "{problem}");
        assert!(problem.message().contains(mention), "{problem}");
    }
}

#[test]
fn a_bad_variable_is_refused_with_its_line() {
    for (lines, line, mention) in [
        ("a = 'b + 1'\nb = '2 * c'\nc = 'a'", 4, "cycle: a > b > c > a"),
        ("a = 'a'", 2, "cycle: a > a"),
        ("a = 1\nb = 'aa'", 3, "did you mean `a`"),
        ("a = { value = 5, max = 4 }", 2, "at most 4"),
        ("a = { value = 5, minimum = 4 }", 2, "did you mean `min`"),
        ("a = { min = 4 }", 2, "needs a value"),
        ("a = { value = 5, min = 6, max = 4 }", 2, "min = 6 is above max = 4"),
        ("a = nan", 2, "must be a number"),
        ("a = [1, 2, 3, 4]", 2, "a list must be"),
        ("tree-line = 1", 2, "cannot name a variable"),
        ("not = 1", 2, "cannot name a variable"),
    ] {
        let problem = problem(&format!("[variables]\n{lines}"));
        assert_eq!(problem.line(), Some(line), "{problem}");
        assert!(problem.message().contains(mention), "{problem}");
    }
    let chain =
        |count: u32| String::from_iter((1..count).map(|index| format!("v{index} = 'v{} + 1'\n", index + 1)));
    let longest: Recipe = format!("[variables]\n{}v256 = 1", chain(256)).parse().unwrap();
    assert_eq!(longest.value_of("v1"), Some(&Quantity::Number(256.0)));
    assert_eq!(problem(&format!("[variables]\n{}v257 = 1", chain(257))).cause(), Cause::OverLimit);
}

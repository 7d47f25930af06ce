//! Typed errors and warnings, which tell a program such as an editor what went wrong and where.
//!
//! Each case is a real recipe that is parsed and run. Its error or warning must have exactly the expected cause or
//! kind, step, parameter, line and file. The wording of the messages is tested in `bad_input.rs`.

use std::path::PathBuf;

use terrakiln::formats::{self, Options};
use terrakiln::steps::Declaration;
use terrakiln::{Backend, Cause, Error, Heights, Inputs, Layer, Monitor, Recipe, Size, WarningKind, World};

use crate::support::{Folder, recipe, world};

/// All that an error says about itself, apart from its message.
#[derive(Debug, PartialEq)]
struct Blame {
    cause: Cause,
    step: Option<usize>,
    parameter: Option<String>,
    line: Option<usize>,
    file: Option<PathBuf>,
}

/// What is expected of an error that has this cause and is about no particular place.
fn blame(cause: Cause) -> Blame {
    Blame { cause, step: None, parameter: None, line: None, file: None }
}

impl Blame {
    fn step(self, number: usize) -> Self {
        Self { step: Some(number), ..self }
    }

    fn parameter(self, name: &str) -> Self {
        Self { parameter: Some(name.into()), ..self }
    }

    fn line(self, number: usize) -> Self {
        Self { line: Some(number), ..self }
    }

    fn file(self, path: PathBuf) -> Self {
        Self { file: Some(path), ..self }
    }
}

/// Checks that `result` is a refusal of bad input with exactly the `expected` details.
#[track_caller]
fn assert_blames<T>(result: terrakiln::Result<T>, expected: Blame, case: &str) {
    let Err(error) = result else { panic!("{case} was accepted") };
    assert!(matches!(error, Error::Input(_)), "{case}: {error:?}");
    let problem = error.problem().unwrap();
    let actual = Blame {
        cause: problem.cause(),
        step: problem.step(),
        parameter: problem.parameter().map(String::from),
        line: problem.line(),
        file: problem.file().map(PathBuf::from),
    };
    assert_eq!(actual, expected, "{case}: {error}");
    assert_eq!(problem.message(), error.to_string());
}

/// A folder with the files that the cases read.
fn folder_of_inputs() -> Folder {
    let folder = Folder::new();
    folder.write("grey.png", include_bytes!("../../../assets/check/grey16.png"));
    folder.write("cut.png", &folder.read("grey.png")[..40]);
    let header = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\nNODATA_value -9999";
    folder.write("void.asc", format!("{header}\n1 2\n3 -9999\n"));
    folder.write("split.json", r######"{"tiles":["#####","#.#.#","#####"],"start":[1,1],"exit":[3,1]}"######);
    folder
}

/// Runs steps on a small grid, reading their files from `folder`.
fn run_in(folder: &Folder, steps: &[&str]) -> terrakiln::Result<World> {
    let text = recipe("size = 32", steps).to_string();
    World::run(&Recipe::parse_in(&text, &folder.path(""))?, &Backend::Cpu)
}

#[test]
fn an_error_in_a_recipes_text_has_its_cause_step_parameter_and_line() {
    use Cause::{BadValue, Syntax, UnknownName};
    for (text, expected) in [
        ("seed = 1\nsize = = 1", blame(Syntax).line(2)),
        ("[step]\nop = 'fault'", blame(Syntax).parameter("step").line(1)),
        ("seed = 1\nsise = 4", blame(UnknownName).parameter("sise").line(2)),
        ("size = [4, 4, 4]", blame(BadValue).parameter("size").line(1)),
        ("seed = 1\nversion = 3", blame(BadValue).parameter("version").line(2)),
        ("seed = 1\n\n[[step]]\nop = 'falt'", blame(UnknownName).step(1).parameter("op").line(4)),
        (
            "[[step]]\nop = 'fault'\n[[step]]\nop = 'smooth'\npases = 2",
            blame(UnknownName).step(2).parameter("pases").line(5),
        ),
        ("[[step]]\nop = 'smooth'\npasses = 1.5", blame(BadValue).step(1).parameter("passes").line(3)),
        // Each of these bounds is allowed alone.
        ("[[step]]\nop = 'random'\nmax = 1\nmin = 5", blame(BadValue).step(1).parameter("min").line(4)),
    ] {
        assert_blames(text.parse::<Recipe>(), expected, text);
    }
}

#[test]
fn an_error_in_a_recipe_file_also_has_that_file() {
    let folder = Folder::new();
    let path = folder.path("a.toml");
    assert_blames(Recipe::open(&path), blame(Cause::BadFile).file(path.clone()), "a missing recipe");

    folder.write("a.toml", "[[step]]\nop = 'smooth'\npasses = -1");
    let expected = blame(Cause::BadValue).step(1).parameter("passes").line(3).file(path.clone());
    assert_blames(Recipe::open(&path), expected, "a bad value");
}

#[test]
fn an_error_in_a_run_has_its_cause_and_step_and_the_parameter_or_file_at_fault() {
    use Cause::{BadFile, BadValue, DoesNotFit, OverLimit, StepOrder};
    let folder = folder_of_inputs();
    let wide_map = format!(r"{0}\n#{1}+\n{0}", "#".repeat(23), ".".repeat(21));
    let wide_prefab = format!("dungeon width=20 height=20 prefabs=[{{name='den',map=\"{wide_map}\"}}]");
    for (steps, expected) in [
        (&["noise", "smooth mask=cells"][..], blame(StepOrder).step(2)),
        (&["combine with=wet", "noise field=wet"], blame(StepOrder).step(1)),
        (&["noise", "import file=missing.png"], blame(BadFile).step(2).file(folder.path("missing.png"))),
        (&["import file=cut.png"], blame(BadFile).step(1).file(folder.path("cut.png"))),
        // The file is sound, so the parameter that does not suit it is at fault.
        (&["import file=grey.png channel=R"], blame(BadValue).step(1).parameter("channel")),
        (&["noise", &wide_prefab], blame(DoesNotFit).step(2)),
        (&["dungeon width=4096 height=4096 floors=17"], blame(OverLimit).step(1)),
    ] {
        assert_blames(run_in(&folder, steps), expected, &steps.join(", "));
    }
}

#[test]
fn an_output_that_cannot_be_written_has_its_path() {
    let folder = Folder::new();
    let path = folder.path("nowhere/a.tif");
    let result = formats::save(&mut world("size = 8", &["noise"]), Layer::Height, &path, &Options::default());
    assert_blames(result, blame(Cause::Output).file(path), "a folder that does not exist");
}

#[test]
fn a_warning_has_its_kind_and_step_and_a_parameter_of_that_steps_op() {
    use WarningKind::{Adjusted, File, Flawed, Ignored, NoEffect};
    let folder = folder_of_inputs();
    // The last step of each case draws the one warning.
    for (steps, kind, parameter) in [
        (&["noise", "noise octaves=1 gain=0.3"][..], Ignored, "gain"),
        (&["noise", "material stacking=replace mask=slope mask_low=3"], Ignored, "mask"),
        (&[r####"dungeon prefabs=[{name='den',map="###\n#.+\n###",floors=[3]}]"####], Ignored, "prefabs"),
        (&["brush strokes=[{points=[[2,2]],radius=1}]"], NoEffect, "strokes"),
        (&["area points=[[1.5,1.5],[1.9,1.5],[1.9,1.9]] value=1"], NoEffect, "points"),
        (&["stamp file=grey.png at=[2,2] width=2"], NoEffect, "at"),
        (&["stamp file=grey.png width=0.1"], NoEffect, "width"),
        (&["derive kind=distance from=height"], NoEffect, "from"),
        (&["noise", "rivers catchment=1"], NoEffect, "catchment"),
        (&["noise", "rivers width=30"], Adjusted, "width"),
        (&["cells", "islands settle=true steps=1"], Adjusted, "steps"),
        (&["import file=void.asc"], File, "file"),
        (&["dungeon file=split.json"], Flawed, "file"),
    ] {
        let warnings = run_in(&folder, steps).unwrap().warnings().unwrap();
        let [warning] = &warnings[..] else { panic!("{steps:?} drew {warnings:?}") };
        assert_eq!(
            (warning.kind(), warning.step(), warning.parameter()),
            (kind, Some(steps.len()), Some(parameter)),
            "{steps:?}: {warning}"
        );

        let op = recipe("", steps).steps()[steps.len() - 1].op();
        let is_declared = Declaration::named(op).unwrap().all_params().any(|param| param.name == parameter);
        assert!(is_declared, "a warning names `{parameter}`, which {op} does not have");
    }
}

#[test]
fn a_warning_about_the_whole_run_has_no_step_or_parameter() {
    let saturated = world("size = 32", &["fault count=9 initial=30000 final=30000"]);

    let mut inputs = Inputs::default();
    inputs.fields.insert("unread".into(), Heights::from_values(Size::new(2, 2).unwrap(), &[0.0; 4]).unwrap());
    let given_an_unread_field =
        World::run_from(&recipe("", &["noise"]), &inputs, &Backend::Cpu, &Monitor::default()).unwrap();

    for (mut world, kind) in
        [(saturated, WarningKind::Saturated), (given_an_unread_field, WarningKind::Ignored)]
    {
        let warnings = world.warnings().unwrap();
        let [warning] = &warnings[..] else { panic!("{kind:?}: {warnings:?}") };
        assert_eq!((warning.kind(), warning.step(), warning.parameter()), (kind, None, None));
    }
}

#[test]
fn a_step_that_is_applied_outside_a_recipe_has_no_number() {
    let mut world = world("size = 32", &["noise"]);
    world.apply(&"noise octaves=1 gain=0.3".parse().unwrap()).unwrap();
    let warnings = world.warnings().unwrap();
    assert_eq!((warnings[0].step(), warnings[0].parameter()), (None, Some("gain")));

    let result = world.apply(&"smooth mask=cells".parse().unwrap());
    assert_blames(result, blame(Cause::StepOrder), "a mask of cells before there are any");
}

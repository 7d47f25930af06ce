//! The real window, under Xvfb, with real key presses from xdotool.
//!
//! No test waits for a fixed time. Each waits for something that it can see: the title, a file, the pixels, or the
//! viewer having nothing left to do.

use std::io::{BufRead, BufReader};
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

use crate::faults::{FailingDriver, assert_names_the_fault};
use crate::support::{Folder, Running, eventually, layers, stderr, words};

/// In how many looks in a row the viewer must be asleep to count as idle. One would not do, since its threads are
/// looked at one after another, and one that has been looked at may then be woken by another.
const IDLE_LOOKS: u32 = 3;
/// The time over which the viewer's use of the processor is measured. Linux counts that in hundredths of a second.
const LOAD_INTERVAL: Duration = Duration::from_secs(1);

/// A viewer on an X server of its own.
struct Window {
    viewer: Running,
    /// The server's name, such as `:1`.
    display: String,
    /// The X window's number, once it has been found.
    id: String,
    server: Running,
}

/// The fields of a `stat` file under `/proc`, from the third, which is the state. They are none if it has gone.
fn stat_fields(path: impl AsRef<std::path::Path>) -> Vec<String> {
    let text = std::fs::read_to_string(path).unwrap_or_default();
    let after_name = text.rsplit_once(") ").map_or("", |(_, rest)| rest);
    after_name.split_whitespace().map(String::from).collect()
}

/// The processor time that a process has used, in hundredths of a second.
fn processor_time(process: u32) -> u64 {
    let user_and_system = &stat_fields(format!("/proc/{process}/stat"))[11..13];
    user_and_system.iter().map(|time| time.parse::<u64>().unwrap()).sum()
}

/// Whether every thread of a process is waiting for an event. One that is only waiting for a busy core is not.
fn is_asleep(process: u32) -> bool {
    let mut threads = std::fs::read_dir(format!("/proc/{process}/task")).unwrap().flatten();
    threads.all(|thread| stat_fields(thread.path().join("stat")).first().is_some_and(|state| state == "S"))
}

impl Window {
    /// Runs `terrakiln view` with these arguments, and gives its window the focus.
    fn open(folder: &Folder, arguments: &str) -> Self {
        Self::start(&mut folder.command(&format!("view {arguments}"))).focus()
    }

    /// Starts a server and the viewer on it, and does not wait for the window.
    fn start(viewer: &mut Command) -> Self {
        let mut server = Command::new("Xvfb");
        server
            .args(words("-displayfd 1 -noreset -nolisten tcp -screen 0 1280x720x24"))
            .stdout(Stdio::piped());
        let mut server = Running::start(server.stderr(Stdio::null()));
        let number = BufReader::new(server.child().stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");
        viewer.args(words("--resolution 800x560 --json"));
        let viewer =
            Running::start(viewer.env("DISPLAY", &display).stdout(Stdio::piped()).stderr(Stdio::piped()));
        Self { viewer, display, id: String::new(), server }
    }

    /// Waits for the window, and gives it the focus.
    fn focus(mut self) -> Self {
        eventually("the window", || {
            self.id = self.send("search --onlyvisible --name ^terrakiln");
            !self.id.is_empty()
        });
        self.send("windowfocus --sync ID");
        self
    }

    /// Runs xdotool's commands, with `ID` standing for the window. Returns what they print.
    fn send(&self, commands: &str) -> String {
        let mut xdotool = Command::new("xdotool");
        xdotool.args(words(&commands.replace("ID", &self.id))).env("DISPLAY", &self.display);
        String::from_utf8(xdotool.output().expect("scripts/test installs xdotool").stdout)
            .unwrap()
            .trim()
            .into()
    }

    /// Waits until the viewer has handled all the input that was sent, finished its runs and drawn its frames. It has
    /// once both it and the server are asleep and using no processor time.
    fn await_idle(&self) {
        let [viewer, server] = [&self.viewer, &self.server].map(|running| running.0.as_ref().unwrap().id());
        let mut time_before = processor_time(viewer);
        let mut idle_looks = 0;
        eventually("the viewer to be idle", || {
            let time = processor_time(viewer);
            let is_idle = is_asleep(server) && is_asleep(viewer) && time == time_before;
            time_before = time;
            idle_looks = if is_idle { idle_looks + 1 } else { 0 };
            idle_looks == IDLE_LOOKS
        });
    }

    /// Sends each of some commands, and waits after each until the viewer has dealt with it.
    fn send_each(&self, commands: &[&str]) {
        for command in commands {
            self.send(command);
            self.await_idle();
        }
    }

    fn await_title(&self, title: &str) {
        eventually(title, || self.send("getwindowname ID") == title);
    }

    /// The pixels of the middle of the scene, which no card or panel covers.
    fn scene(&self) -> Vec<u8> {
        let (connection, _) = x11rb::connect(Some(&self.display)).unwrap();
        let image =
            connection.get_image(ImageFormat::Z_PIXMAP, self.id.parse().unwrap(), 430, 150, 240, 160, !0);
        image.unwrap().reply().unwrap().data
    }

    /// The fraction of a core that the viewer uses over the next [`LOAD_INTERVAL`].
    fn load(&mut self) -> f64 {
        let viewer = self.viewer.child().id();
        let before = processor_time(viewer);
        std::thread::sleep(LOAD_INTERVAL);
        (processor_time(viewer) - before) as f64 / 100.0 / LOAD_INTERVAL.as_secs_f64()
    }

    /// Waits for the viewer to exit.
    fn await_end(mut self) -> Output {
        eventually("the end", || self.viewer.child().try_wait().unwrap().is_some());
        self.viewer.0.take().unwrap().wait_with_output().unwrap()
    }

    /// Presses Ctrl+Q, and gives the report of what was on screen.
    fn quit(self) -> serde_json::Value {
        self.send("key ctrl+q");
        let output = self.await_end();
        assert!(output.status.success(), "{}", stderr(&output));
        serde_json::from_slice(&output.stdout).unwrap()
    }
}

/// The ops of the steps of a recipe in the folder.
fn ops(folder: &Folder, name: &str) -> Vec<&'static str> {
    terrakiln::Recipe::open(folder.path(name)).unwrap().steps().iter().map(|step| step.op()).collect()
}

/// Waits until the viewer's copy of its unsaved work has a text of which something holds.
fn await_kept(folder: &Folder, what: &str, holds: impl Fn(&str) -> bool) {
    eventually(what, || {
        let mut copies = folder.path("state/terrakiln").read_dir().into_iter().flatten().flatten();
        copies.any(|copy| {
            std::fs::read_to_string(copy.path().join("unsaved.toml")).is_ok_and(|text| holds(&text))
        })
    });
}

/// Whether the last run in a recipe's text has gone on for several frames.
fn has_run_on(recipe: &str) -> bool {
    let Some((_, rest)) = recipe.rsplit_once("steps = ") else { return false };
    rest.lines().next().unwrap().parse::<u32>().unwrap() > 3
}

/// The ops of the steps of the unsaved work that the viewer left.
fn kept_ops(folder: &Folder) -> Vec<&'static str> {
    let kept = folder.path("state/terrakiln").read_dir().unwrap().next().unwrap().unwrap().path();
    ops(folder, kept.join("unsaved.toml").to_str().unwrap())
}

#[test]
fn keys_append_steps_and_the_saved_recipe_replays_to_the_same_bytes() {
    let folder = Folder::new();
    folder.write("a.toml", "# Mine\nsize = [97, 70]\nseed = 3\n");
    let window = Window::open(&folder, "a.toml -o shown.tif -o shown.rle -o shown.json -o view=shown.png");
    // With no live cell G and V add nothing, and neither do the camera and the toggles.
    window.send("key g v space i c v m e t Up t e Left a Next l keydown g");
    eventually("Life to run on", || {
        window.send("key ctrl+s");
        has_run_on(&folder.text("a.toml"))
    });
    window.send("keyup g key f f s ctrl+f ctrl+s");
    let shown = window.quit();

    assert_eq!(
        ops(&folder, "a.toml"),
        words("random reset cells islands dungeon cells life fault fault smooth")
    );
    assert!(folder.text("a.toml").contains("# Mine") && !folder.path("state").exists());
    for backend in ["gpu", "cpu"] {
        assert_eq!(
            layers(&folder.json(&format!("run a.toml --backend {backend} -o a.tif -o a.rle -o a.json"))),
            layers(&shown)
        );
        for extension in ["tif", "rle", "json"] {
            assert!(
                folder.read(&format!("a.{extension}")) == folder.read(&format!("shown.{extension}")),
                "{extension}"
            );
        }
    }
    assert_eq!(folder.png("shown.png").0.width, 800);
}

#[test]
fn saving_asks_for_a_name_whose_letters_fire_no_keys_and_quitting_keeps_the_rest() {
    let folder = Folder::new();
    let window = Window::open(&folder, "--size 40");
    window.send("key f ctrl+s");
    window.await_title("terrakiln *");
    window.await_idle();
    window.send("type scum");
    window.send("key Return");
    window.await_title("terrakiln - scum.toml");
    // The click is on the box for the seed.
    window.send_each(&["key c mousemove 150 106", "click 1"]);
    window.send("key ctrl+a type 777");
    assert_eq!(window.quit()["seed"], "777", "what was being typed is entered");
    assert_eq!(ops(&folder, "scum.toml"), ["fault"]);
    assert_eq!(kept_ops(&folder), ["fault", "cells"]);
}

#[test]
fn tab_reaches_the_controls_which_then_have_space_and_escape_returns_to_the_scene() {
    let folder = Folder::new();
    let window = Window::open(&folder, "--size 40 --seed 5 --step fault");
    window.await_idle();
    // The three menus, Add a knob and the heading of the settings come before the seed's box, and its button after it.
    window.send_each(&["key Tab Tab Tab Tab Tab Tab Tab space", "key Escape space"]);
    assert_eq!(window.quit()["seed"], "6");
    assert_eq!(kept_ops(&folder), ["fault", "random"]);
}

#[test]
fn a_failing_device_closes_the_window_with_its_cause_and_the_recipe_kept() {
    let driver = FailingDriver::build();
    for fault in ["lost", "memory"] {
        let folder = Folder::new();
        let viewer = || driver.command(&folder, "view --size 40", fault);
        for calls in ["0", "4", "12", "40"] {
            assert_names_the_fault(&Window::start(viewer().env("FAULT_AFTER", calls)).await_end(), fault);
        }
        let window = Window::start(viewer().env("FAULT_FILE", "now")).focus();
        window.send("key f");
        window.await_title("terrakiln *");
        // The fault must be found by a viewer that is drawing nothing.
        window.await_idle();
        folder.write("now", "");
        assert_names_the_fault(&window.await_end(), fault);
        assert_eq!(kept_ops(&folder), ["fault"]);
    }
}

#[test]
fn quitting_before_a_faulty_driver_has_been_checked_still_gives_the_right_values() {
    let (driver, folder) = (FailingDriver::build(), Folder::new());
    let steps = "--size 200 --step noise --step hydraulic";
    let window = Window::start(&mut driver.command(&folder, &format!("view {steps}"), "shifts")).focus();
    assert_eq!(layers(&window.quit()), layers(&folder.json(&format!("run {steps} --backend cpu"))));
}

#[test]
fn the_window_survives_any_size_and_lets_go_of_g_with_the_focus() {
    let folder = Folder::new();
    folder.write("a.toml", "size = 40");
    let window = Window::open(&folder, "a.toml");
    window.send_each(&["windowsize ID 1 1", "key f windowsize ID 9000 300"]);
    window.send("key k ctrl+z windowsize ID 700 500 key l keydown g");
    await_kept(&folder, "Life to run on", has_run_on);
    // The key comes up while another window has the focus, so the viewer is never told.
    let root = window.send("search --maxdepth 0 ''");
    window.send_each(&[&format!("mousemove 1200 700 windowfocus {root}"), "keyup g windowfocus --sync ID"]);
    window.send("key ctrl+s");
    window.await_title("terrakiln - a.toml");
    window.await_idle();
    assert_eq!(layers(&window.quit()), layers(&folder.json("run a.toml")));
    assert_eq!(ops(&folder, "a.toml"), ["fault", "cells", "life"]);
}

#[test]
fn work_is_kept_through_a_kill_or_a_lost_display() {
    for loses_display in [false, true] {
        let folder = Folder::new();
        let mut window = Window::open(&folder, "--size 40");
        for (key, op) in [("f", "fault"), ("s", "smooth")] {
            window.send(&format!("key {key}"));
            await_kept(&folder, op, |text| text.contains(op));
        }
        if loses_display { &mut window.server } else { &mut window.viewer }.signal("KILL");
        assert!(!window.await_end().status.success());
        assert_eq!(kept_ops(&folder), ["fault", "smooth"]);
    }
}

#[test]
fn a_viewer_with_nothing_to_draw_comes_to_rest_and_wakes() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "--size 40");
    for keys in ["f", "l p", "m"] {
        window.send(&format!("key {keys}"));
        if keys == "l p" {
            await_kept(&folder, "Life to play", has_run_on);
            window.send("key p");
        }
        window.await_title("terrakiln *");
        // Drawing with no pause takes all the time that it is given.
        eventually("rest", || window.load() < 0.03);
    }
    assert!(window.quit()["dungeon"].is_object());
}

#[test]
fn the_step_keys_work_on_a_french_keyboard() {
    let folder = Folder::new();
    let window = Window::open(&folder, "--size 40 --step cells");
    folder.tool(&format!("setxkbmap -display {} fr", window.display));
    window.await_idle();
    // The keys are given by their places. With Shift, 59 types `.` there, which steps on. 58 types `,`, which steps back.
    window.send_each(&["keydown shift key 59", "key 59", "key 59 keyup shift", "key 58"]);
    assert_eq!(window.quit()["cells"]["generation"], 2);
}

#[test]
fn the_mouse_sculpts_and_draws_and_what_is_saved_replays_to_the_same_bytes() {
    let folder = Folder::new();
    folder.write("a.toml", "size = 65\nextent = 1000");
    let window = Window::open(&folder, "a.toml");
    let drag = |from: &str, to: &str| {
        window.send_each(&[
            &format!("mousemove {from}"),
            "mousedown 1",
            &format!("mousemove {to}"),
            "mouseup 1",
        ]);
    };
    let saved = |wanted: &[&str], strokes: usize| {
        eventually("the steps", || {
            window.send("key ctrl+s");
            ops(&folder, "a.toml") == wanted
                && folder.text("a.toml").matches("radius = 50").count() == strokes
        });
    };
    window.send("key f");
    saved(&["fault"], 0);
    window.send_each(&["key h b"]);
    drag("500 260", "600 280");
    drag("520 300", "560 240");
    saved(&["fault", "brush"], 2);
    window.send_each(&["key w"]);
    drag("480 280", "620 260");
    saved(&["fault", "brush", "road"], 2);
    let [shown, replayed] = [window.quit(), folder.json("run a.toml --backend cpu")];
    assert_eq!((layers(&shown), &shown["fields"]), (layers(&replayed), &replayed["fields"]));
    assert_eq!(shown["fields"]["road"]["max"], 1.0);
}

#[test]
fn g_held_runs_a_soup_and_then_a_pattern_of_gollys_in_wgsl_where_both_can_be_seen() {
    let folder = Folder::new();
    let window = Window::open(&folder, "village --size 65");
    let sees_cells_run = |what: &str| {
        window.send("keydown g");
        // The cells' arrival changes the picture once, and only their running can change it again and again.
        for _ in 0..4 {
            let before = window.scene();
            eventually(what, || {
                let now = window.scene();
                now.iter().zip(&before).filter(|(a, b)| a.abs_diff(**b) > 40).count() > 100
            });
        }
        window.send("keyup g");
    };
    window.send("key l");
    sees_cells_run("the soup to move");

    window.send_each(&[
        "key ctrl+o",
        "type /usr/share/golly/Patterns/Life/Methuselahs/acorn.lif",
        "key Return",
    ]);
    sees_cells_run("the acorn to grow");
    let shown = window.quit();
    assert!(shown["backend"] == "gpu" && shown["cells"]["plane"].is_object(), "{shown}");
}

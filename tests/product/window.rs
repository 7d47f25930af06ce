//! The real window, under Xvfb, with real key presses.

use std::io::{BufRead, BufReader};
use std::process::{Command, Output, Stdio};

use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

use crate::faults::{FailingDriver, assert_names_the_fault};
use crate::support::{Folder, Running, eventually, layers, stderr, words};

struct Window {
    viewer: Running,
    display: String,
    id: String,
    server: Running,
}

impl Window {
    fn open(folder: &Folder, arguments: &str) -> Self {
        Self::start(&mut folder.command(&format!("view {arguments}"))).focus()
    }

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

    fn focus(mut self) -> Self {
        eventually("the window", || {
            self.id = self.send("search --onlyvisible --name ^terrakiln");
            !self.id.is_empty()
        });
        self.send("windowfocus --sync ID");
        self
    }

    fn send(&self, commands: &str) -> String {
        let mut xdotool = Command::new("xdotool");
        xdotool.args(words(&commands.replace("ID", &self.id))).env("DISPLAY", &self.display);
        String::from_utf8(xdotool.output().expect("scripts/test installs xdotool").stdout)
            .unwrap()
            .trim()
            .into()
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

    /// The share of a core that it uses in the next second.
    fn load(&mut self) -> f64 {
        let path = format!("/proc/{}/stat", self.viewer.child().id());
        let hundredths = || -> f64 {
            let facts = std::fs::read_to_string(&path).unwrap();
            facts.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<f64>().unwrap()).sum()
        };
        let before = hundredths();
        self.send("sleep 1");
        (hundredths() - before) / 100.0
    }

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

fn ops(folder: &Folder, name: &str) -> Vec<&'static str> {
    terrakiln::Recipe::open(folder.path(name)).unwrap().steps().iter().map(|step| step.op()).collect()
}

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
        let saved = folder.text("a.toml");
        saved
            .rsplit_once("steps = ")
            .is_some_and(|(_, rest)| rest.lines().next().unwrap().parse::<u32>().unwrap() > 3)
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
    window.send("sleep 1 type scum");
    window.send("key Return");
    window.await_title("terrakiln - scum.toml");
    window.send("key c mousemove 150 58 sleep 1 click 1 sleep 1 key ctrl+a type 777");
    assert_eq!(window.quit()["seed"], "777", "what was being typed is entered");
    assert_eq!(ops(&folder, "scum.toml"), ["fault"]);
    assert_eq!(kept_ops(&folder), ["fault", "cells"]);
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
        window.send("sleep 2");
        folder.write("now", "");
        assert_names_the_fault(&window.await_end(), fault);
        assert_eq!(kept_ops(&folder), ["fault"]);
    }
}

#[test]
fn the_window_survives_any_size_and_lets_go_of_g_with_the_focus() {
    let folder = Folder::new();
    folder.write("a.toml", "size = 40");
    let window = Window::open(&folder, "a.toml");
    window.send("windowsize ID 1 1 sleep 1 key f windowsize ID 9000 300 sleep 1 key k ctrl+z windowsize ID 700 500 key l keydown g sleep 1");
    // The key comes up while another window has the focus, so the viewer is never told.
    let root = window.send("search --maxdepth 0 ''");
    window.send(&format!(
        "mousemove 1200 700 windowfocus {root} sleep 1 keyup g windowfocus --sync ID sleep 0.5 key ctrl+s"
    ));
    window.await_title("terrakiln - a.toml");
    window.send("sleep 1");
    assert_eq!(layers(&window.quit()), layers(&folder.json("run a.toml")));
    assert_eq!(ops(&folder, "a.toml"), ["fault", "cells", "life"]);
}

#[test]
fn work_is_kept_through_a_kill_or_a_lost_display() {
    for loses_display in [false, true] {
        let folder = Folder::new();
        let mut window = Window::open(&folder, "--size 40");
        let is_kept = |op: &str| {
            let mut kept = folder.path("state/terrakiln").read_dir().into_iter().flatten().flatten();
            kept.any(|kept| {
                std::fs::read_to_string(kept.path().join("unsaved.toml")).is_ok_and(|text| text.contains(op))
            })
        };
        for (key, op) in [("f", "fault"), ("s", "smooth")] {
            window.send(&format!("key {key}"));
            eventually(op, || is_kept(op));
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
    for keys in ["f", "l p sleep 1 key p", "m"] {
        window.send(&format!("key {keys}"));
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
    // By their places: Shift and the key that is `;` there, three times, and then the one that is `,`.
    window.send(
        "sleep 1 keydown shift key 59 sleep 0.5 key 59 sleep 0.5 key 59 keyup shift sleep 0.5 key 58 sleep 1",
    );
    assert_eq!(window.quit()["cells"]["generation"], 2);
}

#[test]
fn the_mouse_sculpts_and_draws_and_what_is_saved_replays_to_the_same_bytes() {
    let folder = Folder::new();
    folder.write("a.toml", "size = 65\nextent = 1000");
    let window = Window::open(&folder, "a.toml");
    let drag = |from: &str, to: &str| {
        window.send(&format!(
            "mousemove {from} sleep 0.5 mousedown 1 sleep 0.5 mousemove {to} sleep 0.5 mouseup 1"
        ));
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
    window.send("key h b sleep 2");
    drag("500 260", "600 280");
    drag("520 300", "560 240");
    saved(&["fault", "brush"], 2);
    window.send("key w sleep 1");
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

    window.send("key ctrl+o sleep 1 type /usr/share/golly/Patterns/Life/Methuselahs/acorn.lif");
    window.send("key Return sleep 1");
    sees_cells_run("the acorn to grow");
    let shown = window.quit();
    assert!(shown["backend"] == "gpu" && shown["cells"]["plane"].is_object(), "{shown}");
}

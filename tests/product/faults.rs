//! The command on a GPU driver that loses its device, or runs out of memory, at any point in the work.
//!
//! `failing_driver.c` wraps the software Vulkan driver, and starts to fail after a given number of calls. The
//! tests raise that number until the run succeeds. Each failure must end in a plain error, and leave earlier
//! files whole.

use std::process::{Command, Output};

use crate::support::{Folder, stderr, words};

/// The compiled `failing_driver.c` and its Vulkan manifest, in a temporary folder.
pub struct FailingDriver(Folder);

impl FailingDriver {
    pub fn build() -> Self {
        let folder = Folder::new();
        folder.write("driver.c", include_str!("failing_driver.c"));
        let mut compiler = Command::new("cc");
        compiler.args(words("-shared -fPIC driver.c -o driver.so -ldl")).current_dir(folder.path(""));
        assert!(compiler.status().unwrap().success());
        let driver = serde_json::json!({"library_path": folder.path("driver.so"), "api_version": "1.3.0"});
        let manifest = serde_json::json!({"file_format_version": "1.0.0", "ICD": driver});
        folder.write("driver.json", manifest.to_string());
        Self(folder)
    }

    /// The command `line`, to run in `folder` on this driver. `fault` is one of those that the driver's source
    /// explains. What terrakiln learns of the driver is kept in the driver's own folder, since it has lavapipe's name.
    pub fn command(&self, folder: &Folder, line: &str, fault: &str) -> Command {
        let mut command = folder.command(line);
        command.env("VK_ICD_FILENAMES", self.0.path("driver.json")).env_remove("VK_DRIVER_FILES");
        command.env("FAULT", fault).env("XDG_CACHE_HOME", self.0.path(fault));
        command
    }

    /// The names of the files that terrakiln has cached while the driver had this fault.
    pub fn cached(&self, fault: &str) -> Vec<std::path::PathBuf> {
        let folder = format!("{fault}/terrakiln");
        self.0.names_in(&folder).iter().map(|name| self.0.path(&format!("{folder}/{name}"))).collect()
    }
}

/// Checks that the command ended with status 1 and no panic, and that its last line is an error which names
/// the `fault`.
pub fn assert_names_the_fault(output: &Output, fault: &str) {
    let message = stderr(output);
    let last = message.lines().last().unwrap_or_default().to_lowercase();
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(!message.contains("panicked") && last.starts_with("error: "), "{message}");
    assert!(last.contains(fault) || (fault == "memory" && last.contains("no room")), "{message}");
}

#[test]
fn a_fault_at_any_call_gives_its_cause_and_leaves_earlier_files_whole() {
    let driver = FailingDriver::build();
    let folder = Folder::new();
    let line = "run --backend gpu --size 40 --step fault --step 'thermal passes=9' --step cells --step life \
                --resolution 64x48 -o a.tif -o a.rle -o view=a.png";
    let files = || ["a.tif", "a.rle", "a.png"].map(|name| folder.read(name));
    let run = |fault, calls: u32| {
        driver.command(&folder, line, fault).env("FAULT_AFTER", calls.to_string()).output().unwrap()
    };
    assert!(run("lost", 1_000_000).status.success());
    let whole = files();
    let names = folder.names();
    for fault in ["lost", "memory"] {
        let mut failures = 0;
        loop {
            // The fault comes later each time, by ever larger steps, so that a long run needs few tries.
            let output = run(fault, failures + failures * failures / 8);
            if output.status.success() {
                break;
            }
            assert_names_the_fault(&output, fault);
            assert!(files() == whole && folder.names() == names);
            failures += 1;
        }
        assert!(failures > 8, "the {fault} fault was hardly reached");
        assert!(files() == whole, "a {fault} fault went unreported");
    }
}

#[test]
fn running_out_of_gpu_memory_is_a_failure_of_the_machine() {
    let (driver, folder) = (FailingDriver::build(), Folder::new());

    for step in ["fault", "level"] {
        let run = |calls: u32| {
            let line = format!("run --backend gpu --size 40 --step {step}");
            driver.command(&folder, &line, "memory").env("FAULT_AFTER", calls.to_string()).output().unwrap()
        };
        let outputs = (0..).map(|count: u32| run(count + count * count / 32));
        let failures = Vec::from_iter(outputs.take_while(|output| !output.status.success()));
        assert!(failures.iter().any(|output| stderr(output).contains("no room")), "{step}");
        for output in &failures {
            assert_eq!(output.status.code(), Some(1), "{step}: {}", stderr(output));
        }
    }
}

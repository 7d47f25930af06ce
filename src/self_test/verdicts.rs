//! Remembering which probes a GPU has passed and failed.
//!
//! Each verdict is a file of its own in the user's cache folder, so that two programs never write over each other's.
//! The file's name is a digest of all that could change the verdict. A file that is lost or damaged only means that the
//! probe is run again. Verdicts are also held in memory, which is all that a browser has.

use std::collections::BTreeMap;

use parking_lot::Mutex;

use crate::base::digest;
use crate::compute::{Gpu, Shader};
use crate::platform::cache;

/// The contents of the file of a probe that gave the CPU's values.
const AGREES: &[u8] = b"agrees\n";
/// The contents of the file of a probe that did not.
const DIFFERS: &[u8] = b"differs\n";

/// The verdicts that this process has reached or read, by the names of their files.
static KNOWN: Mutex<BTreeMap<String, bool>> = Mutex::new(BTreeMap::new());

/// The verdicts on one adapter, with its present driver and shapes.
pub struct Verdicts {
    circumstances: String,
}

impl Verdicts {
    pub fn of(gpu: &Gpu) -> Self {
        let version = env!("CARGO_PKG_VERSION");
        Self { circumstances: format!("{version} {} {}", Shader::digest_of_all(), gpu.fingerprint()) }
    }

    fn file_name(&self, subject: &str) -> String {
        format!("verdict-{}", digest(&[self.circumstances.as_bytes(), subject.as_bytes()]))
    }

    /// Whether the probe with this subject agreed with the CPU, or `None` if it has not been run.
    pub fn get(&self, subject: &str) -> Option<bool> {
        let name = self.file_name(subject);
        if let Some(agrees) = KNOWN.lock().get(&name) {
            return Some(*agrees);
        }
        let agrees = match &*cache::read(&name)? {
            AGREES => true,
            DIFFERS => false,
            _ => return None,
        };
        KNOWN.lock().insert(name, agrees);
        Some(agrees)
    }

    pub fn remember(&self, subject: &str, agrees: bool) {
        let name = self.file_name(subject);
        cache::write(&name, if agrees { AGREES } else { DIFFERS });
        KNOWN.lock().insert(name, agrees);
    }
}

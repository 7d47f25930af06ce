//! The small picture that is kept with unsaved work, so that the user knows it again.
//!
//! It is made from the world on screen, in the background, once the work has stopped changing. Life is therefore never
//! slowed by it.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::State;
use super::task::Task;
use crate::art::sketch;
use crate::base::{Monitor, Result};
use crate::formats::png;
use crate::world::World;

/// The most pixels on a side of the picture, which is enough for a dense screen.
const SIDE: u32 = 128;
/// How long the work must have been unchanged.
const REST: Duration = Duration::from_millis(700);

/// Makes the picture again whenever the work has changed.
#[derive(Default)]
pub(super) struct KeptPicture {
    /// The revision of the document that was last seen, and when it was first seen.
    seen: Option<(u64, Instant)>,
    /// The revision that the latest picture is of, whether or not that is finished.
    pictured: Option<u64>,
    task: Option<Task<Arc<[u8]>>>,
}

impl KeptPicture {
    /// Whether the document has rested at this revision for long enough, and has no picture of it.
    fn is_due(&mut self, revision: u64) -> bool {
        self.seen.take_if(|(seen, _)| *seen != revision);
        let (_, since) = *self.seen.get_or_insert((revision, Instant::now()));
        self.pictured != Some(revision) && self.task.is_none() && since.elapsed() > REST
    }
}

impl State {
    /// Starts a picture of the world if the work is unsaved, its result is on screen, and the latest picture is of an
    /// earlier state.
    fn start_kept_picture(&mut self) {
        let revision = Some(self.document.revision());
        if self.document.is_unsaved() && self.kept_picture.pictured != revision && self.has_caught_up() {
            let mut world = self.world().fork(&Monitor::default());
            self.kept_picture.task = Some(Task::start(async move |_| as_png(&mut world).await));
            self.kept_picture.pictured = revision;
        }
    }

    /// Gives the store a picture that has been finished, and starts another if one is due.
    pub(super) fn update_kept_picture(&mut self) {
        if self.kept_picture.is_due(self.document.revision()) {
            self.start_kept_picture();
        }
        // Work that cannot be pictured is kept all the same.
        if let Some(Ok(picture)) = self.kept_picture.task.take_if(|task| task.is_finished()).map(Task::wait) {
            self.store.set_picture(Some(picture));
        }
    }

    /// Brings the store's picture up to date, waiting for it if need be.
    #[cfg(not(target_family = "wasm"))]
    pub(super) fn finish_kept_picture(&mut self) {
        let has_device_failed = self.world().backend().gpu().is_some_and(|gpu| gpu.check().is_err());
        // The recipe is kept first, in case the picture never comes.
        if self.document.is_unsaved() && !has_device_failed && self.store.keep_now(&self.document).is_ok() {
            self.start_kept_picture();
            if let Some(Ok(picture)) = self.kept_picture.task.take().map(Task::wait) {
                self.store.set_picture(Some(picture));
            }
        }
    }

    /// Forgets the picture, since other work is about to be opened.
    pub(super) fn forget_kept_picture(&mut self) {
        self.kept_picture = KeptPicture::default();
        self.store.set_picture(None);
    }
}

async fn as_png(world: &mut World) -> Result<Arc<[u8]>> {
    let mut bytes = Vec::new();
    png::write_image(&mut bytes, &sketch::of_world(world, SIDE).await?, None).expect("a Vec grows to fit");
    Ok(bytes.into())
}

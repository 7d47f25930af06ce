//! When to draw: while something changes, and never otherwise.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use web_time::Instant;

/// The interface is laid out before a frame's changes are made, and takes a frame more to settle.
const FRAMES_AFTER_A_CHANGE: u32 = 2;
/// What a frame that follows a rest is taken to last.
const FIRST_FRAME_SECONDS: f32 = 1.0 / 60.0;
/// A shorter run of frames has no rate worth showing.
const SHORTEST_RUN: Duration = Duration::from_millis(300);

pub struct Pace {
    owed: u32,
    /// When the interface wants its next frame. Any thread may set it.
    wanted: Arc<Mutex<Option<Instant>>>,
    /// When the frames that follow one another began, when the latest did, and their recent mean in seconds.
    run: Option<(Instant, Instant, f32)>,
}

impl Pace {
    pub fn new(context: &egui::Context) -> Self {
        let wanted = Arc::new(Mutex::new(None));
        let shared = wanted.clone();
        context.set_request_repaint_callback(move |request| {
            let mut wanted = shared.lock();
            *wanted = wanted.iter().copied().chain(Instant::now().checked_add(request.delay)).min();
        });
        Self { owed: FRAMES_AFTER_A_CHANGE, wanted, run: None }
    }

    pub fn note_change(&mut self) {
        self.owed = FRAMES_AFTER_A_CHANGE;
    }

    /// Puts off the frames that the interface asks for by itself.
    pub fn rest(&mut self, time: Duration) {
        self.wanted.lock().iter_mut().for_each(|wanted| *wanted = (*wanted).max(Instant::now() + time));
    }

    /// When the next frame should be drawn, if ever.
    pub fn due(&self) -> Option<Instant> {
        if self.owed > 0 { Some(Instant::now()) } else { *self.wanted.lock() }
    }

    /// Forgets the run of frames, so that time spent hidden moves nothing.
    pub fn pause(&mut self) {
        self.run = None;
    }

    /// Gives the seconds since the last frame, and their recent mean if frames are to go on.
    pub fn start_frame(&mut self) -> (f32, Option<f32>) {
        let now = Instant::now();
        *self.wanted.lock() = None;
        self.owed = self.owed.saturating_sub(1);
        let seconds = self.run.map_or(FIRST_FRAME_SECONDS, |(_, latest, _)| (now - latest).as_secs_f32());
        let (start, _, mean) = self.run.unwrap_or((now, now, seconds));
        // At first it is the mean of all the run's frames.
        let weight = (seconds / (now - start).as_secs_f32().min(0.25)).min(1.0);
        let mean = mean + (seconds - mean) * weight;
        self.run = (self.owed > 0).then_some((start, now, mean));
        (seconds, (self.owed > 0 && now - start > SHORTEST_RUN).then_some(mean))
    }
}

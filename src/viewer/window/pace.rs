//! When to draw. Frames follow one another while something changes, and none is drawn otherwise, so that an idle
//! viewer uses no processor time.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use web_time::Instant;

/// The frames that are drawn after a change. The interface is laid out before a frame's changes are made, so it takes
/// one more to settle.
const FRAMES_AFTER_A_CHANGE: u32 = 2;
/// The time that the first frame after a rest is taken to last, in seconds.
const FIRST_FRAME_SECONDS: f32 = 1.0 / 60.0;
/// A streak of frames that is shorter than this has no rate worth showing.
const MIN_STREAK_FOR_RATE: Duration = Duration::from_millis(300);
/// About how far back the mean time of a frame looks, in seconds.
const MEAN_WINDOW_SECONDS: f32 = 0.25;

/// Frames that follow one another with no rest.
#[derive(Clone, Copy)]
struct Streak {
    started: Instant,
    latest_frame: Instant,
    /// The recent mean time of a frame.
    mean_seconds: f32,
}

/// How long frames are taking.
pub struct FrameTiming {
    /// The time since the last frame, by which everything should move on.
    pub seconds: f32,
    /// The recent mean time of a frame, if frames have been following one another for a while and are to go on.
    pub mean_seconds: Option<f32>,
    /// Whether the frame follows a change. If not, only the interface has asked for it, as to move a progress bar.
    pub follows_change: bool,
}

/// Decides when the next frame is due.
pub struct Pace {
    /// How many more frames are to be drawn at once.
    frames_owed: u32,
    /// When egui wants its next frame. Any thread may set it.
    repaint_at: Arc<Mutex<Option<Instant>>>,
    streak: Option<Streak>,
}

impl Pace {
    /// Starts with frames owed, and listens for egui's own requests.
    pub fn new(context: &egui::Context) -> Self {
        let repaint_at = Arc::new(Mutex::new(None));
        let shared = repaint_at.clone();
        context.set_request_repaint_callback(move |request| {
            let Some(asked) = Instant::now().checked_add(request.delay) else { return };
            let mut soonest = shared.lock();
            if soonest.is_none_or(|soonest| asked < soonest) {
                *soonest = Some(asked);
            }
        });
        Self { frames_owed: FRAMES_AFTER_A_CHANGE, repaint_at, streak: None }
    }

    /// Notes that something has changed, which the next frames must show.
    pub fn note_change(&mut self) {
        self.frames_owed = FRAMES_AFTER_A_CHANGE;
    }

    /// Puts off the frame that egui has asked for until at least `time` from now.
    pub fn postpone(&mut self, time: Duration) {
        if let Some(repaint_at) = &mut *self.repaint_at.lock() {
            *repaint_at = (*repaint_at).max(Instant::now() + time);
        }
    }

    /// When the next frame should be drawn, or `None` if none is wanted.
    pub fn next_frame_at(&self) -> Option<Instant> {
        if self.frames_owed > 0 { Some(Instant::now()) } else { *self.repaint_at.lock() }
    }

    /// Ends the streak, so that time spent hidden moves nothing.
    pub fn pause(&mut self) {
        self.streak = None;
    }

    /// Notes that a frame is being drawn.
    pub fn start_frame(&mut self) -> FrameTiming {
        let now = Instant::now();
        *self.repaint_at.lock() = None;
        let follows_change = self.frames_owed > 0;
        self.frames_owed = self.frames_owed.saturating_sub(1);
        let seconds =
            self.streak.map_or(FIRST_FRAME_SECONDS, |streak| (now - streak.latest_frame).as_secs_f32());
        let mut streak =
            self.streak.unwrap_or(Streak { started: now, latest_frame: now, mean_seconds: seconds });
        // Until the streak is as long as the window, this gives the mean of all its frames. On its first frame the
        // age is 0, so the quotient is infinite and the weight is 1.
        let age = now - streak.started;
        let weight = (seconds / age.as_secs_f32().min(MEAN_WINDOW_SECONDS)).min(1.0);
        streak.mean_seconds += (seconds - streak.mean_seconds) * weight;
        streak.latest_frame = now;

        let goes_on = self.frames_owed > 0;
        self.streak = goes_on.then_some(streak);
        FrameTiming {
            seconds,
            follows_change,
            mean_seconds: (goes_on && age > MIN_STREAK_FOR_RATE).then_some(streak.mean_seconds),
        }
    }
}

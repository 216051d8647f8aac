//! Says whether something that was read is recent enough for a call.

use jiff::{SignedDuration, Timestamp};

use crate::sevdesk::{Reader, WriteCount};

/// A moment, and how many of our own writes came before it. It is wall-clock time, which goes on while a laptop sleeps.
#[derive(Debug, Clone, Copy)]
pub struct Moment {
    pub time: Timestamp,
    pub writes: WriteCount,
}

impl Moment {
    pub fn now(sevdesk: &Reader) -> Self {
        Self { time: Timestamp::now(), writes: sevdesk.write_count() }
    }

    /// After the clock was set back, nobody knows how long ago a moment was.
    pub fn is_since(self, earliest: Self) -> bool {
        (earliest.time..=Timestamp::now()).contains(&self.time) && self.writes >= earliest.writes
    }
}

/// Is false too for a time that lies ahead, which only a clock that was set back can cause.
pub fn is_within(time: Timestamp, limit: SignedDuration) -> bool {
    (SignedDuration::ZERO..limit).contains(&Timestamp::now().duration_since(time))
}

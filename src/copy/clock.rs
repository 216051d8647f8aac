//! Tells from which time on we must ask for changes, although sevDesk's clock and ours may differ by any amount.

use jiff::{SignedDuration, Timestamp};

/// A change may become visible some time after it got its time stamp.
const MARGIN: SignedDuration = SignedDuration::from_secs(10);

#[derive(Default)]
pub struct SevdeskClock {
    /// The latest time stamp on any row, and what our own clock said when we first saw it.
    newest: Option<(Timestamp, Timestamp)>,
}

impl SevdeskClock {
    pub fn observe(&mut self, stamp: Timestamp, now: Timestamp) {
        if self.newest.is_none_or(|(newest, _)| stamp > newest) {
            self.newest = Some((stamp, now));
        }
    }

    /// What sevDesk's clock probably said at this time of ours.
    pub fn estimate(&self, time: Timestamp) -> Timestamp {
        self.newest.map_or(time, |(stamp, _)| stamp.max(time))
    }

    /// Returns a time such that every change that a read may have missed has that stamp or a later one. `began` is when
    /// the read began, by our clock.
    pub fn mark_for(&self, began: Timestamp) -> Timestamp {
        let Some((stamp, seen)) = self.newest else { return Timestamp::UNIX_EPOCH };
        // We know only that sevDesk's clock has passed the stamp, so the mark goes no further than a second beyond it.
        let shift = (began.duration_since(seen) - MARGIN).min(SignedDuration::from_secs(1));
        // Our own clock keeps a row with a stamp in the future from hiding all changes.
        stamp.checked_add(shift).unwrap_or(stamp).min(began - MARGIN)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mark_lies_before_every_change_that_a_read_may_have_missed() {
        let at = |second| Timestamp::from_second(second).expect("a time");
        for (case, stamp, seen, began, mark) in [
            ("the row changed during the read", 5030, 5030, 5000, 4990),
            ("our clock is an hour ahead", 1430, 5030, 5000, 1390),
            ("our clock is an hour behind", 8630, 5030, 5000, 4990),
            ("nothing has changed for long", 1000, 4000, 5000, 1001),
        ] {
            let mut clock = SevdeskClock::default();
            clock.observe(at(stamp), at(seen));
            clock.observe(at(stamp - 1), at(seen + 1));
            assert_eq!(clock.mark_for(at(began)), at(mark), "{case}");
        }
    }
}

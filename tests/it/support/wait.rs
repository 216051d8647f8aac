//! Waits for something that another process does.

use std::time::{Duration, Instant};

/// Only a failing test waits this long.
const MAX_WAIT: Duration = Duration::from_secs(60);

#[track_caller]
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(started.elapsed() < MAX_WAIT, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

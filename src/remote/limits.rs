//! How often anybody may ask.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::gate::Visitor;
use crate::sync::lock;

const MINUTE: Duration = Duration::from_secs(60);
pub const SIGN_IN_WINDOW: Duration = Duration::from_secs(15 * 60);
/// Bounds the memory. Beyond it, newcomers wait for the next window.
const MOST_KEYS: usize = 50_000;

pub struct Limits {
    pub by_grant: Allowance<String>,
    pub by_visitor: Allowance<Visitor>,
    pub failed_sign_ins: Allowance<Visitor>,
    /// Each is a rejected request to sevDesk from this server's address.
    pub all_failed_sign_ins: Allowance<()>,
}

impl Limits {
    pub fn new() -> Self {
        Self {
            by_grant: Allowance::new(1200, MINUTE),
            by_visitor: Allowance::new(1200, MINUTE),
            failed_sign_ins: Allowance::new(10, SIGN_IN_WINDOW),
            all_failed_sign_ins: Allowance::new(200, SIGN_IN_WINDOW),
        }
    }
}

pub struct Allowance<Key> {
    most: u32,
    window: Duration,
    used: Mutex<(Instant, HashMap<Key, u32>)>,
}

impl<Key: Clone + Eq + Hash> Allowance<Key> {
    fn new(most: u32, window: Duration) -> Self {
        Self { most, window, used: Mutex::new((Instant::now(), HashMap::new())) }
    }

    /// False if nothing is left in this window.
    pub fn take(&self, key: &Key) -> bool {
        let (began, used) = &mut *lock(&self.used);
        if began.elapsed() >= self.window {
            (*began, *used) = (Instant::now(), HashMap::new());
        }
        if used.len() >= MOST_KEYS && !used.contains_key(key) {
            return false;
        }
        let count = used.entry(key.clone()).or_default();
        let is_left = *count < self.most;
        *count += u32::from(is_left);
        is_left
    }

    pub fn give_back(&self, key: &Key) {
        lock(&self.used).1.entry(key.clone()).and_modify(|count| *count = count.saturating_sub(1));
    }
}

pub fn too_many() -> Response {
    (StatusCode::TOO_MANY_REQUESTS, [(header::RETRY_AFTER, "60")], "Too many requests. Wait a minute.\n")
        .into_response()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_has_its_own_allowance_until_the_window_ends() {
        let allowance = Allowance::new(2, MINUTE);
        assert_eq!([1, 1, 1, 2].map(|key| allowance.take(&key)), [true, true, false, true]);
        allowance.give_back(&1);
        assert_eq!([1, 1].map(|key| allowance.take(&key)), [true, false]);
        assert_eq!(
            [(); 3].map({
                let always_new = Allowance::new(1, Duration::ZERO);
                move |key| always_new.take(&key)
            }),
            [true; 3]
        );
    }
}

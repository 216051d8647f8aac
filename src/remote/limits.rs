//! The rate limits of the server.

use std::collections::HashMap;
use std::hash::Hash;
use std::net::IpAddr;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::language::Language;
use crate::sync::lock;

const MINUTE: Duration = Duration::from_secs(60);
const SIGN_IN_WINDOW: Duration = Duration::from_secs(15 * 60);
/// Limits the memory that is used. When this many keys are known, new ones are refused until the next window.
const MAX_KEYS: usize = 50_000;

pub struct RateLimits {
    pub by_grant: RateLimit<String>,
    pub by_visitor: RateLimit<IpAddr>,
    pub failed_sign_ins: RateLimit<IpAddr>,
    /// Failed sign-ins are also limited in total, because each is a rejected request to sevDesk
    /// from this server's address.
    pub all_failed_sign_ins: RateLimit<()>,
}

impl RateLimits {
    pub fn new() -> Self {
        Self {
            by_grant: RateLimit::new(1200, MINUTE),
            by_visitor: RateLimit::new(1200, MINUTE),
            failed_sign_ins: RateLimit::new(10, SIGN_IN_WINDOW),
            all_failed_sign_ins: RateLimit::new(200, SIGN_IN_WINDOW),
        }
    }
}

pub struct RateLimit<Key> {
    max_uses: u32,
    window: Duration,
    used: Mutex<(Instant, HashMap<Key, u32>)>,
}

impl<Key: Clone + Eq + Hash> RateLimit<Key> {
    fn new(max_uses: u32, window: Duration) -> Self {
        Self { max_uses, window, used: Mutex::new((Instant::now(), HashMap::new())) }
    }

    /// Counts one use. Returns false if the key has none left in this window.
    pub fn take(&self, key: &Key) -> bool {
        let (began, used) = &mut *lock(&self.used);
        if began.elapsed() >= self.window {
            (*began, *used) = (Instant::now(), HashMap::new());
        }
        if used.len() >= MAX_KEYS && !used.contains_key(key) {
            return false;
        }
        let count = used.entry(key.clone()).or_default();
        if *count >= self.max_uses {
            return false;
        }
        *count += 1;
        true
    }

    pub fn give_back(&self, key: &Key) {
        lock(&self.used).1.entry(key.clone()).and_modify(|count| *count = count.saturating_sub(1));
    }
}

pub fn too_many_requests(language: Language) -> Response {
    let text = language.pick("Too many requests. Wait a minute.\n", "Zu viele Anfragen. Warten Sie eine Minute.\n");
    (StatusCode::TOO_MANY_REQUESTS, [(header::RETRY_AFTER, "60")], text).into_response()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_has_its_own_allowance_until_the_window_ends() {
        let limit = RateLimit::new(2, MINUTE);
        assert_eq!([1, 1, 1, 2].map(|key| limit.take(&key)), [true, true, false, true]);
        limit.give_back(&1);
        assert_eq!([1, 1].map(|key| limit.take(&key)), [true, false]);
        assert_eq!(
            [(); 3].map({
                let always_new = RateLimit::new(1, Duration::ZERO);
                move |key| always_new.take(&key)
            }),
            [true; 3]
        );
    }
}

//! Remembers which of the tokens that users entered sevDesk has rejected. It blocks tokens that keep failing.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::sevdesk::Token;
use crate::sync::lock;

/// After this many rejections, a token is sent only once in each interval.
const QUICK_ATTEMPTS: usize = 3;
const ATTEMPT_INTERVAL: Duration = Duration::from_secs(60);
const RETENTION: Duration = Duration::from_secs(15 * 60);

/// For the hash of each token, how often it was rejected and when last.
#[derive(Default)]
pub struct RejectedTokens(Mutex<HashMap<String, (usize, Instant)>>);

impl RejectedTokens {
    pub fn add(&self, token: &Token) {
        let mut rejected = lock(&self.0);
        rejected.retain(|_, (_, last)| last.elapsed() < RETENTION);
        let (count, last) = rejected.entry(token.fingerprint()).or_insert((0, Instant::now()));
        (*count, *last) = (*count + 1, Instant::now());
    }

    pub fn contains(&self, token: &Token) -> bool {
        lock(&self.0).get(&token.fingerprint()).is_some_and(|(_, last)| last.elapsed() < RETENTION)
    }

    pub fn must_wait(&self, token: &Token) -> bool {
        let earlier = lock(&self.0).get(&token.fingerprint()).copied();
        earlier.is_some_and(|(count, last)| count >= QUICK_ATTEMPTS && last.elapsed() < ATTEMPT_INTERVAL)
    }
}

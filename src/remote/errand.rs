//! Work that a page would like to have done, but must not hang on when sevDesk does.

use std::sync::Mutex;
use std::time::Duration;

use tokio::task::AbortHandle;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::sync::lock;

#[derive(Default)]
pub struct Errand(Mutex<Option<Run>>);

struct Run {
    task: AbortHandle,
    has_ended: CancellationToken,
    awaited_until: Instant,
}

impl Errand {
    /// Starts `work` in the background, in place of any that is still running.
    pub fn start(&self, patience: Duration, work: impl Future<Output = ()> + Send + 'static) {
        let has_ended = CancellationToken::new();
        let end = has_ended.clone().drop_guard();
        let task = tokio::spawn(async move {
            let _end = end;
            work.await;
        });
        let run = Run { task: task.abort_handle(), has_ended, awaited_until: Instant::now() + patience };
        if let Some(earlier) = lock(&self.0).replace(run) {
            earlier.task.abort();
        }
    }

    pub fn is_running(&self) -> bool {
        lock(&self.0).as_ref().is_some_and(|run| !run.has_ended.is_cancelled())
    }

    /// Waits until the work has ended or its patience has run out. That counts from the start, so work that hangs
    /// holds up only the first pages.
    pub async fn wait(&self) {
        let run = lock(&self.0).as_ref().map(|run| (run.awaited_until, run.has_ended.clone()));
        if let Some((limit, has_ended)) = run {
            let _ = tokio::time::timeout_at(limit, has_ended.cancelled()).await;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn work_is_awaited_unless_it_hangs() {
        let errand = Errand::default();
        errand.start(Duration::from_millis(1), std::future::pending());
        errand.wait().await;
        assert!(errand.is_running());
        errand.start(Duration::from_secs(600), tokio::time::sleep(Duration::from_millis(20)));
        errand.wait().await;
        assert!(!errand.is_running());
    }
}

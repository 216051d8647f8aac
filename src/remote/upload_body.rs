//! Limits the size of an upload, and how long it may take.

use std::time::Duration;

use axum::BoxError;
use axum::body::{Body, Bytes};
use futures_util::{Stream, StreamExt, stream};
use tokio::time::timeout;

pub const MAX_REQUEST_BYTES: usize = 100 << 20;
/// The largest upload fits into this on a line of 256 kbit/s.
pub const UPLOAD_TIMEOUT: Duration = Duration::from_secs(3600);
const MAX_SILENCE: Duration = Duration::from_secs(30);

/// The silence counts only while the body is being read, and so not while an upload waits for its turn.
pub fn failing_when_stalled(body: Body) -> impl Stream<Item = Result<Bytes, BoxError>> {
    let chunks = stream::try_unfold(body.into_data_stream(), |mut chunks| async move {
        Ok(timeout(MAX_SILENCE, chunks.next()).await?.transpose()?.map(|chunk| (chunk, chunks)))
    });
    chunks.fuse()
}

/// Reads an upload that is refused. A browser that cannot send all of it shows an error of its own in place of our
/// page.
pub async fn discard(body: Body) {
    let (mut chunks, mut bytes) = (body.into_data_stream(), 0);
    let read_all = async {
        while bytes <= MAX_REQUEST_BYTES
            && let Some(Ok(chunk)) = chunks.next().await
        {
            bytes += chunk.len();
        }
    };
    let _ = timeout(UPLOAD_TIMEOUT, read_all).await;
}

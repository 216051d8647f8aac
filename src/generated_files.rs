//! Keeps the files that are generated and committed up to date. Only tests use it.

use std::fs;
use std::path::Path;

/// Its filter picks the tests that write the files, so each of them has `generated` in its name.
pub const RENEW_COMMAND: &str = "UPDATE_GENERATED=1 INSTA_UPDATE=always cargo test generated";

/// Reads a file when the test runs. With `include_str!`, a test would miss what an earlier test has just rewritten.
pub fn read(relative: &str) -> String {
    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(relative));
    text.unwrap_or_else(|error| panic!("{relative}: {error}"))
}

/// Fails if the committed file differs from `current`. Under `UPDATE_GENERATED=1` it rewrites the file first.
pub fn assert_current(relative: &str, current: &str) {
    if std::env::var_os("UPDATE_GENERATED").is_some_and(|value| value == "1") {
        fs::write(Path::new(env!("CARGO_MANIFEST_DIR")).join(relative), current).expect("a writable checkout");
    }
    assert!(read(relative) == current, "{relative} is stale; run `{RENEW_COMMAND}`");
}

//! Finds third-party test data, which lives beside the checkout and not in it.

use std::io::Write;
use std::path::{Path, PathBuf};

/// Returns the path of the data. If it is missing, this prints `SKIPPED` and returns `None`, or panics under CI.
pub fn shared(relative: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(relative);
    if path.exists() {
        return Some(path);
    }
    assert!(std::env::var("CI").as_deref() != Ok("true"), "{} is missing", path.display());
    // `eprintln!` would be swallowed with the output of a passing test.
    let _ = writeln!(std::io::stderr(), "SKIPPED: {} is missing", path.display());
    None
}

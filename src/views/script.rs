//! The script of every view: the files of `script/`, joined in the order in which they run.

/// The files are classic scripts that share one scope, so the page needs no build step and no module loader.
pub const SCRIPT: &str = concat!(include_str!("script/start.js"));

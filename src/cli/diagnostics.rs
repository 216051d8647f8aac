//! Writes a small log for support staff, because MCP clients hide what a server writes to stderr.
//!
//! It takes only this crate's own events, which name tools and kinds of failure and nothing from
//! the sevDesk account. Libraries log whole requests, so they are left out.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::PathBuf;

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

use crate::settings::{self, Settings};
use crate::{private_file, tools};

/// A log of this size replaces the one older file, so about twice as much is kept.
const MAX_LOG_BYTES: u64 = 256 * 1024;

pub fn start(settings: &Settings) {
    let Some(path) = settings::data_dir().map(|folder| folder.join("diagnostic.log")) else { return };
    let lines = tracing_subscriber::fmt::layer().with_target(false).with_writer(move || RotatingLog(path.clone()));
    tracing_subscriber::registry()
        .with(lines)
        .with(Targets::new().with_target(env!("CARGO_CRATE_NAME"), Level::INFO))
        .init();
    // A panic's message may quote what was being read, so only its place is logged.
    let print_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        tracing::error!(at = panic.location().map(ToString::to_string), "panic");
        print_panic(panic);
    }));
    tracing::info!(
        build = tools::build_description(),
        extension = settings.in_extension,
        practice = settings.practice,
        bad_settings = settings.problems.len() + settings.notices.len(),
        "started"
    );
}

/// Opens the file for each line, so that all running servers follow a rotation.
struct RotatingLog(PathBuf);

impl Write for RotatingLog {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.0.metadata().is_ok_and(|file| file.len() >= MAX_LOG_BYTES) {
            let _ = std::fs::rename(&self.0, self.0.with_extension("old.log"));
        }
        let line_of_this_server = [format!("[{}] ", std::process::id()).as_bytes(), line].concat();
        // A log that cannot be written must not disturb the work. `doctor` reports the folder.
        let _ = private_file::open(&self.0, OpenOptions::new().append(true).create(true))
            .and_then(|mut file| file.write_all(&line_of_this_server));
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

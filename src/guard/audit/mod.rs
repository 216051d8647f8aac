//! The audit log: what was asked, who approved it, and what became of it.

mod chain;
mod event;
mod history;

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde_json::{Map, Value};

pub use chain::verify;
pub(super) use event::{CallLog, Event};
pub use event::{FileEvent, Transfer};
pub use history::{History, HistoryEntry};

use crate::books::ReferenceId;
use crate::error::{Error, Result};
use crate::settings::remote::GrantLabel;
use crate::sync::lock;

/// Enough to answer "what did you just do?" when no log is kept.
const LINES_IN_MEMORY: usize = 500;

pub struct AuditLog {
    path: Option<PathBuf>,
    grant: Option<GrantLabel>,
    unlogged: Mutex<VecDeque<String>>,
}

impl AuditLog {
    pub fn new(path: Option<PathBuf>, grant: Option<GrantLabel>) -> Self {
        Self { path, grant, unlogged: Mutex::default() }
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Makes sure that a line could be written, and names the first break in the chain.
    pub fn check_health(&self) -> io::Result<Option<usize>> {
        let Some(path) = &self.path else { return Ok(None) };
        drop(chain::open_locked(path)?);
        Ok(verify(path)?.first_break)
    }

    /// With `only`, nothing of any other account is kept.
    pub fn history(&self, only: Option<ReferenceId>) -> Result<History> {
        let Some(path) = &self.path else {
            return Ok(History::of(only, lock(&self.unlogged).iter().map(|line| line.clone().into_bytes())));
        };
        match History::read(path, only) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(History::default()),
            history => history
                .map_err(|error| Error::internal(format!("The audit log {} cannot be read: {error}.", path.display()))),
        }
    }

    fn append(&self, line: Map<String, Value>) -> Result<()> {
        let Some(path) = &self.path else {
            let mut lines = lock(&self.unlogged);
            lines.push_back(Value::Object(line).to_string());
            if lines.len() > LINES_IN_MEMORY {
                lines.pop_front();
            }
            return Ok(());
        };
        chain::append(path, line).map_err(|error| {
            tracing::warn!(kind = %error.kind(), "the audit log could not be written");
            Error::internal(format!(
                "The audit log {} cannot be written: {error}. Nothing is sent without it. The user must make that file \
                 writable.",
                path.display()
            ))
        })
    }
}

/// Calls `each` with every line and its number. A torn line need not be text.
fn for_each_line(path: &Path, mut each: impl FnMut(usize, &[u8])) -> io::Result<()> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let file = std::fs::File::open(path)?;
    // Where locks are mandatory, a writer would otherwise make the read fail half-way.
    chain::wait_for_lock(|| file.try_lock_shared())?;
    for (index, line) in io::BufReader::new(&file).split(b'\n').enumerate() {
        each(index + 1, &line?);
    }
    Ok(())
}

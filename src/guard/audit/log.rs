//! The audit log as a whole: it appends lines to the file, or keeps the latest in memory if there is no file.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use jiff::Timestamp;
use serde_json::{Map, Value, json};
use tokio::sync::oneshot;
use tokio::task::spawn_blocking;

use super::chain::{self, verify};
use super::event::{FileEvent, Transfer};
use super::lines::Snapshot;
use super::newest::{NewestEntries, Selection};
use crate::error::{Error, Result};
use crate::settings::remote::GrantLabel;
use crate::sync::lock;

/// The version changes only when a field is removed or changes its meaning.
const FORMAT_VERSION: u8 = 1;
/// How many lines are remembered when no log file is kept. They are enough to answer "what did you just do?".
const MAX_LINES_IN_MEMORY: usize = 500;

pub struct AuditLog {
    path: Option<PathBuf>,
    grant: Option<GrantLabel>,
    lines_in_memory: Mutex<VecDeque<String>>,
}

impl AuditLog {
    pub fn new(path: Option<PathBuf>, grant: Option<GrantLabel>) -> Self {
        Self { path, grant, lines_in_memory: Mutex::default() }
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Checks that a line could be written, and returns the number of the first line that breaks the hash chain.
    pub async fn check_health(&self) -> io::Result<Option<usize>> {
        let Some(path) = self.path.clone() else { return Ok(None) };
        let check = move || {
            drop(chain::open_locked(&path)?);
            Ok(verify(&path)?.first_break)
        };
        spawn_blocking(check).await?
    }

    /// Reads on a thread of its own, since a search for an old record may take seconds.
    pub async fn newest_entries(&self, selection: Selection) -> Result<NewestEntries> {
        let (path, in_memory) = (self.path.clone(), lock(&self.lines_in_memory).clone());
        // The reading ends when this call is dropped, and `_call` with it.
        let (sender, _call) = oneshot::channel::<()>();
        let read = move || match path.as_deref().map(Snapshot::open) {
            None => selection.pick_from(in_memory.into_iter().rev().map(|line| Ok(line.into_bytes()))),
            Some(Err(error)) if error.kind() == io::ErrorKind::NotFound => Ok(NewestEntries::default()),
            Some(snapshot) => selection.pick_from(snapshot?.newest_first().take_while(|_| !sender.is_closed())),
        };
        spawn_blocking(read).await.unwrap_or_else(|panic| Err(panic.into())).map_err(|error| {
            let path = self.path().unwrap_or(Path::new("")).display();
            Error::internal(format!("The audit log {path} cannot be read: {error}."))
        })
    }

    pub(super) fn append(&self, line: Map<String, Value>) -> Result<()> {
        let Some(path) = &self.path else {
            let mut lines = lock(&self.lines_in_memory);
            lines.push_back(Value::Object(line).to_string());
            if lines.len() > MAX_LINES_IN_MEMORY {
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

    pub fn record_file(&self, event: FileEvent, transfer: &Transfer) -> Result<()> {
        let mut line = self.start_line(json!(event), &Value::Null);
        line.extend(into_fields(json!(transfer)));
        self.append(line)
    }

    pub(super) fn is_for_grant(&self) -> bool {
        self.grant.is_some()
    }

    /// Returns the fields with which every line begins.
    pub(super) fn start_line(&self, event: Value, known_account: &Value) -> Map<String, Value> {
        let mut line =
            into_fields(json!({"ts": format!("{:.3}", Timestamp::now()), "v": FORMAT_VERSION, "event": event}));
        if let Some(grant) = &self.grant {
            let account = grant.account.map(|account| account.to_string());
            let account = account.as_deref().or(known_account.as_str()).unwrap_or(&grant.id);
            line.extend(into_fields(json!({"account": account, "grant": grant.id})));
        }
        line
    }
}

pub(super) fn into_fields(object: Value) -> Map<String, Value> {
    match object {
        Value::Object(fields) => fields,
        _ => Map::new(),
    }
}

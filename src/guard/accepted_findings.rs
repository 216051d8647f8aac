//! Remembers the findings of the month-end check that the owner has accepted. Each account has a file with one SHA-256
//! hash on each line, so it holds no figure and no name.

use std::collections::HashSet;
use std::io;
use std::path::PathBuf;
use std::sync::Mutex;

use crate::books::ReferenceId;
use crate::digest::sha256_hex;
use crate::error::{Error, Result};
use crate::private_file;
use crate::sync::lock;

pub(super) struct AcceptedFindings {
    /// Without a folder, as in practice, they last as long as the process.
    folder: Option<PathBuf>,
    in_memory: Mutex<String>,
}

/// The accepted findings of one account.
pub struct Acceptances(HashSet<String>);

impl Acceptances {
    pub fn contains(&self, finding_id: &str) -> bool {
        self.0.contains(&sha256_hex(finding_id))
    }
}

impl AcceptedFindings {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, in_memory: Mutex::default() }
    }

    pub fn of_account(&self, account: ReferenceId) -> Result<Acceptances> {
        Ok(Acceptances(self.lines(account)?.split_whitespace().map(str::to_owned).collect()))
    }

    /// The caller must hold the account's lock.
    pub fn add(&self, account: ReferenceId, finding_id: &str) -> Result<()> {
        let lines = format!("{}\n{}", sha256_hex(finding_id), self.lines(account)?);
        match self.file(account) {
            Some(path) => private_file::replace(&path, lines.as_bytes()).map_err(|error| unusable(&error))?,
            None => *lock(&self.in_memory) = lines,
        }
        Ok(())
    }

    fn file(&self, account: ReferenceId) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{account}.accepted")))
    }

    /// A damaged line matches no finding, so that finding is shown again.
    fn lines(&self, account: ReferenceId) -> Result<String> {
        let Some(path) = self.file(account) else { return Ok(lock(&self.in_memory).clone()) };
        match std::fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
            read => Ok(String::from_utf8_lossy(&read.map_err(|error| unusable(&error))?).into_owned()),
        }
    }
}

fn unusable(error: &io::Error) -> Error {
    Error::internal(format!("The file of accepted findings, in the journal's folder, cannot be used: {error}."))
}

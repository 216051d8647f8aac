//! Finds and reads the restrictions files. Nothing is cached, so that a new restriction needs no restart.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::rules::Rules;
use crate::settings::{self, Settings};

const MAX_FILE_BYTES: u64 = 256 * 1024;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// It binds every user and every edition on this computer.
    Machine,
    User,
    /// A bundle or the command line names it. Unlike the others, it must exist.
    Named,
}

pub struct RestrictionFile {
    pub path: PathBuf,
    pub scope: Scope,
    /// Its rules, or the reason why it cannot be used.
    pub rules: Result<Rules, String>,
}

pub(in crate::guard) struct RestrictionFiles {
    places: Vec<(PathBuf, Scope)>,
    write_tools: Vec<&'static str>,
}

impl RestrictionFiles {
    pub fn new(settings: &Settings, write_tools: Vec<&'static str>) -> Self {
        let machine = settings::machine_restrictions_files().into_iter().map(|path| (path, Scope::Machine));
        let usual = machine.chain(settings::user_restrictions_file().map(|path| (path, Scope::User)));
        // Windows Notepad adds `.txt` to the name, and Explorer hides that ending.
        let usual = usual.flat_map(|(path, scope)| [(path.clone(), scope), (path.with_extension("toml.txt"), scope)]);
        let named = settings.restriction_files.iter().map(|path| (path.clone(), Scope::Named));
        Self { places: usual.chain(named).collect(), write_tools }
    }

    /// Returns every file that applies.
    pub fn read(&self) -> Vec<RestrictionFile> {
        let applying = self.places.iter().filter(|(path, scope)| *scope == Scope::Named || may_exist(path));
        let with_rules = |(path, scope): &(PathBuf, Scope)| {
            let rules = read_text(path).and_then(|content| Rules::parse(&content, &self.write_tools));
            RestrictionFile { path: path.clone(), scope: *scope, rules }
        };
        applying.map(with_rules).collect()
    }
}

/// A folder that this user may not look into may hold a file.
fn may_exist(path: &Path) -> bool {
    match path.symlink_metadata() {
        Ok(_) => true,
        Err(error) => !matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory),
    }
}

pub fn read_text(path: &Path) -> Result<String, String> {
    let describe = |error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => "it does not exist".to_owned(),
        io::ErrorKind::InvalidData => "it is not saved as UTF-8; save it again with that encoding".to_owned(),
        _ => format!("it cannot be read ({error})"),
    };
    let metadata = path.metadata().map_err(describe)?;
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
        return Err(format!("it is not a text file of at most {} KiB", MAX_FILE_BYTES / 1024));
    }
    let mut content = String::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES).read_to_string(&mut content))
        .map_err(describe)?;
    Ok(content)
}

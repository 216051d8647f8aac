//! Where this user's folders are, and where this program keeps its files.

use std::path::PathBuf;

/// What [`expand_placeholder`] replaces at the start of a path.
pub const FOLDER_PLACEHOLDERS: [&str; 5] = ["~", "${HOME}", "${DOCUMENTS}", "${DESKTOP}", "${DOWNLOADS}"];

/// The folder for the logs and the record of recent writes. It survives an update or removal of the extension, and
/// Windows does not copy it to the user's other computers.
pub fn data_dir() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join(env!("CARGO_PKG_NAME")))
}

pub fn default_audit_log() -> Option<PathBuf> {
    Some(data_dir()?.join("audit.jsonl"))
}

pub fn default_restrictions_file() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join(env!("CARGO_PKG_NAME")).join("restrictions.toml"))
}

/// Claude Desktop does not expand these placeholders in a panel's default values, so we do.
pub(super) fn expand_placeholder(path: &str) -> PathBuf {
    let in_home = |name| Some(dirs::home_dir()?.join(name));
    let (start, rest) = path.split_once(['/', '\\']).unwrap_or((path, ""));
    let folder = match start {
        "~" | "${HOME}" => dirs::home_dir(),
        "${DOCUMENTS}" => dirs::document_dir().or_else(|| in_home("Documents")),
        "${DESKTOP}" => dirs::desktop_dir().or_else(|| in_home("Desktop")),
        "${DOWNLOADS}" => dirs::download_dir().or_else(|| in_home("Downloads")),
        _ => None,
    };
    match folder {
        Some(folder) => folder.join(rest.trim_start_matches(['/', '\\'])),
        None => PathBuf::from(path),
    }
}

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

pub fn user_restrictions_file() -> Option<PathBuf> {
    dirs::config_dir().map(restrictions_file_in)
}

/// The files that only an administrator can write, and that bind every user of this computer.
pub fn machine_restrictions_files() -> Vec<PathBuf> {
    let folders = machine_folders(std::env::consts::OS, |name| std::env::var(name).ok());
    folders.into_iter().map(PathBuf::from).map(restrictions_file_in).collect()
}

fn restrictions_file_in(folder: PathBuf) -> PathBuf {
    folder.join(env!("CARGO_PKG_NAME")).join("restrictions.toml")
}

fn machine_folders(system: &str, variable: impl Fn(&str) -> Option<String>) -> Vec<String> {
    match system {
        "macos" => vec!["/Library/Application Support".to_owned()],
        // Claude Desktop does not pass `ProgramData` on, and a user can set any variable. So the usual folder is always
        // read, and the variables can only add to it.
        "windows" => {
            let mut folders = vec![r"C:\ProgramData".to_owned()];
            let on_system_drive = variable("SystemDrive").map(|drive| format!(r"{drive}\ProgramData"));
            for folder in on_system_drive.into_iter().chain(variable("ProgramData")) {
                if !folder.is_empty() && !folders.iter().any(|known| known.eq_ignore_ascii_case(&folder)) {
                    folders.push(folder);
                }
            }
            folders
        }
        _ => vec!["/etc".to_owned()],
    }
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

#[cfg(test)]
mod tests {
    use super::machine_folders;

    #[test]
    fn no_variable_takes_the_machines_folder_away() {
        let on = |system, drive: &str, data: Option<&str>| {
            machine_folders(system, |name| if name == "SystemDrive" { Some(drive) } else { data }.map(str::to_owned))
        };
        assert_eq!(on("windows", "C:", None), [r"C:\ProgramData"]);
        assert_eq!(on("windows", "c:", Some(r"C:\PROGRAMDATA")), [r"C:\ProgramData"]);
        assert_eq!(on("windows", "D:", Some(r"E:\Leer")), [r"C:\ProgramData", r"D:\ProgramData", r"E:\Leer"]);
        assert_eq!(on("macos", "D:", Some("/tmp")), ["/Library/Application Support"]);
        assert_eq!(on("linux", "D:", Some("/tmp")), ["/etc"]);
    }
}

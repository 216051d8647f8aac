//! Resolves a path as it was typed to a real path inside a receipt folder.

use std::ffi::OsStr;
use std::io;
use std::path::{Component, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::read::cannot_read;
use super::root::Root;
use crate::books::text;
use crate::error::{Error, OrAbsent, Result};

/// Returns the folder, and the path inside it without links and `..`.
pub fn resolve<'a>(roots: &'a [Root], typed: &Path) -> Result<(&'a Root, PathBuf)> {
    if typed.as_os_str().is_empty() {
        return Err(Error::validation("`file` is empty. Give the path of a file in a receipt folder."));
    }
    let candidates: Vec<_> = roots.iter().filter_map(|root| Some((root, relative_to(root, typed)?))).collect();
    if candidates.is_empty() {
        return Err(outside());
    }
    let mut found = Vec::new();
    for (root, relative) in candidates {
        found.extend(follow(&root.real, relative).or_absent()?.map(|inside| (root, inside)));
    }
    // One folder may lie in another. The outermost is the one that listings name.
    found.sort_by_key(|(root, _)| root.real.components().count());
    found.dedup_by_key(|(root, inside)| root.real.join(inside));
    if found.len() > 1 {
        return Err(Error::validation("Several receipt folders hold a file of this name. Give its full path."));
    }
    found.pop().ok_or_else(no_such_file)
}

/// Compares only the names and does not touch the file system. On Windows, merely looking at an untrusted path can log
/// in to somebody else's server.
fn relative_to<'a>(root: &Root, typed: &'a Path) -> Option<&'a Path> {
    if typed.is_relative() {
        return Some(typed);
    }
    [&root.configured, &root.real].into_iter().find_map(|folder| {
        let mut rest = typed.components();
        let same = |component: Component| {
            rest.next()
                .is_some_and(|typed| comparable_name(typed.as_os_str()) == comparable_name(component.as_os_str()))
        };
        folder.components().all(same).then_some(rest.as_path())
    })
}

fn follow(root: &Path, relative: &Path) -> Result<PathBuf> {
    let mut path = root.to_owned();
    for component in relative.components() {
        path = match component {
            Component::CurDir => continue,
            Component::ParentDir => path.parent().ok_or_else(outside)?.to_owned(),
            Component::Normal(name) => without_link(entry(&path, name)?)?,
            Component::RootDir | Component::Prefix(_) => return Err(outside()),
        };
        // This is checked after every step, so that no error reveals what exists outside the folder.
        if !path.starts_with(root) {
            return Err(outside());
        }
    }
    path.strip_prefix(root).map(Path::to_owned).map_err(|_| outside())
}

fn without_link(path: PathBuf) -> Result<PathBuf> {
    if path.is_symlink() { path.canonicalize().map_err(|_| outside()) } else { Ok(path) }
}

/// The entry of this name, or else the only one whose name looks the same.
fn entry(folder: &Path, name: &OsStr) -> Result<PathBuf> {
    let exact = folder.join(name);
    if exact.symlink_metadata().is_ok() {
        return Ok(exact);
    }
    let entries = folder.read_dir().map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => no_such_file(),
        _ => cannot_read(cause),
    })?;
    let wanted = comparable_name(name);
    let mut alike = entries.flatten().filter(|entry| comparable_name(&entry.file_name()) == wanted);
    match (alike.next(), alike.next()) {
        (Some(entry), None) => Ok(entry.path()),
        (None, _) => Err(no_such_file()),
        _ => Err(Error::validation("Several names in this folder look like this one. The user can rename one.")),
    }
}

/// The form in which names are compared. A Mac stores `ä` as two characters where a keyboard types one, and our results
/// show names without their hidden characters.
fn comparable_name(name: &OsStr) -> String {
    text::strip_hidden(&name.to_string_lossy()).trim().to_lowercase().nfc().collect()
}

fn no_such_file() -> Error {
    Error::not_found("There is no such file in the receipt folders. sevdesk_receipts_list shows what they hold.")
}

fn outside() -> Error {
    Error::forbidden(
        "This path, or a link on it, does not stay inside a receipt folder. Only the user can put the file there. Do \
         not work around it.",
    )
}

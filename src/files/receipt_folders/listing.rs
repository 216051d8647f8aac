//! Lists the files in the receipt folders and below them.

use std::collections::VecDeque;
use std::io;
use std::path::{Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::{Dir, DirEntry};

use super::root::Root;
use crate::files::{ListedFile, ReceiptListing};

/// The listing needs a limit, because a user may choose their whole home folder.
const MAX_ENTRIES: usize = 20_000;
/// Windows hides these by an attribute, which is lost when they are copied.
const SYSTEM_FILES: [&str; 2] = ["desktop.ini", "thumbs.db"];

/// `configured_count` includes the folders that cannot be reached, which are reported as unreadable.
pub fn list(roots: &[Root], configured_count: usize) -> ReceiptListing {
    let mut walk = Walk { unreadable: configured_count - roots.len(), ..Walk::default() };
    walk.waiting.extend(outermost(roots).map(|root| (root, PathBuf::new())));
    // Folders are read level by level, so that the limit leaves out the deepest files first.
    while walk.entries <= MAX_ENTRIES
        && let Some((root, inside)) = walk.waiting.pop_front()
    {
        if walk.read_folder(root, &inside).is_err() {
            walk.unreadable += 1;
        }
    }
    walk.files.sort_by(|one, other| one.path.cmp(&other.path));
    ReceiptListing { gaps: walk.gaps(), files: walk.files, upload_link: None }
}

/// A folder that is set twice, or lies in another, is listed once.
fn outermost(roots: &[Root]) -> impl Iterator<Item = &Root> {
    let is_covered = |index: usize, root: &Root| {
        let mut others = roots.iter().enumerate();
        others.any(|(at, other)| root.real.starts_with(&other.real) && (root.real != other.real || at < index))
    };
    roots.iter().enumerate().filter(move |(index, root)| !is_covered(*index, root)).map(|(_, root)| root)
}

#[derive(Default)]
struct Walk<'a> {
    waiting: VecDeque<(&'a Root, PathBuf)>,
    files: Vec<ListedFile>,
    entries: usize,
    unreadable: usize,
    irregular: usize,
}

impl<'a> Walk<'a> {
    fn read_folder(&mut self, root: &'a Root, inside: &Path) -> io::Result<()> {
        let entries = Dir::open_ambient_dir(&root.real, ambient_authority())?.read_dir(Path::new(".").join(inside))?;
        for entry in entries.take(MAX_ENTRIES + 1 - self.entries) {
            self.entries += 1;
            let entry = entry?;
            if is_hidden(&entry) {
                continue;
            }
            let path = inside.join(entry.file_name());
            match entry.metadata() {
                Ok(found) if found.is_dir() => self.waiting.push_back((root, path)),
                Ok(found) if found.is_file() => self.files.push(ListedFile {
                    path: root.display_path(&path),
                    name: None,
                    bytes: found.len(),
                    modified: found.modified().ok().and_then(|time| time.into_std().try_into().ok()),
                }),
                Ok(_) => self.irregular += 1,
                Err(_) => self.unreadable += 1,
            }
        }
        Ok(())
    }

    fn gaps(&self) -> Vec<String> {
        let Self { entries, unreadable, irregular, .. } = *self;
        let mut gaps = Vec::new();
        if entries > MAX_ENTRIES {
            gaps.push(format!(
                "The listing stopped after {MAX_ENTRIES} entries. The user can choose a smaller folder."
            ));
        }
        if unreadable > 0 {
            gaps.push(format!("Folders or files that could not be read are left out: {unreadable}."));
        }
        if irregular > 0 {
            gaps.push(format!("Links and other entries that are not files are left out: {irregular}."));
        }
        gaps
    }
}

fn is_hidden(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    name.starts_with('.') || name.starts_with("~$") || SYSTEM_FILES.contains(&name.as_str())
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;

    use super::*;
    use crate::files::{ReceiptFolders, ReceiptSource};

    #[tokio::test]
    async fn each_visible_file_is_listed_once_by_a_path_that_opens_it() {
        let home = tempfile::tempdir().expect("a folder");
        let root = home.path().join("Belege");
        for file in ["b.xml", "2026/März/a.XML", ".hidden.xml", ".git/c.xml", "Thumbs.db"] {
            let path = root.join(file);
            fs::create_dir_all(path.parent().expect("a parent")).expect("a folder");
            fs::write(path, "<a/>").expect("a file");
        }
        std::os::unix::fs::symlink(home.path(), root.join("loop")).expect("a link");
        let several = [root.join("2026"), root.clone(), root.clone(), home.path().join("gone")];
        for (set, prefix, gaps) in [(&several[1..2], Path::new(""), 1), (&several[..], &root, 2)] {
            let folders = ReceiptFolders::new(set);
            let listing = folders.list().await.expect("a listing");
            let paths: Vec<&Path> = listing.files.iter().map(|file| Path::new(&file.path)).collect();
            assert_eq!(paths, [prefix.join("2026/März/a.XML"), prefix.join("b.xml")]);
            assert_eq!(listing.gaps.len(), gaps, "{:?}", listing.gaps);
            for file in &listing.files {
                assert!(file.bytes == 4 && file.modified.is_some());
                assert_eq!(folders.open(&file.path).await.expect("a receipt").path, file.path);
            }
        }
    }
}

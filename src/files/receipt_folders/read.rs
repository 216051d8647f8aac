//! Reads one regular file of a known type, and nothing outside its folder.

use std::io::{self, Read};
use std::path::Path;

use cap_std::ambient_authority;
use cap_std::fs::{Dir, Metadata, OpenOptions};

use crate::books::TypedFile;
use crate::error::{Error, Result};

pub const MAX_RECEIPT_MIB: u64 = 20;
const MAX_RECEIPT_BYTES: u64 = MAX_RECEIPT_MIB << 20;

/// Opening through `Dir` keeps the read inside `root`, even if a component of the path has become a link since it was
/// checked.
pub fn file(root: &Path, inside: &Path) -> Result<TypedFile> {
    let folder = Dir::open_ambient_dir(root, ambient_authority()).map_err(cannot_read)?;
    let path = Path::new(".").join(inside);
    // The file is checked before it is opened, since opening a device or a pipe has effects. What was opened is checked
    // again.
    checked_size(&folder.metadata(&path).map_err(cannot_read)?)?;
    let file = folder.open_with(&path, &non_blocking_options()).map_err(cannot_read)?;
    let size = checked_size(&file.metadata().map_err(cannot_read)?)?;
    let mut content = Vec::with_capacity(size as usize);
    file.take(MAX_RECEIPT_BYTES + 1).read_to_end(&mut content).map_err(cannot_read)?;
    within_limit(content.len() as u64)?;
    let refusal = why_not_a_receipt(&content);
    TypedFile::from_content(content).ok_or_else(|| Error::validation(refusal))
}

/// Opening a named pipe would otherwise wait for a writer.
fn non_blocking_options() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.read(true);
    #[cfg(unix)]
    cap_std::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    options
}

fn checked_size(metadata: &Metadata) -> Result<u64> {
    if metadata.is_dir() {
        Err(Error::validation("This is a folder. Name a file in it; sevdesk_receipts_list shows them."))
    } else if !metadata.is_file() {
        Err(Error::validation("This is not a regular file, but a named pipe, socket or device. Choose another."))
    } else {
        within_limit(metadata.len())
    }
}

fn within_limit(bytes: u64) -> Result<u64> {
    if bytes > MAX_RECEIPT_BYTES {
        return Err(Error::validation(format!(
            "This file is larger than {MAX_RECEIPT_MIB} MiB. The user can scan or export it at a lower resolution."
        )));
    }
    Ok(bytes)
}

fn why_not_a_receipt(content: &[u8]) -> &'static str {
    match content.get(4..12) {
        _ if content.is_empty() => {
            "This file is empty. If it is still being downloaded or synced, try again later; else the user can save it \
             anew."
        }
        Some(b"ftypheic" | b"ftypheix" | b"ftyphevc" | b"ftypheim" | b"ftypheis" | b"ftypmif1" | b"ftypmsf1") => {
            "This is a HEIC photo, which cannot be read. The user can export it as JPEG; on an iPhone, Settings, \
             Camera, Formats, Most Compatible avoids HEIC."
        }
        _ => "By its content, this file is not a PDF, PNG, JPEG or XML. The user can export it as a PDF.",
    }
}

pub fn cannot_read(cause: io::Error) -> Error {
    Error::forbidden(
        "The file could not be read. The user can check that this app may read it, and that no other program has it \
         locked.",
    )
    .with_detail(cause.to_string())
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_link_put_in_place_after_the_check_is_not_followed_out() {
        let home = tempfile::tempdir().expect("a folder");
        let root = home.path().join("receipts");
        fs::create_dir(&root).expect("a folder");
        for folder in [home.path(), &root] {
            fs::write(folder.join("a.xml"), "<a/>").expect("a file");
        }
        symlink("../a.xml", root.join("file.xml")).expect("a link");
        symlink(home.path(), root.join("folder")).expect("a link");
        assert!(file(&root, Path::new("a.xml")).is_ok());
        for swapped in ["file.xml", "folder/a.xml"] {
            assert!(file(&root, Path::new(swapped)).is_err(), "{swapped}");
        }
    }
}

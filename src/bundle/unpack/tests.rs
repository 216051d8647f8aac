//! Tests that unsafe and damaged archives are refused.

use std::io::Write;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;
use crate::bundle::BundleContents;

fn zip_with(add: impl FnOnce(&mut ZipWriter<Cursor<Vec<u8>>>) -> zip::result::ZipResult<()>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    add(&mut zip).expect("the entries are added");
    zip.start_file("manifest.json", SimpleFileOptions::default()).expect("an entry");
    zip.write_all(b"{}").expect("its content");
    zip.finish().expect("a zip").into_inner()
}

fn zip_of<N: AsRef<str>>(names: &[N], content: &[u8]) -> Vec<u8> {
    zip_with(|zip| {
        names.iter().try_for_each(|name| {
            zip.start_file(name.as_ref(), SimpleFileOptions::default())?;
            Ok(zip.write_all(content)?)
        })
    })
}

/// Changes the first `count` occurrences. A name or size occurs twice: in the entry's header and in the directory.
fn replaced(mut file: Vec<u8>, old: &[u8], new: &[u8], count: usize) -> Vec<u8> {
    for _ in 0..count {
        let start = file.windows(old.len()).position(|bytes| bytes == old).expect("the bytes occur");
        file[start..][..new.len()].copy_from_slice(new);
    }
    file
}

fn refusal(file: &[u8]) -> Option<BadArchive> {
    BundleContents::open(file).err()
}

#[test]
fn an_ordinary_archive_opens() {
    let contents = BundleContents::open(&zip_of(&["a/b.txt"], b"text")).expect("it opens");
    assert_eq!(contents.file("a/b.txt"), Some(&b"text"[..]));
}

#[test]
fn every_truncation_is_refused() {
    let file = zip_of(&["a.txt"], b"text");
    for length in 0..file.len() {
        assert_eq!(refusal(&file[..length]), Some(BadArchive::Truncated), "{length}");
    }
}

#[test]
fn entries_that_leave_the_folder_are_refused() {
    for name in ["../a", "a/../../b", "/etc/a", "..\\a", "\\\\server\\a", "C:/a", "C:a"] {
        assert_eq!(refusal(&zip_of(&[name], b"")), Some(BadArchive::LeavesFolder(name.to_owned())));
    }
}

#[test]
fn names_that_systems_read_differently_are_refused() {
    for name in ["./manifest.json", "a//b", "a\\b", "manifest.json.", "MANIFE~1.JSO", "a/NUL.txt", "ü", "a\u{1b}[2J"] {
        assert_eq!(refusal(&zip_of(&[name], b"")), Some(BadArchive::AmbiguousName(printable(name))));
    }
}

#[test]
fn two_entries_for_one_place_are_refused() {
    let twice = replaced(zip_of(&["manifest.jsoX"], b"{}"), b"manifest.jsoX", b"manifest.json", 2);
    for file in [twice, zip_of(&["Manifest.JSON"], b"{}"), zip_of(&["a", "A/b"], b"")] {
        assert_eq!(refusal(&file), Some(BadArchive::Duplicate));
    }
}

#[test]
fn links_and_folders_are_refused() {
    let link = zip_with(|zip| zip.add_symlink("server", "elsewhere", SimpleFileOptions::default()));
    assert_eq!(refusal(&link), Some(BadArchive::Link("server".to_owned())));
    let folder = zip_with(|zip| zip.add_directory("server/", SimpleFileOptions::default()));
    assert_eq!(refusal(&folder), Some(BadArchive::Folder("server/".to_owned())));
}

#[test]
fn bombs_are_refused_by_their_headers() {
    let many: Vec<String> = (0..MAX_ENTRIES).map(|number| number.to_string()).collect();
    for file in [zip_of(&["a"], &vec![0; 2 << 20]), zip_of(&["a", "b", "c"], &vec![0; 1 << 19]), zip_of(&many, b"")] {
        assert_eq!(refusal(&file), Some(BadArchive::ZipBomb));
    }
}

#[test]
fn a_wrongly_declared_size_is_refused() {
    for (size, declared) in [(0x21_4365_u32, 100_u32), (0x21_4365, 0), (0x4365, 0x5000)] {
        let file = replaced(zip_of(&["a"], &vec![0; size as usize]), &size.to_le_bytes(), &declared.to_le_bytes(), 2);
        assert_eq!(refusal(&file), Some(BadArchive::WrongSize("a".to_owned())), "{size} as {declared}");
    }
}

#[test]
fn a_header_that_contradicts_the_directory_is_refused() {
    let file = replaced(zip_of(&["xx/name"], b""), b"xx/name", b"../name", 1);
    assert!(matches!(refusal(&file), Some(BadArchive::Damaged(_))));
}

#[test]
fn a_zip_without_a_manifest_is_no_bundle() {
    let file = replaced(zip_of(&["a"], b""), b"manifest.json", b"manifest.text", 2);
    assert_eq!(refusal(&file), Some(BadArchive::NoManifest));
}

//! Reads a stranger's zip into memory, refusing whatever would be unsafe or ambiguous to install.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::io::{self, Cursor, Read};

use zip::read::{ArchiveOffset, Config};
use zip::{ExtraField, ZipArchive};

use super::envelope::Envelope;
use super::plain_text::printable;

const MOST_ENTRIES: usize = 1000;
const MOST_BYTES: u64 = 1 << 30;
/// Claude Desktop's own limit.
const HIGHEST_RATIO: u64 = 50;
/// Below this, a high ratio does no harm.
const HARMLESS_BYTES: u64 = 1 << 20;
const LONGEST_NAME: usize = 255;

const FILE_TYPE_BITS: u32 = 0o170_000;
const REGULAR_FILE: u32 = 0o100_000;
const OWNER_MAY_EXECUTE: u32 = 0o100;

pub(super) type Files = BTreeMap<String, File>;

pub(super) struct File {
    pub content: Vec<u8>,
    pub is_executable: bool,
}

/// Every text in it is safe to print.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadArchive {
    #[error("it is cut off, or no bundle at all; fetch it again")]
    Truncated,
    #[error("its archive is damaged ({0}); fetch it again")]
    Damaged(String),
    #[error("it would unpack to far more than a bundle can hold, like a zip bomb; do not install it")]
    Bomb,
    #[error("the entry `{0}` is not the size that it declares, like a zip bomb; do not install it")]
    WrongSize(String),
    #[error("two entries would be unpacked to the same place; do not install it")]
    Duplicate,
    #[error("the entry `{0}` is a link or another special file; do not install it")]
    Link(String),
    #[error("the entry `{0}` would be unpacked outside the extension's folder; do not install it")]
    LeavesFolder(String),
    #[error("the entry `{0}` has a name that not every system unpacks the same way; do not install it")]
    AmbiguousName(String),
    #[error("the entry `{0}` is a folder, so the bundle was zipped anew by hand; start from the original")]
    Folder(String),
    #[error("it holds no readable manifest.json, so it is no bundle")]
    NoManifest,
}

type Zip = ZipArchive<Cursor<Vec<u8>>>;

pub(super) fn unpack(envelope: &Envelope) -> Result<Files, BadArchive> {
    if envelope.entries > MOST_ENTRIES {
        return Err(BadArchive::Bomb);
    }
    let from_the_start = Config { archive_offset: ArchiveOffset::Known(0) };
    let mut zip = Zip::with_config(from_the_start, Cursor::new(envelope.zip_without_comment())).map_err(damaged)?;
    if zip.has_duplicate_names() {
        return Err(BadArchive::Duplicate);
    }
    if (zip.len(), zip.central_directory_start()) != (envelope.entries, envelope.directory_start) {
        return Err(damaged("its directory is not the one that its end names"));
    }
    let names = (0..zip.len()).map(|index| checked_name(&mut zip, index)).collect::<Result<Vec<_>, _>>()?;
    check_distinct(&names)?;
    let declared = (0..zip.len()).map(|index| zip.by_index_data(index).map(|entry| u128::from(entry.size())));
    let total = declared.sum::<Result<u128, _>>().map_err(damaged)?;
    if is_bomb(total.try_into().unwrap_or(u64::MAX), envelope.zip.len() as u64) {
        return Err(BadArchive::Bomb);
    }
    zip.validate_header_consistency().map_err(damaged)?;
    names.into_iter().enumerate().map(|(index, name)| read(&mut zip, index, &name).map(|file| (name, file))).collect()
}

fn checked_name(zip: &mut Zip, index: usize) -> Result<String, BadArchive> {
    let entry = zip.by_index_raw(index).map_err(damaged)?;
    let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
    // Some readers follow this field and others the header.
    let has_second_name = entry.extra_data_fields().any(|field| matches!(field, ExtraField::UnicodePath(_)));
    let refusal =
        if name.starts_with(['/', '\\']) || name.contains(':') || name.split(['/', '\\']).any(|part| part == "..") {
            BadArchive::LeavesFolder
        } else if entry.is_dir() {
            BadArchive::Folder
        } else if !matches!(entry.external_attributes() >> 16 & FILE_TYPE_BITS, 0 | REGULAR_FILE) {
            BadArchive::Link
        } else if has_second_name || name.len() > LONGEST_NAME || !name.split('/').all(is_portable) {
            BadArchive::AmbiguousName
        } else if is_bomb(entry.size(), entry.compressed_size()) {
            return Err(BadArchive::Bomb);
        } else {
            return Ok(name);
        };
    Err(refusal(printable(&name)))
}

/// Windows drops a final dot and has aliases with `~`; macOS merges the spellings of an umlaut.
fn is_portable(part: &str) -> bool {
    let stem = part.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let is_device = matches!(
        stem.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    );
    let is_plain = part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-+@ ".contains(&byte));
    is_plain && !is_device && !part.is_empty() && !part.ends_with(['.', ' '])
}

/// Windows and macOS ignore case, and no name can be both a file and a folder.
fn check_distinct(names: &[String]) -> Result<(), BadArchive> {
    let places: BTreeSet<String> = names.iter().map(|name| name.to_ascii_lowercase()).collect();
    let is_inside_a_file = |place: &String| place.match_indices('/').any(|(end, _)| places.contains(&place[..end]));
    if places.len() < names.len() || places.iter().any(is_inside_a_file) {
        return Err(BadArchive::Duplicate);
    }
    Ok(())
}

fn is_bomb(unpacked: u64, packed: u64) -> bool {
    unpacked > packed.saturating_mul(HIGHEST_RATIO).clamp(HARMLESS_BYTES, MOST_BYTES)
}

fn read(zip: &mut Zip, index: usize, name: &str) -> Result<File, BadArchive> {
    let mut entry = zip.by_index(index).map_err(damaged)?;
    let (size, mode) = (entry.size(), entry.unix_mode().unwrap_or_default());
    let mut content = Vec::new();
    entry.by_ref().take(size).read_to_end(&mut content).map_err(damaged)?;
    // Only a read at the end makes the library compare size and checksum.
    match entry.read(&mut [0]) {
        Ok(0) if content.len() as u64 == size => Ok(File { content, is_executable: mode & OWNER_MAY_EXECUTE != 0 }),
        Err(error) if !is_too_long(&error) => Err(damaged(error)),
        _ => Err(BadArchive::WrongSize(printable(name))),
    }
}

/// The library has no error kind for this.
fn is_too_long(error: &io::Error) -> bool {
    error.to_string().contains("larger than its declared")
}

fn damaged(cause: impl Display) -> BadArchive {
    BadArchive::Damaged(printable(&cause.to_string()))
}

#[cfg(test)]
mod tests;

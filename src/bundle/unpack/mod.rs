//! Reads an untrusted zip into memory, and refuses whatever would be unsafe or ambiguous to install.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::io::{self, Cursor, Read};

use zip::read::{ArchiveOffset, Config};
use zip::{ExtraField, ZipArchive};

use super::bad_archive::BadArchive;
use super::plain_text::printable;
use super::trailer::SplitBundle;

const MAX_ENTRIES: usize = 1000;
const MAX_UNPACKED_BYTES: u64 = 1 << 30;
/// This is Claude Desktop's own limit.
const MAX_COMPRESSION_RATIO: u64 = 50;
/// Up to this unpacked size, a high compression ratio does no harm.
const ALWAYS_ALLOWED_BYTES: u64 = 1 << 20;
const MAX_NAME_BYTES: usize = 255;

const FILE_TYPE_BITS: u32 = 0o170_000;
const REGULAR_FILE: u32 = 0o100_000;
const OWNER_MAY_EXECUTE: u32 = 0o100;

pub(super) type UnpackedFiles = BTreeMap<String, UnpackedFile>;

pub(super) struct UnpackedFile {
    pub content: Vec<u8>,
    pub is_executable: bool,
}

type Zip = ZipArchive<Cursor<Vec<u8>>>;

pub(super) fn unpack(bundle: &SplitBundle) -> Result<UnpackedFiles, BadArchive> {
    if bundle.entry_count > MAX_ENTRIES {
        return Err(BadArchive::ZipBomb);
    }
    let from_the_start = Config { archive_offset: ArchiveOffset::Known(0) };
    let mut zip = Zip::with_config(from_the_start, Cursor::new(bundle.zip_without_comment())).map_err(damaged)?;
    if zip.has_duplicate_names() {
        return Err(BadArchive::Duplicate);
    }
    if (zip.len(), zip.central_directory_start()) != (bundle.entry_count, bundle.directory_start) {
        return Err(damaged("its directory is not the one that its end names"));
    }
    let names = (0..zip.len()).map(|index| checked_name(&mut zip, index)).collect::<Result<Vec<_>, _>>()?;
    check_distinct(&names)?;
    let declared = (0..zip.len()).map(|index| zip.by_index_data(index).map(|entry| u128::from(entry.size())));
    let total = declared.sum::<Result<u128, _>>().map_err(damaged)?;
    if is_zip_bomb(total.try_into().unwrap_or(u64::MAX), bundle.zip.len() as u64) {
        return Err(BadArchive::ZipBomb);
    }
    zip.validate_header_consistency().map_err(damaged)?;
    let mut files = UnpackedFiles::new();
    for (index, name) in names.into_iter().enumerate() {
        let file = read(&mut zip, index, &name)?;
        files.insert(name, file);
    }
    Ok(files)
}

fn checked_name(zip: &mut Zip, index: usize) -> Result<String, BadArchive> {
    let entry = zip.by_index_raw(index).map_err(damaged)?;
    let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
    // This extra field gives the entry a second name. Some zip readers use it, and others use the name in the header.
    let has_second_name = entry.extra_data_fields().any(|field| matches!(field, ExtraField::UnicodePath(_)));
    let refusal = if name.starts_with(['/', '\\'])
        || name.contains(':')
        || name.split(['/', '\\']).any(|segment| segment == "..")
    {
        BadArchive::LeavesFolder
    } else if entry.is_dir() {
        BadArchive::Folder
    } else if !matches!(entry.external_attributes() >> 16 & FILE_TYPE_BITS, 0 | REGULAR_FILE) {
        BadArchive::Link
    } else if has_second_name || name.len() > MAX_NAME_BYTES || !name.split('/').all(is_portable) {
        BadArchive::AmbiguousName
    } else if is_zip_bomb(entry.size(), entry.compressed_size()) {
        return Err(BadArchive::ZipBomb);
    } else {
        return Ok(name);
    };
    Err(refusal(printable(&name)))
}

/// Whether every system unpacks this segment of a path under the same name. Windows drops a final dot, reserves the
/// names of devices and has short aliases with `~`. macOS treats the two Unicode spellings of an umlaut as one.
fn is_portable(segment: &str) -> bool {
    let stem = segment.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let is_device = matches!(
        stem.as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    );
    let is_plain = segment.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-+@ ".contains(&byte));
    is_plain && !is_device && !segment.is_empty() && !segment.ends_with(['.', ' '])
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

fn is_zip_bomb(unpacked: u64, packed: u64) -> bool {
    unpacked > packed.saturating_mul(MAX_COMPRESSION_RATIO).clamp(ALWAYS_ALLOWED_BYTES, MAX_UNPACKED_BYTES)
}

fn read(zip: &mut Zip, index: usize, name: &str) -> Result<UnpackedFile, BadArchive> {
    let mut entry = zip.by_index(index).map_err(damaged)?;
    let (size, mode) = (entry.size(), entry.unix_mode().unwrap_or_default());
    let mut content = Vec::new();
    entry.by_ref().take(size).read_to_end(&mut content).map_err(damaged)?;
    // The zip library compares the size and the checksum only when a read reaches the end of the entry.
    match entry.read(&mut [0]) {
        Ok(0) if content.len() as u64 == size => {
            Ok(UnpackedFile { content, is_executable: mode & OWNER_MAY_EXECUTE != 0 })
        }
        Err(error) if !is_too_long(&error) => Err(damaged(error)),
        _ => Err(BadArchive::WrongSize(printable(name))),
    }
}

/// The zip library has no error kind for an entry that is longer than it declares, so its message is compared.
fn is_too_long(error: &io::Error) -> bool {
    error.to_string().contains("larger than its declared")
}

fn damaged(cause: impl Display) -> BadArchive {
    BadArchive::Damaged(printable(&cause.to_string()))
}

#[cfg(test)]
mod tests;

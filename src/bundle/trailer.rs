//! Splits a bundle into its zip and the trailer that follows it.
//!
//! In a signed bundle, the trailer is the zip's comment, and consists of a block that holds the signature.
//! The signature covers the zip, including the comment's length, but not the block.

use super::bad_archive::BadArchive;

const END_RECORD_MAGIC: &[u8] = b"PK\x05\x06";
const END_RECORD_BYTES: usize = 22;
const BLOCK_START: &[u8] = b"MCPB_SIG_V1";
const BLOCK_END: &[u8] = b"MCPB_SIG_END";
const BLOCK_OVERHEAD: usize = BLOCK_START.len() + size_of::<u32>() + BLOCK_END.len();

pub(super) struct SplitBundle<'a> {
    /// The zip, up to the start of its comment.
    pub zip: &'a [u8],
    /// The number of entries, as the end record declares it.
    pub entry_count: usize,
    pub directory_start: u64,
    pub trailer: Trailer<'a>,
}

/// What follows the zip.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Trailer<'a> {
    Unsigned,
    Signature(&'a [u8]),
    /// A block that the zip does not declare as its comment, as `mcpb sign` writes it.
    Undeclared,
    /// This many bytes follow the end that the zip declares.
    Appended(usize),
    Damaged,
}

impl<'a> SplitBundle<'a> {
    pub fn split(file: &'a [u8]) -> Result<Self, BadArchive> {
        // The real end record directly follows the directory that it describes.
        let (start, record) = file
            .windows(END_RECORD_BYTES)
            .enumerate()
            .rfind(|(start, record)| {
                record[0] == END_RECORD_MAGIC[0]
                    && record.starts_with(END_RECORD_MAGIC)
                    && u32_at(record, 12) + u32_at(record, 16) == *start as u64
            })
            .ok_or(BadArchive::Truncated)?;
        let (zip, rest) = file.split_at(start + END_RECORD_BYTES);
        let (comment, appended) = rest.split_at_checked(u16_at(record, 20)).ok_or(BadArchive::Truncated)?;
        let trailer = match (comment, appended) {
            ([], block) if block.starts_with(BLOCK_START) && block.ends_with(BLOCK_END) => Trailer::Undeclared,
            (_, [_, ..]) => Trailer::Appended(appended.len()),
            _ if hides_archive(comment) => Trailer::Damaged,
            _ if comment.starts_with(BLOCK_START) || comment.ends_with(BLOCK_END) => {
                signature_in(comment).map_or(Trailer::Damaged, Trailer::Signature)
            }
            _ => Trailer::Unsigned,
        };
        Ok(Self { zip, entry_count: u16_at(record, 10), directory_start: u32_at(record, 16), trailer })
    }

    pub fn zip_without_comment(&self) -> Vec<u8> {
        self.zip_declaring(0)
    }

    /// The bytes that a signature of this length must cover, or `None` if a comment cannot hold it.
    pub fn zip_to_sign(&self, signature_length: usize) -> Option<Vec<u8>> {
        u16::try_from(signature_length + BLOCK_OVERHEAD).ok().map(|length| self.zip_declaring(length))
    }

    fn zip_declaring(&self, comment_length: u16) -> Vec<u8> {
        [&self.zip[..self.zip.len() - size_of::<u16>()], &comment_length.to_le_bytes()].concat()
    }
}

pub(super) fn block(signature: &[u8]) -> Vec<u8> {
    let length = u32::try_from(signature.len()).expect("a signature fits a zip comment");
    [BLOCK_START, &length.to_le_bytes(), signature, BLOCK_END].concat()
}

/// Zip readers search from the end, so they would unpack an archive hidden in the unsigned block.
fn hides_archive(comment: &[u8]) -> bool {
    comment.windows(END_RECORD_MAGIC.len()).any(|bytes| bytes == END_RECORD_MAGIC)
}

fn signature_in(block: &[u8]) -> Option<&[u8]> {
    let (length, rest) = block.strip_prefix(BLOCK_START)?.strip_suffix(BLOCK_END)?.split_first_chunk()?;
    let (signature, padding) = rest.split_at_checked(u32::from_le_bytes(*length).try_into().ok()?)?;
    // Signers that cannot predict the length pad the block, and the signature does not cover the padding.
    padding.iter().all(|byte| *byte == 0).then_some(signature)
}

fn u16_at(record: &[u8], offset: usize) -> usize {
    u16::from_le_bytes([record[offset], record[offset + 1]]).into()
}

fn u32_at(record: &[u8], offset: usize) -> u64 {
    u32::from_le_bytes([record[offset], record[offset + 1], record[offset + 2], record[offset + 3]]).into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::tests::{every_system, pack_files};

    fn with_signature(signature: &[u8]) -> Vec<u8> {
        let zip = pack_files(every_system()).expect("it packs");
        let signed_bytes = SplitBundle::split(&zip).expect("a zip").zip_to_sign(signature.len()).expect("it fits");
        [signed_bytes, block(signature)].concat()
    }

    #[test]
    fn the_block_gives_back_its_signature() {
        let file = with_signature(b"MCPB_SIG_V1 and more");
        assert_eq!(SplitBundle::split(&file).expect("a zip").trailer, Trailer::Signature(b"MCPB_SIG_V1 and more"));
    }

    #[test]
    fn a_block_that_holds_the_end_of_another_zip_is_damaged() {
        let file = with_signature(&[END_RECORD_MAGIC, &[0; 18]].concat());
        assert_eq!(SplitBundle::split(&file).expect("a zip").trailer, Trailer::Damaged);
    }

    #[test]
    fn a_cut_anywhere_in_the_block_or_end_record_is_noticed() {
        let file = with_signature(b"signature");
        for missing in 1..80 {
            assert_eq!(
                SplitBundle::split(&file[..file.len() - missing]).err(),
                Some(BadArchive::Truncated),
                "{missing}"
            );
        }
    }
}

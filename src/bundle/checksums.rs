//! Writes the list of the executables' checksums, in the format that `sha256sum --check` reads.

use std::collections::BTreeMap;

use crate::digest::sha256_hex;

pub(super) const PATH: &str = "SHA256SUMS";

pub(super) fn render<'a>(files: impl Iterator<Item = (String, &'a [u8])>) -> String {
    let by_path: BTreeMap<_, _> = files.collect();
    by_path.into_iter().map(|(path, content)| format!("{}  {path}\n", sha256_hex(content))).collect()
}

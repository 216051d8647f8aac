//! Reads the input files of the `bundle` commands, and writes an output file completely or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::digest::{random_hex, sha256_hex};

const MAX_INPUT_BYTES: u64 = 512 << 20;

/// This also reads from a pipe, so that a decrypted key need not be saved on disk.
pub fn read(file: &Path) -> Result<Vec<u8>> {
    let mut content = Vec::new();
    File::open(file)
        .and_then(|opened| opened.take(MAX_INPUT_BYTES + 1).read_to_end(&mut content))
        .with_context(cannot("read", file))?;
    ensure!(content.len() as u64 <= MAX_INPUT_BYTES, "{} is larger than {} MiB", file.display(), MAX_INPUT_BYTES >> 20);
    Ok(content)
}

pub fn write(out: &Path, content: &[u8], inputs: &[&Path]) -> Result<()> {
    if let Some(folder) = out.parent() {
        fs::create_dir_all(folder).with_context(cannot("write", out))?;
    }
    if let Ok(existing) = out.canonicalize() {
        let is_input = inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == existing));
        ensure!(!is_input, "{} is an input and is never overwritten; give --out another name", out.display());
        ensure!(existing.is_file(), "{} is not a file; give --out a file name", out.display());
    }
    replace(out, content).with_context(cannot("write", out))
}

fn replace(out: &Path, content: &[u8]) -> io::Result<()> {
    let temporary = out.with_extension(format!("{}.tmp", random_hex::<4>()));
    let written =
        File::create_new(&temporary).and_then(|mut file| file.write_all(content).and_then(|()| file.sync_all()));
    written.and_then(|()| fs::rename(&temporary, out)).inspect_err(|_| {
        let _ = fs::remove_file(&temporary);
    })
}

/// The context for an error about a file, as in "cannot read FILE".
pub fn cannot<'a>(verb: &'a str, file: &'a Path) -> impl FnOnce() -> String + 'a {
    move || format!("cannot {verb} {}", file.display())
}

pub fn summary(content: &[u8]) -> String {
    format!("{} bytes, SHA-256 {}", content.len(), sha256_hex(content))
}

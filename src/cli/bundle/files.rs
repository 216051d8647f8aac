//! Reads the commands' inputs, and writes an output whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::cannot;
use crate::digest::{random_hex, sha256_hex};

const LARGEST_INPUT: u64 = 512 << 20;

/// Also reads a pipe, so that a key need not be saved without its password.
pub fn read(file: &Path) -> Result<Vec<u8>> {
    let mut content = Vec::new();
    File::open(file)
        .and_then(|opened| opened.take(LARGEST_INPUT + 1).read_to_end(&mut content))
        .with_context(cannot("read", file))?;
    ensure!(content.len() as u64 <= LARGEST_INPUT, "{} is larger than {} MiB", file.display(), LARGEST_INPUT >> 20);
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
    let draft = out.with_extension(format!("{}.tmp", random_hex::<4>()));
    let written = File::create_new(&draft).and_then(|mut file| file.write_all(content).and_then(|()| file.sync_all()));
    written.and_then(|()| fs::rename(&draft, out)).inspect_err(|_| {
        let _ = fs::remove_file(&draft);
    })
}

pub fn summary(content: &[u8]) -> String {
    format!("{} bytes, SHA-256 {}", content.len(), sha256_hex(content))
}

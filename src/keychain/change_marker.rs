//! A file that changes whenever this program changes a keychain entry.
//!
//! Running servers remember their token, since each read of the keychain can open a dialog. When this file changes,
//! they know that they must read the token again.

use std::path::PathBuf;

use crate::digest::random_hex;
use crate::{private_file, settings};

fn path() -> Option<PathBuf> {
    Some(settings::data_dir()?.join("keychain-changed"))
}

pub fn read() -> Option<Vec<u8>> {
    std::fs::read(path()?).ok()
}

pub(super) fn renew() {
    let Some(path) = path() else { return };
    if let Err(error) = private_file::replace(&path, random_hex::<8>().as_bytes()) {
        tracing::warn!(kind = %error.kind(), "running servers could not be told of the changed token");
    }
}

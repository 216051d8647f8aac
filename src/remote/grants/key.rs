//! The key that encrypts ("seals") sevDesk tokens and client ids.

use std::path::Path;

use anyhow::{Context, Result};
use aws_lc_rs::aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};

use crate::digest::random_bytes;

pub struct SealingKey(LessSafeKey);

impl SealingKey {
    pub fn read(path: &Path) -> Result<Self> {
        let advice = || format!("`openssl rand -hex 32 > {}` makes a key", path.display());
        let text =
            std::fs::read_to_string(path).with_context(|| format!("the key file cannot be read; {}", advice()))?;
        let bytes = hex::decode(text.trim_start_matches('\u{feff}').trim()).ok();
        let key = bytes.and_then(|bytes| UnboundKey::new(&AES_256_GCM, &bytes).ok());
        Ok(Self(LessSafeKey::new(key.with_context(|| format!("the key file must hold 64 hex digits; {}", advice()))?)))
    }

    /// Returns the nonce followed by the ciphertext. It can be opened only with the same `purpose`.
    pub fn seal(&self, purpose: &str, plain: &[u8]) -> Vec<u8> {
        let (nonce, mut sealed) = (random_bytes::<NONCE_LEN>(), plain.to_vec());
        let outcome =
            self.0.seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::from(purpose), &mut sealed);
        outcome.expect("our texts are far below the cipher's limit");
        [&nonce[..], &sealed].concat()
    }

    pub fn open(&self, purpose: &str, sealed: &[u8]) -> Option<Vec<u8>> {
        let (nonce, rest) = sealed.split_first_chunk::<NONCE_LEN>()?;
        let mut rest = rest.to_vec();
        Some(self.0.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::from(purpose), &mut rest).ok()?.to_vec())
    }
}

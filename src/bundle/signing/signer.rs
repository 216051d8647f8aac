//! A key together with certificates that are fit to sign with.

use jiff::Timestamp;

use super::certificate::{Certificate, CertificateDateError};
use super::key::SigningKey;

#[derive(Debug, thiserror::Error)]
pub enum BadSigner {
    #[error("the key does not belong to this certificate")]
    Mismatch,
    #[error(transparent)]
    OutOfDate(#[from] CertificateDateError),
}

pub struct Signer {
    pub(super) key: SigningKey,
    /// The key's own certificate comes first, because `mcpb` takes the first for the signer.
    pub(super) certificates: Vec<Certificate>,
}

impl Signer {
    /// The certificates may come in any order, and more than once.
    pub fn new(key: SigningKey, given: Vec<Certificate>, now: Timestamp) -> Result<Self, BadSigner> {
        let own = given.iter().find(|certificate| key.belongs_to(certificate)).ok_or(BadSigner::Mismatch)?;
        let mut certificates = vec![own.clone()];
        for certificate in given {
            certificate.check_dates(now)?;
            if !certificates.contains(&certificate) {
                certificates.push(certificate);
            }
        }
        Ok(Self { key, certificates })
    }

    pub fn certificate(&self) -> &Certificate {
        &self.certificates[0]
    }
}

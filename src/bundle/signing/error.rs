//! The reasons for which signing or verifying a bundle fails.

use super::certificate::{CertificateDateError, Fingerprint};
use crate::bundle::bad_archive::BadArchive;

/// Why a bundle is not valid. Every text in it is safe to print.
#[derive(Debug, thiserror::Error)]
pub enum VerifyError {
    #[error(transparent)]
    Archive(#[from] BadArchive),
    #[error("it is unsigned")]
    Unsigned,
    #[error("it was altered after it was signed; do not install it")]
    Altered,
    #[error("{0} bytes were appended to it; do not install it")]
    Appended(usize),
    #[error("its signature is damaged; do not install it")]
    Damaged,
    #[error("it was signed as `mcpb sign` does it, which Claude Desktop cannot open; sign it with `bundle sign`")]
    Undeclared,
    #[error("its signature is not one RSA signature with SHA-256 and signed attributes")]
    Unsupported,
    #[error("wrong signer: it is signed by {signer} with the fingerprint {fingerprint}, {reason}")]
    WrongSigner { signer: String, fingerprint: Fingerprint, reason: &'static str },
    #[error(transparent)]
    OutOfDate(#[from] CertificateDateError),
}

#[derive(Debug, thiserror::Error)]
pub enum SignError {
    #[error(transparent)]
    Archive(#[from] BadArchive),
    #[error("the certificates do not fit into the 64 KiB of a signature; give only the intermediates as --chain")]
    TooLong,
    #[error("the signature could not be encoded")]
    Encoding(#[from] der::Error),
    #[error("the new signature did not pass its own check; try again")]
    FailedOwnCheck,
}

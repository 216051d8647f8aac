//! Signs bundles and checks their signatures.

mod certificate;
mod key;
mod pem;
mod signed_data;
mod signer;
mod trust;

pub use certificate::{Certificate, Fingerprint};
use jiff::Timestamp;
pub use key::SigningKey;
use signed_data::Signature;
pub use signer::Signer;
pub use trust::Trust;

use super::Contents;
use super::envelope::{self, Envelope, Trailer};
use super::unpack::BadArchive;

/// Why a bundle is not valid. Every text in it is safe to print.
#[derive(Debug, thiserror::Error)]
pub enum Invalid {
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
    OutOfDate(#[from] certificate::OutOfDate),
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
    Unsound,
}

/// Opens a bundle that is about to lose its signature, and with it the evidence of any tampering.
pub fn open_untampered(file: &[u8]) -> Result<Contents, Invalid> {
    match intact_signature(file) {
        Ok(_) | Err(Invalid::Unsigned | Invalid::Undeclared | Invalid::Unsupported) => Ok(Contents::open(file)?),
        Err(tampered) => Err(tampered),
    }
}

/// Replaces any earlier signature.
pub fn sign(file: &[u8], signer: &Signer, now: Timestamp) -> Result<Vec<u8>, SignError> {
    // The signed bytes declare the signature's length, which with RSA does not depend on them.
    let length = signed_data::create(&[], signer, now)?.len();
    let mut signed = Envelope::split(file)?.zip_to_sign(length).ok_or(SignError::TooLong)?;
    signed.extend(envelope::block(&signed_data::create(&signed, signer, now)?));
    intact_signature(&signed).map_err(|_| SignError::Unsound)?;
    Ok(signed)
}

/// Returns the signer of a valid bundle.
pub fn verify(file: &[u8], trust: &Trust, now: Timestamp) -> Result<Certificate, Invalid> {
    // A changed byte breaks the archive too, but "altered" is the more useful answer.
    open_untampered(file)?;
    let signature = intact_signature(file)?;
    trust.check(&signature, now)?;
    Ok(signature.signer)
}

/// The signature's state in a few lines, for a reader who has not said whom they trust.
pub fn describe(file: &[u8], now: Timestamp) -> Vec<String> {
    match intact_signature(file) {
        Ok(Signature { signer, .. }) => {
            let state = match signer.check_dates(now) {
                Ok(()) => "Intact. Anyone can sign under any name; `bundle verify` checks who did.".to_owned(),
                Err(out_of_date) => format!("Not valid: {out_of_date}."),
            };
            [vec![state], signer.describe()].concat()
        }
        Err(Invalid::Unsigned) => vec!["Unsigned.".to_owned()],
        Err(invalid) => vec![format!("Not valid: {invalid}.")],
    }
}

fn intact_signature(file: &[u8]) -> Result<Signature, Invalid> {
    let envelope = Envelope::split(file)?;
    match envelope.trailer {
        Trailer::Signature(signature) => signed_data::check(signature, envelope.zip),
        Trailer::Unsigned => Err(Invalid::Unsigned),
        Trailer::Undeclared => Err(Invalid::Undeclared),
        Trailer::Appended(count) => Err(Invalid::Appended(count)),
        Trailer::Damaged => Err(Invalid::Damaged),
    }
}

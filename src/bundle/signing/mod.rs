//! Signs bundles and checks their signatures.

mod certificate;
mod error;
mod key;
mod pem;
mod signed_data;
mod signer;
mod trust;

pub use certificate::{Certificate, Fingerprint};
use error::{SignError, VerifyError};
use jiff::Timestamp;
pub use key::SigningKey;
use signed_data::Signature;
pub use signer::Signer;
pub use trust::Trust;

use super::contents::BundleContents;
use super::trailer::{self, SplitBundle, Trailer};

/// Opens a bundle unless it shows signs of tampering. Customizing and signing need this check, because they remove the
/// old signature, which is the only evidence.
pub fn open_untampered(file: &[u8]) -> Result<BundleContents, VerifyError> {
    match intact_signature(file) {
        Ok(_) | Err(VerifyError::Unsigned | VerifyError::Undeclared | VerifyError::Unsupported) => {
            Ok(BundleContents::open(file)?)
        }
        Err(tampered) => Err(tampered),
    }
}

/// Signs a bundle, and replaces any earlier signature.
pub fn sign(file: &[u8], signer: &Signer, now: Timestamp) -> Result<Vec<u8>, SignError> {
    // The signed bytes must declare the signature's length. With RSA that length does not depend on what is signed, so
    // signing nothing reveals it.
    let length = signed_data::create(&[], signer, now)?.len();
    let mut signed = SplitBundle::split(file)?.zip_to_sign(length).ok_or(SignError::TooLong)?;
    signed.extend(trailer::block(&signed_data::create(&signed, signer, now)?));
    intact_signature(&signed).map_err(|_| SignError::FailedOwnCheck)?;
    Ok(signed)
}

/// Returns the signer of a valid bundle.
pub fn verify(file: &[u8], trust: &Trust, now: Timestamp) -> Result<Certificate, VerifyError> {
    // A changed byte breaks the archive too, but "altered" is the more useful answer.
    open_untampered(file)?;
    let signature = intact_signature(file)?;
    trust.check(&signature, now)?;
    Ok(signature.signer)
}

/// Describes the signature in a few lines, for a user who has not said whom they trust.
pub fn describe(file: &[u8], now: Timestamp) -> Vec<String> {
    match intact_signature(file) {
        Ok(Signature { signer, .. }) => {
            let state = match signer.check_dates(now) {
                Ok(()) => "Intact. Anyone can sign under any name; `bundle verify` checks who did.".to_owned(),
                Err(out_of_date) => format!("Not valid: {out_of_date}."),
            };
            [vec![state], signer.describe()].concat()
        }
        Err(VerifyError::Unsigned) => vec!["Unsigned.".to_owned()],
        Err(invalid) => vec![format!("Not valid: {invalid}.")],
    }
}

fn intact_signature(file: &[u8]) -> Result<Signature, VerifyError> {
    let bundle = SplitBundle::split(file)?;
    match bundle.trailer {
        Trailer::Signature(signature) => signed_data::check(signature, bundle.zip),
        Trailer::Unsigned => Err(VerifyError::Unsigned),
        Trailer::Undeclared => Err(VerifyError::Undeclared),
        Trailer::Appended(count) => Err(VerifyError::Appended(count)),
        Trailer::Damaged => Err(VerifyError::Damaged),
    }
}

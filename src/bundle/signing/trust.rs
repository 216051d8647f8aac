//! Decides whether a signer is the expected one. The system's certificate authorities are not consulted.

use der::oid::ObjectIdentifier;
use der::oid::db::rfc5280::ID_KP_CODE_SIGNING;
use jiff::Timestamp;
use rustls_pki_types::UnixTime;
use webpki::{ALL_VERIFICATION_ALGS, EndEntityCert, Error, KeyUsage};

use super::certificate::{Certificate, Fingerprint};
use super::error::VerifyError;
use super::signed_data::Signature;

static CODE_SIGNING: ObjectIdentifier = ID_KP_CODE_SIGNING;

pub enum Trust {
    Fingerprint(Fingerprint),
    /// The certificates of trusted signers, or of authorities that issued theirs.
    Certificates(Vec<Certificate>),
}

impl Trust {
    /// Certificates must be valid `now`, and not at the signing time, because the signer can claim any signing time.
    pub(super) fn check(&self, signature: &Signature, now: Timestamp) -> Result<(), VerifyError> {
        let signer = &signature.signer;
        match self {
            Self::Fingerprint(expected) if signer.fingerprint() == *expected => {}
            Self::Fingerprint(_) => return Err(wrong_signer(signer, "which is not the one you gave")),
            Self::Certificates(trusted) if trusted.contains(signer) => {}
            Self::Certificates(trusted) => check_issued(signature, trusted, now)?,
        }
        Ok(signer.check_dates(now)?)
    }
}

fn check_issued(signature: &Signature, trusted: &[Certificate], now: Timestamp) -> Result<(), VerifyError> {
    let signer = &signature.signer;
    // The chain is checked at a moment when the signer's certificate was valid, so that a trusted signer whose
    // certificate has expired is reported as expired and not as unknown.
    let (first, last) = signer.validity_period();
    let moment = now.min(last).max(first);
    let mut refusal = wrong_signer(signer, "and no trusted certificate is that signer or an authority above it");
    for authority in trusted.iter().filter(|certificate| certificate.is_authority()) {
        match find_path(signature, authority, moment) {
            Ok(()) => match authority.check_dates(now) {
                Ok(()) => return Ok(()),
                Err(out_of_date) => refusal = out_of_date.into(),
            },
            Err(Error::CertExpired { .. } | Error::CertNotValidYet { .. }) => {
                let out_of_date =
                    signature.certificates.iter().find_map(|certificate| certificate.check_dates(now).err());
                refusal = out_of_date.map_or(refusal, VerifyError::from);
            }
            Err(Error::RequiredEkuNotFoundContext(_)) => {
                refusal = wrong_signer(signer, "whose certificate was not issued for signing code");
            }
            Err(Error::UnsupportedCertVersion) => {
                refusal = wrong_signer(signer, "whose X.509 version 1 certificate can only be trusted directly");
            }
            Err(_) => {}
        }
    }
    Err(refusal)
}

fn find_path(signature: &Signature, authority: &Certificate, moment: Timestamp) -> Result<(), Error> {
    let anchors = [webpki::anchor_from_trusted_cert(authority.der())?];
    let others = signature.certificates.iter().filter(|certificate| **certificate != signature.signer);
    let intermediates: Vec<_> = others.map(|certificate| certificate.der().clone()).collect();
    let time = UnixTime::since_unix_epoch(moment.as_duration().unsigned_abs());
    // A company's authority also certifies web servers and mailboxes, which must not sign bundles.
    let usage = KeyUsage::required_if_present(CODE_SIGNING.as_bytes());
    EndEntityCert::try_from(signature.signer.der())?
        .verify_for_usage(ALL_VERIFICATION_ALGS, &anchors, &intermediates, time, usage, None, None)
        .map(drop)
}

fn wrong_signer(signer: &Certificate, reason: &'static str) -> VerifyError {
    VerifyError::WrongSigner { signer: signer.name(), fingerprint: signer.fingerprint(), reason }
}

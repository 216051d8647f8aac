//! Decides whether a signer is the expected one. The system's own authorities play no part.

use der::oid::ObjectIdentifier;
use der::oid::db::rfc5280::ID_KP_CODE_SIGNING;
use jiff::Timestamp;
use rustls_pki_types::UnixTime;
use webpki::{ALL_VERIFICATION_ALGS, EndEntityCert, Error, KeyUsage};

use super::signed_data::Signature;
use super::{Certificate, Fingerprint, Invalid};

static CODE_SIGNING: ObjectIdentifier = ID_KP_CODE_SIGNING;

pub enum Trust {
    Fingerprint(Fingerprint),
    /// Signers, or authorities above them.
    Certificates(Vec<Certificate>),
}

impl Trust {
    /// Dates are held against `now`: the signing time is only the signer's own word.
    pub(super) fn check(&self, signature: &Signature, now: Timestamp) -> Result<(), Invalid> {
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

fn check_issued(signature: &Signature, trusted: &[Certificate], now: Timestamp) -> Result<(), Invalid> {
    let signer = &signature.signer;
    // Looking at a moment when the signer was valid tells an expired colleague from a stranger.
    let (first, last) = signer.lifetime();
    let moment = now.min(last).max(first);
    let mut refusal = wrong_signer(signer, "and no trusted certificate is that signer or an authority above it");
    for authority in trusted.iter().filter(|certificate| certificate.is_authority()) {
        match find_path(signature, authority, moment) {
            Ok(()) => match authority.check_dates(now) {
                Ok(()) => return Ok(()),
                Err(out_of_date) => refusal = out_of_date.into(),
            },
            Err(Error::CertExpired { .. } | Error::CertNotValidYet { .. }) => {
                let out_of_date = signature.certificates.iter().find_map(|one| one.check_dates(now).err());
                refusal = out_of_date.map_or(refusal, Invalid::from);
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

fn wrong_signer(signer: &Certificate, reason: &'static str) -> Invalid {
    Invalid::WrongSigner { signer: signer.name(), fingerprint: signer.fingerprint(), reason }
}

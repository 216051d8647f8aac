//! X.509 certificates and their fingerprints.

use std::fmt;
use std::str::FromStr;

use cms::cert::IssuerAndSerialNumber;
use cms::signed_data::SignerIdentifier;
use der::Decode;
use der::oid::db::rfc5912::RSA_ENCRYPTION;
use jiff::Timestamp;
use rustls_pki_types::CertificateDer;
use rustls_pki_types::pem::PemObject;
use sha2::{Digest, Sha256};
use x509_cert::TbsCertificate;
use x509_cert::ext::pkix::{BasicConstraints, SubjectKeyIdentifier};
use x509_cert::time::Time;

use super::pem;
use crate::bundle::plain_text::printable;

#[derive(Debug, thiserror::Error)]
#[error(
    "it holds no readable certificate (`-----BEGIN CERTIFICATE-----`); a .pfx or .p7b file must be converted first"
)]
pub struct NoCertificate;

#[derive(Debug, thiserror::Error)]
pub enum CertificateDateError {
    #[error("the certificate of {0} expired on {day}", day = day(*.1))]
    Expired(String, Timestamp),
    #[error("the certificate of {0} is not valid before {1}; check this computer's clock")]
    NotYetValid(String, Timestamp),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Certificate {
    /// The bytes are kept as they were issued, because encoding `fields` again could give another fingerprint.
    der: CertificateDer<'static>,
    fields: TbsCertificate,
}

impl Certificate {
    /// Reads PEM, or the single binary certificate that Windows exports by default.
    pub fn read_all(file: &[u8]) -> Result<Vec<Self>, NoCertificate> {
        if let Ok(binary) = Self::from_der(file.to_vec()) {
            return Ok(vec![binary]);
        }
        let text = pem::text(file);
        let all = CertificateDer::pem_slice_iter(text.as_bytes()).map(|der| Self::from_der(der.ok()?.to_vec()).ok());
        all.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()).ok_or(NoCertificate)
    }

    pub(super) fn from_der(der: Vec<u8>) -> der::Result<Self> {
        Ok(Self { fields: x509_cert::Certificate::from_der(&der)?.tbs_certificate, der: der.into() })
    }

    pub(super) fn der(&self) -> &CertificateDer<'static> {
        &self.der
    }

    pub(super) fn fingerprint(&self) -> Fingerprint {
        Fingerprint(Sha256::digest(&self.der).into())
    }

    pub(super) fn name(&self) -> String {
        printable(&self.fields.subject.to_string())
    }

    pub fn describe(&self) -> Vec<String> {
        vec![
            format!("Signer: {}", self.name()),
            format!("Issuer: {}", printable(&self.fields.issuer.to_string())),
            format!("Expires: {}", day(self.validity_period().1)),
            format!("Fingerprint: {}", self.fingerprint()),
        ]
    }

    pub(super) fn rsa_public_key(&self) -> Option<&[u8]> {
        let key = &self.fields.subject_public_key_info;
        if key.algorithm.oid == RSA_ENCRYPTION { key.subject_public_key.as_bytes() } else { None }
    }

    pub(super) fn is_authority(&self) -> bool {
        matches!(self.fields.get::<BasicConstraints>(), Ok(Some((_, constraints))) if constraints.ca)
    }

    pub(super) fn identifier(&self) -> SignerIdentifier {
        let (issuer, serial_number) = (self.fields.issuer.clone(), self.fields.serial_number.clone());
        SignerIdentifier::IssuerAndSerialNumber(IssuerAndSerialNumber { issuer, serial_number })
    }

    pub(super) fn is_named_by(&self, identifier: &SignerIdentifier) -> bool {
        match identifier {
            SignerIdentifier::IssuerAndSerialNumber(_) => *identifier == self.identifier(),
            SignerIdentifier::SubjectKeyIdentifier(wanted) => {
                matches!(self.fields.get::<SubjectKeyIdentifier>(), Ok(Some((_, own))) if own == *wanted)
            }
        }
    }

    /// The first and the last moment at which it is valid.
    pub(super) fn validity_period(&self) -> (Timestamp, Timestamp) {
        let moment = |time: Time| Timestamp::UNIX_EPOCH.checked_add(time.to_unix_duration()).unwrap_or(Timestamp::MAX);
        (moment(self.fields.validity.not_before), moment(self.fields.validity.not_after))
    }

    pub(super) fn check_dates(&self, now: Timestamp) -> Result<(), CertificateDateError> {
        match self.validity_period() {
            (_, last) if now > last => Err(CertificateDateError::Expired(self.name(), last)),
            (first, _) if now < first => Err(CertificateDateError::NotYetValid(self.name(), first)),
            _ => Ok(()),
        }
    }
}

fn day(moment: Timestamp) -> String {
    moment.strftime("%Y-%m-%d").to_string()
}

/// The SHA-256 of a certificate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fingerprint([u8; 32]);

impl FromStr for Fingerprint {
    type Err = &'static str;

    /// Accepts a fingerprint in the forms in which OpenSSL, Windows and macOS show it.
    fn from_str(pasted: &str) -> Result<Self, Self::Err> {
        let without_label = crate::books::text::strip_hidden(pasted.rsplit('=').next().unwrap_or_default());
        let digits: String = without_label.chars().filter(|c| *c != ':' && !c.is_whitespace()).collect();
        let bytes = hex::decode(digits).ok().and_then(|bytes| bytes.try_into().ok());
        bytes.map(Self).ok_or("a SHA-256 fingerprint has 64 hex digits; a Windows thumbprint of 40 is SHA-1")
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&hex::encode(self.0))
    }
}

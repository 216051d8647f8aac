//! Creates and checks the signature itself, which is detached CMS SignedData (RFC 5652) with RSA and SHA-256.

use aws_lc_rs::digest::{SHA256, digest};
use aws_lc_rs::signature::{RSA_PKCS1_2048_8192_SHA256, UnparsedPublicKey};
use cms::content_info::{CmsVersion, ContentInfo};
use cms::signed_data::{DigestAlgorithmIdentifiers, EncapsulatedContentInfo, SignerInfo, SignerInfos};
use der::asn1::{GeneralizedTime, ObjectIdentifier, OctetString, UtcTime};
use der::oid::db::rfc5911::{ID_CONTENT_TYPE, ID_DATA, ID_MESSAGE_DIGEST, ID_SIGNED_DATA, ID_SIGNING_TIME};
use der::oid::db::rfc5912::{ID_SHA_256, RSA_ENCRYPTION, SHA_256_WITH_RSA_ENCRYPTION};
use der::{Any, Decode, Encode, Sequence};
use jiff::Timestamp;
use x509_cert::attr::{Attribute, Attributes};
use x509_cert::spki::AlgorithmIdentifierOwned;
use x509_cert::time::Time;

use super::certificate::Certificate;
use super::error::VerifyError;
use super::signer::Signer;

/// This replaces the `cms` crate's type, which sorts the certificates, while the signer's must stay first.
#[derive(Sequence)]
struct SignedData {
    version: CmsVersion,
    digest_algorithms: DigestAlgorithmIdentifiers,
    content: EncapsulatedContentInfo,
    #[asn1(context_specific = "0", tag_mode = "IMPLICIT", optional = "true")]
    certificates: Option<Vec<Any>>,
    #[asn1(context_specific = "1", tag_mode = "IMPLICIT", optional = "true")]
    revocations: Option<Vec<Any>>,
    signers: SignerInfos,
}

/// A signature that matches its content. Whether the signer deserves trust is still open.
pub(super) struct Signature {
    pub signer: Certificate,
    /// All certificates that the signature carries, including the signer's.
    pub certificates: Vec<Certificate>,
}

pub(super) fn create(content: &[u8], signer: &Signer, now: Timestamp) -> der::Result<Vec<u8>> {
    let now = now.as_duration().unsigned_abs();
    // `UtcTime` cannot express a year after 2049.
    let time = UtcTime::from_unix_duration(now)
        .map(Time::from)
        .or_else(|_| GeneralizedTime::from_unix_duration(now).map(Time::from))?;
    let time = attribute(ID_SIGNING_TIME, Any::from_der(&time.to_der()?)?)?;
    let attributes = Attributes::try_from([content_attributes(content)?, vec![time]].concat())?;
    let sha256 = AlgorithmIdentifierOwned { oid: ID_SHA_256, parameters: None };
    let info = SignerInfo {
        version: CmsVersion::V1,
        sid: signer.certificate().identifier(),
        digest_alg: sha256.clone(),
        signature_algorithm: AlgorithmIdentifierOwned { oid: RSA_ENCRYPTION, parameters: Some(Any::null()) },
        signature: OctetString::new(signer.key.sign(&attributes.to_der()?))?,
        signed_attrs: Some(attributes),
        unsigned_attrs: None,
    };
    let certificates = signer.certificates.iter().map(|certificate| Any::from_der(certificate.der()));
    let data = SignedData {
        version: CmsVersion::V1,
        digest_algorithms: vec![sha256].try_into()?,
        content: EncapsulatedContentInfo { econtent_type: ID_DATA, econtent: None },
        certificates: Some(certificates.collect::<der::Result<_>>()?),
        revocations: None,
        signers: vec![info].try_into()?,
    };
    ContentInfo { content_type: ID_SIGNED_DATA, content: Any::encode_from(&data)? }.to_der()
}

pub(super) fn check(signature: &[u8], content: &[u8]) -> Result<Signature, VerifyError> {
    let damaged = |_: der::Error| VerifyError::Damaged;
    let outer = ContentInfo::from_der(signature).map_err(damaged)?;
    let data: SignedData = outer.content.decode_as().map_err(damaged)?;
    let is_detached = data.content == EncapsulatedContentInfo { econtent_type: ID_DATA, econtent: None };
    let ([info], ID_SIGNED_DATA, true) = (data.signers.0.as_slice(), outer.content_type, is_detached) else {
        return Err(VerifyError::Unsupported);
    };
    let (Some(attributes), ID_SHA_256, RSA_ENCRYPTION | SHA_256_WITH_RSA_ENCRYPTION) =
        (&info.signed_attrs, info.digest_alg.oid, info.signature_algorithm.oid)
    else {
        return Err(VerifyError::Unsupported);
    };

    let certificates = data.certificates.iter().flatten().map(|any| Certificate::from_der(any.to_der()?));
    let certificates: Vec<_> = certificates.collect::<der::Result<_>>().map_err(damaged)?;
    let signer = certificates
        .iter()
        .find(|certificate| certificate.is_named_by(&info.sid))
        .cloned()
        .ok_or(VerifyError::Damaged)?;
    UnparsedPublicKey::new(&RSA_PKCS1_2048_8192_SHA256, signer.rsa_public_key().ok_or(VerifyError::Unsupported)?)
        .verify(&attributes.to_der().map_err(damaged)?, info.signature.as_bytes())
        .map_err(|_| VerifyError::Damaged)?;

    for expected in content_attributes(content).map_err(damaged)? {
        let found: Vec<_> = attributes.iter().filter(|attribute| attribute.oid == expected.oid).collect();
        if found != [&expected] {
            return Err(VerifyError::Altered);
        }
    }
    Ok(Signature { signer, certificates })
}

/// The signed attributes that tie a signature to its content.
fn content_attributes(content: &[u8]) -> der::Result<Vec<Attribute>> {
    let content_digest = OctetString::new(digest(&SHA256, content).as_ref())?;
    Ok(vec![
        attribute(ID_CONTENT_TYPE, Any::encode_from(&ID_DATA)?)?,
        attribute(ID_MESSAGE_DIGEST, Any::encode_from(&content_digest)?)?,
    ])
}

fn attribute(oid: ObjectIdentifier, value: Any) -> der::Result<Attribute> {
    Ok(Attribute { oid, values: vec![value].try_into()? })
}

//! The signer's private key.

use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::signature::{KeyPair, RSA_PKCS1_SHA256, RsaKeyPair};
use der::oid::db::rfc5912::RSA_ENCRYPTION;
use der::{Any, Decode};
use rustls_pki_types::PrivateKeyDer;
use rustls_pki_types::pem::PemObject;
use x509_cert::spki::AlgorithmIdentifierOwned;

use super::certificate::Certificate;
use super::pem;

#[derive(Debug, thiserror::Error)]
pub enum BadKey {
    #[error("the key is encrypted with a password; export a copy without one, and delete that after signing")]
    Encrypted,
    #[error("it is an EC key or another kind than RSA, and the bundle format allows only RSA")]
    NotRsa,
    #[error("it holds no private key in PEM form (`-----BEGIN PRIVATE KEY-----`); a .pfx file must be converted first")]
    Missing,
    #[error("it is not a sound RSA key of 2048 to 8192 bits")]
    Unusable,
}

pub struct SigningKey(RsaKeyPair);

impl SigningKey {
    pub fn read(file: &[u8]) -> Result<Self, BadKey> {
        let text = pem::text(file);
        if text.contains("BEGIN ENCRYPTED PRIVATE KEY") || text.contains("Proc-Type: 4,ENCRYPTED") {
            return Err(BadKey::Encrypted);
        }
        let pair = match PrivateKeyDer::from_pem_slice(text.as_bytes()).map_err(|_| BadKey::Missing)? {
            PrivateKeyDer::Pkcs1(key) => RsaKeyPair::from_der(key.secret_pkcs1_der()),
            PrivateKeyDer::Pkcs8(key) if !names_another_algorithm(key.secret_pkcs8_der()) => {
                RsaKeyPair::from_pkcs8(key.secret_pkcs8_der())
            }
            _ => return Err(BadKey::NotRsa),
        };
        pair.map(Self).map_err(|_| BadKey::Unusable)
    }

    pub(super) fn belongs_to(&self, certificate: &Certificate) -> bool {
        certificate.rsa_public_key() == Some(self.0.public_key().as_ref())
    }

    pub(super) fn sign(&self, message: &[u8]) -> Vec<u8> {
        let mut signature = vec![0; self.0.public_modulus_len()];
        self.0
            .sign(&RSA_PKCS1_SHA256, &SystemRandom::new(), message, &mut signature)
            .expect("a validated key signs into a buffer of its own size");
        signature
    }
}

fn names_another_algorithm(pkcs8: &[u8]) -> bool {
    let fields = Vec::<Any>::from_der(pkcs8).unwrap_or_default();
    let algorithm = fields.get(1).and_then(|field| field.decode_as::<AlgorithmIdentifierOwned>().ok());
    algorithm.is_some_and(|algorithm| algorithm.oid != RSA_ENCRYPTION)
}

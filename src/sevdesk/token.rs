//! The API token, in a type that cannot be printed by accident.

use async_trait::async_trait;
use reqwest::header::HeaderValue;
use secrecy::{ExposeSecret, SecretString};

use crate::digest::sha256_hex;
use crate::error::Result;

#[derive(Debug, Clone)]
pub struct Token(SecretString);

impl Token {
    /// A shorter text is not a real token, and removing it from results would damage them.
    const MIN_LENGTH_TO_REDACT: usize = 8;

    /// Checks a pasted token. The error completes the sentence "The token …", and never repeats the pasted text.
    pub fn parse(pasted: &str) -> Result<Self, &'static str> {
        let text = pasted.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '\u{200b}');
        if text.is_empty() {
            Err("is empty")
        } else if text.starts_with("__encrypted__") {
            Err("arrived still encrypted, because Claude Desktop did not decrypt it")
        } else if text.len() > 256 || !text.bytes().all(|byte| byte.is_ascii_graphic()) {
            Err("holds spaces or characters that no sevDesk token has (a token is 32 letters and digits)")
        } else {
            Ok(Self(text.into()))
        }
    }

    /// Whether it has the form that sevDesk gives its tokens. What was pasted by mistake, such as a password, does not.
    pub fn has_sevdesks_form(&self) -> bool {
        self.expose().len() == 32 && self.expose().bytes().all(|byte| byte.is_ascii_hexdigit())
    }

    /// Returns the secret itself, for storing or hashing it. Never log or show it.
    pub fn expose(&self) -> &str {
        self.0.expose_secret()
    }

    /// Recognises a token later without keeping it.
    pub fn fingerprint(&self) -> String {
        sha256_hex(self.expose())
    }

    pub fn redact(&self, text: &str) -> String {
        if self.expose().len() < Self::MIN_LENGTH_TO_REDACT {
            return text.to_owned();
        }
        text.replace(self.expose(), "[token]")
    }

    pub(super) fn header(&self) -> HeaderValue {
        let mut value = HeaderValue::from_str(self.expose()).expect("parsing admits only visible ASCII");
        value.set_sensitive(true);
        value
    }
}

impl PartialEq for Token {
    fn eq(&self, other: &Self) -> bool {
        self.expose() == other.expose()
    }
}

/// Supplies the token. It is asked on every call, so that a replaced token takes effect without a restart.
#[async_trait]
pub trait TokenSupply: Send + Sync {
    async fn token(&self) -> Result<Token>;

    /// What the user should do if the token is missing or sevDesk rejects it.
    fn how_to_fix(&self) -> String;

    /// Is called when sevDesk has rejected the token, so that a supply with a cached copy reads it again.
    fn forget(&self) {}

    /// A value that changes whenever the user stores a token, even the same one, which then deserves another try.
    fn storage_mark(&self) -> Option<Vec<u8>> {
        None
    }
}

pub struct FixedToken {
    pub token: Token,
    pub how_to_fix: String,
}

#[async_trait]
impl TokenSupply for FixedToken {
    async fn token(&self) -> Result<Token> {
        Ok(self.token.clone())
    }

    fn how_to_fix(&self) -> String {
        self.how_to_fix.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_token_is_trimmed_and_never_shown() {
        let token = Token::parse("\u{feff} 0123456789abcdef\r\n").expect("a token");
        assert_eq!(token.expose(), "0123456789abcdef");
        assert!(!format!("{token:?} {:?}", token.header()).contains("0123"));
    }
}

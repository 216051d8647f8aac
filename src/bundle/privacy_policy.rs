//! The privacy policies that a manifest links to.

use url::Url;

use super::plain_text;

/// sevDesk is the only service that the extension itself sends data to.
pub(super) const OF_SEVDESK: &str = "https://sevdesk.de/datenschutz/";

/// Returns the link as a manifest holds it. The error continues "the privacy policy …".
pub(super) fn parse(typed: &str) -> Result<String, String> {
    plain_text::check(typed)?;
    let is_public_page = |url: &Url| url.scheme() == "https" && url.username().is_empty() && url.password().is_none();
    let url = Url::parse(typed).ok().filter(is_public_page);
    url.map(String::from).ok_or_else(|| "must be a link that starts with https:// and holds no login".to_owned())
}

//! `sevdesk_connect`: sends the user to the page where they enter their token.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::keychain::{KeychainError, read as read_keychain};
use crate::settings::TokenSource;
use crate::settings::definitions::{API_TOKEN, API_TOKEN_FILE, PRACTICE};
use crate::tools::framework::context::Context;

#[derive(Deserialize, JsonSchema)]
pub struct Args {}

pub async fn run(context: Context, _: Args) -> Result<Value> {
    let settings = &context.services.settings;
    let Some(desktop) = &context.services.desktop else {
        return Err(Error::validation(
            "This server is hosted, and has its token already. To change it, the user removes this connector in their \
             client and adds it again, or asks the server's operator.",
        ));
    };
    let field = settings.name_of(&API_TOKEN);
    let overruled = |setting: &str| {
        Error::validation(format!(
            "The token comes from {setting}, which overrules the keychain. The user must empty that setting first, or \
             change the token there."
        ))
    };
    let label = match &settings.token {
        _ if settings.practice => {
            let switch = settings.name_of(&PRACTICE);
            return Err(Error::validation(format!(
                "The practice company needs no token. To reach their real books, the user must first switch off \
                 {switch}."
            )));
        }
        TokenSource::Keychain(label) => label,
        TokenSource::Given(_) | TokenSource::Unusable(_) => return Err(overruled(&field)),
        TokenSource::File(_) => return Err(overruled(&API_TOKEN_FILE.to_string())),
    };
    let has_token = match read_keychain(label).await {
        Ok(token) => token.is_some(),
        Err(KeychainError::Damaged(_)) => true,
        Err(error) => {
            return Err(Error::auth(format!("{error} Without a keychain, the user can put the token into {field}.")));
        }
    };
    let whereabouts = desktop.open_connect_page(label, has_token).await?;
    Ok(json!({
        "status": "waiting_for_user",
        "hasToken": has_token,
        "message": format!("{whereabouts} There they paste, replace or remove the token. Never ask for it in the chat. \
                            Once they are done, just go on: no restart is needed."),
    }))
}

//! The `token` commands, which store, check and delete a token in the keychain.

use std::io::{IsTerminal, Read, stdin};

use anyhow::{Context, Result, anyhow, bail};

use super::wiring;
use crate::books::text;
use crate::keychain;
use crate::settings::{DEFAULT_KEYCHAIN_LABEL, LaunchOptions, Settings, parse_keychain_label};
use crate::sevdesk::{Reader, Token, Transport};

#[derive(clap::Subcommand)]
pub enum TokenCommand {
    /// Store a token, typed without echo or read from stdin
    Set(LabelArgument),
    /// Ask sevDesk whose token is stored
    Check(LabelArgument),
    /// Remove a token
    Delete(LabelArgument),
}

#[derive(clap::Args)]
pub struct LabelArgument {
    /// The name of the keychain entry
    #[arg(default_value = DEFAULT_KEYCHAIN_LABEL)]
    label: String,
}

pub async fn run(command: TokenCommand) -> Result<()> {
    let (TokenCommand::Set(LabelArgument { label })
    | TokenCommand::Check(LabelArgument { label })
    | TokenCommand::Delete(LabelArgument { label })) = &command;
    // The label is not checked by clap, whose error would print a token that was given in the label's place.
    let label = parse_keychain_label(label).map_err(anyhow::Error::msg)?;
    match command {
        TokenCommand::Set(_) => {
            keychain::store(&label, read_token()?).await?;
            println!("Stored the token as \"{label}\". `sevdesk-mcp token check {label}` tries it against sevDesk.");
        }
        TokenCommand::Check(_) => check(&label).await?,
        TokenCommand::Delete(_) => {
            if keychain::delete(&label).await? {
                println!("Removed the token \"{label}\". It stays valid in sevDesk until it is regenerated there.");
            } else {
                println!("There was no token \"{label}\".");
            }
        }
    }
    Ok(())
}

fn read_token() -> Result<Token> {
    let mut pasted = String::new();
    if stdin().is_terminal() {
        pasted = rpassword::prompt_password("sevDesk API token (not shown): ")?;
    } else {
        stdin().take(4096).read_to_string(&mut pasted).context("cannot read the token from stdin")?;
    }
    Token::parse(&pasted).map_err(|cause| anyhow!("the token {cause}"))
}

async fn check(label: &str) -> Result<()> {
    let settings = Settings::from_environment(LaunchOptions::default());
    wiring::require_valid_settings(&settings)?;
    let how_to_fix = format!("Store a current one with `sevdesk-mcp token set {label}`.");
    let Some(token) = keychain::read(label).await? else { bail!("there is no token \"{label}\". {how_to_fix}") };
    let company = Reader::with_token(&Transport::new(settings.connection).into(), token, how_to_fix).company().await?;
    println!(
        "The token \"{label}\" works. It belongs to {} (account {}).",
        text::one_line(&company.name, 120),
        company.id
    );
    Ok(())
}

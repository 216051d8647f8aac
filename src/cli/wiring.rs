//! Builds the layers from the settings. Nothing here touches the keychain or sevDesk.

use std::net::Ipv4Addr;
use std::sync::Arc;

use anyhow::{Context, Result};
use tokio::net::TcpListener;

use crate::digest::random_hex;
use crate::guard::Guard;
use crate::keychain::{self, SecondToken};
use crate::pages::Frame;
use crate::practice::{Company, Options};
use crate::settings::Settings;
use crate::sevdesk::{Client, FixedToken, Token, TokenSupply};
use crate::tools::{self, Toolbox};

pub async fn toolbox(mut settings: Settings) -> Result<Toolbox> {
    let supply = if settings.practice { start_practice(&mut settings).await? } else { keychain::supply(&settings) };
    let (client, capability) = Client::new(settings.connection.clone(), supply);
    let second_token =
        settings.commit_token_label.clone().map(|label| Box::new(SecondToken(label)) as Box<dyn TokenSupply>);
    let (settings, client) = (Arc::new(settings), Arc::new(client));
    let guard =
        Guard::new(Arc::clone(&settings), Arc::clone(&client), capability, second_token, tools::restrictable_names());
    Ok(Toolbox { settings, client, guard })
}

pub fn frame(settings: &Settings) -> Frame {
    Frame { language: settings.language, practice: settings.practice }
}

/// Points the settings at a practice company of this process, with a token made for it.
async fn start_practice(settings: &mut Settings) -> Result<Box<dyn TokenSupply>> {
    let listener =
        TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.context("cannot serve the practice company on 127.0.0.1")?;
    settings.connection.base_url = format!("http://{}/api/v1", listener.local_addr()?).parse()?;
    // The books are made on the side, and the first request waits for them.
    tokio::spawn(async move { axum::serve(listener, Company::new(&Options::today()).router()).await });
    let token = Token::parse(&random_hex::<16>()).map_err(anyhow::Error::msg)?;
    Ok(Box::new(FixedToken { token, remedy: "Restart the server.".to_owned() }))
}

pub fn require_sound(settings: &Settings) -> Result<()> {
    anyhow::ensure!(
        settings.problems.is_empty(),
        "the settings need correcting:\n  {}",
        settings.problems.join("\n  ")
    );
    Ok(())
}

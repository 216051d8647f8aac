//! Builds the layers from the settings. Nothing here touches the keychain or sevDesk.

use std::sync::Arc;

use anyhow::Result;
use async_trait::async_trait;

use crate::digest::random_hex;
use crate::guard::Guard;
use crate::keychain::{self, SecondToken};
use crate::pages::{self, ConnectPage, Frame};
use crate::practice::{Company, Options};
use crate::settings::Settings;
use crate::sevdesk::{Client, FixedToken, Token, TokenSupply};
use crate::tools::{self, Desktop, Toolbox};

pub async fn toolbox(mut settings: Settings) -> Result<(Toolbox, Arc<ConnectPage>)> {
    let supply = if settings.practice { start_practice(&mut settings).await? } else { keychain::supply(&settings) };
    let (client, capability) = Client::new(settings.connection.clone(), supply);
    let second_token =
        settings.commit_token_label.clone().map(|label| Box::new(SecondToken(label)) as Box<dyn TokenSupply>);
    let (settings, client) = (Arc::new(settings), Arc::new(client));
    let guard =
        Guard::new(Arc::clone(&settings), Arc::clone(&client), capability, second_token, tools::restrictable_names());
    let connect =
        Arc::new(ConnectPage::new(frame(&settings), Arc::clone(&client), settings.in_extension, settings.open_browser));
    Ok((Toolbox { settings, client, guard, desktop: connect.clone(), shelves: Arc::default() }, connect))
}

#[async_trait]
impl Desktop for ConnectPage {
    async fn open_connect_page(&self, keychain_label: &str, has_token: bool) -> crate::error::Result<bool> {
        self.open(keychain_label, has_token).await
    }

    async fn browser_launcher(&self) -> crate::error::Result<Option<String>> {
        pages::listen().await.map(|_| pages::launcher())
    }
}

pub fn frame(settings: &Settings) -> Frame {
    Frame { language: settings.language, practice: settings.practice }
}

/// Points the settings at a practice company of this process, with a token made for it.
async fn start_practice(settings: &mut Settings) -> Result<Box<dyn TokenSupply>> {
    let listener = pages::listen().await?;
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

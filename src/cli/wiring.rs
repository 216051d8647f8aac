//! Builds the layers from the settings. Nothing here touches the keychain or sevDesk.

use std::sync::Arc;

use anyhow::Result;
use async_trait::async_trait;

use crate::digest::random_hex;
use crate::files::{FileAccess, OutputFolder, ReceiptFolders};
use crate::guard::Guard;
use crate::keychain;
use crate::pages::{self, ConnectPage, PageContext};
use crate::practice::Company;
use crate::settings::Settings;
use crate::settings::definitions::CONFIRM_OPEN;
use crate::sevdesk::{Client, FixedToken, Token, TokenSupply, Transport};
use crate::tools::{self, Desktop, Toolbox};

pub async fn toolbox(mut settings: Settings) -> Result<(Toolbox, Arc<ConnectPage>)> {
    let supply = supply(&mut settings).await?;
    let places = FileAccess {
        receipts: (!settings.receipt_dirs.is_empty())
            .then(|| Arc::new(ReceiptFolders::new(&settings.receipt_dirs)) as _),
        output: settings
            .output_dir
            .clone()
            .map(|path| Arc::new(OutputFolder { path, is_practice: settings.practice }) as _),
    };
    let client = Client::new(Arc::new(Transport::new(settings.connection.clone())), supply);
    let guard = Guard::new(settings, client, tools::restrictable_names());
    let settings = &guard.settings;
    let connect = ConnectPage::new(
        PageContext::of(settings),
        Arc::clone(&guard.client),
        settings.in_extension,
        settings.is_on(&CONFIRM_OPEN),
    );
    let connect = Arc::new(connect);
    Ok((Toolbox::new(guard, places, Some(connect.clone())), connect))
}

/// The operator's own token, or one for a practice company that this starts.
pub async fn supply(settings: &mut Settings) -> Result<Box<dyn TokenSupply>> {
    if settings.practice { start_practice(settings).await } else { Ok(keychain::token_supply(settings)) }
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

/// Points the settings at a practice company of this process, with a token made for it.
async fn start_practice(settings: &mut Settings) -> Result<Box<dyn TokenSupply>> {
    let listener = pages::listen().await?;
    settings.connection.base_url = format!("http://{}/api/v1", listener.local_addr()?).parse()?;
    tokio::spawn(axum::serve(listener, Company::router_on_demand()).into_future());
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

//! Builds the toolbox and all that it needs from the settings. Nothing here reads the keychain or calls sevDesk.

use std::sync::Arc;

use anyhow::Result;
use async_trait::async_trait;
use tokio::time::Instant;

use super::practice_receipts::PracticeReceipts;
use crate::copy::Copies;
use crate::digest::random_hex;
use crate::files::{FileAccess, OutputFolder, ReceiptFolders};
use crate::guard::Guard;
use crate::keychain;
use crate::pages::{self, ConnectPage, PageContext, ReportPages};
use crate::practice::{Company, Options};
use crate::settings::Settings;
use crate::settings::definitions::CONFIRM_OPEN;
use crate::sevdesk::{Client, FixedToken, Token, TokenSupply, Transport};
use crate::tools::{self, Desktop, Toolbox};
use crate::views::{FilledView, ViewCalls};

/// The pages that tools open.
pub struct LocalPages {
    pub connect: ConnectPage,
    pub reports: ReportPages,
}

pub async fn toolbox(settings: Settings) -> Result<Toolbox> {
    let keeps_running = true;
    Ok(toolbox_with_pages(settings, keeps_running).await?.0)
}

pub async fn toolbox_with_pages(mut settings: Settings, keeps_running: bool) -> Result<(Toolbox, Arc<LocalPages>)> {
    let supply = token_supply(&mut settings).await?;
    let mut file_access = FileAccess { receipts: None, output: None };
    if !settings.receipt_dirs.is_empty() {
        file_access.receipts = Some(Arc::new(ReceiptFolders::new(&settings.receipt_dirs)));
    }
    if settings.practice {
        let folders = file_access.receipts.take();
        file_access.receipts = Some(Arc::new(PracticeReceipts { folders, options: Options::today() }));
    }
    if let Some(path) = settings.output_dir.clone() {
        file_access.output = Some(Arc::new(OutputFolder { path, is_practice: settings.practice }));
    }
    let client = Client::new(Arc::new(Transport::new(settings.connection.clone())), supply);
    let guard = Guard::new(settings, client, tools::restrictable_names());
    let settings = &guard.settings;
    let connect = ConnectPage::new(
        PageContext::of(settings),
        Arc::clone(&guard.client),
        settings.in_extension,
        settings.is_on(&CONFIRM_OPEN),
    );
    let reports = ReportPages::new(PageContext::of(settings), settings.is_on(&CONFIRM_OPEN), keeps_running);
    let pages = Arc::new(LocalPages { connect, reports });
    let copies = Copies::new(settings.copy_limits);
    Ok((Toolbox::new(guard, copies, file_access, Some(pages.clone())), pages))
}

/// Supplies the token that the settings name. For practice, it starts a practice company and supplies a token for that.
pub async fn token_supply(settings: &mut Settings) -> Result<Box<dyn TokenSupply>> {
    if settings.practice { start_practice(settings).await } else { Ok(keychain::token_supply(settings)) }
}

#[async_trait]
impl Desktop for LocalPages {
    async fn open_connect_page(&self, keychain_label: &str, has_token: bool) -> crate::error::Result<String> {
        self.connect.open(keychain_label, has_token).await
    }

    async fn open_report(
        &self,
        report: FilledView,
        calls: Arc<dyn ViewCalls>,
        limit: Instant,
    ) -> crate::error::Result<Option<String>> {
        self.reports.open(report, calls, limit).await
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
    Ok(Box::new(FixedToken { token, how_to_fix: "Restart the server.".to_owned() }))
}

pub fn require_valid_settings(settings: &Settings) -> Result<()> {
    anyhow::ensure!(
        settings.problems.is_empty(),
        "the settings need correcting:\n  {}",
        settings.problems.join("\n  ")
    );
    Ok(())
}

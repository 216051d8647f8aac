//! Offers the tools that the settings allow, and routes each call.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use async_trait::async_trait;
use futures_util::FutureExt;
use serde_json::Value;

use super::arguments::{self, ALLOW_DUPLICATE, DRY_RUN};
use super::reports::Shelves;
use super::tool::{Action, Tool};
use super::{PREFIX, catalogue, files, meta, output, receipts};
use crate::books::text;
use crate::error::{Error, Result};
use crate::files::{Picture, Places};
use crate::guard::{Call, Caller, Guard, Reply, Submission};
use crate::settings::{Offer, Settings};
use crate::sevdesk::{Client, Reader};

#[derive(Clone)]
pub struct Toolbox {
    pub settings: Arc<Settings>,
    pub client: Arc<Client>,
    pub guard: Arc<Guard>,
    /// `None` on a server that the user does not sit at.
    pub desktop: Option<Arc<dyn Desktop>>,
    pub(super) places: Places,
    pub(super) shelves: Arc<Shelves>,
}

/// What tools need of the pages, which lie above them.
#[async_trait]
pub trait Desktop: Send + Sync {
    /// True if a browser took the link.
    async fn open_connect_page(&self, keychain_label: &str, has_token: bool) -> Result<bool>;

    /// The program that opens links. An error if no page can be served at all.
    async fn browser_launcher(&self) -> Result<Option<String>>;
}

/// What a read tool may use. Nothing in it can make a writer.
#[derive(Clone)]
pub(super) struct Context {
    pub toolbox: Toolbox,
    pub offer: Offer,
    pub deadline: tokio::time::Instant,
}

impl Context {
    pub async fn books(&self) -> Result<Reader> {
        self.toolbox.client.reader().await
    }
}

/// One minified JSON object, which an image may follow.
pub struct Output {
    pub json: String,
    pub picture: Option<Picture>,
    pub is_error: bool,
}

impl Toolbox {
    pub fn new(guard: Arc<Guard>, places: Places, desktop: Option<Arc<dyn Desktop>>) -> Self {
        let (settings, client) = (Arc::clone(&guard.settings), Arc::clone(&guard.client));
        Self { settings, client, guard, desktop, places, shelves: Arc::default() }
    }

    pub fn offered<'a>(&'a self, offer: &'a Offer) -> impl Iterator<Item = &'static Tool> + 'a {
        catalogue().iter().filter(|tool| self.withheld(tool, offer).is_none())
    }

    pub fn instructions(&self, offer: &Offer) -> String {
        meta::instructions(&self.settings, offer)
    }

    pub async fn call(&self, name: &str, arguments: Value, caller: &Caller) -> Output {
        let started = std::time::Instant::now();
        let mut picture = None;
        let routed = AssertUnwindSafe(self.route(name, &arguments, caller, &mut picture)).catch_unwind().await;
        let Reply { mut body, is_error } = routed.unwrap_or_else(|_| {
            Reply::error(&Error::internal(
                "The connector failed on this call, and can take the next one. Please report it.",
            ))
        });
        let tool = named(name).map_or("unknown", |tool| tool.name);
        tracing::info!(tool, error = body["error"]["kind"].as_str(), ms = started.elapsed().as_millis(), "call");
        if self.settings.practice {
            body["practice"] = true.into();
        }
        Output { json: self.client.redact(&output::render(&body)), picture, is_error }
    }

    async fn route(&self, name: &str, arguments: &Value, caller: &Caller, picture: &mut Option<Picture>) -> Reply {
        let tool = match self.find(name, arguments, caller).await {
            Ok(tool) => tool,
            Err(reply) => return reply,
        };
        let checked = match arguments::check(tool.schema(), arguments) {
            Ok(checked) => checked,
            Err(error) => return failed_before_start(tool, error),
        };
        let dry_run = checked[DRY_RUN] == true;
        let submission = match &tool.action {
            Action::Read(handler) => {
                let context =
                    Context { toolbox: self.clone(), offer: caller.offer.clone(), deadline: caller.deadline.instant() };
                return match caller.deadline.bound(handler(context, checked)).await {
                    Ok((body, shown)) => {
                        *picture = shown;
                        Reply { is_error: body["error"].is_object(), body }
                    }
                    Err(error) => Reply::error(&Error { outcome: None, ..error }),
                };
            }
            Action::Resume => match arguments::parse::<meta::ResumeArgs>(&checked) {
                Ok(args) => return self.guard.resume(&args.reference, caller).await,
                Err(error) => Err(Reply::nothing_sent(error)),
            },
            Action::Write { .. } => {
                bind(self, tool, &checked, arguments).map(Submission::single).map_err(Reply::nothing_sent)
            }
            Action::Batch => meta::batch(self, &checked, caller)
                .await
                .map(|calls| Submission::batch(tool.name, arguments.clone(), calls)),
        };
        match submission {
            Ok(submission) => self.guard.submit(submission, dry_run, caller).await,
            Err(reply) => reply,
        }
    }

    /// A step of a batch passes the same gates as a call of its own.
    pub(super) async fn step(&self, name: &str, arguments: &Value, caller: &Caller) -> Result<Call> {
        let tool = named(name).or_else(|unknown| named(&format!("{PREFIX}{name}")).or(Err(unknown)))?;
        self.admit(tool, arguments, caller).await?;
        let checked = arguments::check(tool.schema(), arguments);
        if checked.as_ref().is_ok_and(|checked| checked[DRY_RUN] == true) {
            return Err(Error::validation("`dryRun` belongs on the batch, not on a step."));
        }
        match tool.action {
            Action::Write { .. } => bind(self, tool, &checked?, arguments),
            _ => Err(not_a_write(tool)),
        }
    }

    async fn find(&self, name: &str, arguments: &Value, caller: &Caller) -> Result<&'static Tool, Reply> {
        let tool = named(name).map_err(|error| Reply::error(&error))?;
        self.admit(tool, arguments, caller).await.map(|()| tool).map_err(|error| failed_before_start(tool, error))
    }

    async fn admit(&self, tool: &'static Tool, arguments: &Value, caller: &Caller) -> Result<()> {
        let Some((rule, error)) = self.withheld(tool, &caller.offer) else { return Ok(()) };
        if let Action::Write { tier, .. } = tool.action {
            self.guard.note_refusal(tool.name, tier, arguments, rule, caller).await;
        }
        Err(error)
    }

    /// The one rule for listing and for calling.
    pub(super) fn withheld(&self, tool: &Tool, offer: &Offer) -> Option<(&'static str, Error)> {
        let settings = &self.settings;
        if !settings.problems.is_empty() && tool.name != meta::ACCOUNT_INFO {
            return Some(("settings", meta::bad_settings(settings)));
        }
        if !settings.toolsets.contains(&tool.toolset) {
            return Some(("toolset", self.guard.toolset_is_off(tool.toolset, tool.name)));
        }
        if tool.saves_files && self.places.output.is_none() {
            return Some(("folder", files::no_output_folder(settings)));
        }
        if tool.reads_files && self.places.receipts.is_none() {
            return Some(("folder", receipts::no_receipt_folder(settings)));
        }
        match tool.tier() {
            Some(tier) if !offer.includes(tier) => Some(("tier", self.guard.tier_is_off(tier, tool.name))),
            None if !offer.has_writes() => Some((
                "tier",
                Error::forbidden(format!(
                    "{} carries writes, and every write tier is off. Only the user can change that.",
                    tool.name
                )),
            )),
            _ => None,
        }
    }
}

pub(super) fn named(name: &str) -> Result<&'static Tool> {
    let tool = catalogue().iter().find(|tool| tool.name == name);
    tool.ok_or_else(|| {
        Error::not_found(format!("There is no tool named {:?}. Use one from the tool list.", text::one_line(name, 64)))
    })
}

fn bind(toolbox: &Toolbox, tool: &Tool, checked: &Value, as_sent: &Value) -> Result<Call> {
    match &tool.action {
        Action::Write { bind, .. } => bind(toolbox, checked, as_sent, checked[ALLOW_DUPLICATE] == true),
        _ => Err(not_a_write(tool)),
    }
}

fn not_a_write(tool: &Tool) -> Error {
    Error::validation(format!("{} is not a write tool, so it cannot be a step. Call it on its own.", tool.name))
}

fn failed_before_start(tool: &Tool, error: Error) -> Reply {
    if tool.is_read() { Reply::error(&error) } else { Reply::nothing_sent(error) }
}

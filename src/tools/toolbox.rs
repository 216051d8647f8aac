//! Offers the tools that the settings allow, and routes each call.

mod view_calls;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;
use serde_json::Value;

use super::catalogue::{PREFIX, catalogue, find_tool};
use super::current_token::{confirm_before_guard, read_and_confirm};
use super::framework::arguments::{self, ALLOW_DUPLICATE, DRY_RUN};
use super::framework::context::Context;
use super::framework::output;
use super::framework::services::{Desktop, Services};
use super::framework::tool::{Action, Tool};
use super::toolsets::meta::{self, batch};
use super::toolsets::receipts::EnteredReceipts;
use crate::books::Day;
use crate::copy::{Copies, CopyAccess};
use crate::digest::digest;
use crate::error::{Error, Result};
use crate::files::{FileAccess, Picture};
use crate::guard::{self, Caller, Guard, Submission, ToolReply, WriteCall};
use crate::personal::{Filter, PersonalKind, PersonalKinds};
use crate::settings::{Permissions, Settings, Toolset};
use view_calls::CallsOfClient;

/// The toolset of each kind of document, by the name that the argument `kind` gives it.
const TOOLSETS_OF_KINDS: [(&str, Toolset); 4] = [
    ("invoice", Toolset::Invoices),
    ("credit_note", Toolset::CreditNotes),
    ("order", Toolset::Orders),
    ("voucher", Toolset::Vouchers),
];

/// The only part of `tools` that holds the guard. A tool itself gets the `Services`.
#[derive(Clone)]
pub struct Toolbox {
    guard: Arc<Guard>,
    services: Services,
    /// It is not among the services, so that only a read tool can reach it.
    copy: Arc<CopyAccess>,
}

/// One minified JSON object, which images may follow.
pub struct ToolOutput {
    pub json: String,
    pub pictures: Vec<Picture>,
    pub is_error: bool,
}

impl Toolbox {
    pub fn new(guard: Arc<Guard>, copies: Arc<Copies>, files: FileAccess, desktop: Option<Arc<dyn Desktop>>) -> Self {
        let services = Services {
            settings: Arc::clone(&guard.settings),
            client: Arc::clone(&guard.client),
            guard: guard.view(),
            desktop,
            files,
        };
        Self { guard, services, copy: Arc::new(CopyAccess::new(copies)) }
    }

    pub fn guard(&self) -> &Arc<Guard> {
        &self.guard
    }

    pub fn services(&self) -> &Services {
        &self.services
    }

    pub fn settings(&self) -> &Settings {
        &self.services.settings
    }

    /// For the upload page, which shows of each file whether it is in sevDesk already.
    pub async fn entered_receipts(&self, earliest: Day) -> Result<EnteredReceipts> {
        let books = self.copy.open(self.services.client.reader().await?, "upload page", false);
        EnteredReceipts::read(&self.services, &books, Some(earliest)).await
    }

    /// How many requests sevDesk has answered so far, as a sign that a long call is making progress.
    pub fn sevdesk_replies(&self) -> u64 {
        self.services.client.replies()
    }

    pub fn offered<'a>(&'a self, permissions: &'a Permissions) -> impl Iterator<Item = &'static Tool> + 'a {
        let withheld = self.guard.withheld_in_every_account();
        catalogue().iter().filter(move |tool| {
            self.reason_not_to_offer(tool, permissions).is_none() && check_filterable(tool, withheld).is_ok()
        })
    }

    pub fn instructions(&self, permissions: &Permissions) -> String {
        meta::instructions(self.settings(), permissions, self.guard.withheld_in_every_account())
    }

    /// Every result leaves through here, so this is where withheld data is taken out, and in practice the links.
    pub async fn call(&self, name: &str, arguments: Value, caller: &Caller) -> ToolOutput {
        let started = std::time::Instant::now();
        let (tool, account) = (find_tool(name).ok(), self.guard.account_for_withholding().await);
        let (services, permissions) = (self.services.clone(), caller.permissions.clone());
        let call_hash = digest(&(name, arguments.to_string()));
        let view_calls =
            CallsOfClient { toolbox: self.clone(), client: caller.client.clone(), permissions: permissions.clone() };
        let context = Context::new(
            services,
            Arc::clone(&self.copy),
            call_hash,
            permissions,
            caller.deadline.instant(),
            self.guard.withheld(account),
            Arc::new(view_calls),
        );
        let mut pictures = Vec::new();
        let routed =
            AssertUnwindSafe(self.route(name, &arguments, caller, &context, &mut pictures)).catch_unwind().await;
        let mut reply = routed.unwrap_or_else(|_| {
            ToolReply::error(&Error::internal(
                "The connector failed on this call, and can take the next one. Please report it.",
            ))
        });
        self.copy.keep_only_for(&self.services.client);
        // A call may wait long for an approval, so the rule is read again for its result.
        let withheld = context.withheld | self.guard.withheld(account);
        if let Some(error) = tool.and_then(|tool| check_filterable(tool, withheld).err()) {
            reply = ToolReply::error(&error);
        }
        let ToolReply { mut body, is_error } = reply;
        let tool = tool.map_or("unknown", |tool| tool.name);
        tracing::info!(tool, error = body["error"]["kind"].as_str(), ms = started.elapsed().as_millis(), "call");
        if self.settings().practice {
            body["practice"] = true.into();
            output::remove_links(&mut body);
        }
        let mut filter = Filter::withholding(withheld).except(self.settings().support.as_deref());
        if !pictures.is_empty() && !filter.admits(PersonalKind::Pictures) {
            pictures.clear();
            body["leftOut"] = "The picture is withheld. Ask the user what it shows.".into();
        }
        let json = output::render(&body, filter, context.not_searched());
        ToolOutput { json: self.services.client.redact(&json), pictures, is_error }
    }

    async fn route(
        &self,
        name: &str,
        arguments: &Value,
        caller: &Caller,
        context: &Context,
        pictures: &mut Vec<Picture>,
    ) -> ToolReply {
        let tool = match self.find_and_admit(name, arguments, caller).await {
            Ok(tool) => tool,
            Err(reply) => return reply,
        };
        let checked =
            check_filterable(tool, context.withheld).and_then(|()| arguments::check(tool.schema(), arguments));
        let checked = match checked {
            Ok(checked) => checked,
            Err(error) => return error_before_start(tool, error),
        };
        if !matches!(tool.action, Action::Read(_))
            && let Err(error) = caller.deadline.enforce(confirm_before_guard(&self.services)).await
        {
            return error_before_start(tool, error);
        }
        let dry_run = checked[DRY_RUN] == true;
        let submission = match &tool.action {
            Action::Read(handler) => {
                let read = read_and_confirm(&self.services, handler(context.clone(), checked));
                return match caller.deadline.enforce(read).await {
                    Ok((body, drawn)) => {
                        *pictures = drawn;
                        ToolReply { is_error: body["error"].is_object(), body }
                    }
                    Err(error) => ToolReply::error(&Error { outcome: None, ..error }),
                };
            }
            Action::Resume => match arguments::parse::<meta::ResumeArgs>(&checked) {
                Ok(args) => return self.guard.resume(&args.reference, caller).await,
                Err(error) => Err(ToolReply::nothing_sent(error)),
            },
            Action::Write { .. } => {
                bind(&self.services, tool, &checked, arguments).map(Submission::single).map_err(ToolReply::nothing_sent)
            }
            Action::Batch => {
                let calls = self.batch_calls(&checked, caller).await;
                calls.map(|calls| Submission::batch(tool.name, arguments.clone(), calls))
            }
        };
        match submission {
            Ok(submission) => self.guard.submit(submission, dry_run, caller).await,
            Err(reply) => reply,
        }
    }

    async fn batch_calls(&self, checked: &Value, caller: &Caller) -> Result<Vec<WriteCall>, ToolReply> {
        let batch::Args { steps } = arguments::parse(checked).map_err(ToolReply::nothing_sent)?;
        let mut calls = Vec::new();
        for step in steps {
            calls.push(self.batch_step(&step.tool, &Value::Object(step.arguments), caller).await);
        }
        batch::all_or_none(calls)
    }

    /// Turns one step of a batch into a call. It must pass the same checks as a call of its own.
    async fn batch_step(&self, name: &str, arguments: &Value, caller: &Caller) -> Result<WriteCall> {
        let tool = find_tool(name).or_else(|unknown| find_tool(&format!("{PREFIX}{name}")).or(Err(unknown)))?;
        self.admit(tool, arguments, caller).await?;
        let checked = arguments::check(tool.schema(), arguments);
        if checked.as_ref().is_ok_and(|checked| checked[DRY_RUN] == true) {
            return Err(Error::validation("`dryRun` belongs on the batch, not on a step."));
        }
        match tool.action {
            Action::Write { .. } => bind(&self.services, tool, &checked?, arguments),
            _ => Err(not_a_write(tool)),
        }
    }

    async fn find_and_admit(&self, name: &str, arguments: &Value, caller: &Caller) -> Result<&'static Tool, ToolReply> {
        let tool = find_tool(name).map_err(|error| ToolReply::error(&error))?;
        self.admit(tool, arguments, caller).await.map(|()| tool).map_err(|error| error_before_start(tool, error))
    }

    async fn admit(&self, tool: &'static Tool, arguments: &Value, caller: &Caller) -> Result<()> {
        let reason = self.reason_against_kind(tool, arguments);
        let Some((rule, error)) = reason.or_else(|| self.reason_not_to_offer(tool, &caller.permissions)) else {
            return Ok(());
        };
        if let Action::Write { tier, .. } = tool.action {
            self.guard.log_refusal(tool.name, tier, arguments, rule, caller).await;
        }
        Err(error)
    }

    /// Arguments that fail their check name no kind, and that check refuses the call next.
    fn reason_against_kind(&self, tool: &Tool, arguments: &Value) -> Option<(&'static str, Error)> {
        let settings = self.settings();
        if !tool.needs_toolset_of_kind || !settings.problems.is_empty() {
            return None;
        }
        let checked = arguments::check(tool.schema(), arguments).ok()?;
        let is_off =
            |(kind, toolset): &(&str, Toolset)| checked["kind"] == *kind && !settings.toolsets.contains(toolset);
        let (_, toolset) = TOOLSETS_OF_KINDS.into_iter().find(is_off)?;
        Some(("toolset", guard::toolset_off_error(settings, toolset, "This kind of document")))
    }

    /// Returns the rule that keeps a tool from this client, and the error for calling it. Listing and calling both ask
    /// here, so they cannot disagree. Withholding is left to `check_filterable`, since a call knows its account and a
    /// listing does not.
    pub(super) fn reason_not_to_offer(&self, tool: &Tool, permissions: &Permissions) -> Option<(&'static str, Error)> {
        let (settings, services) = (self.settings(), &self.services);
        if !settings.problems.is_empty() && tool.name != meta::ACCOUNT_INFO {
            return Some(("settings", meta::bad_settings(settings)));
        }
        if !settings.toolsets.contains(&tool.toolset) {
            return Some(("toolset", guard::toolset_off_error(settings, tool.toolset, tool.name)));
        }
        if tool.needs_toolset_of_kind && TOOLSETS_OF_KINDS.iter().all(|(_, own)| !settings.toolsets.contains(own)) {
            return Some(("toolset", guard::toolset_off_error(settings, Toolset::Invoices, tool.name)));
        }
        if tool.needs_output_folder && services.files.output.is_none() {
            return Some(("folder", services.no_output_folder()));
        }
        if tool.reads_files && services.files.receipts.is_none() {
            return Some(("folder", services.no_receipt_folder()));
        }
        match tool.tier() {
            Some(tier) if !permissions.includes(tier) => {
                Some(("tier", guard::tier_off_error(settings, tier, tool.name)))
            }
            None if !permissions.has_writes() => Some((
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

/// sevDesk's own replies carry no labels, so nothing could be withheld from them.
fn check_filterable(tool: &Tool, withheld: PersonalKinds) -> Result<()> {
    if !tool.shows_raw_replies || withheld.is_empty() {
        return Ok(());
    }
    Err(Error::forbidden(format!(
        "{} is off while personal data is withheld ({withheld}). Use the other tools, and do not work around it.",
        tool.name
    )))
}

fn bind(services: &Services, tool: &Tool, checked: &Value, as_sent: &Value) -> Result<WriteCall> {
    match &tool.action {
        Action::Write { bind, .. } => bind(services, checked, as_sent, checked[ALLOW_DUPLICATE] == true),
        _ => Err(not_a_write(tool)),
    }
}

fn not_a_write(tool: &Tool) -> Error {
    Error::validation(format!("{} is not a write tool, so it cannot be a step. Call it on its own.", tool.name))
}

fn error_before_start(tool: &Tool, error: Error) -> ToolReply {
    if tool.is_read() { ToolReply::error(&error) } else { ToolReply::nothing_sent(error) }
}

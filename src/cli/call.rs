//! The `call` and `tools` commands, which use the tools from a terminal with the same checks as an MCP client gets.

use std::io::{Write, stdout};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use serde_json::{Map, Value, json};
use tokio::time::Instant;

use super::{signals, wiring};
use crate::guard::{Caller, Deadline};
use crate::pages::{ApprovalPages, PageContext};
use crate::settings::Settings;
use crate::settings::definitions::CONFIRM_OPEN;
use crate::tools::{self, ToolOutput, Toolbox};

/// This is the exit code that clap also uses for a wrong flag.
const WRONG_USAGE: u8 = 2;

/// This program serves the pages, so once a browser has the last one, it gets this long to fetch the style sheet.
const PAGE_LOAD_TIME: Duration = Duration::from_millis(700);
/// This is long enough to copy a printed link into a browser.
const TIME_TO_FETCH_REPORT: Duration = Duration::from_secs(120);
/// How often we ask about a request that waits in another process, where the answer comes at once.
const RESUME_INTERVAL: Duration = Duration::from_millis(200);

pub async fn run(settings: Settings, tool: &str, json: Option<&str>) -> Result<ExitCode> {
    let name = format!("{}{}", tools::PREFIX, tool.strip_prefix(tools::PREFIX).unwrap_or(tool));
    if !tools::catalogue().iter().any(|tool| tool.name == name) {
        eprintln!("error: there is no tool named {name}; `sevdesk-mcp tools` lists them");
        return Ok(WRONG_USAGE.into());
    }
    let arguments = match serde_json::from_str::<Map<String, Value>>(json.unwrap_or("{}")) {
        Ok(arguments) => Value::Object(arguments),
        Err(error) => {
            eprintln!("error: the arguments must be one JSON object, such as '{{\"id\": 1042}}' ({error})");
            return Ok(WRONG_USAGE.into());
        }
    };
    let pages = Arc::new(ApprovalPages::new(PageContext::of(&settings), settings.is_on(&CONFIRM_OPEN), true));
    let keeps_running = false;
    let (toolbox, local_pages) = wiring::toolbox_with_pages(settings, keeps_running).await?;
    let connect = &local_pages.connect;
    let work = async {
        let output = call_until_finished(&toolbox, &pages, name, arguments).await;
        if !connect.was_opened() {
            return output;
        }
        let has_changed = connect.wait_for_change().await;
        ToolOutput {
            json: json!({"status": if has_changed { "done" } else { "declined" }}).to_string(),
            pictures: Vec::new(),
            is_error: false,
        }
    };
    let output = tokio::select! {
        output = work => Some(output),
        () = signals::wait_for_stop() => None,
    };
    toolbox.guard().shut_down().await;
    let Some(ToolOutput { json, pictures, is_error }) = output else {
        bail!("interrupted; what had been sent by then stays in the books")
    };
    writeln!(stdout(), "{json}")?;
    if !pictures.is_empty() {
        eprintln!("note: the image is left out in a terminal; `document_save` saves the document as a file");
    }
    let was_report_fetched = tokio::select! {
        was_fetched = local_pages.reports.wait_for_visit(Instant::now() + TIME_TO_FETCH_REPORT) => was_fetched,
        () = signals::wait_for_stop() => Some(false),
    };
    if was_report_fetched == Some(false) {
        bail!("no browser has fetched the report, and its link ends with this program; `save` writes it to a file");
    }
    if pages.wait_until_outcomes_are_shown().await || connect.was_opened() || was_report_fetched.is_some() {
        tokio::time::sleep(PAGE_LOAD_TIME).await;
    }
    let is_declined = serde_json::from_str::<Value>(&json)?["status"] == "declined";
    Ok(if is_error || is_declined { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Calls again for as long as the result says that approval is pending or that the work is still running.
async fn call_until_finished(
    toolbox: &Toolbox,
    pages: &Arc<ApprovalPages>,
    mut name: String,
    mut arguments: Value,
) -> ToolOutput {
    loop {
        let permissions = toolbox.settings().permissions_in_terminal();
        let caller = Caller {
            client: "command line".to_owned(),
            permissions,
            asker: Some(pages.clone()),
            attached_answer: None,
            deadline: Deadline::start(),
        };
        let output = toolbox.call(&name, arguments.clone(), &caller).await;
        let result: Value = serde_json::from_str(&output.json).unwrap_or_default();
        if !matches!(result["status"].as_str(), Some("approval_pending" | "running")) {
            return output;
        }
        // A write is resumed by its reference. A report has none, and continues when the same call is repeated.
        if result["reference"].is_string() {
            (name, arguments) = (tools::RESUME.to_owned(), json!({"reference": result["reference"]}));
            tokio::time::sleep(RESUME_INTERVAL).await;
        }
    }
}

pub async fn list_tools(settings: Settings) -> Result<()> {
    let toolbox = wiring::toolbox(settings).await?;
    for tool in toolbox.offered(&toolbox.settings().permissions_in_terminal()) {
        writeln!(stdout(), "{:<42}{:<10}{}", tool.name, tool.tier().map_or("-", |tier| tier.name()), tool.title)?;
    }
    wiring::require_valid_settings(toolbox.settings())
}

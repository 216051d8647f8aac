//! The tools from a terminal, through the same pipeline.

use std::io::{Write, stdout};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use serde_json::{Map, Value, json};

use super::{WRONG_USAGE, serve, wiring};
use crate::guard::{Caller, Deadline};
use crate::pages::{ApprovalPages, PageContext};
use crate::settings::Settings;
use crate::settings::definitions::CONFIRM_OPEN;
use crate::tools::{self, ToolOutput, Toolbox};

/// The page ends with this program, so the browser gets a moment to show the outcome.
const TIME_FOR_THE_PAGE: Duration = Duration::from_millis(700);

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
    let (toolbox, connect) = wiring::toolbox(settings).await?;
    let work = async {
        let output = call_to_the_end(&toolbox, &pages, name, arguments).await;
        if !connect.was_opened() {
            return output;
        }
        let changed = connect.wait_for_change().await;
        ToolOutput {
            json: json!({"status": if changed { "done" } else { "declined" }}).to_string(),
            picture: None,
            is_error: false,
        }
    };
    let output = tokio::select! {
        output = work => Some(output),
        () = serve::interrupted() => None,
    };
    toolbox.guard().shut_down().await;
    let Some(ToolOutput { json, picture, is_error }) = output else { bail!("interrupted") };
    writeln!(stdout(), "{json}")?;
    if picture.is_some() {
        eprintln!("note: the image is left out in a terminal; `document_save` saves the document as a file");
    }
    if pages.has_shown_any() || connect.was_opened() {
        tokio::time::sleep(TIME_FOR_THE_PAGE).await;
    }
    let declined = serde_json::from_str::<Value>(&json)?["status"] == "declined";
    Ok(if is_error || declined { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

async fn call_to_the_end(
    toolbox: &Toolbox,
    pages: &Arc<ApprovalPages>,
    mut name: String,
    mut arguments: Value,
) -> ToolOutput {
    loop {
        let offer = toolbox.settings().offer_to_terminal();
        let caller = Caller {
            client: "command line".to_owned(),
            offer,
            asker: Some(pages.clone()),
            attached_answer: None,
            deadline: Deadline::start(),
        };
        let output = toolbox.call(&name, arguments.clone(), &caller).await;
        let result: Value = serde_json::from_str(&output.json).unwrap_or_default();
        if !matches!(result["status"].as_str(), Some("approval_pending" | "running")) {
            return output;
        }
        // A report has no reference, and goes on when it is called again.
        if result["reference"].is_string() {
            (name, arguments) = (tools::RESUME.to_owned(), json!({"reference": result["reference"]}));
        }
    }
}

pub async fn list_tools(settings: Settings) -> Result<()> {
    let (toolbox, _) = wiring::toolbox(settings).await?;
    for tool in toolbox.offered(&toolbox.settings().offer_to_terminal()) {
        writeln!(stdout(), "{:<42}{:<10}{}", tool.name, tool.tier().map_or("-", |tier| tier.name()), tool.title)?;
    }
    wiring::require_sound(toolbox.settings())
}

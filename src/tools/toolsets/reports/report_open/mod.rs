//! `sevdesk_report_open`: shows a report's view in the browser, or saves it as one file.

mod excerpt;
mod further_pages;

use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::books::{Day, text};
use crate::error::{Error, Result};
use crate::files::SavedFile;
use crate::tools::framework::context::Context;
use crate::views::{FilledView, View};
use excerpt::Excerpt;

/// The wait for the browser ends this long before the call's deadline, so that the call can still answer.
const TIME_TO_ANSWER: Duration = Duration::from_secs(1);

#[derive(Deserialize, JsonSchema)]
pub struct Args {
    /// overview, cash_position, an aging, records_summarize, profit_and_loss, vat_summary, month_plan
    tool: String,
    arguments: Option<Map<String, Value>>,
    save: Option<bool>,
}

pub async fn run(context: Context, Args { tool, arguments, save }: Args) -> Result<Value> {
    let (view, arguments) = (find_view(&context, &tool)?, arguments.unwrap_or_default());
    let desktop = context.services.desktop.as_ref().filter(|_| save != Some(true));
    if desktop.is_none() && context.services.files.output.is_none() {
        return Err(context.services.no_output_folder());
    }
    let first = context.view_calls.call(view.tool, arguments.clone().into()).await;
    if first["error"].is_object() || first["status"] == "running" {
        return Ok(without_a_page(first, view));
    }
    let company = context.sevdesk().await?.cached_company().await?.name.clone();
    let mut report = FilledView { view, company, arguments, pages: vec![first] };
    further_pages::add(&context, &mut report).await;
    let excerpt = Excerpt::of(&report);

    let mut result = match desktop {
        Some(desktop) => {
            let (calls, limit) = (Arc::clone(&context.view_calls), context.deadline - TIME_TO_ANSWER);
            about_browser(desktop.open_report(report, calls, limit).await?)
        }
        None => {
            // The file may be passed on, and that link is for its owner alone.
            if let Some(plan) = report.pages[0].as_object_mut() {
                plan.remove("uploadLink");
            }
            let title = file_title(&report, excerpt.complete);
            about_file(context.services.save(&title, "html", report.as_file().into_bytes()).await?)
        }
    };
    if let (Some(fields), Value::Object(more)) = (result.as_object_mut(), json!(excerpt)) {
        fields.extend(more);
    }
    Ok(result)
}

fn short_name(tool: &str) -> &str {
    tool.strip_prefix("sevdesk_").unwrap_or(tool)
}

fn find_view(context: &Context, typed: &str) -> Result<View> {
    let views = context.view_calls.offered_views();
    views.iter().copied().find(|view| short_name(view.tool) == short_name(typed.trim())).ok_or_else(|| {
        let names: Vec<&str> = views.iter().map(|view| short_name(view.tool)).collect();
        Error::validation(format!(
            "`tool`: {:?} has no view, or the user has switched it off. These can be opened: {}.",
            text::one_line(typed, 64),
            names.join(", ")
        ))
    })
}

/// Passes on the report's own error, or its word that it is still running.
fn without_a_page(mut result: Value, view: View) -> Value {
    let place = if result["error"].is_object() { &mut result["error"]["message"] } else { &mut result["message"] };
    let reason = place.as_str().unwrap_or_default();
    *place = format!("Nothing was opened or saved. {} says: {reason}", view.tool).into();
    result
}

fn about_browser(obstacle: Option<String>) -> Value {
    match obstacle {
        None => json!({"status": "opened", "message": "The report is open in the user's browser."}),
        Some(obstacle) => json!({
            "status": "not_opened",
            "message": format!("{obstacle} With `save`, the report becomes a file that they can open themselves."),
        }),
    }
}

fn about_file(saved: SavedFile) -> Value {
    let mut result = json!(saved);
    result["status"] = "saved".into();
    result["message"] = "The file opens in any browser, which can also print it.".into();
    result
}

/// The file may be passed on without this result's notes, so its name must say that it is incomplete.
fn file_title(report: &FilledView, is_complete: bool) -> String {
    let end = |name: &str| Some(format!("{name} {}", report.pages[0][name].as_str()?));
    let ends: Vec<String> = [end("from"), end("to")].into_iter().flatten().collect();
    let days = if ends.is_empty() { Day::today().to_string() } else { ends.join(" ") };
    format!("{} {} {days}", if is_complete { "" } else { "INCOMPLETE" }, short_name(report.view.tool))
}

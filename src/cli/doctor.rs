//! `sevdesk-mcp doctor`

use std::io::{Write, stdout};
use std::process::ExitCode;

use anyhow::Result;

use super::wiring;
use crate::books::text;
use crate::settings::Settings;
use crate::tools::{self, Verdict};

pub async fn run(settings: Settings) -> Result<ExitCode> {
    let (toolbox, _) = wiring::toolbox(settings).await?;
    let checks = tools::diagnose(&toolbox).await;
    let mut out = stdout().lock();
    writeln!(out, "{}\n", tools::build_description())?;
    for check in &checks {
        let verdict = match check.status {
            Verdict::Ok => "ok",
            Verdict::Failed => "FAILED",
            Verdict::NotChecked => "not checked",
        };
        writeln!(out, "{verdict:<12} {:<13} {}", check.check, text::one_line(&check.message, 2000))?;
    }
    writeln!(
        out,
        "\nThe extension's settings are not seen from here. For those, ask Claude to diagnose the sevDesk connection."
    )?;
    Ok(if checks.iter().any(|check| check.status == Verdict::Failed) { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

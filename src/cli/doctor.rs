//! The `doctor` command, which checks the installation or runs the self-test.

use std::io::{Write, stdout};
use std::process::ExitCode;

use anyhow::Result;

use super::wiring;
use crate::books::self_test::SelfTestStatus;
use crate::books::text;
use crate::settings::Settings;
use crate::tools::{self, CheckStatus};

pub async fn check_installation(settings: Settings) -> Result<ExitCode> {
    let toolbox = wiring::toolbox(settings).await?;
    let checks = tools::diagnose(toolbox.services()).await;
    let mut out = stdout().lock();
    writeln!(out, "{}\n", tools::build_description())?;
    for check in &checks {
        let status = match check.status {
            CheckStatus::Ok => "ok",
            CheckStatus::Failed => "FAILED",
            CheckStatus::NotChecked => "not checked",
        };
        writeln!(out, "{status:<12} {:<13} {}", check.check, text::one_line(check.message.reveal(), 2000))?;
    }
    writeln!(
        out,
        "\nThe extension's settings are not seen from here. For those, ask Claude to diagnose the sevDesk connection."
    )?;
    Ok(if checks.iter().any(|check| check.status == CheckStatus::Failed) {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}

pub async fn run_self_test(settings: Settings) -> Result<ExitCode> {
    wiring::require_valid_settings(&settings)?;
    let toolbox = wiring::toolbox(settings).await?;
    let report = tools::run_self_test(toolbox.services()).await;
    let mut out = stdout().lock();
    writeln!(out, "{}\n", report.build)?;
    for check in &report.checks {
        let status = match check.status {
            SelfTestStatus::Passed => "passed",
            SelfTestStatus::Failed => "FAILED",
            SelfTestStatus::NotChecked => "not checked",
        };
        writeln!(out, "{status:<12} {:<16} {}", check.check, check.message)?;
    }
    writeln!(
        out,
        "\nThis took {} requests and changed nothing. It holds no name or amount, so it can be sent to the \
         maintainers.",
        report.requests
    )?;
    let has_failed = report.checks.iter().any(|check| check.status == SelfTestStatus::Failed);
    Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

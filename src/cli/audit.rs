//! The `audit` commands, which print the audit log and check that it is intact.

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::books::{Day, text};
use crate::guard::audit::{self, History, HistoryEntry};
use crate::settings::definitions::AUDIT_LOG;
use crate::settings::{self, LaunchOptions, Settings};

#[derive(clap::Subcommand)]
pub enum AuditCommand {
    /// Print the log as a readable history
    Show(LogFile),
    /// Check that no line was edited or removed
    Verify(LogFile),
}

#[derive(clap::Args)]
pub struct LogFile {
    #[arg(help = format!("The log [default: {AUDIT_LOG}, or else the extension's]"))]
    file: Option<PathBuf>,
}

impl LogFile {
    fn path(self) -> Result<PathBuf> {
        let configured = || Settings::from_environment(LaunchOptions::default()).audit_log;
        self.file.or_else(configured).or_else(settings::default_audit_log).context("name the log file")
    }
}

pub fn run(command: AuditCommand) -> Result<()> {
    match command {
        AuditCommand::Show(log) => show(&log.path()?),
        AuditCommand::Verify(log) => verify(&log.path()?),
    }
}

fn show(path: &Path) -> Result<()> {
    let history = History::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let mut out = stdout().lock();
    let (unreadable_lines, entries) = (history.unreadable_lines, Vec::from_iter(history.into_entries()));
    for entry in &entries {
        // Someone may have edited the file, so control characters in it must not reach the terminal.
        for (index, line) in describe(entry).into_iter().enumerate() {
            writeln!(out, "{}{}", if index == 0 { "" } else { "    " }, text::one_line(&line, 400))?;
        }
    }
    writeln!(out, "{} entries. Times are Berlin time.", entries.len())?;
    if unreadable_lines > 0 {
        writeln!(out, "{unreadable_lines} lines could not be read; `sevdesk-mcp audit verify` names them.")?;
    }
    Ok(())
}

fn describe(entry: &HistoryEntry) -> Vec<String> {
    let time = Day::berlin_time(entry.at).strftime("%Y-%m-%d %H:%M:%S").to_string();
    let reason = entry.reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
    let step = entry.step.map(|step| format!(", step {step} of a batch")).unwrap_or_default();
    let outcome = entry.outcome.replace('_', " ").to_uppercase();
    let mut lines = vec![format!("{time} {outcome}{reason}: {}{step}", entry.tool)];
    lines.extend(entry.action.clone());
    if let Some(who) = &entry.approved_by {
        lines.push(format!("Approved by: {who}"));
    }
    lines.push(format!(
        "Account {}, client {}",
        entry.account.as_deref().unwrap_or("unknown"),
        entry.client.as_deref().unwrap_or("unknown")
    ));
    if !entry.affected.is_empty() {
        let affected: Vec<String> = entry.affected.iter().map(ToString::to_string).collect();
        lines.push(format!("Changed: {}", affected.join(", ")));
    }
    if let Some(removed) = &entry.removed {
        lines.push(format!("Deleted: {removed}"));
    }
    if let Some(warning) = entry.warning() {
        lines.push(format!("Warning: {warning}"));
    }
    lines.extend(entry.to_finish.as_ref().map(|advice| format!("To finish: {advice}")));
    if !entry.warnings.is_empty() {
        lines.push(format!("Warning: {}", entry.warnings.join(" ")));
    }
    lines
}

fn verify(path: &Path) -> Result<()> {
    let verdict = audit::verify(path).with_context(|| format!("cannot read {}", path.display()))?;
    if let Some(line) = verdict.first_break {
        bail!(
            "the chain breaks at line {line} of {}: that line or the one before it was edited, or a line between them \
             was removed",
            verdict.lines
        );
    }
    println!(
        "The chain is intact: {} lines. It cannot show that its last line was edited, its end cut off, or the whole \
         file rewritten.",
        verdict.lines
    );
    for line in verdict.truncated_lines {
        println!("Line {line} is incomplete, as a crash or a power cut leaves it.");
    }
    Ok(())
}

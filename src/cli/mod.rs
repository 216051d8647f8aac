//! The command line. This file parses the arguments and hands each command to the module that runs it.
#![allow(clippy::print_stdout)]

mod arguments;
mod audit;
mod bundle;
mod call;
mod diagnostics;
mod doctor;
mod grants;
mod panel_flags;
mod practice_receipts;
mod serve;
mod signals;
mod token;
mod wiring;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use self::arguments::{Cli, Command, ServeFlags};
use crate::files::worker;
use crate::practice::{Company, Options};
use crate::settings::{LaunchOptions, Settings};

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let command = cli.command.unwrap_or(Command::Serve(cli.serve));
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
    let outcome = runtime.map_err(anyhow::Error::from).and_then(|runtime| {
        let outcome = runtime.block_on(run(command));
        // A thread may still be blocked on stdin or on a keychain dialog, so the runtime must not wait for its threads.
        runtime.shutdown_background();
        outcome
    });
    outcome.unwrap_or_else(|error| {
        // A broken pipe only means that a program such as `head` has read enough.
        let is_broken_pipe =
            error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe);
        if !is_broken_pipe {
            eprintln!("error: {error:#}");
        }
        ExitCode::FAILURE
    })
}

async fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Serve(ServeFlags { http: None, flags }) => serve::run(flags.settings()).await?,
        Command::Serve(ServeFlags { http: Some(address), flags }) => {
            serve::over_http(
                Settings::from_environment(LaunchOptions { over_http: true, ..flags.launch_options() }),
                &address,
            )
            .await?;
        }
        Command::Grants(command) => grants::run(command)?,
        Command::Extension { restrictions, support, panel } => {
            serve::run(Settings::from_environment(LaunchOptions {
                practice: false,
                restriction_files: restrictions,
                panel: Some(panel),
                support,
                over_http: false,
            }))
            .await?;
        }
        Command::Call { tool, json, flags } => return call::run(flags.settings(), &tool, json.as_deref()).await,
        Command::Tools(flags) => call::list_tools(flags.settings()).await?,
        Command::Doctor { runs_self_test: false, flags } => return doctor::check_installation(flags.settings()).await,
        Command::Doctor { runs_self_test: true, flags } => return doctor::run_self_test(flags.settings()).await,
        Command::Token(command) => token::run(command).await?,
        Command::Audit(command) => audit::run(command)?,
        Command::Bundle(command) => bundle::run(command)?,
        Command::FileWorker(job) => return Ok(worker::main(job)),
        Command::PracticeApi { port, documents, months, contacts, small_business, contrary, trial } => {
            let [documents, contacts] = [documents, contacts].map(|count| count.map(|count| count as usize));
            let (usual, locks_on_completion) = (Options::today(), trial);
            let months = months.unwrap_or(usual.months);
            let options =
                Options { documents, months, contacts, small_business, contrary, trial, locks_on_completion, ..usual };
            let company = if trial { Company::empty(&options) } else { Company::new(&options) };
            println!("{}", company.listen(port.unwrap_or(0)).await?);
            eprintln!("Any 32 hex digits are a valid token. Changes last until this program ends.");
            signals::wait_for_stop().await;
        }
    }
    Ok(ExitCode::SUCCESS)
}

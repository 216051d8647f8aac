//! The command line: arguments, wiring and printing.
#![allow(clippy::print_stdout)]

mod audit;
mod bundle;
mod call;
mod diagnostics;
mod doctor;
mod grants;
mod panel_flags;
mod serve;
mod token;
mod wiring;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser, Subcommand};

use crate::files::worker;
use crate::practice::{Company, Options};
use crate::settings::{LaunchOptions, PanelValues, Settings};

/// Lets Claude work in a sevDesk account, behind a human's approval. Unofficial.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: ServeFlags,
}

#[derive(Subcommand)]
enum Command {
    /// Speak MCP over stdio (the default) or HTTP
    Serve(ServeFlags),
    /// What Claude Desktop starts, with the values of the settings panel
    Extension {
        /// A file of restrictions; may be repeated
        #[arg(long, value_name = "FILE")]
        restrictions: Vec<PathBuf>,
        /// Whom the user can ask for help
        #[arg(long, value_name = "TEXT")]
        support: Option<String>,
        #[command(flatten)]
        panel: PanelValues,
    },
    /// Run one tool and print its result; approvals are given in the browser
    Call {
        /// Its name, with or without "sevdesk_"
        tool: String,
        /// Its arguments, as a JSON object
        json: Option<String>,
        #[command(flatten)]
        books: BooksFlags,
    },
    /// List the tools that the current settings offer
    Tools(BooksFlags),
    /// Check the installation; the report is safe to send to support
    Doctor {
        /// Instead, test the connector's assumptions against the books, by reading only
        #[arg(long = "books")]
        tests_books: bool,
        #[command(flatten)]
        books: BooksFlags,
    },
    /// Keep a sevDesk token in the system keychain
    #[command(subcommand)]
    Token(token::TokenCommand),
    /// Read or check the audit log
    #[command(subcommand)]
    Audit(audit::AuditCommand),
    /// List and revoke the connections of a hosted server
    Grants(grants::GrantsCommand),
    /// Work with the Claude Desktop extension file
    #[command(subcommand)]
    Bundle(bundle::BundleCommand),
    /// Serve the practice company on loopback and print its base URL
    PracticeApi {
        /// The port [default: a free one]
        #[arg(long, value_name = "N")]
        port: Option<u16>,
        /// About how many documents a year its books hold
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=200_000))]
        documents: Option<u32>,
        /// Make it a small business (§19 UStG) that charges no VAT
        #[arg(long)]
        small_business: bool,
        /// Take the other side of every guess about sevDesk
        #[arg(long)]
        contrary: bool,
        /// Empty books of a trial account, which locks finished documents
        #[arg(long, conflicts_with = "documents")]
        trial: bool,
    },
    #[command(subcommand, name = worker::COMMAND, hide = true)]
    FileWorker(worker::Job),
}

#[derive(Args)]
struct BooksFlags {
    /// Use the built-in practice company in place of real books
    #[arg(long)]
    practice: bool,
    /// A file of restrictions; may be repeated
    #[arg(long, value_name = "FILE")]
    restrictions: Vec<PathBuf>,
}

#[derive(Args)]
struct ServeFlags {
    /// Serve remote clients at this address, such as 127.0.0.1:8080
    #[arg(long, value_name = "ADDR")]
    http: Option<String>,
    #[command(flatten)]
    books: BooksFlags,
}

impl BooksFlags {
    fn launch(self) -> LaunchOptions {
        LaunchOptions { practice: self.practice, restriction_files: self.restrictions, ..LaunchOptions::default() }
    }

    fn settings(self) -> Settings {
        Settings::from_environment(self.launch())
    }
}

const WRONG_USAGE: u8 = 2;

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let command = cli.command.unwrap_or(Command::Serve(cli.serve));
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
    let outcome = runtime.map_err(anyhow::Error::from).and_then(|runtime| {
        let outcome = runtime.block_on(run(command));
        // A thread may still be blocked on stdin, or behind a keychain dialog.
        runtime.shutdown_background();
        outcome
    });
    outcome.unwrap_or_else(|error| {
        let reader_left =
            error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe);
        if !reader_left {
            eprintln!("error: {error:#}");
        }
        ExitCode::FAILURE
    })
}

async fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Serve(ServeFlags { http: None, books }) => serve::run(books.settings()).await?,
        Command::Serve(ServeFlags { http: Some(address), books }) => {
            serve::over_http(Settings::from_environment(LaunchOptions { over_http: true, ..books.launch() }), &address)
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
        Command::Call { tool, json, books } => return call::run(books.settings(), &tool, json.as_deref()).await,
        Command::Tools(books) => call::list_tools(books.settings()).await?,
        Command::Doctor { tests_books: false, books } => return doctor::check_installation(books.settings()).await,
        Command::Doctor { tests_books: true, books } => return doctor::test_books(books.settings()).await,
        Command::Token(command) => token::run(command).await?,
        Command::Audit(command) => audit::run(command)?,
        Command::Bundle(command) => bundle::run(command)?,
        Command::FileWorker(job) => return Ok(worker::main(job)),
        Command::PracticeApi { port, documents, small_business, contrary, trial } => {
            let documents = documents.map(|count| count as usize);
            let options =
                Options { documents, small_business, contrary, trial, locks_on_completion: trial, ..Options::today() };
            let company = if trial { Company::empty(&options) } else { Company::new(&options) };
            println!("{}", company.listen(port.unwrap_or(0)).await?);
            eprintln!("Any 32 hex digits are a valid token. Changes last until this program ends.");
            serve::interrupted().await;
        }
    }
    Ok(ExitCode::SUCCESS)
}

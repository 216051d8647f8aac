//! Declares the commands and their flags. Each doc comment on them is their help text.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use super::{audit, bundle, grants, token};
use crate::files::worker;
use crate::settings::{LaunchOptions, PanelValues, Settings};

/// Lets Claude work in a sevDesk account, behind a human's approval. Unofficial.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub serve: ServeFlags,
}

#[derive(Subcommand)]
pub enum Command {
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
        flags: CommonFlags,
    },
    /// List the tools that the current settings offer
    Tools(CommonFlags),
    /// Check the installation; the report is safe to send to support
    Doctor {
        /// Instead, test the connector's assumptions against the books, by reading only
        #[arg(long = "books")]
        runs_self_test: bool,
        #[command(flatten)]
        flags: CommonFlags,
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
        /// How many months of history its books hold [default: 18]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(18..=144))]
        months: Option<u16>,
        /// About how many contacts it has
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=100_000))]
        contacts: Option<u32>,
        /// Make it a small business (§19 UStG) that charges no VAT
        #[arg(long)]
        small_business: bool,
        /// Behave the other way where sevDesk's behaviour is unknown
        #[arg(long)]
        contrary: bool,
        /// Empty books of a trial account, which locks finished documents
        #[arg(long, conflicts_with_all = ["documents", "months"])]
        trial: bool,
    },
    #[command(subcommand, name = worker::COMMAND, hide = true)]
    FileWorker(worker::Job),
}

#[derive(Args)]
pub struct CommonFlags {
    /// Use the built-in practice company in place of real books
    #[arg(long)]
    practice: bool,
    /// A file of restrictions; may be repeated
    #[arg(long, value_name = "FILE")]
    restrictions: Vec<PathBuf>,
}

#[derive(Args)]
pub struct ServeFlags {
    /// Serve remote clients at this address, such as 127.0.0.1:8080
    #[arg(long, value_name = "ADDR")]
    pub http: Option<String>,
    #[command(flatten)]
    pub flags: CommonFlags,
}

impl CommonFlags {
    pub fn launch_options(self) -> LaunchOptions {
        LaunchOptions { practice: self.practice, restriction_files: self.restrictions, ..LaunchOptions::default() }
    }

    pub fn settings(self) -> Settings {
        Settings::from_environment(self.launch_options())
    }
}

//! The `grants` commands, with which the operator of a hosted server lists and ends its connections.
//!
//! They do not need the key file, and work while the server is running.

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};

use crate::books::Day;
use crate::remote::Grants;
use crate::settings::definitions::REMOTE_STATE_DIR;
use crate::settings::remote::grants_folder;

#[derive(Args)]
pub struct GrantsCommand {
    #[command(subcommand)]
    action: GrantsAction,
    #[arg(help = format!("The state folder [default: {REMOTE_STATE_DIR}]"))]
    #[arg(long, global = true, value_name = "FOLDER")]
    state_dir: Option<PathBuf>,
    /// The grants of a server that runs with --practice
    #[arg(long, global = true)]
    practice: bool,
}

#[derive(Subcommand)]
enum GrantsAction {
    /// Print one line for each grant
    List,
    /// End a connection, delete its sevDesk token, and sign out its account's browsers
    Revoke {
        /// The grant's id
        #[arg(required_unless_present = "account", conflicts_with = "account")]
        id: Option<String>,
        /// Every grant of this sevDesk account
        #[arg(long, value_name = "ID")]
        account: Option<u64>,
    },
}

pub fn run(GrantsCommand { action, state_dir, practice }: GrantsCommand) -> Result<()> {
    let folder = state_dir.or_else(crate::settings::remote::state_dir_from_environment);
    let folder = folder.with_context(|| format!("name the state folder with --state-dir or {REMOTE_STATE_DIR}"))?;
    let grants = Grants::open_existing(&grants_folder(&folder, practice))?;
    match action {
        GrantsAction::List => list(&grants),
        GrantsAction::Revoke { id, account } => revoke(&grants, id.as_deref().map(str::trim), account),
    }
}

fn list(grants: &Grants) -> Result<()> {
    let all = grants.all()?;
    writeln!(stdout(), "{:<18}{:<12}{:<28}{:<12}{:<12}CLIENT", "GRANT", "ACCOUNT", "TIERS", "CREATED", "RENEWED")?;
    for grant in all {
        let [created, renewed] = [grant.created, grant.renewed].map(|time| Day::berlin_time(time).date().to_string());
        let (account, tiers) = (grant.account.to_string(), grant.scope().replace(' ', ","));
        writeln!(stdout(), "{:<18}{account:<12}{tiers:<28}{created:<12}{renewed:<12}{}", grant.id, grant.client_name)?;
    }
    Ok(())
}

fn revoke(grants: &Grants, id: Option<&str>, account: Option<u64>) -> Result<()> {
    let mut matching = grants.all()?;
    matching.retain(|grant| Some(grant.id.as_str()) == id || Some(grant.account.0) == account);
    ensure!(!matching.is_empty(), "there is no such grant; `sevdesk-mcp grants list` shows them");
    for grant in matching {
        grants.revoke(&grant.id)?;
        grants.sign_out(grant.account)?;
        writeln!(stdout(), "Revoked {}.", grant.id)?;
    }
    Ok(())
}

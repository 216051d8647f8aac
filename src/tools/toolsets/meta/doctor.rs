//! Checks the installation. The report holds no token, company or user name, so that it can go
//! into a support mail.

use std::fs::OpenOptions;
use std::io;
use std::path::Path;

use serde::Serialize;

use crate::digest::random_hex;
use crate::error::{Error, ErrorKind};
use crate::guard::restrictions::{RestrictionFile, Scope};
use crate::keychain::read as read_keychain;
use crate::personal::PersonalText;
use crate::private_file;
use crate::settings::definitions::{
    API_TOKEN, AUDIT_LOG, CONFIRM_OPEN, KEEP_DELETED_DIR, OUTPUT_DIR, PROXY, RECEIPT_DIRS,
};
use crate::settings::{self, Settings, TokenSource};
use crate::tools::framework::services::Services;

#[derive(Debug, Serialize)]
pub struct DoctorCheck {
    pub check: &'static str,
    pub status: CheckStatus,
    /// For a failure, the message ends with what to do about it.
    pub message: PersonalText,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckStatus {
    Ok,
    Failed,
    NotChecked,
}

type CheckOutcome = (CheckStatus, PersonalText);

fn ok(message: impl Into<PersonalText>) -> CheckOutcome {
    (CheckStatus::Ok, message.into())
}

fn failed(message: impl Into<PersonalText>) -> CheckOutcome {
    (CheckStatus::Failed, message.into())
}

fn not_checked(message: impl Into<PersonalText>) -> CheckOutcome {
    (CheckStatus::NotChecked, message.into())
}

pub fn build_description() -> String {
    format!(
        "{} {} on {} {}",
        env!("CARGO_PKG_NAME"),
        env!("CARGO_PKG_VERSION"),
        std::env::consts::OS,
        std::env::consts::ARCH
    )
}

pub async fn diagnose(services: &Services) -> Vec<DoctorCheck> {
    let settings = &services.settings;
    // The users of a hosted server must not learn about its folders and files.
    let Some(desktop) = &services.desktop else {
        let (network, token) = check_connection(services).await;
        return [("network", network), ("token", token)]
            .map(|(check, (status, message))| DoctorCheck { check, status, message })
            .into();
    };
    let ((network, token), keychain, browser) =
        tokio::join!(check_connection(services), check_keychain(settings), check_browser(&**desktop, settings));
    let findings = [
        ("settings", check_settings(settings)),
        ("keychain", keychain),
        ("network", network),
        ("token", token),
        ("folders", check_folders(settings)),
        ("audit log", check_audit_log(services).await),
        ("data folder", check_data_folder()),
        ("restrictions", check_restrictions(services).await),
        ("browser", browser),
    ];
    let home = dirs::home_dir()
        .filter(|home| home.parent().is_some())
        .map(|home| home.display().to_string().trim_end_matches('/').to_owned());
    let anonymized = |message: &str| {
        services.client.redact(&home.as_ref().map_or_else(|| message.to_owned(), |home| message.replace(home, "~")))
    };
    findings
        .into_iter()
        .map(|(check, (status, message))| DoctorCheck { check, status, message: message.map(anonymized) })
        .collect()
}

fn check_settings(settings: &Settings) -> CheckOutcome {
    let faults = [&settings.problems[..], &settings.notices[..]].concat();
    if faults.is_empty() { ok("They are valid.") } else { failed(faults.join(" ")) }
}

async fn check_keychain(settings: &Settings) -> CheckOutcome {
    let main_label = match &settings.token {
        TokenSource::Keychain(label) if !settings.practice => Some(label),
        _ => None,
    };
    let mut findings = Vec::new();
    for label in main_label.into_iter().chain(&settings.commit_token_label) {
        findings.push(match read_keychain(label).await {
            Ok(Some(_)) => format!("It holds the entry \"{label}\"."),
            Ok(None) if Some(label) == main_label => format!("It answers, and has no entry \"{label}\" yet."),
            Ok(None) => {
                return failed(format!("The second token is missing. Store it with `sevdesk-mcp token set {label}`."));
            }
            Err(error) => {
                return failed(format!(
                    "{error} Without a keychain, put the token into {}.",
                    settings.name_of(&API_TOKEN)
                ));
            }
        });
    }
    if findings.is_empty() { not_checked("These settings do not use it.") } else { ok(findings.join(" ")) }
}

/// Checks the network and the token, and returns their outcomes in that order.
async fn check_connection(services: &Services) -> (CheckOutcome, CheckOutcome) {
    let settings = &services.settings;
    if settings.practice || !settings.problems.is_empty() {
        let reason = if settings.practice {
            "The practice company does not use it."
        } else {
            "The settings must be corrected first."
        };
        return (not_checked(reason), not_checked(reason));
    }
    let explained = |error: Error| {
        let advice = format!("A proxy can be named in {}.", settings.name_of(&PROXY));
        let detail = error.detail.map(|detail| PersonalText::join(["(".into(), detail, ")".into()], ""));
        failed(PersonalText::join([Some(error.message.into()), detail, Some(advice.into())].into_iter().flatten(), " "))
    };
    let reached = ok(format!("{} answers.", settings.connection.base_url.host_str().unwrap_or("sevDesk")));
    let (network, sevdesk) = tokio::join!(services.client.check_reachable(), services.client.reader());
    let token = match (&network, sevdesk) {
        (_, Err(error)) => failed(error.message),
        (Err(_), Ok(_)) => not_checked("There is one, but sevDesk cannot be reached."),
        (Ok(()), Ok(sevdesk)) => match sevdesk.system_version().await {
            Ok(system) => ok(format!("sevDesk accepts it (bookkeeping system {system}).")),
            Err(error) if matches!(error.kind, ErrorKind::Auth | ErrorKind::Forbidden) => failed(error.message),
            Err(error) => return (explained(error), not_checked("There is one, but sevDesk gave no usable answer.")),
        },
    };
    (network.map_or_else(explained, |()| reached), token)
}

fn can_create_files(folder: &Path) -> io::Result<()> {
    let probe = folder.join(format!(".sevdesk-mcp-check-{}", random_hex::<4>()));
    private_file::open(&probe, OpenOptions::new().write(true).create_new(true))?;
    std::fs::remove_file(probe)
}

fn check_folders(settings: &Settings) -> CheckOutcome {
    let readable = |folder: &Path| folder.read_dir().map(drop);
    let receipts =
        settings.receipt_dirs.iter().map(|folder| (folder, readable(folder), settings.name_of(&RECEIPT_DIRS)));
    let output = settings.output_dir.iter().map(|folder| {
        (folder, readable(folder).and_then(|()| can_create_files(folder)), settings.name_of(&OUTPUT_DIR))
    });
    let deleted =
        settings.keep_deleted_dir.iter().map(|folder| (folder, can_create_files(folder), KEEP_DELETED_DIR.to_string()));
    let checked: Vec<_> = receipts.chain(output).chain(deleted).collect();
    let faults: Vec<String> = checked
        .iter()
        .filter_map(|(folder, access, setting)| {
            Some(format!(
                "{} cannot be used: {}. Allow access, or change {setting}.",
                folder.display(),
                access.as_ref().err()?
            ))
        })
        .collect();
    if !faults.is_empty() {
        failed(faults.join(" "))
    } else if checked.is_empty() {
        not_checked("None is in use.")
    } else {
        let count = checked.len();
        ok(format!("{count} in use, all accessible."))
    }
}

async fn check_audit_log(services: &Services) -> CheckOutcome {
    let Some(path) = services.guard.audit_log_path() else {
        return not_checked(format!("It is off. Switch it on with {}.", services.settings.name_of(&AUDIT_LOG)));
    };
    let place = path.display();
    match services.guard.probe_audit_log().await {
        Ok(None) => ok(format!("{place} is writable, and its chain is intact.")),
        Ok(Some(line)) => failed(format!(
            "The chain of {place} breaks at line {line}: it was edited. Keep it as evidence under another name, and a \
             new log begins."
        )),
        Err(error) => failed(format!(
            "{place} cannot be written: {error}. Every write is blocked until it is a writable, regular file."
        )),
    }
}

fn check_data_folder() -> CheckOutcome {
    let Some(folder) = settings::data_dir() else {
        return failed("This user has no home folder, which blocks every write. Set HOME.");
    };
    match can_create_files(&folder) {
        Ok(()) => ok(format!("{} is writable. It holds the journal and diagnostic.log.", folder.display())),
        Err(error) => failed(format!(
            "{} cannot be written: {error}. Every write is blocked until it is writable.",
            folder.display()
        )),
    }
}

async fn check_restrictions(services: &Services) -> CheckOutcome {
    let files = services.guard.restrictions();
    let mut sentences: Vec<String> = files.iter().map(describe_restrictions).collect();
    if files.is_empty() {
        sentences.push("There are none.".to_owned());
    }
    let withheld = services.guard.withheld().await;
    if !withheld.is_empty() {
        sentences.push(format!("Withheld from the model: {withheld}."));
    }
    if files.iter().all(|file| file.rules.is_ok()) { ok(sentences.join(" ")) } else { failed(sentences.join(" ")) }
}

fn describe_restrictions(RestrictionFile { path, scope, rules }: &RestrictionFile) -> String {
    let remark = match scope {
        Scope::Machine if OpenOptions::new().append(true).open(path).is_ok() => {
            " (machine-wide, but this user can change it)"
        }
        Scope::Machine => " (machine-wide)",
        Scope::User | Scope::Named => "",
    };
    let file = format!("{}{remark}", path.display());
    match rules.as_ref().map(|rules| rules.keys()) {
        Ok(keys) if keys.is_empty() => format!("In force: {file}, which forbids nothing."),
        Ok(keys) => format!("In force: {file}, with {}.", keys.join(", ")),
        Err(cause) => format!("{file}: {cause}. Every write is blocked until it is repaired."),
    }
}

async fn check_browser(desktop: &dyn crate::tools::framework::services::Desktop, settings: &Settings) -> CheckOutcome {
    match desktop.browser_launcher().await {
        Err(error) => failed(error.message),
        Ok(_) if !settings.is_on(&CONFIRM_OPEN) => {
            not_checked(format!("{CONFIRM_OPEN} is off, so links go to the server's log (stderr)."))
        }
        Ok(None) => failed(
            "No program was found that opens links, so they go to the server's log (stderr). Install a browser, and on \
             Linux xdg-utils.",
        ),
        Ok(Some(launcher)) => not_checked(format!(
            "Pages can be served and {launcher} is there, but no browser was opened. sevdesk_connect opens one."
        )),
    }
}

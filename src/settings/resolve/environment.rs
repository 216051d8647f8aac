//! Builds the settings from the variables, with the rules that tie one variable to another.

use std::collections::BTreeSet;

use super::variables::{StartMode, Variables};
use crate::copy::CopyLimits;
use crate::language::Language;
use crate::settings::confirm_mode::ConfirmMode;
use crate::settings::definitions::{
    ALL, ALLOW, API_TOKEN, API_TOKEN_FILE, API_TOKEN_KEYCHAIN, AUDIT_LOG, BASE_URL, COMMIT_TOKEN_KEYCHAIN, CONFIRM,
    CONFIRM_TIMEOUT_MS, DRY_RUN, I_UNDERSTAND_NO_CONFIRM, KEEP_DELETED_DIR, LANGUAGE, MAX_REQUESTS_PER_SECOND,
    OUTPUT_DIR, RATE_LIMIT, READ_ONLY, RECEIPT_DIRS, RECHECK_MS, TIMEOUT_MS, TOOLSETS,
};
use crate::settings::locations;
use crate::settings::resolved::{Settings, TokenSource};
use crate::settings::setting::Setting;
use crate::settings::toolset::Toolset;
use crate::sevdesk::{Connection, Token};

/// The user sees the problems in the order in which the variables are read here.
pub(super) fn read(variables: &mut Variables, mode: StartMode) -> Settings {
    let allowed_tiers = variables.read_list(&ALLOW);
    let token = read_token_source(variables, mode);
    let commit_token_label = variables.read(&COMMIT_TOKEN_KEYCHAIN);
    let confirm = read_confirm_mode(variables);
    // These two decide whether anything is written at all, so their problems come before those of other switches.
    variables.read_switch(&READ_ONLY);
    variables.read_switch(&DRY_RUN);
    let toolsets = read_toolsets(variables);
    for switch in ALL.iter().filter_map(|setting| setting.as_switch()) {
        variables.read_switch(switch);
    }
    Settings {
        in_extension: mode.in_extension,
        practice: mode.practice,
        switches: variables.switches.clone(),
        token,
        commit_token_label,
        allowed_tiers,
        toolsets,
        confirm,
        approval_timeout: variables.read_or_default(&CONFIRM_TIMEOUT_MS),
        audit_log: variables.read_or_default(&AUDIT_LOG),
        receipt_dirs: variables.read(&RECEIPT_DIRS).unwrap_or_default(),
        output_dir: variables.read(&OUTPUT_DIR),
        keep_deleted_dir: variables.read(&KEEP_DELETED_DIR),
        restriction_files: Vec::new(),
        language: variables.read_or_default(&LANGUAGE).unwrap_or_else(Language::of_system),
        is_language_chosen: matches!(variables.text(&LANGUAGE).map(LANGUAGE.parse), Some(Ok(Some(_)))),
        connection: read_connection(variables, mode),
        copy_limits: CopyLimits {
            recheck_after: variables.read_or_default(&RECHECK_MS),
            idle_time: None,
            max_bytes: None,
        },
        data_dir: locations::data_dir(),
        remote: None,
        grant: None,
        support: None,
        problems: Vec::new(),
        notices: Vec::new(),
    }
}

fn read_token_source(variables: &mut Variables, mode: StartMode) -> TokenSource {
    let sources: [&dyn Setting; 3] = [&API_TOKEN, &API_TOKEN_FILE, &API_TOKEN_KEYCHAIN];
    let given: Vec<String> =
        sources.into_iter().filter(|source| variables.is_set(*source)).map(ToString::to_string).collect();
    if given.len() > 1 {
        variables
            .problems
            .push(format!("Only one source of the token may be set, but there are {}.", given.join(" and ")));
    }
    let pasted = match variables.text(&API_TOKEN).map(Token::parse) {
        // In the extension this is not counted as a problem, so that the tools stay listed and each can explain it.
        Some(Err(cause)) if mode.in_extension => Some(TokenSource::Unusable(format!(
            "The value of \"{}\" in the extension's settings {cause}, so it was not used. The user must empty that \
             field. Then sevdesk_connect stores a token in the keychain.",
            API_TOKEN.label(mode.in_extension)
        ))),
        _ => variables.read(&API_TOKEN).map(TokenSource::Given),
    };
    let file = variables.read(&API_TOKEN_FILE).map(TokenSource::File);
    let keychain = TokenSource::Keychain(variables.read_or_default(&API_TOKEN_KEYCHAIN));
    pasted.or(file).unwrap_or(keychain)
}

/// Asking can be switched off only with a second switch, and only for tiers that the user has named.
fn read_confirm_mode(variables: &mut Variables) -> ConfirmMode {
    let confirm = variables.read_or_default(&CONFIRM);
    variables.read_switch(&I_UNDERSTAND_NO_CONFIRM);
    let is_understood = variables.switches.is_on(&I_UNDERSTAND_NO_CONFIRM);
    let has_named_tiers = variables.is_set(&ALLOW);
    if confirm != ConfirmMode::Off || (is_understood && has_named_tiers) {
        return confirm;
    }
    if !is_understood {
        variables.problems.push(format!("{CONFIRM}=off is accepted only together with {I_UNDERSTAND_NO_CONFIRM}=1."));
    }
    if !has_named_tiers {
        variables.problems.push(format!("{CONFIRM}=off is accepted only when {ALLOW} names the tiers."));
    }
    CONFIRM.default_value()
}

fn read_toolsets(variables: &mut Variables) -> BTreeSet<Toolset> {
    let mut toolsets = variables.read_list(&TOOLSETS).unwrap_or_else(|| TOOLSETS.default_value().into_iter().collect());
    toolsets.insert(Toolset::Meta);
    toolsets
}

fn read_connection(variables: &mut Variables, mode: StartMode) -> Connection {
    let base_url = variables.read_or_default(&BASE_URL);
    let default_rate = if mode.practice { MAX_REQUESTS_PER_SECOND } else { RATE_LIMIT.default_value() };
    Connection {
        base_url,
        requests_per_second: variables.read(&RATE_LIMIT).unwrap_or(default_rate) as usize,
        timeout: variables.read_or_default(&TIMEOUT_MS),
        proxy: None,
    }
}

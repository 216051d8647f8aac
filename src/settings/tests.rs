//! Tests how the settings are resolved, and that the definitions are complete.
//!
//! Variables and panel keys are written out here as users write them, because those names must never change.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::confirm_mode::ConfirmMode;
use super::definitions::{ALL, CONFIRM_WRITES, DRY_RUN, panel_fields, toolset_switch};
use super::panel::{Field, FieldKind};
use super::*;
use crate::tier::Tier;

const TOKEN: &str = "0123456789abcdef0123456789abcdef";

fn resolve(launch: LaunchOptions, variables: &[(&str, &str)]) -> Settings {
    Settings::resolve(
        launch,
        variables.iter().map(|(name, value)| (format!("SEVDESK_{name}"), (*value).to_owned())).collect(),
    )
}

fn serve(variables: &[(&str, &str)]) -> Settings {
    resolve(LaunchOptions::default(), variables)
}

fn field(key: &str) -> Option<Field> {
    panel_fields().find(|field| field.key == key)
}

fn extension(values: &[(&'static str, &str)], variables: &[(&str, &str)]) -> Settings {
    let panel = PanelValues::new(
        values.iter().map(|(key, value)| (field(key).expect("a panel key"), vec![(*value).to_owned()])),
    );
    resolve(LaunchOptions { panel: Some(panel), ..LaunchOptions::default() }, variables)
}

fn tiers(permissions: &Permissions) -> String {
    Tier::ALL.into_iter().filter(|tier| permissions.includes(*tier)).map(Tier::name).collect::<Vec<_>>().join(",")
}

#[test]
fn case_spaces_and_blanks_do_not_matter() {
    let settings = serve(&[
        ("ALLOW", " Write , COMMIT,"),
        ("DRY_RUN", " YES "),
        ("TOOLSETS", "Credit_Notes"),
        ("CONFIRM", ""),
        ("AUDIT_LOG", "off"),
    ]);
    assert_eq!(settings.problems, [""; 0]);
    assert_eq!(tiers(&settings.permissions(false)), "read,write,commit");
    assert!(settings.is_on(&DRY_RUN));
    assert_eq!(settings.toolsets, [Toolset::Meta, Toolset::CreditNotes].into());
    assert_eq!((settings.confirm, settings.audit_log), (ConfirmMode::Elicit, None));
}

#[test]
fn all_problems_come_together_and_switch_every_write_off() {
    let settings = serve(&[
        ("READONLY", "1"),
        ("ALLOW", "all,admin"),
        ("DRY_RUN", "maybe"),
        ("CONFIRM_TIMEOUT_MS", "600001"),
        ("BASE_URL", "http://example.com"),
        ("API_TOKEN", TOKEN),
        ("API_TOKEN_KEYCHAIN", TOKEN),
        ("OTHER_PROGRAMS_SETTING", "x"),
    ]);
    let report = settings.problems.join("\n");
    for expected in
        ["SEVDESK_READ_ONLY?", "\"admin\"", "\"maybe\"", "600000", "HTTPS", "Only one source", "not a keychain label"]
    {
        assert!(report.contains(expected), "{expected} in {report}");
    }
    assert_eq!(settings.problems.len(), 7);
    assert!(!format!("{settings:?}").contains(TOKEN));
    assert_eq!(tiers(&settings.permissions(true)), "read");
}

#[test]
fn tiers_that_were_not_named_are_offered_only_if_every_write_is_approved() {
    const EVERY_TIER: &str = "read,write,commit,external";
    for (variables, can_elicit, expected, drafts_ask) in [
        (&[][..], true, EVERY_TIER, true),
        (&[("CONFIRM", "auto")], true, EVERY_TIER, true),
        (&[], false, "read", true),
        (&[("CONFIRM", "auto")], false, "read", true),
        (&[("CONFIRM", "browser")], true, "read", true),
        (&[("ALLOW", "read")], true, "read", false),
        (&[("ALLOW", "external")], true, "read,external", false),
        (&[("ALLOW", "write"), ("CONFIRM_WRITES", "on")], false, "read,write", true),
        (&[("ALLOW", "all"), ("READ_ONLY", "1")], true, "read", true),
    ] {
        let permissions = serve(variables).permissions(can_elicit);
        assert_eq!(
            (tiers(&permissions).as_str(), permissions.asks_for(Tier::Write)),
            (expected, drafts_ask),
            "{variables:?}"
        );
    }
}

#[test]
fn confirm_off_needs_its_second_switch_and_named_tiers() {
    let (off, understood, typed) = (("CONFIRM", "off"), ("I_UNDERSTAND_NO_CONFIRM", "1"), ("ALLOW", "all"));
    assert_eq!(serve(&[off, understood, typed]).permissions(false).approval_method(), ApprovalMethod::Off);
    for variables in [[off, understood], [off, typed]] {
        let settings = serve(&variables);
        assert_eq!(settings.problems.len(), 1);
        assert_ne!(settings.permissions(true).approval_method(), ApprovalMethod::Off);
    }
}

#[test]
fn practice_has_every_tier_no_token_and_its_own_log() {
    let settings = extension(
        &[("practice", "true")],
        &[("API_TOKEN", TOKEN), ("COMMIT_TOKEN_KEYCHAIN", "second"), ("AUDIT_LOG", "/logs/audit.jsonl")],
    );
    assert_eq!(tiers(&settings.permissions(false)), "read,write,commit,external");
    assert!(!matches!(settings.token, TokenSource::Given(_)) && settings.commit_token_label.is_none());
    assert!(settings.audit_log.is_some_and(|log| log.ends_with("audit.practice.jsonl")));
}

#[test]
fn either_the_variable_or_the_panel_changes_a_switch_from_its_default() {
    for (variable, panel, expected) in [("0", "false", false), ("1", "false", true), ("0", "true", true)] {
        let settings = extension(&[("confirm_writes", panel)], &[("CONFIRM_WRITES", variable)]);
        assert_eq!(settings.is_on(&CONFIRM_WRITES), expected, "{variable} and {panel}");
        assert!(!settings.is_on(&DRY_RUN));
    }
}

#[test]
fn nothing_is_allowed_by_default() {
    for key in ["allow_write", "allow_commit", "allow_external"] {
        assert!(matches!(field(key).map(|field| field.kind), Some(FieldKind::Switch { default: false, .. })), "{key}");
    }
}

#[test]
fn the_panel_and_the_variable_agree_on_the_default_toolsets() {
    for toolset in Toolset::ALL {
        let is_on_in_panel = toolset_switch(toolset).is_none_or(|switch| switch.default);
        assert_eq!(is_on_in_panel, serve(&[]).toolsets.contains(&toolset), "{toolset:?}");
    }
}

#[test]
fn flag_and_label_follow_from_the_definition() {
    let drafts = field("allow_write").expect("a panel field");
    assert_eq!(drafts.flag(), "allow-write");
    assert_eq!(drafts.title.joined(), "Entwürfe erlauben / Allow drafts");
}

#[test]
fn every_setting_has_a_name_and_no_name_is_used_twice() {
    let mut used = BTreeSet::new();
    for setting in ALL {
        let (variable, key) = (setting.variable().own_name(), setting.field().map(|field| field.key));
        assert!(variable.is_some() || key.is_some(), "neither a variable nor a field: {}", setting.meaning());
        assert!(variable.is_none_or(|name| name.starts_with("SEVDESK_")), "{setting} lacks our prefix");
        for name in variable.into_iter().chain(key) {
            assert!(used.insert(name), "{name} is used twice");
        }
    }
    assert!(field("confirm_off").is_none());
}

/// The compiler cannot see that a constant is missing from a list, so this reads the source.
#[test]
fn every_definition_is_listed_in_all() {
    let source = include_str!("definitions.rs");
    let mut defined = 0;
    for line in source.lines().filter(|line| line.contains("const ")) {
        let Some((declaration, _)) = line.split_once(": Switch =").or(line.split_once(": ValueSetting<")) else {
            continue;
        };
        let name = declaration.rsplit(' ').next().expect("a name");
        assert!(source.contains(&format!("\n    &{name},")), "add {name} to ALL in src/settings/definitions.rs");
        defined += 1;
    }
    assert_eq!(defined, ALL.len());
}

#[test]
fn every_variable_is_read() {
    for name in ALL.iter().filter_map(|setting| setting.variable().own_name()) {
        // Each variable refuses at least one of these two values.
        let has_complaint = [TOKEN, "? ?"].into_iter().any(|value| {
            let launch = LaunchOptions { over_http: true, ..LaunchOptions::default() };
            let settings = Settings::resolve(launch, [(name.to_owned(), value.to_owned())].into());
            settings.problems.iter().any(|problem| problem.starts_with(&format!("{name}: ")))
        });
        assert!(has_complaint, "{name} takes any value; is it read in src/settings/resolve?");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_extension_never_stops_asking_and_grants_only_on_the_exact_word(
        words in prop::collection::vec(
            prop::sample::select(vec!["true", "false", "TRUE", "1", "off", "", "null", "${user_config.x}"]),
            panel_fields().count(),
        ),
        can_elicit: bool,
    ) {
        let values: Vec<_> = panel_fields().map(|field| field.key).zip(words).collect();
        let settings = extension(&values, &[("CONFIRM", "off"), ("I_UNDERSTAND_NO_CONFIRM", "1"), ("ALLOW", "all")]);
        let permissions = settings.permissions(can_elicit);
        prop_assert!(permissions.can_ask());
        let granted = |key: &str| values.contains(&(key, "true"));
        prop_assert!(!permissions.includes(Tier::Commit) || granted("allow_commit") || granted("practice"));
    }
}

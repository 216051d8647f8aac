use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const TOKEN: &str = "0123456789abcdef0123456789abcdef";

fn resolve(launch: Launch, variables: &[(&str, &str)]) -> Settings {
    Settings::resolve(
        launch,
        variables.iter().map(|(name, value)| (format!("SEVDESK_{name}"), (*value).to_owned())).collect(),
    )
}

fn serve(variables: &[(&str, &str)]) -> Settings {
    resolve(Launch::default(), variables)
}

fn extension(values: &[(&'static str, &str)], variables: &[(&str, &str)]) -> Settings {
    let panel = PanelValues(values.iter().map(|(key, value)| (*key, vec![(*value).to_owned()])).collect());
    resolve(Launch { panel: Some(panel), ..Launch::default() }, variables)
}

fn tiers(offer: &Offer) -> String {
    Tier::ALL.into_iter().filter(|tier| offer.includes(*tier)).map(Tier::name).collect::<Vec<_>>().join(",")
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
    assert_eq!(tiers(&settings.offer(false)), "read,write,commit");
    assert!(settings.dry_run);
    assert_eq!(settings.toolsets, [Toolset::Meta, Toolset::CreditNotes].into());
    assert_eq!((settings.confirm, settings.audit_log), (Confirm::Elicit, None));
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
    assert_eq!(tiers(&settings.offer(true)), "read");
}

#[test]
fn the_wider_offer_comes_only_with_asking_for_everything() {
    const ALL: &str = "read,write,commit,external";
    for (variables, can_elicit, expected, drafts_ask) in [
        (&[][..], true, ALL, true),
        (&[("CONFIRM", "auto")], true, ALL, true),
        (&[], false, "read", true),
        (&[("CONFIRM", "auto")], false, "read", true),
        (&[("CONFIRM", "browser")], true, "read", true),
        (&[("ALLOW", "read")], true, "read", false),
        (&[("ALLOW", "external")], true, "read,external", false),
        (&[("ALLOW", "write"), ("CONFIRM_WRITES", "on")], false, "read,write", true),
        (&[("ALLOW", "all"), ("READ_ONLY", "1")], true, "read", true),
    ] {
        let offer = serve(variables).offer(can_elicit);
        assert_eq!((tiers(&offer).as_str(), offer.asks_for(Tier::Write)), (expected, drafts_ask), "{variables:?}");
    }
}

#[test]
fn off_needs_its_second_switch_and_typed_tiers() {
    let (off, understood, typed) = (("CONFIRM", "off"), ("I_UNDERSTAND_NO_CONFIRM", "1"), ("ALLOW", "all"));
    assert_eq!(serve(&[off, understood, typed]).offer(false).way(), Way::Off);
    for variables in [[off, understood], [off, typed]] {
        let settings = serve(&variables);
        assert_eq!(settings.problems.len(), 1);
        assert_ne!(settings.offer(true).way(), Way::Off);
    }
}

#[test]
fn practice_has_every_tier_no_token_and_its_own_log() {
    let settings = extension(
        &[("practice", "true")],
        &[("API_TOKEN", TOKEN), ("COMMIT_TOKEN_KEYCHAIN", "second"), ("AUDIT_LOG", "/logs/audit.jsonl")],
    );
    assert_eq!(tiers(&settings.offer(false)), "read,write,commit,external");
    assert!(!matches!(settings.token, TokenSource::Given(_)) && settings.commit_token_label.is_none());
    assert!(settings.audit_log.is_some_and(|log| log.ends_with("audit.practice.jsonl")));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_extension_never_stops_asking_and_grants_only_on_the_exact_word(
        words in prop::collection::vec(prop::sample::select(vec!["true", "false", "TRUE", "1", "off", "", "null", "${user_config.x}"]), panel::FIELDS.len()),
        can_elicit: bool,
    ) {
        let values: Vec<_> = panel::FIELDS.iter().map(|field| field.key).zip(words).collect();
        let settings = extension(&values, &[("CONFIRM", "off"), ("I_UNDERSTAND_NO_CONFIRM", "1"), ("ALLOW", "all")]);
        let offer = settings.offer(can_elicit);
        prop_assert!(offer.can_ask());
        let granted = |key: &str| values.contains(&(key, "true"));
        prop_assert!(!offer.includes(Tier::Commit) || granted("allow_commit") || granted("practice"));
    }
}

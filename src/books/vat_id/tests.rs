use super::*;

/// Ids in every form, which python-stdnum takes for valid. Most were drawn at random.
const VALID: &str = "ATU63608377 BE0703735295 BG2362681386 BG030844496 CY35935862W CZ2806264252 CZ80500188 CZ640903926 \
    DE379126567 DK41247886 EE882864176 EL753826873 ES94774741K ESQ74158668 ESW1505606B ESX2482300W FI48240695 \
    FR50394641344 FR0R696036409 FRF6198505091 FRGA975873860 HR95638150387 HU20286183 IE2Z38500F IE7628488V \
    IE6862070VI IE3+26270B IT11396970730 LT967862814 LT664548130714 LU73087608 LV45992060603 MT15295502 \
    NL411140504B04 NL002455799B11 PL3053653551 PT354677268 RO27 RO338243801 SE739042201701 SI42732867 SK8339210726 \
    XI917138620982 XI702947870";

#[test]
fn every_state_has_valid_ids() {
    for id in VALID.split(' ') {
        assert_eq!(eu_state(id), Some(&*id[..2].replace("EL", "GR")), "{id}");
        assert_eq!(parse(id).as_deref(), Ok(id));
    }
    assert!(STATES.iter().all(|state| VALID.split(' ').any(|id| id.starts_with(state.prefix))));
}

#[test]
fn one_wrong_digit_is_noticed() {
    for id in VALID.split(' ') {
        let at = (id.len() - 1).min(7);
        let wrong = format!("{}{}{}", &id[..at], (id.as_bytes()[at] - b'0' + 1) % 10, &id[at + 1..]);
        assert_eq!((parse(&wrong), eu_state(&wrong)), (Err(Fault::CheckDigit), None), "{wrong}");
    }
}

#[test]
fn forms_without_a_check_digit_pass() {
    for (id, state) in [("CZ530101123", "CZ"), ("LV32123456789", "LV"), ("XIGD123", "XI"), ("XIHA508", "XI")] {
        assert_eq!(eu_state(id), Some(state), "{id}");
    }
}

#[test]
fn an_id_is_cleaned_as_it_is_pasted() {
    for typed in ["de 379\u{a0}126\u{202f}567", "DE-379.126.567", "USt-IdNr.: DE379126567", "DE379\u{200b}126567"] {
        assert_eq!((parse(typed).as_deref(), eu_state(typed)), (Ok("DE379126567"), Some("DE")), "{typed}");
    }
}

#[test]
fn an_id_from_outside_the_eu_can_be_stored_and_has_no_state() {
    for (typed, stored) in [
        ("che-123.456.788", "CHE-123.456.788"),
        ("UID: CHE 123 456 788", "CHE123456788"),
        ("GB 702 9478 70", "GB702947870"),
        ("NO 999 999 999 MVA", "NO999999999MVA"),
        ("EU372000000", "EU372000000"),
    ] {
        assert_eq!((parse(typed).as_deref(), eu_state(typed)), (Ok(stored), None), "{typed}");
    }
}

#[test]
fn a_fault_names_its_cause() {
    for (typed, fault) in [
        ("12/345/67890", Fault::TaxNumber),
        ("St.-Nr. 12/345/67890", Fault::TaxNumber),
        ("DE 123/456/78901", Fault::TaxNumber),
        ("379126567", Fault::NoCountry),
        ("U63608377", Fault::NoCountry),
        ("DR379126567", Fault::NoCountry),
        ("Ü", Fault::NoCountry),
        ("", Fault::NoCountry),
        ("GR753826873", Fault::GreekPrefix),
        ("US", Fault::ForeignForm),
        ("nicht bekannt", Fault::ForeignForm),
    ] {
        assert_eq!((parse(typed), eu_state(typed)), (Err(fault), None), "{typed}");
    }
    for typed in ["FR123", "DE12345678", "DE000000003", "AT63608377", "NL411140504004", "ES12345678Ä", "DE37912656٧"]
    {
        assert!(matches!(parse(typed), Err(Fault::Form { prefix, .. }) if typed.starts_with(prefix)), "{typed}");
    }
}

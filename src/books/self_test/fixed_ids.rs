//! Whether the ids that we send without looking them up mean the same in this account.

use super::check_result::{CheckResult, Observations};
use super::{Evidence, FixedIdEntry, ListRows, ReadResult};
use crate::books::{Country, RecordRef};

/// Each unit's id, UN/ECE code and printed name. Only a few of the codes have been seen in sevDesk, so a unit passes if
/// its code or its name fits.
#[rustfmt::skip]
const UNITS: [(u64, &str, &str); 13] = [
    (1, "C62", "Stk"), (2, "MTK", "m²"), (3, "MTR", "m"), (4, "KGM", "kg"), (5, "TNE", "t"), (6, "LM", "lfm"),
    (7, "LS", "pauschal"), (8, "MTQ", "m³"), (9, "HUR", "Std"), (10, "KMT", "km"), (11, "P1", "%"),
    (13, "DAY", "Tag(e)"), (15, "LTR", "L"),
];

const TAX_RULES: [(u64, &str); 20] = [
    (1, "USTPFL_UMS_EINN"),
    (2, "AUSFUHREN"),
    (3, "INNERGEM_LIEF"),
    (4, "STFREIE_UMS_P4"),
    (5, "REV_CHARGE_13B_1"),
    (8, "INNERGEM_ERWERB"),
    (9, "VORST_ABZUGSF_AUFW"),
    (10, "NICHT_VORST_ABZUGSF_AUFW"),
    (11, "KLEINUNTERNEHMER_P19"),
    (12, "REV_CHARGE_13B_MIT_VORST_ABZUG_0"),
    (13, "REV_CHARGE_13B_OHNE_VORST_ABZUG_0"),
    (14, "REV_CHARGE_13B_EU_0"),
    (15, "NICHT_STEUERBAR_TAX"),
    (16, "NICHT_STEUERBAR_EXPENSE"),
    (17, "NICHT_IM_INLAND_STEUERBAR"),
    (18, "OSS_GOODS"),
    (19, "OSS_SERVICES"),
    (20, "OSS_OTHER"),
    (21, "REV_CHARGE_13B_1_USTG"),
    (22, "NICHT_STEUERBAR_REVENUE"),
];

pub fn fixed_ids(evidence: &Evidence) -> ReadResult<CheckResult> {
    let mut observations = Observations::default();
    let mut expect = |list: &str, read: &ListRows<FixedIdEntry>, id: u64, code: &str, name: Option<&str>| {
        let rows = match read.complete_rows() {
            Ok(rows) => rows,
            Err(unread) => return observations.add_unread(list, unread),
        };
        let is_it = |row: &FixedIdEntry| row.code.is(code) || (name.is_some() && row.name.as_deref() == name);
        let outcome = match rows.iter().find(|row| row.id == id) {
            Some(row) if is_it(row) => Ok(list),
            Some(_) => Err("an id that means something else"),
            None => Err("an id that is missing"),
        };
        observations.add(outcome, RecordRef::new(list, id));
    };
    expect("StaticCountry", &evidence.countries, Country::GERMANY.0, "de", None);
    for (id, code, name) in UNITS {
        expect("Unity", &evidence.units, id, code, Some(name));
    }
    for (id, code) in TAX_RULES {
        expect("TaxRule", &evidence.tax_rules, id, code, None);
    }
    Ok(observations.into_result("There is no id to compare."))
}

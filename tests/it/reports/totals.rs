//! Collects the amounts of several reports, and checks that their groups add up.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use serde_json::{Value, json};

use super::helpers::complete_report;
use crate::support::Server;
use crate::support::json::{amount, list};

pub type Amounts = BTreeMap<String, Decimal>;

/// Returns every amount of the reports for a period, each under a name that is the same in every period.
pub fn amounts_of(server: &mut Server, period: &str, ask: fn(&mut Server, &str, Value) -> Value) -> Amounts {
    let mut all = BTreeMap::new();
    for basis in ["accrual", "cash"] {
        let report = ask(server, "vat_summary", json!({"period": period, "basis": basis}));
        all.insert(format!("{basis} payable"), amount(&report["payable"]));
        for (line, figures) in report["lines"].as_object().expect("lines") {
            all.extend(
                figures
                    .as_object()
                    .expect("figures")
                    .iter()
                    .map(|(name, own)| (format!("{basis} {line} {name}"), amount(own))),
            );
        }
    }
    let profit = ask(server, "profit_and_loss", json!({"period": period}));
    all.extend(["income", "expenses", "profit"].map(|name| (name.to_owned(), amount(&profit[name]))));
    all.extend(["income", "expenses"].map(|name| (format!("euer {name}"), amount(&profit["euer"][name]))));
    for (lines, key) in
        [(&profit["accounts"], "number"), (&profit["bridge"], "step"), (&profit["euer"]["adjustments"], "reason")]
    {
        all.extend(list(lines).iter().map(|own| (format!("{} {}", own["side"], own[key]), amount(&own["amount"]))));
    }
    for of in ["revenue", "expenses"] {
        let summary = ask(server, "records_summarize", json!({"of": of, "period": period}));
        all.extend(["net", "tax", "gross"].map(|name| (format!("{of} {name}"), amount(&summary[name]))));
    }
    all.retain(|_, amount| !amount.is_zero());
    all
}

pub fn assert_groups_add_up(server: &mut Server) {
    for (of, figure) in [("revenue", "gross"), ("expenses", "tax"), ("transactions", "paid")] {
        let of_documents: &[_] = if of == "transactions" { &[] } else { &["tax_rule", "account", "product"] };
        let total = complete_report(server, "records_summarize", json!({"of": of}));
        for group_by in ["month", "quarter", "year", "contact"].iter().chain(of_documents) {
            let summary = complete_report(server, "records_summarize", json!({"of": of, "groupBy": group_by}));
            // One document can be on several accounts, and for several products.
            let count = (!["account", "product"].contains(group_by)).then_some("count");
            for name in [figure, "net"].into_iter().chain(count) {
                let groups = list(&summary["groups"]).iter().map(|group| amount(&group[name])).sum::<Decimal>();
                assert_eq!([groups, amount(&summary[name])], [amount(&total[name]); 2], "{of} by {group_by}: {name}");
            }
        }
    }
}

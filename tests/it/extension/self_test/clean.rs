//! On sound records the self-test names no fault, and it passes no check that it could not make.

use std::collections::HashSet;

use serde_json::json;
use sevdesk_mcp::practice::{Company, Options};

use super::helpers::{assert_anonymous, private_texts, run_at_default_rate_limit, run_in_chat, run_in_terminal};
use crate::support::{Fault, Setup, Sevdesk};

const NO_CHECKS: [&str; 0] = [];

fn company_with_history(options: &Options) -> Sevdesk {
    Sevdesk::serving(Company::new(options))
}

crate::on_both_companies! {
    fn sound_records_show_no_fault_and_nothing_private(options) {
        for small_business in [false, true] {
            let sevdesk = company_with_history(&Options { small_business, ..options.clone() });
            let (report, (succeeded, printed)) = (run_in_chat(&sevdesk), run_in_terminal(&sevdesk));
            assert_eq!(report.with_status("failed"), NO_CHECKS, "{report:#?}");
            assert!(succeeded && !printed.contains("FAILED") && printed.contains("\npassed "), "{printed}");
            let private = private_texts(&sevdesk);
            assert_anonymous(&printed, &private);
            assert_anonymous(&report.0.to_string(), &private);
        }
    }

    fn a_large_company_stays_within_the_request_limit(options) {
        let report = run_at_default_rate_limit(&company_with_history(&Options { documents: Some(5000), ..options }));
        assert_eq!(report.with_status("failed"), NO_CHECKS, "{report:#?}");
        for check in ["totals", "discounts", "paid amounts", "transactions", "balances", "filters", "counts"] {
            assert!(report.result_of(check).starts_with("passed"), "{report:#?}");
        }
        assert!(
            report.result_of("VAT return").starts_with("not_checked: What it needs was not read: a list is too long")
        );
    }

    fn it_says_which_behaviour_it_saw(options) {
        let report = run_in_chat(&company_with_history(&options));
        for (check, usual, contrary) in [
            ("access", "SKR04", "SKR03"),
            ("position lists", "InvoicePos is listed without a parent", "InvoicePos is refused without a parent"),
            ("final invoices", "deducts the advances", "includes the advances"),
            ("paid amounts", "`paidAmount` is the money", "`paidAmount` is the total"),
            ("credit notes", "`refSrcInvoice`", "`refSrcInvoice`"),
        ] {
            let seen = report.result_of(check);
            let expected = if options.contrary { contrary } else { usual };
            assert!(seen.starts_with("passed") && seen.contains(expected), "{seen}");
        }
    }
}

#[test]
fn every_check_is_made_on_1500_documents_a_year() {
    let report =
        run_at_default_rate_limit(&company_with_history(&Options { documents: Some(1500), ..Options::today() }));
    assert_eq!(report.with_status("passed").len(), 17, "{report:#?}");
}

#[test]
fn a_return_whose_positions_cost_too_much_is_compared_in_part_and_does_not_pass() {
    let sevdesk = company_with_history(&Options { contrary: true, documents: Some(1500), ..Options::today() });
    let vat = run_in_chat(&sevdesk).result_of("VAT return");
    assert!(vat.starts_with("not_checked: Lines ") && vat.ends_with("and so does the tax on all sales."), "{vat}");
}

#[test]
fn an_empty_company_passes_only_what_needs_no_record() {
    let sevdesk = Sevdesk::empty();
    let report = run_in_chat(&sevdesk);
    assert_eq!(report.with_status("passed"), ["access", "readable rows", "known codes", "counts", "fixed ids"]);
    assert_eq!(report.with_status("not_checked").len(), 12);
    assert!(run_in_terminal(&sevdesk).0);
}

#[test]
fn retries_count_and_what_they_crowd_out_is_not_checked() {
    let sevdesk = company_with_history(&Options::today());
    let mut tried = HashSet::new();
    sevdesk
        .on(move |request| tried.insert((request.path.clone(), request.query.clone())).then(|| Fault::reply(503, "")));
    let report = run_in_chat(&sevdesk);
    assert_eq!((&report.0["requests"], report.with_status("failed")), (&json!(40), Vec::new()), "{report:#?}");
    assert!(report.0["checks"].to_string().contains("no requests were left"), "{report:#?}");
}

#[test]
fn without_access_it_fails_and_checks_nothing() {
    let sevdesk = Sevdesk::empty();
    let output = Setup::new(&sevdesk).set("API_TOKEN", "mistyped").run(&["doctor", "--books"], "");
    let printed = String::from_utf8(output.stdout).expect("text");
    assert!(!output.status.success() && printed.contains("no token that sevDesk accepts"), "{printed}");
    assert!(!printed.contains("\npassed"), "{printed}");
}

//! `reconcile_suggest`, against a statement whose right answers are known.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use sevdesk_mcp::practice::Options;

use crate::support::approving_user::ApprovingUser;
use crate::support::json::{list, text};
use crate::support::sample_records::{
    CUSTOMER, OFFICE_SUPPLIES_ACCOUNT, STATIONER, create_transaction, stationer_voucher, untaxed_voucher,
};
use crate::support::{Setup, Sevdesk, bank_statement};

#[test]
fn no_high_suggestion_is_wrong_and_nine_in_ten_matches_are_found() {
    let statement = bank_statement::generate(6, 1000, Options::today().today);
    let sevdesk = Sevdesk::empty();
    let ids = bank_statement::enter(&sevdesk, &statement);
    let suggestions = Setup::new(&sevdesk).start().all("reconcile_suggest", &json!({}));

    let (mut matches, mut missed, mut wrong) = (0, BTreeMap::<&str, usize>::new(), BTreeMap::<_, usize>::new());
    for (own, id) in statement.transactions.iter().zip(&ids.transactions) {
        let expected: BTreeSet<(&str, String)> = own
            .expected_shares
            .iter()
            .map(|(document, share)| (text(&ids.documents[*document]), format!("{share:.2}")))
            .collect();
        let suggestion = suggestions.iter().find(|item| item["transactionId"] == *id);
        let allocations = suggestion.map(|item| list(&item["allocations"])).into_iter().flatten();
        let suggested: BTreeSet<_> =
            allocations.map(|own| (text(&own["id"]), text(&own["amount"]).to_owned())).collect();
        if let Some(item) = suggestion {
            let is_sound = suggested == expected && own.is_decidable;
            assert!(is_sound || item["confidence"] != "high", "{own:?} got {item}");
            assert!(own.case != "equal invoices", "a guess between equals: {item}");
            *wrong.entry((text(&item["confidence"]), own.case)).or_default() += usize::from(!is_sound);
        }
        matches += usize::from(!expected.is_empty());
        *missed.entry(own.case).or_default() += usize::from(!expected.is_empty() && suggested != expected);
    }
    missed.retain(|_, count| *count > 0);
    wrong.retain(|_, count| *count > 0);
    let found = matches - missed.values().sum::<usize>();
    let high = suggestions.iter().filter(|item| item["confidence"] == "high").count();
    eprintln!("{found} of {matches} matches found, {high} high; missed: {missed:?}; wrong below high: {wrong:?}");
    assert!(found * 10 >= matches * 9 && high * 2 > matches);

    let offered: Vec<&Value> = suggestions.iter().flat_map(|item| list(&item["allocations"])).collect();
    assert_eq!(offered.iter().map(|own| text(&own["id"])).collect::<BTreeSet<_>>().len(), offered.len());
}

/// Creates a transaction, returns the one entry about it from whichever list holds it, and deletes it again.
fn entry_for_transaction(user: &mut ApprovingUser, amount: &str, name: &str, purpose: &str) -> Value {
    let id = create_transaction(&user.sevdesk, amount, name, purpose);
    let result = user.server.call("reconcile_suggest", &json!({})).ok();
    user.sevdesk.direct("DELETE", &format!("/CheckAccountTransaction/{}", text(&id)), &Value::Null);
    ["items", "undecided", "withoutDocument"]
        .iter()
        .flat_map(|name| list(&result[name]))
        .next()
        .expect("an entry")
        .clone()
}

crate::on_both_companies! {
    fn payments_without_a_document_get_a_next_step_that_is_never_private(options) {
        let mut user = ApprovingUser::with_options(&options);
        let cases = [
            ("-12.50", "Musterbank", "Kontoführung Juni", "fees"),
            ("-900.00", "Finanzamt Musterstadt", "UMS.ST 05/2026", "tax"),
            ("-2100.00", "Lotte Beispielfleiß", "Gehalt Juni", "wages"),
            ("-5000.00", "Übungsfirma Musterwerk", "Rücklage", "own_transfer"),
            ("-23.10", "Supermarkt Musterkauf", "Kartenzahlung", "expense"),
            ("75.00", "Max Mustermann", "Danke", "income"),
        ];
        for (amount, name, purpose, _) in cases {
            create_transaction(&user.sevdesk, amount, name, purpose);
        }
        let result = user.server.call("reconcile_suggest", &json!({})).ok();
        assert_eq!((&result["total"], &result["withoutDocumentTotal"]), (&json!(0), &json!(cases.len())));
        for (item, (amount, .., nature)) in list(&result["withoutDocument"]).iter().zip(cases) {
            assert_eq!([&item["amount"], &item["looksLike"]], [amount, nature]);
            assert!(!text(&item["nextStep"]).contains("private"));
        }
    }

    fn numbers_are_understood_as_people_type_them(options) {
        let mut user = ApprovingUser::with_options(&options);
        let invoices = [100, 200].map(|net| user.issue("invoice", net, json!({})));
        let [first, second] = [0, 1].map(|place| text(&invoices[place]["number"]).trim_start_matches("RE-"));
        let split = format!("RE-{} {}", &first[..2], &first[2..]);
        for (amount, purpose, documents) in [
            ("119.00", format!("RE {first}"), 1),
            ("357.00", format!("Re.-Nr. {first}/{second}"), 2),
            ("119.00", split, 1),
        ] {
            let id = create_transaction(&user.sevdesk, amount, "MUELLER + SOEHNE", &purpose);
            let item = user.server.call("reconcile_suggest", &json!({})).ok()["items"][0].take();
            assert_eq!(
                (&item["confidence"], list(&item["allocations"]).len()),
                (&json!("high"), documents),
                "{purpose}"
            );
            user.sevdesk.direct("DELETE", &format!("/CheckAccountTransaction/{}", text(&id)), &Value::Null);
        }
    }

    fn look_alikes_are_never_high_and_never_advised_as_revenue_or_skonto(options) {
        let mut user = ApprovingUser::with_options(&options);
        let [large, small] = [1000, 200].map(|net| user.issue("invoice", net, json!({})));
        let (number, payer) = (text(&large["number"]), "Müller & Söhne GmbH");
        for (number, gross) in [("2026-11-4711", "41.00"), ("GG-1001", "500.00"), ("GG-1002", "-10.00")] {
            stationer_voucher(&user.sevdesk, number, gross, 100);
        }

        assert_eq!(entry_for_transaction(&mut user, "-41.00", STATIONER, "Beitrag 2026-11-4711")["confidence"], "high");
        assert_eq!(
            entry_for_transaction(&mut user, "-41.00", STATIONER, "Beitrag 2026-12-4711")["confidence"],
            "medium"
        );
        assert_eq!(
            entry_for_transaction(&mut user, "1190.00", "Müller", &format!("Kaution {}", &number[3..]))["confidence"],
            "medium"
        );
        let partial = entry_for_transaction(&mut user, "238.00", payer, &format!("{number} Teilzahlung"));
        assert_eq!(partial["allocations"][0]["id"], large["id"]);
        let unclear = entry_for_transaction(&mut user, "238.00", payer, number);
        assert_eq!(
            [&unclear["allocations"], &unclear["documents"][0]["id"], &unclear["documents"][1]["id"]],
            [&Value::Null, &large["id"], &small["id"]]
        );
        let offset = entry_for_transaction(&mut user, "-490.00", STATIONER, "GG-1001 abzgl. Gutschrift GG-1002");
        assert!(offset["allocations"].is_null() && list(&offset["documents"]).len() == 2, "{offset}");

        for (amount, name, purpose, nature) in [
            ("222.00", "Max Mustermann", "RE-77", "surplus"),
            ("-222.00", "Max Mustermann", "Rücküberweisung Doppelzahlung RE-77", "surplus"),
            ("-3000.00", "Autohaus Muster", "Abschlussrechnung 77", "expense"),
            ("-89.00", "Hotel Muster", "Entgelt Übernachtung", "expense"),
            ("-30.00", "Lohner Baustoffe GmbH", "Einkauf", "expense"),
            ("-30.00", "Kabelmuster AG", "Übertragungskosten", "expense"),
        ] {
            assert_eq!(entry_for_transaction(&mut user, amount, name, purpose)["looksLike"], nature, "{purpose}");
        }
    }

    fn a_shortfall_is_skonto_only_to_the_cent_and_a_fee_only_if_it_is_nothing_else(options) {
        let mut user = ApprovingUser::with_options(&options);
        let agreed = user.issue("invoice", 1000, json!({"skontoPercent": 2, "skontoDays": 7}));
        let plain = user.issue("invoice", 1000, json!({"header": "Ohne Skonto", "allowDuplicate": true}));
        // 2 % of its 146.37 are 2.9274.
        let odd = user.issue("invoice", 123, json!({"skontoPercent": 2, "skontoDays": 7}));
        for (invoice, amount, remark, difference) in [
            (&agreed, "1166.20", "", json!("skonto")),
            (&agreed, "1166.19", "", Value::Null),
            (&agreed, "1150.00", "", json!("fees")),
            (&agreed, "1150.00", "abzgl. Skonto", Value::Null),
            (&odd, "143.44", "", json!("skonto")),
            (&odd, "143.45", "", json!("skonto")),
            (&odd, "143.43", "", Value::Null),
            (&plain, "1166.20", "", Value::Null),
            (&plain, "1166.20", "abzgl. Gebühren", json!("fees")),
            (&plain, "1150.00", "Teilzahlung", Value::Null),
            (&plain, "1100.00", "", Value::Null),
            (&plain, "1189.99", "", Value::Null),
            (&plain, "1170.00", "abzgl. Mängel Kürzung", Value::Null),
            (&plain, "1170.00", "abzüglich Gutschrift", Value::Null),
            (&plain, "1170.00", "einbehaltene Gebühr", json!("fees")),
        ] {
            let item =
                entry_for_transaction(&mut user, amount, CUSTOMER, &format!("{} {remark}", text(&invoice["number"])));
            let allocation = &item["allocations"][0];
            assert_eq!(
                [&allocation["id"], &allocation["amount"], &allocation["difference"]],
                [&invoice["id"], &json!(amount), &difference],
                "{amount} {remark}"
            );
        }

        // A voucher explains a fee of any size, here by coming from the service that pays out.
        let fee = untaxed_voucher(&user.sevdesk, "Musterpay Ltd", OFFICE_SUPPLIES_ACCOUNT, "90.00", 100);
        let item = entry_for_transaction(&mut user, "1100.00", "Musterpay Ltd", text(&plain["number"]));
        assert_eq!([&item["allocations"][0]["id"], &item["allocations"][1]["amount"]], [&fee, &json!("1190.00")]);
    }
}

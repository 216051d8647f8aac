//! A draft says when the law wants an e-invoice, and when the customer usually gets Skonto.

use serde_json::{Value, json};

use crate::support::approving_user::ApprovingUser;
use crate::support::json::merged;
use crate::support::records::create_invoice;
use crate::support::{Fault, RecordedRequest};

fn warnings(user: &mut ApprovingUser, net: u32, day: &str, more: Value) -> String {
    user.warnings_about("invoice_create_draft", user.draft_arguments(net, merged(json!({"date": day}), &more)))
}

#[test]
fn in_2027_the_sales_of_2026_decide() {
    for (sales, expected) in
        [(700_000, None), (790_000, Some("If you received more than")), (900_000, Some("were above"))]
    {
        let mut user = ApprovingUser::new();
        create_invoice(&user.sevdesk, &json!({}), &[(sales, 19)]);
        let said = warnings(&mut user, 1000, "2027-01-02", json!({}));
        assert_eq!(said.contains("e-invoice"), expected.is_some(), "{said}");
        assert!(said.contains(expected.unwrap_or_default()), "{said}");
        let for_last_year = warnings(&mut user, 1000, "2027-01-02", json!({"deliveryDate": "2026-12-30"}));
        assert!(!for_last_year.contains("e-invoice"), "{for_last_year}");
    }
}

#[test]
fn the_sales_of_2026_are_read_for_the_first_draft_alone() {
    let mut user = ApprovingUser::new();
    for net in [1000, 2000, 3000] {
        warnings(&mut user, net, "2027-01-02", json!({}));
    }
    assert_eq!(user.sevdesk.requests().iter().filter(|request| request.path == "/Voucher").count(), 1);
}

#[test]
fn of_very_large_books_one_page_is_read_and_settles_only_what_it_proves() {
    for (sales, expected) in [(1000, "If you received more than"), (900_000, "were above")] {
        let mut user = ApprovingUser::new();
        create_invoice(&user.sevdesk, &json!({}), &[(sales, 19)]);
        let is_for_the_year =
            |request: &RecordedRequest| request.path == "/Invoice" && !request.query.contains("contact%5B");
        user.sevdesk.on(move |request| {
            is_for_the_year(request).then(|| Fault::rewrite(|reply| reply["total"] = "4001".into()))
        });
        let said = warnings(&mut user, 1000, "2027-01-02", json!({}));
        assert!(said.contains(expected), "{said}");
        assert_eq!(user.sevdesk.requests().into_iter().filter(is_for_the_year).count(), 1);
        user.turn_to_consumer_in("FR");
        let auto = user.draft_arguments(100, json!({"taxRule": "auto"}));
        user.assert_refused("invoice_create_draft", auto, "more than 4000 documents");
    }
}

#[test]
fn from_2028_every_larger_invoice_to_a_german_business_must_be_one() {
    let mut user = ApprovingUser::new();
    let must =
        |user: &mut ApprovingUser, net| warnings(user, net, "2028-01-03", json!({})).contains("must be an e-invoice");
    assert_eq!([211, 210].map(|net| must(&mut user, net)), [true, false]);
    user.turn_to_consumer_in("DE");
    assert!(!must(&mut user, 1000));
    user.turn_to("CH", json!({"name": "Muster Uhren AG"}));
    assert!(!must(&mut user, 1000));
}

#[test]
fn a_public_authority_and_a_usual_skonto_are_pointed_out() {
    let mut user = ApprovingUser::new();
    user.turn_to(
        "DE",
        json!({"name": "Amt Beispielstadt", "governmentAgency": true, "skontoPercent": 2, "skontoDays": 7}),
    );
    let said = warnings(&mut user, 100, "2026-06-15", json!({}));
    assert!(said.contains("public authority") && said.contains("usually gets 2"), "{said}");
    let with_skonto = warnings(&mut user, 100, "2026-06-15", json!({"skontoPercent": 2, "skontoDays": 7}));
    assert!(!with_skonto.contains("usually gets"), "{with_skonto}");
}

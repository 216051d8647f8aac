//! Whatever a colleague does in sevDesk, a server that has a copy answers as a newly started one does.

use fastrand::Rng;
use jiff::ToSpan;
use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use super::colleague::{CHANGES, Colleague};
use crate::support::dates::{days_ago, today};
use crate::support::{Server, Setup, Sevdesk};

const CHANGES_PER_ROUND: usize = 4;
/// How many records the colleague tries before sevDesk must have taken the change.
const ATTEMPTS: usize = 30;

type Question = (&'static str, Value);

/// Each server asks one of these sets, so that the copies hold different parts of the books.
fn sets_of_questions() -> [Vec<Question>; 4] {
    let month = (today().first_of_month() - 1.month()).strftime("%Y-%m").to_string();
    let (recently, all_time) = (days_ago(60), json!({"from": days_ago(600), "to": days_ago(0)}));
    let open_items = vec![
        ("receivables_aging", json!({"limit": 100})),
        ("payables_aging", json!({"limit": 100})),
        ("reconcile_suggest", json!({})),
        ("invoices_list", json!({"status": "draft"})),
    ];
    let recent_months = vec![
        ("records_summarize", json!({"of": "revenue", "groupBy": "contact", "from": recently, "to": days_ago(0)})),
        ("vouchers_list", json!({"from": recently, "minAmount": "1", "limit": 100})),
        ("transactions_list", json!({"from": days_ago(150), "direction": "in", "limit": 100})),
        ("invoices_list", json!({})),
    ];
    let searches = vec![
        ("search", json!({"query": "Müller", "limit": 100})),
        ("vat_summary", json!({"period": month, "basis": "cash"})),
        ("records_summarize", json!({"of": "transactions", "groupBy": "month"})),
        ("contacts_search", json!({"city": "Neustadt"})),
        ("contacts_search", json!({"query": "@wechsel.example"})),
        ("orders_list", json!({"status": "rejected"})),
    ];
    let reports = vec![
        ("profit_and_loss", all_time),
        ("profit_and_loss", json!({"period": month})),
        ("vat_summary", json!({"from": days_ago(600), "to": days_ago(0), "basis": "cash"})),
        ("books_check", json!({"from": days_ago(600), "to": days_ago(0)})),
        ("cash_position", json!({})),
        ("overview", json!({})),
        ("transactions_list", json!({})),
    ];
    [open_items, recent_months, searches, reports]
}

fn answer(server: &mut Server, (tool, arguments): &Question) -> Value {
    let mut answer = server.call(tool, arguments).ok();
    answer.as_object_mut().expect("an object").retain(|key, _| !matches!(key.as_str(), "dataAsOf" | "dataAgeSeconds"));
    answer
}

/// `SEED` in the environment tries other changes.
fn assert_copies_keep_up(options: &Options) {
    let seed = std::env::var("SEED").map_or(1, |seed| seed.parse().expect("a number"));
    let sevdesk = Sevdesk::serving(Company::new(&Options { contacts: Some(40), ..options.clone() }));
    let mut colleague = Colleague { sevdesk: &sevdesk, random: Rng::with_seed(seed) };
    let mut warm = sets_of_questions().map(|questions| (Setup::new(&sevdesk).start(), questions));
    for (server, questions) in &mut warm {
        questions.iter().for_each(|question| drop(answer(server, question)));
    }
    let mut changes = CHANGES.to_vec();
    colleague.random.shuffle(&mut changes);
    for round in changes.chunks(CHANGES_PER_ROUND) {
        for (name, change) in round {
            assert!((0..ATTEMPTS).any(|_| change(&mut colleague).is_some()), "could not {name}");
        }
        let names: Vec<&str> = round.iter().map(|(name, _)| *name).collect();
        let mut fresh = Setup::new(&sevdesk).start();
        warm.rotate_left(1);
        for (server, questions) in &mut warm {
            for question in questions.iter() {
                assert_eq!(answer(server, question), answer(&mut fresh, question), "{question:?} after {names:?}");
            }
        }
    }
}

crate::on_both_companies! {
    fn each_answer_equals_that_of_a_fresh_server(options) {
        assert_copies_keep_up(&options);
    }
}

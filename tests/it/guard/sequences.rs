//! Whatever the order of calls, clicks, expiry and changes, each binding write has an approval
//! of its own that is still fresh.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::samples::{open_invoice, path, pay_one_euro, payment, with};
use crate::support::{Page, Setup, Sevdesk};

const LIFE: Duration = Duration::from_millis(600);

#[derive(Debug, Clone, Copy)]
enum Move {
    Call,
    Resume,
    CallTwiceAtOnce,
    Approve,
    ApproveOldest,
    Reject,
    Expire,
    ChangeRecord,
}

/// What the person has seen and done about one invoice.
struct Person {
    id: Value,
    changes: usize,
    /// Each page, with its reference and the number of changes that it reflects.
    pages: Vec<(Page, Value, usize)>,
    clicked: Vec<usize>,
    /// The page that was approved and is neither used, withdrawn, expired nor outdated.
    fresh_approval: Option<usize>,
}

fn play(moves: &[(Move, usize)]) -> usize {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::with_page(&sevdesk).set("CONFIRM_TIMEOUT_MS", LIFE.as_millis()).start();
    let mut people = [(); 2].map(|()| Person {
        id: open_invoice(&sevdesk),
        changes: 0,
        pages: Vec::new(),
        clicked: Vec::new(),
        fresh_approval: None,
    });
    for (turn, &(next, who)) in moves.iter().enumerate() {
        let written = sevdesk.writes().len();
        let person = &mut people[who];
        // A part payment that is declared a duplicate has no guard but the approval.
        let arguments = with(payment(&sevdesk, &person.id, "1.00"), "allowDuplicate", true);
        let newest = person.pages.len().checked_sub(1);
        let calls = match (next, newest) {
            (Move::Call, _) => vec![server.begin("invoice_book_payment", &arguments)],
            (Move::CallTwiceAtOnce, _) => (0..2).map(|_| server.begin("invoice_book_payment", &arguments)).collect(),
            (Move::Resume, Some(newest)) => vec![server.begin("resume", &json!({"reference": person.pages[newest].1}))],
            (Move::Approve | Move::ApproveOldest | Move::Reject, Some(newest)) => {
                person
                    .click(if matches!(next, Move::ApproveOldest) { 0 } else { newest }, !matches!(next, Move::Reject));
                Vec::new()
            }
            (Move::ChangeRecord, _) => {
                pay_one_euro(&sevdesk, &person.id);
                person.record_changed();
                Vec::new()
            }
            _ => Vec::new(),
        };
        let replies: Vec<Value> = calls.iter().map(|call| server.finish(*call).ok()).collect();
        for write in &sevdesk.writes()[written..] {
            assert!(!calls.is_empty() && write.path == path(&person.id, "/bookAmount"), "turn {turn}");
            assert!(person.fresh_approval.is_some(), "a write without a fresh approval at turn {turn}");
            person.record_changed();
        }
        for reference in
            replies.iter().filter(|reply| reply["status"] == "approval_pending").map(|reply| &reply["reference"])
        {
            if person.pages.iter().all(|(_, known, _)| known != reference) {
                person.pages.push((
                    server.page_about(reference.as_str().expect("a reference")),
                    reference.clone(),
                    person.changes,
                ));
            }
        }
        if matches!(next, Move::Expire) {
            std::thread::sleep(LIFE);
            for person in &mut people {
                person.clicked.extend(0..person.pages.len());
                person.fresh_approval = None;
            }
        }
    }
    sevdesk.writes().len()
}

impl Person {
    fn click(&mut self, index: usize, approve: bool) {
        let (page, _, changes) = &self.pages[index];
        if approve {
            page.approve();
            if !self.clicked.contains(&index) && *changes == self.changes {
                self.fresh_approval = Some(index);
            }
        } else {
            page.reject();
            self.fresh_approval.take_if(|approved| *approved == index);
        }
        self.clicked.push(index);
    }

    fn record_changed(&mut self) {
        self.changes += 1;
        self.fresh_approval = None;
    }
}

fn any_move() -> impl Strategy<Value = Move> {
    prop_oneof![
        10 => Just(Move::Call), 4 => Just(Move::Resume), 4 => Just(Move::CallTwiceAtOnce), 12 => Just(Move::Approve),
        2 => Just(Move::ApproveOldest), 1 => Just(Move::Reject), 1 => Just(Move::Expire), 3 => Just(Move::ChangeRecord),
    ]
}

#[test]
fn no_binding_write_lacks_its_own_fresh_approval() {
    let config = ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..ProptestConfig::default()
    };
    let writes = std::cell::Cell::new(0);
    let outcome = proptest::test_runner::TestRunner::new(config).run(
        &prop::collection::vec((any_move(), 0..2_usize), 30),
        |moves| {
            writes.set(writes.get() + play(&moves));
            Ok(())
        },
    );
    outcome.expect("the property holds");
    assert!(writes.get() > 0, "sequences without any write would prove nothing");
}

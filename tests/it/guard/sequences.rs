//! Whatever the order of calls, clicks, expiry and changes, each binding write has an approval
//! of its own that is still fresh.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::support::arguments::payment_arguments;
use crate::support::json::with;
use crate::support::sample_records::{invoice_path, pay_one_euro, sample_open_invoice};
use crate::support::{Page, Setup, Sevdesk};

const APPROVAL_LIFETIME: Duration = Duration::from_millis(600);

#[derive(Debug, Clone, Copy)]
enum Action {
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
struct InvoiceHistory {
    id: Value,
    changes: usize,
    /// Each approval page, with its reference and the number of changes that its preview reflects.
    pages: Vec<(Page, Value, usize)>,
    clicked: Vec<usize>,
    /// The page that was approved and is neither used, withdrawn, expired nor outdated.
    fresh_approval: Option<usize>,
}

/// Applies each action to one of two invoices, and returns the number of writes that reached sevDesk.
fn run_actions(actions: &[(Action, usize)]) -> usize {
    let sevdesk = Sevdesk::empty();
    let mut server = Setup::with_page(&sevdesk).set("CONFIRM_TIMEOUT_MS", APPROVAL_LIFETIME.as_millis()).start();
    let mut histories = [(); 2].map(|()| InvoiceHistory {
        id: sample_open_invoice(&sevdesk),
        changes: 0,
        pages: Vec::new(),
        clicked: Vec::new(),
        fresh_approval: None,
    });
    for (turn, &(next, invoice)) in actions.iter().enumerate() {
        let written = sevdesk.writes().len();
        let history = &mut histories[invoice];
        // With `allowDuplicate`, nothing but the approval stops a partial payment from being repeated.
        let arguments = with(payment_arguments(&sevdesk, &history.id, "1.00"), "allowDuplicate", true);
        let newest = history.pages.len().checked_sub(1);
        let calls = match (next, newest) {
            (Action::Call, _) => vec![server.begin("invoice_book_payment", &arguments)],
            (Action::CallTwiceAtOnce, _) => (0..2).map(|_| server.begin("invoice_book_payment", &arguments)).collect(),
            (Action::Resume, Some(newest)) => {
                vec![server.begin("resume", &json!({"reference": history.pages[newest].1}))]
            }
            (Action::Approve | Action::ApproveOldest | Action::Reject, Some(newest)) => {
                history.click(
                    if matches!(next, Action::ApproveOldest) { 0 } else { newest },
                    !matches!(next, Action::Reject),
                );
                Vec::new()
            }
            (Action::ChangeRecord, _) => {
                pay_one_euro(&sevdesk, &history.id);
                history.record_changed();
                Vec::new()
            }
            _ => Vec::new(),
        };
        let replies: Vec<Value> = calls.iter().map(|call| server.finish(*call).ok()).collect();
        for write in &sevdesk.writes()[written..] {
            assert!(!calls.is_empty() && write.path == invoice_path(&history.id, "/bookAmount"), "turn {turn}");
            assert!(history.fresh_approval.is_some(), "a write without a fresh approval at turn {turn}");
            history.record_changed();
        }
        for reference in
            replies.iter().filter(|reply| reply["status"] == "approval_pending").map(|reply| &reply["reference"])
        {
            if history.pages.iter().all(|(_, known, _)| known != reference) {
                history.pages.push((
                    server.page_about(reference.as_str().expect("a reference")),
                    reference.clone(),
                    history.changes,
                ));
            }
        }
        if matches!(next, Action::Expire) {
            std::thread::sleep(APPROVAL_LIFETIME);
            for history in &mut histories {
                history.clicked.extend(0..history.pages.len());
                history.fresh_approval = None;
            }
        }
    }
    sevdesk.writes().len()
}

impl InvoiceHistory {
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

fn any_action() -> impl Strategy<Value = Action> {
    prop_oneof![
        10 => Just(Action::Call),
        4 => Just(Action::Resume),
        4 => Just(Action::CallTwiceAtOnce),
        12 => Just(Action::Approve),
        2 => Just(Action::ApproveOldest),
        1 => Just(Action::Reject),
        1 => Just(Action::Expire),
        3 => Just(Action::ChangeRecord),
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
        &prop::collection::vec((any_action(), 0..2_usize), 30),
        |actions| {
            writes.set(writes.get() + run_actions(&actions));
            Ok(())
        },
    );
    outcome.expect("the property holds");
    assert!(writes.get() > 0, "sequences without any write would prove nothing");
}

//! Whatever the order of calls, clicks, changes, interruptions and restarts, each write is one that its own approval
//! showed, and no result says `done` against the books.
//!
//! The server only prints its links here, so no call waits for a click, and every click is a late one.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::support::arguments::{batch_step, payment_arguments};
use crate::support::einvoices::{UBL, edited};
use crate::support::json::{list, text, with};
use crate::support::rows::row_by_id;
use crate::support::sample_records::{pay_one_euro, sample_open_invoice};
use crate::support::{Fault, Page, RecordedRequest, Server, Setup, Sevdesk, eventually};

const QUESTION_LIFETIME: Duration = Duration::from_secs(3);

/// The records are two invoices, on which a request books a euro, and a voucher, which it finalizes.
const VOUCHER: usize = 2;
/// The records that each of the possible requests is about. The last is a batch.
const REQUESTS: [&[usize]; 3] = [&[0], &[VOUCHER], &[0, 1, VOUCHER]];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Action {
    Call,
    CallTwiceAtOnce,
    Resume,
    Approve,
    ApproveOldest,
    ApproveWithoutFirstStep,
    /// These three approve, and then interrupt the first write.
    Stop,
    Cancel,
    Crash,
    Reject,
    Expire,
    Restart,
    ChangeRecord,
    Undo,
}

struct Question {
    request: usize,
    reference: Value,
    /// It is `None` after a restart.
    page: Option<Page>,
    /// It was clicked or has expired.
    is_spent: bool,
    /// The records that were written under it, each with its state afterwards.
    written: Vec<(usize, String)>,
}

struct Office {
    sevdesk: Sevdesk,
    setup: Setup,
    server: Server,
    /// Works past the proxy, and has a journal of their own.
    colleague: Server,
    ids: [Value; 3],
    receipts: usize,
    questions: Vec<Question>,
    /// What has come about, which shows that the sequences are worth something.
    seen: BTreeSet<&'static str>,
}

fn receipt(sevdesk: &Sevdesk, number: usize) -> &'static str {
    sevdesk.put_file("rechnung.xml", edited(UBL, "Beispiel KG", &format!("Fassung {number} KG")))
}

impl Office {
    fn open() -> Self {
        let sevdesk = Sevdesk::empty();
        let setup = Setup::with_page(&sevdesk).set("CONFIRM_TIMEOUT_MS", QUESTION_LIFETIME.as_millis());
        let mut colleague =
            Setup::unattended(&sevdesk).with_files_of(&sevdesk).set("BASE_URL", &sevdesk.web_app_url).start();
        let voucher = colleague.call("voucher_import_einvoice", &json!({"file": receipt(&sevdesk, 0)})).ok();
        let ids = [sample_open_invoice(&sevdesk), sample_open_invoice(&sevdesk), voucher["record"]["id"].clone()];
        let (questions, seen) = (Vec::new(), BTreeSet::new());
        Self { server: setup.start(), setup, sevdesk, colleague, ids, receipts: 0, questions, seen }
    }

    fn row(&self, record: usize) -> Value {
        row_by_id(&self.sevdesk, if record == VOUCHER { "Voucher" } else { "Invoice" }, &self.ids[record])
    }

    /// What a page about this record must show at this moment.
    fn to_be_shown(&self, record: usize) -> String {
        if record == VOUCHER {
            return format!("Fassung {} KG", self.receipts);
        }
        let open = 119.0 - self.row(record)["paidAmount"].as_f64().expect("an amount");
        format!("Open before</dt><dd dir=\"auto\">{open:.2}")
    }

    fn state(&self, record: usize) -> String {
        format!("{} {}", self.row(record)["status"], self.to_be_shown(record))
    }

    fn call_of(&self, request: usize) -> (&'static str, Value) {
        let step = |record: usize| match record {
            VOUCHER => ("voucher_finalize", json!({"id": self.ids[VOUCHER]})),
            // With `allowDuplicate`, nothing but the approval stops a partial payment from being repeated.
            _ => {
                let payment = payment_arguments(&self.sevdesk, &self.ids[record], "1.00");
                ("invoice_book_payment", with(payment, "allowDuplicate", true))
            }
        };
        match REQUESTS[request] {
            [only] => step(*only),
            records => {
                let steps = records.iter().map(|record| step(*record)).map(|(tool, step)| batch_step(tool, step));
                ("batch", json!({"steps": steps.collect::<Vec<_>>()}))
            }
        }
    }

    fn act(&mut self, action: Action, request: usize) {
        let of_request: Vec<usize> =
            (0..self.questions.len()).filter(|at| self.questions[*at].request == request).collect();
        let chosen = if action == Action::ApproveOldest { of_request.first() } else { of_request.last() }.copied();
        let (writes, record) = (self.sevdesk.writes().len(), REQUESTS[request][request / 2]);
        match (action, chosen) {
            (Action::Call, _) => self.call(request, 1),
            (Action::CallTwiceAtOnce, _) => self.call(request, 2),
            (Action::Expire, _) => {
                std::thread::sleep(QUESTION_LIFETIME);
                self.questions.iter_mut().for_each(|question| question.is_spent = true);
            }
            (Action::Restart, _) => self.restart(),
            (Action::ChangeRecord, _) if record == VOUCHER => {
                let change = json!({"id": self.ids[VOUCHER], "file": receipt(&self.sevdesk, self.receipts + 1)});
                self.receipts += usize::from(!self.colleague.call("voucher_update_draft", &change).is_error);
            }
            (Action::ChangeRecord, _) => pay_one_euro(&self.sevdesk, &self.ids[record]),
            (Action::Undo, _) => {
                self.colleague.call("invoice_reset", &json!({"id": self.ids[0], "to": "open"}));
                self.colleague.call("voucher_reset", &json!({"id": self.ids[VOUCHER], "to": "draft"}));
            }
            (_, None) => {}
            (Action::Resume, Some(question)) => self.resume(question),
            (Action::Reject, Some(question)) => {
                self.questions[question].page.as_ref().map(Page::reject);
                self.questions[question].is_spent = true;
            }
            (_, Some(question)) => return self.approve(question, action),
        }
        assert_eq!(self.sevdesk.writes().len(), writes, "{action:?} wrote without a click");
    }

    fn restart(&mut self) {
        self.server = self.setup.start();
        self.questions.iter_mut().for_each(|question| question.page = None);
    }

    fn approve(&mut self, index: usize, action: Action) {
        let Some(page) = self.questions[index].page.as_ref().map(|page| Page::at(&page.link)) else { return };
        let records = REQUESTS[self.questions[index].request];
        let first = usize::from(action == Action::ApproveWithoutFirstStep && records.len() > 1);
        let (html, before) = (page.html(), self.sevdesk.writes().len());
        let shown_steps: Vec<&str> = html.split("<tr id=").skip(usize::from(records.len() > 1)).collect();
        let covered: Vec<usize> = (first..records.len())
            .filter(|step| {
                !self.questions[index].is_spent && shown_steps[*step].contains(&self.to_be_shown(records[*step]))
            })
            .map(|step| records[step])
            .collect();

        let is_interrupted = records.len() > 1 && matches!(action, Action::Stop | Action::Cancel | Action::Crash);
        if is_interrupted {
            let hold = if action == Action::Crash {
                Fault::Stall.after_applying()
            } else {
                Fault::Delay(Duration::from_secs(1))
            };
            self.sevdesk.once(RecordedRequest::is_write, hold);
        }
        let ticked: String = (first..records.len()).map(|step| format!("&step={}", step + 1)).collect();
        page.submit(&format!("decision=approve{ticked}"));
        let has_begun = || (self.sevdesk.writes().len() > before).then_some(true);
        let has_ended = || (!page.html().contains("value=\"stop\"")).then_some(false);
        if is_interrupted && eventually("the first write", || has_begun().or_else(has_ended)) {
            self.interrupt(index, action, &page);
        }
        self.questions[index].page.as_ref().map(Page::outcome);
        self.sevdesk.clear_faults();

        self.questions[index].is_spent = true;
        for write in &self.sevdesk.writes()[before..] {
            let is_about = |record: &usize| format!("{}{}", write.path, write.body).contains(text(&self.ids[*record]));
            let record = covered.iter().copied().find(is_about).expect("a write that its approval did not show");
            assert!(self.questions[index].written.iter().all(|(earlier, _)| *earlier != record), "written twice");
            let state = self.state(record);
            self.questions[index].written.push((record, state));
            self.seen.insert(if first > 0 { "a write beside a left-out step" } else { "a write" });
        }
    }

    fn interrupt(&mut self, index: usize, action: Action, page: &Page) {
        match action {
            Action::Stop => {
                page.stop();
                self.seen.extend(page.outcome().contains("You stopped it.").then_some("a stopped step"));
            }
            Action::Cancel => {
                let call = self.server.begin("resume", &json!({"reference": self.questions[index].reference}));
                self.server.call("account_info", &json!({})).ok();
                self.server.cancel(call);
                self.seen.extend(page.outcome().contains("cancelled in the chat").then_some("a cancelled step"));
            }
            _ => self.restart(),
        }
    }

    /// Returns the records that a reply calls done, and notes a question that is new.
    fn read(&mut self, request: usize, reply: &Value) -> Vec<usize> {
        let reference = &reply["reference"];
        if reply["status"] == "approval_pending" && self.questions.iter().all(|known| known.reference != *reference) {
            let page = Some(self.server.page_about(text(reference)));
            self.questions.push(Question {
                request,
                reference: reference.clone(),
                page,
                is_spent: false,
                written: Vec::new(),
            });
            self.seen
                .extend(reply["changes"].to_string().contains("file was replaced").then_some("a replaced receipt"));
        }
        let steps = if reply["items"].is_array() { list(&reply["items"]) } else { std::slice::from_ref(reply) };
        let done = REQUESTS[request].iter().zip(steps).filter(|(_, step)| step["status"] == "done");
        done.map(|(record, _)| *record).collect()
    }

    fn call(&mut self, request: usize, times: usize) {
        let (tool, arguments) = self.call_of(request);
        for call in (0..times).map(|_| self.server.begin(tool, &arguments)).collect::<Vec<_>>() {
            let reply = self.server.finish(call).body;
            for record in self.read(request, &reply) {
                let now = (record, self.state(record));
                let is_true =
                    self.questions.iter().any(|known| known.request == request && known.written.contains(&now));
                assert!(is_true, "the books contradict {reply}");
                self.seen.insert("an outcome for the same call");
            }
        }
    }

    fn resume(&mut self, index: usize) {
        let (request, reference) = (self.questions[index].request, self.questions[index].reference.clone());
        let reply = self.server.call("resume", &json!({"reference": reference})).body;
        let (done, question) = (self.read(request, &reply), &self.questions[index]);
        let written: Vec<usize> = question.written.iter().map(|(record, _)| *record).collect();
        if reply["unknown"] == 1 {
            assert!(
                question.page.is_none() && written.starts_with(&done) && written.len() == done.len() + 1,
                "{reply}"
            );
        } else {
            assert_eq!(done, written, "{reply}");
        }
        assert!(done.is_empty() || reply["finishedAt"].is_string(), "it says when it happened");
        self.seen.extend((question.page.is_none() && !written.is_empty()).then_some("an outcome after a restart"));
    }
}

/// A round asks, and then takes a few further actions on the same request, so that most clicks find an open page.
fn any_round() -> impl Strategy<Value = Vec<(Action, usize)>> {
    use Action::*;
    let one_of = |actions: &'static [Action]| prop::sample::select(actions);
    let meanwhile = prop_oneof![
        20 => Just(None),
        9 => Just(Some(ChangeRecord)),
        4 => one_of(&[Resume, Restart, ApproveOldest, Undo]).prop_map(Some),
        1 => one_of(&[Reject, Expire]).prop_map(Some),
    ];
    let click = one_of(&[Approve, Approve, ApproveWithoutFirstStep, Stop, Cancel, Crash]);
    let afterwards =
        one_of(&[Call, CallTwiceAtOnce, Resume, Resume, Restart, Undo, Undo, ChangeRecord, Approve, Reject]);
    let request = prop::sample::select(&[0, 1, 2, 2][..]);
    (request, meanwhile, click, prop::collection::vec(afterwards, 1..4)).prop_map(
        |(request, meanwhile, click, afterwards)| {
            let actions = [Call].into_iter().chain(meanwhile).chain([click]).chain(afterwards);
            actions.map(|action| (action, request)).collect()
        },
    )
}

#[test]
fn every_write_was_shown_and_every_done_is_true() {
    let config = ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 10,
        ..ProptestConfig::default()
    };
    let seen = RefCell::new(BTreeSet::new());
    let outcome = TestRunner::new(config).run(&prop::collection::vec(any_round(), 8), |rounds| {
        let mut office = Office::open();
        rounds.into_iter().flatten().for_each(|(action, request)| office.act(action, request));
        seen.borrow_mut().append(&mut office.seen);
        Ok(())
    });
    outcome.expect("the property holds");
    assert_eq!(
        Vec::from_iter(seen.into_inner()),
        [
            "a cancelled step",
            "a replaced receipt",
            "a stopped step",
            "a write",
            "a write beside a left-out step",
            "an outcome after a restart",
            "an outcome for the same call",
        ]
    );
}

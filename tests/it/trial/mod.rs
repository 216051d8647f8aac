//! One journey of writes that a maintainer can point at a sevDesk trial account. See docs/release.md.
//!
//! Only the ignored test takes its address from outside. The others start a `practice-api` of their own.

mod account;
mod admission;
mod journey;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::json;
use sevdesk_mcp::practice::{Company, Options};

use crate::support::records::create_voucher;
use crate::support::sample_records::sample_open_invoice;
use crate::support::{Fault, Sevdesk, TOKEN};
use account::Account;
use journey::Findings;

/// Nothing is written unless the account is admitted.
fn run(base_url: &str, token: &str, account_id: &str) -> Result<Findings, String> {
    let admitted = admission::admit(Account::read_only(base_url, token), account_id)?;
    Ok(journey::run(admitted))
}

#[test]
#[ignore = "writes to the account that TRIAL_BASE_URL, TRIAL_API_TOKEN and TRIAL_ACCOUNT_ID name"]
fn on_the_named_account() {
    let [base_url, token, account_id] = ["TRIAL_BASE_URL", "TRIAL_API_TOKEN", "TRIAL_ACCOUNT_ID"].map(|name| {
        // A blank address would make the program fall back on its default.
        let value = std::env::var(name).ok().filter(|value| !value.trim().is_empty());
        value.unwrap_or_else(|| panic!("{name} must be set; it has no default"))
    });
    let findings =
        run(&base_url, &token, account_id.trim()).unwrap_or_else(|cause| panic!("Nothing was written. {cause}"));
    assert!(findings.failed.is_empty(), "These did not hold: {:#?}", findings.failed);
}

/// The id of the practice company.
const PRACTICE_ID: &str = "9000000001";

struct PracticeApi {
    process: Child,
    url: String,
}

impl PracticeApi {
    fn start(flags: &[&str]) -> Self {
        let mut command = Command::new(account::binary());
        command.arg("practice-api").args(flags).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut api = Self { process: command.spawn().expect("the executable"), url: String::new() };
        BufReader::new(api.process.stdout.take().expect("stdout")).read_line(&mut api.url).expect("a line");
        api.url.truncate(api.url.trim_end().len());
        assert!(api.url.starts_with("http://127.0.0.1:"), "{:?} is not a loopback address", api.url);
        api
    }
}

impl Drop for PracticeApi {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[test]
fn it_passes_twice_on_the_same_practice_trial() {
    let api = PracticeApi::start(&["--trial"]);
    for _ in 0..2 {
        let findings = run(&api.url, TOKEN, PRACTICE_ID).expect("a trial");
        assert_eq!((findings.failed, findings.refuted_guesses), (Vec::new(), Vec::new()));
    }
}

#[test]
fn it_passes_on_the_contrary_trial_and_names_what_is_otherwise() {
    let api = PracticeApi::start(&["--trial", "--contrary"]);
    let findings = run(&api.url, TOKEN, PRACTICE_ID).expect("a trial");
    assert_eq!(findings.failed, Vec::<String>::new());
    let otherwise = [journey::ROUNDS_EACH_POSITION, journey::NUMBERS_ON_SAVING_AGAIN, journey::LISTS_ALL_POSITIONS];
    assert_eq!(findings.refuted_guesses, otherwise);
}

#[test]
fn it_refuses_the_seeded_practice_api() {
    let api = PracticeApi::start(&[]);
    let account = Account::read_only(&api.url, TOKEN);
    // The journey's first write is a contact.
    let contacts = || account.call("contacts_search", json!({"limit": 1})).expect("the contacts")["total"].take();
    let before = contacts();
    let cause = run(&api.url, TOKEN, PRACTICE_ID).err().expect("a refusal");
    assert!(cause.contains("does not call it a trial") && cause.contains("did not make"), "{cause}");
    assert_eq!(contacts(), before);
}

#[test]
fn each_proof_alone_refuses_an_account_before_any_write() {
    type Arrange = fn(&Sevdesk);
    let trial = Options { trial: true, ..Options::today() };
    let cases: [(Options, &str, Arrange, &str); 6] = [
        (Options::today(), PRACTICE_ID, |_| {}, "does not call it a trial"),
        (trial.clone(), "7001", |_| {}, "has the id 9000000001"),
        (
            trial.clone(),
            PRACTICE_ID,
            |sevdesk| drop(sample_open_invoice(sevdesk)),
            "invoices that this journey did not make",
        ),
        (
            trial.clone(),
            PRACTICE_ID,
            |sevdesk| drop(create_voucher(sevdesk, &json!({"voucherDate": "01.06.2026"}), "10", 19)),
            "vouchers that this journey did not make",
        ),
        (
            trial.clone(),
            PRACTICE_ID,
            |sevdesk| {
                let lossy = Fault::reply(200, json!({"objects": [], "total": 3}));
                sevdesk.on(move |request| (request.path == "/Order").then(|| lossy.clone()));
            },
            "could not be read whole",
        ),
        (Options { small_business: true, ..trial }, PRACTICE_ID, |_| {}, "small business"),
    ];
    for (options, account_id, arrange, words) in cases {
        let sevdesk = Sevdesk::serving(Company::empty(&options));
        arrange(&sevdesk);
        let before = sevdesk.company.fingerprint();
        let cause = run(&sevdesk.url, TOKEN, account_id).err().expect("a refusal");
        assert!(cause.contains(words) && cause.lines().count() == 1, "{cause}");
        assert!(sevdesk.writes().is_empty() && sevdesk.company.fingerprint() == before, "{words}");
    }
}

#[test]
fn a_wrong_figure_fails_the_journey() {
    let sevdesk = Sevdesk::serving(Company::empty(&Options { trial: true, ..Options::today() }));
    let no_balance = Fault::reply(200, json!({"objects": "0"}));
    sevdesk.on(move |request| request.path.ends_with("/getBalanceAtDate").then(|| no_balance.clone()));
    let failed = run(&sevdesk.url, TOKEN, PRACTICE_ID).expect("a trial").failed;
    // The profit is compared with the bank balances, so its report is no longer complete either.
    assert!(failed.len() == 2 && failed[0].contains("profit") && failed[1].contains("balance"), "{failed:?}");
}

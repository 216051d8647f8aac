//! Closes the practice company's open month as an assistant would, and counts what that takes.

use jiff::civil::{Date, date};
use rust_decimal::Decimal;
use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use super::helpers::account;
use crate::support::arguments::batch_step;
use crate::support::json::{amount, list, text};
use crate::support::{Server, Setup, Sevdesk};

const MAX_CALLS: usize = 12;
const MAX_APPROVALS: usize = 3;
const MAX_BYTES: usize = 40_000;

/// Counts the calls, the approvals, and the bytes of all arguments and results.
struct Assistant {
    server: Server,
    calls: usize,
    approvals: usize,
    bytes: usize,
}

impl Assistant {
    fn on(server: Server) -> Self {
        Self { server, calls: 0, approvals: 0, bytes: 0 }
    }

    fn call(&mut self, tool: &str, arguments: &Value) -> Value {
        let reply = self.server.call(tool, arguments).body;
        self.calls += 1;
        self.bytes += arguments.to_string().len() + reply.to_string().len();
        if reply["status"] != "approval_pending" {
            return reply;
        }
        self.approvals += 1;
        self.server.page_about(text(&reply["reference"])).carry_out();
        self.call("resume", &json!({"reference": reply["reference"]}))
    }

    /// Returns the last plan, which has nothing left but `inSevdesk`.
    fn close(&mut self, period: &Value) -> Value {
        loop {
            let plan = self.call("month_plan", period);
            let (mut steps, questions) = (list(&plan["steps"]).to_vec(), list(&plan["questions"]));
            if steps.is_empty() && questions.is_empty() {
                return plan;
            }
            assert!(self.approvals < MAX_APPROVALS, "{plan}");
            let unread = questions.iter().filter(|question| question["ifYes"].is_null());
            let files: Vec<&Value> = unread.filter_map(|question| question["files"].get(0)).collect();
            if !files.is_empty() && self.approvals == 0 {
                let read = self.call("receipt_read", &json!({"files": files})).to_string();
                assert!(read.contains("reverse charge applies") && read.contains("59,50"), "{plan}");
            }
            steps.extend(questions.iter().map(|question| answer(question, plan["chart"] == "skr03")));
            steps.truncate(25);
            let result = self.call("batch", &json!({"steps": steps}));
            assert!(result["problems"].is_null(), "{result}");
        }
    }
}

/// What the owner says, or what the receipt shows.
fn answer(question: &Value, is_skr03: bool) -> Value {
    let (id, file) = (&question["transactionId"], &question["files"][0]);
    let book = |skr04: &str, skr03: &str, mut part: Value| {
        part["account"] = json!(if is_skr03 { skr03 } else { skr04 });
        batch_step("transaction_book_to_account", json!({"id": id, "parts": [part], "file": file}))
    };
    match text(&question["name"]) {
        _ if question["ifYes"].is_object() => question["ifYes"].clone(),
        "Example Photos Inc." => book("6600", "4600", json!({"taxRate": 0, "taxRule": 12})),
        "Gasthaus Musterkrug" => book("6640", "4650", json!({"taxRate": 19, "name": "Messeplanung mit Paula Probe"})),
        "Parkhaus Mustermarkt" => book("6673", "4673", json!({"name": "Parken beim Kunden"})),
        "Supermarkt Musterkauf" => batch_step("transaction_mark_private", json!({"id": id})),
        // These are the rent, which has a contract, the bank's monthly fee, and drafts that are not due yet.
        _ if matches!(text(&question["finding"]["check"]), "voucher_without_file" | "draft") => {
            batch_step("finding_accept", json!({"id": question["finding"]["id"]}))
        }
        _ => panic!("the owner has no answer to {question}"),
    }
}

fn company_on(today: Date, options: Options) -> Sevdesk {
    let options = Options { today, ..options };
    let sevdesk = Sevdesk::serving(Company::with_open_month(&options));
    for (name, _, content) in Company::receipts_of_open_month(&options) {
        sevdesk.put_file(name, content);
    }
    sevdesk
}

fn names(entries: &Value) -> Vec<&str> {
    list(entries).iter().map(|entry| text(&entry["name"])).collect()
}

const LEFT_FOR_SEVDESK: [&str; 4] =
    ["Übungsfirma Musterwerk", "Musterbank", "Technikhaus Mustermaus", "Musterbank Kreditservice"];

crate::on_both_companies! {
    fn the_month_is_closed_within_the_goal_and_its_figures_are_right(options) {
        let sevdesk = company_on(date(2026, 11, 30), options);
        let (setup, october) = (Setup::with_page(&sevdesk).with_files_of(&sevdesk), json!({"period": "2026-10"}));
        let mut reader = setup.start();
        let profit_before = reader.call("profit_and_loss", &october).ok();
        let vat_before = reader.call("vat_summary", &october).ok();
        let balances = reader.call("bank_accounts_list", &json!({})).ok();

        let mut assistant = Assistant::on(setup.start());
        let left = assistant.close(&october);
        let (profit, vat) = (assistant.call("profit_and_loss", &october), assistant.call("vat_summary", &october));
        assert_eq!(assistant.call("datev_export", &october)["status"], "done");
        let Assistant { calls, approvals, bytes, mut server } = assistant;
        eprintln!("{calls} calls, {approvals} approvals, {bytes} bytes");
        assert!(calls <= MAX_CALLS && approvals <= MAX_APPROVALS && bytes <= MAX_BYTES);

        // The contrary company refuses to net the payout's fee, and pays VAT on what it has received.
        let (payout, income, expenses, payable) = match sevdesk.is_contrary() {
            // 400.00 was paid and 500.00 came back. Their VAT is 76.00 and 95.00, and the input VAT is 80.70.
            true => (&["Musterpay"][..], "-100.00", "3223.12", "-99.70"),
            // The payout adds 350.00 of income and a fee of 7.95.
            false => (&[][..], "250.00", "3231.07", "-80.70"),
        };
        assert_eq!(names(&left["inSevdesk"]), [&LEFT_FOR_SEVDESK[..], payout].concat());
        let change = |after: &Value, before: &Value, field| amount(&after[field]) - amount(&before[field]);
        let changes = [
            change(&profit, &profit_before, "income"),
            change(&profit, &profit_before, "expenses"),
            change(&vat, &vat_before, "payable"),
        ];
        assert_eq!(changes, [income, expenses, payable].map(|expected| amount(&json!(expected))));
        assert_eq!(change(&vat["lines"]["84"], &vat_before["lines"]["84"], "tax"), Decimal::new(859, 2));
        assert_eq!([&profit["complete"], &vat["complete"]], [true; 2]);
        // The transfer, the cash, the laptop and the loan's principal.
        assert_eq!(profit["unassignedOutgoing"], json!({"count": 4, "total": "4742.00"}));
        assert_eq!(server.call("bank_accounts_list", &json!({})).ok()["items"], balances["items"]);

        let on_account = |report: &Value, number: &str| {
            let row = list(&report["accounts"]).iter().find(|row| row["number"] == number);
            row.map_or(Decimal::ZERO, |row| amount(&row["amount"]))
        };
        for (skr04, skr03, cents) in [
            ("6020", "4120", 184_312),
            ("6110", "4130", 61_280),
            ("6000", "4100", 21_040),
            ("6815", "4930", 12_000),
            ("6820", "4940", 4000),
            ("5900", "3100", 15_000),
            ("7300", "2100", 4510),
        ] {
            let number = account(&sevdesk, skr04, skr03);
            let added = on_account(&profit, number) - on_account(&profit_before, number);
            assert_eq!(added, Decimal::new(cents, 2), "{number}");
        }

        let check = server.call("books_check", &json!({"period": "2026-10", "severity": "high"})).ok();
        assert_eq!((&check["ready"], &left["ready"]), (&json!(false), &json!(false)));
        let found: Vec<&Value> = list(&check["items"]).iter().map(|finding| &finding["records"][0]["id"]).collect();
        assert_eq!(found.len(), list(&left["inSevdesk"]).len());
        assert!(list(&left["inSevdesk"]).iter().all(|task| found.contains(&&task["transactionId"])));
    }
}

#[test]
fn a_new_user_closes_it_with_the_practice_switch_alone() {
    let setup = Setup::with_page(&Sevdesk::empty()).arguments(&["serve", "--practice"]);
    let left = Assistant::on(setup.start()).close(&json!({}));
    assert_eq!((names(&left["inSevdesk"]), &left["unusedFiles"]), (LEFT_FOR_SEVDESK.to_vec(), &Value::Null));
}

#[test]
fn it_can_be_closed_on_the_first_day_of_the_next_month() {
    for (today, month) in [(date(2026, 3, 1), "2026-02"), (date(2026, 6, 1), "2026-05")] {
        let sevdesk = company_on(today, Options::today());
        let server = Setup::with_page(&sevdesk).with_files_of(&sevdesk).start();
        assert_eq!(names(&Assistant::on(server).close(&json!({"period": month}))["inSevdesk"]), LEFT_FOR_SEVDESK);
    }
}

//! What everyday calls cost on books of four sizes, at the default rate limit and against a sevDesk that takes 275 ms
//! for a request and 2 s for 1,000 rows. Every time is waited for. Run it with `cargo bench --bench everyday`; words
//! after `--` pick books by their names.
#![allow(clippy::print_stdout, reason = "what it prints is the result")]
#![allow(dead_code, unused_imports, reason = "it needs only a part of the tests' support")]

#[path = "../process.rs"]
mod process;
mod session;
mod slow_sevdesk;
#[path = "../../it/support/mod.rs"]
mod support;

use std::collections::HashSet;
use std::sync::atomic::Ordering;

use jiff::ToSpan;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde_json::{Value, json};
use session::{Cost, Session};
use slow_sevdesk::{SlowSevdesk, TIME_OF_A_FULL_PAGE};
use support::arguments::batch_step;
use support::dates::{days_ago, today};
use support::json::{list, text, with};
use support::pdf::Pdf;
use support::{Setup, Sevdesk};

const BOOKS: [(&str, &str); 5] = [
    ("500", "--documents 500"),
    ("5000", "--documents 5000"),
    ("50000", "--documents 50000"),
    ("nine-years", "--documents 5000 --months 108"),
    ("contacts", "--documents 5000 --contacts 20000"),
];

struct Bench {
    name: &'static str,
    sevdesk: SlowSevdesk,
    files: Sevdesk,
}

fn main() {
    let picked: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    println!("| Books | Call | Requests | MB read | Seconds | CPU seconds | Peak MB | Ratio to the floor |");
    println!("|---|---|---|---|---|---|---|---|");
    for (name, arguments) in
        BOOKS.into_iter().filter(|(name, _)| picked.is_empty() || picked.iter().any(|word| word == name))
    {
        let (files, arguments) = (Sevdesk::empty(), arguments.split(' ').map(str::to_owned).collect::<Vec<_>>());
        let bench = Bench { name, sevdesk: SlowSevdesk::start(&Setup::new(&files), &arguments), files };
        bench.first_calls();
        if name == "contacts" {
            bench.contacts();
        } else {
            bench.reports();
            bench.batches();
        }
    }
}

fn last_month() -> (Date, Value) {
    let first = today().first_of_month() - 1.month();
    (first, json!({"period": first.strftime("%Y-%m").to_string(), "basis": "accrual"}))
}

fn since(day: Date) -> String {
    static BERLIN: TimeZone = jiff::tz::get!("Europe/Berlin");
    format!("startDate={}", BERLIN.to_timestamp(day.into()).expect("a time").as_second())
}

impl Bench {
    fn session(&self) -> Session {
        Session::start(&self.sevdesk, &self.files)
    }

    fn print(&self, call: &str, cost: Cost) {
        println!("| {} | {call} | {cost} | |", self.name);
    }

    /// The floor is the time of the needed rows at 1,000 a page and four requests in flight.
    fn print_with_floor(&self, call: &str, cost: Cost, needed_rows: u64) {
        let floor = needed_rows as f64 / 4000.0 * TIME_OF_A_FULL_PAGE.as_secs_f64();
        println!("| {} | {call} | {cost} | {:.2} ({needed_rows} rows) |", self.name, cost.seconds / floor);
    }

    fn first_read(&self, call: &str, tool: &str, arguments: Value) {
        self.print(call, self.session().cost(|session| drop(session.read(tool, &arguments))));
    }

    fn first_write(&self, call: &str, tool: &str, arguments: Value) {
        self.print(call, self.session().cost(|session| drop(session.write(tool, &arguments))));
    }

    /// The ids of the contacts of the latest documents.
    fn contacts_of(&self, path: &str, key: &str) -> Vec<Value> {
        let rows = self.sevdesk.get(&format!("{path}?limit=300"));
        let is_domestic = |row: &&Value| matches!(text(&row["taxRule"]["id"]), "1" | "9") && row[key].is_object();
        let mut ids: Vec<Value> =
            list(&rows["objects"]).iter().filter(is_domestic).map(|row| row[key]["id"].clone()).collect();
        let mut seen = HashSet::new();
        ids.retain(|id| seen.insert(id.to_string()));
        ids
    }

    fn invoice_draft(contact: &Value, serial: usize) -> Value {
        let position =
            json!({"name": "Beratung", "quantity": 1, "price": format!("{}.37", 100 + serial), "taxRate": 19});
        json!({"contactId": contact, "positions": [position]})
    }

    fn voucher_draft(supplier: &Value, serial: usize) -> Value {
        json!({
            "contactId": supplier, "number": format!("MESSUNG-{}", 770_000 + serial), "date": days_ago(3),
            "positions": [{"gross": format!("{}.41", 700 + serial), "taxRate": 19}],
        })
    }

    fn first_calls(&self) {
        let paid = self
            .sevdesk
            .get(&format!("/Invoice?status=1000&limit=1&offset={}", self.sevdesk.count("/Invoice", "") / 2));
        self.first_read(
            "`search` for an invoice number",
            "search",
            json!({"query": paid["objects"][0]["invoiceNumber"]}),
        );
        self.first_read("`invoices_list`", "invoices_list", json!({}));
        self.first_read("`transactions_list`", "transactions_list", json!({}));
        let supplier = &self.contacts_of("/Voucher", "supplier")[0];
        self.first_write("`voucher_create_draft`", "voucher_create_draft", Self::voucher_draft(supplier, 0));
        self.first_read("`receivables_aging`", "receivables_aging", json!({}));
    }

    fn batches(&self) {
        let (customers, suppliers) =
            (self.contacts_of("/Invoice", "contact"), self.contacts_of("/Voucher", "supplier"));
        let batch = |tool, arguments: &dyn Fn(usize) -> Value| {
            let steps: Vec<Value> = (1..=25).map(|serial| batch_step(tool, arguments(serial))).collect();
            json!({"steps": steps})
        };
        let vouchers = batch("voucher_create_draft", &|serial| Self::voucher_draft(&suppliers[0], serial));
        self.first_write("25 voucher drafts", "batch", vouchers);
        let invoices = batch("invoice_create_draft", &|serial| Self::invoice_draft(&customers[0], serial));
        self.first_write("25 invoice drafts", "batch", invoices);

        let receipt = |serial: usize| {
            let name = format!("beleg-{serial}.pdf");
            self.files.put_file(&name, [Pdf::plain().bytes(), format!("% {serial}\n").into_bytes()].concat());
            let voucher = Self::voucher_draft(&suppliers[serial % suppliers.len().min(3)], 100 + serial);
            with(with(voucher, "date", days_ago(serial as i64)), "file", name)
        };
        self.first_write(
            "25 voucher drafts with files, of 3 suppliers and 25 days",
            "batch",
            batch("voucher_create_draft", &receipt),
        );
        let invoices =
            batch("invoice_create_draft", &|serial| Self::invoice_draft(&customers[serial % 5], 100 + serial));
        self.first_write("25 invoice drafts for 5 customers", "batch", invoices);
    }

    fn reports(&self) {
        let (count, (month_start, month)) = (|path, filter: &str| self.sevdesk.count(path, filter), last_month());
        let year_start = today() - 364.days();
        let year = json!({"from": year_start.to_string(), "to": today().to_string()});
        let documents: u64 = ["/Invoice", "/CreditNote", "/Voucher"].into_iter().map(|path| count(path, "")).sum();
        let (log, transactions) = ("/CheckAccountTransactionLog", "/CheckAccountTransaction");

        self.first_read(
            "One month's revenue",
            "records_summarize",
            json!({"of": "revenue", "period": month["period"]}),
        );
        let mut session = self.session();
        let cost = session.cost(|session| drop(session.read("vat_summary", &month)));
        // Each voucher has at least one position.
        self.print_with_floor(
            "One month's VAT",
            cost,
            documents + count(log, &since(month_start)) + count("/Voucher", &since(month_start)),
        );
        self.again_after_writes(&mut session, "One month's VAT", "vat_summary", &month, 200);

        let mut session = self.session();
        let cost = session.cost(|session| drop(session.read("profit_and_loss", &year)));
        let of_year = count(transactions, &since(year_start)) + count("/Voucher", &since(year_start));
        self.print_with_floor("A year's profit", cost, documents + count(log, "") + of_year);
        self.again_after_writes(&mut session, "A year's profit", "profit_and_loss", &year, 300);
        let rest = session.cost(|session| {
            session.read("search", &json!({"query": "Müller"}));
            session.read("vat_summary", &month);
            session.read("books_check", &json!({}));
        });
        self.print("Then a search of all years, a month's VAT and `books_check`", rest);

        self.first_read("`payables_aging`", "payables_aging", json!({}));
        self.first_read("`cash_position`", "cash_position", json!({}));
        let mut session = self.session();
        self.print("`overview`", session.cost(|session| drop(session.read("overview", &json!({})))));
        self.again_after_writes(&mut session, "`overview`", "overview", &json!({}), 400);

        let words = ["Müller", "Druck", "Papier", "Lizenz", "Paket"].map(|word| json!({"query": word}));
        self.print(
            "Five searches for words at once",
            self.session().cost(|session| session.read_together("search", &words)),
        );
        if matches!(self.name, "500" | "5000") {
            let mut session = self.session();
            session.traffic.refuses_position_lists.store(true, Ordering::SeqCst);
            self.print(
                "One month's VAT without the list of positions",
                session.cost(|session| drop(session.read("vat_summary", &month))),
            );
        }
    }

    /// Prints the most requests and the longest time that the report takes after any of these writes.
    fn again_after_writes(&self, session: &mut Session, name: &str, tool: &str, arguments: &Value, serial: usize) {
        let (customer, supplier) =
            (&self.contacts_of("/Invoice", "contact")[0], &self.contacts_of("/Voucher", "supplier")[0]);
        let accounts = self.sevdesk.get("/CheckAccount");
        let offline =
            &list(&accounts["objects"]).iter().find(|row| row["type"] == "offline").expect("an account")["id"];
        let mut costs = Vec::new();
        let mut write_and_report = |write: &str, write_arguments: Value| {
            let id = session.write(write, &write_arguments)["record"]["id"].take();
            costs.push(session.cost(|session| drop(session.read(tool, arguments))));
            id
        };
        let invoice = write_and_report("invoice_create_draft", Self::invoice_draft(customer, serial));
        write_and_report("invoice_finalize", json!({"id": invoice}));
        write_and_report(
            "invoice_book_payment",
            json!({"id": invoice, "date": days_ago(0), "checkAccountId": offline}),
        );
        let voucher = write_and_report("voucher_create_draft", Self::voucher_draft(supplier, serial));
        write_and_report("voucher_finalize", json!({"id": voucher}));
        write_and_report(
            "voucher_book_payment",
            json!({"id": voucher, "date": days_ago(0), "checkAccountId": offline}),
        );
        write_and_report("contact_create", json!({"name": format!("Messkunde {serial} KG")}));
        let requests: Vec<String> = costs.iter().map(|cost| cost.requests.to_string()).collect();
        let most = costs.iter().map(|cost| cost.requests).max().unwrap_or_default();
        let mut slowest = costs.into_iter().max_by(|one, other| one.seconds.total_cmp(&other.seconds)).expect("a cost");
        slowest.requests = most;
        self.print(&format!("{name} again after a write, worst of 7 (requests: {})", requests.join(", ")), slowest);
    }

    fn contacts(&self) {
        let mut session = self.session();
        for (call, arguments) in [
            ("`contacts_search` by name", json!({"query": "Müller"})),
            ("Then by e-mail and city", json!({"query": "post@interessent-4711.example", "city": "Muster"})),
        ] {
            self.print(call, session.cost(|session| drop(session.read("contacts_search", &arguments))));
        }
        let new = json!({"name": "Messkunde KG", "email": "post@messkunde.example"});
        self.print("Then `contact_create`", session.cost(|session| drop(session.write("contact_create", &new))));
        let by_email = json!({"query": "post@messkunde.example"});
        self.print(
            "Then by e-mail again",
            session.cost(|session| assert_eq!(session.read("contacts_search", &by_email)["total"], 1)),
        );
        self.print("Then one month's VAT", session.cost(|session| drop(session.read("vat_summary", &last_month().1))));
    }
}

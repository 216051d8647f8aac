//! How far the forecast is off on the practice company's invented books. It is made on six past days, each time by a
//! server whose clock stands on that day and whose books end there, and compared with what followed. Run it with
//! `cargo bench --profile dev --bench forecast`. It needs Debian's `faketime`, and a binary that is not static.
#![allow(clippy::print_stdout, reason = "what it prints is the result")]
#![allow(dead_code, unused_imports, reason = "it needs only a part of the tests' support")]

#[path = "../it/support/mod.rs"]
mod support;

use jiff::ToSpan;
use jiff::civil::{Date, date};
use rust_decimal::Decimal;
use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};
use support::json::{amount, day, list, text};
use support::{Setup, Sevdesk};

/// The library is loaded directly, because the program `faketime` fails on what a killed run of it has left behind.
const FAKETIME_LIBRARY: &str = "/usr/$LIB/faketime/libfaketime.so.1";
const FIRST_MONTH: Date = date(2024, 7, 1);
const LAST_DAY: Date = date(2026, 12, 31);
const DAYS: [Date; 6] =
    [date(2026, 1, 8), date(2026, 2, 24), date(2026, 4, 13), date(2026, 6, 2), date(2026, 7, 17), date(2026, 9, 29)];
const COLUMNS: [&str; 7] = [
    "Outgoings: open items",
    "Outgoings: forecast",
    "Days: due dates",
    "Days: forecast",
    "Balance: open items",
    "Balance: forecast",
    "Balance: with usual business",
];

fn books_until(today: Date) -> Sevdesk {
    let months = (today.year() - FIRST_MONTH.year()) * 12 + i16::from(today.month() - FIRST_MONTH.month());
    Sevdesk::serving(Company::new(&Options { today, months: months.unsigned_abs(), ..Options::today() }))
}

fn all_rows(sevdesk: &Sevdesk, path: &str) -> Vec<Value> {
    let pages = (0..).map(|page| sevdesk.rows(&format!("{path}?limit=1000&offset={}", 1000 * page)));
    pages.take_while(|rows| !rows.is_empty()).flatten().collect()
}

fn mean_size(errors: impl Iterator<Item = Decimal>) -> Decimal {
    let sizes: Vec<Decimal> = errors.map(|error| error.abs()).collect();
    sizes.iter().sum::<Decimal>() / Decimal::from(sizes.len())
}

fn sum_until(movements: &[(Date, Decimal)], last: Date) -> Decimal {
    movements.iter().filter(|(day, _)| *day <= last).map(|(_, amount)| amount).sum()
}

fn outgoings(movements: &[(Date, Decimal)], first: Date, last: Date) -> Decimal {
    let within = movements.iter().filter(|(day, amount)| (first..=last).contains(day) && amount.is_sign_negative());
    -within.map(|(_, amount)| amount).sum::<Decimal>()
}

/// Returns one error for each of `COLUMNS`.
fn errors_on(today: Date, bank: &[(Date, Decimal)], invoices: &[Value]) -> [Decimal; 7] {
    let books = books_until(today);
    let mut server = Setup::new(&books)
        .variable("LD_PRELOAD", FAKETIME_LIBRARY)
        .variable("FAKETIME", format!("@{today} 18:00:00"))
        .variable("FAKETIME_DONT_FAKE_MONOTONIC", 1)
        .start();
    let cash = server.call("cash_position", &json!({})).ok();
    assert!(cash["complete"] == true && day(&cash["asOf"]) == today, "{cash}");
    let (opening, forecast, last) = (amount(&cash["balance"]), &cash["forecast"], day(&cash["forecast"]["to"]));
    assert_eq!(opening, sum_until(bank, today), "the later books must continue those of {today}");

    let mut open_items = Vec::new();
    for (tool, sign) in [("receivables_aging", Decimal::ONE), ("payables_aging", Decimal::NEGATIVE_ONE)] {
        let due = |item: &Value| day(item.get("due").unwrap_or(&item["date"])).max(today);
        open_items.extend(server.all(tool, &json!({})).iter().map(|item| (due(item), sign * amount(&item["open"]))));
    }
    server.close();
    let spent = outgoings(bank, today + 1.day(), last);
    let forecast_outgoings: Decimal = list(&forecast["weeks"]).iter().map(|week| amount(&week["outgoing"])).sum();

    let paid_on = |item: &Value| {
        let invoice =
            invoices.iter().find(|row| item["kind"] == "invoice" && row["invoiceNumber"] == item["number"])?;
        (!text(&invoice["payDate"]).is_empty()).then(|| day(&invoice["payDate"]))
    };
    let receivables = list(&forecast["items"]).iter().filter(|item| item["source"] == "open_receivable");
    let paid: Vec<_> = receivables.filter_map(|item| Some((item, paid_on(item)?))).collect();
    let days_off =
        |key: &str| mean_size(paid.iter().map(|(item, on)| (day(&item[key]).max(today) - *on).get_days().into()));

    let balance_off = |expected: &dyn Fn(&Value, Date) -> Decimal| {
        let ends = list(&forecast["weeks"]).iter().map(|week| (week, day(&week["from"]) + 6.days()));
        mean_size(ends.map(|(week, end)| expected(week, end) - sum_until(bank, end)))
    };
    [
        outgoings(&open_items, today, last) - spent,
        forecast_outgoings - spent,
        days_off("due"),
        days_off("day"),
        balance_off(&|_, end| opening + sum_until(&open_items, end)),
        balance_off(&|week, _| amount(&week["balance"])),
        balance_off(&|week, _| amount(&week["balanceWithUsualBusiness"])),
    ]
}

fn print_row(name: &str, errors: [Decimal; 7]) {
    println!("| {name} | {} |", errors.map(|error| error.round().to_string()).join(" | "));
}

fn main() {
    let later = books_until(LAST_DAY);
    let movement = |row: &Value| (day(&row["valueDate"]), amount(&row["amount"]));
    let bank: Vec<_> = all_rows(&later, "/CheckAccountTransaction").iter().map(movement).collect();
    let invoices = all_rows(&later, "/Invoice");

    println!("| Made on | {} |\n|{}", COLUMNS.join(" | "), "---|".repeat(COLUMNS.len() + 1));
    let errors = DAYS.map(|today| errors_on(today, &bank, &invoices));
    DAYS.iter().zip(errors).for_each(|(today, row)| print_row(&today.to_string(), row));
    let means = std::array::from_fn(|column| mean_size(errors.iter().map(|row| row[column])));
    print_row("Mean size", means);
    for (forecast, open_items) in [(1, 0), (3, 2), (6, 4)] {
        assert!(means[forecast] < means[open_items], "{} is no better than open items alone", COLUMNS[forecast]);
    }
}

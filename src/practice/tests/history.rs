//! The history is reproducible, adds up, and holds every awkward case on any day.

use std::collections::BTreeMap;

use jiff::civil::{Date, date};
use rust_decimal::Decimal;

use super::helpers::{TODAY, company_with_history, empty_company, options};
use crate::practice::database::Database;
use crate::practice::database::bank::Assignment;
use crate::practice::database::document::Document;
use crate::practice::database::kind::Kind::{self, CreditNote, Invoice, Order, Voucher};
use crate::practice::database::sums::{cents, percent_of, total};
use crate::practice::id::ID_FLOOR;
use crate::practice::moment::{Moment, days_after};
use crate::practice::reference::chart::ACCOUNTS;
use crate::practice::{Company, Options};

fn awkward_days() -> impl Iterator<Item = Date> {
    let edges = [
        date(2026, 1, 1),
        date(2026, 12, 31),
        date(2027, 2, 28),
        date(2028, 2, 29),
        date(2026, 3, 29),
        date(2026, 4, 30),
    ];
    edges.into_iter().chain((0..31).map(|step| days_after(TODAY, step * 12)))
}

fn all_documents(database: &Database) -> impl Iterator<Item = &Document> {
    Kind::ALL.into_iter().flat_map(|kind| database.documents(kind).values())
}

#[test]
fn the_same_day_gives_the_same_history() {
    assert_eq!(company_with_history().fingerprint(), company_with_history().fingerprint());
    assert_ne!(company_with_history().fingerprint(), empty_company().fingerprint());
}

#[test]
fn tomorrow_continues_today() {
    let (today, later) = (company_with_history(), Company::new(&options(days_after(TODAY, 5))));
    let later = later.database();
    for document in all_documents(&today.database()).filter(|document| !document.is_draft()) {
        let same = later.document(document.kind, document.id).expect("still there");
        assert_eq!(same.head.number, document.head.number);
        assert_eq!(same.totals.euros.gross(), document.totals.euros.gross());
    }
}

#[test]
fn an_empty_company_has_only_master_data() {
    let company = empty_company();
    assert_eq!(company.rows("/Contact?depth=1"), company_with_history().rows("/Contact?depth=1"));
    for model in ["Invoice", "CreditNote", "Order", "Voucher", "CheckAccountTransaction"] {
        assert!(company.rows(&format!("/{model}")).is_empty(), "{model}");
    }
}

fn assert_only_skonto_is_short(database: &Database, document: &Document, moved: Decimal) {
    let total = document.totals.euros.gross();
    let is_short = document.pay_date.is_some() && moved != total;
    if is_short {
        assert_eq!(total - moved, cents(percent_of(total, document.head.early_payment_percent)));
    }
    assert_eq!(document.paid, if is_short && database.guesses.difference_counts_as_paid { total } else { moved });
}

/// The firm's VAT calculation relies on this. Cancellations and reminders copy their invoice's day.
fn service_day(database: &Database, document: &Document) -> Date {
    match (document.head.document_type.as_str(), document.head.origin) {
        ("SR" | "MA", Some((kind, id))) => database.document(kind, id).expect("the invoice").head.date.day(),
        _ => document.head.date.day(),
    }
}

fn assert_consistent(database: &Database, today: Date) {
    let (mut by_document, mut by_transaction) = (BTreeMap::<_, Decimal>::new(), BTreeMap::<_, Decimal>::new());
    for entry in database.assignments.values() {
        *by_document.entry(entry.document.1).or_default() += entry.amount;
        *by_transaction.entry(entry.transaction).or_default() += entry.amount;
    }
    let tomorrow = Moment::midnight(days_after(today, 1));
    for document in all_documents(database) {
        let payments = by_document.get(&document.id).copied().unwrap_or_default();
        assert_only_skonto_is_short(database, document, payments * document.payment_sign());
        assert_eq!(document.head.delivery_date.map(Moment::day), Some(service_day(database, document)));
        let positions: Decimal = document.positions.iter().map(|position| position.sums.gross()).sum();
        let billed_before = total(document.head.billed_before.values()).gross();
        let rounding = positions + document.totals.discounts.gross() - billed_before - document.totals.own.gross();
        let allowed = if document.head.arithmetic.rounds_per_rate { Decimal::new(1, 2) } else { Decimal::ZERO };
        assert!(rounding.abs() <= allowed, "{rounding}");
        assert!(document.id > ID_FLOOR);
        assert!(document.head.date < tomorrow && document.updated < tomorrow);
    }
    for (id, transaction) in &database.transactions {
        let assigned = by_transaction.get(id).copied().unwrap_or_default();
        assert_eq!(matches!(transaction.status, 350 | 400), assigned == transaction.movement.amount);
        assert_eq!(matches!(transaction.status, 100 | 300), assigned.is_zero());
        assert!(transaction.movement.entry_date < tomorrow);
    }
    for account in database.check_accounts.keys() {
        let balance = database.balance(*account, today).expect("a balance");
        let movements = database.transactions.values().map(|row| &row.movement).filter(|row| row.account == *account);
        assert_eq!(balance, movements.map(|row| row.amount).sum::<Decimal>());
        assert!(balance > Decimal::ZERO, "{balance} on {today}");
    }
}

fn assert_awkward_cases(database: &Database, today: Date) {
    let has = |case: &str, kind, test: &dyn Fn(&Document) -> bool| {
        assert!(database.documents(kind).values().any(test), "no {case} {kind:?} on {today}");
    };
    #[rustfmt::skip]
    let states = [
        (Invoice, "RE", &[100, 200, 750, 1000][..]), (Invoice, "SR", &[1000]), (Invoice, "MA", &[200]),
        (Invoice, "WKR", &[50, 200]), (CreditNote, "CN", &[200, 1000]), (Order, "AN", &[100, 200, 300, 500, 1000]),
        (Invoice, "AR", &[1000]), (Invoice, "ER", &[1000]),
        (Order, "AB", &[200]), (Order, "LI", &[200]), (Voucher, "VOU", &[50, 100, 750, 1000]), (Voucher, "RV", &[100]),
    ];
    for (kind, document_type, statuses) in states {
        for status in statuses {
            has(&format!("{document_type} {status}"), kind, &|row| {
                row.head.document_type == document_type && row.status == *status
            });
        }
    }
    for days in [-30..=0, 1..=30, 31..=60, 61..=90, 91..=999] {
        has(&format!("{days:?} days overdue"), Invoice, &|row| {
            let overdue = |due: Moment| days.contains(&(today - due.day()).get_days());
            row.status == 200 && row.head.document_type == "RE" && row.due().is_some_and(overdue)
        });
    }
    has("mixed", Invoice, &|row| [7, 19].iter().all(|rate| row.lines().any(|line| line.tax_rate == (*rate).into())));
    has("discounted", Invoice, &|row| !row.discounts.is_empty());
    has("gross-priced", Invoice, &|row| row.head.has_gross_prices);
    has("early-paid", Invoice, &|row| {
        let is_short = |entry: &Assignment| entry.document.1 == row.id && entry.amount < row.totals.euros.gross();
        row.head.early_payment_days.is_some() && row.status == 1000 && database.assignments.values().any(is_short)
    });
    has("electronic", Invoice, &|row| row.head.is_e_invoice && !row.is_draft());
    has("cancelled", Invoice, &|row| row.is_cancelled);
    has("enshrined", Invoice, &|row| row.enshrined.is_some());
    has("commission", CreditNote, &|row| row.head.booking_category.as_deref() == Some("PROVISION"));
    has("saved", CreditNote, &|row| row.head.credited_invoice.is_some() && row.head.origin.is_none());
    has("derived", CreditNote, &|row| row.head.credited_invoice.is_some() && row.head.origin.is_some());
    #[rustfmt::skip]
    let accounts = [
        (440, 9), (670, 9), (1370, 16), (1370, 22), (1433, 9), (2100, 16), (3820, 15), (6035, 9), (6036, 16), (6437, 9),
        (6640, 9), (7100, 22), (7610, 15),
    ];
    for (number, rule) in accounts {
        let account = ACCOUNTS.iter().find(|account| account.skr04 == number).map(|account| account.id);
        has(&format!("paid {number}"), Voucher, &|row| {
            row.status == 1000 && row.head.tax_rule == rule && row.lines().any(|line| line.account == account)
        });
    }
    has("open revenue", Voucher, &|row| row.head.voucher.is_revenue && row.status == 100);
    has("overdue", Voucher, &|row| row.status == 100 && row.due().is_some_and(|due| due.day() < today));
    for (kind, rule) in [(Invoice, 5), (Invoice, 21), (Voucher, 12), (Voucher, 14)] {
        has("reverse charge", kind, &|row| row.head.tax_rule == rule);
        has("dollar", kind, &|row| row.head.foreign.is_some());
    }
    let unlocked = |row: &&Document| row.head.document_type == "RE" && !row.is_draft() && row.enshrined.is_none();
    assert!(database.documents(Invoice).values().filter(unlocked).count() >= 30);

    let transactions = || database.transactions.values();
    for status in [100, 200, 300, 400] {
        assert!(transactions().any(|row| row.status == status), "no transaction {status} on {today}");
    }
    assert!(transactions().any(|row| row.movement.entry_date.day().month() != row.movement.value_date.day().month()));
    has("plainly paid but open", Invoice, &|invoice| {
        let purpose = invoice.head.number.as_ref().map(|number| format!("Rechnung {number}"));
        invoice.status == 200
            && transactions().any(|row| {
                row.status == 100 && row.movement.purpose == purpose && row.movement.amount == invoice.outstanding()
            })
    });
}

#[test]
fn the_history_adds_up_and_holds_every_awkward_case_on_any_day() {
    for (today, contrary) in
        awkward_days().map(|day| (day, false)).chain(awkward_days().step_by(3).map(|day| (day, true)))
    {
        let company = Company::new(&Options { contrary, ..options(today) });
        assert_consistent(&company.database(), today);
        assert_awkward_cases(&company.database(), today);
    }
}

#[test]
fn a_small_business_has_no_vat() {
    let company = Company::new(&Options { small_business: true, ..options(TODAY) });
    assert_eq!(company.first("/SevClient")["smallSettlement"], "1");
    let database = company.database();
    assert_consistent(&database, TODAY);
    for document in all_documents(&database) {
        assert!(document.totals.own.tax.is_zero());
        assert!(matches!(document.head.tax_rule, 10 | 11 | 13 | 15 | 16 | 22));
    }
}

#[test]
fn the_history_scales_to_the_documents_asked_for() {
    for wanted in [500, 5000] {
        let company = Company::new(&Options { documents: Some(wanted), ..options(TODAY) });
        let database = company.database();
        assert_consistent(&database, TODAY);
        let count = all_documents(&database).filter(|document| document.head.date.day().year() == 2025).count();
        assert!(count.abs_diff(wanted) < 50, "{count} instead of {wanted}");
    }
}

#[test]
fn routine_business_is_mostly_of_one_rate_and_paid() {
    for (small_business, contrary) in [(false, false), (false, true), (true, false)] {
        let company = Company::new(&Options { documents: Some(2000), small_business, contrary, ..options(TODAY) });
        let database = company.database();
        assert_consistent(&database, TODAY);
        for kind in [Invoice, Voucher] {
            let documents = database.documents(kind);
            let percent =
                |test: fn(&&Document) -> bool| documents.values().filter(test).count() * 100 / documents.len();
            let mixed = percent(|row| row.to_draft().sums_by_rate().len() > 1);
            assert!(if small_business { mixed == 0 } else { (5..15).contains(&mixed) }, "{mixed} % of {kind:?}");
            assert!(percent(|row| row.pay_date.is_some()) > 85, "{kind:?}");
        }
    }
}

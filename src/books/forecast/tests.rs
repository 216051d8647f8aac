//! The forecast on small books whose right figures can be worked out by hand.

use super::CashSource::{OpenPayable, OpenReceivable, RecurringCost, RecurringInvoice, UpcomingTransaction, Vat};
use super::examples::{Books, TODAY, bill, monthly, paid, sale, unassigned};
use super::open_items::LeftOutReason;
use super::{Assumption, DayBalance, Forecast, InAndOut};
use crate::books::matching::{Confidence, MatchOutcome, ProposedAllocation, TransactionCategory};
use crate::books::paying::examples::{day, document, euros};
use crate::books::reports::vat::Basis;
use crate::books::taxes_due::VatPeriod;
use crate::books::taxes_due::outstanding::OutstandingVat;
use crate::books::taxes_due::schedule::VatSchedule;
use crate::books::taxes_due::schedule::tests::MONTHLY;
use crate::books::{Document, DocumentType, Interval, Recurrence, Status};

const RENT: &str = "2026-03-03 -900, 2026-04-02 -900, 2026-05-04 -900, 2026-06-03 -900";

fn paying(payee: &str, purpose: &str, payments: &str) -> Books {
    Books::default().with_payments(payee, purpose, payments).fetched_today()
}

fn vat_of(month: &str, amount: &str, filed: bool) -> OutstandingVat {
    let period = VatPeriod::around(day(month), false);
    OutstandingVat {
        period,
        amount: euros(amount),
        due: MONTHLY.due_day(period),
        filed,
        in_unbooked_receipts: None,
        paid_so_far: None,
    }
}

fn template(recurrence: Recurrence) -> Document {
    let recurrence = Recurrence { interval: Some(Interval::Months(1)), ..recurrence };
    Document { r#type: DocumentType::Template, recurrence: Some(Box::new(recurrence)), ..sale(1, "119", TODAY) }
}

#[test]
fn each_customer_pays_as_they_usually_do() {
    let history = [(1, 20), (1, 21), (1, 40), (2, -5), (2, -5), (3, 60), (4, 2), (4, 3), (4, 2)];
    let documents = history.map(|(customer, late)| paid(sale(customer, "10", "2026-02-01"), late)).to_vec();
    for (customer, due, expected) in [
        (1, "2026-06-20", "07-11"),
        (2, "2026-06-30", "06-25"),
        // One invoice is no habit, so all customers' median of 3 days counts.
        (3, "2026-06-20", "06-23"),
        // After 25 days, only the delay of 40 days is still possible.
        (1, "2026-05-21", "06-30"),
        (2, "2026-06-05", "07-15"),
        (2, "2026-04-01", "07-15"),
    ] {
        let books = Books { open: vec![sale(customer, "100", due)], documents: documents.clone(), ..Books::default() };
        assert_eq!(books.expected(OpenReceivable), format!("{expected} 100.00"), "{customer} {due}");
    }
}

#[test]
fn what_cannot_be_counted_on_is_left_out_and_named() {
    let part_payment = ProposedAllocation { candidate_index: 1, amount: euros("150"), difference: None };
    let books = Books {
        open: vec![
            sale(1, "100", "2026-03-01"),
            sale(2, "200", "2026-06-20"),
            sale(3, "400", "2026-12-01"),
            bill("Altschuld KG", "50", "2025-01-01", "2025-01-15"),
        ],
        unassigned: vec![unassigned("150")],
        matches: vec![MatchOutcome::Matched {
            confidence: Confidence::High,
            reasons: Vec::new(),
            allocations: vec![part_payment],
        }],
        ..Books::default()
    };
    assert_eq!([books.expected(OpenReceivable), books.expected(OpenPayable)], ["06-20 50.00", "06-15 -50.00"]);
    let left_out: Vec<_> = books.forecast().left_out.iter().map(|it| (it.reason, it.sums.incoming)).collect();
    use LeftOutReason::*;
    assert_eq!(left_out, [(LongOverdue, euros("100")), (ProbablyPaid, euros("150")), (AfterForecast, euros("400"))]);
}

#[test]
fn a_cost_recurs_only_if_the_bank_shows_it() {
    for (purpose, payments, expected) in [
        ("Miete", RENT, "07-03 -900.00, 08-03 -900.00, 09-03 -900.00"),
        ("raised", "2026-04-03 -900, 2026-05-03 -900, 2026-06-03 -950", "07-03 -950.00, 08-03 -950.00, 09-03 -950.00"),
        ("bonus", "2026-04-03 -900, 2026-05-03 -910, 2026-06-03 -2000", "07-03 -910.00, 08-03 -910.00, 09-03 -910.00"),
        (
            "late",
            "2026-03-12 -50, 2026-04-12 -50, 2026-05-12 -50",
            "06-15 -50.00, 07-12 -50.00, 08-12 -50.00, 09-12 -50.00",
        ),
        ("ended", "2026-02-03 -900, 2026-03-03 -900, 2026-04-03 -900", ""),
        ("quarterly", "2026-01-05 -300, 2026-04-05 -300", "07-05 -300.00"),
        ("yearly", "2024-08-01 -700, 2025-08-01 -740", "08-01 -740.00"),
        ("two purchases", "2024-08-01 -70, 2025-08-01 -4000", ""),
        ("employee left", &monthly("2024-12-28", 16, "-2500"), ""),
        ("early once", "2026-03-28 -70, 2026-04-28 -70, 2026-05-18 -70", "06-28 -70.00, 07-28 -70.00, 08-28 -70.00"),
        ("once", "2026-06-01 -4000", ""),
        ("Gehalt 05/2026", "2026-05-28 -1800", "06-28 -1800.00, 07-28 -1800.00, 08-28 -1800.00"),
        ("income", "2026-04-03 900, 2026-05-03 900, 2026-06-03 900", ""),
    ] {
        assert_eq!(paying("Muster KG", purpose, payments).expected(RecurringCost), expected, "{purpose}");
    }
}

#[test]
fn one_payee_can_have_several_contracts_or_no_rhythm() {
    let taxes = paying("Finanzamt Musterstadt", "EINK.ST", "2025-12-10 -2000, 2026-03-10 -2000, 2026-06-10 -2000")
        .with_payments("Finanzamt Musterstadt", "LOHNST", "2026-04-10 -210, 2026-05-11 -190, 2026-06-10 -200")
        .with_payments("Finanzamt Musterstadt", "UMS.ST", "2026-04-10 -800, 2026-05-11 -800, 2026-06-10 -800");
    assert_eq!(taxes.expected(RecurringCost), "07-10 -200.00, 08-10 -200.00, 09-10 -200.00, 09-10 -2000.00");

    let raised = paying("Finanzamt", "LOHNST 1/26", &monthly("2025-09-20", 9, "-10")).with_payments(
        "Finanzamt",
        "EINK.ST 1VJ",
        "2025-12-10 -4000, 2026-03-10 -4000, 2026-06-10 -6500",
    );
    assert_eq!(raised.expected(RecurringCost), "06-20 -10.00, 07-20 -10.00, 08-20 -10.00, 09-10 -6500.00");
    let unnamed = paying("Finanzamt", "Vorauszahlung", "2025-12-10 -4000, 2026-03-10 -4000, 2026-06-10 -4000");
    assert_eq!(unnamed.expected(RecurringCost), "09-10 -4000.00");
    let together = paying("Finanzamt", "LOHNST 200,00 UMS.ST 800,00", &monthly("2026-04-10", 3, "-1000"));
    assert_eq!(together.expected(RecurringCost), "07-10 -200.00, 08-10 -200.00, 09-10 -200.00");

    let two_rents = paying("Muster KG", "Lager", &monthly("2025-01-02", 18, "-400"))
        .with_payments("Muster KG", "Büro", &monthly("2025-01-02", 15, "-1200"))
        .with_payments("Muster KG", "Büro", &monthly("2026-04-02", 3, "-1260"));
    assert_eq!(InAndOut::of(&two_rents.forecast().flows).outgoing, euros("4980"));

    let purchases =
        "2026-02-20 -100, 2026-03-01 -30, 2026-03-30 -140, 2026-05-02 -5000, 2026-05-20 -70, 2026-06-01 -40";
    let weeks = paying("Musterhandel", "", purchases).forecast().weeks;
    assert!(weeks.iter().all(|week| week.sums.outgoing == euros("30")), "{weeks:?}");
}

#[test]
fn a_transfer_is_a_cost_only_if_the_money_leaves_the_books() {
    for (payee, purpose) in [("Erika Mustermann", "Umbuchung"), ("Musterbank", "Kreditkartenabrechnung")] {
        let sent = || paying(payee, purpose, "2026-05-01 -500, 2026-06-01 -500");
        assert_eq!(sent().expected(RecurringCost), "07-01 -500.00, 08-01 -500.00, 09-01 -500.00");
        let arrived = sent().with_payments(payee, "", "2026-05-02 500, 2026-06-02 500").on_other_account(2);
        assert_eq!(arrived.expected(RecurringCost), "");
    }
}

#[test]
fn a_transaction_for_a_later_day_counts_once() {
    let books = paying("Muster KG", "Miete", &monthly("2026-04-03", 4, "-900"));
    assert_eq!(books.expected(UpcomingTransaction), "07-03 -900.00");
    assert_eq!(books.expected(RecurringCost), "08-03 -900.00, 09-03 -900.00");
}

#[test]
fn a_credit_note_is_deducted_when_its_invoice_is_paid() {
    let invoice = sale(1, "1190", "2026-06-30");
    let note = Document { origin: Some(invoice.key()), ..document(7, DocumentType::CreditNote, "476") };
    let books = Books { open: vec![invoice, note], ..Books::default() };
    assert_eq!(books.expected(OpenPayable), "06-30 -476.00");
}

#[test]
fn an_open_bill_takes_the_place_of_its_recurring_cost() {
    let (all, without_july) = ("07-03 -900.00, 08-03 -900.00, 09-03 -900.00", "08-03 -900.00, 09-03 -900.00");
    for (supplier, gross, expected) in [
        ("Musterhof Immobilien", "920", without_july),
        ("Hausverwaltung Beispiel", "900", without_july),
        ("Fotostudio Beispiel", "900", all),
        ("Musterhof Immobilien", "85", all),
        ("Hausverwaltung Beispiel", "920", all),
    ] {
        let open = vec![bill(supplier, gross, "2026-06-14", "2026-07-01")];
        let documents = vec![paid(bill("Hausverwaltung Beispiel", "900", "2026-05-14", "2026-06-01"), 2)];
        let books = Books { open, documents, ..paying("MUSTERHOF IMMOBILIEN KG", "Miete", RENT) };
        assert_eq!(books.expected(RecurringCost), expected, "{supplier} {gross}");
        assert_eq!(books.expected(OpenPayable), format!("07-01 -{gross}.00"));
    }
}

#[test]
fn a_bank_that_was_not_fetched_keeps_its_costs_and_says_so() {
    let books = Books::default().with_payments("Muster KG", "Miete", "2026-04-03 -900, 2026-05-03 -900");
    assert_eq!(books.expected(RecurringCost), "06-15 -900.00, 07-03 -900.00, 08-03 -900.00, 09-03 -900.00");
    assert_eq!(books.forecast().assumptions[..2], [Assumption::StaleBank, Assumption::ShortHistory]);

    let beside_a_fresh_one = Books::default()
        .with_payments("Muster KG", "Miete", &monthly("2026-02-03", 3, "-900"))
        .with_payments("Berta Beispiel", "Danke", "2026-02-20 1, 2026-03-15 1, 2026-04-15 1, 2026-04-25 1")
        .fetched_today()
        .on_other_account(1);
    assert!(beside_a_fresh_one.expected(RecurringCost).starts_with("06-15 -900.00, 06-15 -900.00, 07-03 -900.00"));
    assert_eq!(beside_a_fresh_one.forecast().assumptions[0], Assumption::StaleBank);
}

#[test]
fn a_recurring_invoice_counts_while_it_runs() {
    let running = Recurrence { next: Some(day("2026-07-01")), generates: true, ..Recurrence::default() };
    for (recurrence, expected) in [
        (running, "07-15 119.00, 08-15 119.00"),
        (Recurrence { end: Some(day("2026-07-31")), ..running }, "07-15 119.00"),
        (Recurrence { is_paused: true, ..running }, ""),
        (Recurrence { generates: false, next: Some(day("2026-01-01")), ..running }, ""),
    ] {
        let books = Books { templates: vec![template(recurrence)], ..Books::default() };
        assert_eq!(books.expected(RecurringInvoice), expected, "{recurrence:?}");
    }
}

#[test]
fn the_vat_holds_that_of_the_forecast_own_sales() {
    let running = Recurrence { next: Some(day("2026-07-20")), generates: true, ..Recurrence::default() };
    let books = |basis| Books {
        open: vec![sale(2, "1190", "2026-06-20"), bill("Finanzamt Musterstadt", "500", "2026-06-09", "2026-06-10")],
        templates: vec![template(running)],
        vat_schedule: Some(VatSchedule { basis, ..MONTHLY }),
        outstanding_vat: vec![
            vat_of("2026-05-01", "500", true),
            vat_of("2026-06-01", "-40", false),
            vat_of("2026-07-01", "0", false),
            vat_of("2026-08-01", "0", false),
        ],
        ..Books::default()
    };
    assert_eq!(books(Basis::Accrual).expected(Vat), "06-15 -500.00, 08-10 -19.00, 09-10 -19.00");
    assert_eq!(books(Basis::Cash).expected(Vat), "06-15 -500.00, 07-10 -150.00, 09-10 -19.00");
    assert_eq!(books(Basis::Cash).expected(OpenPayable), "");
}

#[test]
fn the_lowest_point_can_lie_within_a_week_and_the_certain_part_stands_apart() {
    let draft = Document { status: Status::Draft, ..bill("Entwurf GmbH", "30", "2026-06-10", "2026-06-21") };
    let open = vec![bill("Muster KG", "1500", "2026-06-01", "2026-06-16"), sale(1, "800", "2026-06-19"), draft];
    let forecast = Books { open, ..Books::default() }.forecast();
    assert_eq!(forecast.lowest, DayBalance { day: day("2026-06-16"), balance: euros("-500") });
    assert_eq!(forecast.first_day_below_zero, Some(day("2026-06-16")));
    let week = &forecast.weeks[0];
    assert_eq!([week.balance, week.certain.balance, week.estimated.outgoing], ["270", "300", "30"].map(euros));
    assert_eq!((forecast.weeks.len(), forecast.to, week.balance_with_usual_business), (13, day("2026-09-13"), None));
}

#[test]
fn usual_business_begins_when_new_invoices_would_be_paid() {
    // 100 € a day are paid 14 days after their invoice, and 10 € a day leave the bank without notice.
    let documents = vec![paid(sale(1, "36500", "2026-01-10"), 0)];
    let books = Books { documents, ..paying("Muster KG", "", "2025-01-01 -1, 2026-02-01 -3650") };
    let Forecast { weeks, lowest_with_usual_business, .. } = books.forecast();
    assert_eq!(lowest_with_usual_business, Some(DayBalance { day: day("2026-06-29"), balance: euros("860") }));
    let added = |week: usize| weeks[week].balance_with_usual_business.map(|usual| usual - weeks[week].balance);
    assert_eq!([added(0), added(2), added(12)], ["-60", "400", "6700"].map(|amount| Some(euros(amount))));
}

#[test]
fn takings_without_documents_are_usual_business() {
    let matches = vec![MatchOutcome::Undocumented(TransactionCategory::Payout)];
    let books = Books { unassigned: vec![unassigned("3650")], matches, ..paying("Muster KG", "", "2025-01-01 -1") };
    assert_eq!(books.forecast().weeks[0].balance_with_usual_business, Some(euros("1060")));
}

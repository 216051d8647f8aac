//! The cases that a statement is made of: ordinary payments first, then those that can mislead a matcher.

use jiff::ToSpan;
use rust_decimal::{Decimal, RoundingStrategy};

use super::generator::{BANK_LINE_LENGTH, Generator, Party, digits};
use super::statement::{Document, Kind, Skonto};

/// A case has a weight, a name, and a function that adds its documents and transactions.
pub type Case = (u32, &'static str, fn(&mut Generator));

pub const CASES: &[Case] = &[
    (200, "exact", exact),
    (50, "other numbers beside", other_numbers_beside),
    (25, "number split", number_split),
    (70, "name and amount", name_and_amount),
    (25, "partial", |generator| instalments(generator, false)),
    (20, "two instalments", |generator| instalments(generator, true)),
    (40, "skonto", |generator| skonto(generator, true)),
    (20, "fee deducted", fee_deducted),
    (45, "several invoices", several_invoices),
    (70, "supplier transfer", |generator| supplier(generator, false)),
    (55, "direct debit", |generator| supplier(generator, true)),
    (20, "refund", refund),
    (35, "own transfer", own_transfer),
    (130, "no document", no_document),
    (80, "never paid", never_paid),
    (40, "foreign number equals an invoice's", other_number_equals_an_invoices),
    (10, "same amount at two customers", |generator| same_amount(generator, false)),
    (8, "similar names", |generator| same_amount(generator, true)),
    (10, "equal invoices", equal_invoices),
    (12, "mistyped number", mistyped_number),
    (12, "paid twice", paid_twice),
    (10, "supplier's number equals ours", suppliers_number_equals_ours),
    (12, "settled invoice", settled_invoice),
    (12, "skonto too late", |generator| skonto(generator, false)),
];

pub fn add_random_case(generator: &mut Generator, cases: &[Case]) {
    let mut draw = generator.random.u32(..cases.iter().map(|case| case.0).sum::<u32>());
    for &(weight, name, add_case) in cases {
        if draw < weight {
            generator.case = name;
            return add_case(generator);
        }
        draw -= weight;
    }
}

pub fn billed_customer(generator: &mut Generator) -> (Party, Document) {
    let party = generator.customer();
    let invoice = generator.invoice(&party);
    (party, invoice)
}

fn without_number(generator: &mut Generator) -> String {
    generator.one_of(&["", "Rechnung", "Ihre Rechnung", "Vielen Dank", "Flyer und Plakate", "Webseite"]).into()
}

fn percent_of(amount: Decimal, percent: Decimal) -> Decimal {
    (amount * percent / Decimal::ONE_HUNDRED).round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero)
}

fn never_paid(generator: &mut Generator) {
    billed_customer(generator);
}

fn exact(generator: &mut Generator) {
    let (party, invoice) = billed_customer(generator);
    let purpose = generator.number_as_typed(&invoice);
    generator.pay_in_full(&party, purpose, &invoice);
}

fn other_numbers_beside(generator: &mut Generator) {
    let (party, invoice) = billed_customer(generator);
    let form = generator.one_of(&["Kd-Nr. % #", "# KDNR %", "Kunde %, # Danke", "EREF+%0007 SVWZ+#"]);
    let purpose =
        form.replace('%', &party.customer_number.to_string()).replace('#', &generator.number_as_typed(&invoice));
    generator.pay_in_full(&party, purpose, &invoice);
}

fn number_split(generator: &mut Generator) {
    let (party, invoice) = billed_customer(generator);
    let lead =
        generator.one_of(&["Zahlung zur Rechnung RE-", "Zahlung Ihrer Rechnung RE", "Ausgleich der Rechnung RE-"]);
    let mut purpose = format!("{lead}{}", digits(&invoice));
    purpose.insert(BANK_LINE_LENGTH, ' ');
    generator.pay_in_full(&party, purpose, &invoice);
}

fn name_and_amount(generator: &mut Generator) {
    let (party, invoice) = billed_customer(generator);
    let purpose = without_number(generator);
    generator.pay_in_full(&party, purpose, &invoice);
}

fn instalments(generator: &mut Generator, pays_the_rest: bool) {
    let (party, invoice) = billed_customer(generator);
    let first = percent_of(invoice.gross, generator.one_of(&[25, 30, 50, 70]).into()).trunc();
    let purpose =
        format!("{}{}", generator.one_of(&["", "Teilzahlung ", "1. Rate "]), generator.number_as_typed(&invoice));
    let days = generator.random.i64(2..=20);
    generator.pay_after(days, &party, purpose, &[(&invoice, first)]);
    if pays_the_rest {
        let purpose =
            format!("{}{}", generator.one_of(&["", "Restzahlung ", "2. Rate "]), generator.number_as_typed(&invoice));
        generator.pay_after(days + 30, &party, purpose, &[(&invoice, invoice.gross - first)]);
    }
}

/// If Skonto is taken too late, the reduced amount is only a partial payment.
fn skonto(generator: &mut Generator, in_time: bool) {
    let (party, invoice) = billed_customer(generator);
    let terms = Skonto { percent: generator.one_of(&[2, 2, 3]).into(), days: generator.one_of(&[7, 10, 14]) };
    generator.documents[invoice.index] = Document { skonto: Some(terms), days_to_pay: 30, ..invoice.clone() };
    let term = i64::from(terms.days);
    let days = generator.random.i64(if in_time { 1..=term } else { term + 12..=term + 35 });
    let remark = if generator.chance(50) { format!(" abzgl. {}% Skonto", terms.percent) } else { String::new() };
    let purpose = generator.number_as_typed(&invoice) + &remark;
    generator.pay_after(days, &party, purpose, &[(&invoice, invoice.gross - percent_of(invoice.gross, terms.percent))]);
}

fn fee_deducted(generator: &mut Generator) {
    let party = generator.customer();
    let gross = generator.new_amount(800, 6000);
    let invoice = generator.invoice_over(&party, gross);
    let fee = Decimal::new(generator.one_of(&[35, 150, 250, 500, 750]), 2);
    let purpose = generator.number_as_typed(&invoice) + generator.one_of(&["", "", " abzgl. Bankspesen"]);
    let days = generator.random.i64(3..=30);
    generator.pay_after(days, &party, purpose, &[(&invoice, gross - fee)]);
}

fn several_invoices(generator: &mut Generator) {
    let party = generator.customer();
    let invoices: Vec<_> = (0..generator.one_of(&[2, 2, 2, 3, 4])).map(|_| generator.invoice(&party)).collect();
    let (lead, between) =
        generator.one_of(&[("Re.-Nr. ", "/"), ("RE-", ", RE-"), ("Rechnungen ", " und "), ("RE ", "+"), ("RE", " RE")]);
    let purpose = format!("{lead}{}", invoices.iter().map(digits).collect::<Vec<_>>().join(between));
    let shares: Vec<_> = invoices.iter().map(|invoice| (invoice, invoice.gross)).collect();
    let days = generator.random.i64(3..=35);
    generator.pay_after(days, &party, purpose, &shares);
}

fn supplier(generator: &mut Generator, direct_debit: bool) {
    let (party, gross) = (generator.supplier(), generator.new_amount(10, 2500));
    let (year, serial) = (generator.day.year(), 40_000 + generator.documents.len());
    // Each supplier keeps to one format.
    let number = match party.customer_number % 5 {
        0 => format!("{year}-{serial}"),
        1 => format!("R{serial}/{}", year % 100),
        2 => format!("INV-{year}-{serial:06}"),
        3 => format!("9100{serial}"),
        _ => format!("AR {serial}"),
    };
    let voucher = generator.document(Kind::ExpenseVoucher, number, &party, gross);
    let form = generator.one_of(if direct_debit {
        &["Kd-Nr. % Rg. # Mandat M-%-01", "EREF+# MREF+M% CRED+DE00ZZZ00000000000", "SEPA-Lastschrift Vertrag %"]
    } else {
        &["#", "Rechnung #", "Rg.-Nr. # Kd.-Nr. %"]
    });
    let purpose = form.replace('%', &party.customer_number.to_string()).replace('#', &voucher.number);
    generator.pay_in_full(&party, purpose, &voucher);
}

/// The digits of a credit note are also those of some invoice.
fn refund(generator: &mut Generator) {
    let (party, gross) = (generator.customer(), generator.new_amount(20, 600));
    generator.credit_notes += 1;
    let note = generator.document(Kind::CreditNote, format!("GU-{}", 1000 + generator.credit_notes), &party, gross);
    let purpose =
        generator.one_of(&["GU-#", "Gutschrift #", "Erstattung GU #", "Erstattung"]).replace('#', digits(&note));
    generator.pay_in_full(&party, purpose, &note);
}

fn own_transfer(generator: &mut Generator) {
    let amount = Decimal::from(generator.random.i64(1..=20) * generator.one_of(&[500, -500]));
    let purpose = generator.one_of(&["Umbuchung", "Übertrag Tagesgeld", "Rücklage", ""]);
    let iban = generator.own_iban.clone();
    generator.add_transaction(0, "Übungsfirma Musterwerk".into(), purpose.into(), amount).iban = Some(iban);
}

fn no_document(generator: &mut Generator) {
    let (case, payer, purpose, min, max) = generator.one_of(&[
        ("bank fee", "Musterbank", "Kontoführung Entgelt %m/%Y", 5, 40),
        ("bank fee", "", "Abschluss per %d.%m.%Y", 5, 40),
        ("tax", "Finanzamt Musterstadt", "STEUERNR 00/123/45678 UMS.ST %m/%Y", 400, 4000),
        ("tax", "Stadtkasse Musterstadt", "Gewerbesteuer Vorauszahlung %Y", 400, 2000),
        ("wages", "Lotte Beispielfleiß", "Lohn/Gehalt %m/%Y", 1800, 3200),
        ("wages", "Musterkrankenkasse", "Beitrag %m.%Y Betriebsnr. 00012345", 600, 1500),
        ("card payment", "SUPERMARKT MUSTERKAUF", "Kartenzahlung %Y-%m-%d", 5, 150),
    ]);
    let (amount, purpose) = (generator.new_amount(min, max), generator.day.strftime(purpose).to_string());
    generator.add_transaction(0, payer.into(), purpose, -amount).case = case;
}

fn other_number_equals_an_invoices(generator: &mut Generator) {
    let earlier = 1001 + generator.random.u32(..=generator.invoices_in_sequence);
    let postcode = generator.random.u32(20_000..99_999);
    let day =
        (generator.day - generator.random.i64(0..28).days()).first_of_month() + generator.random.i64(9..28).days();
    let day = if day > generator.day { day - 1.month() } else { day };
    let (day_and_month, year) = (day.day() as u32 * 100 + day.month() as u32, generator.day.year() as u32);
    let (case, number, text) = generator.one_of(&[
        ("customer number trap", earlier, format!("Kd-Nr. {earlier}")),
        ("order number trap", earlier, format!("Bestellung {earlier}")),
        ("postcode trap", postcode, format!("Filiale {postcode} Musterstadt")),
        ("date trap", day_and_month, format!("Lieferung vom {}", day.strftime("%d.%m."))),
        ("year trap", year, format!("Wartung {year}")),
    ]);
    generator.ensure_invoice_number(number);
    let party = generator.new_party();
    let invoice = generator.invoice(&party);
    let purpose = if generator.chance(50) { format!("{text} RE {}", digits(&invoice)) } else { text };
    generator.pay_in_full(&party, purpose, &invoice).case = case;
}

/// Only the name tells the two invoices apart, so the bank passes it on whole.
fn same_amount(generator: &mut Generator, similar_names: bool) {
    let mut parties = [generator.new_party(), generator.new_party()];
    if similar_names {
        let family_name = generator.family_name();
        let trades = generator.one_of(&[["Bau", "Baustoffe"], ["Nord", "Süd"], ["Holding", "Handel"]]);
        for (party, trade) in parties.iter_mut().zip(trades) {
            (party.name, party.legal_form) = (format!("{family_name} {trade}"), Some("GmbH"));
        }
    }
    let gross = generator.new_amount(120, 3000);
    let invoices = parties.each_ref().map(|party| generator.invoice_over(party, gross));
    for payer in generator.one_of(&[&[0][..], &[1], &[0, 1]]) {
        let (party, purpose) = (&parties[*payer], without_number(generator));
        generator.pay_in_full(party, purpose, &invoices[*payer]).payer = party.full_name().to_uppercase();
    }
}

fn equal_invoices(generator: &mut Generator) {
    let (party, first) = billed_customer(generator);
    let second = generator.invoice_over(&party, first.gross);
    let (meant, purpose) = (generator.one_of(&[&first, &second]), without_number(generator));
    generator.pay_in_full(&party, purpose, meant).is_decidable = false;
}

/// The number is that of another invoice, while the name and the amount point to the right one.
fn mistyped_number(generator: &mut Generator) {
    let party = generator.new_party();
    let invoice = generator.invoice(&party);
    let meant: u32 = digits(&invoice).parse().expect("a number");
    let swapped = meant / 100 * 100 + meant % 10 * 10 + meant / 10 % 10;
    let typed = if swapped == meant { meant + 1 } else { swapped };
    generator.ensure_invoice_number(typed);
    generator.pay_in_full(&party, format!("Rechnung RE-{typed}"), &invoice);
}

fn paid_twice(generator: &mut Generator) {
    let (party, invoice) = billed_customer(generator);
    let (purpose, days) = (generator.number_as_typed(&invoice), generator.random.i64(2..=20));
    generator.pay_after(days, &party, purpose.clone(), &[(&invoice, invoice.gross)]);
    let later = days + generator.random.i64(1..=25);
    generator.pay_after(later, &party, purpose, &[(&invoice, invoice.gross)]).expected_shares.clear();
}

fn suppliers_number_equals_ours(generator: &mut Generator) {
    let (_, ours) = billed_customer(generator);
    let party = generator.supplier();
    let gross = if generator.chance(30) { ours.gross } else { generator.new_amount(10, 2500) };
    let voucher = generator.document(Kind::ExpenseVoucher, ours.number, &party, gross);
    generator.pay_in_full(&party, format!("Rechnung {}", voucher.number), &voucher);
}

/// The purpose names an invoice from before the statement begins, while an open one has the same amount.
fn settled_invoice(generator: &mut Generator) {
    let (party, open) = billed_customer(generator);
    let (number, date) = (generator.random.u32(700..1000), generator.day - 40.days());
    let purpose = format!("Rechnung RE-{number} vom {}", date.strftime("%d.%m.%Y"));
    generator.pay_in_full(&party, purpose, &open).expected_shares.clear();
}

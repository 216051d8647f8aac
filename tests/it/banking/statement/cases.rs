//! What happens on the account: ordinary payments first, then the look-alikes.

use jiff::ToSpan;
use rust_decimal::{Decimal, RoundingStrategy};

use super::{BANK_LINE, Document, Kind, Party, Skonto, Writer, digits};

/// Weight, name and story.
type Case = (u32, &'static str, fn(&mut Writer));

const CASES: &[Case] = &[
    (200, "exact", exact),
    (50, "other numbers beside", other_numbers_beside),
    (25, "number split", number_split),
    (70, "name and amount", name_and_amount),
    (25, "partial", |writer| instalments(writer, false)),
    (20, "two instalments", |writer| instalments(writer, true)),
    (40, "skonto", |writer| skonto(writer, true)),
    (20, "fee deducted", fee_deducted),
    (45, "several invoices", several_invoices),
    (70, "supplier transfer", |writer| supplier(writer, false)),
    (55, "direct debit", |writer| supplier(writer, true)),
    (20, "refund", refund),
    (35, "own transfer", own_transfer),
    (130, "no document", no_document),
    (80, "never paid", never_paid),
    (40, "foreign number equals an invoice's", coincidence),
    (10, "same amount at two customers", |writer| same_amount(writer, false)),
    (8, "similar names", |writer| same_amount(writer, true)),
    (10, "equal invoices", equal_invoices),
    (12, "mistyped number", mistyped_number),
    (12, "paid twice", paid_twice),
    (10, "supplier's number equals ours", suppliers_number_equals_ours),
    (12, "settled invoice", settled_invoice),
    (12, "skonto too late", |writer| skonto(writer, false)),
];

pub fn write_one(writer: &mut Writer) {
    let mut ticket = writer.random.u32(..CASES.iter().map(|case| case.0).sum::<u32>());
    for &(weight, name, story) in CASES {
        if ticket < weight {
            writer.case = name;
            return story(writer);
        }
        ticket -= weight;
    }
}

fn billed_customer(writer: &mut Writer) -> (Party, Document) {
    let party = writer.customer();
    let invoice = writer.invoice(&party);
    (party, invoice)
}

fn without_number(writer: &mut Writer) -> String {
    writer.one_of(&["", "Rechnung", "Ihre Rechnung", "Vielen Dank", "Flyer und Plakate", "Webseite"]).into()
}

fn percent_of(amount: Decimal, percent: Decimal) -> Decimal {
    (amount * percent / Decimal::ONE_HUNDRED).round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero)
}

fn never_paid(writer: &mut Writer) {
    billed_customer(writer);
}

fn exact(writer: &mut Writer) {
    let (party, invoice) = billed_customer(writer);
    let purpose = writer.typed(&invoice);
    writer.pay_in_full(&party, purpose, &invoice);
}

fn other_numbers_beside(writer: &mut Writer) {
    let (party, invoice) = billed_customer(writer);
    let form = writer.one_of(&["Kd-Nr. % #", "# KDNR %", "Kunde %, # Danke", "EREF+%0007 SVWZ+#"]);
    let purpose = form.replace('%', &party.customer_number.to_string()).replace('#', &writer.typed(&invoice));
    writer.pay_in_full(&party, purpose, &invoice);
}

fn number_split(writer: &mut Writer) {
    let (party, invoice) = billed_customer(writer);
    let lead = writer.one_of(&["Zahlung zur Rechnung RE-", "Zahlung Ihrer Rechnung RE", "Ausgleich der Rechnung RE-"]);
    let mut purpose = format!("{lead}{}", digits(&invoice));
    purpose.insert(BANK_LINE, ' ');
    writer.pay_in_full(&party, purpose, &invoice);
}

fn name_and_amount(writer: &mut Writer) {
    let (party, invoice) = billed_customer(writer);
    let purpose = without_number(writer);
    writer.pay_in_full(&party, purpose, &invoice);
}

fn instalments(writer: &mut Writer, pays_the_rest: bool) {
    let (party, invoice) = billed_customer(writer);
    let first = percent_of(invoice.gross, writer.one_of(&[25, 30, 50, 70]).into()).trunc();
    let purpose = format!("{}{}", writer.one_of(&["", "Teilzahlung ", "1. Rate "]), writer.typed(&invoice));
    let days = writer.random.i64(2..=20);
    writer.pay_after(days, &party, purpose, &[(&invoice, first)]);
    if pays_the_rest {
        let purpose = format!("{}{}", writer.one_of(&["", "Restzahlung ", "2. Rate "]), writer.typed(&invoice));
        writer.pay_after(days + 30, &party, purpose, &[(&invoice, invoice.gross - first)]);
    }
}

/// Taken too late, the reduced amount is only a partial payment.
fn skonto(writer: &mut Writer, in_time: bool) {
    let (party, invoice) = billed_customer(writer);
    let terms = Skonto { percent: writer.one_of(&[2, 2, 3]).into(), days: writer.one_of(&[7, 10, 14]) };
    writer.documents[invoice.index] = Document { skonto: Some(terms), days_to_pay: 30, ..invoice.clone() };
    let term = i64::from(terms.days);
    let days = writer.random.i64(if in_time { 1..=term } else { term + 12..=term + 35 });
    let remark = if writer.chance(50) { format!(" abzgl. {}% Skonto", terms.percent) } else { String::new() };
    let purpose = writer.typed(&invoice) + &remark;
    writer.pay_after(days, &party, purpose, &[(&invoice, invoice.gross - percent_of(invoice.gross, terms.percent))]);
}

fn fee_deducted(writer: &mut Writer) {
    let party = writer.customer();
    let gross = writer.new_amount(800, 6000);
    let invoice = writer.invoice_over(&party, gross);
    let fee = Decimal::new(writer.one_of(&[35, 150, 250, 500, 750]), 2);
    let purpose = writer.typed(&invoice) + writer.one_of(&["", "", " abzgl. Bankspesen"]);
    let days = writer.random.i64(3..=30);
    writer.pay_after(days, &party, purpose, &[(&invoice, gross - fee)]);
}

fn several_invoices(writer: &mut Writer) {
    let party = writer.customer();
    let invoices: Vec<_> = (0..writer.one_of(&[2, 2, 2, 3, 4])).map(|_| writer.invoice(&party)).collect();
    let (lead, between) =
        writer.one_of(&[("Re.-Nr. ", "/"), ("RE-", ", RE-"), ("Rechnungen ", " und "), ("RE ", "+"), ("RE", " RE")]);
    let purpose = format!("{lead}{}", invoices.iter().map(digits).collect::<Vec<_>>().join(between));
    let shares: Vec<_> = invoices.iter().map(|invoice| (invoice, invoice.gross)).collect();
    let days = writer.random.i64(3..=35);
    writer.pay_after(days, &party, purpose, &shares);
}

fn supplier(writer: &mut Writer, direct_debit: bool) {
    let (party, gross) = (writer.supplier(), writer.new_amount(10, 2500));
    let (year, serial) = (writer.day.year(), 40_000 + writer.documents.len());
    // Each supplier keeps to one format.
    let number = match party.customer_number % 5 {
        0 => format!("{year}-{serial}"),
        1 => format!("R{serial}/{}", year % 100),
        2 => format!("INV-{year}-{serial:06}"),
        3 => format!("9100{serial}"),
        _ => format!("AR {serial}"),
    };
    let voucher = writer.document(Kind::ExpenseVoucher, number, &party, gross);
    let form = writer.one_of(if direct_debit {
        &["Kd-Nr. % Rg. # Mandat M-%-01", "EREF+# MREF+M% CRED+DE00ZZZ00000000000", "SEPA-Lastschrift Vertrag %"]
    } else {
        &["#", "Rechnung #", "Rg.-Nr. # Kd.-Nr. %"]
    });
    let purpose = form.replace('%', &party.customer_number.to_string()).replace('#', &voucher.number);
    writer.pay_in_full(&party, purpose, &voucher);
}

/// The digits of a credit note are also those of some invoice.
fn refund(writer: &mut Writer) {
    let (party, gross) = (writer.customer(), writer.new_amount(20, 600));
    writer.credit_notes += 1;
    let note = writer.document(Kind::CreditNote, format!("GU-{}", 1000 + writer.credit_notes), &party, gross);
    let purpose = writer.one_of(&["GU-#", "Gutschrift #", "Erstattung GU #", "Erstattung"]).replace('#', digits(&note));
    writer.pay_in_full(&party, purpose, &note);
}

fn own_transfer(writer: &mut Writer) {
    let amount = Decimal::from(writer.random.i64(1..=20) * writer.one_of(&[500, -500]));
    let purpose = writer.one_of(&["Umbuchung", "Übertrag Tagesgeld", "Rücklage", ""]);
    let iban = writer.own_iban.clone();
    writer.post(0, "Übungsfirma Musterwerk".into(), purpose.into(), amount).iban = Some(iban);
}

fn no_document(writer: &mut Writer) {
    let (case, payer, purpose, least, most) = writer.one_of(&[
        ("bank fee", "Musterbank", "Kontoführung Entgelt %m/%Y", 5, 40),
        ("bank fee", "", "Abschluss per %d.%m.%Y", 5, 40),
        ("tax", "Finanzamt Musterstadt", "STEUERNR 00/123/45678 UMS.ST %m/%Y", 400, 4000),
        ("tax", "Stadtkasse Musterstadt", "Gewerbesteuer Vorauszahlung %Y", 400, 2000),
        ("wages", "Lotte Beispielfleiß", "Lohn/Gehalt %m/%Y", 1800, 3200),
        ("wages", "Musterkrankenkasse", "Beitrag %m.%Y Betriebsnr. 00012345", 600, 1500),
        ("card payment", "SUPERMARKT MUSTERKAUF", "Kartenzahlung %Y-%m-%d", 5, 150),
    ]);
    let (amount, purpose) = (writer.new_amount(least, most), writer.day.strftime(purpose).to_string());
    writer.post(0, payer.into(), purpose, -amount).case = case;
}

fn coincidence(writer: &mut Writer) {
    let earlier = 1001 + writer.random.u32(..=writer.invoices_in_sequence);
    let postcode = writer.random.u32(20_000..99_999);
    let day = (writer.day - writer.random.i64(0..28).days()).first_of_month() + writer.random.i64(9..28).days();
    let day = if day > writer.day { day - 1.month() } else { day };
    let (day_and_month, year) = (day.day() as u32 * 100 + day.month() as u32, writer.day.year() as u32);
    let (case, number, text) = writer.one_of(&[
        ("customer number trap", earlier, format!("Kd-Nr. {earlier}")),
        ("order number trap", earlier, format!("Bestellung {earlier}")),
        ("postcode trap", postcode, format!("Filiale {postcode} Musterstadt")),
        ("date trap", day_and_month, format!("Lieferung vom {}", day.strftime("%d.%m."))),
        ("year trap", year, format!("Wartung {year}")),
    ]);
    writer.decoy(number);
    let party = writer.new_party();
    let invoice = writer.invoice(&party);
    let purpose = if writer.chance(50) { format!("{text} RE {}", digits(&invoice)) } else { text };
    writer.pay_in_full(&party, purpose, &invoice).case = case;
}

/// Only the name tells the two invoices apart, so the bank passes it on whole.
fn same_amount(writer: &mut Writer, similar_names: bool) {
    let mut parties = [writer.new_party(), writer.new_party()];
    if similar_names {
        let family_name = writer.family_name();
        let trades = writer.one_of(&[["Bau", "Baustoffe"], ["Nord", "Süd"], ["Holding", "Handel"]]);
        for (party, trade) in parties.iter_mut().zip(trades) {
            (party.name, party.legal_form) = (format!("{family_name} {trade}"), Some("GmbH"));
        }
    }
    let gross = writer.new_amount(120, 3000);
    let invoices = parties.each_ref().map(|party| writer.invoice_over(party, gross));
    for payer in writer.one_of(&[&[0][..], &[1], &[0, 1]]) {
        let (party, purpose) = (&parties[*payer], without_number(writer));
        writer.pay_in_full(party, purpose, &invoices[*payer]).payer = party.full_name().to_uppercase();
    }
}

fn equal_invoices(writer: &mut Writer) {
    let (party, first) = billed_customer(writer);
    let second = writer.invoice_over(&party, first.gross);
    let (meant, purpose) = (writer.one_of(&[&first, &second]), without_number(writer));
    writer.pay_in_full(&party, purpose, meant).decidable = false;
}

/// The name and the amount both speak against the number.
fn mistyped_number(writer: &mut Writer) {
    let party = writer.new_party();
    let invoice = writer.invoice(&party);
    let meant: u32 = digits(&invoice).parse().expect("a number");
    let swapped = meant / 100 * 100 + meant % 10 * 10 + meant / 10 % 10;
    let typed = if swapped == meant { meant + 1 } else { swapped };
    writer.decoy(typed);
    writer.pay_in_full(&party, format!("Rechnung RE-{typed}"), &invoice);
}

fn paid_twice(writer: &mut Writer) {
    let (party, invoice) = billed_customer(writer);
    let (purpose, days) = (writer.typed(&invoice), writer.random.i64(2..=20));
    writer.pay_after(days, &party, purpose.clone(), &[(&invoice, invoice.gross)]);
    let later = days + writer.random.i64(1..=25);
    writer.pay_after(later, &party, purpose, &[(&invoice, invoice.gross)]).truth.clear();
}

fn suppliers_number_equals_ours(writer: &mut Writer) {
    let (_, ours) = billed_customer(writer);
    let party = writer.supplier();
    let gross = if writer.chance(30) { ours.gross } else { writer.new_amount(10, 2500) };
    let voucher = writer.document(Kind::ExpenseVoucher, ours.number, &party, gross);
    writer.pay_in_full(&party, format!("Rechnung {}", voucher.number), &voucher);
}

/// Names an invoice from before the list begins, while an open one has the same amount.
fn settled_invoice(writer: &mut Writer) {
    let (party, open) = billed_customer(writer);
    let (number, date) = (writer.random.u32(700..1000), writer.day - 40.days());
    let purpose = format!("Rechnung RE-{number} vom {}", date.strftime("%d.%m.%Y"));
    writer.pay_in_full(&party, purpose, &open).truth.clear();
}

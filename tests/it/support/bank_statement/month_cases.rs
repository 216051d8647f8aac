//! The cases of a whole month beyond paying documents, and those that only look like them.

use rust_decimal::Decimal;

use super::cases::{Case, billed_customer};
use super::generator::Generator;
use super::statement::Kind;

pub const CASES: &[Case] = &[
    (420, "everyday", |generator| without_document(generator, EVERYDAY)),
    (200, "look-alike", |generator| without_document(generator, LOOK_ALIKES)),
    (40, "payout", payout),
    (40, "returned", returned_debit),
    (20, "returned", own_debit_returned),
];

/// Each has its case, the other party, the purpose as a pattern for the day, and the range of euros paid.
type Line = (&'static str, &'static str, &'static str, i64, i64);

const OFFICE: &str = "Finanzamt Musterstadt";

const EVERYDAY: &[Line] = &[
    ("bank fee", "Sparkasse Musterstadt", "KOSTEN KONTO %m/%Y", 5, 30),
    ("bank fee", "Musterbank", "Entgelt Auslandsüberweisung", 5, 30),
    ("bank fee", "Volksbank Beispielburg eG", "Gebühr Kreditkarte", 5, 30),
    ("tax", OFFICE, "USt-VA %m.%Y 00/123/45678", 300, 4000),
    ("wage tax", "FINANZKASSE MUSTERSTADT", "STEUERNR 00/123/45678 LOHNST %m/%y", 100, 900),
    ("wages", "Bodo Beispielhand", "Gehalt %m/%Y", 1500, 3200),
    ("wages", "MUSTERHELFER, ANTON", "Minijob %m.%Y", 300, 550),
    ("wages", "AOK Musterland", "Beitraege %m/%Y Betriebsnummer 00012345", 600, 1500),
    ("cash", "Musterbank", "Bargeldauszahlung GA NR00001234", 50, 900),
    ("loan", "Musterbank", "Darlehen 4711 Tilgung 400,00 Zinsen 45,10", 446, 900),
    ("private", "Erika Mustermann", "Privatentnahme", 500, 3000),
];

const LOOK_ALIKES: &[Line] = &[
    ("owner's pay", "Erika Mustermann", "Gehalt %m/%Y", 1500, 3200),
    ("payroll bureau", "Lohnbüro Beispielzahl", "Lohnabrechnung %m/%Y", 40, 200),
    ("contractor", "Sören Musterkelle", "Lohn und Material Rechnung 17", 300, 2000),
    ("contractor", "Peter Beispielpinsel", "Lohn und Material Malerarbeiten", 300, 2000),
    ("card settlement", "Musterbank", "Kreditkarte Monatsumsatz Abschluss", 20, 490),
    ("card settlement", "", "Entgelt Auslandsumsatz 240,00 USD", 20, 240),
    ("overdraft interest", "Musterbank", "Abschluss %d.%m.%Y", 100, 490),
    ("several taxes", OFFICE, "UMS.ST %m/%Y 184,00 VERSP.Z 25,00", 209, 400),
    ("several taxes", OFFICE, "UMS.ST %m/%Y KAPEST", 500, 4000),
    ("wage advance", "Bodo Beispielhand", "Vorschuss Gehalt", 200, 900),
    ("owner's insurance", "Musterkrankenkasse", "Beitrag freiwillige Versicherung %m/%Y", 400, 1000),
    ("owner's insurance", "Beispiel BKK", "Beitrag %m/%Y", 400, 1000),
    ("income tax", OFFICE, "STEUERNR 00/123/45678 EINK.ST 4.VJ.%y", 500, 4000),
    ("several taxes", OFFICE, "UMS.ST %m/%Y LOHNST %m/%Y", 500, 4000),
    ("annual VAT", OFFICE, "STEUERNR 00/123/45678 UMS.ST 2024", 100, 2000),
    ("vehicle tax", "Bundeskasse Musterstadt", "Kfz-Steuer fuer MU-ST 1", 90, 400),
    ("overdraft interest", "Musterbank", "Abschluss Sollzinsen", 5, 200),
    ("supplier's fee", "Bilddatenbank Beispiel GmbH", "Gebühr %m/%Y", 5, 90),
    ("safe deposit box", "Musterbank", "Entgelt Schließfach inkl. MwSt", 20, 90),
];

fn without_document(generator: &mut Generator, lines: &[Line]) {
    let (case, payee, purpose, min, max) = generator.one_of(lines);
    let (amount, purpose) = (generator.new_amount(min, max), generator.day.strftime(purpose).to_string());
    generator.add_transaction(0, payee.into(), purpose, -amount).case = case;
}

fn payout(generator: &mut Generator) {
    let mut invoices: Vec<_> = (0..generator.one_of(&[1, 2, 3])).map(|_| billed_customer(generator).1).collect();
    invoices.sort_by_key(|invoice| -invoice.gross);
    let numbers: Vec<&str> = invoices.iter().map(|invoice| invoice.number.as_str()).collect();
    let purpose = if generator.chance(50) { numbers.join(" ") } else { "PAYOUT X7K2P9".to_owned() };
    let mut shares: Vec<_> = invoices.iter().map(|invoice| (invoice.index, invoice.gross)).collect();
    shares[0].1 -= (invoices[0].gross * Decimal::new(15, 3)).round_dp(2);
    let service = generator.one_of(&["Stripe Payments Europe", "SumUp Limited", "PayPal Europe"]);
    let amount = shares.iter().map(|(_, share)| *share).sum();
    generator.add_transaction(4, service.into(), purpose, amount).expected_shares = shares;
}

fn returned_debit(generator: &mut Generator) {
    let (party, invoice) = billed_customer(generator);
    let fee = Decimal::new(generator.one_of(&[0, 300, 550]), 2);
    generator.add_transaction(3, party.full_name(), format!("Einzug {}", invoice.number), invoice.gross);
    let word = generator.one_of(&["Rücklastschrift", "RUECKLASTSCHRIFT AM04", "Retoure SEPA MD06"]);
    generator.add_transaction(6, party.full_name(), format!("{word} {}", invoice.number), -invoice.gross - fee);
    if generator.chance(50) {
        generator.pay_after(15, &party, invoice.number.clone(), &[(&invoice, invoice.gross)]).case = "paid after all";
    }
}

fn own_debit_returned(generator: &mut Generator) {
    let (party, gross) = (generator.supplier(), generator.new_amount(20, 900));
    let number = format!("R-{}", 70_000 + generator.documents.len());
    generator.document(Kind::ExpenseVoucher, number.clone(), &party, gross);
    generator.add_transaction(2, party.full_name(), format!("Rechnung {number}"), -gross);
    generator.add_transaction(4, party.full_name(), format!("Rücklastschrift mangels Deckung {number}"), gross);
}

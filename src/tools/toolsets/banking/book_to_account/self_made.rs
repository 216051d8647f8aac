//! What a self-made receipt (Eigenbeleg) says. It is for the tax office, so it is always in German.

use crate::books::{Company, FullDocument, Money, Position, Transaction, text};
use crate::files::self_made_receipt;
use crate::language::Language;
use crate::tools::toolsets::documents::book_payment::source::PaymentSource;
use crate::tools::toolsets::documents::receipt::attachment::ReceiptAttachment;

const USUAL_REASON: &str = "Zu diesem Umsatz liegt kein Fremdbeleg vor.";
/// With these limits, ten positions fit on the page.
const MAX_NAME_LENGTH: usize = 80;
const MAX_PURPOSE_LENGTH: usize = 200;

pub fn receipt(
    language: Language,
    company: &Company,
    source: &PaymentSource,
    transaction: &Transaction,
    FullDocument { document: voucher, positions, .. }: &FullDocument,
    reason: Option<&str>,
) -> ReceiptAttachment {
    let (german, is_received) = (Language::German, transaction.amount > Money::ZERO);
    let short = |text: &str, limit| text.chars().take(limit).collect::<String>();
    let purpose = text::strip_hidden(transaction.purpose_for_matching().unwrap_or("–"));
    let mut rows = vec![
        ("Firma", short(&company.name, MAX_NAME_LENGTH)),
        ("Belegnummer", voucher.number.clone().unwrap_or_default()),
        (if is_received { "Zahler" } else { "Empfänger" }, voucher.party.name.clone().unwrap_or_default()),
        ("Datum", german.day(voucher.day.unwrap_or(transaction.date))),
        ("Betrag", german.money(voucher.sums.gross.abs())),
    ];
    let kind = |position: &Position| {
        let name = position.name.as_ref().or(position.account.as_ref().map(|account| &account.name));
        format!(
            "{}: {}",
            short(name.map_or("", String::as_str), MAX_NAME_LENGTH),
            german.money(position.sums.gross.abs())
        )
    };
    rows.extend(
        positions
            .iter()
            .map(|position| (if is_received { "Art der Einnahme" } else { "Art der Ausgabe" }, kind(position))),
    );
    let account = short(&source.account.name, MAX_NAME_LENGTH);
    rows.extend([
        (
            "Zahlungsnachweis",
            format!("Umsatz vom {} über {}, {account}", german.day(transaction.date), german.money(transaction.amount)),
        ),
        ("Verwendungszweck", short(&purpose, MAX_PURPOSE_LENGTH)),
        reason.map_or(("Grund", USUAL_REASON.to_owned()), |reason| {
            ("Grund, von Claude (KI) verfasst", reason.to_owned())
        }),
    ]);
    ReceiptAttachment::self_made(language, self_made_receipt::pdf(&rows))
}

//! What is likely wrong with a supplier's e-invoice. An import may need no approval, so all of it is said again when
//! the voucher is finalized.

use crate::books::Currency;
use crate::books::iban;
use crate::books::voucher::supplier_invoice::{
    SupplierInvoice, SupplierInvoiceCaution, TradeParty, VatSubtotal, names_other_iban,
};
use crate::einvoice::{self, EInvoice};
use crate::language::{Language, say};
use crate::personal::PersonalText;

/// The type code of an e-invoice that corrects an earlier one.
const CORRECTED_INVOICE_CODE: &str = "384";

/// `known_iban` is the one on the supplier's contact.
pub fn about_einvoice(
    language: Language,
    invoice: &EInvoice,
    cautions: Vec<SupplierInvoiceCaution>,
    known_iban: Option<&PersonalText>,
    currency: Currency,
) -> Vec<String> {
    let is_other_iban = known_iban.is_some_and(|known| names_other_iban(&invoice.ibans, known));
    let other_iban = is_other_iban.then(|| about_other_iban(language));
    let cautions = cautions.into_iter().map(|caution| about_caution(language, caution, currency));
    other_iban.into_iter().chain(cautions).chain(about_file(language, invoice, currency)).collect()
}

pub fn about_other_iban(language: Language) -> String {
    say!(
        language,
        "The invoice names an IBAN that is not the supplier's known one. Before paying, ask the supplier on a number \
         that you know.",
        "Die Rechnung nennt eine andere IBAN als die bekannte des Lieferanten. Fragen Sie vor dem Bezahlen unter einer \
         bekannten Nummer nach."
    )
}

/// Returns the contact's IBAN if the invoice names it too, and so raises no warning.
pub fn trusted_iban(invoice: &EInvoice, known_iban: Option<&PersonalText>) -> Option<String> {
    iban::parse(known_iban?.reveal()).filter(|known| invoice.ibans.contains(&known.into()))
}

fn trade_party(party: &einvoice::InvoiceParty) -> TradeParty<'_> {
    TradeParty { name: party.name.as_deref(), vat_id: party.vat_id.as_deref(), country: party.country.as_deref() }
}

fn subtotal(row: &einvoice::VatBreakdownRow) -> VatSubtotal<'_> {
    VatSubtotal {
        category: row.category.as_deref().unwrap_or_default(),
        rate: row.rate.unwrap_or_default(),
        net: row.net.unwrap_or_default(),
        tax: row.tax.unwrap_or_default(),
    }
}

pub fn supplier_invoice(invoice: &EInvoice) -> SupplierInvoice<'_> {
    let lines = invoice.lines.iter().filter_map(|line| Some((line.rate.unwrap_or_default(), line.name.as_deref()?)));
    SupplierInvoice {
        seller: trade_party(&invoice.seller),
        buyer: trade_party(&invoice.buyer),
        is_credit_note: invoice.is_credit_note,
        is_pro_forma: invoice.is_pro_forma(),
        gross: invoice.gross,
        rounding: invoice.rounding.unwrap_or_default(),
        tax: invoice.tax,
        tax_in_euros: invoice.tax_in_euros,
        breakdown: invoice.vat.iter().map(subtotal).collect(),
        lines: lines.collect(),
    }
}

fn about_caution(language: Language, caution: SupplierInvoiceCaution, currency: Currency) -> String {
    match caution {
        SupplierInvoiceCaution::VatDiffers { stated, booked } => {
            let [stated, booked] = [stated, booked].map(|tax| language.price(tax.decimal(), currency));
            say!(
                language,
                "The invoice states {stated} VAT. The voucher has {booked}, since sevDesk works it out from the total.",
                "Die Rechnung weist {stated} Umsatzsteuer aus. Der Beleg hat {booked}, weil sevDesk sie aus der Summe \
                 errechnet."
            )
        }
        SupplierInvoiceCaution::AddressedToAnother => say!(
            language,
            "The invoice is addressed to somebody else than your company.",
            "Die Rechnung ist nicht an Ihre Firma gerichtet."
        ),
        SupplierInvoiceCaution::VatNotDeductible => say!(
            language,
            "Its VAT is foreign or not at a current German rate, so it is booked as cost and not deducted.",
            "Die Umsatzsteuer ist ausländisch oder hat keinen aktuellen deutschen Satz. Sie wird als Aufwand gebucht \
             und nicht abgezogen."
        ),
        SupplierInvoiceCaution::VatWronglyDeducted => say!(
            language,
            "Its VAT is foreign or not at a current German rate, but this voucher deducts it.",
            "Die Umsatzsteuer ist ausländisch oder hat keinen aktuellen deutschen Satz, wird hier aber abgezogen."
        ),
        SupplierInvoiceCaution::UntaxedFromAbroad => say!(
            language,
            "A supplier abroad charged no VAT. Check the tax rule: you may owe it by reverse charge.",
            "Ein Lieferant im Ausland berechnet keine Umsatzsteuer. Prüfen Sie die Steuerregel: Es kann Reverse Charge \
             gelten."
        ),
    }
}

/// Warns of what the file states and the voucher will not show.
fn about_file(language: Language, invoice: &EInvoice, currency: Currency) -> Vec<String> {
    let prepaid = invoice.prepaid.unwrap_or_default();
    let shown = language.price(prepaid.decimal(), currency);
    let checks = [
        (
            invoice.is_pro_forma(),
            say!(
                language,
                "The file is a pro forma invoice or an offer, which is no expense and gives no input VAT.",
                "Die Datei ist eine Proforma-Rechnung oder ein Angebot. Das ist keine Ausgabe und gibt keine Vorsteuer."
            ),
        ),
        (
            !prepaid.is_zero(),
            say!(
                language,
                "{shown} of it was paid in advance. The voucher is over the whole, so deduct any advance invoice that \
                 is in the books.",
                "{shown} davon wurden vorab bezahlt. Der Beleg lautet über das Ganze; ziehen Sie schon gebuchte \
                 Anzahlungsrechnungen ab."
            ),
        ),
        (
            !invoice.warnings.is_empty(),
            say!(
                language,
                "The file has flaws, such as figures that do not add up.",
                "Die Datei hat Mängel, etwa Beträge, die nicht aufgehen."
            ),
        ),
        (
            invoice.is_test,
            say!(language, "Its sender marked it as a test.", "Der Absender hat sie als Test gekennzeichnet."),
        ),
        (
            invoice.type_code.as_deref() == Some(CORRECTED_INVOICE_CODE),
            say!(
                language,
                "It corrects an earlier invoice, which may be in the books too.",
                "Sie korrigiert eine frühere Rechnung, die schon gebucht sein kann."
            ),
        ),
    ];
    checks.into_iter().filter_map(|(applies, warning)| applies.then_some(warning)).collect()
}

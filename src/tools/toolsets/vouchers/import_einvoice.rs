//! `sevdesk_voucher_import_einvoice`: takes the figures of a new voucher from a supplier's e-invoice.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::attachment::ReceiptAccess;
use super::fields::currency_code;
use super::new_draft::{VoucherInput, VoucherSource, blank_voucher};
use crate::books::voucher::booking::AccountChoice;
use crate::books::voucher::supplier_invoice::{
    Purchase, SupplierInvoice, SupplierInvoiceCaution, SupplierInvoiceRefusal, TradeParty, VatSubtotal,
};
use crate::books::{Company, Contact, ContactId, Party, TaxRule, iban, text};
use crate::einvoice::{self, EInvoice};
use crate::error::{Error, Result};
use crate::files::read_einvoice;
use crate::language::{Language, say};
use crate::sevdesk::Reader;
use crate::tools::framework::values::{ExchangeRate, FilePath, SingleLine};
use crate::tools::toolsets::documents::voucher_checks::iban::about_other_iban;

/// The type code of an e-invoice that corrects an earlier one.
const CORRECTED_INVOICE_CODE: &str = "384";

pub struct FromEInvoice;

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    file: FilePath,
    contact_id: Option<ContactId>,
    /// Booking account number
    account: Option<SingleLine>,
    tax_rule: Option<TaxRule>,
    exchange_rate: Option<ExchangeRate>,
}

fn cannot_import(problem: &str) -> Error {
    Error::validation(format!(
        "{problem} Look at it with sevdesk_einvoice_parse or sevdesk_receipt_read, and use \
         sevdesk_voucher_create_draft."
    ))
}

fn refusal_error(refusal: SupplierInvoiceRefusal) -> Error {
    cannot_import(match refusal {
        SupplierInvoiceRefusal::OwnInvoice => {
            return Error::validation(
                "The seller on this e-invoice is the user's own company, so it is no expense. If it is not among the \
                 invoices, use sevdesk_voucher_create_draft with the type revenue.",
            );
        }
        SupplierInvoiceRefusal::NoTotal => "This e-invoice states no total.",
        SupplierInvoiceRefusal::NoRate => {
            "This e-invoice has no VAT breakdown, and its tax fits no single German rate."
        }
        SupplierInvoiceRefusal::BreakdownMissesTotal => "This e-invoice's VAT breakdown does not add up to its total.",
        SupplierInvoiceRefusal::MixesReverseCharge => {
            "This e-invoice mixes reverse charge with other VAT, and a voucher has one tax rule, so it takes two."
        }
    })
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

fn supplier_invoice(invoice: &EInvoice) -> SupplierInvoice<'_> {
    let lines = invoice.lines.iter().filter_map(|line| Some((line.rate.unwrap_or_default(), line.name.as_deref()?)));
    SupplierInvoice {
        seller: trade_party(&invoice.seller),
        buyer: trade_party(&invoice.buyer),
        is_credit_note: invoice.is_credit_note,
        gross: invoice.gross,
        tax: invoice.tax,
        tax_in_euros: invoice.tax_in_euros,
        breakdown: invoice.vat.iter().map(subtotal).collect(),
        lines: lines.collect(),
    }
}

fn about_caution(language: Language, caution: SupplierInvoiceCaution) -> String {
    match caution {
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
        SupplierInvoiceCaution::UntaxedFromAbroad => say!(
            language,
            "A supplier abroad charged no VAT. Check the tax rule: you may owe it by reverse charge.",
            "Ein Lieferant im Ausland berechnet keine Umsatzsteuer. Prüfen Sie die Steuerregel: Es kann Reverse Charge \
             gelten."
        ),
    }
}

/// Warns of what the file states and the voucher will not show.
fn about_file(language: Language, invoice: &EInvoice, currency: &str) -> Vec<String> {
    let prepaid = invoice.prepaid.unwrap_or_default();
    let shown = language.price(prepaid.decimal(), currency);
    let checks = [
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

async fn supplier(sevdesk: &Reader, invoice: &EInvoice, named: Option<ContactId>) -> Result<(Party, Option<Contact>)> {
    if let Some(id) = named {
        let contact = sevdesk.contact(id).await?;
        return Ok((Party::of_contact(&contact), Some(contact)));
    }
    let contacts = sevdesk.contacts().await?.rows;
    let party = supplier_of(&contacts, &invoice.seller);
    Ok((party.clone(), contacts.into_iter().find(|contact| Some(contact.id) == party.id)))
}

#[async_trait]
impl VoucherSource for FromEInvoice {
    type Args = Args;

    async fn read(
        &self,
        sevdesk: &Reader,
        language: Language,
        company: &Company,
        receipts: &ReceiptAccess,
        args: &Args,
    ) -> Result<VoucherInput> {
        let (attachment, file) = receipts.open(&args.file).await?;
        let invoice = read_einvoice(&file).await?.ok_or_else(|| cannot_import("This file holds no e-invoice."))?;
        let stated = supplier_invoice(&invoice);
        let Purchase { rule, positions: mut position_inputs, cautions } =
            stated.to_purchase(company, args.tax_rule).map_err(refusal_error)?;
        for input in &mut position_inputs {
            input.account = AccountChoice::of(SingleLine::text(&args.account), None);
        }
        let (party, contact) = supplier(sevdesk, &invoice, args.contact_id).await?;
        let currency = invoice.currency.as_deref().and_then(currency_code);
        let (Some(currency), Some(_), Some(_)) = (currency, invoice.issue_date, &party.name) else {
            return Err(cannot_import("This e-invoice lacks its date, its seller or its currency."));
        };

        let mut voucher = blank_voucher(invoice.issue_date);
        (voucher.party, voucher.due) = (party, invoice.due_date);
        voucher.number = invoice.number.as_deref().map(|number| text::one_line(number, 200));
        voucher.set_voucher_days(None, invoice.service_from.or(invoice.service_until));
        voucher.service_until = invoice.service_until.filter(|until| Some(*until) > voucher.service_from);

        let known_iban = contact.and_then(|contact| contact.iban);
        let mut warnings =
            Vec::from_iter(known_iban.as_ref().and_then(|known| about_other_iban(language, &invoice, known)));
        warnings.extend(cautions.into_iter().map(|caution| about_caution(language, caution)));
        warnings.extend(about_file(language, &invoice, &currency));
        let exchange_rate = args.exchange_rate.map(|rate| rate.0).or_else(|| stated.exchange_rate());
        let known_iban = known_iban.and_then(|known| iban::parse(&known));
        Ok(VoucherInput {
            voucher,
            rule,
            position_inputs,
            exchange_rate: if currency == "EUR" { None } else { exchange_rate },
            currency,
            attachment: Some(attachment),
            warnings,
            trusted_ibans: known_iban.into_iter().filter(|known| invoice.ibans.contains(known)).collect(),
        })
    }
}

pub fn supplier_of(contacts: &[Contact], seller: &einvoice::InvoiceParty) -> Party {
    Party::supplier(contacts, seller.name.as_deref().or(seller.trading_name.as_deref()), seller.vat_id.as_deref())
}

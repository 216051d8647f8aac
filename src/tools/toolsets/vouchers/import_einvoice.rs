//! `sevdesk_voucher_import_einvoice`: takes the figures of a new voucher from a supplier's e-invoice.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::attachment::ReceiptAccess;
use super::fields::currency_code;
use super::new_draft::{VoucherInput, VoucherSource, blank_voucher};
use crate::books::names;
use crate::books::voucher::booking::AccountChoice;
use crate::books::voucher::supplier_invoice::{Purchase, SupplierInvoiceRefusal};
use crate::books::{Company, Contact, ContactId, Party, TaxRule, text};
use crate::einvoice::{self, EInvoice};
use crate::error::{Error, Result};
use crate::files::read_einvoice;
use crate::language::Language;
use crate::sevdesk::{ContactFilter, Reader};
use crate::tools::framework::values::{ExchangeRate, FilePath, SingleLine};
use crate::tools::toolsets::documents::receipt::warnings::{about_einvoice, supplier_invoice, trusted_iban};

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

async fn supplier(sevdesk: &Reader, invoice: &EInvoice, named: Option<ContactId>) -> Result<(Party, Option<Contact>)> {
    if let Some(id) = named {
        let contact = sevdesk.contact(id).await?;
        return Ok((Party::of_contact(&contact), Some(contact)));
    }
    let (seller, shared) = (&invoice.seller, sevdesk.for_reference_data());
    let word = names::search_word(name_of(seller).unwrap_or_default());
    let mut contacts = shared.contacts_among(&[ContactFilter::NamePart(&word)]).await?.rows;
    // sevDesk cannot filter by VAT id, so all contacts are read if no contact of that name has the seller's.
    if seller.vat_id.is_some() && Party::supplier(&contacts, None, seller.vat_id.as_deref()).id.is_none() {
        contacts = shared.contacts().await?.rows;
    }
    let party = supplier_of(&contacts, seller);
    // Its IBAN is compared with the invoice's, so the contact itself is read fresh.
    let contact = match party.id {
        Some(id) => Some(sevdesk.contact(id).await?),
        None => None,
    };
    Ok((party, contact))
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
        let (attachment, file) = receipts.open(language, &args.file).await?;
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
        let warnings = about_einvoice(language, &invoice, cautions, known_iban.as_ref(), &currency);
        let exchange_rate = args.exchange_rate.map(|rate| rate.0).or_else(|| stated.exchange_rate());
        Ok(VoucherInput {
            voucher,
            rule,
            position_inputs,
            exchange_rate: if currency == "EUR" { None } else { exchange_rate },
            currency,
            attachment: Some(attachment),
            warnings,
            trusted_ibans: Vec::from_iter(trusted_iban(&invoice, known_iban.as_ref())),
        })
    }
}

fn name_of(seller: &einvoice::InvoiceParty) -> Option<&str> {
    seller.name.as_deref().or(seller.trading_name.as_deref())
}

pub fn supplier_of(contacts: &[Contact], seller: &einvoice::InvoiceParty) -> Party {
    Party::supplier(contacts, name_of(seller), seller.vat_id.as_deref())
}

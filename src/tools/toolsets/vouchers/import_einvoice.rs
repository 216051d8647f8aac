//! `sevdesk_voucher_import_einvoice`: takes the figures of a new voucher from a supplier's e-invoice.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::new_draft::{VoucherInput, VoucherSource, blank_voucher};
use crate::books::voucher::booking::AccountChoice;
use crate::books::voucher::supplier_invoice::{Purchase, SupplierInvoiceRefusal};
use crate::books::{Company, Contact, ContactId, Currency, Document, Party, Skonto, TaxRule, iban, text};
use crate::einvoice::{self, EInvoice};
use crate::error::{Error, Result};
use crate::files::read_einvoice;
use crate::language::Language;
use crate::sevdesk::Reader;
use crate::tools::framework::values::{ExchangeRate, FilePath, SingleLine};
use crate::tools::toolsets::documents::labels;
use crate::tools::toolsets::documents::receipt::attachment::ReceiptAccess;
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
    cost_centre: Option<SingleLine>,
}

fn cannot_import(problem: &str) -> Error {
    Error::validation(format!(
        "{problem} Look at it with sevdesk_einvoice_parse or sevdesk_receipt_read, and use \
         sevdesk_voucher_create_draft."
    ))
}

pub fn refusal_error(refusal: SupplierInvoiceRefusal) -> Error {
    cannot_import(match refusal {
        SupplierInvoiceRefusal::OwnInvoice => {
            return Error::validation(
                "The seller on this e-invoice is the user's own company, so it is no expense. If it is not among the \
                 invoices, use sevdesk_voucher_create_draft with the type revenue.",
            );
        }
        SupplierInvoiceRefusal::ProForma => {
            return Error::validation(
                "This is a pro forma invoice or an offer. It is no invoice, so it is no expense and gives no input \
                 VAT. Ask the supplier for the real invoice.",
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
    let mut contacts = shared.contacts_named_like(name_of(seller).unwrap_or_default()).await?.rows;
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
        let mut input = stated_voucher(sevdesk, language, company, &invoice, args.contact_id, args.tax_rule).await?;
        for position in &mut input.position_inputs {
            position.account = AccountChoice::of(SingleLine::text(&args.account), None);
        }
        labels::set_cost_centre(sevdesk, &mut input.voucher, &args.cost_centre).await?;
        let given_rate = args.exchange_rate.filter(|_| input.currency.is_foreign()).map(|rate| rate.0);
        Ok(VoucherInput { attachment: Some(attachment), exchange_rate: given_rate.or(input.exchange_rate), ..input })
    }
}

/// The voucher as the e-invoice states it, without its file and its accounts.
pub async fn stated_voucher(
    sevdesk: &Reader,
    language: Language,
    company: &Company,
    invoice: &EInvoice,
    contact_id: Option<ContactId>,
    tax_rule: Option<TaxRule>,
) -> Result<VoucherInput> {
    let stated = supplier_invoice(invoice);
    let Purchase { rule, positions, cautions } = stated.to_purchase(company, tax_rule).map_err(refusal_error)?;
    let (party, contact) = supplier(sevdesk, invoice, contact_id).await?;
    let (voucher, currency) = stated_head(invoice, party)?;
    let known_iban = contact.and_then(|contact| contact.iban);
    Ok(VoucherInput {
        voucher,
        rule,
        position_inputs: positions,
        exchange_rate: stated.exchange_rate().filter(|_| currency.is_foreign()),
        attachment: None,
        warnings: about_einvoice(language, invoice, cautions, known_iban.as_ref(), currency),
        trusted_ibans: Vec::from_iter(trusted_iban(invoice, known_iban.as_ref())),
        currency,
    })
}

/// Returns the voucher without its figures, and its currency.
pub fn stated_head(invoice: &EInvoice, party: Party) -> Result<(Document, Currency)> {
    let currency = invoice.currency.as_deref().and_then(Currency::with_code);
    let (Some(currency), Some(_), Some(_)) = (currency, invoice.issue_date, &party.name) else {
        return Err(cannot_import("This e-invoice lacks its date, its seller or its currency."));
    };
    let mut voucher = blank_voucher(invoice.issue_date);
    (voucher.party, voucher.due) = (party, invoice.due_date);
    voucher.number = invoice.number.as_deref().map(|number| text::one_line(number, 200));
    voucher.set_voucher_days(None, invoice.service_from.or(invoice.service_until));
    voucher.service_until = invoice.service_until.filter(|until| Some(*until) > voucher.service_from);
    voucher.iban = invoice.ibans.iter().find(|account| iban::parse(account.reveal()).is_some()).cloned();
    // A voucher holds one discount on its whole amount.
    let mut on_the_whole = invoice.skonto.iter().filter(|term| term.base.is_none() || term.base == invoice.gross);
    voucher.skonto =
        on_the_whole.find_map(|term| Some(Skonto { percent: term.percent?.normalize(), days: term.days? }));
    Ok((voucher, currency))
}

fn name_of(seller: &einvoice::InvoiceParty) -> Option<&str> {
    seller.name.as_deref().or(seller.trading_name.as_deref())
}

pub fn supplier_of(contacts: &[Contact], seller: &einvoice::InvoiceParty) -> Party {
    Party::supplier(contacts, name_of(seller), seller.vat_id.as_deref())
}

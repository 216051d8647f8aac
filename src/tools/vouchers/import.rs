//! The figures of a voucher, from a supplier's e-invoice.

use async_trait::async_trait;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Deserialize;

use super::booking::Entry;
use super::create::{Figures, Source, blank};
use super::fields::currency_code;
use super::known::supplier_of;
use super::receipt::Receipts;
use crate::books::names::{Likeness, Name};
use crate::books::{Company, Contact, ContactId, Money, Party, Region, TaxRule, text};
use crate::einvoice::{self, EInvoice};
use crate::error::{Error, Result};
use crate::files::read_einvoice;
use crate::language::{Language, say};
use crate::sevdesk::Reader;
use crate::tools::values::{ExchangeRate, FilePath, Line};

/// Between the VAT breakdown and the total, from rounding.
const CENTS_OF_SLACK: i64 = 5;

pub struct Import;

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    file: FilePath,
    contact_id: Option<ContactId>,
    /// Booking account number
    account: Option<Line>,
    tax_rule: Option<TaxRule>,
    exchange_rate: Option<ExchangeRate>,
}

fn by_hand(problem: &str) -> Error {
    Error::validation(format!(
        "{problem} Look at it with sevdesk_einvoice_parse or sevdesk_receipt_read, and use sevdesk_voucher_create_draft."
    ))
}

/// What was billed at one rate.
struct Portion {
    category: String,
    rate: Decimal,
    gross: Money,
}

fn portions(invoice: &EInvoice) -> Result<Vec<Portion>> {
    let total = invoice.gross.ok_or_else(|| by_hand("This e-invoice states no total."))?;
    let portion = |line: &einvoice::VatLine| Portion {
        category: line.category.clone().unwrap_or_default().to_uppercase(),
        rate: line.rate.filter(|_| line.tax.is_some_and(|tax| !tax.is_zero())).unwrap_or_default().normalize(),
        gross: line.net.unwrap_or_default() + line.tax.unwrap_or_default(),
    };
    let mut portions: Vec<Portion> =
        invoice.vat.iter().map(portion).filter(|portion| !portion.gross.is_zero()).collect();
    let is_close = |difference: Money| difference.abs().decimal() <= Decimal::new(CENTS_OF_SLACK, 2);
    if portions.is_empty() {
        let tax = invoice.tax.unwrap_or_default();
        let mut rates = [0, 19, 7].map(Decimal::from).into_iter();
        let rate = rates.find(|rate| is_close((total - tax).percent(*rate) - tax));
        let rate = rate
            .ok_or_else(|| by_hand("This e-invoice has no VAT breakdown, and its tax fits no single German rate."))?;
        portions.push(Portion { category: String::new(), rate, gross: total });
    }
    let missing = total - portions.iter().map(|portion| portion.gross).sum();
    if !is_close(missing) {
        return Err(by_hand("This e-invoice's VAT breakdown does not add up to its total."));
    }
    portions
        .iter_mut()
        .max_by_key(|portion| portion.gross.abs())
        .into_iter()
        .for_each(|largest| largest.gross += missing);
    Ok(portions)
}

fn region_of(party: &einvoice::Party) -> Option<Region> {
    party.vat_id.as_deref().and_then(Region::of).or_else(|| Region::of(party.country.as_deref()?))
}

/// `None` leaves the rule to the supplier's earlier vouchers.
fn rule_for(invoice: &EInvoice, portions: &[Portion], company: &Company) -> Result<Option<TaxRule>> {
    let rule_of = |portion: &Portion| match portion.category.as_str() {
        "AE" | "K" if company.small_business => Some(TaxRule::REVERSE_CHARGE_NOT_DEDUCTED),
        "AE" if region_of(&invoice.seller) == Some(Region::RestOfEu) => Some(TaxRule::REVERSE_CHARGE_EU),
        "AE" => Some(TaxRule::REVERSE_CHARGE),
        "K" => Some(TaxRule::INTRA_EU_ACQUISITION),
        // A German seller who means reverse charge must say so.
        _ if invoice.tax.is_none_or(Money::is_zero) && region_of(&invoice.seller) != Some(Region::Germany) => None,
        _ => Some(if company.small_business { TaxRule::NO_INPUT_VAT } else { TaxRule::INPUT_VAT }),
    };
    let rule = portions.first().and_then(rule_of);
    if portions.iter().any(|portion| rule_of(portion) != rule) {
        return Err(by_hand(
            "This e-invoice mixes reverse charge with other VAT, and a voucher has one tax rule, so it takes two.",
        ));
    }
    Ok(rule)
}

fn is_company(party: &einvoice::Party, company: &Company, at_least: Likeness) -> bool {
    let same_id = party
        .vat_id
        .as_deref()
        .zip(company.vat_id.as_deref())
        .is_some_and(|(one, other)| text::squeezed(one) == text::squeezed(other));
    same_id || party.name.as_deref().is_some_and(|name| Name::of(name).likeness(&Name::of(&company.name)) >= at_least)
}

pub fn about_iban(language: Language, invoice: &EInvoice, known: &str) -> Option<String> {
    invoice.ibans.iter().any(|iban| text::squeezed(iban) != text::squeezed(known)).then(|| say!( language, "The invoice names an IBAN that is not the supplier's known one. Before paying, ask the supplier on a number that you know.", "Die Rechnung nennt eine andere IBAN als die bekannte des Lieferanten. Fragen Sie vor dem Bezahlen unter einer bekannten Nummer nach." ))
}

fn warnings(language: Language, invoice: &EInvoice, company: &Company, known_iban: Option<&String>) -> Vec<String> {
    let prepaid = invoice.prepaid.unwrap_or_default();
    let shown =
        language.price(prepaid.decimal(), &invoice.currency.as_deref().and_then(currency_code).unwrap_or_default());
    let checks = [
        (
            !is_company(&invoice.buyer, company, Likeness::Similar),
            say!(
                language,
                "The invoice is addressed to somebody else than your company.",
                "Die Rechnung ist nicht an Ihre Firma gerichtet."
            ),
        ),
        (
            !prepaid.is_zero(),
            say!(
                language,
                "{shown} of it was paid in advance. The voucher is over the whole, so deduct any advance invoice that is in the books.",
                "{shown} davon wurden vorab bezahlt. Der Beleg lautet über das Ganze; ziehen Sie schon gebuchte Anzahlungsrechnungen ab."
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
            invoice.type_code.as_deref() == Some("384"),
            say!(
                language,
                "It corrects an earlier invoice, which may be in the books too.",
                "Sie korrigiert eine frühere Rechnung, die schon gebucht sein kann."
            ),
        ),
    ];
    let others = checks.into_iter().filter_map(|(applies, warning)| applies.then_some(warning));
    known_iban.and_then(|known| about_iban(language, invoice, known)).into_iter().chain(others).collect()
}

fn about_vat(language: Language, has_undeductible: bool, is_untaxed_abroad: bool) -> Option<String> {
    if has_undeductible {
        return Some(say!(
            language,
            "Its VAT is foreign or not at a current German rate, so it is booked as cost and not deducted.",
            "Die Umsatzsteuer ist ausländisch oder hat keinen aktuellen deutschen Satz. Sie wird als Aufwand gebucht und nicht abgezogen."
        ));
    }
    is_untaxed_abroad.then(|| {
        say!(
            language,
            "A supplier abroad charged no VAT. Check the tax rule: you may owe it by reverse charge.",
            "Ein Lieferant im Ausland berechnet keine Umsatzsteuer. Prüfen Sie die Steuerregel: Es kann Reverse Charge gelten."
        )
    })
}

async fn supplier(books: &Reader, invoice: &EInvoice, named: Option<ContactId>) -> Result<(Party, Option<Contact>)> {
    if let Some(id) = named {
        let contact = books.contact(id).await?;
        return Ok((Party { id: Some(id), name: Some(contact.name.clone()) }, Some(contact)));
    }
    let contacts = books.contacts().await?.rows;
    let party = supplier_of(&contacts, &invoice.seller);
    Ok((party.clone(), contacts.into_iter().find(|contact| Some(contact.id) == party.id)))
}

/// The legally binding euro amount of the VAT shows the seller's rate.
fn stated_rate(invoice: &EInvoice) -> Option<Decimal> {
    let rate = invoice.tax_in_euros?.decimal().checked_div(invoice.tax?.decimal())?;
    Some(rate.round_dp(8).normalize()).filter(|rate| *rate > Decimal::ZERO && *rate < Decimal::ONE_HUNDRED)
}

#[async_trait]
impl Source for Import {
    type Args = Args;

    async fn read(
        &self,
        books: &Reader,
        language: Language,
        company: &Company,
        receipts: &Receipts,
        args: &Args,
    ) -> Result<Figures> {
        let (attachment, file) = receipts.open(&args.file).await?;
        let invoice = read_einvoice(&file).await?.ok_or_else(|| by_hand("This file holds no e-invoice."))?;
        if is_company(&invoice.seller, company, Likeness::Same) {
            return Err(Error::validation(
                "The seller on this e-invoice is the user's own company, so it is no expense. If it is not among the invoices, use sevdesk_voucher_create_draft with the type revenue.",
            ));
        }
        let (party, contact) = supplier(books, &invoice, args.contact_id).await?;
        let currency = invoice
            .currency
            .as_deref()
            .and_then(currency_code)
            .filter(|_| invoice.issue_date.is_some() && party.name.is_some());
        let currency = currency.ok_or_else(|| by_hand("This e-invoice lacks its date, its seller or its currency."))?;
        let portions = portions(&invoice)?;

        let mut voucher = blank(invoice.issue_date);
        voucher.tax_rule =
            args.tax_rule.map_or_else(|| rule_for(&invoice, &portions, company), |rule| Ok(Some(rule)))?;
        (voucher.party, voucher.due) = (party, invoice.due_date);
        voucher.number = invoice.number.as_deref().map(|number| text::one_line(number, 200));
        voucher.service_from = invoice.service_from.or(invoice.service_until).or(voucher.day);
        voucher.service_until = invoice.service_until.filter(|until| Some(*until) > voucher.service_from);

        let is_abroad = region_of(&invoice.seller).is_some_and(|region| region != Region::Germany);
        let has_german_address = invoice.seller.country.as_deref().and_then(Region::of) == Some(Region::Germany);
        let is_deductible = |portion: &Portion| {
            portion.rate.is_zero()
                || ((!is_abroad || has_german_address) && [7, 19].map(Decimal::from).contains(&portion.rate))
        };
        let known_iban = contact.and_then(|contact| contact.iban);
        let mut warnings = warnings(language, &invoice, company, known_iban.as_ref());
        warnings.extend(about_vat(
            language,
            !portions.iter().all(is_deductible),
            is_abroad && voucher.tax_rule.is_none(),
        ));
        // Credit notes come with either sign.
        let flips = invoice.is_credit_note && invoice.gross > Some(Money::ZERO);
        let entry = |portion: &Portion| {
            let mut lines = invoice
                .lines
                .iter()
                .filter(|line| portions.len() == 1 || line.rate.unwrap_or_default() == portion.rate);
            Entry {
                name: lines.find_map(|line| line.name.as_deref()).map(|name| text::one_line(name, 120)),
                gross: if flips { -portion.gross } else { portion.gross },
                rate: if is_deductible(portion) { portion.rate } else { Decimal::ZERO },
                account: Line::text(&args.account),
            }
        };
        Ok(Figures {
            voucher,
            entries: portions.iter().map(entry).collect(),
            exchange_rate: args
                .exchange_rate
                .map(|rate| rate.0)
                .or_else(|| stated_rate(&invoice))
                .filter(|_| currency != "EUR"),
            currency,
            attachment: Some(attachment),
            warnings,
            relies_on: known_iban
                .and_then(|iban| crate::books::iban::parse(&iban))
                .filter(|iban| invoice.ibans.contains(iban))
                .into_iter()
                .collect(),
        })
    }
}

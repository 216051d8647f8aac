//! Warns where an invoice's own figures do not add up. Nothing is corrected.

use rust_decimal::Decimal;

use super::{AllowanceOrCharge, EInvoice};
use crate::books::{Money, iban};
use crate::personal::PersonalText;

const MAX_TAX_WARNINGS: usize = 10;

pub fn warnings(invoice: &EInvoice) -> Vec<String> {
    let mut warnings = missing(invoice);
    warnings.extend(wrong_sums(invoice));
    warnings.extend(wrong_tax(invoice).take(MAX_TAX_WARNINGS));
    let mut accounts = invoice.ibans.iter().map(PersonalText::reveal);
    if accounts.any(|account| looks_like_iban(account) && iban::parse(account).is_none()) {
        warnings.push("An IBAN has wrong check digits. Ask the sender before paying.".to_owned());
    }
    if invoice.is_test {
        warnings.push("The sender marked this invoice as a test.".to_owned());
    }
    warnings
}

fn missing(invoice: &EInvoice) -> Vec<String> {
    let essentials = [
        ("invoice number", invoice.number.is_some()),
        ("issue date", invoice.issue_date.is_some()),
        ("currency", invoice.currency.is_some()),
        ("seller's name", invoice.seller.name.is_some()),
        ("net total", invoice.net.is_some()),
        ("gross total", invoice.gross.is_some()),
        ("VAT breakdown", !invoice.vat.is_empty()),
    ];
    essentials.iter().filter(|(_, given)| !given).map(|(what, _)| format!("The file gives no {what}.")).collect()
}

fn wrong_sums(invoice: &EInvoice) -> Vec<String> {
    let or_zero = Option::<Money>::unwrap_or_default;
    let adjustments = |entries: &[AllowanceOrCharge]| sum(entries.iter().map(|entry| entry.amount));
    let (allowances, charges) = (adjustments(&invoice.allowances), adjustments(&invoice.charges));
    let lines = sum(invoice.lines.iter().filter(|line| !line.informative).map(|line| line.net));
    let adjusted = or_zero(invoice.charge_total.or(charges)) - or_zero(invoice.allowance_total.or(allowances));
    let settled = or_zero(invoice.rounding) + or_zero(invoice.third_party) - or_zero(invoice.prepaid);
    let (vat_net, vat_tax) = (sum(invoice.vat.iter().map(|vat| vat.net)), sum(invoice.vat.iter().map(|vat| vat.tax)));
    let tax = or_zero(invoice.tax.or(vat_tax));
    // The MINIMUM profile has no field for a prepayment, so its amount due can be anything.
    let due = if invoice.vat.is_empty() && invoice.prepaid.is_none() { None } else { invoice.due };
    let comparisons = [
        ("The lines", lines, "line total", invoice.line_total),
        ("The allowances", allowances, "allowance total", invoice.allowance_total),
        ("The charges", charges, "charge total", invoice.charge_total),
        ("Lines, allowances and charges", invoice.line_total.or(lines).map(|net| net + adjusted), "net", invoice.net),
        ("The net amounts of the VAT breakdown", vat_net, "net", invoice.net),
        ("The taxes of the VAT breakdown", vat_tax, "tax", invoice.tax),
        ("Net and tax", invoice.net.map(|net| net + tax), "gross", invoice.gross),
        ("Gross, prepayment and rounding", invoice.gross.map(|gross| gross + settled), "amount due", due),
    ];
    let mismatch = |(components, computed, total, stated): (&str, Option<Money>, &str, Option<Money>)| {
        let (computed, stated) = computed.zip(stated).filter(|(computed, stated)| computed != stated)?;
        Some(format!("{components} come to {computed}, but the file gives {stated} as its {total}."))
    };
    comparisons.into_iter().filter_map(mismatch).collect()
}

/// Returns `None` if there is nothing to add, as in the profiles without lines.
fn sum(amounts: impl Iterator<Item = Option<Money>>) -> Option<Money> {
    amounts.flatten().reduce(|sum, amount| sum + amount)
}

fn wrong_tax(invoice: &EInvoice) -> impl Iterator<Item = String> {
    // A sender who rounds the tax of each line is off by up to half a cent a line.
    let tolerance = Decimal::new(5, 3) * Decimal::from(invoice.lines.len().clamp(2, 200));
    let has_no_cents = matches!(invoice.currency.as_deref(), Some("HUF" | "JPY" | "ISK" | "KRW"));
    invoice.vat.iter().filter_map(move |vat| {
        let (rate, net, stated) = (vat.rate?, vat.net?, vat.tax?);
        let computed = net.percent(rate);
        let gap = (computed - stated).abs().decimal();
        let is_rounded = has_no_cents && stated.decimal().is_integer() && gap <= Decimal::new(5, 1);
        (gap > tolerance && !is_rounded)
            .then(|| format!("{rate} % of {net} is {computed}, but the file gives {stated} as that tax."))
    })
}

/// UBL has one field for IBANs and for other account numbers.
fn looks_like_iban(account: &str) -> bool {
    matches!(account.as_bytes(), [b'A'..=b'Z', b'A'..=b'Z', b'0'..=b'9', b'0'..=b'9', ..])
}

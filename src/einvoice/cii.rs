//! Reads UN/CEFACT's Cross Industry Invoice (CII). Where a path has two names, the second is that of ZUGFeRD 1.

use rust_decimal::Decimal;

use super::invoice::is_credit_type;
use super::values::{ValueReader, accounts, is_true};
use super::xml::{Element, cleaned};
use super::{AllowanceOrCharge, EInvoice, InvoiceLine, InvoiceParty, SkontoTerm, Syntax, VatBreakdownRow, skonto};
use crate::books::Day;
use crate::personal::PersonalText;

const RATE: &str = "RateApplicablePercent|ApplicablePercent";
const DISCOUNT: &str = "ApplicableTradePaymentDiscountTerms";

/// Returns `None` if the XML is not CII.
pub fn read(root: &Element, values: &ValueReader) -> Option<EInvoice> {
    if !root.is("CrossIndustryInvoice") && !root.is("CrossIndustryDocument") {
        return None;
    }
    let context = root.find_or_empty("ExchangedDocumentContext|SpecifiedExchangedDocumentContext");
    let head = root.find_or_empty("ExchangedDocument|HeaderExchangedDocument");
    let trade = root.find("SupplyChainTradeTransaction|SpecifiedSupplyChainTradeTransaction")?;
    let agreement = trade.find_or_empty("ApplicableHeaderTradeAgreement|ApplicableSupplyChainTradeAgreement");
    let delivery = trade.find_or_empty("ApplicableHeaderTradeDelivery|ApplicableSupplyChainTradeDelivery");
    let settlement = trade.find_or_empty("ApplicableHeaderTradeSettlement|ApplicableSupplyChainTradeSettlement");
    let totals = settlement
        .find_or_empty("SpecifiedTradeSettlementHeaderMonetarySummation|SpecifiedTradeSettlementMonetarySummation");
    let tax_totals = totals.all("TaxTotalAmount");
    let currency = settlement.code("InvoiceCurrencyCode");
    let total = |name| values.total_in(&totals.all(name), currency.as_deref());
    let type_code = head.text("TypeCode");
    let terms = settlement.all("SpecifiedTradePaymentTerms");
    let payment_terms = settlement.paragraphs("SpecifiedTradePaymentTerms/Description");
    let issue_date = values.day(head, "IssueDateTime");
    let discounts = terms.iter().flat_map(|term| {
        // The day is read even for a single term, so that an unreadable one gets its warning.
        let last_day = values.day(term, "DueDateDateTime");
        // If there is only one term, its day is the due date, and not the end of its discount.
        let days = match (last_day, issue_date) {
            (Some(last_day), Some(issued)) if terms.len() > 1 => Some(last_day.days_since(issued)),
            _ => None,
        };
        term.all(DISCOUNT).into_iter().map(move |terms| discount(terms, days, values))
    });
    Some(EInvoice {
        syntax: Syntax::Cii,
        profile: context.text("GuidelineSpecifiedDocumentContextParameter/ID"),
        number: head.text("ID"),
        is_credit_note: is_credit_type(type_code.as_deref()),
        type_code,
        is_test: is_true(context.find_or_empty("TestIndicator/Indicator")),
        issue_date,
        due_date: due_date(&terms, values),
        service_from: service_from(settlement, delivery, values),
        service_until: values.day(settlement, "BillingSpecifiedPeriod/EndDateTime"),
        seller: party(agreement.find_or_empty("SellerTradeParty")),
        buyer: party(agreement.find_or_empty("BuyerTradeParty")),
        payee_name: settlement.text("PayeeTradeParty/Name"),
        buyer_reference: agreement.text("BuyerReference"),
        order_number: agreement.text("BuyerOrderReferencedDocument/IssuerAssignedID|ID"),
        preceding_invoices: values.texts(settlement, "InvoiceReferencedDocument/IssuerAssignedID"),
        line_total: values.money(totals, "LineTotalAmount"),
        allowance_total: values.money(totals, "AllowanceTotalAmount"),
        charge_total: values.money(totals, "ChargeTotalAmount"),
        net: total("TaxBasisTotalAmount"),
        tax: total("TaxTotalAmount"),
        gross: total("GrandTotalAmount"),
        prepaid: values.money(totals, "TotalPrepaidAmount"),
        rounding: values.money(totals, "RoundingAmount"),
        third_party: None,
        due: values.money(totals, "DuePayableAmount"),
        tax_in_euros: values.second_total_in_euros(&tax_totals, currency.as_deref()),
        vat: settlement.all("ApplicableTradeTax").into_iter().map(|tax| vat_line(tax, values)).collect(),
        currency,
        allowances: adjustments(settlement, false, values),
        charges: [adjustments(settlement, true, values), freight(settlement, values)].concat(),
        skonto: skonto::terms(discounts, payment_terms.as_deref(), values),
        payment_terms,
        payment_means_code: settlement.text("SpecifiedTradeSettlementPaymentMeans/TypeCode"),
        payment_reference: settlement.text("PaymentReference"),
        ibans: accounts(
            values.texts(settlement, "SpecifiedTradeSettlementPaymentMeans/PayeePartyCreditorFinancialAccount/IBANID"),
        ),
        notes: head.paragraphs("IncludedNote/Content").map(Into::into),
        attachments: Vec::new(),
        warnings: Vec::new(),
        lines: trade.all("IncludedSupplyChainTradeLineItem").into_iter().map(|item| line(item, values)).collect(),
    })
}

/// A term without a discount is preferred, because among several terms the day of one with a discount is the end of
/// that discount.
fn due_date(terms: &[&Element], values: &ValueReader) -> Option<Day> {
    let dated = terms.iter().filter_map(|terms| Some((terms.find(DISCOUNT), values.day(terms, "DueDateDateTime")?)));
    dated.min_by_key(|(discount, _)| discount.is_some()).map(|(_, day)| day)
}

fn service_from(settlement: &Element, delivery: &Element, values: &ValueReader) -> Option<Day> {
    let delivered = || values.day(delivery, "ActualDeliverySupplyChainEvent/OccurrenceDateTime");
    values.day(settlement, "BillingSpecifiedPeriod/StartDateTime").or_else(delivered)
}

fn party(party: &Element) -> InvoiceParty {
    let registration = |scheme| {
        let mut ids = party.all("SpecifiedTaxRegistration/ID").into_iter();
        ids.find(|id| id.attribute("schemeID") == Some(scheme))?.own_text()
    };
    let endpoint = party.find("URIUniversalCommunication/URIID").filter(|id| id.attribute("schemeID") == Some("EM"));
    let name = party.text("Name");
    InvoiceParty {
        trading_name: party
            .text("SpecifiedLegalOrganization/TradingBusinessName")
            .filter(|trading_name| Some(trading_name) != name.as_ref()),
        name,
        vat_id: registration("VA"),
        tax_number: registration("FC").map(PersonalText::contact_detail),
        street: party.paragraphs("PostalTradeAddress/LineOne|LineTwo").map(PersonalText::contact_detail),
        zip: party.text("PostalTradeAddress/PostcodeCode"),
        city: party.text("PostalTradeAddress/CityName"),
        country: party.code("PostalTradeAddress/CountryID"),
        email: party
            .text("DefinedTradeContact/EmailURIUniversalCommunication/URIID")
            .or_else(|| endpoint?.own_text())
            .map(PersonalText::contact_detail),
    }
}

fn vat_line(tax: &Element, values: &ValueReader) -> VatBreakdownRow {
    VatBreakdownRow {
        category: tax.code("CategoryCode"),
        rate: values.percent(tax, RATE),
        net: values.money(tax, "BasisAmount"),
        tax: values.money(tax, "CalculatedAmount"),
        exemption_reason: tax.text("ExemptionReason").or_else(|| tax.text("ExemptionReasonCode")),
    }
}

fn adjustments(settlement: &Element, charges: bool, values: &ValueReader) -> Vec<AllowanceOrCharge> {
    let entries = settlement.all("SpecifiedTradeAllowanceCharge").into_iter();
    entries
        .filter(|entry| is_true(entry.find_or_empty("ChargeIndicator/Indicator|IndicatorString")) == charges)
        .map(|entry| AllowanceOrCharge {
            reason: entry.text("Reason").or_else(|| entry.text("ReasonCode")),
            amount: values.money(entry, "ActualAmount"),
            category: entry.code("CategoryTradeTax/CategoryCode"),
            rate: values.percent(entry.find_or_empty("CategoryTradeTax"), RATE),
        })
        .collect()
}

/// ZUGFeRD lists transport and packing apart, but counts them among the charges.
fn freight(settlement: &Element, values: &ValueReader) -> Vec<AllowanceOrCharge> {
    let entries = settlement.all("SpecifiedLogisticsServiceCharge").into_iter();
    entries
        .map(|entry| AllowanceOrCharge {
            reason: entry.text("Description"),
            amount: values.money(entry, "AppliedAmount"),
            category: entry.code("AppliedTradeTax/CategoryCode"),
            rate: values.percent(entry.find_or_empty("AppliedTradeTax"), RATE),
        })
        .collect()
}

fn discount(terms: &Element, days_until_due: Option<i32>, values: &ValueReader) -> SkontoTerm {
    SkontoTerm {
        days: values.days(terms, "BasisPeriodMeasure").or(days_until_due),
        percent: values.percent(terms, "CalculationPercent"),
        base: values.money(terms, "BasisAmount"),
        amount: values.money(terms, "ActualDiscountAmount"),
    }
}

fn line(line: &Element, values: &ValueReader) -> InvoiceLine {
    let head = line.find_or_empty("AssociatedDocumentLineDocument");
    let price =
        line.find_or_empty("SpecifiedLineTradeAgreement|SpecifiedSupplyChainTradeAgreement/NetPriceProductTradePrice");
    let delivery = line.find_or_empty("SpecifiedLineTradeDelivery|SpecifiedSupplyChainTradeDelivery");
    let settlement = line.find_or_empty("SpecifiedLineTradeSettlement|SpecifiedSupplyChainTradeSettlement");
    let totals = settlement
        .find_or_empty("SpecifiedTradeSettlementLineMonetarySummation|SpecifiedTradeSettlementMonetarySummation");
    InvoiceLine {
        id: head.text("LineID"),
        name: line.text("SpecifiedTradeProduct/Name"),
        description: line.text("SpecifiedTradeProduct/Description").or_else(|| head.text("IncludedNote/Content")),
        quantity: values.number(delivery, "BilledQuantity"),
        unit: delivery.find_or_empty("BilledQuantity").attribute("unitCode").and_then(cleaned),
        price: values.number(price, "ChargeAmount"),
        price_per: values.number(price, "BasisQuantity").filter(|units| *units != Decimal::ONE),
        net: values.money(totals, "LineTotalAmount"),
        category: settlement.code("ApplicableTradeTax/CategoryCode"),
        rate: values.percent(settlement.find_or_empty("ApplicableTradeTax"), RATE),
        service_from: service_from(settlement, delivery, values),
        service_until: values.day(settlement, "BillingSpecifiedPeriod/EndDateTime"),
        allowances: adjustments(settlement, false, values),
        charges: adjustments(settlement, true, values),
        informative: matches!(head.code("LineStatusReasonCode").as_deref(), Some("GROUP" | "INFORMATION")),
    }
}

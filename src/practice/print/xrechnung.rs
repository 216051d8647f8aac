//! An invoice as an XRechnung, in the UN/CEFACT syntax (CII).

use rust_decimal::Decimal;

use crate::practice::database::Database;
use crate::practice::database::document::{Document, Draft, Head, Position, PrintedAddress};
use crate::practice::database::sums::{Sums, total};
use crate::practice::firm;
use crate::practice::moment::Moment;
use crate::practice::reference::{COUNTRIES, GERMANY, PAYMENT_METHODS, UNITS, tax_rules};

const OPENING: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
    <rsm:CrossIndustryInvoice \
    xmlns:rsm=\"urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100\" \
    xmlns:ram=\"urn:un:unece:uncefact:data:standard:ReusableAggregateBusinessInformationEntity:100\" \
    xmlns:udt=\"urn:un:unece:uncefact:data:standard:UnqualifiedDataType:100\">";
const GUIDELINE: &str = "urn:cen.eu:en16931:2017#compliant#urn:xeinkauf.de:kosit:xrechnung_3.0";
const PROCESS: &str = "urn:fdc:peppol.eu:2017:poacc:billing:01:1.0";

pub fn invoice(database: &Database, invoice: &Document) -> String {
    let head = &invoice.head;
    let type_code = match head.document_type.as_str() {
        "AR" | "TR" => "326",
        "SR" => "384",
        "CN" => "381",
        _ => "380",
    };
    let lines: String =
        invoice.positions_as_numbered().into_iter().zip(1..).map(|(row, number)| line(head, row, number)).collect();
    let delivered = date("OccurrenceDateTime", head.delivery_date.unwrap_or(head.date));
    let transaction = [
        lines,
        agreement(database, head),
        group("ApplicableHeaderTradeDelivery", [group("ActualDeliverySupplyChainEvent", [delivered])]),
        settlement(invoice),
    ];
    file(head.number.as_deref(), type_code, head.date, &transaction)
}

pub(super) fn file(number: Option<&str>, type_code: &str, issued: Moment, transaction: &[String]) -> String {
    let context = [
        group("BusinessProcessSpecifiedDocumentContextParameter", [leaf("ID", PROCESS)]),
        group("GuidelineSpecifiedDocumentContextParameter", [leaf("ID", GUIDELINE)]),
    ];
    let identity = [
        optional_leaf("ID", number),
        leaf("TypeCode", type_code),
        date("IssueDateTime", issued),
        group("IncludedNote", [leaf("Content", "Übungsfirma: kein echter Beleg")]),
    ];
    let sections = [
        ("ExchangedDocumentContext", context.concat()),
        ("ExchangedDocument", identity.concat()),
        ("SupplyChainTradeTransaction", transaction.concat()),
    ];
    let body = sections.map(|(name, content)| format!("<rsm:{name}>\n{content}</rsm:{name}>\n")).concat();
    format!("{OPENING}\n{body}</rsm:CrossIndustryInvoice>\n")
}

fn line(head: &Head, position: &Position, number: usize) -> String {
    let (line, net) = (&position.line, position.sums.net);
    let unit = UNITS.iter().find(|unit| Some(unit.0) == line.unity).map_or("C62", |unit| unit.3);
    // The price is net, after the position's discount and never negative: the quantity has the sign.
    let price = net.checked_div(line.quantity).unwrap_or_default().abs().round_dp(8).normalize();
    let quantity = if net < Decimal::ZERO { -line.quantity.abs() } else { line.quantity.abs() };
    let totals = group("SpecifiedTradeSettlementLineMonetarySummation", [amount("LineTotalAmount", net)]);
    group(
        "IncludedSupplyChainTradeLineItem",
        [
            group("AssociatedDocumentLineDocument", [leaf("LineID", number)]),
            group(
                "SpecifiedTradeProduct",
                [optional_leaf("Name", line.name.as_deref()), optional_leaf("Description", line.text.as_deref())],
            ),
            group("SpecifiedLineTradeAgreement", [group("NetPriceProductTradePrice", [leaf("ChargeAmount", price)])]),
            group(
                "SpecifiedLineTradeDelivery",
                [leaf_with_attribute("BilledQuantity", "unitCode", unit, quantity.normalize())],
            ),
            group("SpecifiedLineTradeSettlement", [tax_of("ApplicableTradeTax", head, line.tax_rate), totals]),
        ],
    )
}

fn agreement(database: &Database, head: &Head) -> String {
    let contact = head.contact.and_then(|id| database.contacts.get(&id));
    let reference = contact.and_then(|contact| contact.buyer_reference.as_deref());
    let mailbox =
        |email: &str| group("URIUniversalCommunication", [leaf_with_attribute("URIID", "schemeID", "EM", email)]);
    let registration =
        |scheme, id: &str| group("SpecifiedTaxRegistration", [leaf_with_attribute("ID", "schemeID", scheme, id)]);
    let office = PrintedAddress {
        street: Some(firm::STREET.into()),
        zip: Some(firm::ZIP.into()),
        city: Some(firm::CITY.into()),
        country: Some(GERMANY),
        ..PrintedAddress::default()
    };
    let owner = [
        leaf("PersonName", firm::owner_name()),
        group("TelephoneUniversalCommunication", [leaf("CompleteNumber", firm::PHONE)]),
        group("EmailURIUniversalCommunication", [leaf("URIID", firm::EMAIL)]),
    ];
    let seller = [
        leaf("Name", firm::NAME),
        group("DefinedTradeContact", owner),
        postal_address(&office),
        mailbox(firm::EMAIL),
        database.vat_number.as_deref().map(|id| registration("VA", id)).unwrap_or_default(),
        registration("FC", firm::TAX_NUMBER),
    ];
    let buyer = [
        optional_leaf("Name", head.address.name.clone().or_else(|| Some(contact?.display_name())).as_deref()),
        postal_address(&head.address),
        head.contact.and_then(|id| database.email_of(id)).map(mailbox).unwrap_or_default(),
        contact.and_then(|contact| contact.vat_number.as_deref()).map(|id| registration("VA", id)).unwrap_or_default(),
    ];
    group(
        "ApplicableHeaderTradeAgreement",
        [
            optional_leaf("BuyerReference", reference),
            group("SellerTradeParty", seller),
            group("BuyerTradeParty", buyer),
        ],
    )
}

fn postal_address(address: &PrintedAddress) -> String {
    let country = COUNTRIES.iter().find(|row| Some(row.0) == address.country).map(|row| row.1.to_uppercase());
    group(
        "PostalTradeAddress",
        [
            optional_leaf("PostcodeCode", address.zip.as_deref()),
            optional_leaf("LineOne", address.street.as_deref()),
            optional_leaf("CityName", address.city.as_deref()),
            optional_leaf("CountryID", country.as_deref()),
        ],
    )
}

fn settlement(invoice: &Document) -> String {
    let (head, draft) = (&invoice.head, invoice.to_draft());
    let means = PAYMENT_METHODS.iter().find(|row| Some(row.0) == head.payment_method).map(|row| row.2);
    let account = group("PayeePartyCreditorFinancialAccount", [leaf("IBANID", firm::IBAN)]);
    let period = head.delivery_date.zip(head.delivery_until).map(|(from, until)| {
        group("BillingSpecifiedPeriod", [date("StartDateTime", from), date("EndDateTime", until)])
    });
    let early_payment = if head.early_payment_percent.is_zero() { None } else { head.early_payment_days };
    let early_payment =
        early_payment.map(|days| format!("#SKONTO#TAGE={days}#PROZENT={:.2}#\n", head.early_payment_percent));
    let terms = [
        optional_leaf("Description", early_payment.as_deref()),
        date("DueDateDateTime", invoice.due().unwrap_or(head.date)),
    ];
    group(
        "ApplicableHeaderTradeSettlement",
        [
            leaf("InvoiceCurrencyCode", head.currency()),
            group("SpecifiedTradeSettlementPaymentMeans", [optional_leaf("TypeCode", means), account]),
            draft.sums_by_rate().into_iter().map(|(rate, sums)| tax_breakdown(head, rate, sums)).collect(),
            period.unwrap_or_default(),
            allowances_and_charges(&draft),
            group("SpecifiedTradePaymentTerms", terms),
            summation(invoice, &draft),
        ],
    )
}

fn tax_category(head: &Head, rate: Decimal) -> &'static str {
    match head.tax_rule {
        _ if !rate.is_zero() => "S",
        tax_rules::DOMESTIC => "Z",
        tax_rules::EXPORT => "G",
        tax_rules::INTRA_EU_SUPPLY => "K",
        tax_rules::REVERSE_CHARGE_SALE | tax_rules::EU_SERVICE => "AE",
        _ => "E",
    }
}

fn tax_of(name: &str, head: &Head, rate: Decimal) -> String {
    let category = leaf("CategoryCode", tax_category(head, rate));
    group(name, [leaf("TypeCode", "VAT"), category, amount("RateApplicablePercent", rate)])
}

fn tax_breakdown(head: &Head, rate: Decimal, sums: Sums) -> String {
    let category = tax_category(head, rate);
    let reason = if matches!(category, "S" | "Z") { None } else { tax_rules::find(head.tax_rule).ok() };
    group(
        "ApplicableTradeTax",
        [
            amount("CalculatedAmount", sums.tax),
            leaf("TypeCode", "VAT"),
            optional_leaf("ExemptionReason", reason.map(|rule| rule.name)),
            amount("BasisAmount", sums.net),
            leaf("CategoryCode", category),
            amount("RateApplicablePercent", rate),
        ],
    )
}

fn allowances_and_charges(draft: &Draft) -> String {
    let mut xml = String::new();
    if let Some((discount, shares)) = draft.discount_shares() {
        for (rate, sums) in shares {
            xml += &group(
                "SpecifiedTradeAllowanceCharge",
                [
                    group("ChargeIndicator", [format!("<udt:Indicator>{}</udt:Indicator>\n", discount.is_surcharge)]),
                    amount("ActualAmount", if discount.is_surcharge { sums.net } else { -sums.net }),
                    leaf(
                        "Reason",
                        discount.text.as_deref().unwrap_or(if discount.is_surcharge { "Aufschlag" } else { "Rabatt" }),
                    ),
                    tax_of("CategoryTradeTax", &draft.head, rate),
                ],
            );
        }
    }
    xml
}

/// A final invoice states the whole order, and what was billed before as prepaid.
fn summation(invoice: &Document, draft: &Draft) -> String {
    let whole_order = total(draft.sums_by_rate().values());
    let newest_discount = draft.discount_shares();
    let added_by = |is_surcharge| match &newest_discount {
        Some((discount, shares)) if discount.is_surcharge == is_surcharge => total(shares.values()).net,
        _ => Decimal::ZERO,
    };
    group(
        "SpecifiedTradeSettlementHeaderMonetarySummation",
        [
            amount("LineTotalAmount", whole_order.net - invoice.totals.discounts.net),
            amount("ChargeTotalAmount", added_by(true)),
            amount("AllowanceTotalAmount", -added_by(false)),
            amount("TaxBasisTotalAmount", whole_order.net),
            leaf_with_attribute("TaxTotalAmount", "currencyID", draft.head.currency(), two_decimals(whole_order.tax)),
            amount("GrandTotalAmount", whole_order.gross()),
            amount("TotalPrepaidAmount", total(draft.head.billed_before.values()).gross()),
            amount("DuePayableAmount", invoice.totals.own.gross()),
        ],
    )
}

pub(super) fn group<const N: usize>(name: &str, children: [String; N]) -> String {
    format!("<ram:{name}>\n{}</ram:{name}>\n", children.concat())
}

pub(super) fn leaf(name: &str, value: impl ToString) -> String {
    format!("<ram:{name}>{}</ram:{name}>\n", escaped(&value.to_string()))
}

pub(super) fn leaf_with_attribute(name: &str, attribute: &str, qualifier: &str, value: impl ToString) -> String {
    format!("<ram:{name} {attribute}=\"{}\">{}</ram:{name}>\n", escaped(qualifier), escaped(&value.to_string()))
}

fn optional_leaf(name: &str, text: Option<&str>) -> String {
    text.map(|text| leaf(name, text)).unwrap_or_default()
}

pub(super) fn amount(name: &str, value: Decimal) -> String {
    leaf(name, two_decimals(value))
}

pub(super) fn two_decimals(value: Decimal) -> String {
    // Normalizing takes the sign off a negated zero.
    format!("{:.2}", value.normalize())
}

pub(super) fn date(name: &str, moment: Moment) -> String {
    let digits = moment.day().strftime("%Y%m%d");
    group(name, [format!("<udt:DateTimeString format=\"102\">{digits}</udt:DateTimeString>\n")])
}

/// XML has no way to write most control characters, so they are left out.
pub(super) fn escaped(text: &str) -> String {
    let allowed = |letter: &char| matches!(letter, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
    html_escape::encode_double_quoted_attribute(&text.chars().filter(allowed).collect::<String>()).into_owned()
}

//! A supplier's bill as a PDF, which holds its XML if it is an e-invoice.

use jiff::civil::Date;

use super::letter::{self, money, percent};
use super::pdf;
use super::xrechnung::{self, amount, date, group, leaf, leaf_with_attribute, two_decimals};
use crate::practice::firm;
use crate::practice::moment::Moment;
use crate::practice::supplier_bill::SupplierBill;

pub fn pdf(bill: &SupplierBill, month: Date) -> Vec<u8> {
    let details = [
        ("Rechnungsnummer", bill.number(month)),
        ("Rechnungsdatum", bill.date(month).strftime("%d.%m.%Y").to_string()),
    ];
    let lines = bill.rows().map(|(name, _, sums)| (name.to_owned(), sums.net));
    let taxed = bill.rows().filter(|(_, rate, _)| !rate.is_zero());
    let taxes = taxed.map(|(_, rate, sums)| (format!("Umsatzsteuer {}", percent(rate)), sums.tax));
    let rows = lines.chain(taxes).chain([("Gesamtbetrag".to_owned(), bill.total().gross())]);
    let rows: Vec<_> = rows.map(|(text, amount)| (text, money(amount, bill.currency))).collect();
    let xml = bill.is_e_invoice.then(|| xml(bill, month));
    pdf::file(&letter::bill(bill.seller, &details, &rows, bill.remark), xml.as_deref())
}

fn xml(bill: &SupplierBill, month: Date) -> String {
    let (issued, total) = (Moment::midnight(bill.date(month)), bill.total());
    let tax =
        |rate| [leaf("TypeCode", "VAT"), leaf("CategoryCode", "S"), amount("RateApplicablePercent", rate)].concat();
    let lines = bill.rows().zip(1..).map(|((name, rate, sums), number)| {
        let totals = group("SpecifiedTradeSettlementLineMonetarySummation", [amount("LineTotalAmount", sums.net)]);
        let price = group("NetPriceProductTradePrice", [amount("ChargeAmount", sums.net)]);
        let parts = [
            group("AssociatedDocumentLineDocument", [leaf("LineID", number)]),
            group("SpecifiedTradeProduct", [leaf("Name", name)]),
            group("SpecifiedLineTradeAgreement", [price]),
            group("SpecifiedLineTradeDelivery", [leaf_with_attribute("BilledQuantity", "unitCode", "C62", 1)]),
            group("SpecifiedLineTradeSettlement", [group("ApplicableTradeTax", [tax(rate)]), totals]),
        ];
        group("IncludedSupplyChainTradeLineItem", parts)
    });
    let party =
        |role, name: &str| group(role, [leaf("Name", name), group("PostalTradeAddress", [leaf("CountryID", "DE")])]);
    let breakdown = bill.rows().map(|(_, rate, sums)| {
        group("ApplicableTradeTax", [amount("CalculatedAmount", sums.tax), amount("BasisAmount", sums.net), tax(rate)])
    });
    let totals = [
        amount("LineTotalAmount", total.net),
        amount("TaxBasisTotalAmount", total.net),
        leaf_with_attribute("TaxTotalAmount", "currencyID", bill.currency, two_decimals(total.tax)),
        amount("GrandTotalAmount", total.gross()),
        amount("DuePayableAmount", total.gross()),
    ];
    let settlement = [
        leaf("InvoiceCurrencyCode", bill.currency),
        breakdown.collect(),
        group("SpecifiedTradeSettlementHeaderMonetarySummation", totals),
    ];
    let delivery = group("ActualDeliverySupplyChainEvent", [date("OccurrenceDateTime", issued)]);
    let parties = [party("SellerTradeParty", bill.seller), party("BuyerTradeParty", firm::NAME)];
    let transaction = [
        lines.collect(),
        group("ApplicableHeaderTradeAgreement", parties),
        group("ApplicableHeaderTradeDelivery", [delivery]),
        group("ApplicableHeaderTradeSettlement", settlement),
    ];
    xrechnung::file(Some(&bill.number(month)), "380", issued, &transaction)
}

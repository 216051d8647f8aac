//! Sums the journal's VAT postings by line, by customer and by country.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use crate::books::reports::journal::{Journal, PostingEvent, PostingOrigin, PostingSubject};
use crate::books::reports::vat_rules::form::{
    ONE_STOP_SHOP, VatFigures, VatLines, VatPlacement, is_input_tax, totals_by,
};
use crate::books::reports::{Ledger, Parties, Remarks};
use crate::books::vat_id::is_from_other_eu_state;
use crate::books::{Day, Money, Period, TaxRule};

/// What one posting adds to one line.
pub struct VatItem<'a> {
    pub line: &'static str,
    rate: Option<Decimal>,
    pub origin: PostingOrigin<'a>,
    pub day: Day,
    pub figures: VatFigures,
}

/// Whether the return depends on the countries or VAT ids of customers or suppliers.
pub fn needs_parties(ledger: &Ledger) -> bool {
    ledger.entries().filter_map(|entry| entry.rule).any(|rule| {
        rule.needs_customer_vat_id() || rule.is_one_stop_shop() || rule == TaxRule::REVERSE_CHARGE_NOT_DEDUCTED
    })
}

pub fn items<'a>(journal: &Journal<'a>) -> impl Iterator<Item = VatItem<'a>> {
    journal.postings_of(PostingEvent::Tax).filter_map(|posting| match posting.subject {
        PostingSubject::VatReturnLine(VatPlacement { line, rate }, figures) => {
            Some(VatItem { line, rate, origin: posting.origin()?, day: posting.day, figures })
        }
        _ => None,
    })
}

/// The lines for a period. One Stop Shop sales are left out, because they have a return of their own.
pub fn lines(journal: &Journal, period: Period) -> VatLines {
    let in_period = items(journal).filter(|item| item.line != ONE_STOP_SHOP && period.contains(Some(item.day)));
    totals_by(in_period.map(|item| (item.line, item.figures)))
}

/// Returns the tax that is owed, and the input tax.
pub fn totals(lines: &VatLines) -> (Money, Money) {
    let total = |is_input: bool| {
        lines.iter().filter(|(line, _)| is_input_tax(line) == is_input).filter_map(|(_, figures)| figures.tax).sum()
    };
    (total(false), total(true))
}

/// Lines 41 and 21 by the customer's VAT id, as the EU sales list (Zusammenfassende Meldung) wants them.
pub fn eu_sales<'a>(
    journal: &Journal,
    parties: &'a Parties,
    remarks: &mut Remarks,
) -> BTreeMap<(Option<&'a str>, &'static str), VatFigures> {
    totals_by(items(journal).filter(|item| matches!(item.line, "41" | "21")).map(|item| {
        let vat_id = parties.vat_id(item.origin.source);
        if vat_id.is_none() {
            remarks.add_note(item.origin.source, "Its customer has no VAT id, which the EU sales list needs.");
        } else if !vat_id.is_some_and(is_from_other_eu_state) {
            let note = "Its customer's VAT id is not a valid one from another EU state, which the EU sales list needs.";
            remarks.add_note(item.origin.source, note);
        }
        ((vat_id, item.line), item.figures)
    }))
}

/// The One Stop Shop sales by country and rate.
pub fn one_stop_shop<'a>(
    journal: &Journal<'a>,
    parties: &'a Parties,
) -> BTreeMap<(Option<&'a str>, Option<Decimal>), VatFigures> {
    totals_by(items(journal).filter(|item| item.line == ONE_STOP_SHOP).map(|item| {
        let source = item.origin.source;
        ((source.delivery_country.as_deref().or_else(|| parties.country(source)), item.rate), item.figures)
    }))
}

/// Adds the warnings that a reader of the lines needs.
pub fn add_remarks(journal: &Journal, period: Period, small_business: bool, remarks: &mut Remarks) {
    if small_business {
        for item in items(journal).filter(|item| is_input_tax(item.line)) {
            let cause = "Its input tax is deducted here, but the account is a small business (§19 UStG) now. If it was \
                         one then, `payable` is too low by that.";
            remarks.add_gap(item.origin.document, cause);
        }
    }
    let lines = lines(journal, period);
    let cautions = [
        (
            lines.contains_key("87"),
            "Line 87 is meant for photovoltaic systems. Other sales at 0 % need a tax rule of their own.",
        ),
        (lines.contains_key("35"), "Line 35 holds sales at rates other than 19, 7 and 0 %."),
        (small_business, "A small business (§19 UStG) still owes lines 46 and 84."),
        (
            period.to.is_some_and(|to| to == to.last_of_year()),
            "A special prepayment (Sondervorauszahlung, line 39) is not deducted from `payable`.",
        ),
    ];
    for (_, caution) in cautions.into_iter().filter(|(applies, _)| *applies) {
        remarks.add_general_note(caution);
    }
}

//! Which drafts may be saved, and which are likely there already.

use super::{pricing, printed};
use crate::books::{
    Country, Day, Document, DocumentKind, DocumentType, FullDocument, Money, Period, PrintLanguage, ReferenceId, Status,
};

/// Amounts must stay below this, or sevDesk's own figures could not be read back.
pub const MAX_AMOUNT: i64 = 1_000_000_000;
/// This is less than a week, so that weekly billing is not taken for a mistake.
const MAX_DAYS_BETWEEN_DUPLICATES: i32 = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AccountRefusal {
    OldBookkeepingSystem,
    NotGermanOrNotInEuros,
}

/// Whether we know the tax data that this account's documents carry.
pub fn check_account(system_version: &str, currency: &str, country: Option<ReferenceId>) -> Result<(), AccountRefusal> {
    if system_version != "2.0" {
        Err(AccountRefusal::OldBookkeepingSystem)
    } else if currency != "EUR" || country.is_some_and(|country| country != Country::GERMANY) {
        Err(AccountRefusal::NotGermanOrNotInEuros)
    } else {
        Ok(())
    }
}

/// A new draft with the default subject, service day and tax rule.
pub fn new_draft(kind: DocumentKind, r#type: DocumentType, day: Day, small_business: bool) -> Document {
    Document {
        service_from: if kind == DocumentKind::Order { None } else { Some(day) },
        header: Some(printed::subject(r#type, PrintLanguage::German).to_owned()),
        tax_rule: Some(pricing::default_rule(r#type, small_business)),
        ..Document::blank(kind, r#type, day)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AmountRefusal {
    NoPositions,
    Negative,
    TooLarge,
}

/// sevDesk would save a draft with such amounts without an error, and refuse it only when it is finalized.
pub fn check_amounts(draft: &FullDocument) -> Result<(), AmountRefusal> {
    let gross = draft.document.sums_in_own_currency().gross;
    if draft.positions.is_empty() {
        Err(AmountRefusal::NoPositions)
    } else if gross < Money::ZERO {
        Err(AmountRefusal::Negative)
    } else if is_too_large(gross) {
        Err(AmountRefusal::TooLarge)
    } else {
        Ok(())
    }
}

pub fn is_too_large(amount: Money) -> bool {
    amount.abs().decimal() >= MAX_AMOUNT.into()
}

/// Why the amounts of a draft must stay as they are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FixedAmountsReason {
    Reminder,
    FinalInvoice,
    PositionDiscountAsAmount,
}

/// Changing one amount sends all positions anew, so each must be one that we can send whole.
pub fn check_amounts_can_change(draft: &FullDocument) -> Result<(), FixedAmountsReason> {
    match draft.document.r#type {
        DocumentType::Reminder => Err(FixedAmountsReason::Reminder),
        DocumentType::Final => Err(FixedAmountsReason::FinalInvoice),
        _ if draft.positions.iter().any(|position| position.discount_amount.is_some()) => {
            Err(FixedAmountsReason::PositionDiscountAsAmount)
        }
        _ => Ok(()),
    }
}

/// The days on which a document of the same contact and type could be a duplicate.
pub fn duplicate_period(draft: &Document) -> Period {
    let around = |days| draft.day.map(|day| day.plus_days(days));
    Period { from: around(-MAX_DAYS_BETWEEN_DUPLICATES), to: around(MAX_DAYS_BETWEEN_DUPLICATES) }
}

/// The same total suggests a duplicate, unless different references or service dates that were set on purpose show two
/// jobs.
pub fn looks_like_duplicate(new: &Document, other: &Document) -> bool {
    let references_differ =
        new.reference_text.as_ref().zip(other.reference_text.as_ref()).is_some_and(|(one, other)| one != other);
    let names_service_day = new.service_from.is_some() && new.service_from != new.day;
    let is_other_job = references_differ || (names_service_day && new.service_from != other.service_from);
    new.sums_in_own_currency().gross == other.sums_in_own_currency().gross
        && !matches!(other.status, Status::Cancelled | Status::Rejected)
        && !is_other_job
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::DocumentType::*;
    use crate::books::sales::examples::{changed, contents, document, in_dollars, june};

    #[test]
    fn a_draft_has_positions_and_a_total_that_sevdesk_can_finalize() {
        for (lines, expected) in [
            (&[("0", 0)][..], Ok(())),
            (&[("999999999.99", 0)], Ok(())),
            (&[("1000000000", 0)], Err(AmountRefusal::TooLarge)),
            (&[("1", 0), ("-1.01", 0)], Err(AmountRefusal::Negative)),
            (&[], Err(AmountRefusal::NoPositions)),
        ] {
            assert_eq!(check_amounts(&contents(Invoice, Status::Draft, lines)), expected, "{lines:?}");
        }
    }

    #[test]
    fn amounts_change_only_where_every_position_can_be_sent_again() {
        let draft = |r#type| contents(r#type, Status::Draft, &[("100", 19)]);
        let foreign = changed(draft(Invoice), |copy| copy.document = in_dollars(copy.document.clone()));
        let reduced = changed(draft(Invoice), |copy| copy.positions[0].discount_amount = Some(5.into()));
        for (draft, expected) in [
            (draft(Advance), Ok(())),
            (draft(Reminder), Err(FixedAmountsReason::Reminder)),
            (draft(Final), Err(FixedAmountsReason::FinalInvoice)),
            (foreign, Ok(())),
            (reduced, Err(FixedAmountsReason::PositionDiscountAsAmount)),
        ] {
            assert_eq!(check_amounts_can_change(&draft), expected);
        }
    }

    #[test]
    fn the_same_total_is_a_duplicate_unless_something_tells_the_jobs_apart() {
        let job = |status, gross, reference: Option<&str>, service_day| Document {
            reference_text: reference.map(str::to_owned),
            service_from: Some(june(service_day)),
            ..document(Invoice, status, gross)
        };
        let earlier = job(Status::Open, "119", Some("A"), 1);
        for (gross, reference, service_day, expected) in [
            ("119", None, 10, true),
            ("119", Some("A"), 1, true),
            ("119.01", None, 10, false),
            ("119", Some("B"), 10, false),
            ("119", None, 2, false),
        ] {
            assert_eq!(looks_like_duplicate(&job(Status::Draft, gross, reference, service_day), &earlier), expected);
        }
        assert!(!looks_like_duplicate(&earlier, &job(Status::Cancelled, "119", Some("A"), 1)));
        assert_eq!(duplicate_period(&earlier), Period::between(june(5), june(15)));
    }

    #[test]
    fn documents_are_written_only_in_german_euro_books_on_system_2() {
        for (version, currency, country, expected) in [
            ("2.0", "EUR", Some(1), Ok(())),
            ("2.0", "EUR", None, Ok(())),
            ("1.0", "EUR", Some(1), Err(AccountRefusal::OldBookkeepingSystem)),
            ("2.0", "CHF", Some(1), Err(AccountRefusal::NotGermanOrNotInEuros)),
            ("2.0", "EUR", Some(3), Err(AccountRefusal::NotGermanOrNotInEuros)),
        ] {
            assert_eq!(check_account(version, currency, country.map(ReferenceId)), expected);
        }
    }
}

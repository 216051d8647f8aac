//! Makes a new invoice like an earlier one.

use crate::books::{Day, Discount, Document, DocumentType, FullDocument, Position, Status, TaxRule, text};

const MONTHS: [[&str; 2]; 12] = [
    ["januar", "january"],
    ["februar", "february"],
    ["maerz", "march"],
    ["april", "april"],
    ["mai", "may"],
    ["juni", "june"],
    ["juli", "july"],
    ["august", "august"],
    ["september", "september"],
    ["oktober", "october"],
    ["november", "november"],
    ["dezember", "december"],
];
const MAX_MONTHS_IN_PERIOD: i32 = 36;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CopyRefusal {
    /// The other types belong to an order or to another invoice.
    NoOrdinaryInvoice,
    PositionDiscountAsAmount,
}

/// How the days of the service were chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ServiceMove {
    FollowingPeriod,
    WithTheDate,
    /// The service lay before the invoice's day, and nothing shows a rhythm, so it keeps that distance.
    SameDistance,
    /// The invoice was cancelled, so its copy bills the same service.
    Kept,
}

/// Returns a draft dated `day`, without the address, and without anything that happened to the original later.
pub fn copy(original: &FullDocument, day: Day) -> Result<(FullDocument, ServiceMove), CopyRefusal> {
    let source = original.document.clone();
    if source.r#type != DocumentType::Invoice {
        return Err(CopyRefusal::NoOrdinaryInvoice);
    }
    if original.positions.iter().any(|position| position.discount_amount.is_some()) {
        return Err(CopyRefusal::PositionDiscountAsAmount);
    }
    let (service_from, service_until, service_move) = moved_service(&source, day);
    let document = Document {
        service_from: Some(service_from),
        service_until,
        due: source.days_to_pay().map(|days| day.plus_days(days)),
        header: source.header.map(|header| without_number(&header, source.number.as_deref())),
        party: source.party,
        foreign: source.foreign,
        prices_are_net: source.prices_are_net,
        skonto: source.skonto,
        tax_rule: source.tax_rule,
        // The note on a One Stop Shop invoice has to name the country.
        tax_text: source.tax_text.filter(|_| !source.tax_rule.is_some_and(TaxRule::is_one_stop_shop)),
        cost_centre: source.cost_centre,
        delivery_country: source.delivery_country,
        head_text: source.head_text,
        foot_text: source.foot_text,
        reference_text: source.reference_text,
        ..Document::blank(source.kind, source.r#type, day)
    };
    let positions = original.positions.iter().map(|position| Position { id: None, ..position.clone() }).collect();
    // Only the newest discount counts.
    let discounts = Vec::from_iter(original.discounts.last().map(|newest| Discount { id: None, ..newest.clone() }));
    Ok((FullDocument { document, positions, discounts, units: original.units.clone() }, service_move))
}

fn moved_service(source: &Document, day: Day) -> (Day, Option<Day>, ServiceMove) {
    let Some((from, issued)) = source.service_from.zip(source.day) else {
        return (day, None, ServiceMove::WithTheDate);
    };
    let until = source.service_until;
    if source.status == Status::Cancelled {
        return (from, until, ServiceMove::Kept);
    }
    if let Some((first, last)) = until.and_then(|until| following_period(from, until)) {
        return (first, Some(last), ServiceMove::FollowingPeriod);
    }
    let moved = |old: Day| old.plus_days(day.days_since(issued));
    let is_default = from == issued && until.is_none();
    (moved(from), until.map(moved), if is_default { ServiceMove::WithTheDate } else { ServiceMove::SameDistance })
}

/// The period of the same length that follows one of whole months or whole weeks.
fn following_period(from: Day, until: Day) -> Option<(Day, Day)> {
    let (first, days) = (until.plus_days(1), until.days_since(from) + 1);
    match (1..=MAX_MONTHS_IN_PERIOD).find(|months| from.plus_months(*months) == first) {
        Some(months) => Some((first, from.plus_months(2 * months).plus_days(-1))),
        None => (days > 0 && days % 7 == 0).then(|| (first, until.plus_days(days))),
    }
}

/// sevDesk's web app writes the number into the subject, as in "Rechnung Nr. RE-1042".
fn without_number(header: &str, number: Option<&str>) -> String {
    let Some((before, after)) = number.and_then(|number| header.split_once(number)) else { return header.to_owned() };
    if before.ends_with(char::is_alphanumeric) || after.starts_with(char::is_alphanumeric) {
        return header.to_owned();
    }
    let before = before.trim_end();
    let label = ["Nr.", "Nr", "No.", "no.", "Nummer", "#"].into_iter().find_map(|label| before.strip_suffix(label));
    let rest = format!("{}{after}", label.unwrap_or(before).trim_end_matches([' ', '-']));
    Some(rest.trim().to_owned()).filter(|rest| !rest.is_empty()).unwrap_or_else(|| "Rechnung".to_owned())
}

/// Whether a text of the copy still names the original's number, or a month that it billed and the copy does not.
pub fn has_outdated_text(copy: &FullDocument, original: &Document) -> bool {
    let new = &copy.document;
    let heads = [&new.header, &new.head_text, &new.foot_text, &new.reference_text];
    let texts = heads.into_iter().chain(copy.positions.iter().flat_map(|position| [&position.name, &position.text]));
    let days = |document: &Document| [document.service_from, document.service_until, document.day];
    let still_fits = |old: &Day| days(new)[..2].iter().flatten().any(|day| day.month() == old.month());
    let outdated: Vec<Day> = days(original).into_iter().flatten().filter(|old| !still_fits(old)).collect();
    texts.flatten().any(|printed| {
        original.number.as_ref().is_some_and(|number| printed.contains(number))
            || outdated.iter().any(|day| names_month(printed, *day))
    })
}

fn names_month(printed: &str, day: Day) -> bool {
    let (folded, date) = (text::folded(printed), day.date());
    let names = MONTHS[usize::from(date.month().unsigned_abs()) - 1].map(text::folded);
    folded.split(|c: char| !c.is_alphabetic()).any(|word| names.iter().any(|name| name == word))
        || ["%m.%Y", "%m/%Y", "%Y-%m", "%m/%y"].iter().any(|form| printed.contains(&date.strftime(form).to_string()))
}

#[cfg(test)]
mod tests {
    use super::ServiceMove::*;
    use super::*;
    use crate::books::sales::examples::{changed, contents, june};

    fn day(text: &str) -> Day {
        format!("2026-{text}").parse().expect("a day")
    }

    /// It is dated 10 June.
    fn original() -> FullDocument {
        contents(DocumentType::Invoice, Status::Paid, &[("100", 19)])
    }

    #[test]
    fn the_service_moves_on() {
        for (status, from, until, expected) in [
            (Status::Paid, "05-01", Some("05-31"), ("06-01", Some("06-30"), FollowingPeriod)),
            (Status::Paid, "01-01", Some("01-31"), ("02-01", Some("02-28"), FollowingPeriod)),
            (Status::Paid, "02-01", Some("02-28"), ("03-01", Some("03-31"), FollowingPeriod)),
            (Status::Paid, "04-01", Some("06-30"), ("07-01", Some("09-30"), FollowingPeriod)),
            (Status::Paid, "05-15", Some("06-14"), ("06-15", Some("07-14"), FollowingPeriod)),
            (Status::Paid, "06-01", Some("06-14"), ("06-15", Some("06-28"), FollowingPeriod)),
            (Status::Paid, "06-10", None, ("07-10", None, WithTheDate)),
            (Status::Paid, "06-03", Some("06-05"), ("07-03", Some("07-05"), SameDistance)),
            (Status::Cancelled, "05-01", Some("05-31"), ("05-01", Some("05-31"), Kept)),
        ] {
            let mut original = original();
            let source = &mut original.document;
            (source.status, source.service_from, source.service_until) = (status, Some(day(from)), until.map(day));
            let (FullDocument { document, .. }, how) = copy(&original, day("07-10")).expect("a copy");
            let (first, last, expected_how) = expected;
            assert_eq!(
                (document.service_from, document.service_until, how),
                (Some(day(first)), last.map(day), expected_how)
            );
        }
    }

    #[test]
    fn the_subject_loses_the_old_number() {
        for (header, expected) in [
            ("Rechnung Nr. RE-1042", "Rechnung"),
            ("Rechnung-Nr. RE-1042", "Rechnung"),
            ("Invoice No. RE-1042 for hosting", "Invoice for hosting"),
            ("RE-1042", "Rechnung"),
            ("Zu RE-10420", "Zu RE-10420"),
            ("Wartung", "Wartung"),
        ] {
            assert_eq!(without_number(header, Some("RE-1042")), expected);
        }
    }

    #[test]
    fn texts_that_name_the_old_month_or_number_are_noticed() {
        let original = changed(original(), |it| {
            it.document.number = Some("RE-1042".to_owned());
            (it.document.service_from, it.document.service_until) = (Some(day("05-01")), Some(day("05-31")));
        });
        for (name, expected) in [
            ("Pflege Mai", true),
            ("Pflege 05/2026", true),
            ("Zu RE-1042", true),
            ("Pflege Juni", false),
            ("E-Mail", false),
        ] {
            let (mut draft, _) = copy(&original, june(30)).expect("a copy");
            draft.positions[0].name = Some(name.to_owned());
            assert_eq!(has_outdated_text(&draft, &original.document), expected, "{name}");
        }
    }

    #[test]
    fn only_what_can_be_sent_again_is_copied() {
        let advance = changed(original(), |it| it.document.r#type = DocumentType::Advance);
        let reduced = changed(original(), |it| it.positions[0].discount_amount = Some(5.into()));
        assert_eq!(copy(&advance, june(10)).err(), Some(CopyRefusal::NoOrdinaryInvoice));
        assert_eq!(copy(&reduced, june(10)).err(), Some(CopyRefusal::PositionDiscountAsAmount));
    }
}

//! Documents that seem to be in the books twice.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::finding::{Finding, fix_for_wrong_document};
use super::inputs::{is_cancelled_or_cancellation, party_key};
use super::kind::CheckKind;
use crate::books::voucher::own_number;
use crate::books::{Document, DocumentKind, Period, Status, text};

/// The instalments of a subscription lie at least this far apart.
const MIN_DAYS_BETWEEN_INSTALMENTS: i32 = 25;
const MAX_DUPLICATES_NAMED: usize = 10;

/// Documents are duplicates if they have the same number, or the same party, day and amount.
pub fn find(claims: &[&Document], period: Period) -> Vec<Finding> {
    let (mut by_number, mut by_amount) = (BTreeMap::<_, Vec<&Document>>::new(), BTreeMap::<_, Vec<&Document>>::new());
    let number_of = |document: &Document| {
        document.number.as_deref().map(text::folded_alphanumerics).filter(|number| !number.is_empty())
    };
    let in_period = claims.iter().filter(|document| period.contains(document.day));
    let numbers_in_period: HashSet<String> = in_period.filter_map(|document| number_of(document)).collect();
    for document in claims.iter().copied().filter(|document| !is_cancelled_or_cancellation(document)) {
        let is_voucher = document.kind == DocumentKind::Voucher;
        let number = number_of(document).filter(|number| numbers_in_period.contains(number));
        // One of the duplicates must lie in the period, which spares us from sorting the documents of all years.
        let may_matter = number.is_some() || period.contains(document.day);
        if !may_matter || (!is_voucher && document.status == Status::Draft) {
            continue;
        }
        let (party, kind) = (party_key(document), (document.kind, document.brings_money_in()));
        if let Some(number) = number {
            // Our own numbers are unique among all customers, but a voucher's number is unique only for its supplier.
            let issuer = if is_voucher { party.clone() } else { None };
            by_number.entry((kind, issuer, number)).or_default().push(document);
        }
        if party.is_some() && !document.sums.gross.is_zero() {
            let service =
                (!is_voucher).then_some((document.service_from, document.service_until, &document.reference_text));
            by_amount
                .entry((kind, party, document.day, document.sums_in_own_currency().gross, service))
                .or_default()
                .push(document);
        }
    }

    let numbered =
        by_number.into_values().flat_map(without_instalments).map(|duplicates| (duplicates, "the same number"));
    // Each voucher that was made from a transaction has its own share of real money.
    by_amount.retain(|_, alike| alike.iter().any(|document| own_number::transaction_of(document).is_none()));
    let priced = by_amount.into_values().map(|duplicates| (duplicates, "the same party, day and amount"));
    let mut named = BTreeSet::new();
    let mut findings = Vec::new();
    for (mut duplicates, likeness) in numbered.chain(priced) {
        let is_new = duplicates.iter().any(|duplicate| !named.contains(&duplicate.key()));
        if duplicates.len() > 1 && is_new && duplicates.iter().any(|duplicate| period.contains(duplicate.day)) {
            named.extend(duplicates.iter().map(|duplicate| duplicate.key()));
            // The finding advises taking back the last duplicate, so the one for which that is easiest is sorted last.
            duplicates.sort_by_key(|duplicate| {
                (duplicate.status == Status::Draft, duplicate.status == Status::Open, duplicate.id)
            });
            let problem = format!("{} {}s have {likeness}.", duplicates.len(), duplicates[0].kind.noun());
            let fix = fix_for_wrong_document(duplicates[duplicates.len() - 1]);
            findings.push(Finding::new(
                CheckKind::Duplicate,
                problem,
                &duplicates[duplicates.len().saturating_sub(MAX_DUPLICATES_NAMED)..],
                fix,
            ));
        }
    }
    findings
}

/// Splits documents with one number into groups of duplicates. A subscription can carry the same contract number or
/// word month after month, and then only vouchers that lie close together are duplicates.
fn without_instalments(mut same_number: Vec<&Document>) -> Vec<Vec<&Document>> {
    same_number.sort_by_key(|document| document.day);
    let lie_close = |earlier: &&Document, later: &&Document| {
        earlier
            .day
            .zip(later.day)
            .is_none_or(|(earlier, later)| later.days_since(earlier) < MIN_DAYS_BETWEEN_INSTALMENTS)
    };
    let runs: Vec<Vec<&Document>> = same_number.chunk_by(lie_close).map(<[_]>::to_vec).collect();
    let first = same_number[0];
    let is_a_word = first.number.as_ref().is_some_and(|number| !number.contains(|c: char| c.is_ascii_digit()));
    match first.kind {
        DocumentKind::Voucher if is_a_word => {
            // People enter a word such as "Porto" as the number of many vouchers, so amount and day must match too.
            same_number.sort_by_key(|voucher| (voucher.sums.gross, voucher.day));
            let are_duplicates =
                |one: &&Document, other: &&Document| one.sums.gross == other.sums.gross && one.day == other.day;
            same_number.chunk_by(are_duplicates).map(<[_]>::to_vec).collect()
        }
        DocumentKind::Voucher if runs.len() > 2 => runs,
        _ => vec![same_number],
    }
}

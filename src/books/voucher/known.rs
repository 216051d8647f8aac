//! Searches the existing vouchers for duplicates, and for a supplier's previous voucher.

use std::collections::HashMap;

use super::own_number;
use crate::books::names::{self, Name};
use crate::books::{Contact, Day, Document, DocumentId, DocumentType, Money, Party, Period, Status, Sums, text};

/// A shorter number turns up in file names by chance.
const MIN_NUMBER_LENGTH_IN_FILE_NAME: usize = 6;

/// Fewer digits occur in too many numbers, and more may have a hyphen between them in another spelling.
const MAX_TELLING_DIGITS: usize = 3;

pub struct KnownVouchers {
    pub all: Vec<Document>,
    /// The vouchers by the SHA-256 of their receipt files, where sevDesk gives it.
    by_file_hash: HashMap<Box<str>, DocumentId>,
    /// Some vouchers could not be read, so finding no duplicate proves nothing.
    pub has_gaps: bool,
}

impl KnownVouchers {
    /// Takes each voucher with the hash of its file, and leaves out the templates.
    pub fn of(vouchers: impl IntoIterator<Item = (Document, Option<Box<str>>)>) -> Self {
        let mut known = Self { all: Vec::new(), by_file_hash: HashMap::new(), has_gaps: false };
        for (voucher, file_hash) in vouchers.into_iter().filter(|(voucher, _)| voucher.r#type != DocumentType::Template)
        {
            known.has_gaps |= voucher.has_unknown_code();
            known.by_file_hash.extend(file_hash.map(|hash| (hash, voucher.id)));
            known.all.push(voucher);
        }
        known
    }

    /// The period starts with the year before `day`, so that the steps of a batch can share their lists.
    pub fn period_around(day: Option<Day>, today: Day) -> Period {
        let from = day.map_or(today, |day| day.min(today)).first_of_year().plus_days(-1).first_of_year();
        Period { from: Some(from), to: None }
    }

    pub fn with_id(&self, id: DocumentId) -> Option<&Document> {
        self.all.iter().find(|voucher| voucher.id == id)
    }

    pub fn with_file(&self, sha256: &str) -> Option<&Document> {
        self.with_id(*self.by_file_hash.get(sha256)?)
    }

    fn others<'a>(&'a self, voucher: &Document) -> impl Iterator<Item = &'a Document> + use<'a> {
        let id = voucher.id;
        self.all.iter().filter(move |other| other.id != id)
    }

    /// A voucher for the same bill that was entered before.
    pub fn duplicate_of(&self, voucher: &Document) -> Option<&Document> {
        self.others(voucher).find(|other| voucher.is_duplicate_of(other))
    }

    /// A voucher with the same amount, and the same day or number, from any supplier.
    pub fn possible_duplicate_of(&self, voucher: &Document) -> Option<&Document> {
        self.others(voucher).find(|other| {
            let has_amount = other.has_total_in_any_currency(voucher.sums_in_own_currency().gross);
            other.has_amount_and_day_of(voucher) || (has_amount && other.has_number(voucher.number.as_deref()))
        })
    }

    /// An unpaid voucher of the same supplier over the same amount, which the same payment would settle. One that
    /// was made for another transaction is none.
    pub fn unpaid_twin_of(&self, voucher: &Document) -> Option<&Document> {
        self.others(voucher).filter(|other| own_number::transaction_of(other).is_none()).find(|other| {
            (other.payable_amount(), other.brings_money_in()) == (voucher.sums.gross.abs(), voucher.brings_money_in())
                && other.party.is_same_as(&voucher.party)
        })
    }

    /// Only finished vouchers count, because a draft may hold our own guess.
    pub fn latest_from_same_supplier(&self, voucher: &Document) -> Option<&Document> {
        let finished = self.all.iter().filter(|other| other.status != Status::Draft && other.r#type == voucher.r#type);
        finished.filter(|other| other.party.is_same_as(&voucher.party)).max_by_key(|other| (other.day, other.id))
    }

    /// The draft that saving `expected` made, for when sevDesk's reply is lost.
    pub fn new_draft_like(&self, expected: &Document, there_before: &[DocumentId]) -> Option<&Document> {
        self.all.iter().find(|other| {
            !there_before.contains(&other.id)
                && other.status == Status::Draft
                && other.has_amount_and_day_of(expected)
                && other.party.is_same_as(&expected.party)
        })
    }

    pub fn with_supplier_and_number(&self, supplier: &Party, number: Option<&str>) -> Option<&Document> {
        self.all.iter().find(|voucher| voucher.has_number(number) && voucher.party.is_same_as(supplier))
    }

    pub fn with_number_in_file_name(&self, file_name: &str) -> Option<&Document> {
        let name = text::folded_alphanumerics(file_name);
        let is_in_name = |number: String| {
            // A match that more digits follow is the start of another number.
            let mut after = name.match_indices(&number).map(|(start, _)| &name[start + number.len()..]);
            number.len() >= MIN_NUMBER_LENGTH_IN_FILE_NAME
                && after.any(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
        };
        self.all
            .iter()
            .find(|voucher| voucher.number.as_deref().map(text::folded_alphanumerics).is_some_and(is_in_name))
    }
}

/// The part of a voucher's number that its other spellings most likely hold too: its last few digits.
pub fn telling_part(number: &str) -> &str {
    let last_run = number.rsplit(|c: char| !c.is_ascii_digit()).find(|run| !run.is_empty());
    last_run.map_or(number, |run| &run[run.len().saturating_sub(MAX_TELLING_DIGITS)..])
}

/// What identifies a bill, so that it is recognised when it arrives as both PDF and XML.
#[derive(Debug, PartialEq, Hash)]
pub enum BillIdentity {
    Numbered {
        supplier: Name,
        number: String,
        is_refund: bool,
    },
    /// Two bills without a number, and with the same supplier, day and sums, can be told apart only by their files.
    Unnumbered {
        supplier: Name,
        day: Option<Day>,
        sums: Sums,
    },
}

impl Document {
    pub fn bill_identity(&self) -> BillIdentity {
        let supplier = Name::of(self.party.name.as_deref().unwrap_or_default());
        match &self.number {
            Some(number) => BillIdentity::Numbered {
                supplier,
                number: text::folded_alphanumerics(number),
                is_refund: self.is_refund(),
            },
            None => BillIdentity::Unnumbered { supplier, day: self.day, sums: self.sums_in_own_currency() },
        }
    }

    pub fn has_number(&self, number: Option<&str>) -> bool {
        self.number
            .as_deref()
            .zip(number)
            .is_some_and(|(one, other)| text::folded_alphanumerics(one) == text::folded_alphanumerics(other))
    }

    pub fn has_amount_and_day_of(&self, other: &Self) -> bool {
        (self.day, self.r#type, self.sums_in_own_currency().gross)
            == (other.day, other.r#type, other.sums_in_own_currency().gross)
    }

    /// A receipt's currency may have been misread or left out, so only the numbers are compared.
    pub fn has_total_in_any_currency(&self, gross: Money) -> bool {
        self.sums_in_own_currency().gross.decimal() == gross.decimal()
    }

    /// Duplicates have the same party and number. If one has no number, the same party, day and amount are enough.
    pub fn is_duplicate_of(&self, other: &Self) -> bool {
        let by_number = self.has_number(other.number.as_deref()) && self.is_refund() == other.is_refund();
        let lacks_number = self.number.is_none() || other.number.is_none();
        (by_number || (lacks_number && self.has_amount_and_day_of(other))) && self.party.is_same_as(&other.party)
    }
}

impl Party {
    pub fn of_contact(contact: &Contact) -> Self {
        Self { id: Some(contact.id), name: Some(contact.name.clone()) }
    }

    /// The one contact with this VAT id, or else the one with this name, or else the name alone.
    pub fn supplier(contacts: &[Contact], name: Option<&str>, vat_id: Option<&str>) -> Self {
        let only = |fits: &dyn Fn(&Contact) -> bool| {
            let fitting: Vec<&Contact> = contacts.iter().filter(|contact| fits(contact)).collect();
            if let [contact] = fitting[..] { Some(Self::of_contact(contact)) } else { None }
        };
        let vat_id = vat_id.map(text::folded_alphanumerics);
        only(&|contact| vat_id.is_some() && contact.vat_id.as_deref().map(text::folded_alphanumerics) == vat_id)
            .or_else(|| only(&|contact| names::are_same(Some(&contact.name), name)))
            .unwrap_or_else(|| Self { id: None, name: name.map(|name| text::one_line(name, 250)) })
    }
}

#[cfg(test)]
mod tests {
    use super::super::examples::{day, money, voucher_on};
    use super::*;

    fn complete(all: Vec<Document>) -> KnownVouchers {
        KnownVouchers::of(all.into_iter().map(|voucher| (voucher, None)))
    }

    fn bill(id: u64, supplier: &str, number: &str, date: &str, gross: &str) -> Document {
        Document {
            id: DocumentId(id),
            party: Party { id: None, name: Some(supplier.to_owned()) },
            number: (!number.is_empty()).then(|| number.to_owned()),
            day: Some(day(date)),
            sums: Sums::of(money(gross), 19.into(), false),
            ..voucher_on(9, &[]).document
        }
    }

    #[test]
    fn a_duplicate_is_the_same_bill_and_a_possible_duplicate_may_be() {
        let known = complete(vec![bill(1, "Müller GmbH", "R-2026-17", "2026-06-15", "119")]);
        for (new, is_duplicate, may_be_duplicate) in [
            (bill(0, "MUELLER", "r 2026 17", "2026-07-01", "50"), true, false),
            (bill(0, "Müller GmbH", "", "2026-06-15", "119"), true, true),
            (bill(0, "Müller GmbH", "R-2026-18", "2026-06-15", "119"), false, true),
            (bill(0, "Müller GmbH", "R-2026-17", "2026-07-01", "-119"), false, false),
            (bill(0, "Schmidt AG", "R-2026-17", "2026-07-01", "119"), false, true),
            (bill(0, "Müller GmbH", "", "2026-06-16", "119"), false, false),
            (bill(1, "Müller GmbH", "R-2026-17", "2026-06-15", "119"), false, false),
        ] {
            let found = (known.duplicate_of(&new).is_some(), known.possible_duplicate_of(&new).is_some());
            assert_eq!(found, (is_duplicate, may_be_duplicate), "{:?} {:?}", new.party.name, new.number);
        }
    }

    #[test]
    fn the_previous_voucher_is_the_suppliers_latest_finished_one() {
        let draft = Document { status: Status::Draft, ..bill(3, "Müller", "3", "2026-06-01", "1") };
        let earlier = [bill(1, "Müller", "1", "2026-05-01", "1"), bill(2, "Müller", "2", "2026-04-01", "1")];
        let known = complete([&earlier[..], &[draft, bill(4, "Schmidt", "4", "2026-06-02", "1")]].concat());
        let latest = known.latest_from_same_supplier(&bill(0, "Mueller GmbH", "5", "2026-06-15", "1"));
        assert_eq!(latest.map(|voucher| voucher.id), Some(DocumentId(1)));
    }

    #[test]
    fn the_telling_part_of_a_number_is_its_last_few_digits() {
        for (number, part) in
            [("RE-2026/10442 a", "442"), ("RE202610442", "442"), ("R-2026-17", "17"), ("Porto", "Porto")]
        {
            assert_eq!(telling_part(number), part, "{number}");
        }
    }

    #[test]
    fn a_file_name_must_hold_a_whole_number_of_some_length() {
        let known = complete(vec![bill(1, "A", "R-202617", "2026-06-15", "1"), bill(2, "A", "17", "2026-06-15", "1")]);
        for (name, expected) in [("Scan r_202617.pdf", Some(1)), ("R-2026170.pdf", None), ("Beleg 17.pdf", None)] {
            assert_eq!(known.with_number_in_file_name(name).map(|voucher| voucher.id.0), expected, "{name}");
        }
    }
}

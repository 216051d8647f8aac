//! Finds the documents that a transaction points to, by number, by party or by amount.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::numbers::{self, Mention};
use super::{Candidate, UnassignedTransaction};
use crate::books::names::{Likeness, Name};
use crate::books::{Money, text};

pub struct CandidateIndex<'a> {
    candidates: &'a [Candidate],
    by_number: HashMap<String, Vec<usize>>,
    by_iban: HashMap<String, Vec<usize>>,
    by_amount: HashMap<Money, Vec<usize>>,
    parties: Vec<(Name, Vec<usize>)>,
    parties_by_stem: HashMap<String, Vec<usize>>,
}

/// What one transaction says about the documents that it may pay. Documents are indexes into the list of candidates,
/// and the money of all but `offsets` flows in the transaction's direction.
pub struct Clues {
    /// The documents whose numbers the purpose holds.
    pub named: BTreeMap<usize, Mention>,
    /// The purpose calls something an invoice number, whether or not an open document has that number.
    pub cites_a_number: bool,
    /// The documents of whoever sent or received the money.
    pub of_party: BTreeSet<usize>,
    pub by_iban: bool,
    /// The party was found by its IBAN or its exact name, and not by a similar name.
    pub party_is_sure: bool,
    /// The party's documents whose money flows the other way, such as its credit notes.
    pub offsets: BTreeSet<usize>,
    pub same_amount: Vec<usize>,
}

impl<'a> CandidateIndex<'a> {
    pub fn of(candidates: &'a [Candidate]) -> Self {
        let (mut by_number, mut by_iban, mut by_amount) =
            (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (index, Candidate { document, iban }) in candidates.iter().enumerate() {
            for spelling in document.number.iter().flat_map(|number| numbers::spellings(number)) {
                by_number.entry(spelling).or_default().push(index);
            }
            if let Some(iban) = iban {
                by_iban.entry(text::folded_alphanumerics(iban.reveal())).or_default().push(index);
            }
            if let Some(name) = &document.party.name {
                by_name.entry(name).or_default().push(index);
            }
            by_amount.entry(document.payable_amount()).or_default().push(index);
        }
        let parties: Vec<_> = by_name.into_iter().map(|(name, indexes)| (Name::of(name), indexes)).collect();
        let mut parties_by_stem = HashMap::<_, Vec<_>>::new();
        for (party, (name, _)) in parties.iter().enumerate() {
            for stem in name.stems().collect::<BTreeSet<_>>() {
                parties_by_stem.entry(stem.to_owned()).or_default().push(party);
            }
        }
        Self { candidates, by_number, by_iban, by_amount, parties, parties_by_stem }
    }

    pub fn clues(&self, unassigned: &UnassignedTransaction) -> Clues {
        let transaction = &unassigned.transaction;
        let purpose = transaction.purpose_for_matching().unwrap_or_default();
        let fits = |index: &usize| {
            self.candidates[*index].document.brings_money_in() == (unassigned.unassigned_amount > Money::ZERO)
        };
        let fitting =
            |indexes: Option<&Vec<usize>>| indexes.into_iter().flatten().copied().filter(fits).collect::<Vec<_>>();

        let mut named = BTreeMap::new();
        let cites_a_number = numbers::scan(purpose, |spelling, mention, attached| {
            let is_it = |index: &usize| {
                let document = &self.candidates[*index].document;
                numbers::fits_with_attached(
                    document.number.as_deref().unwrap_or_default(),
                    document.day.map(|day| day.date().year()),
                    attached,
                )
            };
            for index in fitting(self.by_number.get(spelling)).into_iter().filter(is_it) {
                named.entry(index).and_modify(|known: &mut Mention| *known = mention.max(*known)).or_insert(mention);
            }
        });
        let by_iban = fitting(
            transaction.iban.as_ref().and_then(|iban| self.by_iban.get(&text::folded_alphanumerics(iban.reveal()))),
        );
        let (by_name, is_same_name) =
            self.of_party(transaction.name_for_matching().unwrap_or_default(), purpose, by_iban.is_empty());
        Clues {
            named,
            cites_a_number,
            by_iban: !by_iban.is_empty(),
            party_is_sure: is_same_name || !by_iban.is_empty(),
            offsets: by_name.iter().copied().filter(|index| !fits(index)).collect(),
            of_party: by_name.into_iter().filter(fits).chain(by_iban).collect(),
            same_amount: fitting(self.by_amount.get(&unassigned.unassigned_amount.abs())),
        }
    }

    /// Returns the party's documents, and whether its name is exactly the payer's. A party of exactly this name rules
    /// out those of a similar one.
    fn of_party(&self, payer: &str, purpose: &str, accepts_similar: bool) -> (Vec<usize>, bool) {
        let (payer, purpose) = (Name::of(payer), Name::of(purpose));
        let matching = |text: &Name, fits: &dyn Fn(&Name) -> bool| -> Vec<usize> {
            let near = text.stems().filter_map(|stem| self.parties_by_stem.get(stem)).flatten();
            near.map(|party| &self.parties[*party])
                .filter(|(name, _)| fits(name))
                .flat_map(|(_, indexes)| indexes)
                .copied()
                .collect()
        };
        let mut found = matching(&payer, &|name| name.likeness(&payer) == Likeness::Same);
        let is_same = !found.is_empty();
        if found.is_empty() && accepts_similar {
            found = matching(&payer, &|name| name.likeness(&payer) == Likeness::Similar);
        }
        if found.is_empty() && accepts_similar {
            found = matching(&purpose, &|name| name.occurs_in(&purpose));
        }
        (found, is_same)
    }
}

//! The ways for wages and social insurance. What the owner pays themselves is neither.

use super::inputs::{MonthInputs, payee};
use super::way::{Doubt, Part, Way};
use crate::books::Transaction;
use crate::books::matching::TransactionCategory;
use crate::books::names::{Likeness, Name, has_legal_form};
use crate::books::standard_accounts::{
    MINI_JOB_WAGES, SALARIES, SOCIAL_INSURANCE, STAFF_COSTS, StandardAccount, WAGES, WAGES_AND_SALARIES,
};
use crate::books::words::Words;

const NOT_ONLY_PAY: &str = "_rechnung _re_ _rg_ honorar vorschuss darlehen spesen reisekosten auslage erstattung \
                            pfaendung unternehmer inhaber buchhaltung buchfuehrung";
/// A tradesman bills Lohn too, so with a new payee any other word leaves a doubt.
const PARTS_OF_PAY_WORDS: &str = "lohn loehne gehalt gehaelter minijob abrechnung zahlung monat netto pers sala eref \
                                  svwz sepa ueberweisung dauerauftrag fuer januar februar maerz april juni juli \
                                  august ember oktober";
/// A bureau that does the payroll writes the same words on its bills.
const NOT_A_PERSON: &str = "buero service steuer kanzlei beratung lohn personal kasse verein";
const NOT_FOR_STAFF: &str = "freiwillig privat mitglied versichertenn saeumnis mahn berufsgenossenschaft kuenstler";

impl MonthInputs<'_> {
    pub(super) fn way_for_wages(&self, transaction: &Transaction) -> Way {
        let (name, words) = (payee(transaction), Words::of([transaction.purpose_for_matching()]));
        if self.is_a_user(name) || Name::of(&self.company.name).likeness(&Name::of(name)) != Likeness::Different {
            return Way::question(Doubt::Kind(TransactionCategory::Wages));
        }
        let account = match (words.has_start("lohn loehne"), words.has_start("gehalt gehaelter")) {
            _ if words.has_start("minijob") => MINI_JOB_WAGES,
            (true, false) => WAGES,
            (false, true) => SALARIES,
            _ => WAGES_AND_SALARIES,
        };
        let name_words = Words::of([Some(name)]);
        let is_a_person = name_words.each().count() > 1 && !has_legal_form(name) && !name_words.has_part(NOT_A_PERSON);
        let is_pay_word = |word: &str| {
            word.len() <= 3 || name_words.has(word) || Words::of([Some(word)]).has_part(PARTS_OF_PAY_WORDS)
        };
        let is_plain = self.history.habit(name).is_some() || words.each().all(is_pay_word);
        let is_certain = is_a_person && is_plain && !words.has_part(NOT_ONLY_PAY);
        self.staff_cost(transaction, "Lohn und Gehalt", account, is_certain, TransactionCategory::Wages)
    }

    /// An employer's contributions name its Betriebsnummer, and the owner's own do not.
    pub(super) fn way_for_social_insurance(&self, transaction: &Transaction) -> Way {
        let words = Words::of([transaction.name_for_matching(), transaction.purpose_for_matching()]);
        let is_as_before =
            self.history.habit(payee(transaction)).is_some_and(|habit| habit.latest.sums.gross == -transaction.amount);
        let is_certain =
            (words.has("betriebsnr betriebsnummer bbnr") || is_as_before) && !words.has_part(NOT_FOR_STAFF);
        let category = TransactionCategory::SocialInsurance;
        self.staff_cost(transaction, "Sozialversicherung", SOCIAL_INSURANCE, is_certain, category)
    }

    /// The payee's earlier account goes before the usual one. If that is no staff cost, this payment may be none.
    fn staff_cost(
        &self,
        transaction: &Transaction,
        name: &'static str,
        usual: StandardAccount,
        is_certain: bool,
        category: TransactionCategory,
    ) -> Way {
        let part = match self.history.habit(payee(transaction)) {
            None => Some(Part::named(name, self.number_of(usual))),
            Some(habit) => self
                .part_like(&habit)
                .filter(|part| STAFF_COSTS.holds(self.company.chart(), part.account))
                .map(|part| Part { name: Some(name), ..part }),
        };
        let doubt = Doubt::Kind(category);
        let step = |part| self.step(transaction, vec![part].into()).unless((!is_certain).then_some(doubt));
        part.map_or(Way::question(doubt), step)
    }
}

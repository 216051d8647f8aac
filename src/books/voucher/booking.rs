//! Chooses a voucher's tax rule and booking accounts: those that were named, those of the supplier's previous voucher,
//! or the defaults.

use rust_decimal::Decimal;

use super::AccountProblem;
use crate::books::chart::Chart;
use crate::books::{
    BookingAccount, Company, DocumentType, FullDocument, Money, Position, PostedAccount, Sums, TaxRule, text,
};

/// The accounts for a supplier without earlier vouchers: other expenses, outside services, goods and office supplies.
/// Each has its number in SKR04 and then in SKR03.
const GENERAL_ACCOUNTS: [(&str, &str); 4] = [("6300", "4900"), ("5900", "3100"), ("5200", "3200"), ("6815", "4930")];

/// Whether a position is on the account that stands in when nothing suggests a better one. The other general accounts
/// stand in only for the few tax rules that the first does not allow, and are mostly chosen on purpose.
pub fn is_on_stand_in_account(position: &Position) -> bool {
    let (skr04, _) = GENERAL_ACCOUNTS[0];
    position.account.as_ref().is_some_and(|account| account.skr04.is_some() && account.skr04 == skr04.parse().ok())
}

/// A position in the voucher's currency, whose account may not be chosen yet.
#[derive(Debug, Clone, PartialEq)]
pub struct PositionInput {
    pub name: Option<String>,
    pub gross: Money,
    pub rate: Decimal,
    pub account: AccountChoice,
}

#[derive(Debug, Clone, PartialEq)]
pub enum AccountChoice {
    Unspecified,
    /// The account's number or name, as it was typed.
    Typed(String),
    /// The account that this or another voucher already has. It may be one that sevDesk's guidance does not offer,
    /// because the web app offers more.
    Kept(PostedAccount),
}

impl AccountChoice {
    pub fn of(typed: Option<String>, kept: Option<&PostedAccount>) -> Self {
        typed.map(Self::Typed).or_else(|| kept.cloned().map(Self::Kept)).unwrap_or(Self::Unspecified)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RuleChoice {
    Unspecified,
    /// The receipt rules out that the buyer owes the VAT.
    NoReverseCharge,
    Given(TaxRule),
    /// The rule that the draft already has. It is replaced if a newly named account does not allow it.
    Kept(TaxRule),
}

#[derive(Debug)]
pub struct AssignedPositions {
    pub rule: TaxRule,
    /// Their sums are in the voucher's currency.
    pub positions: Vec<Position>,
    /// Some position got a general account, because nothing suggested a better one.
    pub uses_general_account: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum BookingRefusal {
    /// The rule does not fit the voucher's side, the company's VAT scheme or a rate. The text says which.
    Rule(String),
    /// The account allows only reverse charge, in several kinds that land on different lines of the return.
    SeveralRules(Vec<TaxRule>),
    Account {
        number: String,
        problem: AccountProblem,
    },
    /// `id_of` is the number of the account whose id was typed.
    NotOffered {
        typed: String,
        id_of: Option<String>,
    },
    /// The numbers of the accounts with that name.
    SeveralAccounts(Vec<String>),
    /// The supplier's last voucher is on an account that cannot be chosen from here.
    PrecedentNotOffered {
        number: String,
    },
    NoAccountSuggested,
}

pub struct AccountAssigner<'a> {
    pub small_business: bool,
    pub chart: Chart,
    /// The accounts that sevDesk's guidance offers.
    pub accounts: &'a [BookingAccount],
    /// The supplier's latest finished voucher.
    pub previous_voucher: Option<&'a FullDocument>,
}

impl<'a> AccountAssigner<'a> {
    pub fn of(company: &Company, accounts: &'a [BookingAccount], previous_voucher: Option<&'a FullDocument>) -> Self {
        Self { small_business: company.small_business, chart: company.chart(), accounts, previous_voucher }
    }

    /// Takes the first rule under which every position can be booked. If there is none, the refusal is that of the
    /// first rule that was tried.
    pub fn assign(
        &self,
        r#type: DocumentType,
        choice: RuleChoice,
        inputs: &[PositionInput],
    ) -> Result<AssignedPositions, BookingRefusal> {
        let mut first_refusal = None;
        for rule in self.rules_to_try(r#type, choice, inputs)? {
            match self.assign_under(r#type, rule, inputs) {
                Ok(assigned) => return Ok(assigned),
                Err(refusal) => first_refusal = first_refusal.or(Some(refusal)),
            }
        }
        match first_refusal {
            Some(refusal) => Err(refusal),
            None => self.assign_under(r#type, self.usual_rule(r#type), inputs),
        }
    }

    fn usual_rule(&self, r#type: DocumentType) -> TaxRule {
        match (r#type == DocumentType::Revenue, self.small_business) {
            (true, true) => TaxRule::SMALL_BUSINESS,
            (true, false) => TaxRule::DOMESTIC,
            (false, true) => TaxRule::NO_INPUT_VAT,
            (false, false) => TaxRule::INPUT_VAT,
        }
    }

    /// The rule of the previous voucher, the usual one, and then the accounts' own, as far as every chosen account
    /// allows them.
    fn rules_to_try(
        &self,
        r#type: DocumentType,
        choice: RuleChoice,
        inputs: &[PositionInput],
    ) -> Result<Vec<TaxRule>, BookingRefusal> {
        let mut chosen = Vec::new();
        for input in inputs {
            chosen.extend(self.offered(&input.account)?);
        }
        let is_revenue = r#type == DocumentType::Revenue;
        let is_allowed = |rule: &TaxRule| {
            rule.check_voucher(is_revenue, self.small_business, []).is_ok()
                && chosen.iter().all(|account| account.tax_rules.contains(rule))
                && !(choice == RuleChoice::NoReverseCharge && rule.is_owed_by_buyer())
        };
        let names_account = inputs.iter().any(|input| matches!(input.account, AccountChoice::Typed(_)));
        match choice {
            RuleChoice::Given(rule) => return Ok(vec![rule]),
            // Dropping reverse charge unasked would drop VAT that is owed.
            RuleChoice::Kept(rule) if is_allowed(&rule) || !names_account || rule.is_owed_by_buyer() => {
                return Ok(vec![rule]);
            }
            _ => {}
        }
        let previous_rule = self.previous_voucher.and_then(|previous_voucher| previous_voucher.document.tax_rule);
        let mut rules: Vec<TaxRule> =
            previous_rule.into_iter().chain([self.usual_rule(r#type)]).filter(is_allowed).collect();
        if let Some(account) = chosen.first() {
            let of_account = account.tax_rules.iter().copied().filter(is_allowed);
            let (reverse_charge, others): (Vec<_>, Vec<_>) = of_account.partition(|rule| rule.is_owed_by_buyer());
            rules.extend(others);
            if rules.is_empty() && reverse_charge.len() > 1 {
                return Err(BookingRefusal::SeveralRules(reverse_charge));
            } else if rules.is_empty() {
                rules = reverse_charge;
            }
        }
        Ok(rules)
    }

    fn assign_under(
        &self,
        r#type: DocumentType,
        rule: TaxRule,
        inputs: &[PositionInput],
    ) -> Result<AssignedPositions, BookingRefusal> {
        // VAT that cannot be deducted is part of the cost.
        let rate_of = |input: &PositionInput| if rule == TaxRule::NO_INPUT_VAT { Decimal::ZERO } else { input.rate };
        rule.check_voucher(r#type == DocumentType::Revenue, self.small_business, inputs.iter().map(rate_of))
            .map_err(BookingRefusal::Rule)?;
        let mut assigned = AssignedPositions { rule, positions: Vec::new(), uses_general_account: false };
        for input in inputs {
            let tax_rate = rate_of(input);
            let account = match (self.offered(&input.account)?, &input.account) {
                (Some(account), _) => {
                    check_account(account, r#type, rule, tax_rate).map(|()| account.to_posted_account())?
                }
                (None, AccountChoice::Kept(account)) => account.clone(),
                (None, _) => match self.previous_account(r#type, rule, tax_rate)? {
                    Some(account) => account.to_posted_account(),
                    None => {
                        assigned.uses_general_account = true;
                        self.general_account(r#type, rule, tax_rate)?.to_posted_account()
                    }
                },
            };
            assigned.positions.push(Position {
                name: input.name.clone(),
                tax_rate,
                sums: Sums::of(input.gross, tax_rate, false),
                account: Some(account),
                ..Position::default()
            });
        }
        Ok(assigned)
    }

    /// The guidance for a chosen account. It is `None` if no account was chosen, or the kept one is not offered.
    fn offered(&self, choice: &AccountChoice) -> Result<Option<&BookingAccount>, BookingRefusal> {
        match choice {
            AccountChoice::Unspecified => Ok(None),
            AccountChoice::Typed(typed) => self.account_called(typed).map(Some),
            AccountChoice::Kept(kept) => Ok(self.accounts.iter().find(|account| account.id == kept.id)),
        }
    }

    pub fn account_called(&self, typed: &str) -> Result<&BookingAccount, BookingRefusal> {
        let first_word = typed.split_whitespace().next().unwrap_or_default();
        if let Some(account) = self.account_numbered(first_word) {
            return Ok(account);
        }
        let has_name = |account: &&BookingAccount| {
            account
                .name
                .as_deref()
                .is_some_and(|name| text::folded_alphanumerics(name) == text::folded_alphanumerics(typed))
        };
        match self.accounts.iter().filter(has_name).collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            [] => {
                let by_id = self.accounts.iter().find(|account| account.id.to_string() == first_word);
                Err(BookingRefusal::NotOffered { typed: typed.to_owned(), id_of: by_id.map(number_of) })
            }
            ref several => Err(BookingRefusal::SeveralAccounts(several.iter().copied().map(number_of).collect())),
        }
    }

    fn account_numbered(&self, number: &str) -> Option<&BookingAccount> {
        let is_it = |known: &str| known.trim_start_matches('0') == number.trim_start_matches('0');
        self.accounts.iter().find(|account| account.number.as_deref().is_some_and(is_it))
    }

    /// Of the earlier positions, one at the same rate goes first, and then the largest.
    fn previous_account(
        &self,
        r#type: DocumentType,
        rule: TaxRule,
        rate: Decimal,
    ) -> Result<Option<&BookingAccount>, BookingRefusal> {
        let mut earlier: Vec<&Position> =
            self.previous_voucher.iter().flat_map(|previous_voucher| &previous_voucher.positions).collect();
        earlier.sort_by_key(|position| (position.tax_rate != rate, -position.sums.gross.abs()));
        // Accounts for fixed assets are skipped, because such a purchase says little about the next one.
        for used in earlier.iter().filter_map(|position| position.account.as_ref()).filter(|used| !used.is_asset) {
            match self.accounts.iter().find(|account| account.id == used.id) {
                Some(account) if account.check(r#type, rule, rate).is_ok() => return Ok(Some(account)),
                Some(_) => {}
                // A general account would turn the next tax payment or loan instalment into a cost.
                None => return Err(BookingRefusal::PrecedentNotOffered { number: used.number.clone() }),
            }
        }
        Ok(None)
    }

    fn general_account(
        &self,
        r#type: DocumentType,
        rule: TaxRule,
        rate: Decimal,
    ) -> Result<&BookingAccount, BookingRefusal> {
        let numbers = GENERAL_ACCOUNTS.map(|(skr04, skr03)| if self.chart == Chart::Skr03 { skr03 } else { skr04 });
        let mut accounts = numbers.into_iter().filter_map(|number| self.account_numbered(number));
        accounts.find(|account| account.check(r#type, rule, rate).is_ok()).ok_or(BookingRefusal::NoAccountSuggested)
    }
}

fn number_of(account: &BookingAccount) -> String {
    account.number.clone().unwrap_or_default()
}

pub(super) fn check_account(
    account: &BookingAccount,
    r#type: DocumentType,
    rule: TaxRule,
    rate: Decimal,
) -> Result<(), BookingRefusal> {
    account.check(r#type, rule, rate).map_err(|problem| BookingRefusal::Account { number: number_of(account), problem })
}

#[cfg(test)]
mod tests {
    use DocumentType::{Expense, Revenue};
    use RuleChoice::{Given, Kept, NoReverseCharge, Unspecified};

    use super::super::examples::{guidance, money, posted, voucher_on};
    use super::*;

    #[derive(Default, Clone, Copy)]
    struct Scenario {
        is_skr03: bool,
        small_business: bool,
        /// The rule, SKR04 account and rate of the supplier's last voucher.
        last: Option<(u64, &'static str, u8)>,
    }

    const PLAIN: Scenario = Scenario { is_skr03: false, small_business: false, last: None };
    const SKR03: Scenario = Scenario { is_skr03: true, ..PLAIN };
    const SMALL: Scenario = Scenario { small_business: true, ..PLAIN };

    const fn after(rule: u64, account: &'static str, rate: u8) -> Scenario {
        Scenario { last: Some((rule, account, rate)), ..PLAIN }
    }

    /// Books 119 € and describes the outcome. An account is unspecified if blank, and kept if it starts with `=`.
    fn outcome(scenario: Scenario, r#type: DocumentType, rule: RuleChoice, account: &str, rate: u8) -> String {
        let accounts = guidance(scenario.is_skr03, scenario.small_business);
        let previous_voucher = scenario.last.map(|(rule, account, rate)| voucher_on(rule, &[(account, rate)]));
        let assigner = AccountAssigner {
            small_business: scenario.small_business,
            chart: if scenario.is_skr03 { Chart::Skr03 } else { Chart::Skr04 },
            accounts: &accounts,
            previous_voucher: previous_voucher.as_ref(),
        };
        let account = match account.strip_prefix('=') {
            Some(kept) => AccountChoice::Kept(posted(kept)),
            None if account.is_empty() => AccountChoice::Unspecified,
            None => AccountChoice::Typed(account.to_owned()),
        };
        match assigner.assign(
            r#type,
            rule,
            &[PositionInput { name: None, gross: money("119"), rate: rate.into(), account }],
        ) {
            Ok(AssignedPositions { rule, positions, uses_general_account }) => {
                let number = &positions[0].account.as_ref().expect("an account").number;
                let general = if uses_general_account { ", general" } else { "" };
                format!("rule {} on {number}, tax {}{general}", rule.0, positions[0].sums.tax)
            }
            Err(BookingRefusal::Account { number, problem }) => format!("{number} {problem}"),
            Err(refusal) => format!("{refusal:?}"),
        }
    }

    #[test]
    fn the_default_rule_is_one_that_the_account_allows() {
        for (scenario, r#type, rule, account, rate, expected) in [
            (PLAIN, Expense, Unspecified, "6815", 19, "rule 9 on 6815, tax 19.00"),
            (PLAIN, Expense, Unspecified, "6036", 0, "rule 16 on 6036, tax 0.00"),
            (SKR03, Expense, Unspecified, "4194", 0, "rule 16 on 4194, tax 0.00"),
            (PLAIN, Revenue, Unspecified, "7100", 0, "rule 22 on 7100, tax 0.00"),
            (PLAIN, Expense, Unspecified, "1370", 0, "rule 16 on 1370, tax 0.00"),
            (PLAIN, Revenue, Unspecified, "1370", 0, "rule 22 on 1370, tax 0.00"),
            (PLAIN, Revenue, Unspecified, "4200", 19, "rule 1 on 4200, tax 19.00"),
            (PLAIN, Expense, Unspecified, "5425", 0, "rule 8 on 5425, tax 0.00"),
            (after(14, "6837", 0), Expense, Unspecified, "6020", 0, "rule 9 on 6020, tax 0.00"),
            (after(14, "6837", 0), Expense, Unspecified, "5960", 0, "rule 14 on 5960, tax 0.00"),
            (PLAIN, Expense, NoReverseCharge, "1370", 0, "rule 16 on 1370, tax 0.00"),
            (PLAIN, Expense, Kept(TaxRule(9)), "6036", 0, "rule 16 on 6036, tax 0.00"),
            (PLAIN, Expense, Kept(TaxRule(14)), "6815", 0, "rule 14 on 6815, tax 0.00"),
            (PLAIN, Expense, Unspecified, "06815 Bürobedarf", 19, "rule 9 on 6815, tax 19.00"),
            (SKR03, Expense, Unspecified, "buerobedarf", 19, "rule 9 on 4930, tax 19.00"),
        ] {
            assert_eq!(outcome(scenario, r#type, rule, account, rate), expected);
        }
    }

    #[test]
    fn an_unspecified_account_is_the_previous_or_a_general_one() {
        for (scenario, rule, rate, expected) in [
            (PLAIN, Unspecified, 19, "rule 9 on 6300, tax 19.00, general"),
            (SKR03, Unspecified, 19, "rule 9 on 4900, tax 19.00, general"),
            (after(14, "6837", 0), Unspecified, 0, "rule 14 on 6837, tax 0.00"),
            (after(14, "6837", 0), Unspecified, 19, "rule 9 on 6837, tax 19.00"),
            (after(14, "6837", 0), NoReverseCharge, 0, "rule 9 on 6837, tax 0.00"),
            (after(16, "6036", 0), Unspecified, 0, "rule 16 on 6036, tax 0.00"),
            (after(9, "6400", 0), Unspecified, 19, "rule 9 on 6300, tax 19.00, general"),
            // The company was a small business then.
            (after(10, "6815", 0), Unspecified, 19, "rule 9 on 6815, tax 19.00"),
            (after(9, "650", 19), Unspecified, 19, "rule 9 on 6300, tax 19.00, general"),
            (after(15, "3820", 0), Unspecified, 0, r#"PrecedentNotOffered { number: "3820" }"#),
            (PLAIN, Given(TaxRule(16)), 0, "NoAccountSuggested"),
        ] {
            assert_eq!(outcome(scenario, Expense, rule, "", rate), expected);
        }
    }

    #[test]
    fn a_small_business_books_its_vat_as_cost() {
        for (r#type, rule, account, rate, expected) in [
            (Expense, Unspecified, "6815", 19, "rule 10 on 6815, tax 0.00"),
            (Expense, Unspecified, "", 19, "rule 10 on 6300, tax 0.00, general"),
            (Expense, Unspecified, "6020", 0, "rule 10 on 6020, tax 0.00"),
            (Expense, Unspecified, "6036", 0, "rule 16 on 6036, tax 0.00"),
            (Expense, Given(TaxRule(13)), "6837", 0, "rule 13 on 6837, tax 0.00"),
            (Revenue, Unspecified, "4200", 0, "rule 11 on 4200, tax 0.00"),
            (Expense, Unspecified, "5425", 0, "5425 allows no tax rule that this company may use"),
        ] {
            assert_eq!(outcome(SMALL, r#type, rule, account, rate), expected);
        }
    }

    #[test]
    fn what_the_guidance_does_not_allow_is_refused_with_its_cause() {
        for (scenario, rule, account, rate, expected) in [
            (PLAIN, Given(TaxRule(10)), "6815", 19, "6815 allows the tax rules 8, 9, 12, 13, 14, not 10"),
            (PLAIN, Given(TaxRule(16)), "6020", 0, "6020 allows the tax rules 9, not 16"),
            (PLAIN, Given(TaxRule(8)), "6815", 19, "Tax rule 8 (Intra-EU acquisition) allows the rates [0]"),
            (PLAIN, Unspecified, "6036", 19, "Tax rule 16 (Not taxable: expense) allows the rates [0]"),
            (PLAIN, Unspecified, "6400", 19, "6400 allows 0 % under tax rule 9, not 19 %"),
            (PLAIN, Unspecified, "7100", 0, "7100 is not for expenses"),
            (PLAIN, Unspecified, "5960", 0, "SeveralRules([TaxRule(12), TaxRule(14)])"),
            (PLAIN, NoReverseCharge, "5425", 0, "5425 allows the tax rules 8, not 9"),
            (PLAIN, Kept(TaxRule(14)), "6020", 0, "6020 allows the tax rules 9, not 14"),
            (PLAIN, Unspecified, "6640", 19, r#"NotOffered { typed: "6640", id_of: None }"#),
            (SKR03, Unspecified, "6815", 19, r#"NotOffered { typed: "6815", id_of: None }"#),
            (PLAIN, Unspecified, "16815", 19, r#"NotOffered { typed: "16815", id_of: Some("6815") }"#),
            (PLAIN, Unspecified, "Fremdleistungen", 19, r#"SeveralAccounts(["5900", "5901"])"#),
            (SMALL, Given(TaxRule(9)), "6815", 19, "need tax rule 10 or 13"),
        ] {
            let outcome = outcome(scenario, Expense, rule, account, rate);
            assert!(outcome.contains(expected), "{outcome}");
        }
    }

    #[test]
    fn a_draft_stays_on_an_account_that_is_not_offered() {
        assert_eq!(outcome(PLAIN, Expense, Kept(TaxRule(9)), "=6640", 19), "rule 9 on 6640, tax 19.00");
        assert_eq!(outcome(PLAIN, Expense, Kept(TaxRule(15)), "=3820", 0), "rule 15 on 3820, tax 0.00");
    }
}

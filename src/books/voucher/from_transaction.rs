//! Lays out the vouchers for a bank transaction that is booked straight onto accounts.

use rust_decimal::Decimal;

use super::booking::{AccountAssigner, AccountChoice, BookingRefusal, PositionInput, RuleChoice};
use crate::books::{Currency, DocumentType, FullDocument, Money, Position, PostedAccount, TaxRule, text};

/// An account that sevDesk's guidance does not offer, as one of the company's finished vouchers has it.
#[derive(Debug, Clone)]
pub struct UsedAccount {
    pub account: PostedAccount,
    pub rule: TaxRule,
    pub r#type: DocumentType,
}

impl UsedAccount {
    /// `typed` begins with the account's number, or is its name.
    pub fn in_voucher(voucher: &FullDocument, typed: &str) -> Option<Self> {
        let number = typed.split_whitespace().next()?.trim_start_matches('0');
        let is_it = |account: &&PostedAccount| {
            account.number.trim_start_matches('0') == number
                || text::folded_alphanumerics(&account.name) == text::folded_alphanumerics(typed)
        };
        let account = voucher.positions.iter().filter_map(|position| position.account.as_ref()).find(is_it)?;
        Some(Self { account: account.clone(), rule: voucher.document.tax_rule?, r#type: voucher.document.r#type })
    }
}

#[derive(Debug, Clone)]
pub struct PartInput {
    pub name: Option<String>,
    pub account: String,
    /// It is set where the guidance does not offer `account`.
    pub used: Option<UsedAccount>,
    /// It is positive if its money flows the way that the transaction's does.
    pub amount: Money,
    pub rate: Option<Decimal>,
    pub rule: RuleChoice,
}

/// A voucher has one side and one tax rule, so the parts of a transaction can take several.
#[derive(Debug)]
pub struct VoucherLayout {
    pub r#type: DocumentType,
    pub rule: TaxRule,
    pub positions: Vec<Position>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum AmountRefusal {
    NotPositive,
    SecondWithoutAmount,
    MoreThanLeft(Money),
}

#[derive(Debug, Clone, PartialEq)]
pub enum PartRefusal {
    Booking(BookingRefusal),
    /// Only an invoice gives the right to deduct VAT (§15 UStG).
    VatWithoutReceipt,
    /// Money that goes back to a customer lowers the VAT, which a self-made receipt cannot do.
    RefundWithoutDocument,
    /// Taking 0 % unasked would likely drop VAT.
    RateNeeded,
    /// The company's own voucher has the account under this other rule.
    RuleNotUsed(TaxRule),
}

/// Gives the one part without an amount what the others leave. An error comes with the index of its part.
pub fn share_out(left: Money, amounts: &[Option<Money>]) -> Result<Vec<Money>, (usize, AmountRefusal)> {
    let mut rest = left;
    for (index, amount) in amounts.iter().enumerate() {
        match *amount {
            Some(amount) if amount <= Money::ZERO => return Err((index, AmountRefusal::NotPositive)),
            Some(amount) if amount > rest => return Err((index, AmountRefusal::MoreThanLeft(rest))),
            Some(amount) => rest = rest - amount,
            None if amounts[..index].contains(&None) => return Err((index, AmountRefusal::SecondWithoutAmount)),
            None => {}
        }
    }
    match amounts.iter().position(Option::is_none) {
        Some(index) if rest.is_zero() => Err((index, AmountRefusal::MoreThanLeft(rest))),
        _ => Ok(amounts.iter().map(|amount| amount.unwrap_or(rest)).collect()),
    }
}

pub struct PartBooker<'a> {
    pub assigner: AccountAssigner<'a>,
    pub is_received: bool,
    pub has_receipt: bool,
}

impl PartBooker<'_> {
    /// An error comes with the index of its part.
    pub fn lay_out(&self, parts: &[PartInput]) -> Result<Vec<VoucherLayout>, (usize, PartRefusal)> {
        let mut vouchers: Vec<VoucherLayout> = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let new = self.voucher_for(part).map_err(|refusal| (index, refusal))?;
            match vouchers.iter_mut().find(|voucher| (voucher.r#type, voucher.rule) == (new.r#type, new.rule)) {
                Some(voucher) => voucher.positions.extend(new.positions),
                None => vouchers.push(new),
            }
        }
        Ok(vouchers)
    }

    /// Money that flows against the side of its account is a refund, which is a voucher over a negative amount.
    fn voucher_for(&self, part: &PartInput) -> Result<VoucherLayout, PartRefusal> {
        let (r#type, account, rule) = self.side_account_and_rule(part)?;
        let is_refund = (r#type == DocumentType::Revenue) != self.is_received;
        let gross = if is_refund { -part.amount } else { part.amount };
        let input = PositionInput { name: part.name.clone(), gross, rate: part.rate.unwrap_or_default(), account };
        let assigned = self.assigner.assign(r#type, rule, &[input]).map_err(PartRefusal::Booking)?;

        let (rule, has_vat) = (assigned.rule, assigned.positions.iter().any(|position| !position.sums.tax.is_zero()));
        if rule == TaxRule::DOMESTIC && is_refund && !self.has_receipt {
            return Err(PartRefusal::RefundWithoutDocument);
        }
        if (has_vat || rule.deducts_reverse_charge()) && !self.has_receipt && !self.is_received {
            return Err(PartRefusal::VatWithoutReceipt);
        }
        let had_vat = self.assigner.previous_voucher.is_some_and(|previous| !previous.document.sums.tax.is_zero());
        let likely_has_vat = rule == TaxRule::DOMESTIC || (rule == TaxRule::INPUT_VAT && self.has_receipt && had_vat);
        if part.rate.is_none() && likely_has_vat {
            return Err(PartRefusal::RateNeeded);
        }
        Ok(VoucherLayout { r#type, rule, positions: assigned.positions })
    }

    fn side_account_and_rule(
        &self,
        part: &PartInput,
    ) -> Result<(DocumentType, AccountChoice, RuleChoice), PartRefusal> {
        if let Some(UsedAccount { account, rule, r#type }) = &part.used {
            return match part.rule {
                RuleChoice::Given(given) if given != *rule => Err(PartRefusal::RuleNotUsed(*rule)),
                _ => Ok((*r#type, AccountChoice::Kept(account.clone()), RuleChoice::Given(*rule))),
            };
        }
        let offered = self.assigner.account_called(&part.account).map_err(PartRefusal::Booking)?;
        let is_revenue = if self.is_received { offered.for_revenue } else { !offered.for_expenses };
        let rule = match part.rule {
            RuleChoice::Unspecified if !self.has_receipt => RuleChoice::NoReverseCharge,
            rule => rule,
        };
        let r#type = if is_revenue { DocumentType::Revenue } else { DocumentType::Expense };
        Ok((r#type, AccountChoice::Typed(part.account.clone()), rule))
    }
}

/// For decades, a unit of these currencies has been worth between half a euro and two. Others are not checked.
pub fn may_cost(billed: Money, currency: Currency, euros: Money) -> bool {
    !["USD", "GBP", "CHF", "CAD", "AUD"].contains(&currency.code())
        || (euros <= billed + billed && billed <= euros + euros)
}

/// Scales the positions of a bill in another currency to the euros that the bank moved. The largest takes the odd cent.
pub fn in_euros(amounts: &[Money], euros: Money) -> Vec<Money> {
    let total: Money = amounts.iter().copied().sum();
    let mut scaled: Vec<Money> = amounts.iter().map(|amount| euros.scaled(*amount, total)).collect();
    let odd = euros - scaled.iter().copied().sum();
    if let Some(largest) = scaled.iter_mut().max() {
        *largest += odd;
    }
    scaled
}

#[cfg(test)]
mod tests {
    use super::super::examples::{guidance, money, voucher_on};
    use super::*;
    use crate::books::chart::Chart;

    /// Each part is 119 € on an account, at a rate and under a rule. The company has used 3820 under rule 15.
    fn outcome(is_received: bool, has_receipt: bool, parts: &[(&str, Option<u8>, Option<u64>)]) -> String {
        let (accounts, tax_payment) = (guidance(false, false), voucher_on(15, &[("3820", 0)]));
        let assigner =
            AccountAssigner { small_business: false, chart: Chart::Skr04, accounts: &accounts, previous_voucher: None };
        let part = |(account, rate, rule): &(&str, Option<u8>, Option<u64>)| PartInput {
            name: None,
            account: (*account).to_owned(),
            used: UsedAccount::in_voucher(&tax_payment, account),
            amount: money("119"),
            rate: rate.map(Decimal::from),
            rule: rule.map_or(RuleChoice::Unspecified, |rule| RuleChoice::Given(TaxRule(rule))),
        };
        let described = |VoucherLayout { r#type, rule, positions }: &VoucherLayout| {
            let sums: crate::books::Sums = positions.iter().map(|position| position.sums).sum();
            format!("{type:?} {} under {}, tax {}", sums.gross, rule.0, sums.tax)
        };
        match (PartBooker { assigner, is_received, has_receipt }).lay_out(&parts.iter().map(part).collect::<Vec<_>>()) {
            Ok(vouchers) => vouchers.iter().map(described).collect::<Vec<_>>().join("; "),
            Err((index, refusal)) => format!("{index}: {refusal:?}"),
        }
    }

    #[test]
    fn the_account_decides_the_side_and_only_a_receipt_gives_input_vat() {
        let (plain, taxed) = (|account| (account, None, None), |account| (account, Some(19), None));
        for (is_received, has_receipt, parts, expected) in [
            (false, false, vec![plain("6020")], "Expense 119.00 under 9, tax 0.00"),
            (false, true, vec![taxed("6815"), plain("6300")], "Expense 238.00 under 9, tax 19.00"),
            (
                false,
                false,
                vec![plain("1370"), plain("6300")],
                "Expense 119.00 under 16, tax 0.00; Expense 119.00 under 9, tax 0.00",
            ),
            (true, false, vec![plain("1370")], "Revenue 119.00 under 22, tax 0.00"),
            (true, true, vec![taxed("6815")], "Expense -119.00 under 9, tax -19.00"),
            (true, false, vec![taxed("4200")], "Revenue 119.00 under 1, tax 19.00"),
            (false, false, vec![plain("3820")], "Expense 119.00 under 15, tax 0.00"),
            (true, false, vec![plain("3820")], "Expense -119.00 under 15, tax 0.00"),
            (false, false, vec![plain("6020"), taxed("6815")], "1: VatWithoutReceipt"),
            (false, false, vec![("6837", None, Some(14))], "0: VatWithoutReceipt"),
            (false, false, vec![taxed("4200")], "0: RefundWithoutDocument"),
            (false, false, vec![("4200", Some(0), None)], "0: RefundWithoutDocument"),
            (false, true, vec![taxed("4200")], "Revenue -119.00 under 1, tax -19.00"),
            (true, false, vec![plain("4200")], "0: RateNeeded"),
            (false, false, vec![("3820", None, Some(9))], "0: RuleNotUsed(TaxRule(15))"),
        ] {
            assert_eq!(outcome(is_received, has_receipt, &parts), expected, "{parts:?}");
        }
    }

    #[test]
    fn one_part_takes_what_the_others_leave() {
        use AmountRefusal::*;
        for (amounts, expected) in [
            (vec![None, Some("3")], Ok(vec!["97", "3"])),
            (vec![Some("40")], Ok(vec!["40"])),
            (vec![None, None], Err((1, SecondWithoutAmount))),
            (vec![Some("0")], Err((0, NotPositive))),
            (vec![Some("60"), Some("41")], Err((1, MoreThanLeft(money("40"))))),
            (vec![None, Some("100")], Err((0, MoreThanLeft(Money::ZERO)))),
        ] {
            let amounts: Vec<_> = amounts.into_iter().map(|amount| amount.map(money)).collect();
            assert_eq!(share_out(money("100"), &amounts), expected.map(|all| all.into_iter().map(money).collect()));
        }
        assert_eq!(in_euros(&["10", "10", "10"].map(money), money("100")), ["33.33", "33.33", "33.34"].map(money));
    }
}

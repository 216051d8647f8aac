//! The expense voucher for a fee that was withheld from money received.

use rust_decimal::Decimal;

use crate::books::chart::Chart;
use crate::books::standard_accounts::BANK_CHARGES;
use crate::books::{
    BookingAccount, Day, Document, DocumentKind, DocumentType, FullDocument, Money, Party, Period, Position,
    PostedAccount, Sums, TaxRule, text,
};

const NUMBER_PREFIX: &str = "GEB-";
/// The supplier has this general name, because a transaction names the payer and not whoever kept the fee on the way.
const SUPPLIER: &str = "Bank oder Zahlungsdienstleister";
/// Payment services bill their fees at least once a month.
const MAX_DAYS_FROM_PAYMENT: i32 = 45;

#[derive(Debug, Clone, PartialEq)]
pub struct FeeAccount {
    pub account: PostedAccount,
    pub tax_rule: TaxRule,
}

/// The account for bank charges, with the first rule without VAT that both it and the company allow. Payment
/// services are exempt (§4 Nr. 8d UStG).
pub fn find_account(accounts: &[BookingAccount], small_business: bool) -> Option<FeeAccount> {
    // SKR04 has a 4970 too, which is for revenue and so fails the check below.
    let numbers = [Chart::Skr03, Chart::Skr04].map(|chart| Some(BANK_CHARGES.number(chart).to_string()));
    accounts.iter().filter(|account| numbers.contains(&account.number)).find_map(|account| {
        let is_allowed = |rule: &TaxRule| {
            rule.check_voucher(false, small_business, [Decimal::ZERO]).is_ok()
                && account.check(DocumentType::Expense, *rule, Decimal::ZERO).is_ok()
        };
        let tax_rule = [TaxRule::INPUT_VAT, TaxRule::NO_INPUT_VAT].into_iter().find(is_allowed)?;
        Some(FeeAccount { account: account.to_posted_account(), tax_rule })
    })
}

pub fn is_on_bank_charges(positions: &[Position]) -> bool {
    let is_bank_charge = |position: &Position| {
        position.account.as_ref().is_some_and(|account| account.skr04 == Some(BANK_CHARGES.number(Chart::Skr04)))
    };
    !positions.is_empty() && positions.iter().all(is_bank_charge)
}

/// The number follows from the paid document alone, so a later attempt finds the voucher of an earlier one. It holds
/// the id, as the numbers of vouchers are not unique.
pub fn number_for(paid: &Document) -> String {
    let kind = if paid.kind == DocumentKind::Voucher { 'B' } else { 'R' };
    format!("{NUMBER_PREFIX}{kind}{}", paid.id)
}

pub fn is_made_for(voucher: &Document, paid: &Document) -> bool {
    voucher.r#type == DocumentType::Expense && voucher.number.as_deref() == Some(&number_for(paid))
}

fn is_made_for_any_document(voucher: &Document) -> bool {
    voucher.party.name.as_deref() == Some(SUPPLIER)
        && voucher.number.as_deref().is_some_and(|number| number.starts_with(NUMBER_PREFIX))
}

/// The days on which a voucher for the fee of this payment can be dated, whichever day an earlier attempt gave it.
pub fn search_period(paid: &Document, paid_on: Day) -> Period {
    let first = paid.day.map_or(paid_on, |day| day.min(paid_on));
    Period { from: Some(first.plus_days(-MAX_DAYS_FROM_PAYMENT)), to: None }
}

/// Whether a voucher that somebody else entered is, by amount and day, the one for this fee.
pub fn could_be_entered_for(voucher: &Document, fee: Money, paid_on: Day) -> bool {
    voucher.r#type == DocumentType::Expense
        && !voucher.brings_money_in()
        && voucher.payable_amount() == fee
        && voucher.day.is_some_and(|day| day.days_since(paid_on).abs() <= MAX_DAYS_FROM_PAYMENT)
        && !is_made_for_any_document(voucher)
}

pub fn voucher_for(paid: &Document, fee: Money, paid_on: Day, booked: &FeeAccount) -> FullDocument {
    let sums = Sums::of(fee, Decimal::ZERO, false);
    let document = Document {
        number: Some(number_for(paid)),
        party: Party { id: None, name: Some(SUPPLIER.to_owned()) },
        sums,
        prices_are_net: false,
        tax_rule: Some(booked.tax_rule),
        ..Document::blank(DocumentKind::Voucher, DocumentType::Expense, paid_on)
    };
    let paid_number = paid.number.as_deref().map_or_else(|| paid.id.to_string(), |number| text::one_line(number, 60));
    let position = Position {
        name: Some(format!("Einbehaltene Gebühr zu {paid_number}")),
        sums,
        account: Some(booked.account.clone()),
        ..Position::default()
    };
    FullDocument { document, positions: vec![position], discounts: Vec::new(), units: Vec::new() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::paying::examples::{day, document, euros, expense, invoice};
    use crate::books::{ReferenceId, Status};

    fn guidance(id: u64, number: &str, rules: &[u64]) -> BookingAccount {
        let for_revenue = rules == [22];
        BookingAccount {
            id: ReferenceId(id),
            number: Some(number.to_owned()),
            name: None,
            description: None,
            tax_rules: rules.iter().copied().map(TaxRule).collect(),
            rates: Vec::new(),
            for_revenue,
            for_expenses: !for_revenue,
        }
    }

    #[test]
    fn the_account_and_its_rule_come_from_the_guidance() {
        let skr04 = |rules| vec![guidance(3815, "4970", &[22]), guidance(4285, "6855", rules)];
        for (accounts, small_business, expected) in [
            (skr04(&[12, 9, 13, 14]), false, Some((4285, 9))),
            (skr04(&[13, 10]), true, Some((4285, 10))),
            (skr04(&[9, 10, 12]), true, Some((4285, 10))),
            (skr04(&[9, 12, 13]), true, None),
            (vec![guidance(4285, "4970", &[9, 12])], false, Some((4285, 9))),
            (vec![guidance(4266, "6815", &[9])], false, None),
        ] {
            let found = find_account(&accounts, small_business).map(|found| (found.account.id.0, found.tax_rule.0));
            assert_eq!(found, expected, "{accounts:?}");
        }
    }

    #[test]
    fn a_fee_voucher_belongs_to_one_document() {
        let booked = find_account(&[guidance(4285, "6855", &[9])], false).expect("an account");
        let made = voucher_for(&invoice(7, "1190"), euros("40"), day("2026-06-05"), &booked).document;
        assert_eq!((made.sums.net, made.sums.tax), (euros("40"), Money::ZERO));
        assert!(is_made_for(&made, &invoice(7, "1190")));
        assert!(!is_made_for(&made, &invoice(8, "1190")));
        assert!(!is_made_for(&made, &document(7, DocumentType::Revenue, "1190")));

        for (voucher, paid_on, could_be) in [
            (expense(1, "40"), "2026-07-16", true),
            (expense(1, "40"), "2026-07-17", false),
            (expense(1, "40.01"), "2026-06-05", false),
            (expense(1, "-40"), "2026-06-05", false),
            (Document { status: Status::Paid, ..expense(1, "40") }, "2026-06-05", false),
            (made, "2026-06-05", false),
        ] {
            assert_eq!(could_be_entered_for(&voucher, euros("40"), day(paid_on)), could_be, "{voucher:?}");
        }
    }
}

//! Whether a voucher draft can be finalized. sevDesk saves any draft, and objects only then.

use super::booking::{BookingRefusal, check_account};
use crate::books::{BookingAccount, DocumentType, FullDocument};

#[derive(Debug, Clone, PartialEq)]
pub enum NotReadyReason {
    Template,
    /// It lacks its number, day, tax rule or positions.
    Incomplete,
    PositionWithoutAccount,
    Booking(BookingRefusal),
}

pub fn check(draft: &FullDocument, small_business: bool, offered: &[BookingAccount]) -> Result<(), NotReadyReason> {
    let voucher = &draft.document;
    if voucher.r#type == DocumentType::Template {
        return Err(NotReadyReason::Template);
    }
    let rule = voucher.tax_rule.ok_or(NotReadyReason::Incomplete)?;
    if voucher.number.is_none() || voucher.day.is_none() || draft.positions.is_empty() {
        return Err(NotReadyReason::Incomplete);
    }
    let rates = draft.positions.iter().map(|position| position.tax_rate);
    rule.check_voucher(voucher.r#type == DocumentType::Revenue, small_business, rates)
        .map_err(|problem| NotReadyReason::Booking(BookingRefusal::Rule(problem)))?;
    for position in &draft.positions {
        let id = position.account.as_ref().ok_or(NotReadyReason::PositionWithoutAccount)?.id;
        // The guidance leaves out accounts that the web app offers, such as fixed assets and tax payments.
        if let Some(account) = offered.iter().find(|account| account.id == id) {
            check_account(account, voucher.r#type, rule, position.tax_rate).map_err(NotReadyReason::Booking)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::examples::{guidance, voucher_on};
    use super::*;

    #[test]
    fn a_draft_is_ready_when_sevdesk_would_take_it() {
        let edited = |edit: fn(&mut FullDocument)| {
            let mut draft = voucher_on(9, &[("6815", 19)]);
            edit(&mut draft);
            draft
        };
        for (draft, small_business, expected) in [
            (voucher_on(9, &[("6815", 19), ("6300", 7)]), false, "Ok"),
            (voucher_on(9, &[("6640", 19)]), false, "Ok"),
            (voucher_on(15, &[("3820", 0)]), false, "Ok"),
            (voucher_on(10, &[("6815", 0)]), true, "Ok"),
            (voucher_on(10, &[("6815", 0)]), false, "Err(Booking(Account"),
            (voucher_on(9, &[("6815", 19)]), true, "Err(Booking(Rule"),
            (voucher_on(9, &[("6815", 19), ("6036", 0)]), false, "Err(Booking(Account"),
            (voucher_on(1, &[("6815", 19)]), false, "Err(Booking(Rule"),
            (voucher_on(9, &[("", 19)]), false, "Err(PositionWithoutAccount"),
            (voucher_on(9, &[]), false, "Err(Incomplete"),
            (edited(|draft| draft.document.number = None), false, "Err(Incomplete"),
            (edited(|draft| draft.document.tax_rule = None), false, "Err(Incomplete"),
            (edited(|draft| draft.document.r#type = DocumentType::Template), false, "Err(Template"),
        ] {
            let verdict = format!("{:?}", check(&draft, small_business, &guidance(false, small_business)));
            assert!(verdict.starts_with(expected), "{verdict}, not {expected}");
        }
    }
}

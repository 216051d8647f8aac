//! The postings of one portion of a document.

use std::sync::Arc;

use super::accounts::Accounts;
use super::posting::Leg;
use super::{Journal, JournalInputs, PostingEvent, PostingSubject};
use crate::books::chart::{AccountClass, ChartAccount};
use crate::books::reports::portion::{Portion, PortionRange};
use crate::books::reports::shares::rate_from_totals;
use crate::books::reports::vat_rules::form::is_input_tax;
use crate::books::reports::{DocumentShare, Flow, Remarks, SharesByDocument, vat_rules};
use crate::books::{DocumentKind, Money, TaxRule};

/// How finely sales are divided. Vouchers are always divided by account.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SalesDetail {
    Totals,
    Accounts,
    Products,
}

/// Turns portions of documents into postings.
pub(super) struct DocumentPoster<'a, 'b> {
    pub inputs: JournalInputs<'a>,
    pub detail: SalesDetail,
    pub positions: &'b SharesByDocument,
    pub accounts: Accounts,
}

impl<'a> DocumentPoster<'a, '_> {
    /// Most sales have one VAT rate, which their totals reveal. Only for the others are the positions fetched.
    pub fn needs_positions(&self, event: PostingEvent, portion: &Portion) -> bool {
        let entry = portion.entry;
        let hides_rates = entry.rule == Some(TaxRule::DOMESTIC) && rate_from_totals(entry.sums).is_none();
        match (event, self.detail) {
            (PostingEvent::Tax, _) => vat_rules::needs_positions(portion),
            _ if entry.source.kind == DocumentKind::Voucher => true,
            (_, SalesDetail::Totals) => false,
            (_, SalesDetail::Accounts) => hides_rates,
            (_, SalesDetail::Products) => true,
        }
    }

    pub fn post_all(&mut self, portions: Vec<(PostingEvent, Portion<'a>)>, remarks: &mut Remarks) -> Journal<'a> {
        let mut journal = Journal::default();
        for (event, portion) in portions {
            portion.entry.remark_on_doubt(remarks);
            let shares = if self.needs_positions(event, &portion) {
                portion.shares(self.inputs.ledger, self.positions, remarks)
            } else {
                portion.shares_from_totals()
            };
            let legs = match event {
                PostingEvent::Tax => self.tax_legs(&portion, &shares, remarks),
                _ => self.share_legs(event, &portion, shares, remarks),
            };
            journal.book(event, portion.day, portion.entry.into(), legs);
        }
        journal
    }

    fn share_legs(
        &mut self,
        event: PostingEvent,
        portion: &Portion,
        shares: Vec<DocumentShare>,
        remarks: &mut Remarks,
    ) -> Vec<Leg> {
        let (entry, mut legs, mut tax) = (portion.entry, Vec::new(), Money::ZERO);
        let tax_account = self.accounts.for_tax(&entry);
        for share in shares {
            let account = self.accounts.for_share(&entry, &share);
            remark_on_unknown_account(portion, &share, &account, remarks);
            tax += share.sums.tax;
            let amount = if tax_account.is_some() { share.sums.net } else { share.sums.net + share.sums.tax };
            legs.push(Leg { account, amount: entry.flow.as_debit(amount), subject: PostingSubject::Share(share) });
        }
        legs.extend(tax_account.map(|account| Leg::new(account, entry.flow.as_debit(tax))));
        legs.push(Leg::new(self.other_side(event, portion), -entry.flow.as_debit(portion.gross())));
        legs
    }

    fn other_side(&mut self, event: PostingEvent, portion: &Portion) -> Arc<ChartAccount> {
        let (class, name) = match (portion.range, portion.entry.flow) {
            (PortionRange::Paid(instalment), _) => return self.inputs.bank.account_of(&instalment, &mut self.accounts),
            (PortionRange::Shortfall(..), _) => (AccountClass::OtherIncome, "Unexplained shortfalls on sales"),
            (PortionRange::Offset(..), _) => (AccountClass::Counterpart, "Offset against credit notes"),
            _ if event == PostingEvent::Payment => (AccountClass::Counterpart, "Expected payments"),
            (_, Flow::Revenue) => (AccountClass::Counterpart, "Forderungen"),
            (_, Flow::Expense) => (AccountClass::Counterpart, "Verbindlichkeiten"),
        };
        self.accounts.unnumbered(class, name)
    }

    fn tax_legs(&mut self, portion: &Portion, shares: &[DocumentShare], remarks: &mut Remarks) -> Vec<Leg> {
        let (mut legs, mut payable) = (Vec::new(), Money::ZERO);
        for (placement, figures) in vat_rules::place(portion, shares, self.inputs.parties, remarks) {
            let (line, tax) = (placement.line, figures.tax.unwrap_or_default());
            let (class, amount) =
                if is_input_tax(line) { (AccountClass::InputVat, tax) } else { (AccountClass::OutputVat, -tax) };
            payable += amount;
            let account = self.accounts.unnumbered(class, &format!("VAT line {line}"));
            legs.push(Leg { account, amount, subject: PostingSubject::VatReturnLine(placement, figures) });
        }
        legs.push(Leg::new(self.accounts.unnumbered(AccountClass::Counterpart, "VAT of the period"), -payable));
        legs
    }
}

fn remark_on_unknown_account(portion: &Portion, share: &DocumentShare, account: &ChartAccount, remarks: &mut Remarks) {
    let document = portion.entry.document;
    if share.sums.gross.is_zero() {
        return;
    }
    if account.class == AccountClass::Unclassified {
        let number =
            account.number.map_or_else(|| "is not known".to_owned(), |number| format!("{number} fits no class"));
        let cause = format!("Its booking account {number}, so its amount counts as neither income nor cost.");
        remarks.add_gap(document, &cause);
    } else if document.kind == DocumentKind::Voucher && share.account.is_none() && !share.is_asset {
        let cause = "Its booking account is not known. It counts as income or cost, but may be private money or a tax.";
        remarks.add_gap(document, cause);
    }
}

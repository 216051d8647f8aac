//! A sales document as it is to be saved: a new one, or an existing draft with changes.

use super::{Contact, ContactId, DocumentKind, FullDocument, Party, ReferenceId, TaxRule, User};
use crate::personal::PersonalText;

#[derive(Debug, Clone, Hash)]
pub struct SalesDraft {
    /// The document as sevDesk holds it now. Only what differs from it is sent.
    pub before: Option<FullDocument>,
    pub after: FullDocument,
    // The fields below are sent if they are set. Reading the document back does not show them.
    pub recipient: Option<Recipient>,
    /// sevDesk prints this user as the contact person.
    pub author: Option<User>,
    pub e_invoice: Option<EInvoiceChoice>,
}

#[derive(Debug, Clone, Hash)]
pub enum EInvoiceChoice {
    No,
    Yes {
        payment_method: ReferenceId,
        /// An invoice has no Leitweg-ID of its own, so another one has to be put on its contact.
        contact_change: Option<BuyerReferenceChange>,
    },
}

#[derive(Debug, Clone, PartialEq, Hash)]
pub struct BuyerReferenceChange {
    pub contact: ContactId,
    pub before: Option<String>,
    pub after: String,
}

#[derive(Debug, Clone, Hash)]
pub struct Recipient {
    pub name: String,
    pub addition: Option<String>,
    pub street: Option<PersonalText>,
    pub zip: Option<String>,
    pub city: Option<String>,
    pub country_id: ReferenceId,
    /// The country is printed only for addresses abroad.
    pub foreign_country: Option<String>,
}

impl Recipient {
    pub fn address_block(&self) -> String {
        let place = [self.zip.as_deref(), self.city.as_deref()].into_iter().flatten().collect::<Vec<_>>().join(" ");
        let lines = [
            Some(self.name.as_str()),
            self.addition.as_deref(),
            self.street.as_ref().map(PersonalText::reveal),
            Some(&place),
            self.foreign_country.as_deref(),
        ];
        lines.into_iter().flatten().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
    }
}

impl SalesDraft {
    pub fn set_recipient(&mut self, contact: &Contact, recipient: Recipient) {
        let document = &mut self.after.document;
        document.party = Party { id: Some(contact.id), name: Some(contact.name.clone()) };
        if document.kind == DocumentKind::Invoice {
            document.buyer_reference.clone_from(&contact.buyer_reference);
        }
        document.address = Some(PersonalText::contact_detail(recipient.address_block()));
        document.country_id = Some(recipient.country_id);
        self.recipient = Some(recipient);
    }

    pub fn contact_change(&self) -> Option<&BuyerReferenceChange> {
        match &self.e_invoice {
            Some(EInvoiceChoice::Yes { contact_change, .. }) => contact_change.as_ref(),
            _ => None,
        }
    }

    /// Whether any position or discount differs from what sevDesk holds, or the prices switch between net and gross.
    pub fn changes_amounts(&self) -> bool {
        self.changes_positions() || self.before.as_ref().is_some_and(|before| before.discounts != self.after.discounts)
    }

    pub fn changes_positions(&self) -> bool {
        self.before.as_ref().is_none_or(|before| {
            before.positions != self.after.positions
                || before.document.prices_are_net != self.after.document.prices_are_net
        })
    }

    /// Brings the totals and the tax note in line with what was changed, and leaves them alone otherwise.
    pub fn update_totals(&mut self) {
        if self.changes_positions() {
            self.after.recalculate();
        } else if self.changes_amounts() {
            // Positions that are not sent keep the sums that sevDesk gave them.
            let untouched = self.after.positions.clone();
            self.after.recalculate();
            self.after.positions = untouched;
        }
        if self.before.as_ref().is_none_or(|before| tax_text(before) != tax_text(&self.after)) {
            self.after.document.tax_text = tax_text(&self.after);
        }
    }
}

/// The sentence that sevDesk prints beside the tax.
fn tax_text(contents: &FullDocument) -> Option<String> {
    let rule = contents.document.tax_rule?;
    let highest = contents.positions.iter().map(|position| position.tax_rate).max().unwrap_or_default();
    Some(if rule == TaxRule::DOMESTIC || rule == TaxRule::INPUT_VAT {
        format!("Umsatzsteuer {highest}%")
    } else {
        rule.german().to_owned()
    })
}

//! A sales document as it is to be saved: a new one, or an existing draft with changes.

use super::sales::printed;
use super::sales::rule_choice::RuleReason;
use super::{Contact, ContactId, DocumentKind, FullDocument, Party, PrintLanguage, ReferenceId, User};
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
    pub language: Option<PrintLanguage>,
    /// Why the draft has its tax rule, if we chose that.
    pub rule_reason: Option<RuleReason>,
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
    pub fn new(after: FullDocument, author: User, language: Option<PrintLanguage>) -> Self {
        Self { before: None, author: Some(author), ..Self::changing(after, language) }
    }

    pub fn changing(before: FullDocument, language: Option<PrintLanguage>) -> Self {
        Self {
            after: before.clone(),
            before: Some(before),
            recipient: None,
            author: None,
            e_invoice: None,
            language,
            rule_reason: None,
        }
    }

    /// Whether a language other than German is asked for, or the tax note shows that one was asked for earlier.
    pub fn is_translated(&self) -> bool {
        let had_english_note = |before: &FullDocument| {
            before.document.tax_text.is_some() && before.document.tax_text == printed::tax_note(before, false)
        };
        self.language
            .map_or_else(|| self.before.as_ref().is_some_and(had_english_note), |language| !language.is_german())
    }

    pub fn set_recipient(&mut self, contact: &Contact, recipient: Recipient) {
        let document = &mut self.after.document;
        if document.party.id != Some(contact.id) {
            document.delivery_country = None;
        }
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
                || before.document.currency() != self.after.document.currency()
        })
    }

    /// Brings the totals in line with what was changed, and leaves them alone otherwise.
    pub fn update_totals(&mut self) {
        if self.changes_positions() {
            self.after.recalculate();
        } else if self.changes_amounts() {
            // Positions that are not sent keep the sums that sevDesk gave them.
            let untouched = self.after.positions.clone();
            self.after.recalculate();
            self.after.positions = untouched;
        }
    }

    /// Renews the tax note if what it says has changed since `earlier`, which holds the note that the draft began with.
    pub fn update_tax_note(&mut self, earlier: &FullDocument) {
        let old_note = &earlier.document.tax_text;
        let was_german = *old_note != printed::tax_note(earlier, false);
        let in_german = self.language.map_or(was_german, PrintLanguage::is_german);
        let is_missing = self.before.is_none() && old_note.is_none();
        // Somebody's own note is translated only if it is one of ours.
        let is_ours = *old_note == printed::tax_note(earlier, was_german);
        if is_missing || is_ours || printed::tax_note(earlier, true) != printed::tax_note(&self.after, true) {
            self.after.document.tax_text = printed::tax_note(&self.after, in_german);
        }
    }

    /// Puts the texts that nobody has chosen into the draft's language.
    pub fn translate_default_texts(&mut self) {
        let (Some(language), document) = (self.language, &mut self.after.document) else { return };
        if document.header.as_ref().is_some_and(|header| printed::is_default_subject(document.r#type, header)) {
            document.header = Some(printed::subject(document.r#type, language).to_owned());
        }
        let unsaved = self.after.discounts.iter_mut().filter(|discount| discount.id.is_none());
        for discount in unsaved.filter(|discount| discount.text.as_deref() == Some("Rabatt") && !language.is_german()) {
            discount.text = Some("Discount".to_owned());
        }
    }
}

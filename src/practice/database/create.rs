//! Creating documents, and the checks that a draft must pass to be finalized.

use rust_decimal::Decimal;

use super::document::{Document, Draft, Head, Line, Position, Reminder};
use super::kind::{Kind, PARTLY_SETTLED, SETTLED};
use super::sums::{ByRate, Sums, Totals};
use super::{Database, find};
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use crate::practice::moment::{Moment, days_after};
use crate::practice::reference::{self, chart, eu_rates, tax_rules};

impl Database {
    /// Stores a draft. Its references must exist, but its taxes are not checked yet.
    pub fn create_draft(&mut self, kind: Kind, mut draft: Draft) -> Result<Id> {
        self.check_references(kind, &draft)?;
        if let Some((origin_kind, origin)) = draft.head.origin {
            self.document(origin_kind, origin)?;
            draft.head.cost_centre.take_if(|_| !self.guesses.copies_cost_centre);
            draft.head.language.take_if(|_| !self.guesses.copies_language);
        }
        self.fill_in_defaults(kind, &mut draft.head);
        let totals = Totals::of(&draft);
        if kind == Kind::Voucher {
            draft.head.voucher.supplier_name_at_save = self.contact_name(draft.head.contact);
        }
        let Draft { head, lines, discounts } = draft;
        let id = self.new_id();
        let positions = lines
            .into_iter()
            .map(|line| Position { id: self.new_id(), sums: Sums::of_line(&line, &head), line })
            .collect();
        let document = Document {
            id,
            kind,
            created: self.now(),
            updated: self.now(),
            status: kind.spec().draft,
            head,
            positions,
            discounts: discounts.into_iter().map(|discount| (self.new_id(), discount)).collect(),
            totals,
            paid: Decimal::ZERO,
            pay_date: None,
            sent: None,
            send_type: None,
            enshrined: None,
            is_cancelled: false,
        };
        self.documents[kind as usize].insert(id, document);
        Ok(id)
    }

    pub(super) fn fill_in_defaults(&self, kind: Kind, head: &mut Head) {
        if kind.spec().is_outgoing {
            head.arithmetic = self.guesses.arithmetic;
        }
        if kind == Kind::Invoice && self.guesses.fills_in_reference_type {
            head.reference_type.get_or_insert_with(|| "CUSTOM".into());
        }
    }

    /// A reminder is an invoice draft without sums; the amount due has a field of its own.
    pub fn create_reminder(&mut self, invoice_id: Id, level: usize) -> Result<Id> {
        let invoice = self.document(Kind::Invoice, invoice_id)?;
        let today = self.now().day();
        let number = invoice.head.number.as_deref().unwrap_or_default();
        let deducts_payments = self.guesses.reminder_deducts_payments;
        let amount_due = if deducts_payments { invoice.outstanding() } else { invoice.totals.euros.gross() };
        let head = Head {
            document_type: "MA".into(),
            date: Moment::midnight(today),
            origin: Some((Kind::Invoice, invoice_id)),
            header: Some(format!("Zahlungserinnerung zur Rechnung Nr. {number}")),
            head_text: None,
            is_e_invoice: false,
            billed_before: ByRate::new(),
            reminder: Some(Reminder { level, amount_due, deadline: Moment::midnight(days_after(today, 7)) }),
            ..invoice.head.clone()
        };
        self.create_draft(Kind::Invoice, Draft { head, ..Draft::default() })
    }

    /// Creates the cancellation invoice. Both end up settled with nothing paid.
    pub fn cancel_invoice(&mut self, id: Id) -> Result<Id> {
        let original = self.document(Kind::Invoice, id)?;
        self.check_cancellable(original)?;
        let was_enshrined = original.enshrined.is_some();
        let mut draft = original.to_draft();
        for line in &mut draft.lines {
            line.price = -line.price;
            if line.discount_is_amount {
                line.discount = -line.discount;
            }
        }
        for discount in draft.discounts.iter_mut().filter(|discount| !discount.is_percentage) {
            discount.value = -discount.value;
        }
        draft.head.billed_before.values_mut().for_each(|sums| *sums = -*sums);
        let number = self.take_number(Kind::Invoice, "SR")?;
        let original_number = draft.head.number.as_deref().unwrap_or_default();
        draft.head = Head {
            document_type: "SR".into(),
            header: Some(format!("Stornorechnung Nr. {number} zur Rechnung Nr. {original_number}")),
            number: Some(number),
            date: self.now(),
            origin: Some((Kind::Invoice, id)),
            ..draft.head
        };
        let cancellation_id = self.create_draft(Kind::Invoice, draft)?;
        let cancellation = self.change_document(Kind::Invoice, cancellation_id)?;
        cancellation.status = SETTLED;
        cancellation.send_type = Some("VPDF".into());
        cancellation.enshrined = was_enshrined.then_some(cancellation.created);
        let original = self.change_document(Kind::Invoice, id)?;
        original.status = SETTLED;
        original.is_cancelled = true;
        Ok(cancellation_id)
    }

    fn check_cancellable(&self, invoice: &Document) -> Result<()> {
        if invoice.is_draft() {
            return Err(Refusal::with_code(200, 423, "A draft cannot be cancelled"));
        }
        invoice.check_uncancelled()?;
        if invoice.head.is_template() || invoice.head.reminder.is_some() {
            return Err(Refusal::invalid("This type of invoice cannot be cancelled"));
        }
        self.check_uncredited(invoice)?;
        if matches!(invoice.status, PARTLY_SETTLED | SETTLED) {
            return Err(Refusal::with_code(200, 390, "An invoice with payments cannot be cancelled"));
        }
        Ok(())
    }

    pub(super) fn check_references(&self, kind: Kind, draft: &Draft) -> Result<()> {
        let head = &draft.head;
        let spec = kind.spec();
        if !spec.types.contains(&head.document_type.as_str()) {
            return Err(Refusal::invalid(format!("Unknown {} '{}'", spec.type_key, head.document_type)));
        }
        let exists = |model: &str, id: Option<Id>, known: &dyn Fn(Id) -> bool| match id {
            Some(id) if !known(id) => Err(Refusal::not_found(model, id)),
            _ => Ok(()),
        };
        tax_rules::find(head.tax_rule)?;
        exists("Contact", head.contact, &|id| self.contacts.contains_key(&id))?;
        exists("CostCentre", head.cost_centre, &|id| self.cost_centres.contains_key(&id))?;
        exists("StaticCountry", head.address.country, &|id| reference::COUNTRIES.iter().any(|row| row.0 == id))?;
        exists("PaymentMethod", head.payment_method, &|id| reference::PAYMENT_METHODS.iter().any(|row| row.0 == id))?;
        for line in &draft.lines {
            exists("Unity", line.unity, &|id| reference::UNITS.iter().any(|row| row.0 == id))?;
            line.part.map(|id| find(&self.parts, "Part", id)).transpose()?;
            line.account.map(chart::find).transpose()?;
        }
        Ok(())
    }

    pub(super) fn check_ready_to_finalize<'a>(
        &self,
        kind: Kind,
        head: &Head,
        lines: impl IntoIterator<Item = &'a Line>,
    ) -> Result<()> {
        if kind == Kind::Voucher && head.number.as_deref().is_none_or(str::is_empty) {
            return Err(Refusal::missing("description"));
        }
        let rule = tax_rules::find(head.tax_rule)?;
        let not_allowed = |place: &str| Refusal::invalid(format!("The tax rule {} is not allowed {place}", rule.code));
        if !rule.suits_regime(self.small_business) {
            return Err(not_allowed("for this client"));
        }
        let advance_or_partial = matches!(head.document_type.as_str(), "AR" | "TR");
        if !rule.suits_side(head.tax_side(kind))
            || (kind == Kind::Voucher && !rule.suits_vouchers())
            || (advance_or_partial && !matches!(rule.id, 1 | 11))
            || (rule.is_one_stop_shop() && (head.is_e_invoice || head.document_type == "ER"))
        {
            return Err(not_allowed("on this document"));
        }
        for line in lines {
            let account = line.account.map(chart::find).transpose()?;
            let rate = line.tax_rate;
            let suits_country =
                !rule.is_one_stop_shop() || head.destination().is_some_and(|code| eu_rates::has_rate(code, rate));
            if !suits_country
                || !rule.allows_rate(rate)
                || account.is_some_and(|account| !account.allows_rate(rule, rate))
            {
                return Err(not_allowed(&format!("with a tax rate of {} %", rate.normalize())));
            }
            if let Some(account) = account
                && !account.allows_rule(rule, self.small_business)
            {
                return Err(not_allowed(&format!("on the account '{}'", account.name)));
            }
        }
        Ok(())
    }
}

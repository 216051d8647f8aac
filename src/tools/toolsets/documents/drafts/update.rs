//! Changing the given fields of a sales draft, and no others.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::fields::DraftFields;
use super::positions::{self, PositionArgs};
use super::{checks, compare, e_invoice, preview, recipient};
use crate::books::draft::SalesDraft;
use crate::books::sales::drafting::{self, FixedAmountsReason};
use crate::books::sales::lifecycle;
use crate::books::{ContactId, DocumentId, DocumentKind, FullDocument, Position, RecordRef};
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Change, PreparedChange, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::framework::arguments::group;
use crate::tools::toolsets::documents::view::DocumentDetail;
use crate::tools::toolsets::documents::{company, footprint, labels, naming, previews, refusals};

pub struct UpdateDraft {
    pub kind: DocumentKind,
}

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    id: DocumentId,
    /// Also renews the address
    contact_id: Option<ContactId>,
    /// Replaces all
    #[schemars(length(max = 100))]
    positions: Option<Vec<PositionArgs>>,
    /// Edits the one with `number`, or adds one
    #[serde(default)]
    #[schemars(length(max = 100))]
    change_positions: Vec<PositionChange>,
    #[serde(default)]
    remove_positions: Vec<usize>,
    #[serde(default)]
    clear: Vec<ClearableDraftField>,
    #[serde(flatten, deserialize_with = "group")]
    fields: DraftFields,
}

#[derive(Hash, Deserialize, JsonSchema)]
struct PositionChange {
    number: Option<usize>,
    #[serde(flatten, deserialize_with = "group")]
    position: PositionArgs,
}

#[derive(Clone, Copy, PartialEq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum ClearableDraftField {
    HeadText,
    FootText,
    Reference,
    DeliveryDateUntil,
    PaymentTerms,
    DeliveryTerms,
    PositionTexts,
    CostCentre,
}

impl Args {
    fn clear(&self, FullDocument { document, positions, .. }: &mut FullDocument) {
        for field in &self.clear {
            match field {
                ClearableDraftField::HeadText => document.head_text = None,
                ClearableDraftField::FootText => document.foot_text = None,
                ClearableDraftField::Reference => document.reference_text = None,
                ClearableDraftField::DeliveryDateUntil => document.service_until = None,
                ClearableDraftField::PaymentTerms => document.payment_terms = None,
                ClearableDraftField::DeliveryTerms => document.delivery_terms = None,
                ClearableDraftField::CostCentre => document.cost_centre = None,
                ClearableDraftField::PositionTexts => {
                    for position in positions.iter_mut() {
                        position.text = None;
                    }
                }
            }
        }
    }

    async fn positions(&self, sevdesk: &Reader, draft: &FullDocument) -> Result<Vec<Position>> {
        let numbers: Vec<usize> = self
            .change_positions
            .iter()
            .filter_map(|change| change.number)
            .chain(self.remove_positions.iter().copied())
            .collect();
        if let Some(all) = &self.positions {
            if !(self.change_positions.is_empty() && self.remove_positions.is_empty()) {
                return Err(Error::validation(
                    "`positions` replaces all of them, so leave out `changePositions` and `removePositions`.",
                ));
            }
            return positions::resolve(
                sevdesk,
                draft,
                "positions",
                all.iter().map(|position| (position, None)).collect(),
            )
            .await;
        }
        let count = draft.positions.len();
        for (index, number) in numbers.iter().enumerate() {
            if !(1..=count).contains(number) || numbers[..index].contains(number) {
                return Err(Error::validation(format!(
                    "Position {number} does not exist or is named twice. The draft has the positions 1 to {count}."
                )));
            }
        }
        let entries = self
            .change_positions
            .iter()
            .map(|change| (&change.position, change.number.map(|number| draft.positions[number - 1].clone())))
            .collect();
        let changed = positions::resolve(sevdesk, draft, "changePositions", entries).await?;
        let mut all = draft.positions.clone();
        for (change, position) in self.change_positions.iter().zip(changed) {
            match change.number {
                Some(number) => all[number - 1] = position,
                None => all.push(position),
            }
        }
        Ok((1..)
            .zip(all)
            .filter(|(number, _)| !self.remove_positions.contains(number))
            .map(|(_, position)| position)
            .collect())
    }
}

fn check_amounts_can_change(draft: &SalesDraft) -> Result<()> {
    let document = &draft.after.document;
    let obstacle = match drafting::check_amounts_can_change(&draft.after) {
        Ok(()) => return Ok(()),
        Err(FixedAmountsReason::Reminder) => "a reminder's amount comes from its invoice",
        Err(FixedAmountsReason::FinalInvoice) => {
            "sevDesk deducts the advances of a final invoice in a way that is not documented"
        }
        Err(FixedAmountsReason::ForeignCurrency) => "it is in a foreign currency, whose rate sevDesk does not show",
        Err(FixedAmountsReason::PositionDiscountAsAmount) => {
            "a position has a discount as an amount, which would get lost"
        }
    };
    Err(Error::validation(format!(
        "The amounts of the {} cannot be changed safely: {obstacle}. The user should do this in sevDesk.",
        naming::for_model(document)
    )))
}

#[async_trait]
impl Change for UpdateDraft {
    type Args = Args;
    type Plan = SalesDraft;
    type Record = DocumentDetail;

    async fn prepare(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<PreparedChange<SalesDraft>> {
        let (company, document) =
            tokio::try_join!(company::writable_company(sevdesk), sevdesk.document(self.kind, args.id))?;
        if !lifecycle::may_edit(&document) {
            let changes_cost_centre =
                args.fields.cost_centre.is_some() || args.clear.contains(&ClearableDraftField::CostCentre);
            return Err(refusals::wrong_status(
                &document,
                &format!("Only a draft can be edited. {}", labels::how_to_change(&document, changes_cost_centre)),
            ));
        }
        let before = FullDocument::load(sevdesk, document).await?;
        let mut draft = SalesDraft {
            before: Some(before.clone()),
            after: before.clone(),
            recipient: None,
            author: None,
            e_invoice: None,
        };
        if let Some(id) = args.contact_id {
            recipient::address_to(sevdesk, &mut draft, id).await?;
        }
        args.clear(&mut draft.after);
        args.fields.apply(sevdesk, &mut draft).await?;
        if draft.after.document.prices_are_net != before.document.prices_are_net && args.positions.is_none() {
            return Err(Error::validation(
                "Changing `prices` would change what every price means. Give all `positions` with it.",
            ));
        }
        draft.after.positions = args.positions(sevdesk, &draft.after).await?;
        if draft.changes_amounts() {
            check_amounts_can_change(&draft)?;
        }
        draft.update_totals();
        checks::check_draft(sevdesk, &company, &draft.after).await?;
        let mut changed: Vec<&str> = compare::differing_fields(&before, &draft.after)
            .into_iter()
            .map(|(english, german)| language.pick(english, german))
            .collect();
        if draft.e_invoice.is_some() {
            changed.push(language.pick("e-invoice", "E-Rechnung"));
        }
        if changed.is_empty() {
            return Err(Error::validation(
                "The draft is like this already, so nothing was saved. Name what should change; to empty a field, use \
                 `clear`.",
            ));
        }

        let (old, new) = (&before.document, &draft.after.document);
        let name = naming::for_user(language, old);
        let mut preview = Preview::new(
            say!(language, "Change draft", "Entwurf ändern"),
            say!(language, "Change {name}.", "{name} ändern."),
            previews::stays_a_draft(language),
        );
        preview.fact(language.pick("What changes", "Was sich ändert"), changed.join(", "));
        preview.optional_fact(
            language.pick("Total before", "Gesamtbetrag vorher"),
            (old.sums != new.sums).then(|| language.euros(old.sums.gross)),
        );
        preview::add_draft(&mut preview, sevdesk, language, &draft).await?;
        if self.kind == DocumentKind::Invoice && old.number.is_none() {
            preview.warnings.push(say!(
                language,
                "Saving a draft again may use up an invoice number. Deleting the draft afterwards would then leave a \
                 gap.",
                "Erneutes Speichern kann eine Rechnungsnummer verbrauchen. Wird der Entwurf danach gelöscht, bleibt \
                 eine Lücke.",
            ));
        }
        let mut footprint = footprint::of_document(new);
        footprint.days.extend(old.day);
        footprint.amount = footprint.amount.max(footprint::of_document(old).amount);
        e_invoice::add_to_footprint(&mut footprint, &draft);
        Ok(PreparedChange { preview, footprint, plan: draft })
    }

    async fn execute(&self, sevdesk: &Writer, draft: &SalesDraft) -> Result<()> {
        sevdesk.save_draft(draft).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        draft: &SalesDraft,
        confirmed: &[RecordRef],
    ) -> Result<Option<AppliedChange<DocumentDetail>>> {
        let saved = FullDocument::load(sevdesk, sevdesk.document(self.kind, draft.after.document.id).await?).await?;
        // The Leitweg-ID is the contact's, so its change does not show that the draft was saved.
        let has_changed = draft.before.as_ref().is_some_and(|before| {
            compare::differing_fields(before, &saved).iter().any(|(field, _)| *field != compare::LEITWEG_ID)
        });
        // No field shows whether a document is an e-invoice, so for that change we rely on sevDesk's confirmation.
        let is_confirmed = draft.e_invoice.is_some() && confirmed.contains(&saved.document.reference());
        Ok((has_changed || is_confirmed).then(|| compare::applied_change(draft, &saved)))
    }

    async fn partly_applied_records(&self, sevdesk: &Reader, draft: &SalesDraft) -> Result<Vec<RecordRef>> {
        e_invoice::partly_applied_records(sevdesk, draft).await
    }
}

//! The plan for creating or changing a part, and comparing it with what was saved.

use rust_decimal::Decimal;

use super::fields::PartFields;
use super::view::PartDetail;
use crate::books::{Currency, Part, PartId, RecordRef, Unit, text};
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Unhashed};
use crate::language::Language;
use crate::sevdesk::Reader;
use crate::tools::framework::field_list::{FieldList, about_unsaved_changes};

const FIRST_NUMBER: u64 = 1001;

#[derive(Hash)]
pub struct PartPlan {
    pub before: Option<Part>,
    pub after: Part,
    pub is_gross_price_given: bool,
    units: Vec<Unit>,
    /// The other parts, which decide the next free number. They are not hashed, because an earlier step of a batch may
    /// take that number.
    pub others: Unhashed<Vec<Part>>,
    /// Some of the existing parts could not be read.
    pub others_have_gaps: bool,
}

impl PartPlan {
    pub async fn new(sevdesk: &Reader, before: Option<Part>, fields: &PartFields) -> Result<Self> {
        let (company, units, parts) = tokio::try_join!(sevdesk.company(), sevdesk.units(), sevdesk.parts())?;
        let mut after = before.clone().unwrap_or_else(|| Part {
            id: PartId(0),
            name: String::new(),
            number: None,
            text: None,
            active: true,
            unit_id: Unit::id_by_name(&units.rows, "piece").ok(),
            tax_rate: Some(Decimal::from(if company.small_business { 0 } else { 19 })),
            price_net: None,
            price_gross: None,
            price_purchase: None,
            stock: None,
            note: None,
        });
        fields.apply(&mut after, &units.rows).map_err(|problem| Error::validation(format!("{problem}.")))?;
        let others_have_gaps = !parts.gaps.is_empty();
        let others = parts.retain(|other| other.id != after.id).rows;
        let plain_number = |part: &Part| part.number.as_deref().map(text::with_plain_punctuation);
        if fields.number.is_some()
            && let Some(owner) = others.iter().find(|other| plain_number(other) == plain_number(&after))
        {
            return Err(Error::validation(format!("Part {} has this `number`. Choose another.", owner.id)));
        }
        Ok(Self {
            before,
            after,
            is_gross_price_given: fields.price_gross.is_some(),
            units: units.rows,
            others: Unhashed(others),
            others_have_gaps,
        })
    }

    pub fn field_list(&self, language: Language, part: &Part) -> FieldList {
        let price = |price: Option<Decimal>| price.map(|price| language.price(price, Currency::EUR));
        let status = if part.active { language.pick("active", "aktiv") } else { language.pick("inactive", "inaktiv") };
        FieldList::new(
            language,
            [
                ("Name", "Name", Some(part.name.clone())),
                ("Number", "Nummer", part.number.clone()),
                ("Net price", "Nettopreis", price(part.price_net)),
                ("VAT", "USt.", part.tax_rate.map(|rate| language.percent(rate))),
                ("Gross price", "Bruttopreis", price(part.price_gross)),
                ("Purchase price", "Einkaufspreis", price(part.price_purchase)),
                ("Unit", "Einheit", Unit::find(&self.units, part.unit_id).map(|unit| unit.name.clone())),
                ("Stock", "Bestand", part.stock.map(|stock| language.number(stock))),
                ("Status", "Status", Some(status.to_owned())),
                ("Text", "Text", part.text.clone()),
                ("Note", "Notiz", part.note.clone()),
            ],
        )
    }

    pub fn next_free_number(&self) -> String {
        let numbers = self.others.0.iter().filter_map(|other| other.number.as_ref()?.parse::<u32>().ok());
        numbers.max().map_or(FIRST_NUMBER, |highest| u64::from(highest) + 1).to_string()
    }

    pub fn applied_change(&self, saved: Part) -> Option<AppliedChange<PartDetail>> {
        let field_list = |part| self.field_list(Language::English, part);
        let changes =
            field_list(&self.after).changes_saved(self.before.as_ref().map(field_list).as_ref(), &field_list(&saved));
        changes.iter().any(|(_, shown)| *shown).then(|| AppliedChange {
            affected: vec![RecordRef::new("Part", saved.id)],
            warnings: Vec::from_iter(about_unsaved_changes(&changes)),
            record: PartDetail::of(saved, &self.units),
        })
    }
}

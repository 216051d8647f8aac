//! Creating and changing a part.

use async_trait::async_trait;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{PartDetail, PartStatus};
use crate::books::{Money, Part, PartId, RecordRef, Unit, text};
use crate::digest::digest;
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview, Unhashed};
use crate::language::{Language, say};
use crate::sevdesk::{Reader, Writer};
use crate::tools::framework::arguments::group;
use crate::tools::framework::field_list::{FieldList, lost_changes};
use crate::tools::framework::values::{LongText, Number, Price, SingleLine};

const FIRST_NUMBER: u64 = 1001;

pub struct CreatePart;
pub struct UpdatePart;

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PartFields {
    name: Option<SingleLine>,
    number: Option<SingleLine>,
    text: Option<LongText>,
    price_net: Option<Price>,
    price_gross: Option<Price>,
    price_purchase: Option<Price>,
    tax_rate: Option<Number>,
    unit: Option<SingleLine>,
    stock: Option<Number>,
    status: Option<PartStatus>,
    note: Option<LongText>,
}

#[derive(Hash, Deserialize, JsonSchema)]
pub struct UpdateArgs {
    id: PartId,
    #[serde(flatten, deserialize_with = "group")]
    fields: PartFields,
}

#[derive(Hash)]
pub struct PartPlan {
    before: Option<Part>,
    after: Part,
    gross_leads: bool,
    units: Vec<Unit>,
    /// They decide the next free number, which an earlier step of a batch may take.
    others: Unhashed<Vec<Part>>,
}

impl PartFields {
    fn apply(&self, part: &mut Part, units: &[Unit]) -> Result<(), String> {
        part.name = SingleLine::text(&self.name).unwrap_or(std::mem::take(&mut part.name));
        part.number = SingleLine::text(&self.number).or(part.number.take());
        part.text = LongText::text(&self.text).or(part.text.take());
        part.note = LongText::text(&self.note).or(part.note.take());
        part.price_purchase = self.price_purchase.map(|price| price.0).or(part.price_purchase);
        part.stock = self.stock.map(|stock| stock.0).or(part.stock);
        part.active = self.status.map_or(part.active, |status| status == PartStatus::Active);
        part.tax_rate = self.tax_rate.map(|rate| rate.percentage("taxRate")).transpose()?.or(part.tax_rate);
        if let Some(SingleLine(typed)) = &self.unit {
            part.unit_id = Some(Unit::id_by_name(units, typed).map_err(|problem| format!("`unit` {problem}"))?);
        }
        let factor = Decimal::ONE + part.tax_rate.unwrap_or_default() / Decimal::ONE_HUNDRED;
        let cents = |price| Some(Money::round(price).decimal());
        // A new rate keeps the net price.
        let net = self.price_net.map(|price| price.0).or(part.price_net.filter(|_| self.tax_rate.is_some()));
        (part.price_net, part.price_gross) = match (net, self.price_gross) {
            (_, Some(_)) if self.price_net.is_some() => return Err("Give `priceNet` or `priceGross`, not both".into()),
            (_, Some(Price(gross))) => (cents(gross / factor), Some(gross)),
            (Some(net), None) => (Some(net), cents(net * factor)),
            (None, None) => (part.price_net, part.price_gross),
        };
        if part.name.is_empty() { Err("`name` is required".into()) } else { Ok(()) }
    }
}

impl PartPlan {
    async fn new(sevdesk: &Reader, before: Option<Part>, fields: &PartFields) -> Result<Self> {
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
        let others = parts.retain(|other| other.id != after.id).rows;
        if let Some(owner) = others.iter().find(|other| fields.number.is_some() && other.number == after.number) {
            return Err(Error::validation(format!("Part {} has this `number`. Choose another.", owner.id)));
        }
        Ok(Self {
            before,
            after,
            gross_leads: fields.price_gross.is_some(),
            units: units.rows,
            others: Unhashed(others),
        })
    }

    fn listed(&self, language: Language, part: &Part) -> FieldList {
        let price = |price: Option<Decimal>| price.map(|price| language.price(price, "EUR"));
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

    fn next_free_number(&self) -> String {
        let numbers = self.others.0.iter().filter_map(|other| other.number.as_ref()?.parse::<u32>().ok());
        numbers.max().map_or(FIRST_NUMBER, |highest| u64::from(highest) + 1).to_string()
    }

    fn landed(&self, saved: Part) -> Option<AppliedChange<PartDetail>> {
        let listed = |part| self.listed(Language::English, part);
        let changes = listed(&self.after).changes_shown(self.before.as_ref().map(listed).as_ref(), &listed(&saved));
        changes.iter().any(|(_, shown)| *shown).then(|| AppliedChange {
            affected: vec![RecordRef::new("Part", saved.id)],
            warnings: Vec::from_iter(lost_changes(&changes)),
            record: PartDetail::of(saved, &self.units),
        })
    }
}

#[async_trait]
impl Change for CreatePart {
    type Args = PartFields;
    type Plan = PartPlan;
    type Record = PartDetail;
    const REPEATS_ADD_UP: bool = true;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        fields: &PartFields,
    ) -> Result<PreparedChange<PartPlan>> {
        let plan = PartPlan::new(sevdesk, None, fields).await?;
        let mut preview = Preview::new(
            say!(language, "Create part", "Artikel anlegen"),
            say!(language, "Create a new part.", "Neuen Artikel anlegen."),
            say!(
                language,
                "A part can be changed or set inactive, but not deleted from here.",
                "Ein Artikel lässt sich ändern oder deaktivieren, von hier aus aber nicht löschen.",
            ),
        );
        preview.set_party_and_amount(Some(&plan.after.name), None);
        plan.listed(language, &plan.after).show(&mut preview);
        if plan.after.number.is_none() {
            preview.fact(language.pick("Number", "Nummer"), language.pick("The next free one", "Die nächste freie"));
        }
        let twin = plan.others.0.iter().find(|other| text::folded(&other.name) == text::folded(&plan.after.name));
        let footprint = Footprint {
            effect_hash: Some(digest(&plan.after)),
            likely_duplicate: twin.map(|twin| format!("Part {} has the same name.", twin.id)),
            ..Footprint::default()
        };
        Ok(PreparedChange { preview, footprint, plan })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &PartPlan) -> Result<()> {
        let number = plan.after.number.clone().or_else(|| Some(plan.next_free_number()));
        sevdesk.save_part(None, &Part { number, ..plan.after.clone() }, plan.gross_leads).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &PartPlan,
        confirmed: &[RecordRef],
    ) -> Result<Option<AppliedChange<PartDetail>>> {
        let is_ours = |part: &Part| match confirmed.first() {
            Some(record) => record.id == part.id.to_string(),
            None => part.name == plan.after.name && plan.others.0.iter().all(|other| other.id != part.id),
        };
        Ok(sevdesk.parts().await?.rows.into_iter().find(is_ours).and_then(|saved| plan.landed(saved)))
    }
}

#[async_trait]
impl Change for UpdatePart {
    type Args = UpdateArgs;
    type Plan = PartPlan;
    type Record = PartDetail;

    async fn prepare(
        &self,
        sevdesk: &Reader,
        language: Language,
        args: &UpdateArgs,
    ) -> Result<PreparedChange<PartPlan>> {
        let before = sevdesk.part(args.id).await?;
        let plan = PartPlan::new(sevdesk, Some(before.clone()), &args.fields).await?;
        if plan.after == before {
            return Err(Error::validation(
                "The part is like this already, so nothing was saved. Name what should change.",
            ));
        }
        let mut preview = Preview::new(
            say!(language, "Change part", "Artikel ändern"),
            say!(language, "Change a part.", "Artikel ändern."),
            say!(
                language,
                "The part's earlier values are overwritten. Existing documents keep their prices.",
                "Die bisherigen Werte des Artikels werden überschrieben. Vorhandene Dokumente behalten ihre Preise.",
            ),
        );
        preview.set_party_and_amount(Some(&before.name), None);
        preview.fact(language.pick("Part", "Artikel"), &before.name);
        plan.listed(language, &plan.after).show_changes_since(&plan.listed(language, &before), &mut preview);
        let footprint = Footprint { records: vec![RecordRef::new("Part", args.id)], ..Footprint::default() };
        Ok(PreparedChange { preview, footprint, plan })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &PartPlan) -> Result<()> {
        sevdesk.save_part(plan.before.as_ref(), &plan.after, plan.gross_leads).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &PartPlan,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<PartDetail>>> {
        Ok(plan.landed(sevdesk.part(plan.after.id).await?))
    }
}

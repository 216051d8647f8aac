//! The arguments for a sales draft apart from its positions. A field that is left out keeps its value.

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Deserialize;

use super::positions::PositionEdits;
use super::{e_invoice, taxation};
use crate::books::draft::SalesDraft;
use crate::books::sales::terms::{self, SkontoRefusal};
use crate::books::sales::{discount, service_days};
use crate::books::{Company, Currency, Day, Document, ForeignSums, FullDocument, PrintLanguage, Sums};
use crate::error::{Error, Result};
use crate::sevdesk::Reader;
use crate::tools::framework::values::{LongText, Number, OwnAmount, SingleLine, TaxRuleChoice};
use crate::tools::toolsets::documents::labels;

/// A kind of document that lacks some of these fields removes them from its schema, with `Tool::without`.
#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DraftFields {
    pub prices: Option<Prices>,
    pub date: Option<Day>,
    /// Service date, or its first day
    pub delivery_date: Option<Day>,
    delivery_date_until: Option<Day>,
    /// Days
    #[schemars(range(max = 365))]
    time_to_pay: Option<u16>,
    skonto_percent: Option<Number>,
    #[schemars(range(max = 365))]
    skonto_days: Option<u16>,
    /// On the whole document
    discount_percent: Option<Number>,
    discount_amount: Option<OwnAmount<2>>,
    /// "auto" or an id; default 1, or 11 for a small business
    tax_rule: Option<TaxRuleChoice>,
    /// For One Stop Shop; default the billing country
    delivery_country: Option<SingleLine>,
    /// Such as USD
    currency: Option<Currency>,
    /// Such as en
    pub language: Option<PrintLanguage>,
    header: Option<SingleLine>,
    head_text: Option<LongText>,
    foot_text: Option<LongText>,
    /// Printed, e.g. order no.
    reference: Option<SingleLine>,
    payment_terms: Option<LongText>,
    delivery_terms: Option<LongText>,
    /// Name or number
    pub cost_centre: Option<SingleLine>,
    /// ZUGFeRD, XRechnung
    e_invoice: Option<bool>,
    /// Default the contact's; another is saved on the contact
    leitweg_id: Option<SingleLine>,
}

#[derive(Clone, Copy, PartialEq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Prices {
    Net,
    Gross,
}

fn invalid(problem: String) -> Error {
    Error::validation(format!("{problem}."))
}

impl DraftFields {
    /// Applies the fields and the positions, which depend on each other, and works out the totals.
    pub async fn apply(
        &self,
        sevdesk: &Reader,
        company: &Company,
        draft: &mut SalesDraft,
        positions: PositionEdits<'_>,
    ) -> Result<()> {
        let mut earlier = draft.before.clone().unwrap_or_else(|| draft.after.clone());
        self.check_prices_keep_their_meaning(&earlier, positions)?;
        self.apply_to_head(&mut draft.after.document).map_err(invalid)?;
        self.apply_discount(&mut draft.after).map_err(invalid)?;
        labels::set_cost_centre(sevdesk, &mut draft.after.document, &self.cost_centre).await?;
        let wanted =
            taxation::Wanted { rule: self.tax_rule, delivery_country: self.delivery_country.as_ref(), positions };
        taxation::apply(sevdesk, company, draft, &mut earlier.document, wanted).await?;
        draft.after.positions = positions.resolve(sevdesk, &draft.after).await?;
        draft.translate_default_texts();
        draft.after.document.header = SingleLine::text(&self.header).or(draft.after.document.header.take());
        draft.update_totals();
        draft.update_tax_note(&earlier);
        e_invoice::apply(sevdesk, draft, self.e_invoice, SingleLine::text(&self.leitweg_id)).await
    }

    fn check_prices_keep_their_meaning(&self, earlier: &FullDocument, positions: PositionEdits) -> Result<()> {
        let changes_currency = self.currency.is_some_and(|currency| currency != earlier.document.currency());
        let changes_basis =
            self.prices.is_some_and(|prices| (prices == Prices::Net) != earlier.document.prices_are_net);
        let argument = if changes_currency { "currency" } else { "prices" };
        let keeps_fixed_discount = earlier.discounts.last().is_some_and(|discount| !discount.is_percentage)
            && self.discount_amount.is_none()
            && self.discount_percent.is_none();
        if (changes_currency || changes_basis) && positions.all.is_none() {
            Err(invalid(format!(
                "Changing `{argument}` would change what every price means. Give all `positions` with it"
            )))
        } else if changes_currency && keeps_fixed_discount {
            Err(invalid(
                "Changing `currency` would change what the discount means. Give `discountAmount` with it".into(),
            ))
        } else {
            Ok(())
        }
    }

    fn apply_to_head(&self, document: &mut Document) -> Result<(), String> {
        let days_to_pay = self.time_to_pay.map(i32::from).or(document.days_to_pay());
        if let Some(day) = self.date {
            document.service_from = service_days::service_day_after_redating(document, day);
            document.day = Some(day);
        }
        document.due = document.day.zip(days_to_pay).map(|(day, days)| day.plus_days(days));
        document.service_from = self.delivery_date.or(document.service_from);
        document.service_until = self.delivery_date_until.or(document.service_until);
        document.prices_are_net = self.prices.map_or(document.prices_are_net, |prices| prices == Prices::Net);
        if let Some(currency) = self.currency.filter(|currency| *currency != document.currency()) {
            document.foreign = currency.is_foreign().then(|| ForeignSums::new(currency, Sums::default()));
        }
        for (field, named) in [
            (&mut document.reference_text, SingleLine::text(&self.reference)),
            (&mut document.head_text, LongText::text(&self.head_text)),
            (&mut document.foot_text, LongText::text(&self.foot_text)),
            (&mut document.payment_terms, LongText::text(&self.payment_terms)),
            (&mut document.delivery_terms, LongText::text(&self.delivery_terms)),
        ] {
            *field = named.or(field.take());
        }
        self.apply_skonto(document)
    }

    fn apply_skonto(&self, document: &mut Document) -> Result<(), String> {
        if self.skonto_percent.is_none() && self.skonto_days.is_none() && self.time_to_pay.is_none() {
            return Ok(());
        }
        let percent = self.skonto_percent.map(|percent| percent.percentage("skontoPercent")).transpose()?;
        let skonto = terms::skonto(document, percent, self.skonto_days.map(i32::from));
        document.skonto = skonto.map_err(|refusal| match refusal {
            SkontoRefusal::LongerThanTerm => "`skontoDays` is longer than `timeToPay`",
            SkontoRefusal::NeedsPercentAndDays => "Give `skontoPercent` and `skontoDays` together",
        })?;
        Ok(())
    }

    fn apply_discount(&self, contents: &mut FullDocument) -> Result<(), String> {
        let amount = self.discount_amount.map(|amount| amount.in_currency(contents.document.currency())).transpose()?;
        let (value, is_percentage) = match (self.discount_percent, amount) {
            (None, None) => return Ok(()),
            (Some(percent), None) => (percent.percentage("discountPercent")?, true),
            (None, Some(amount)) if amount >= Decimal::ZERO => (amount, false),
            (None, Some(_)) => return Err("`discountAmount` must be positive".to_owned()),
            (Some(_), Some(_)) => return Err("Give `discountPercent` or `discountAmount`, not both".to_owned()),
        };
        discount::set(&mut contents.discounts, value, is_percentage).map_err(|_| {
            "This draft has a surcharge on the whole, and sevDesk would count only the discount. Give the positions a \
             `discountPercent` instead"
                .to_owned()
        })
    }
}

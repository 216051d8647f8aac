//! From a draft's arguments to a complete draft, with defaults from the contact and the account.

use futures_util::future::try_join_all;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::books::draft::{self, Draft, Recipient};
use crate::books::{Address, Company, Contact, ContactId, Country, Day, Money, Part, PartId, TaxRule, Unit, User};
use crate::error::{Error, Result};
use crate::sevdesk::Reader;
use crate::tools::values::{Line, LongText, Number, Price};

const USUAL_DAYS_TO_PAY: i32 = 14;
const STANDARD_RATE: u8 = 19;
/// Beyond this, sevDesk's own figures could no longer be read back.
const LARGEST_TOTAL: i64 = 1_000_000_000;

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DraftArgs {
    contact_id: ContactId,
    #[schemars(length(max = 100))]
    positions: Vec<PositionArgs>,
    /// Default net
    prices: Option<Prices>,
    date: Option<Day>,
    /// Service date, or its first day
    delivery_date: Option<Day>,
    delivery_date_until: Option<Day>,
    /// Days
    #[schemars(range(max = 365))]
    time_to_pay: Option<u16>,
    /// Id; default 1, or 11 for a small business
    tax_rule: Option<TaxRule>,
    header: Option<Line>,
    head_text: Option<LongText>,
    foot_text: Option<LongText>,
    /// Printed, such as an order number
    reference: Option<Line>,
}

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct PositionArgs {
    name: Option<Line>,
    text: Option<LongText>,
    quantity: Option<Number>,
    price: Option<Price>,
    tax_rate: Option<Number>,
    /// piece (default), hour, day, flat_rate…
    unit: Option<Line>,
    /// Fills in name, price, rate and unit
    part_id: Option<PartId>,
}

#[derive(Clone, Copy, PartialEq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Prices {
    Net,
    Gross,
}

/// A draft with the records that it was made from.
pub struct Resolved {
    pub draft: Draft,
    pub contact: Contact,
    pub units: Vec<Unit>,
}

impl DraftArgs {
    pub async fn resolve(&self, books: &Reader) -> Result<Resolved> {
        if self.positions.is_empty() {
            return Err(Error::validation("`positions` is empty. A draft needs at least one."));
        }
        let (company, system, contact) =
            tokio::try_join!(books.company(), books.system_version(), books.contact(self.contact_id))?;
        check_supported(&company, &system)?;
        let parts = try_join_all(self.positions.iter().map(|position| async {
            let Some(id) = position.part_id else { return Ok(None) };
            books.part(id).await.map(Some)
        }));
        let (recipient, author, units, parts) =
            tokio::try_join!(recipient(books, &contact), author(books), books.units(), parts)?;

        let tax_rule =
            self.tax_rule.unwrap_or(if company.small_business { TaxRule::SMALL_BUSINESS } else { TaxRule::DOMESTIC });
        if tax_rule.is_one_stop_shop() {
            return Err(Error::validation(
                "One Stop Shop invoices need a delivery country that this connector cannot set safely. The user should write this one in sevDesk.",
            ));
        }
        let prices_are_net = self.prices != Some(Prices::Gross);
        let mut lines = Vec::new();
        for (index, (position, part)) in self.positions.iter().zip(&parts).enumerate() {
            let line = position.line(part.as_ref(), &units.rows, tax_rule, prices_are_net);
            lines.push(line.map_err(|problem| Error::validation(format!("`positions[{index}]`: {problem}.")))?);
        }
        tax_rule
            .check_sale(company.small_business, lines.iter().map(|line| line.tax_rate))
            .map_err(Error::validation)?;

        let day = self.date.unwrap_or_else(Day::today);
        let draft = Draft {
            contact_id: contact.id,
            recipient,
            author,
            day,
            service_from: self.delivery_date.unwrap_or(day),
            service_until: self.delivery_date_until,
            days_to_pay: self
                .time_to_pay
                .map(i32::from)
                .or(contact.days_to_pay)
                .or(company.days_to_pay)
                .unwrap_or(USUAL_DAYS_TO_PAY),
            tax_rule,
            prices_are_net,
            header: Line::text(&self.header).unwrap_or_else(|| "Rechnung".to_owned()),
            head_text: LongText::text(&self.head_text),
            foot_text: LongText::text(&self.foot_text),
            reference_text: Line::text(&self.reference),
            lines,
        };
        check_whole(&draft)?;
        Ok(Resolved { draft, contact, units: units.rows })
    }
}

impl PositionArgs {
    fn line(
        &self,
        part: Option<&Part>,
        units: &[Unit],
        tax_rule: TaxRule,
        prices_are_net: bool,
    ) -> Result<draft::Line, String> {
        let is_taxed = tax_rule == TaxRule::DOMESTIC;
        // A part's gross price holds VAT that an untaxed sale does not charge.
        let listed_price =
            part.and_then(|part| if prices_are_net || !is_taxed { part.price_net } else { part.price_gross });
        let usual_rate =
            if is_taxed { part.and_then(|part| part.tax_rate).unwrap_or(STANDARD_RATE.into()) } else { Decimal::ZERO };
        let unit = match (&self.unit, part.and_then(|part| Unit::find(units, part.unit_id))) {
            (None, Some(listed)) => Some(listed),
            (typed, _) => units.iter().find(|unit| unit.is_called(typed.as_ref().map_or("piece", |typed| &typed.0))),
        };
        let quantity = self.quantity.map_or(Decimal::ONE, |quantity| quantity.0);
        if quantity.is_zero() {
            return Err("`quantity` is zero".to_owned());
        }
        Ok(draft::Line {
            name: Line::text(&self.name)
                .or_else(|| part.map(|part| part.name.clone()))
                .ok_or("`name` or `partId` is required")?,
            text: LongText::text(&self.text).or_else(|| part?.text.clone()),
            quantity,
            unit: unit.cloned().ok_or_else(|| {
                format!("`unit` must be one of {}", units.iter().map(Unit::our_name).collect::<Vec<_>>().join(", "))
            })?,
            price: self.price.map(|price| price.0).or(listed_price).ok_or("`price` is required")?,
            tax_rate: self.tax_rate.map_or(usual_rate, |rate| rate.0),
            part_id: self.part_id,
        })
    }
}

fn check_supported(company: &Company, system: &str) -> Result<()> {
    if system != "2.0" {
        return Err(Error::validation(
            "This account is not on sevDesk's bookkeeping system 2.0, so its documents carry tax data that this connector cannot write safely. Reading works; the user should create this in sevDesk.",
        ));
    }
    if company.currency != "EUR" || company.country_id.is_some_and(|country| country != Country::GERMANY) {
        return Err(Error::validation(
            "This connector writes documents only for German accounts kept in euros. The user should create this in sevDesk.",
        ));
    }
    Ok(())
}

fn check_whole(draft: &Draft) -> Result<()> {
    if let Some(until) = draft.service_until.filter(|until| *until < draft.service_from) {
        return Err(Error::validation(format!(
            "`deliveryDateUntil` ({until}) is before the first day of the service ({}). Set `deliveryDate`.",
            draft.service_from
        )));
    }
    let too_large = |amount: Money| amount.abs().decimal() >= LARGEST_TOTAL.into();
    let total = draft.sums().gross;
    if too_large(total) || draft.lines.iter().any(|line| too_large(line.sums(draft.prices_are_net).gross)) {
        return Err(Error::validation(format!(
            "Amounts must stay below {LARGEST_TOTAL} EUR. Check the quantities and prices."
        )));
    }
    if total < Money::ZERO {
        return Err(Error::validation(format!(
            "The total would be {total} EUR, and sevDesk does not finalize a negative one. Use a credit note."
        )));
    }
    Ok(())
}

/// A contact person without an address of their own is reached at their organisation.
async fn recipient(books: &Reader, contact: &Contact) -> Result<Recipient> {
    let (mut name, mut addition) = (contact.name.clone(), contact.name_addition.clone());
    let mut addresses = books.addresses(contact.id).await?.whole()?;
    if let Some(parent) = contact.parent_id.filter(|_| addresses.is_empty()) {
        (name, addition) = (books.contact(parent).await?.name, Some(name));
        addresses = books.addresses(parent).await?.whole()?;
    }
    let address = Address::for_billing(&addresses);
    let country_id = address.and_then(|address| address.country_id).unwrap_or(Country::GERMANY);
    let mut foreign_country = None;
    if country_id != Country::GERMANY {
        foreign_country = books
            .countries()
            .await?
            .rows
            .into_iter()
            .find(|country| country.id == country_id)
            .map(|country| country.name);
    }
    Ok(Recipient {
        addition: addition.or_else(|| address?.name.clone().filter(|own| *own != name)),
        name,
        street: address.and_then(|address| address.street.clone()),
        zip: address.and_then(|address| address.zip.clone()),
        city: address.and_then(|address| address.city.clone()),
        country_id,
        foreign_country,
    })
}

/// sevDesk demands a contact person and does not say whose token this is, so it is the first active user.
async fn author(books: &Reader) -> Result<User> {
    let users = books.users().await?.rows;
    let user = users.iter().find(|user| user.active).or(users.first());
    user.cloned().ok_or_else(|| {
        Error::validation(
            "sevDesk lists no user to name as the contact person. The user should check the token's rights.",
        )
    })
}

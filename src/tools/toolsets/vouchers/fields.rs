//! The arguments of a voucher draft. A field that is left out keeps its value.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::books::sales::terms::{self, SkontoRefusal};
use crate::books::voucher::booking::{AccountChoice, PositionInput};
use crate::books::voucher::gross_of;
use crate::books::{ContactId, Currency, Day, Document, DocumentType, Money, Party, TaxRule};
use crate::error::{Error, Result};
use crate::personal::PersonalText;
use crate::sevdesk::Reader;
use crate::tools::framework::values::{ExchangeRate, FilePath, Iban, Number, OwnAmount, SingleLine};
use crate::tools::toolsets::documents::labels;

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct VoucherFields {
    /// In a receipt folder
    pub file: Option<FilePath>,
    contact_id: Option<ContactId>,
    /// In place of contactId
    supplier_name: Option<SingleLine>,
    /// The supplier's; needed to finalize
    number: Option<SingleLine>,
    date: Option<Day>,
    due_date: Option<Day>,
    delivery_date: Option<Day>,
    delivery_date_until: Option<Day>,
    r#type: Option<VoucherType>,
    pub tax_rule: Option<TaxRule>,
    /// Booking account number, for all positions
    pub account: Option<SingleLine>,
    currency: Option<SingleLine>,
    /// EUR per unit; default sevDesk's
    pub exchange_rate: Option<ExchangeRate>,
    skonto_percent: Option<Number>,
    #[schemars(range(max = 365))]
    skonto_days: Option<u16>,
    /// To pay the supplier on
    iban: Option<Iban>,
    /// Name or number
    pub cost_centre: Option<SingleLine>,
}

#[derive(Clone, Copy, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum VoucherType {
    Expense,
    Revenue,
}

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct VoucherPositionArgs {
    name: Option<SingleLine>,
    gross: Option<OwnAmount<2>>,
    /// In place of gross
    net: Option<OwnAmount<2>>,
    tax_rate: Number,
    account: Option<SingleLine>,
}

impl VoucherFields {
    pub async fn apply(&self, sevdesk: &Reader, voucher: &mut Document) -> Result<()> {
        let supplier =
            named_supplier(sevdesk, self.contact_id, SingleLine::text(&self.supplier_name).as_deref()).await?;
        voucher.party = supplier.unwrap_or_else(|| voucher.party.clone());
        voucher.number = SingleLine::text(&self.number).or(voucher.number.take());
        voucher.set_voucher_days(self.date, self.delivery_date);
        voucher.service_until = self.delivery_date_until.or(voucher.service_until);
        voucher.due = self.due_date.or(voucher.due);
        voucher.tax_rule = self.tax_rule.or(voucher.tax_rule);
        voucher.r#type = match self.r#type {
            Some(VoucherType::Expense) => DocumentType::Expense,
            Some(VoucherType::Revenue) => DocumentType::Revenue,
            None => voucher.r#type,
        };
        if voucher.service_from.zip(voucher.service_until).is_some_and(|(from, until)| until < from) {
            return Err(Error::validation(
                "`deliveryDateUntil` is before the first day of the service. Set `deliveryDate`.",
            ));
        }
        voucher.iban = self.iban.as_ref().map(|Iban(iban)| PersonalText::bank_detail(iban)).or(voucher.iban.take());
        labels::set_cost_centre(sevdesk, voucher, &self.cost_centre).await?;
        self.apply_skonto(voucher).map_err(|problem| Error::validation(format!("{problem}.")))
    }

    fn apply_skonto(&self, voucher: &mut Document) -> Result<(), String> {
        if self.skonto_percent.is_none() && self.skonto_days.is_none() {
            return Ok(());
        }
        let percent = self.skonto_percent.map(|percent| percent.percentage("skontoPercent")).transpose()?;
        voucher.skonto =
            terms::skonto(voucher, percent, self.skonto_days.map(i32::from)).map_err(|refusal| match refusal {
                SkontoRefusal::LongerThanTerm => "`skontoDays` ends after `dueDate`",
                SkontoRefusal::NeedsPercentAndDays => "Give `skontoPercent` and `skontoDays` together",
            })?;
        Ok(())
    }

    pub fn names_number(&self) -> bool {
        self.number.is_some()
    }

    pub fn currency(&self, voucher: &Document) -> Result<Currency> {
        let currency = self.currency.as_ref().map_or(Some(voucher.currency()), |typed| Currency::typed(&typed.0));
        let currency =
            currency.ok_or_else(|| Error::validation("`currency` must be a code of three letters, such as USD."))?;
        if !currency.is_foreign() && self.exchange_rate.is_some() {
            return Err(Error::validation("`exchangeRate` is for a foreign `currency`."));
        }
        Ok(currency)
    }

    pub fn position_inputs(&self, positions: &[VoucherPositionArgs], currency: Currency) -> Result<Vec<PositionInput>> {
        if positions.is_empty() {
            return Err(Error::validation("There would be no `positions`. Give one for each tax rate on the receipt."));
        }
        let input = |(index, position): (usize, &VoucherPositionArgs)| {
            position
                .input(&self.account, currency)
                .map_err(|problem| Error::validation(format!("`positions[{index}]`: {problem}.")))
        };
        positions.iter().enumerate().map(input).collect()
    }
}

/// The contact with this id or else with this name, or the name alone. It is `None` if neither is given.
pub async fn named_supplier(sevdesk: &Reader, id: Option<ContactId>, name: Option<&str>) -> Result<Option<Party>> {
    // A voucher takes nothing from its supplier but the name.
    let sevdesk = sevdesk.for_reference_data();
    Ok(match (id, name) {
        (Some(id), _) => Some(Party::of_contact(&sevdesk.contact(id).await?)),
        (None, Some(name)) => {
            let contacts = sevdesk.contacts_named_like(name).await?;
            Some(Party::supplier(&contacts.rows, Some(name), None))
        }
        (None, None) => None,
    })
}

impl VoucherPositionArgs {
    fn input(&self, account: &Option<SingleLine>, currency: Currency) -> Result<PositionInput, String> {
        let rate = self.tax_rate.percentage("taxRate")?;
        let read =
            |typed: Option<OwnAmount<2>>| typed.map(|typed| typed.in_currency(currency).map(Money::round)).transpose();
        let gross = match read(self.net)? {
            Some(net) => gross_of(net, read(self.gross)?, rate)
                .ok_or_else(|| format!("`net` and `gross` do not fit each other at {rate} %"))?,
            None => read(self.gross)?.ok_or("`gross` or `net` is required")?,
        };
        Ok(PositionInput {
            name: SingleLine::text(&self.name),
            gross,
            rate,
            account: AccountChoice::of(SingleLine::text(&self.account).or_else(|| SingleLine::text(account)), None),
        })
    }
}

//! The head fields of a draft. One that is not named stays as it is.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::books::draft::{Draft, EInvoice};
use crate::books::{Contents, Day, Discount, Document, Money, Skonto, TaxRule};
use crate::error::{Error, Result};
use crate::sevdesk::{NamedList, Reader};
use crate::tools::values::{Line, LongText, Number};

/// The code that e-invoices use for a SEPA transfer.
const BANK_TRANSFER: &str = "58";

/// The catalogue takes away those that a kind of document does not have.
#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Fields {
    pub prices: Option<Prices>,
    pub date: Option<Day>,
    /// Service date, or its first day
    delivery_date: Option<Day>,
    delivery_date_until: Option<Day>,
    /// Days
    #[schemars(range(max = 365))]
    time_to_pay: Option<u16>,
    skonto_percent: Option<Number>,
    #[schemars(range(max = 365))]
    skonto_days: Option<u16>,
    /// On the whole document
    discount_percent: Option<Number>,
    discount_amount: Option<Money>,
    /// Id; default 1, or 11 for a small business
    tax_rule: Option<TaxRule>,
    header: Option<Line>,
    head_text: Option<LongText>,
    foot_text: Option<LongText>,
    /// Printed, such as an order number
    reference: Option<Line>,
    payment_terms: Option<LongText>,
    delivery_terms: Option<LongText>,
    /// XRechnung
    e_invoice: Option<bool>,
    /// Default the contact's
    leitweg_id: Option<Line>,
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

impl Fields {
    pub async fn apply(&self, books: &Reader, draft: &mut Draft) -> Result<()> {
        let document = &mut draft.after.document;
        let days_to_pay = self.time_to_pay.map(i32::from).or(document.days_to_pay());
        document.day = self.date.or(document.day);
        document.due = document.day.zip(days_to_pay).map(|(day, days)| day.plus_days(days));
        document.service_from = self.delivery_date.or(document.service_from);
        document.service_until = self.delivery_date_until.or(document.service_until);
        document.prices_are_net = self.prices.map_or(document.prices_are_net, |prices| prices == Prices::Net);
        document.tax_rule = self.tax_rule.or(document.tax_rule);
        for (field, named) in [
            (&mut document.header, Line::text(&self.header)),
            (&mut document.reference_text, Line::text(&self.reference)),
            (&mut document.head_text, LongText::text(&self.head_text)),
            (&mut document.foot_text, LongText::text(&self.foot_text)),
            (&mut document.payment_terms, LongText::text(&self.payment_terms)),
            (&mut document.delivery_terms, LongText::text(&self.delivery_terms)),
        ] {
            *field = named.or(field.take());
        }
        if self.tax_rule.is_some_and(TaxRule::is_one_stop_shop) {
            return Err(Error::validation(
                "One Stop Shop documents need a delivery country that this connector cannot set safely. The user should write this one in sevDesk.",
            ));
        }
        self.apply_skonto(document).map_err(invalid)?;
        self.apply_discount(&mut draft.after).map_err(invalid)?;
        let readdressed =
            draft.before.as_ref().is_some_and(|before| before.document.party.id != draft.after.document.party.id);
        draft.e_invoice = self.e_invoice(books, &mut draft.after.document, readdressed).await?;
        Ok(())
    }

    fn apply_skonto(&self, document: &mut Document) -> Result<(), String> {
        let new_term = self.time_to_pay.is_some() && document.skonto.is_some();
        if self.skonto_percent.is_none() && self.skonto_days.is_none() && !new_term {
            return Ok(());
        }
        let percent = self
            .skonto_percent
            .map(|percent| percent.percentage("skontoPercent"))
            .transpose()?
            .or(document.skonto.map(|skonto| skonto.percent));
        let days = self.skonto_days.map(i32::from).or(document.skonto.map(|skonto| skonto.days));
        document.skonto = match (percent, days) {
            (Some(percent), _) if percent.is_zero() => None,
            (Some(_), Some(days)) if document.days_to_pay().is_some_and(|term| days > term) => {
                return Err("`skontoDays` is longer than `timeToPay`".to_owned());
            }
            (Some(percent), Some(days)) => Some(Skonto { percent, days }),
            _ => return Err("Give `skontoPercent` and `skontoDays` together".to_owned()),
        };
        Ok(())
    }

    /// It takes the place of earlier discounts, and zero removes them. Surcharges stay.
    fn apply_discount(&self, contents: &mut Contents) -> Result<(), String> {
        let (value, is_percentage) = match (self.discount_percent, self.discount_amount) {
            (None, None) => return Ok(()),
            (Some(percent), None) => (percent.percentage("discountPercent")?, true),
            (None, Some(amount)) if amount >= Money::ZERO => (amount.decimal(), false),
            (None, Some(_)) => return Err("`discountAmount` must be positive".to_owned()),
            (Some(_), Some(_)) => return Err("Give `discountPercent` or `discountAmount`, not both".to_owned()),
        };
        let earlier = contents
            .discounts
            .iter()
            .find(|discount| !discount.is_surcharge)
            .and_then(|discount| discount.text.clone());
        contents.discounts.retain(|discount| discount.is_surcharge);
        if !value.is_zero() {
            contents.discounts.push(Discount {
                id: None,
                text: earlier.or_else(|| Some("Rabatt".to_owned())),
                value,
                is_percentage,
                is_surcharge: false,
            });
        }
        Ok(())
    }

    async fn e_invoice(&self, books: &Reader, document: &mut Document, readdressed: bool) -> Result<Option<EInvoice>> {
        // A Leitweg-ID belongs to one customer.
        let needs_another = document.buyer_reference.take_if(|_| readdressed).is_some();
        match (self.e_invoice, &self.leitweg_id) {
            (None, None) if !needs_another => return Ok(None),
            (Some(false), None) => {
                document.buyer_reference = None;
                return Ok(Some(EInvoice::No));
            }
            (Some(false), Some(_)) => {
                return Err(Error::validation("`leitwegId` is for e-invoices, but `eInvoice` is false."));
            }
            _ => {}
        }
        let contact = books
            .contact(
                document
                    .party
                    .id
                    .ok_or_else(|| Error::validation("An e-invoice needs a contact. Give `contactId`."))?,
            )
            .await?;
        // sevDesk demands one on the contact when finalizing, whatever the invoice holds.
        let usual = contact.buyer_reference.ok_or_else(|| {
            Error::validation("An e-invoice needs the customer's Leitweg-ID or buyer reference. Set `buyerReference` with sevdesk_contact_update.")
        })?;
        document.buyer_reference = Line::text(&self.leitweg_id).or(document.buyer_reference.take()).or(Some(usual));
        let methods = books.named(NamedList::PaymentMethods).await?.rows;
        let transfer = methods.iter().find(|method| method.code.as_deref() == Some(BANK_TRANSFER));
        let transfer = transfer.ok_or_else(|| Error::validation("An e-invoice needs a payment method, and sevDesk lists no bank transfer. The user should write this one in sevDesk."))?;
        Ok(Some(EInvoice::Yes { payment_method: transfer.id }))
    }
}

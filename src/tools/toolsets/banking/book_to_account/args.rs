//! The arguments of `sevdesk_transaction_book_to_account`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::books::{ContactId, Day, DocumentId, Money, TaxRule, TransactionId};
use crate::tools::framework::values::{FilePath, Number, SingleLine};

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    pub id: TransactionId,
    #[schemars(length(max = 10))]
    pub parts: Vec<PartArgs>,
    /// The receipt
    pub file: Option<FilePath>,
    /// Why there is no receipt, in German
    pub reason: Option<SingleLine>,
    /// Default: as on the transaction
    pub supplier_name: Option<SingleLine>,
    pub contact_id: Option<ContactId>,
    /// On the receipt
    pub number: Option<SingleLine>,
    /// On the receipt
    pub date: Option<Day>,
    pub cost_centre: Option<SingleLine>,
}

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PartArgs {
    /// Booking account number
    pub account: SingleLine,
    /// Gross, positive; default what is left
    pub amount: Option<Money>,
    pub tax_rate: Option<Number>,
    pub tax_rule: Option<TaxRule>,
    pub name: Option<SingleLine>,
    /// Id of a voucher on that account, if the API does not offer it
    pub like: Option<DocumentId>,
}

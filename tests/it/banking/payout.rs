//! A payout from which a payment service has withheld its fee.

use serde_json::{Value, json};

use crate::support::approving_user::ApprovingUser;
use crate::support::json::text;
use crate::support::sample_records::{CUSTOMER, create_transaction};

/// An invoice over 1,190.00 of which 1,150.00 reached the bank.
pub struct Payout {
    pub invoice: Value,
    pub transaction: Value,
}

impl Payout {
    pub fn create(user: &mut ApprovingUser) -> Self {
        let invoice = user.issue("invoice", 1000, json!({}));
        Self { transaction: create_transaction(&user.sevdesk, "1150.00", CUSTOMER, text(&invoice["number"])), invoice }
    }

    pub fn arguments_with_fees(&self) -> Value {
        let allocation =
            json!({"kind": "invoice", "id": self.invoice["id"], "amount": "1150.00", "difference": "fees"});
        json!({"id": self.transaction, "allocations": [allocation]})
    }

    /// The invoice is named first, although the voucher has to be booked first.
    pub fn arguments_with_voucher(&self, voucher: &Value) -> Value {
        let allocations = json!([{"kind": "invoice", "id": self.invoice["id"]}, {"kind": "voucher", "id": voucher}]);
        json!({"id": self.transaction, "allocations": allocations})
    }
}

//! The kinds of finding, and how grave each is.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CheckKind {
    Draft,
    PaymentWithoutDocument,
    Duplicate,
    MissingSubscription,
    NumberGap,
    TaxRule,
    VoucherWithoutFile,
    AssetAsCost,
    NegativeCash,
    MealDetails,
    InvalidVatId,
    SelfMadeReceipt,
}

// `High` means that a figure is likely wrong, and `Medium` that a record or a proof may be missing. A `Note` is only
// for the adviser to know, and does not keep a period from being ready.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    High,
    Medium,
    Note,
}

impl CheckKind {
    pub fn severity(self) -> Severity {
        use CheckKind::*;
        match self {
            PaymentWithoutDocument | Duplicate | TaxRule | AssetAsCost | NegativeCash => Severity::High,
            Draft | MissingSubscription | NumberGap | VoucherWithoutFile | MealDetails | InvalidVatId => {
                Severity::Medium
            }
            SelfMadeReceipt => Severity::Note,
        }
    }
}

//! The argument `kind`, which says what kind of document an id belongs to.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::books::DocumentKind;

#[derive(Clone, Copy, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DocumentKindArg {
    Invoice,
    CreditNote,
    Order,
    Voucher,
}

impl From<DocumentKindArg> for DocumentKind {
    fn from(kind: DocumentKindArg) -> Self {
        match kind {
            DocumentKindArg::Invoice => Self::Invoice,
            DocumentKindArg::CreditNote => Self::CreditNote,
            DocumentKindArg::Order => Self::Order,
            DocumentKindArg::Voucher => Self::Voucher,
        }
    }
}

//! The checks and warnings for a voucher. They are here and not in `vouchers`, because booking a payment can finalize a
//! voucher too.

pub mod account_refusal;
pub mod drafts;
pub mod duplicates;
pub mod finalizing;

//! One adjustment of the Anlage EÜR, before it is posted.

use std::sync::Arc;

use crate::books::chart::ChartAccount;
use crate::books::reports::Flow;
use crate::books::reports::journal::{EuerAdjustment, PostedRecord, Posting};
use crate::books::{Day, Money};

/// An amount that is added to the income or the expenses of the Anlage EÜR.
pub struct EuerChange<'a> {
    pub reason: EuerAdjustment,
    pub flow: Flow,
    pub day: Day,
    pub record: PostedRecord<'a>,
    pub account: Arc<ChartAccount>,
    pub amount: Money,
}

impl<'a> EuerChange<'a> {
    pub fn to_expenses(reason: EuerAdjustment, posting: &Posting<'a>, amount: Money) -> Self {
        let Posting { day, record, .. } = *posting;
        Self { reason, flow: Flow::Expense, day, record, account: Arc::clone(&posting.account), amount }
    }
}

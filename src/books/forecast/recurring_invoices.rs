//! What the recurring invoices will bring in.

use super::habits::PayHabits;
use super::inputs::last_day;
use super::{CashFlow, CashSource, ForecastInputs};
use crate::books::{Day, Document, RecurrenceState};

/// A template whose invoices somebody has to ask for is taken to be given up once a run is this late.
const MAX_DAYS_NEGLECTED: i32 = 31;

/// Returns a flow for each invoice that will be written within the forecast, also if it is paid after its end.
pub(super) fn flows(inputs: ForecastInputs, habits: &PayHabits) -> Vec<CashFlow> {
    let mut flows = Vec::new();
    for template in inputs.templates {
        let Some(recurrence) = template.recurrence.as_deref().filter(|_| is_in_use(template, inputs.today)) else {
            continue;
        };
        for run in recurrence.coming_runs().take_while(|run| *run <= last_day(inputs.today)) {
            let issued_on = run.max(inputs.today);
            let due = issued_on.plus_days(template.days_to_pay().unwrap_or_default());
            let day = habits.expected_day(template.party.id, due).max(issued_on);
            let flow = CashFlow::estimate(day, CashSource::RecurringInvoice, template.sums.gross).of_document(template);
            flows.push(CashFlow { due: Some(due), issued_on: Some(issued_on), ..flow.repeating(recurrence.interval) });
        }
    }
    flows
}

pub(super) fn is_in_use(template: &Document, today: Day) -> bool {
    template.recurrence.as_deref().is_some_and(|recurrence| match recurrence.state(today) {
        RecurrenceState::Active => true,
        RecurrenceState::Manual => recurrence.next.is_some_and(|next| today.days_since(next) <= MAX_DAYS_NEGLECTED),
        RecurrenceState::Paused | RecurrenceState::Ended => false,
    })
}

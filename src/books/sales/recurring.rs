//! Sets and changes the schedule of a recurring invoice, so that sevDesk catches up on nothing and bills no period
//! twice.

use crate::books::{Day, Document, DocumentType, Interval, Period, Recurrence, RecurrenceState, Status};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ScheduleRefusal {
    /// sevDesk would make an invoice a minute until it has caught up.
    StartInThePast,
    EndInThePast,
    EndsBeforeNextRun {
        end: Day,
        next: Day,
    },
    BilledAlready {
        until: Day,
    },
    NeverRan,
    /// Ending takes effect at once, so a day or an interval that comes with it would be ignored.
    EndedWithSchedule,
    UnknownSchedule,
    /// It is not known which period the first run after a new start bills.
    BillsInArrears,
}

pub fn new_schedule(
    interval: Interval,
    start: Day,
    end: Option<Day>,
    today: Day,
) -> Result<Recurrence, ScheduleRefusal> {
    match end {
        _ if start < today => Err(ScheduleRefusal::StartInThePast),
        Some(end) if end < start => Err(ScheduleRefusal::EndsBeforeNextRun { end, next: start }),
        _ => Ok(Recurrence {
            interval: Some(interval),
            start: Some(start),
            next: Some(start),
            end,
            generates: true,
            sends_unseen: Some(false),
            ..Recurrence::default()
        }),
    }
}

/// What is to change. A field that is `None` stays.
#[derive(Debug, Clone, Copy, Default)]
pub struct ScheduleChange {
    pub interval: Option<Interval>,
    pub start: Option<Day>,
    /// `Some(None)` removes the end.
    pub end: Option<Option<Day>>,
    pub state: Option<RecurrenceState>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChangedSchedule {
    pub recurrence: Recurrence,
    /// The days that no invoice will bill, because the new start lies after them.
    pub skipped: Option<Period>,
}

/// The last day that the template has billed. `generated` are the invoices that were made from it, drafts included.
pub fn billed_until(recurrence: &Recurrence, generated: &[Document]) -> Option<Day> {
    let following = |first: Day| recurrence.interval.map_or(first.plus_days(1), |interval| interval.after(first, 1));
    let period_end = |invoice: &Document| {
        invoice.service_until.or_else(|| Some(following(invoice.service_from.or(invoice.day)?).plus_days(-1)))
    };
    if generated.is_empty() {
        // A late run is dated after the start of its period, so the next run knows better where that ended.
        let after_last = following(recurrence.last?);
        return Some(recurrence.next.map_or(after_last, |next| next.min(after_last)).plus_days(-1));
    }
    generated.iter().filter(|invoice| invoice.status != Status::Cancelled).filter_map(period_end).max()
}

pub fn change(
    before: &Recurrence,
    change: ScheduleChange,
    billed_until: Option<Day>,
    today: Day,
) -> Result<ChangedSchedule, ScheduleRefusal> {
    if change.end.flatten().is_some_and(|end| end < today) {
        return Err(ScheduleRefusal::EndInThePast);
    }
    let has_schedule = change.interval.is_some() || change.start.is_some() || change.end.is_some();
    if change.state == Some(RecurrenceState::Ended) && has_schedule {
        return Err(ScheduleRefusal::EndedWithSchedule);
    }
    let mut after =
        Recurrence { interval: change.interval.or(before.interval), end: change.end.unwrap_or(before.end), ..*before };
    match change.state {
        Some(RecurrenceState::Active) => (after.is_paused, after.generates) = (false, true),
        Some(RecurrenceState::Paused) => after.is_paused = true,
        Some(RecurrenceState::Ended) => {
            (after.is_paused, after.end) = (true, Some(last_day(before, billed_until, today)?))
        }
        Some(RecurrenceState::Manual) | None => {}
    }

    let will_run = !after.is_paused && after.generates;
    let is_resumed = change.state == Some(RecurrenceState::Active);
    let comes_to_life = will_run && before.state(today) != RecurrenceState::Active && (is_resumed || after != *before);
    let is_free = |day: &Day| *day >= today && Some(*day) > billed_until;
    // sevDesk may count a new interval from the old start, so the start is set with it.
    let needs_start = after.interval != before.interval || (comes_to_life && before.next.filter(is_free).is_none());
    let start = match (change.start, billed_until) {
        (Some(start), _) if start < today => return Err(ScheduleRefusal::StartInThePast),
        (Some(start), Some(until)) if start <= until => return Err(ScheduleRefusal::BilledAlready { until }),
        (Some(start), _) => Some(start),
        (None, _) if needs_start => {
            let regular = before.interval.zip(before.next.or(before.start));
            let first_free = regular.and_then(|(interval, first)| interval.series(first).find(is_free));
            Some(first_free.ok_or(ScheduleRefusal::UnknownSchedule)?)
        }
        (None, _) => None,
    };
    let mut skipped = None;
    if let Some(start) = start {
        if before.bills_in_arrears {
            return Err(ScheduleRefusal::BillsInArrears);
        }
        (after.start, after.next, after.last) = (Some(start), Some(start), None);
        let first_unbilled = billed_until.map(|until| until.plus_days(1)).max(before.next.or(before.start));
        skipped =
            first_unbilled.filter(|first| *first < start).map(|first| Period::between(first, start.plus_days(-1)));
    }
    let is_meant_to_run = start.is_some() || is_resumed;
    match (after.end, after.next) {
        _ if is_meant_to_run && after.interval.is_none() => Err(ScheduleRefusal::UnknownSchedule),
        (Some(end), Some(next)) if end < next && is_meant_to_run => {
            Err(ScheduleRefusal::EndsBeforeNextRun { end, next })
        }
        _ => Ok(ChangedSchedule { recurrence: after, skipped }),
    }
}

/// The end that lets no further run happen.
fn last_day(recurrence: &Recurrence, billed_until: Option<Day>, today: Day) -> Result<Day, ScheduleRefusal> {
    let limits = [Some(today), recurrence.next.map(|next| next.plus_days(-1)), recurrence.end];
    let end = limits.into_iter().flatten().min().unwrap_or(today);
    // A change of the interval moves the start ahead, so the start alone does not show whether it has run.
    let never_ran = billed_until.is_none() && recurrence.start.is_some_and(|start| start > end);
    if never_ran { Err(ScheduleRefusal::NeverRan) } else { Ok(end) }
}

/// Whether `other` is a recurring invoice that bills this total and has not ended.
pub fn is_standing_order_for(other: &Document, invoice: &Document, today: Day) -> bool {
    other.key() != invoice.key()
        && other.recurrence.as_ref().is_some_and(|recurrence| recurrence.state(today) != RecurrenceState::Ended)
        && other.sums_in_own_currency().gross == invoice.sums_in_own_currency().gross
}

/// Whether `other` is a recurring invoice over this total that sevDesk runs by itself.
pub fn will_bill_alike(other: &Document, invoice: &Document, today: Day) -> bool {
    is_standing_order_for(other, invoice, today)
        && other.recurrence.as_ref().is_some_and(|recurrence| recurrence.state(today) == RecurrenceState::Active)
}

/// Whether `other` is an invoice over this total whose service covers `day`.
pub fn bills_day_alike(other: &Document, invoice: &Document, day: Day) -> bool {
    let served = Period { from: other.service_from, to: other.service_until.or(other.service_from) };
    other.r#type == DocumentType::Invoice
        && other.status != Status::Cancelled
        && other.service_from.is_some()
        && served.contains(Some(day))
        && other.sums_in_own_currency().gross == invoice.sums_in_own_currency().gross
}

#[cfg(test)]
mod tests {
    use super::ScheduleRefusal::*;
    use super::*;
    use crate::books::RecurrenceState::{Active, Ended, Paused};
    use crate::books::sales::examples::{changed, document, june};

    const MONTHLY: Interval = Interval::Months(1);

    /// The first day of a month of 2026.
    fn first_of(month: i32) -> Day {
        june(1).plus_months(month - 6)
    }

    fn last_of(month: i32) -> Day {
        first_of(month + 1).plus_days(-1)
    }

    /// It has run monthly since January.
    fn running(next: Option<i32>) -> Recurrence {
        let new = new_schedule(MONTHLY, first_of(1), None, first_of(1)).expect("a schedule");
        Recurrence { next: next.map(first_of), ..new }
    }

    fn paused(next: Option<i32>) -> Recurrence {
        Recurrence { is_paused: true, ..running(next) }
    }

    #[test]
    fn a_new_schedule_starts_today_at_the_earliest() {
        let new = |start, end: Option<u8>| new_schedule(MONTHLY, june(start), end.map(june), june(10)).map(drop);
        assert_eq!(new(9, None), Err(StartInThePast));
        assert_eq!(new(10, Some(10)), Ok(()));
        assert_eq!(new(11, Some(10)), Err(EndsBeforeNextRun { end: june(10), next: june(11) }));
    }

    #[test]
    fn runs_keep_their_day_after_a_short_month_and_stop_at_the_end() {
        let recurrence = Recurrence { next: Some(last_of(1)), end: Some(last_of(3)), ..running(None) };
        assert_eq!(recurrence.coming_runs().collect::<Vec<_>>(), [last_of(1), last_of(2), last_of(3)]);
        assert_eq!(paused(Some(7)).coming_runs().count(), 0);
    }

    #[test]
    fn no_change_catches_up_or_bills_a_period_twice() {
        let none = ScheduleChange::default();
        let to = |state| ScheduleChange { state: Some(state), ..none };
        let from = |day| ScheduleChange { start: Some(day), ..none };
        let quarterly = ScheduleChange { interval: Some(Interval::Months(3)), ..none };
        let endless = ScheduleChange { end: Some(None), ..none };
        let expired = Recurrence { end: Some(last_of(3)), ..running(Some(4)) };
        let in_arrears = Recurrence { bills_in_arrears: true, ..paused(Some(4)) };
        let (january, july, spring) = (first_of(1), first_of(7), Some(Period::between(first_of(4), last_of(6))));
        // Today is 10 June. The result is the start that sevDesk is left with, and the days that are skipped.
        for (before, billed, wanted, expected) in [
            (running(Some(7)), 6, none, Ok((january, None))),
            (running(Some(7)), 6, quarterly, Ok((july, None))),
            (running(Some(7)), 6, from(june(9)), Err(StartInThePast)),
            (running(Some(7)), 6, from(june(30)), Err(BilledAlready { until: june(30) })),
            (running(Some(7)), 6, from(first_of(8)), Ok((first_of(8), Some(Period::between(july, last_of(7)))))),
            (paused(Some(7)), 6, to(Active), Ok((january, None))),
            (paused(None), 6, to(Active), Ok((july, None))),
            (paused(Some(4)), 3, to(Active), Ok((july, spring))),
            (paused(None), 3, to(Active), Ok((july, spring))),
            (paused(Some(7)), 7, to(Active), Ok((first_of(8), None))),
            (Recurrence { generates: false, ..running(Some(4)) }, 3, to(Active), Ok((july, spring))),
            (expired, 3, endless, Ok((july, spring))),
            (expired, 3, none, Ok((january, None))),
            (expired, 3, to(Active), Err(EndsBeforeNextRun { end: last_of(3), next: july })),
            (in_arrears, 3, to(Active), Err(BillsInArrears)),
            (Recurrence { interval: None, ..paused(None) }, 3, to(Active), Err(UnknownSchedule)),
            (running(Some(7)), 6, ScheduleChange { end: Some(Some(june(9))), ..none }, Err(EndInThePast)),
        ] {
            let outcome = change(&before, wanted, Some(last_of(billed)), june(10));
            let outcome = outcome.map(|after| (after.recurrence.start.expect("a start"), after.skipped));
            assert_eq!(outcome, expected, "{before:?} {wanted:?}");
        }
    }

    #[test]
    fn pausing_and_ending_leave_no_run() {
        for (state, today) in [(Paused, june(10)), (Ended, june(10)), (Ended, first_of(7))] {
            let wanted = ScheduleChange { state: Some(state), ..ScheduleChange::default() };
            let after = change(&running(Some(7)), wanted, Some(june(30)), today).expect("a change").recurrence;
            assert_eq!((after.state(today), after.coming_runs().count()), (state, 0));
        }
        let ending = ScheduleChange { state: Some(Ended), ..ScheduleChange::default() };
        let unused = new_schedule(MONTHLY, first_of(7), None, june(10)).expect("a schedule");
        assert_eq!(change(&unused, ending, None, june(10)), Err(NeverRan));
        let restarted = change(&unused, ending, Some(june(30)), june(10)).expect("a change").recurrence;
        assert_eq!(restarted.state(june(10)), Ended);
    }

    #[test]
    fn its_invoices_show_what_a_template_has_billed() {
        let invoice = |status, month, has_end: bool| Document {
            service_from: Some(first_of(month)),
            service_until: has_end.then(|| last_of(month)),
            ..document(DocumentType::Invoice, status, "119")
        };
        let ran_late = changed(running(Some(6)), |it| it.last = Some(first_of(5).plus_days(9)));
        for (recurrence, generated, expected) in [
            (running(None), vec![invoice(Status::Paid, 4, true), invoice(Status::Draft, 5, true)], Some(5)),
            (running(None), vec![invoice(Status::Paid, 4, false), invoice(Status::Cancelled, 5, true)], Some(4)),
            (ran_late, vec![], Some(5)),
            (running(Some(6)), vec![], None),
        ] {
            assert_eq!(billed_until(&recurrence, &generated), expected.map(last_of));
        }
    }
}

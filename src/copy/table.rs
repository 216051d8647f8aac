//! The rows that the copy holds of one of sevDesk's lists, and what it knows about the others.

use std::collections::{BTreeSet, HashSet};

use jiff::Timestamp;

use super::rows::RowsById;
use crate::books::{Day, Period};
use crate::sevdesk::{ListedRow, ListedRows};

/// What the allocator and the index add to each row, as measured.
const OVERHEAD_BYTES_PER_ROW: usize = 100;

pub trait Record: PartialEq + Send + Sync + 'static {
    /// About how many bytes it takes beside its own size.
    fn allocated_bytes(&self) -> usize;
}

/// How far back a table has every row.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Reach {
    #[default]
    Nothing,
    From(Day),
    Everything,
}

impl Reach {
    /// Whether it has all rows from this day on. `None` stands for all time, and for rows without a day.
    pub fn covers(self, from: Option<Day>) -> bool {
        match self {
            Self::Nothing => false,
            Self::From(first) => from.is_some_and(|from| first <= from),
            Self::Everything => true,
        }
    }

    pub fn period(self) -> Option<Period> {
        match self {
            Self::Nothing => None,
            Self::From(first) => Some(Period { from: Some(first), to: None }),
            Self::Everything => Some(Period::ALL_TIME),
        }
    }

    pub fn of(from: Option<Day>) -> Self {
        from.map_or(Self::Everything, Self::From)
    }
}

pub struct HeldRow<T> {
    pub day: Option<Day>,
    pub status_code: u16,
    /// In Unix seconds, or zero if the row has no time stamp.
    pub updated: i64,
    /// The error is a sentence that says why the row is left out.
    pub record: Result<T, String>,
}

/// Why rows were read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Purpose {
    /// To hold more of the list. A row that we do not have is counted as an old one.
    Load,
    /// To find changes.
    Check,
}

/// A row that was found new, changed or gone.
pub struct Change<T> {
    pub id: u64,
    pub before: Before<T>,
}

pub enum Before<T> {
    Absent,
    /// It existed, but outside of what the table holds.
    NotHeld,
    Held(HeldRow<T>),
}

pub struct Table<T> {
    rows: RowsById<HeldRow<T>>,
    bytes: usize,
    pub reach: Reach,
    /// The status codes of which it has every row, however old.
    pub statuses: BTreeSet<u16>,
    /// How many rows sevDesk has beside these.
    not_held: usize,
    /// How many rows were loaded since the last check that `not_held` may never have included.
    maybe_uncounted: usize,
    /// Whatever has changed since the last check has this time stamp or a later one. It is `None` until the list is
    /// first asked for.
    pub mark: Option<Timestamp>,
    /// When the list was first counted, until it has been checked. The mark lies earlier, and so brings rows that we do
    /// not hold and that are no news.
    pub first_counted: Option<Timestamp>,
    /// Sentences about rows that should be here and are not.
    pub gaps: Vec<String>,
    /// Rows that have probably changed. Reading a row takes it off this list.
    pub doubted: BTreeSet<u64>,
    /// The changes whose effects on other tables have not been followed yet.
    pub changes: Vec<Change<T>>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self {
            rows: RowsById::default(),
            bytes: 0,
            reach: Reach::Nothing,
            statuses: BTreeSet::new(),
            not_held: 0,
            maybe_uncounted: 0,
            mark: None,
            first_counted: None,
            gaps: Vec::new(),
            doubted: BTreeSet::new(),
            changes: Vec::new(),
        }
    }
}

fn bytes_of<T: Record>(row: &HeldRow<T>) -> usize {
    size_of::<HeldRow<T>>() + OVERHEAD_BYTES_PER_ROW + row.record.as_ref().map_or_else(String::len, T::allocated_bytes)
}

impl<T: Record> Table<T> {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn not_held(&self) -> usize {
        self.not_held
    }

    /// How many rows sevDesk should count in the whole list.
    pub fn expected_total(&self) -> usize {
        self.rows.len() + self.not_held
    }

    pub fn get(&self, id: u64) -> Option<&HeldRow<T>> {
        self.rows.get(id)
    }

    pub fn record(&self, id: u64) -> Option<&T> {
        self.get(id)?.record.as_ref().ok()
    }

    /// In the order of their ids.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = (u64, &HeldRow<T>)> {
        self.rows.iter()
    }

    pub fn records(&self) -> impl Iterator<Item = &T> {
        self.rows().filter_map(|(_, row)| row.record.as_ref().ok())
    }

    /// For edits that do not count as a change of the row.
    pub fn edit_records(&mut self, mut edit: impl FnMut(&mut T)) {
        for row in self.rows.values_mut() {
            self.bytes -= bytes_of(row);
            row.record.iter_mut().for_each(&mut edit);
            self.bytes += bytes_of(row);
        }
    }

    pub fn count(&self, belongs: impl Fn(&HeldRow<T>) -> bool) -> usize {
        self.rows().filter(|(_, row)| belongs(row)).count()
    }

    /// What is missing from the rows of a period that have one of these status codes, or any code if there are none.
    pub fn gaps_among(&self, period: Period, codes: &[u16]) -> Vec<String> {
        let may_belong = |row: &HeldRow<T>| {
            (row.day.is_none() || period.contains(row.day))
                && (codes.is_empty() || row.status_code == 0 || codes.contains(&row.status_code))
        };
        let unreadable =
            self.rows().filter(|(_, row)| may_belong(row)).filter_map(|(_, row)| row.record.as_ref().err());
        self.gaps.iter().chain(unreadable).cloned().collect()
    }

    /// Whether something with this time stamp happened after the list was last checked or first counted.
    fn is_news(&self, stamp: Option<Timestamp>) -> bool {
        self.mark.is_some() && stamp >= self.mark && stamp > self.first_counted
    }

    pub fn put(&mut self, ListedRow { id, day, marks, record }: ListedRow<T>, purpose: Purpose) {
        self.doubted.remove(&id);
        let (status_code, updated) = (marks.status_code, marks.updated.unwrap_or_default().as_second());
        let is_same =
            |held: &HeldRow<T>| (held.status_code, held.updated, &held.record) == (status_code, updated, &record);
        if self.get(id).is_some_and(is_same) {
            return;
        }
        let row = HeldRow { day, status_code, updated, record };
        self.bytes += bytes_of(&row);
        let before = match self.rows.insert(id, row) {
            Some(before) => {
                self.bytes -= bytes_of(&before);
                Before::Held(before)
            }
            None if purpose == Purpose::Check && self.is_news(marks.created) => Before::Absent,
            None => {
                self.not_held = self.not_held.saturating_sub(1);
                match purpose {
                    // It may be so new that it was not counted yet, and that the other tables have not heard of it.
                    Purpose::Load if self.is_news(marks.created) => {
                        self.maybe_uncounted += 1;
                        Before::Absent
                    }
                    Purpose::Check if self.reach.covers(day) => Before::Absent,
                    Purpose::Check if self.is_news(marks.updated) => Before::NotHeld,
                    _ => return,
                }
            }
        };
        self.changes.push(Change { id, before });
    }

    pub fn remove(&mut self, id: u64) {
        self.doubted.remove(&id);
        if let Some(before) = self.rows.remove(id) {
            self.bytes -= bytes_of(&before);
            self.changes.push(Change { id, before: Before::Held(before) });
        }
    }

    /// Takes in all rows of some part of the list, and returns the ids that we hold of that part and that did not come.
    #[must_use]
    pub fn put_all(
        &mut self,
        listed: ListedRows<T>,
        purpose: Purpose,
        belongs: impl Fn(&HeldRow<T>) -> bool,
    ) -> Vec<u64> {
        let came: HashSet<u64> = listed.rows.iter().map(|row| row.id).collect();
        let absent = self.rows().filter(|(id, row)| belongs(row) && !came.contains(id)).map(|(id, _)| id).collect();
        listed.rows.into_iter().for_each(|row| self.put(row, purpose));
        let new_gaps: Vec<_> = listed.gaps.into_iter().filter(|gap| !self.gaps.contains(gap)).collect();
        self.gaps.extend(new_gaps);
        absent
    }

    /// Like `put_all`, for a part that a row leaves only by being deleted.
    pub fn replace(&mut self, listed: ListedRows<T>, purpose: Purpose, belongs: impl Fn(&HeldRow<T>) -> bool) {
        self.put_all(listed, purpose, belongs).into_iter().for_each(|id| self.remove(id));
    }

    pub fn replace_everything(&mut self, listed: ListedRows<T>, purpose: Purpose) {
        let total = listed.total;
        self.gaps.clear();
        self.replace(listed, purpose, |_| true);
        self.reach = Reach::Everything;
        self.count_anew(total);
    }

    pub fn extend_reach(&mut self, from: Option<Day>) {
        if !self.reach.covers(from) {
            self.reach = Reach::of(from);
        }
    }

    /// Takes sevDesk's count for right if rows that were new when we loaded them explain it.
    pub fn allow_for_new_rows(&mut self, total: usize) {
        let surplus = total.saturating_sub(self.expected_total());
        if self.reach != Reach::Everything && surplus <= std::mem::take(&mut self.maybe_uncounted) {
            self.not_held += surplus;
        }
    }

    /// Drops the rows that are outside the reach, and takes sevDesk's count for right.
    pub fn count_anew(&mut self, total: Option<usize>) {
        let reach = self.reach;
        self.rows.retain(|row| reach.covers(row.day));
        self.bytes = self.rows().map(|(_, row)| bytes_of(row)).sum();
        self.statuses.clear();
        self.maybe_uncounted = 0;
        self.doubted.retain(|id| self.rows.get(*id).is_some());
        self.not_held = total.unwrap_or(0).saturating_sub(self.rows.len());
    }

    /// Drops all rows, so that they are read again when they are next needed.
    pub fn forget(&mut self, total: Option<usize>) {
        self.reach = Reach::Nothing;
        self.gaps.clear();
        self.count_anew(total);
    }
}

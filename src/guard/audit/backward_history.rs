//! Makes the entries of the history from the log's end, in memory that does not grow with the log.

use std::collections::{BTreeMap, HashMap, VecDeque};

use super::history::{History, HistoryEntry, LogLine};

/// A request whose oldest known line could be its first is taken as whole once this much more of the log has been read.
/// A question that was asked anew, or an earlier step of its batch, lies that near.
const BYTES_TO_LOOK_BACK: u64 = 1 << 20;
/// At most so many lines wait for the rest of their requests. Lines that lie further apart make two entries.
const MAX_WAITING_LINES: usize = 2000;

/// It takes lines from the newest to the oldest, and gives entries in that order too.
#[derive(Default)]
pub(super) struct BackwardHistory {
    /// The lines of each request that may have older ones, newest first and with their positions.
    waiting: HashMap<String, Vec<(u64, LogLine)>>,
    /// The ids of those requests, in the order of their newest lines.
    queue: VecDeque<String>,
    waiting_lines: usize,
    /// Entries that are whole, by their positions. Each is given out once no waiting line is newer.
    whole: BTreeMap<u64, HistoryEntry>,
}

impl BackwardHistory {
    /// `position` counts in bytes, and falls from each line to the next.
    pub fn add(&mut self, position: u64, line: LogLine) {
        if !self.waiting.contains_key(&line.call_id) {
            self.queue.push_back(line.call_id.clone());
        }
        self.waiting.entry(line.call_id.clone()).or_default().push((position, line));
        self.waiting_lines += 1;
    }

    /// Returns the next entry that is known to be whole when the log has been read back to `position`, which is `None`
    /// at its start.
    pub fn next_entry(&mut self, position: Option<u64>) -> Option<HistoryEntry> {
        loop {
            let next_lines = self.queue.front().map(|call_id| &self.waiting[call_id]);
            if let Some(newest) = self.whole.last_entry()
                && next_lines.is_none_or(|lines| lines[0].0 < *newest.key())
            {
                return Some(newest.remove());
            }
            let (oldest_position, oldest) = next_lines?.last()?;
            let may_have_more =
                |position| oldest.continues_request() || oldest_position - position < BYTES_TO_LOOK_BACK;
            if position.is_some_and(may_have_more) && self.waiting_lines <= MAX_WAITING_LINES {
                return None;
            }
            let lines = self.waiting.remove(&self.queue.pop_front()?)?;
            self.waiting_lines -= lines.len();
            let mut request = History::default();
            lines.into_iter().rev().for_each(|(position, line)| request.add(position, line));
            self.whole.extend(request.into_entries().map(|entry| (entry.position, entry)));
        }
    }
}

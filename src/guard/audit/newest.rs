//! Picks one page of the newest entries, and reads no more of the log than that takes.

use std::io;
use std::ops::Range;

use super::backward_history::BackwardHistory;
use super::history::{HistoryEntry, LogLine, Unreadable};
use crate::books::{Day, Period, ReferenceId};

/// Once the page is full, entries are counted on until this much of the log has been read.
const BYTES_TO_COUNT: u64 = 6 << 20;

pub struct Selection {
    /// With `None`, the entries of every account are selected.
    pub account: Option<ReferenceId>,
    /// Whether the entries for which no account was known are selected too.
    pub with_unknown_account: bool,
    pub period: Period,
    pub record_id: Option<String>,
    /// Which of the selected entries are wanted, counted from the newest.
    pub page: Range<usize>,
}

#[derive(Default)]
pub struct NewestEntries {
    pub page: Vec<HistoryEntry>,
    /// How many entries were selected, those before and after the page included.
    pub count: usize,
    /// How many of those are writes without a known outcome.
    pub in_doubt: usize,
    pub unreadable_lines: usize,
    /// Is true if older lines were not read, so that the counts may be too low. `count` then lies beyond the page.
    pub has_uncounted: bool,
}

impl Selection {
    /// `lines` come newest first.
    pub(super) fn pick_from(&self, lines: impl Iterator<Item = io::Result<Vec<u8>>>) -> io::Result<NewestEntries> {
        let account = self.account.map(|account| account.to_string());
        let is_own = |line: &LogLine| {
            account.is_none() || line.account == account || (self.with_unknown_account && line.account.is_none())
        };
        let (mut picked, mut history) = (NewestEntries::default(), BackwardHistory::default());
        let (mut bytes_read, mut before_period_since) = (0, None);
        for raw in lines {
            let raw = raw?;
            bytes_read += raw.len() as u64 + 1;
            let position = u64::MAX - bytes_read;
            match LogLine::parse(&raw) {
                Ok(Some(line)) if is_own(&line) => history.add(position, line),
                Ok(_) => {}
                Err(Unreadable) => picked.unreadable_lines += 1,
            }
            while let Some(entry) = history.next_entry(Some(position)) {
                let is_before_period = Day::of(entry.at).zip(self.period.from).is_some_and(|(day, from)| day < from);
                before_period_since = is_before_period.then(|| before_period_since.unwrap_or(bytes_read));
                self.consider(entry, &mut picked);
            }
            // A few entries before the period do not end the search, because the clock may have been wrong.
            if before_period_since.is_some_and(|since| bytes_read - since > BYTES_TO_COUNT) {
                return Ok(picked);
            }
            if picked.count > self.page.end && bytes_read > BYTES_TO_COUNT {
                return Ok(NewestEntries { has_uncounted: before_period_since.is_none(), ..picked });
            }
        }
        while let Some(entry) = history.next_entry(None) {
            self.consider(entry, &mut picked);
        }
        Ok(picked)
    }

    fn consider(&self, entry: HistoryEntry, picked: &mut NewestEntries) {
        let concerns = |id: &str| entry.affected.iter().chain(&entry.records).any(|record| record.id == id.trim());
        if !self.period.contains(Day::of(entry.at)) || !self.record_id.as_deref().is_none_or(concerns) {
            return;
        }
        picked.in_doubt += usize::from(entry.warning().is_some());
        if self.page.contains(&picked.count) {
            picked.page.push(entry);
        }
        picked.count += 1;
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::History;
    use super::*;

    /// Requests of three accounts that overlap, as on a hosted server. Some wait long for their approval.
    fn log(requests: usize, seed: u64) -> Vec<Vec<u8>> {
        const COURSES: [&[(&str, Option<u8>)]; 5] = [
            &[("dry_run", None)],
            &[("executing", None), ("executed", None)],
            &[("executing", None)],
            &[("confirmation_requested", None), ("confirmation_requested", None), ("declined", None)],
            &[("confirmation_requested", None), ("executing", Some(1)), ("executed", Some(1)), ("failed", Some(2))],
        ];
        let (mut random, mut lines) = (fastrand::Rng::with_seed(seed), Vec::new());
        for request in 0..requests {
            let (course, account, mut time) = (COURSES[random.usize(..5)], random.u8(1..=3).to_string(), request);
            for (event, step) in course {
                let approval =
                    (*event == "executing").then_some(if step.is_some() { "browser" } else { "not_required" });
                time += random.usize(1..if approval == Some("browser") { 600 } else { 20 });
                let day = 1 + time * 20 / (requests + 700);
                let line = json!({
                    "ts": format!("2026-06-{day:02}T10:00:00Z"), "event": event, "callId": request.to_string(),
                    "tool": "x".repeat(1500), "step": step, "account": account, "approval": approval,
                });
                lines.push((time, line.to_string().into_bytes()));
            }
        }
        lines.sort_by_key(|(time, _)| *time);
        lines.into_iter().map(|(_, line)| line).collect()
    }

    fn selection(period: Period, page: Range<usize>) -> Selection {
        Selection { account: Some(ReferenceId(2)), with_unknown_account: false, period, record_id: None, page }
    }

    fn read_forwards(lines: &[Vec<u8>], period: Period) -> Vec<HistoryEntry> {
        let mut history = History::default();
        for (position, raw) in (0..).zip(lines) {
            history.add(position, LogLine::parse(raw).ok().flatten().expect("a line"));
        }
        let is_wanted =
            |entry: &HistoryEntry| entry.account.as_deref() == Some("2") && period.contains(Day::of(entry.at));
        Vec::from_iter(history.into_entries().filter(is_wanted)).into_iter().rev().collect()
    }

    #[test]
    fn every_page_is_what_reading_the_whole_log_would_give() {
        let lines = log(6000, 1);
        let last_days = Period { from: "2026-06-17".parse().ok(), to: None };
        for (period, page, reads_all, is_exact) in [
            (Period::ALL_TIME, 0..usize::MAX, true, true),
            (Period::ALL_TIME, 0..25, false, false),
            (Period::ALL_TIME, 1500..1600, false, false),
            (last_days, 0..25, false, true),
            (last_days, 0..usize::MAX, false, true),
        ] {
            let (expected, mut unread) = (read_forwards(&lines, period), lines.iter().rev());
            let picked = selection(period, page.clone()).pick_from(unread.by_ref().cloned().map(Ok)).expect("a page");
            assert!(expected.len() > 100);
            assert_eq!(json!(picked.page), json!(expected[page.start..page.end.min(expected.len())]), "{page:?}");
            assert_eq!((unread.len() == 0, !picked.has_uncounted), (reads_all, is_exact), "{page:?}");
            assert!(if is_exact { picked.count == expected.len() } else { picked.count > page.end });
        }
    }
}

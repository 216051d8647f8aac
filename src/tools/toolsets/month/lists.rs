//! The lists of a plan, and how a long plan is cut into pages.

use serde::Serialize;

use super::items::{Item, UnusedFile};
use super::steps::Step;
use crate::tools::framework::output::size_in_result;

/// A batch takes this many steps.
const MAX_PER_LIST: usize = 25;
const MAX_LISTS_BYTES: usize = 33_000;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Lists {
    pub steps: Vec<Step>,
    pub questions: Vec<Item>,
    pub in_sevdesk: Vec<Item>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unused_files: Vec<UnusedFile>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Totals {
    steps: usize,
    questions: usize,
    in_sevdesk: usize,
    unused_files: usize,
}

impl Lists {
    /// Keeps the same stretch of each list, and as much of it as fits into a result.
    pub fn keep_page(&mut self, offset: usize) -> (Option<Totals>, Option<usize>) {
        fn size(list: &[impl Serialize], index: usize) -> usize {
            list.get(index).map_or(0, size_in_result)
        }
        fn keep<T>(list: &mut Vec<T>, offset: usize, count: usize) -> usize {
            let total = list.len();
            *list = list.drain(..).skip(offset).take(count).collect();
            total
        }
        let mut bytes = 0;
        let fits = |index: &usize| {
            bytes += size(&self.steps, *index) + size(&self.questions, *index) + size(&self.in_sevdesk, *index);
            bytes += size(&self.unused_files, *index);
            bytes += self.steps.get(*index).map_or(0, |step| size_in_result(&step.subject));
            *index == offset || bytes <= MAX_LISTS_BYTES
        };
        let count = (offset..offset + MAX_PER_LIST).take_while(fits).count();
        let totals = Totals {
            steps: keep(&mut self.steps, offset, count),
            questions: keep(&mut self.questions, offset, count),
            in_sevdesk: keep(&mut self.in_sevdesk, offset, count),
            unused_files: keep(&mut self.unused_files, offset, count),
        };
        let longest = totals.steps.max(totals.questions).max(totals.in_sevdesk).max(totals.unused_files);
        let next_offset = Some(offset + count).filter(|next| *next < longest);
        ((offset > 0 || next_offset.is_some()).then_some(totals), next_offset)
    }
}

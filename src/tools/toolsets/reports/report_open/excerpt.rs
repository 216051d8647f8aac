//! What the model is told of a report that the user sees: every warning, and the figures without the long lists.

use serde::Serialize;
use serde_json::Value;

use crate::views::FilledView;

const MAX_REPORT_BYTES: usize = 8000;
/// These lists qualify the figures, so they stay however long they are.
const KEPT_LISTS: [&str; 3] = ["warnings", "assumptions", "leftOut"];

#[derive(Serialize)]
pub(super) struct Excerpt {
    pub complete: bool,
    notes: Vec<Value>,
    report: Value,
}

impl Excerpt {
    pub fn of(FilledView { view, pages, .. }: &FilledView) -> Self {
        let mut report = pages[0].clone();
        let complete = report["complete"].take() == true;
        let mut notes = report["notes"].take().as_array().cloned().unwrap_or_default();
        if pages.last().is_some_and(|page| !page["nextOffset"].is_null()) {
            notes.push("The page shows only a part of the report's list. Tell the user.".into());
        }
        let mut removed = Vec::new();
        while report.to_string().len() > MAX_REPORT_BYTES
            && let Some((_, name, list)) = longest_list(&mut report)
        {
            list.take();
            removed.push(format!("`{name}`"));
        }
        if !removed.is_empty() {
            report["nextOffset"].take();
            let (lists, tool) = (removed.join(", "), view.tool);
            notes.push(format!("`report` leaves out {lists}, which the user sees. Call {tool} to read them.").into());
        }
        Self { complete, notes, report }
    }
}

fn longest_list(value: &mut Value) -> Option<(usize, &str, &mut Value)> {
    let fields = value.as_object_mut()?.iter_mut().filter(|(name, _)| !KEPT_LISTS.contains(&name.as_str()));
    let lists = fields.filter_map(|(name, inner)| match inner {
        Value::Array(_) => Some((inner.to_string().len(), name.as_str(), inner)),
        _ => longest_list(inner),
    });
    lists.max_by_key(|(bytes, ..)| *bytes)
}

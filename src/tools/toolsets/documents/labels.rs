//! The arguments `tag` and `costCentre`: finds what a user's words mean, or says what there is to choose from.

use std::collections::{BTreeSet, HashSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::advice;
use crate::books::reports::DocumentKey;
use crate::books::reports::labels::LabelFilter;
use crate::books::tags::{self, Tag};
use crate::books::{CostCentre, Document, text};
use crate::error::{Error, Result};
use crate::sevdesk::Reader;
use crate::tools::framework::values::SingleLine;

const MAX_CHOICES: usize = 30;
const MAX_NAME_LENGTH: usize = 60;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LabelArgs {
    tag: Option<SingleLine>,
    cost_centre: Option<SingleLine>,
}

impl LabelArgs {
    pub fn is_given(&self) -> bool {
        self.tag.is_some() || self.cost_centre.is_some()
    }

    /// An unknown name is an error, because an empty result would read as "it cost nothing".
    pub async fn resolve(&self, sevdesk: &Reader, gaps: &mut Vec<String>) -> Result<LabelFilter> {
        let tagged = async {
            let Some(SingleLine(name)) = &self.tag else { return Ok(None) };
            tagged_documents(sevdesk, name, gaps).await.map(Some)
        };
        let (tagged, centre) = tokio::try_join!(tagged, cost_centre(sevdesk, &self.cost_centre))?;
        Ok(LabelFilter { tagged, cost_centre: centre.map(|centre| centre.id) })
    }
}

async fn tagged_documents(sevdesk: &Reader, name: &str, gaps: &mut Vec<String>) -> Result<HashSet<DocumentKey>> {
    let all = sevdesk.tags().await?;
    if tags::named(&all.rows, name).is_empty() {
        let choices = tag_choices(&all.require_complete()?, name);
        return Err(Error::validation(format!("`tag`: There is no tag {}. The account has {choices}.", quoted(name))));
    }
    let mut tagged = HashSet::new();
    for tag in tags::named(&all.collect_gaps(gaps), name) {
        let uses = sevdesk.tag_uses(Some(tag.id)).await?.collect_gaps(gaps);
        tagged.extend(uses.into_iter().filter_map(|found| found.document));
    }
    Ok(tagged)
}

/// Lists the tags for an error. Those that look like `typed` come first, so that a long list does not cut them off.
pub fn tag_choices(all: &[Tag], typed: &str) -> String {
    let names: BTreeSet<_> = all.iter().map(|tag| (!tags::look_alike(&tag.name, typed), &tag.name)).collect();
    choices("tags", names.into_iter().map(|(_, name)| quoted(name)).collect())
}

fn choices(things: &str, mut all: Vec<String>) -> String {
    if all.is_empty() {
        return format!("no {things}");
    }
    let more = all.split_off(all.len().min(MAX_CHOICES)).len();
    let rest = if more > 0 { format!(", and {more} more that sevdesk_reference_lookup lists") } else { String::new() };
    format!("these {things}: {}{rest}", all.join(", "))
}

/// Others chose these names, so in a sentence of ours a name is short, on one line and inside quotes that it cannot
/// close.
pub fn quoted(name: &str) -> String {
    format!("\"{}\"", text::one_line(name, MAX_NAME_LENGTH).replace(['"', '“', '”', '„'], "'"))
}

/// Returns the one cost centre that the argument names, if it is given.
pub async fn cost_centre(sevdesk: &Reader, typed: &Option<SingleLine>) -> Result<Option<CostCentre>> {
    let Some(SingleLine(typed)) = typed else { return Ok(None) };
    let all = sevdesk.cost_centres().await?.require_complete()?;
    let problem = match CostCentre::meant_by(&all, typed)[..] {
        [only] => return Ok(Some(only.clone())),
        [] => format!(
            "There is no cost centre {}, and only the user can create one, in sevDesk. The account has {}.",
            quoted(typed),
            choices("cost centres", all.iter().map(|centre| quoted(&centre.label())).collect())
        ),
        ref several => {
            let with_id = |centre: &&CostCentre| format!("{} (id {})", quoted(&centre.label()), centre.id);
            let choices = choices("cost centres", several.iter().map(with_id).collect());
            format!("{} fits {choices}. Give the number and the name, or the id.", quoted(typed))
        }
    };
    Err(Error::validation(format!("`costCentre`: {problem}")))
}

/// Gives the document the cost centre that the argument names. Without the argument, it keeps its own.
pub async fn set_cost_centre(sevdesk: &Reader, document: &mut Document, typed: &Option<SingleLine>) -> Result<()> {
    document.cost_centre = cost_centre(sevdesk, typed).await?.or(document.cost_centre.take());
    Ok(())
}

/// Says what to do about a finished document that a call wants to change. A cost centre is no reason to cancel or
/// offset one.
pub fn how_to_change(document: &Document, changes_cost_centre: bool) -> String {
    let correction = advice::how_to_correct(document);
    if !changes_cost_centre {
        return correction;
    }
    format!(
        "For its cost centre alone, ask the user to set that in sevDesk, or give it a tag with sevdesk_document_tag. \
         For any other mistake: {correction}"
    )
}

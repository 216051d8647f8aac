//! `sevdesk_document_tag`: adds tags to a document and removes others, with one request for each.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::plan::{self, TagPlan};
use super::preview;
use crate::books::{CostCentre, DocumentId, Link, RecordRef};
use crate::error::Result;
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, RemainingWork};
use crate::language::Language;
use crate::sevdesk::{Reader, Writer, tags_record};
use crate::tools::framework::values::SingleLine;
use crate::tools::toolsets::document_files::kind::DocumentKindArg;
use crate::tools::toolsets::documents::footprint;
use crate::tools::toolsets::documents::view::DocumentLabel;

pub struct TagDocument;

#[derive(Hash, Deserialize, JsonSchema)]
pub struct Args {
    kind: DocumentKindArg,
    id: DocumentId,
    #[serde(default)]
    #[schemars(length(max = 10))]
    add: Vec<SingleLine>,
    #[serde(default)]
    #[schemars(length(max = 10))]
    remove: Vec<SingleLine>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TaggedDocument {
    #[serde(flatten)]
    document: DocumentLabel,
    tags: Vec<String>,
    cost_centre: Option<CostCentre>,
    link: Option<Link>,
}

#[async_trait]
impl Change for TagDocument {
    type Args = Args;
    type Plan = TagPlan;
    type Record = TaggedDocument;

    async fn prepare(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<PreparedChange<TagPlan>> {
        plan::check_names(&args.add, &args.remove)?;
        let key = (args.kind.into(), args.id);
        // An unknown id may make sevDesk refuse the other requests too, and the document's error says it best.
        let (document, carried, all) =
            tokio::join!(sevdesk.document(key.0, key.1), sevdesk.tags_on(key), sevdesk.tags());
        let (document, carried, all) = (document?, carried?, all?.require_complete()?);
        let plan = TagPlan::new(key, &carried, &all, &args.add, &args.remove)?;
        let preview = preview::of(sevdesk, language, &document, &carried, &all, &plan).await?;
        let to_finish = (plan.steps.len() > 1).then(|| {
            format!(
                "Look at the `tags` of {} {}, and add or remove the rest with sevdesk_document_tag.",
                document.kind.noun(),
                document.id
            )
        });
        let footprint =
            Footprint { to_finish, further_state: Some(tags_record(&document)), ..footprint::of_document(&document) };
        Ok(PreparedChange { preview, footprint, plan })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &TagPlan) -> Result<()> {
        plan.execute(sevdesk).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &TagPlan,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<TaggedDocument>>> {
        let (kind, id) = plan.document;
        let (document, now) = tokio::try_join!(sevdesk.document(kind, id), sevdesk.tags_on(plan.document))?;
        if !plan.steps.iter().all(|step| step.shows_in(&now)) {
            return Ok(None);
        }
        let record = TaggedDocument {
            cost_centre: sevdesk.named_cost_centre(&document).await?,
            link: Link::to_document(&document),
            document: DocumentLabel::of(document),
            tags: now.into_iter().map(|(_, tag)| tag.name).collect(),
        };
        Ok(Some(AppliedChange { record, affected: vec![kind.reference(id)], warnings: Vec::new() }))
    }

    async fn partly_applied_records(&self, sevdesk: &Reader, plan: &TagPlan) -> Result<Vec<RecordRef>> {
        let ((kind, id), now) = (plan.document, sevdesk.tags_on(plan.document).await?);
        Ok(Vec::from_iter(plan.steps.iter().any(|step| step.shows_in(&now)).then(|| kind.reference(id))))
    }

    async fn remaining_work(&self, sevdesk: &Reader, plan: &TagPlan, is_in_doubt: bool) -> Option<RemainingWork> {
        plan.remaining_work(sevdesk.tags_on(plan.document).await.ok().as_deref(), is_in_doubt)
    }
}

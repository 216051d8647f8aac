//! A sales draft as the previews for creating and changing it show it.

use super::e_invoice;
use crate::books::draft::SalesDraft;
use crate::error::Result;
use crate::guard::Preview;
use crate::language::Language;
use crate::sevdesk::Reader;
use crate::tools::toolsets::documents::{previews, warnings};

pub async fn add_draft(preview: &mut Preview, sevdesk: &Reader, language: Language, draft: &SalesDraft) -> Result<()> {
    previews::add_contents(preview, language, &draft.after);
    preview.optional_fact(
        language.pick("Contact person", "Ansprechpartner"),
        draft.author.as_ref().map(|user| &user.name),
    );
    e_invoice::add_to_preview(preview, language, draft);
    preview.warnings.extend(warnings::about_draft(sevdesk, language, &draft.after).await?);
    Ok(())
}

//! A sales draft as the previews for creating and changing it show it.

use super::{e_invoice, taxation};
use crate::books::Document;
use crate::books::draft::{EInvoiceChoice, SalesDraft};
use crate::error::Result;
use crate::guard::Preview;
use crate::language::Language;
use crate::sevdesk::Reader;
use crate::tools::toolsets::documents::{previews, warnings};

pub async fn add_draft(preview: &mut Preview, sevdesk: &Reader, language: Language, draft: &SalesDraft) -> Result<()> {
    previews::add_contents(preview, language, &draft.after);
    preview.optional_fact(
        language.pick("Language", "Sprache"),
        draft.language.map(|printed_in| language.pick(printed_in.english(), printed_in.german())),
    );
    taxation::add_reason_to_preview(preview, language, draft);
    preview.optional_fact(
        language.pick("Contact person", "Ansprechpartner"),
        draft.author.as_ref().map(|user| &user.name),
    );
    e_invoice::add_to_preview(preview, language, draft);
    let chosen = draft.e_invoice.as_ref().map(|choice| matches!(choice, EInvoiceChoice::Yes { .. }));
    let is_e_invoice = chosen.or(draft.before.is_none().then_some(false));
    preview.warnings.extend(warnings::about_draft(sevdesk, language, &draft.after, is_e_invoice).await?);
    Ok(())
}

/// `changed` names the fields that change.
pub fn add_changes(preview: &mut Preview, language: Language, changed: &[&str], before: &Document, after: &Document) {
    let (old, new) = (before.sums_in_own_currency(), after.sums_in_own_currency());
    preview.fact(language.pick("What changes", "Was sich ändert"), changed.join(", "));
    preview.optional_fact(
        language.pick("Total before", "Gesamtbetrag vorher"),
        (old != new).then(|| language.money(old.gross)),
    );
}

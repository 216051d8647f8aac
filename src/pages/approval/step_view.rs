//! One step as the approval page shows it: its line in a batch, and its details.

use askama::Template;

use crate::guard::{DocumentPreview, Fact, PositionPreview, Preview, ReceiptContent, SharedPart, Ticket, Warning};
use crate::language::say;
use crate::pages::context::PageContext;

/// A PDF may claim any number of pages.
const MAX_PAGES: usize = 200;

#[derive(Template)]
#[template(path = "approval/step.html", config = "src/pages/askama.toml")]
pub struct StepView<'a> {
    page_context: PageContext,
    /// Counts from 1.
    pub number: usize,
    pub preview: &'a Preview,
    pub amount: String,
    /// The warnings that it does not share with all steps of its kind.
    pub warnings: Vec<Warning<'a>>,
    pub has_shared_warning: bool,
    facts: Vec<&'a Fact>,
    documents: Vec<(FiguresView<'a>, Option<ReceiptView<'a>>)>,
}

#[derive(Template)]
#[template(path = "approval/figures.html", config = "src/pages/askama.toml")]
struct FiguresView<'a> {
    page_context: PageContext,
    name: String,
    head: &'a [Fact],
    positions: &'a [PositionPreview],
    terms: Vec<&'a Fact>,
}

enum ReceiptView<'a> {
    /// The link and the description of each picture, and how many further pages there are.
    Pages(Vec<(String, String)>, usize),
    Sheet(FiguresView<'a>),
    Unreadable,
}

impl<'a> StepView<'a> {
    /// Pictures are drawn only `with_receipts`, because fetching them would slow the work down once it has begun.
    pub fn of(
        page_context: PageContext,
        ticket: &'a Ticket,
        index: usize,
        shared: &[SharedPart],
        with_receipts: bool,
    ) -> Self {
        let (preview, number) = (&ticket.question.steps[index], index + 1);
        let is_own = |fact: &&Fact| !SharedPart::has_fact(shared, preview, fact);
        let (shared_warnings, warnings): (Vec<_>, Vec<_>) = preview
            .all_warnings()
            .into_iter()
            .partition(|warning| SharedPart::has_warning(shared, preview, warning.text));
        let link = format!("{}/{}", ticket.secret, if ticket.question.is_batch { number } else { 0 });
        let mut places = 0..;
        let documents = preview.documents().zip(preview.document_names()).map(|(document, name)| {
            let content = document.receipt.as_ref().map(|receipt| &receipt.content.0);
            let receipt = content.and_then(|content| {
                let link = format!("{link}/{}", places.next()?);
                with_receipts.then(|| ReceiptView::of(page_context, content, &link))
            });
            let mut figures = FiguresView { name, ..FiguresView::of(page_context, document) };
            figures.terms.retain(is_own);
            (figures, receipt)
        });
        Self {
            page_context,
            number,
            preview,
            amount: preview.amount.map(|amount| page_context.language.money(amount)).unwrap_or_default(),
            warnings,
            has_shared_warning: !shared_warnings.is_empty(),
            facts: preview.facts().filter(is_own).collect(),
            documents: documents.collect(),
        }
    }
}

impl<'a> FiguresView<'a> {
    fn of(page_context: PageContext, document: &'a DocumentPreview) -> Self {
        Self {
            page_context,
            name: document.name.clone(),
            head: &document.head.0,
            positions: &document.positions,
            terms: document.terms.0.iter().collect(),
        }
    }
}

impl<'a> ReceiptView<'a> {
    fn of(page_context: PageContext, content: &'a ReceiptContent, link: &str) -> Self {
        match content {
            ReceiptContent::Pages { count, .. } => {
                let picture = |page| {
                    let description = say!(
                        page_context.language,
                        "Receipt, page {page} of {count}",
                        "Beleg, Seite {page} von {count}"
                    );
                    (if page == 1 { link.to_owned() } else { format!("{link}?page={page}") }, description)
                };
                Self::Pages((1..=*count).take(MAX_PAGES).map(picture).collect(), count.saturating_sub(MAX_PAGES))
            }
            ReceiptContent::Sheet(sheet) => Self::Sheet(FiguresView::of(page_context, sheet)),
            ReceiptContent::Unreadable => Self::Unreadable,
        }
    }
}

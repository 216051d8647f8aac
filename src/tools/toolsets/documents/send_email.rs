//! The `…_send_email` tools, which e-mail a sales document through sevDesk.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::email_addresses::StoredAddresses;
use super::lookalikes::about_issued_lookalike;
use super::view::DocumentSummary;
use super::{finalize, footprint, naming, previews, read_back, reminding, warnings};
use crate::books::einvoice::{self, AttachmentFormat};
use crate::books::{Document, DocumentId, DocumentKind, DocumentType, FullDocument, RecordRef, SentVia, Status};
use crate::digest::digest;
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview};
use crate::language::{Language, say};
use crate::sevdesk::{Email, Reader, Writer};
use crate::tools::framework::values::{EmailAddress, LongText, SingleLine};

pub struct SendEmail {
    pub kind: DocumentKind,
}

#[derive(Hash, Deserialize, JsonSchema)]
pub struct Args {
    id: DocumentId,
    /// Default: the contact's billing address
    to: Option<EmailAddress>,
    subject: SingleLine,
    /// Plain text
    text: LongText,
    #[serde(default)]
    #[schemars(length(max = 10))]
    cc: Vec<EmailAddress>,
    #[serde(default)]
    #[schemars(length(max = 10))]
    bcc: Vec<EmailAddress>,
    /// An e-invoice's bare XML, in place of the PDF that embeds it
    xml: Option<bool>,
}

#[derive(Hash)]
pub struct EmailPlan {
    contents: FullDocument,
    email: Email,
}

#[async_trait]
impl Change for SendEmail {
    type Args = Args;
    type Plan = EmailPlan;
    type Record = DocumentSummary;
    const REPEATS_ADD_UP: bool = true;

    async fn prepare(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<PreparedChange<EmailPlan>> {
        let contents = FullDocument::load(sevdesk, sevdesk.document(self.kind, args.id).await?).await?;
        let document = &contents.document;
        if document.r#type == DocumentType::Template {
            return Err(Error::validation("This is a recurring template, not a document that can be sent."));
        }
        let finalizes = document.status == Status::Draft;
        if finalizes {
            finalize::check_ready(sevdesk, &contents).await?;
        }
        let attachment = attachment(sevdesk, document, args.xml == Some(true)).await?;
        let known = StoredAddresses::of(sevdesk, document).await?;
        let plain = |addresses: &[EmailAddress]| addresses.iter().map(|address| address.0.clone()).collect();
        let email = Email {
            to: args.to.as_ref().map_or_else(|| known.for_billing(), |to| Ok(to.0.clone()))?,
            cc: plain(&args.cc),
            bcc: plain(&args.bcc),
            subject: args.subject.0.clone(),
            text: args.text.0.clone(),
            as_xml: attachment == AttachmentFormat::XRechnung,
        };
        let recipients: Vec<String> = [&email.to].into_iter().chain(&email.cc).chain(&email.bcc).cloned().collect();

        let mut preview = preview(language, &contents, &email, attachment);
        if finalizes {
            preview.warnings.extend(warnings::about_draft(sevdesk, language, &contents, None).await?);
            preview.warnings_about_others.0.extend(about_issued_lookalike(sevdesk, language, document).await?);
        }
        preview.warnings.extend(reminding::about_reminder(sevdesk, language, document).await?);
        preview.warnings.extend(known.about_unknown(language, &recipients));
        let mut footprint = Footprint {
            trusts_contact_details: recipients.iter().filter(|address| known.contains(address)).cloned().collect(),
            recipients,
            finalizes,
            effect_hash: Some(digest(&(document.reference(), &email))),
            ..footprint::of_document(document)
        };
        if !finalizes {
            footprint.days.clear();
        }
        Ok(PreparedChange { preview, footprint, plan: EmailPlan { contents, email } })
    }

    async fn execute(&self, sevdesk: &Writer, plan: &EmailPlan) -> Result<()> {
        sevdesk.send_email(&plan.contents.document, &plan.email).await
    }

    async fn read_back(
        &self,
        sevdesk: &Reader,
        plan: &EmailPlan,
        confirmed: &[RecordRef],
    ) -> Result<Option<AppliedChange<DocumentSummary>>> {
        let before = &plan.contents.document;
        let now = sevdesk.document(self.kind, before.id).await?;
        // The only trace of an e-mail is the document's note of when and how it was sent. An order notes only when.
        let by_email = now.sent_via.map_or(self.kind == DocumentKind::Order, |via| via == SentVia::Email);
        let newly_marked = by_email && (now.sent_at, now.sent_via) != (before.sent_at, before.sent_via);
        let warnings = Vec::from_iter(read_back::about_changed_totals(before, &now));
        Ok((newly_marked || !confirmed.is_empty()).then(|| AppliedChange {
            record: DocumentSummary::of(&now),
            affected: vec![now.reference()],
            warnings,
        }))
    }
}

async fn attachment(sevdesk: &Reader, document: &Document, wants_xml: bool) -> Result<AttachmentFormat> {
    // For a document that is no e-invoice, sevDesk answers this question with an error, and it blocks tokens that cause
    // many errors. So we ask only where it matters.
    let is_e_invoice = if !document.is_claim() {
        false
    } else if wants_xml {
        sevdesk.is_e_invoice(document).await?
    } else {
        // The PDF is sent either way, so a question that fails costs only a detail of the preview.
        document.buyer_reference.is_some() && sevdesk.is_e_invoice(document).await.unwrap_or(false)
    };
    einvoice::attachment_format(is_e_invoice, wants_xml).ok_or_else(|| {
        Error::validation(format!(
            "sevDesk has no XML for the {}, as only an e-invoice has one. Leave out `xml` to send the PDF.",
            naming::for_model(document)
        ))
    })
}

fn preview(language: Language, contents: &FullDocument, email: &Email, attachment: AttachmentFormat) -> Preview {
    let document = &contents.document;
    let (noun, name) = (naming::noun(language, document.r#type), naming::for_user(language, document));
    let consequence =
        say!(language, "A sent e-mail cannot be called back.", "Eine gesendete E-Mail lässt sich nicht zurückholen.");
    let mut preview = if document.status == Status::Draft {
        let topic = say!(language, "Finalize and e-mail {noun}", "{noun} fertigstellen und senden");
        let action =
            say!(language, "Finalize {name} and send it by e-mail.", "{name} fertigstellen und per E-Mail senden.");
        Preview::new(topic, action, consequence)
            .with_consequence(finalize::consequence_of_finalizing(language, document.kind))
    } else {
        Preview::new(
            say!(language, "E-mail {noun}", "{noun} senden"),
            say!(language, "Send {name} by e-mail.", "{name} per E-Mail senden."),
            consequence,
        )
    };
    preview.irreversible = true;
    let lines = |addresses: &[String]| (!addresses.is_empty()).then(|| addresses.join("\n"));
    preview.fact(language.pick("To", "An"), &email.to);
    preview.optional_fact(language.pick("Copy (cc)", "Kopie (Cc)"), lines(&email.cc));
    preview.optional_fact(language.pick("Blind copy (bcc)", "Blindkopie (Bcc)"), lines(&email.bcc));
    preview.fact(language.pick("E-mail subject", "Betreff der E-Mail"), &email.subject);
    preview.fact(language.pick("E-mail text", "Text der E-Mail"), &email.text);
    let attached = match attachment {
        AttachmentFormat::Pdf => "PDF",
        AttachmentFormat::Zugferd => {
            language.pick("PDF with embedded XML (ZUGFeRD)", "PDF mit eingebettetem XML (ZUGFeRD)")
        }
        AttachmentFormat::XRechnung => language.pick("XRechnung (XML), without a PDF", "XRechnung (XML), ohne PDF"),
    };
    preview.fact(language.pick("Attachment", "Anhang"), attached);
    previews::add_contents(&mut preview, language, contents);
    if document.cancelled_by.is_some() {
        preview.warnings.push(say!(language, "This invoice has been cancelled.", "Diese Rechnung wurde storniert."));
    }
    preview
}

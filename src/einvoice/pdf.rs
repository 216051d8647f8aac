//! Finds the invoice among a PDF's attachments.

use std::collections::HashSet;

use hayro_syntax::object::{self, Array, Dict, Stream};
use hayro_syntax::{LoadPdfError, Pdf};

use super::error::unreadable;
use super::read::read_xml;
use crate::error::{Error, Result};

/// The names are in order of preference, because a PDF may keep an older form beside the newer.
const STANDARD_NAMES: [&str; 3] = ["factur-x.xml", "xrechnung.xml", "zugferd-invoice.xml"];
const MAX_XML_MIB: usize = 20;
/// The tree of attachments may refer to itself, so the walk through it needs a limit.
const MAX_TREE_NODES: usize = 1000;

struct PdfAttachment<'a> {
    name: String,
    stream: Stream<'a>,
}

/// A hostile PDF can take any time and memory, so this belongs in a process that can be ended.
pub fn xml_in_pdf(content: Vec<u8>) -> Result<Option<Vec<u8>>> {
    let pdf = Pdf::new(content).map_err(|cause| match cause {
        LoadPdfError::Decryption(_) => Error::validation(
            "This PDF is encrypted and needs a password. The user can open it and save a copy without one.",
        ),
        LoadPdfError::Invalid => unreadable("it is a damaged PDF"),
    })?;
    let attachments = attachments(&pdf);
    let named = |name: &&str| attachments.iter().find(|attachment| attachment.name == *name);
    if let Some(attachment) = STANDARD_NAMES.iter().find_map(named) {
        return attachment.content().map(Some);
    }
    let others = attachments.iter().filter(|attachment| attachment.name.ends_with(".xml"));
    let mut invoices = others.filter_map(|attachment| attachment.content().ok()).filter(|xml| read_xml(xml).is_ok());
    match (invoices.next(), invoices.next()) {
        (Some(_), Some(_)) => Err(Error::validation(
            "This PDF holds several e-invoices. The user can save its attachments as files of their own.",
        )),
        (only, _) => Ok(only),
    }
}

impl<'a> PdfAttachment<'a> {
    fn of(file: &Dict<'a>) -> Option<Self> {
        let streams: Dict = file.get("EF")?;
        let name: object::String = file.get("UF").or_else(|| file.get("F"))?;
        // The names that matter are ASCII, which this finds in each of PDF's encodings.
        let letters = name.as_bytes().iter().filter(|byte| byte.is_ascii_graphic());
        Some(Self {
            name: letters.map(|byte| char::from(byte.to_ascii_lowercase())).collect(),
            stream: streams.get("F").or_else(|| streams.get("UF"))?,
        })
    }

    fn content(&self) -> Result<Vec<u8>> {
        let content = self.stream.decoded_data().map_err(|_| unreadable("the XML in this PDF is damaged"))?;
        if content.len() > MAX_XML_MIB << 20 {
            return Err(unreadable(&format!("the XML in this PDF unpacks to more than {MAX_XML_MIB} MiB")));
        }
        Ok(content.into_owned())
    }
}

/// Returns each attachment once. The standard lists an invoice in two places, and not every sender fills both.
fn attachments(pdf: &Pdf) -> Vec<PdfAttachment<'_>> {
    let catalog: Dict = pdf.xref().get(pdf.xref().root_id()).unwrap_or_default();
    let pinned_to_pages =
        pdf.pages().iter().flat_map(|page| dicts(page.raw(), "Annots")).filter_map(|note| note.get("FS"));
    let files = named_files(&catalog).into_iter().chain(dicts(&catalog, "AF")).chain(pinned_to_pages);
    let mut seen = HashSet::new();
    files.filter_map(|file| PdfAttachment::of(&file)).filter(|found| seen.insert(found.stream.obj_id())).collect()
}

fn named_files<'a>(catalog: &Dict<'a>) -> Vec<Dict<'a>> {
    let root = catalog.get::<Dict>("Names").and_then(|names| names.get::<Dict>("EmbeddedFiles"));
    let (mut nodes, mut files) = (Vec::from_iter(root), Vec::new());
    for _ in 0..MAX_TREE_NODES {
        let Some(node) = nodes.pop() else { break };
        files.extend(dicts(&node, "Names"));
        nodes.extend(dicts(&node, "Kids"));
    }
    files
}

/// The dictionaries in an array, without its other entries.
fn dicts<'a>(parent: &Dict<'a>, key: &str) -> Vec<Dict<'a>> {
    let entries = parent.get::<Array>(key).into_iter().flat_map(|array| array.iter::<object::Object>());
    entries.filter_map(object::Object::into_dict).collect()
}

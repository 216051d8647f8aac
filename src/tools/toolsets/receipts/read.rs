//! `sevdesk_receipt_read`: gives the model the text and the pictures of receipt files.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::books::{FileType, TypedFile, text};
use crate::error::{Error, ErrorKind, Result};
use crate::files::{
    DrawnPage, MAX_RESULT_PICTURE_BYTES, PdfText, Picture, Receipt, ReceiptSource, draw_page_in_strips,
    einvoice_attachment, read_text,
};
use crate::personal::{PersonalKind, PersonalText};
use crate::tools::framework::answer::WithPictures;
use crate::tools::framework::context::Context;

/// With more, each picture would be too small to read.
const MAX_FILES_AS_PICTURES: usize = 4;
/// The texts of several files share this many characters.
const MAX_TEXT_LENGTH: usize = 30_000;
const MAX_PAGES_AS_TEXT: usize = 3;
/// A scan may carry a few words as text, such as the name of the app that made it.
const MIN_TEXT_LENGTH: usize = 60;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    file: Option<String>,
    #[schemars(range(min = 1))]
    page: Option<usize>,
    /// Of an e-invoice, from 1
    #[schemars(range(min = 1))]
    attachment: Option<usize>,
    /// In place of file: text, and images only of scans
    #[schemars(length(max = 10))]
    files: Option<Vec<String>>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Contents {
    One(ReadFile),
    Several { items: Vec<ReadFile> },
}

#[derive(Default, Serialize)]
pub(super) struct ReadFile {
    file: String,
    format: Option<FileType>,
    page: Option<usize>,
    pages: Option<usize>,
    /// It is withheld with the pictures, since it shows the same.
    text: Option<PersonalText>,
    /// The places of its pictures among those of the result, counted from 1.
    images: Option<Vec<usize>>,
    problem: Option<String>,
}

pub async fn run(context: Context, args: Args) -> Result<WithPictures<Contents>> {
    let source = context.services.receipts()?;
    match args {
        Args { file: Some(file), files: None, page, attachment } => {
            read_one(&*source, &file, page.unwrap_or(1), attachment).await.map_err(as_bad_input)
        }
        Args { files: Some(files), file: None, page: None, attachment: None } if !files.is_empty() => {
            Ok(read_several(&*source, files).await)
        }
        _ => Err(Error::validation("Give either `file`, or `files` without `page` and `attachment`.")),
    }
}

fn check_has_pages(file: &TypedFile) -> Result<()> {
    if file.r#type == FileType::Xml {
        return Err(Error::validation("This file is XML, which has no pages. Read it with sevdesk_einvoice_parse."));
    }
    Ok(())
}

fn as_shown(text: &str, limit: usize) -> PersonalText {
    PersonalText::from(text::truncate(text, limit)).labelled(PersonalKind::Pictures)
}

async fn read_one(
    source: &dyn ReceiptSource,
    typed: &str,
    page: usize,
    attachment: Option<usize>,
) -> Result<WithPictures<Contents>> {
    let Receipt { path, mut file, .. } = source.open(typed).await?;
    if let Some(number) = attachment {
        file = einvoice_attachment(&file, number).await?;
    }
    check_has_pages(&file)?;
    let format = file.r#type;
    let DrawnPage { pictures, pages } = draw_page_in_strips(file.clone(), page, MAX_RESULT_PICTURE_BYTES).await?;
    // The picture is an answer by itself, so a text that cannot be read is only left out.
    let text = if format == FileType::Pdf { read_text(&file, page, 1).await.ok() } else { None };
    let read = ReadFile {
        file: path,
        format: Some(format),
        page: Some(page),
        pages: Some(pages),
        text: text.and_then(|read| read.text).map(|text| as_shown(&text, MAX_TEXT_LENGTH)),
        ..ReadFile::default()
    };
    Ok(WithPictures { body: Contents::One(read), pictures })
}

/// One file that cannot be read does not keep the others from being shown.
async fn read_several(source: &dyn ReceiptSource, files: Vec<String>) -> WithPictures<Contents> {
    let (limit, mut items, mut scans) = (MAX_TEXT_LENGTH / files.len(), Vec::new(), Vec::new());
    for typed in files {
        let mut item = ReadFile { file: typed, ..ReadFile::default() };
        match item.read_text(source, limit).await {
            Ok(None) => {}
            Ok(Some(scan)) if scans.len() < MAX_FILES_AS_PICTURES => scans.push((items.len(), scan)),
            Ok(Some(_)) => item.problem = Some("No more images fit into this result. Ask for it again.".to_owned()),
            Err(error) => item.problem = Some(error.message),
        }
        items.push(item);
    }
    let (bytes_each, mut pictures) = (MAX_RESULT_PICTURE_BYTES / scans.len().max(1), Vec::<Picture>::new());
    for (index, scan) in scans {
        match draw_page_in_strips(scan, 1, bytes_each).await {
            Ok(drawn) => {
                items[index].images = Some((pictures.len() + 1..).take(drawn.pictures.len()).collect());
                (items[index].page, items[index].pages) = (Some(1), Some(drawn.pages));
                pictures.extend(drawn.pictures);
            }
            Err(error) => items[index].problem = Some(error.message),
        }
    }
    WithPictures { body: Contents::Several { items }, pictures }
}

impl ReadFile {
    /// Returns the file if it has no text, so that it must be drawn.
    async fn read_text(&mut self, source: &dyn ReceiptSource, limit: usize) -> Result<Option<TypedFile>> {
        let Receipt { path, file, .. } = source.open(&self.file).await?;
        (self.file, self.format) = (path, Some(file.r#type));
        check_has_pages(&file)?;
        if file.r#type != FileType::Pdf {
            return Ok(Some(file));
        }
        let PdfText { text, pages } = read_text(&file, 1, MAX_PAGES_AS_TEXT).await?;
        let is_legible = |text: &String| text.chars().filter(|c| c.is_alphanumeric()).count() >= MIN_TEXT_LENGTH;
        let Some(text) = text.filter(is_legible) else { return Ok(Some(file)) };
        (self.text, self.pages) = (Some(as_shown(&text, limit)), Some(pages));
        self.problem = (pages > MAX_PAGES_AS_TEXT).then(|| format!("The text ends after page {MAX_PAGES_AS_TEXT}."));
        Ok(None)
    }
}

/// Reports an unreadable file as bad input, because here the caller chose it and it is not a reply from sevDesk.
fn as_bad_input(error: Error) -> Error {
    if error.kind == ErrorKind::OutputInvalid { Error { kind: ErrorKind::Validation, ..error } } else { error }
}

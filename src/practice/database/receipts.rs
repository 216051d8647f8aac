//! Receipt files, from their upload until they are attached to a voucher.

use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::Database;
use crate::practice::error::{Refusal, Result};
use crate::practice::id::Id;
use crate::practice::moment::Moment;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum FileType {
    Pdf,
    Png,
    Jpeg,
    Xml,
}

#[derive(Hash)]
pub struct Receipt {
    pub created: Moment,
    pub file_type: FileType,
    pub content: Content,
}

#[derive(Hash)]
pub enum Content {
    /// The file is generated from its voucher on demand, which saves memory in a large company.
    Invented {
        title: String,
    },
    Uploaded(Arc<[u8]>),
}

impl FileType {
    /// The content decides the type, whatever the sender calls the file.
    fn of(content: &[u8]) -> Option<Self> {
        let start = &content[..content.len().min(1024)];
        // This skips byte order marks, white space and the zero bytes of UTF-16.
        let first_letter = start.iter().find(|byte| !b"\xef\xbb\xbf\xfe\xff\0 \t\r\n".contains(byte));
        if start.starts_with(b"\x89PNG\r\n\x1a\n") {
            Some(Self::Png)
        } else if start.starts_with(b"\xff\xd8\xff") {
            Some(Self::Jpeg)
        } else if first_letter == Some(&b'<') {
            Some(Self::Xml)
        } else {
            start.windows(5).any(|bytes| bytes == b"%PDF-").then_some(Self::Pdf)
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Pdf => "pdf",
            Self::Png => "png",
            Self::Jpeg => "jpg",
            Self::Xml => "xml",
        }
    }

    pub fn mime_type(self) -> &'static str {
        match self {
            Self::Pdf => "application/pdf",
            Self::Png => "image/png",
            Self::Jpeg => "image/jpeg",
            Self::Xml => "text/xml",
        }
    }
}

impl Receipt {
    /// Only an uploaded file has one.
    pub fn content_hash(&self) -> Option<String> {
        match &self.content {
            Content::Invented { .. } => None,
            Content::Uploaded(content) => Some(hex::encode(Sha256::digest(content))),
        }
    }

    /// sevDesk forgets the name that a file came with.
    pub fn filename(&self, id: Id) -> String {
        format!("{id:032x}.{}", self.file_type.extension())
    }
}

impl Database {
    pub fn store_receipt(&mut self, title: String) -> Id {
        let id = self.new_id();
        let content = Content::Invented { title };
        self.receipts.insert(id, Receipt { created: self.now(), file_type: FileType::Pdf, content });
        id
    }

    pub fn upload(&mut self, content: &[u8]) -> Result<(Id, &Receipt)> {
        let file_type = match FileType::of(content) {
            Some(file_type) if file_type != FileType::Xml || self.api.takes_xml_uploads => file_type,
            _ => return Err(Refusal::new(415, "This file type is not supported")),
        };
        let id = self.new_id();
        let upload = Receipt { created: self.now(), file_type, content: Content::Uploaded(content.into()) };
        Ok((id, self.uploads.entry(id).or_insert(upload)))
    }

    pub fn upload_named(&self, filename: &str) -> Result<Id> {
        let upload = self.uploads.iter().find(|(id, upload)| upload.filename(**id) == filename);
        upload.map(|(id, _)| *id).ok_or_else(|| Refusal::new(400, format!("No uploaded file is named '{filename}'")))
    }

    /// Turns the upload into a sevDesk `Document`. After that, its file name cannot attach it to another voucher.
    pub(super) fn keep_upload(&mut self, id: Id) {
        self.receipts.extend(self.uploads.remove_entry(&id));
    }
}

//! A file's bytes, with the type that its content shows.

use serde::Serialize;

const MAX_BYTES_BEFORE_PDF: usize = 1024;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FileType {
    Pdf,
    Png,
    Jpeg,
    Xml,
}

impl FileType {
    /// Only the content decides, because sevDesk leaves out the media type and a file's name cannot be trusted.
    pub fn of(content: &[u8]) -> Option<Self> {
        let text = content.strip_prefix(b"\xef\xbb\xbf").unwrap_or(content).trim_ascii_start();
        match content {
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [0xff, 0xd8, 0xff, ..] => Some(Self::Jpeg),
            // This is XML in UTF-16, in either byte order.
            [0xff, 0xfe, b'<', 0, ..] | [0xfe, 0xff, 0, b'<', ..] | [0, b'<', 0, b'?', ..] => Some(Self::Xml),
            _ if text.starts_with(b"<") => Some(Self::Xml),
            // A reply in JSON may quote the mark of a PDF.
            _ if text.starts_with(b"{") => None,
            // Printers and mail programs put bytes before that mark, and PDF readers skip them.
            _ => text.windows(5).take(MAX_BYTES_BEFORE_PDF).any(|bytes| bytes == b"%PDF-").then_some(Self::Pdf),
        }
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Self::Pdf => "application/pdf",
            Self::Png => "image/png",
            Self::Jpeg => "image/jpeg",
            Self::Xml => "application/xml",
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
}

#[derive(Clone, Hash)]
pub struct TypedFile {
    pub r#type: FileType,
    pub content: Vec<u8>,
}

impl TypedFile {
    pub fn from_content(content: Vec<u8>) -> Option<Self> {
        Some(Self { r#type: FileType::of(&content)?, content })
    }
}

impl std::fmt::Debug for TypedFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} bytes of {:?}", self.content.len(), self.r#type)
    }
}

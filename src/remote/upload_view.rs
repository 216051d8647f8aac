//! What the upload page says about each file.

use askama::Template;

use super::file_store::StoredFile;
use super::findings::{Content, Entry};
use crate::books::Day;
use crate::language::say;
use crate::pages::PageContext;
use crate::sync::lock;

#[derive(Template)]
#[template(path = "remote/upload.html", config = "src/pages/askama.toml")]
pub struct UploadView<'a> {
    pub page_context: PageContext,
    pub company: &'a str,
    pub link: &'a str,
    pub files: Vec<StoredFile>,
    pub received: usize,
    /// Each problem is a file's name and what is wrong with that file.
    pub problems: Vec<(String, String)>,
}

impl UploadView<'_> {
    fn size_and_time(&self, file: &StoredFile) -> String {
        let language = self.page_context.language;
        let size = language.number(file.content.len().div_ceil(1024).into());
        let time = Day::berlin_time(file.stored).strftime("%H:%M").to_string();
        say!(language, "{size} KB, received at {time} German time", "{size} KB, erhalten um {time} Uhr")
    }

    /// Each remark comes with the name of its style.
    fn remarks(&self, file: &StoredFile) -> Vec<(&'static str, String)> {
        let (language, findings) = (self.page_context.language, lock(&file.findings));
        let on_content = match findings.content {
            None => return vec![("plain", say!(language, "Not checked yet.", "Noch nicht geprüft."))],
            Some(Content::Readable(_)) => None,
            Some(Content::Damaged) => Some(say!(
                language,
                "This file cannot be opened: it is damaged, needs a password or is too big a picture.",
                "Diese Datei lässt sich nicht öffnen: Sie ist beschädigt, braucht ein Passwort oder ist ein zu großes \
                 Bild."
            )),
            Some(Content::BadInvoice) => Some(say!(
                language,
                "Its XML is damaged, or is no e-invoice.",
                "Das XML darin ist beschädigt oder keine E-Rechnung."
            )),
        };
        let on_entry = match &findings.entry {
            Some(Entry::NotFound) => None,
            Some(Entry::AsVoucher(number)) => Some((
                "wait",
                say!(
                    language,
                    "It seems to be in sevDesk already, as voucher “{number}”.",
                    "Anscheinend schon in sevDesk erfasst, als Beleg „{number}“."
                ),
            )),
            None => {
                Some(("plain", say!(language, "Not compared with sevDesk yet.", "Noch nicht mit sevDesk abgeglichen.")))
            }
        };
        on_content.map(|remark| ("bad", remark)).into_iter().chain(on_entry).collect()
    }

    fn has_unchecked_files(&self) -> bool {
        self.files.iter().any(|file| lock(&file.findings).entry.is_none())
    }
}

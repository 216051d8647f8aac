//! Reading receipt files and e-invoices.

mod einvoices;
mod folders;
mod hostile;
mod pdf;
mod published;
mod saved_differently;

use std::fs;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::GrayImage;
use serde_json::{Value, json};

use crate::support::{Reply, Server, Setup, Sevdesk};

pub use pdf::{Pdf, stream};

/// The same invented invoice in both syntaxes.
pub const UBL: &str = include_str!("invoice.ubl.xml");
pub const CII: &str = include_str!("invoice.cii.xml");

/// A server with one receipt folder.
struct Shoebox {
    server: Server,
    folder: PathBuf,
}

impl Shoebox {
    fn new() -> Self {
        let setup = Setup::new(&Sevdesk::empty());
        let folder = setup.path("Belege für März");
        fs::create_dir(&folder).expect("a folder");
        Self { server: setup.set("FILE_DIRS", folder.display()).start(), folder }
    }

    fn put(&self, name: &str, content: impl AsRef<[u8]>) -> Value {
        let path = self.folder.join(name);
        fs::create_dir_all(path.parent().expect("a parent")).expect("a folder");
        fs::write(path, content).expect("a file");
        json!({"file": name})
    }

    #[track_caller]
    fn parse(&mut self, content: impl AsRef<[u8]>) -> Reply {
        let file = self.put("receipt", content);
        self.server.call("einvoice_parse", &file)
    }

    #[track_caller]
    fn read(&mut self, content: impl AsRef<[u8]>) -> Reply {
        let file = self.put("receipt", content);
        self.server.call("receipt_read", &file)
    }
}

#[track_caller]
fn look_at(server: &mut Server, arguments: &Value) -> (Value, GrayImage) {
    let call = server.begin("receipt_read", arguments);
    let result = server.result(call);
    let body = Reply::of(&result).ok();
    let bytes = BASE64_STANDARD.decode(result["content"][1]["data"].as_str().expect("an image")).expect("base64");
    assert_eq!(result["content"][1]["mimeType"], image::guess_format(&bytes).expect("a format").to_mime_type());
    (body, image::load_from_memory(&bytes).expect("a readable image").into_luma8())
}

fn ink(page: &GrayImage) -> usize {
    page.iter().filter(|brightness| **brightness < 128).count()
}

/// A test whose edit finds nothing to change would prove nothing.
#[track_caller]
pub fn edited(xml: &str, from: &str, to: &str) -> String {
    assert!(xml.contains(from), "no {from}");
    xml.replace(from, to)
}

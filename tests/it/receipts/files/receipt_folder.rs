//! A server with a receipt folder, for tests that read files from it.

use std::fs;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use image::GrayImage;
use serde_json::{Value, json};

use crate::support::{Reply, Server, Setup, Sevdesk};

/// A receipt folder, and a server that may read it.
pub struct ReceiptFolder {
    pub server: Server,
    pub path: PathBuf,
}

impl ReceiptFolder {
    pub fn new() -> Self {
        let setup = Setup::new(&Sevdesk::empty());
        let path = setup.path("Belege für März");
        fs::create_dir(&path).expect("a folder");
        Self { server: setup.set("FILE_DIRS", path.display()).start(), path }
    }

    pub fn put(&self, name: &str, content: impl AsRef<[u8]>) -> Value {
        let path = self.path.join(name);
        fs::create_dir_all(path.parent().expect("a parent")).expect("a folder");
        fs::write(path, content).expect("a file");
        json!({"file": name})
    }

    #[track_caller]
    pub fn parse(&mut self, content: impl AsRef<[u8]>) -> Reply {
        let file = self.put("receipt", content);
        self.server.call("einvoice_parse", &file)
    }

    #[track_caller]
    pub fn read(&mut self, content: impl AsRef<[u8]>) -> Reply {
        let file = self.put("receipt", content);
        self.server.call("receipt_read", &file)
    }
}

#[track_caller]
pub fn read_as_picture(server: &mut Server, arguments: &Value) -> (Value, GrayImage) {
    let call = server.begin("receipt_read", arguments);
    let result = server.result(call);
    let body = Reply::from_result(&result).ok();
    let bytes = BASE64_STANDARD.decode(result["content"][1]["data"].as_str().expect("an image")).expect("base64");
    assert_eq!(result["content"][1]["mimeType"], image::guess_format(&bytes).expect("a format").to_mime_type());
    (body, image::load_from_memory(&bytes).expect("a readable image").into_luma8())
}

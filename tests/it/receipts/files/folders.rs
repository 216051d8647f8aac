//! Which paths lead to a receipt, and which do not.

use std::fs;

use serde_json::json;

use super::receipt_folder::{ReceiptFolder, read_as_picture};
use crate::support::einvoices::{UBL, edited};
use crate::support::images::dark_pixels;
use crate::support::pdf::Pdf;
use crate::support::{Setup, Sevdesk};

#[test]
fn reading_is_offered_only_with_a_receipt_folder() {
    let mut without = Setup::new(&Sevdesk::empty()).start();
    let mut folder = ReceiptFolder::new();
    fs::remove_dir(&folder.path).expect("an empty folder");
    for tool in ["receipt_read", "einvoice_parse"] {
        assert!(!without.tool_names().contains(&tool.to_owned()));
        without.call(tool, &json!({"file": "a.pdf"})).error("forbidden", "SEVDESK_FILE_DIRS");
        assert!(folder.server.tool_names().contains(&tool.to_owned()));
        folder.server.call(tool, &json!({"file": "a.pdf"})).error("not_found", "still exists");
    }
}

#[test]
fn a_file_is_found_however_its_name_is_typed() {
    let mut folder = ReceiptFolder::new();
    folder.put("Bu\u{308}ro/Rechnung 1.XML", UBL);
    let absolute = format!("{}/Büro/Rechnung 1.XML", folder.path.display());
    let decomposed = absolute.replace('ü', "u\u{308}").replace('ä', "a\u{308}");
    for typed in
        ["Büro/Rechnung 1.XML", " ./büro/rechnung 1.xml\n", "Büro/../Büro/Rechnung 1.XML", &absolute, &decomposed]
    {
        assert_eq!(folder.server.call("einvoice_parse", &json!({"file": typed})).ok()["number"], "R-77", "{typed}");
    }
    for (typed, kind, words) in [
        ("Büro/Rechnung 2.XML", "not_found", "no such file"),
        ("Büro/Rechnung 1.XML/a", "not_found", "no such file"),
        ("Büro", "validation", "is a folder"),
        (".", "validation", "is a folder"),
        (" ", "validation", "`file`"),
    ] {
        folder.server.call("einvoice_parse", &json!({"file": typed})).error(kind, words);
    }
}

#[test]
fn the_content_decides_the_type() {
    let mut folder = ReceiptFolder::new();
    for name in ["SCAN.PDF", "scan.jpg"] {
        let file = folder.put(name, Pdf::plain().bytes());
        let (body, page) = read_as_picture(&mut folder.server, &file);
        assert_eq!(body, json!({"file": name, "format": "pdf", "page": 1, "pages": 1, "text": "Rechnung"}));
        assert!(dark_pixels(&page) > 1000);
    }
    folder.server.call("receipt_read", &json!({"file": "SCAN.PDF", "page": 2})).error("validation", "last one is 1");
    let secret = folder.put("key.pdf", "-----BEGIN PRIVATE KEY-----");
    folder.server.call("receipt_read", &secret).error("validation", "not a PDF, PNG, JPEG or XML");
}

#[test]
fn a_name_in_two_folders_needs_its_full_path() {
    let setup = Setup::new(&Sevdesk::empty());
    let folders = ["one", "two"].map(|name| setup.path(name));
    for (folder, number) in folders.iter().zip(["R-1", "R-2"]) {
        fs::create_dir(folder).expect("a folder");
        for name in ["a.xml", &format!("{number}.xml")] {
            fs::write(folder.join(name), edited(UBL, "R-77", number)).expect("a file");
        }
    }
    let mut server = setup.set("FILE_DIRS", std::env::join_paths(&folders).expect("a list").display()).start();
    server.call("einvoice_parse", &json!({"file": "a.xml"})).error("validation", "full path");
    assert_eq!(server.call("einvoice_parse", &json!({"file": folders[1].join("a.xml")})).ok()["number"], "R-2");
    assert_eq!(
        server.call("einvoice_parse", &json!({"file": "R-2.xml"})).ok()["file"],
        json!(folders[1].join("R-2.xml"))
    );
}

#[test]
fn no_path_leaves_the_folder_or_tells_what_is_outside() {
    let mut folder = ReceiptFolder::new();
    folder.put("inner/a.xml", UBL);
    let root = folder.path.display().to_string();
    for name in ["private.xml", "Belege für März 2/private.xml"] {
        folder.put(&format!("../{name}"), UBL);
    }
    let beside = folder.path.with_file_name("private.xml").display().to_string();
    for typed in [
        "../private.xml",
        "../missing.xml",
        "inner/../../private.xml",
        &beside,
        &format!("{root}/../private.xml"),
        &format!("{root} 2/private.xml"),
    ] {
        folder.server.call("einvoice_parse", &json!({"file": typed})).error("forbidden", "inside a receipt folder");
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_within_the_folder() {
    let mut folder = ReceiptFolder::new();
    folder.put("a.xml", UBL);
    folder.put("../private.xml", UBL);
    let root = folder.path.clone();
    for (link, target) in [
        ("near.xml", "a.xml".into()),
        ("far.xml", root.join("a.xml")),
        ("out.xml", "../private.xml".into()),
        ("dangling.xml", "../missing.xml".into()),
        ("loop.xml", "loop.xml".into()),
        ("up", root.join("..")),
    ] {
        std::os::unix::fs::symlink::<std::path::PathBuf, _>(target, root.join(link)).expect("a link");
    }
    for typed in ["near.xml", "far.xml"] {
        assert_eq!(folder.server.call("einvoice_parse", &json!({"file": typed})).ok()["file"], "a.xml");
    }
    for typed in ["out.xml", "dangling.xml", "loop.xml", "up/private.xml", "up/missing.xml"] {
        folder.server.call("einvoice_parse", &json!({"file": typed})).error("forbidden", "inside a receipt folder");
    }
}

#[cfg(unix)]
#[test]
fn a_named_pipe_is_refused_without_waiting_for_a_writer() {
    let mut folder = ReceiptFolder::new();
    let made = std::process::Command::new("mkfifo").arg(folder.path.join("pipe.pdf")).status();
    assert!(made.expect("mkfifo").success());
    for tool in ["receipt_read", "einvoice_parse"] {
        folder.server.call(tool, &json!({"file": "pipe.pdf"})).error("validation", "named pipe");
    }
}

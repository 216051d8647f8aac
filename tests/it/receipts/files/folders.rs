//! Which paths lead to a receipt, and which do not.

use std::fs;

use serde_json::json;

use super::pdf::Pdf;
use super::{Shoebox, UBL, edited, ink, look_at};
use crate::support::{Setup, Sevdesk};

#[test]
fn reading_is_offered_only_with_a_receipt_folder() {
    let mut without = Setup::new(&Sevdesk::empty()).start();
    let mut shoebox = Shoebox::new();
    fs::remove_dir(&shoebox.folder).expect("an empty folder");
    for tool in ["receipt_read", "einvoice_parse"] {
        assert!(!without.tool_names().contains(&tool.to_owned()));
        without.call(tool, &json!({"file": "a.pdf"})).error("forbidden", "SEVDESK_FILE_DIRS");
        assert!(shoebox.server.tool_names().contains(&tool.to_owned()));
        shoebox.server.call(tool, &json!({"file": "a.pdf"})).error("not_found", "still exists");
    }
}

#[test]
fn a_file_is_found_however_its_name_is_typed() {
    let mut shoebox = Shoebox::new();
    shoebox.put("Bu\u{308}ro/Rechnung 1.XML", UBL);
    let absolute = format!("{}/Büro/Rechnung 1.XML", shoebox.folder.display());
    let decomposed = absolute.replace('ü', "u\u{308}").replace('ä', "a\u{308}");
    for typed in
        ["Büro/Rechnung 1.XML", " ./büro/rechnung 1.xml\n", "Büro/../Büro/Rechnung 1.XML", &absolute, &decomposed]
    {
        assert_eq!(shoebox.server.call("einvoice_parse", &json!({"file": typed})).ok()["number"], "R-77", "{typed}");
    }
    for (typed, kind, words) in [
        ("Büro/Rechnung 2.XML", "not_found", "no such file"),
        ("Büro/Rechnung 1.XML/a", "not_found", "no such file"),
        ("Büro", "validation", "is a folder"),
        (".", "validation", "is a folder"),
        (" ", "validation", "`file`"),
    ] {
        shoebox.server.call("einvoice_parse", &json!({"file": typed})).error(kind, words);
    }
}

#[test]
fn the_content_decides_the_type() {
    let mut shoebox = Shoebox::new();
    for name in ["SCAN.PDF", "scan.jpg"] {
        let file = shoebox.put(name, Pdf::plain().bytes());
        let (body, page) = look_at(&mut shoebox.server, &file);
        assert_eq!(body, json!({"file": name, "format": "pdf", "page": 1, "pages": 1}));
        assert!(ink(&page) > 1000);
    }
    shoebox.server.call("receipt_read", &json!({"file": "SCAN.PDF", "page": 2})).error("validation", "last one is 1");
    let secret = shoebox.put("key.pdf", "-----BEGIN PRIVATE KEY-----");
    shoebox.server.call("receipt_read", &secret).error("validation", "not a PDF, PNG, JPEG or XML");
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
    let mut shoebox = Shoebox::new();
    shoebox.put("inner/a.xml", UBL);
    let folder = shoebox.folder.display().to_string();
    for name in ["private.xml", "Belege für März 2/private.xml"] {
        shoebox.put(&format!("../{name}"), UBL);
    }
    let beside = shoebox.folder.with_file_name("private.xml").display().to_string();
    for typed in [
        "../private.xml",
        "../missing.xml",
        "inner/../../private.xml",
        &beside,
        &format!("{folder}/../private.xml"),
        &format!("{folder} 2/private.xml"),
    ] {
        shoebox.server.call("einvoice_parse", &json!({"file": typed})).error("forbidden", "inside a receipt folder");
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_within_the_folder() {
    let mut shoebox = Shoebox::new();
    shoebox.put("a.xml", UBL);
    shoebox.put("../private.xml", UBL);
    let folder = shoebox.folder.clone();
    for (link, target) in [
        ("near.xml", "a.xml".into()),
        ("far.xml", folder.join("a.xml")),
        ("out.xml", "../private.xml".into()),
        ("dangling.xml", "../missing.xml".into()),
        ("loop.xml", "loop.xml".into()),
        ("up", folder.join("..")),
    ] {
        std::os::unix::fs::symlink::<std::path::PathBuf, _>(target, folder.join(link)).expect("a link");
    }
    for typed in ["near.xml", "far.xml"] {
        assert_eq!(shoebox.server.call("einvoice_parse", &json!({"file": typed})).ok()["file"], "a.xml");
    }
    for typed in ["out.xml", "dangling.xml", "loop.xml", "up/private.xml", "up/missing.xml"] {
        shoebox.server.call("einvoice_parse", &json!({"file": typed})).error("forbidden", "inside a receipt folder");
    }
}

#[cfg(unix)]
#[test]
fn a_named_pipe_is_refused_without_waiting_for_a_writer() {
    let mut shoebox = Shoebox::new();
    let made = std::process::Command::new("mkfifo").arg(shoebox.folder.join("pipe.pdf")).status();
    assert!(made.expect("mkfifo").success());
    for tool in ["receipt_read", "einvoice_parse"] {
        shoebox.server.call(tool, &json!({"file": "pipe.pdf"})).error("validation", "named pipe");
    }
}

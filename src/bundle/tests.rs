//! Packs made-up executables, which are only headers, and reads the result back.

use std::io::Cursor;

use serde_json::{Value, json};
use zip::ZipArchive;

use super::archive::PackError;
use super::executable::BadExecutable;
use super::layout::LAUNCHER;
use super::*;
use crate::digest::sha256_hex;

const ELF_X64: u16 = 0x3e;
const ELF_ARM64: u16 = 0xb7;
const PE_X64: u16 = 0x8664;
const PE_PROGRAM: u16 = 0x0022;
const MACH_X64: u32 = 0x0100_0007;
const MACH_ARM64: u32 = 0x0100_000c;

fn file_with(fields: &[(usize, &[u8])]) -> Vec<u8> {
    let mut file = vec![0; 128];
    for (offset, bytes) in fields {
        file[*offset..][..bytes.len()].copy_from_slice(bytes);
    }
    file
}

fn elf(cpu: u16) -> Vec<u8> {
    file_with(&[(0, b"\x7fELF\x02\x01"), (16, &[3]), (18, &cpu.to_le_bytes())])
}

fn pe(cpu: u16, flags: u16) -> Vec<u8> {
    file_with(&[(0, b"MZ"), (0x3c, &[64]), (64, b"PE"), (68, &cpu.to_le_bytes()), (86, &flags.to_le_bytes())])
}

fn mach_o(cpu: u32) -> Vec<u8> {
    file_with(&[(0, b"\xcf\xfa\xed\xfe"), (4, &cpu.to_le_bytes()), (12, &[2])])
}

fn universal() -> Vec<u8> {
    let table =
        file_with(&[(0, b"\xca\xfe\xba\xbe\0\0\0\x02"), (16, &128u32.to_be_bytes()), (36, &256u32.to_be_bytes())]);
    [table, mach_o(MACH_X64), mach_o(MACH_ARM64)].concat()
}

pub(super) fn every_system() -> Vec<Vec<u8>> {
    vec![elf(ELF_X64), elf(ELF_ARM64), pe(PE_X64, PE_PROGRAM), universal()]
}

pub(super) fn pack_files(files: Vec<Vec<u8>>) -> Result<Vec<u8>, PackError> {
    let identify = |file| Executable::identify(file).expect("a valid header");
    pack(&files.into_iter().map(identify).collect::<Vec<_>>(), Some(b"notices"))
}

fn packed(files: Vec<Vec<u8>>) -> ZipArchive<Cursor<Vec<u8>>> {
    ZipArchive::new(Cursor::new(pack_files(files).expect("it packs"))).expect("a valid zip")
}

fn manifest_of(zip: &mut ZipArchive<Cursor<Vec<u8>>>) -> Value {
    serde_json::from_reader(zip.by_name("manifest.json").expect("a manifest")).expect("valid JSON")
}

#[test]
fn headers_tell_system_and_processor() {
    let cases = [
        (elf(ELF_X64), Ok("Linux (x86_64)")),
        (elf(ELF_ARM64), Ok("Linux (aarch64)")),
        (pe(PE_X64, PE_PROGRAM), Ok("Windows (x86_64)")),
        (mach_o(MACH_ARM64), Ok("macOS (aarch64)")),
        (universal(), Ok("macOS (x86_64, aarch64)")),
        (elf(0xf3), Err(BadExecutable::OtherCpu(Platform::Linux))),
        (pe(0x014c, PE_PROGRAM), Err(BadExecutable::OtherCpu(Platform::Windows))),
        (pe(PE_X64, PE_PROGRAM | 0x2000), Err(BadExecutable::NotAnExecutable)),
        (file_with(&[(0, b"\xca\xfe\xba\xbe\0\0\0\x3d")]), Err(BadExecutable::NotAnExecutable)),
        (b"#!/bin/sh\n".to_vec(), Err(BadExecutable::NotAnExecutable)),
    ];
    for (file, expected) in cases {
        let found = Executable::identify(file).map(|executable| executable.to_string());
        assert_eq!(found, expected.map(str::to_owned));
    }
}

#[test]
fn a_cut_off_header_is_refused() {
    for file in every_system() {
        for length in 0..20 {
            assert_eq!(Executable::identify(file[..length].to_vec()).err(), Some(BadExecutable::NotAnExecutable));
        }
    }
}

#[test]
fn the_running_program_is_recognised() {
    let file = std::env::current_exe().and_then(std::fs::read).expect("the test program is readable");
    let platform = Executable::identify(file).expect("an executable").platform();
    assert_eq!(Ok(platform), std::env::consts::OS.parse());
}

#[test]
fn order_and_time_do_not_change_the_bytes() {
    let reversed = every_system().into_iter().rev().collect();
    assert!(pack_files(every_system()).expect("it packs") == pack_files(reversed).expect("it packs"));
    let mut zip = packed(every_system());
    assert_eq!(zip.by_index(0).expect("an entry").last_modified(), Some(zip::DateTime::DEFAULT));
}

#[test]
fn programs_are_executable_and_nothing_else_is() {
    let mut zip = packed(every_system());
    let mode_of = |zip: &mut ZipArchive<_>, path| zip.by_name(path).expect(path).unix_mode();
    for path in [
        "server/launch.sh",
        "server/darwin/sevdesk-mcp",
        "server/linux-aarch64/sevdesk-mcp",
        "server/linux-x86_64/sevdesk-mcp",
        "server/win32/sevdesk-mcp.exe",
    ] {
        assert_eq!(mode_of(&mut zip, path), Some(0o100_755), "{path}");
    }
    for path in ["manifest.json", "LICENSE", "icons/icon-512.png"] {
        assert_eq!(mode_of(&mut zip, path), Some(0o100_644), "{path}");
    }
}

#[test]
fn the_manifest_names_only_platforms_and_files_that_are_inside() {
    let cases = [
        (vec![elf(ELF_X64)], json!(["linux"]), "/bin/sh"),
        (vec![universal()], json!(["darwin"]), "/bin/sh"),
        (vec![pe(PE_X64, PE_PROGRAM)], json!(["win32"]), "${__dirname}/server/win32/sevdesk-mcp.exe"),
        (every_system(), json!(["darwin", "win32", "linux"]), "/bin/sh"),
    ];
    for (files, platforms, command) in cases {
        let mut zip = packed(files);
        let manifest = manifest_of(&mut zip);
        assert_eq!(manifest["compatibility"]["platforms"], platforms);
        assert_eq!(manifest["server"]["mcp_config"]["command"], command);
        let icons = manifest["icons"].as_array().expect("a list").iter().map(|icon| &icon["src"]);
        for path in icons.chain([&manifest["icon"], &manifest["server"]["entry_point"]]) {
            assert!(zip.by_name(path.as_str().expect("a path")).is_ok(), "{path} is missing for {platforms}");
        }
    }
}

#[test]
fn checksums_and_notices_are_inside() {
    let (linux, windows) = (elf(ELF_X64), pe(PE_X64, PE_PROGRAM));
    let mut zip = packed(vec![windows.clone(), linux.clone()]);
    let mut text_of = |path| std::io::read_to_string(zip.by_name(path).expect(path)).expect("text");
    let (linux, windows) = (sha256_hex(linux), sha256_hex(windows));
    assert_eq!(
        text_of("SHA256SUMS"),
        format!("{linux}  server/linux-x86_64/sevdesk-mcp\n{windows}  server/win32/sevdesk-mcp.exe\n")
    );
    assert_eq!(text_of("THIRD-PARTY-NOTICES.txt"), "notices");
}

#[test]
fn the_german_texts_are_where_the_manifest_says() {
    let mut zip = packed(every_system());
    let path =
        manifest_of(&mut zip)["localization"]["resources"].as_str().expect("a path").replace("${locale}", "de-DE");
    let german: Value = serde_json::from_reader(zip.by_name(&path).expect("the German file")).expect("valid JSON");
    let description = german["description"].as_str().expect("a description");
    assert!(description.contains("Buchhaltung") && !description.contains("books"), "{description}");
}

#[test]
fn no_executable_or_two_for_one_path_are_refused() {
    assert!(matches!(pack_files(vec![]), Err(PackError::NoExecutable)));
    assert!(matches!(pack_files(vec![mach_o(MACH_X64), mach_o(MACH_ARM64)]), Err(PackError::SamePath(_))));
}

#[test]
fn the_launcher_has_unix_line_ends() {
    // A checkout that converts line ends would give a launcher that no shell can run.
    assert!(!LAUNCHER.contains(&b'\r'));
}

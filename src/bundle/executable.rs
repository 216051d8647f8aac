//! Tells from a file's header which system and processor it runs on.
//!
//! The host checks none of this, so a mix-up would only show on a user's machine.

use std::fmt;

use super::platform::{Cpu, Platform};

pub(super) const WINDOWS_PATH: &str = "server/win32/sevdesk-mcp.exe";

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadExecutable {
    #[error("it is not an executable for Linux, Windows or macOS")]
    NotAnExecutable,
    #[error("it is a {0} executable for a processor other than x86_64 or aarch64")]
    OtherCpu(Platform),
}

pub struct Executable {
    platform: Platform,
    /// There is at least one processor, and only a universal macOS file has more.
    cpus: Vec<Cpu>,
    content: Vec<u8>,
}

impl Executable {
    pub fn identify(content: Vec<u8>) -> Result<Self, BadExecutable> {
        let (platform, cpus) = match content.first_chunk() {
            Some(b"\x7fELF") => (Platform::Linux, elf_cpus(&content)),
            Some([b'M', b'Z', ..]) => (Platform::Windows, pe_cpus(&content)),
            Some(&MACH_O_MAGIC) => (Platform::MacOs, mach_o_cpus(&content)),
            Some(b"\xca\xfe\xba\xbe") => (Platform::MacOs, universal_cpus(&content)),
            _ => return Err(BadExecutable::NotAnExecutable),
        };
        let cpus = cpus.ok_or(BadExecutable::NotAnExecutable)?;
        if cpus.is_empty() {
            return Err(BadExecutable::OtherCpu(platform));
        }
        Ok(Self { platform, cpus, content })
    }

    pub fn platform(&self) -> Platform {
        self.platform
    }

    pub(super) fn content(&self) -> &[u8] {
        &self.content
    }

    /// Its place in the bundle, where `launch.sh` or the manifest looks for it.
    pub(super) fn path(&self) -> String {
        match self.platform {
            Platform::MacOs => "server/darwin/sevdesk-mcp".to_owned(),
            Platform::Windows => WINDOWS_PATH.to_owned(),
            Platform::Linux => format!("server/linux-{}/sevdesk-mcp", self.cpus[0].name()),
        }
    }
}

impl fmt::Display for Executable {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cpus: Vec<_> = self.cpus.iter().map(|cpu| cpu.name()).collect();
        write!(out, "{} ({})", self.platform, cpus.join(", "))
    }
}

// Each function below reads one file format. It returns those of the file's processors that we support, or `None` if
// the file is not an executable.

fn elf_cpus(file: &[u8]) -> Option<Vec<Cpu>> {
    const SYSTEM_V: u8 = 0;
    const GNU: u8 = 3;
    const FIXED_ADDRESS: u16 = 2;
    const POSITION_INDEPENDENT: u16 = 3;

    let [system] = bytes_at(file, 7)?;
    let kind = u16::from_le_bytes(bytes_at(file, 16)?);
    let cpus = match u16::from_le_bytes(bytes_at(file, 18)?) {
        0x3e => vec![Cpu::X64],
        0xb7 => vec![Cpu::Arm64],
        _ => vec![],
    };
    let is_program = matches!(kind, FIXED_ADDRESS | POSITION_INDEPENDENT);
    (is_program && matches!(system, SYSTEM_V | GNU)).then_some(cpus)
}

fn pe_cpus(file: &[u8]) -> Option<Vec<Cpu>> {
    const RUNNABLE: u16 = 0x0002;
    const LIBRARY: u16 = 0x2000;

    let header = tail(file, u32::from_le_bytes(bytes_at(file, 0x3c)?))?;
    let cpus = match u16::from_le_bytes(bytes_at(header, 4)?) {
        0x8664 => vec![Cpu::X64],
        0xaa64 => vec![Cpu::Arm64],
        _ => vec![],
    };
    let flags = u16::from_le_bytes(bytes_at(header, 22)?);
    (header.starts_with(b"PE\0\0") && flags & (RUNNABLE | LIBRARY) == RUNNABLE).then_some(cpus)
}

const MACH_O_MAGIC: [u8; 4] = *b"\xcf\xfa\xed\xfe";

fn mach_o_cpus(file: &[u8]) -> Option<Vec<Cpu>> {
    const PROGRAM: u32 = 2;

    let cpus = match u32::from_le_bytes(bytes_at(file, 4)?) {
        0x0100_0007 => vec![Cpu::X64],
        0x0100_000c => vec![Cpu::Arm64],
        _ => vec![],
    };
    let kind = u32::from_le_bytes(bytes_at(file, 12)?);
    (file.starts_with(&MACH_O_MAGIC) && kind == PROGRAM).then_some(cpus)
}

/// Java class files begin with the same four bytes, so every slice is checked too.
fn universal_cpus(file: &[u8]) -> Option<Vec<Cpu>> {
    const SLICE_RECORD_BYTES: usize = 20;

    let slices = u32::from_be_bytes(bytes_at(file, 4)?);
    let mut records = file.get(8..)?.chunks_exact(SLICE_RECORD_BYTES);
    let mut cpus = Vec::new();
    for _ in 0..slices {
        let offset = u32::from_be_bytes(bytes_at(records.next()?, 8)?);
        cpus.extend(mach_o_cpus(tail(file, offset)?)?);
    }
    (slices > 0).then_some(cpus)
}

fn bytes_at<const N: usize>(file: &[u8], offset: usize) -> Option<[u8; N]> {
    file.get(offset..)?.first_chunk().copied()
}

fn tail(file: &[u8], offset: u32) -> Option<&[u8]> {
    file.get(usize::try_from(offset).ok()?..)
}

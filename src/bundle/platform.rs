//! The systems and processors that a bundle can serve.

use std::fmt;
use std::str::FromStr;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Platform {
    MacOs,
    Windows,
    Linux,
}

impl Platform {
    pub(super) const ALL: [Self; 3] = [Self::MacOs, Self::Windows, Self::Linux];

    /// The host's name for it, which is Node's `process.platform`.
    pub fn key(self) -> &'static str {
        match self {
            Self::MacOs => "darwin",
            Self::Windows => "win32",
            Self::Linux => "linux",
        }
    }

    pub(super) fn uses_launcher(self) -> bool {
        self != Self::Windows
    }
}

impl FromStr for Platform {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.to_ascii_lowercase().as_str() {
            "darwin" | "macos" => Ok(Self::MacOs),
            "win32" | "windows" => Ok(Self::Windows),
            "linux" => Ok(Self::Linux),
            _ => Err(format!("`{name}` is not a platform; use linux, win32 or darwin")),
        }
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::MacOs => "macOS",
            Self::Windows => "Windows",
            Self::Linux => "Linux",
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Cpu {
    X64,
    Arm64,
}

impl Cpu {
    /// The name that `uname -m` prints on Linux, by which the launcher picks the executable.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::X64 => "x86_64",
            Self::Arm64 => "aarch64",
        }
    }
}

//! The `bundle pack` command, which builds a bundle from executables.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, ensure};

use super::files;
use crate::bundle::{self, Executable, Platform};

#[derive(Debug, Clone)]
pub struct BinaryArgument {
    platform: Platform,
    file: PathBuf,
}

impl FromStr for BinaryArgument {
    type Err = String;

    fn from_str(argument: &str) -> Result<Self, String> {
        let (platform, file) =
            argument.split_once('=').ok_or("write it as PLATFORM=FILE, such as win32=sevdesk-mcp.exe")?;
        Ok(Self { platform: platform.parse()?, file: file.into() })
    }
}

pub fn run(binaries: &[BinaryArgument], notices_file: Option<&Path>, out: &Path) -> Result<()> {
    let executables = if binaries.is_empty() {
        let running = std::env::current_exe().context("cannot find this program's file; name it with --binary")?;
        vec![read_executable(&running)?]
    } else {
        binaries.iter().map(read_for_platform).collect::<Result<_>>()?
    };
    let notices = notices_file.map(files::read).transpose()?;
    let bytes = bundle::pack(&executables, notices.as_deref())?;
    let inputs: Vec<&Path> = binaries.iter().map(|binary| binary.file.as_path()).chain(notices_file).collect();
    files::write(out, &bytes, &inputs)?;

    let systems: Vec<String> = executables.iter().map(Executable::to_string).collect();
    println!("Packed {} for {}.", out.display(), systems.join(", "));
    println!("{}", files::summary(&bytes));
    Ok(())
}

fn read_for_platform(BinaryArgument { platform, file }: &BinaryArgument) -> Result<Executable> {
    let executable = read_executable(file)?;
    ensure!(executable.platform() == *platform, "{} is for {executable}, not for {platform}", file.display());
    Ok(executable)
}

fn read_executable(file: &Path) -> Result<Executable> {
    Executable::identify(files::read(file)?).with_context(|| format!("cannot pack {}", file.display()))
}

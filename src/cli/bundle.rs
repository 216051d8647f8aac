//! `sevdesk-mcp bundle …`

use std::fs;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, ensure};

use crate::bundle::{self, Executable, Platform};
use crate::digest::sha256_hex;

#[derive(Debug, clap::Subcommand)]
pub enum BundleCommand {
    /// Build the .mcpb file that Claude Desktop installs
    Pack {
        /// An executable to pack, for linux, win32 or darwin; may be repeated [default: this program]
        #[arg(long = "binary", value_name = "PLATFORM=FILE")]
        binaries: Vec<Binary>,
        /// The licences of the libraries inside, stored as THIRD-PARTY-NOTICES.txt
        #[arg(long, value_name = "FILE")]
        notices: Option<PathBuf>,
        /// Where to write the bundle
        #[arg(long, value_name = "FILE", default_value = "sevdesk-mcp.mcpb")]
        out: PathBuf,
    },
}

#[derive(Debug, Clone)]
pub struct Binary {
    platform: Platform,
    file: PathBuf,
}

impl FromStr for Binary {
    type Err = String;

    fn from_str(argument: &str) -> Result<Self, String> {
        let (platform, file) =
            argument.split_once('=').ok_or("write it as PLATFORM=FILE, such as win32=sevdesk-mcp.exe")?;
        Ok(Self { platform: platform.parse()?, file: file.into() })
    }
}

pub fn run(command: BundleCommand) -> Result<()> {
    match command {
        BundleCommand::Pack { binaries, notices, out } => pack(&binaries, notices.as_deref(), &out),
    }
}

fn pack(binaries: &[Binary], notices: Option<&Path>, out: &Path) -> Result<()> {
    let executables = if binaries.is_empty() {
        let running = std::env::current_exe().context("cannot find this program's file; name it with --binary")?;
        vec![read_executable(&running)?]
    } else {
        binaries.iter().map(read_for_platform).collect::<Result<_>>()?
    };
    let notices = notices.map(read).transpose()?;
    let bytes = bundle::pack(&executables, notices.as_deref())?;
    out.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(out, &bytes))
        .with_context(|| format!("cannot write {}", out.display()))?;

    let systems: Vec<String> = executables.iter().map(Executable::to_string).collect();
    println!("Packed {} for {}.", out.display(), systems.join(", "));
    println!("{} bytes, SHA-256 {}", bytes.len(), sha256_hex(&bytes));
    Ok(())
}

fn read_for_platform(Binary { platform, file }: &Binary) -> Result<Executable> {
    let executable = read_executable(file)?;
    ensure!(executable.platform() == *platform, "{} is for {executable}, not for {platform}", file.display());
    Ok(executable)
}

fn read_executable(file: &Path) -> Result<Executable> {
    Executable::identify(read(file)?).with_context(|| format!("cannot pack {}", file.display()))
}

fn read(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).with_context(|| format!("cannot read {}", file.display()))
}

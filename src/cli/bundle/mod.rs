//! The `bundle` commands, which pack, customize, sign, verify and inspect the extension file.

mod files;
mod pack;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use jiff::Timestamp;

use self::files::cannot;
use crate::bundle::signing::{self, Certificate, Fingerprint, Signer, SigningKey, Trust};
use crate::bundle::{self, BundleContents, EditionChanges};
use crate::guard::restrictions;

#[derive(Debug, clap::Subcommand)]
pub enum BundleCommand {
    /// Build the .mcpb file that Claude Desktop installs
    Pack {
        /// An executable to pack, for linux, win32 or darwin; may be repeated [default: this program]
        #[arg(long = "binary", value_name = "PLATFORM=FILE")]
        binaries: Vec<pack::BinaryArgument>,
        /// The licences of the libraries inside, stored as THIRD-PARTY-NOTICES.txt
        #[arg(long, value_name = "FILE")]
        notices: Option<PathBuf>,
        /// Where to write the bundle
        #[arg(long, value_name = "FILE", default_value = "sevdesk-mcp.mcpb")]
        out: PathBuf,
    },
    /// Make a company edition with restrictions, panel defaults, a support contact and a privacy policy
    Customize(Customize),
    /// Sign a bundle, replacing any signature that it has
    Sign(Sign),
    /// Check that a bundle is unchanged and signed by whom you expect
    Verify(Verify),
    /// Show what a bundle holds and would be allowed to do, without running it
    Inspect {
        /// The bundle
        file: PathBuf,
    },
}

#[derive(Debug, clap::Args)]
pub struct Customize {
    /// The bundle to start from
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Where to write the edition
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// A file of restrictions; it applies in addition to any that the bundle has
    #[arg(long, value_name = "FILE")]
    restrictions: Option<PathBuf>,
    /// A default of the settings panel, such as allow_write=true; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    defaults: Vec<String>,
    /// Whom users should ask for help, in one line; an empty text removes it
    #[arg(long, value_name = "TEXT")]
    support: Option<String>,
    /// The https link to your company's privacy policy; an empty text removes it
    #[arg(long, value_name = "URL")]
    privacy_policy: Option<String>,
}

#[derive(Debug, clap::Args)]
pub struct Sign {
    /// The bundle to sign
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Your certificate
    #[arg(long, value_name = "PEM")]
    cert: PathBuf,
    /// Its RSA private key, without a password
    #[arg(long, value_name = "PEM")]
    key: PathBuf,
    /// The intermediate certificates between yours and the root
    #[arg(long, value_name = "PEM")]
    chain: Option<PathBuf>,
    /// Where to write the signed bundle
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("signer").required(true))]
pub struct Verify {
    /// The bundle
    file: PathBuf,
    /// The signer's certificate, or that of an authority above it
    #[arg(long, value_name = "PEM", group = "signer")]
    trust: Option<PathBuf>,
    /// The SHA-256 fingerprint of the signer's certificate
    #[arg(long, value_name = "SHA256", group = "signer")]
    fingerprint: Option<Fingerprint>,
}

pub fn run(command: BundleCommand) -> Result<()> {
    match command {
        BundleCommand::Pack { binaries, notices, out } => pack::run(&binaries, notices.as_deref(), &out),
        BundleCommand::Customize(arguments) => customize(arguments),
        BundleCommand::Sign(arguments) => sign(arguments),
        BundleCommand::Verify(arguments) => verify(arguments),
        BundleCommand::Inspect { file } => inspect(&file),
    }
}

fn customize(Customize { input, out, restrictions, defaults, support, privacy_policy }: Customize) -> Result<()> {
    let read_rules = |file| restrictions::read_text(file).map_err(anyhow::Error::msg).with_context(cannot("use", file));
    let changes = EditionChanges {
        restrictions: restrictions.as_deref().map(read_rules).transpose()?,
        defaults,
        support,
        privacy_policy,
    };
    let contents = signing::open_untampered(&files::read(&input)?).with_context(cannot("customize", &input))?;
    let edition = bundle::customize(&contents, changes).with_context(cannot("customize", &input))?;
    let inputs: Vec<&Path> = restrictions.as_deref().into_iter().chain([input.as_path()]).collect();
    files::write(&out, &edition.file, &inputs)?;

    println!("Wrote {}. It is unsigned; `bundle sign` signs it.", out.display());
    if edition.has_inherited_restrictions {
        println!("The restrictions of {} still apply. To lift them, start from the original.", input.display());
    }
    println!("{}", files::summary(&edition.file));
    Ok(())
}

fn sign(Sign { input, cert, key, chain, out }: Sign) -> Result<()> {
    let signing_key = SigningKey::read(&files::read(&key)?).with_context(cannot("use", &key))?;
    let mut certificates = read_certificates(&cert)?;
    certificates.extend(chain.as_deref().map(read_certificates).transpose()?.unwrap_or_default());
    let now = Timestamp::now();
    let signer = Signer::new(signing_key, certificates, now).with_context(cannot("sign with", &cert))?;
    let file = files::read(&input)?;
    let contents = signing::open_untampered(&file).with_context(cannot("sign", &input))?;
    let signed = signing::sign(&file, &signer, now).with_context(cannot("sign", &input))?;
    let inputs: Vec<&Path> = chain.iter().chain([&input, &cert, &key]).map(PathBuf::as_path).collect();
    files::write(&out, &signed, &inputs)?;

    for deviation in bundle::deviations(&contents) {
        eprintln!("warning: {deviation}");
    }
    println!("Signed {}.", out.display());
    println!("{}", signer.certificate().describe().join("\n"));
    println!("{}", files::summary(&signed));
    Ok(())
}

fn verify(Verify { file, trust, fingerprint }: Verify) -> Result<()> {
    let trust = match trust {
        Some(trusted) => Trust::Certificates(read_certificates(&trusted)?),
        None => Trust::Fingerprint(fingerprint.context("name the signer with --trust or --fingerprint")?),
    };
    let signer =
        signing::verify(&files::read(&file)?, &trust, Timestamp::now()).with_context(cannot("trust", &file))?;
    println!("Valid: {} is unchanged since it was signed.", file.display());
    println!("{}", signer.describe().join("\n"));
    Ok(())
}

fn inspect(file: &Path) -> Result<()> {
    let bytes = files::read(file)?;
    let contents = BundleContents::open(&bytes).with_context(cannot("inspect", file))?;
    let report = bundle::inspect(&contents, &signing::describe(&bytes, Timestamp::now()));
    // Unlike `println!`, this does not panic when the report is piped into `head`.
    let text = format!("{}: {}\n{report}", file.display(), files::summary(&bytes));
    Ok(io::stdout().write_all(text.as_bytes())?)
}

fn read_certificates(file: &Path) -> Result<Vec<Certificate>> {
    Certificate::read_all(&files::read(file)?).with_context(cannot("use", file))
}

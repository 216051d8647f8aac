//! The code that runs inside the worker process: one job, within limits on memory and time.

use std::alloc::System;
use std::io::{self, Read, Write};
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};

use cap::Cap;
use serde_json::{Value, json};

use super::Job;
use crate::books::TypedFile;
use crate::einvoice;
use crate::error::Result;
use crate::files::{pdf_text, picture};

/// Every process uses this allocator, but only a worker lowers its limit.
#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// The stack is large because the objects of a PDF can be nested deeply.
const STACK_BYTES: usize = 16 << 20;

pub fn main(job: Job) -> ExitCode {
    if answer(job).is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn answer(job: Job) -> io::Result<()> {
    ALLOCATOR.set_limit(job.memory_mb() * 1_000_000).map_err(|()| io::ErrorKind::OutOfMemory)?;
    let mut content = Vec::new();
    io::stdin().read_to_end(&mut content)?;
    content.shrink_to_fit();
    let (sender, outcome) = mpsc::channel();
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || sender.send(work(job, content)))?;
    let outcome = match outcome.recv_timeout(job.time() * 2) {
        Ok(outcome) => outcome,
        // A panic drops the sender.
        Err(RecvTimeoutError::Disconnected) => Err(job.refusal("is damaged, or uses something that is not supported")),
        // A running server would have ended this process by now, so the server must be gone.
        Err(RecvTimeoutError::Timeout) => return Err(io::ErrorKind::TimedOut.into()),
    };
    let mut stdout = io::stdout().lock();
    writeln!(stdout, "{}", serde_json::to_string(&outcome.as_ref().map(|(head, _)| head))?)?;
    stdout.write_all(&outcome.map(|(_, bytes)| bytes).unwrap_or_default())?;
    stdout.flush()
}

fn work(job: Job, content: Vec<u8>) -> Result<(Value, Vec<u8>)> {
    match job {
        Job::Draw { page, max_bytes, in_strips } => {
            let file = TypedFile::from_content(content).ok_or_else(|| job.refusal("is not a PDF, PNG or JPEG"))?;
            picture::draw(file, page, max_bytes, in_strips).map(|(drawn, image)| (json!(drawn), image))
        }
        Job::Text { page, count } => {
            pdf_text::read(content, page, count).map(|(pages, text)| (pages.into(), text.into()))
        }
        Job::InvoiceXml => einvoice::xml_in_pdf(content).map(|xml| (xml.is_some().into(), xml.unwrap_or_default())),
        Job::CountPages => picture::open_pdf(content).map(|pdf| (pdf.pages().len().into(), Vec::new())),
    }
}

//! The jobs that a worker does, each with its limits.

use std::time::Duration;

use tokio::sync::Semaphore;

use crate::error::Error;
use crate::files::picture::cannot_show;

// These limit how many workers of each kind run at once.
static DRAWING: Semaphore = Semaphore::const_new(1);
static UNPACKING: Semaphore = Semaphore::const_new(2);

#[derive(Clone, Copy, clap::Subcommand)]
pub enum Job {
    /// Answers with the number of pages, and the images of one
    Draw {
        page: usize,
        max_bytes: usize,
        #[arg(long)]
        in_strips: bool,
    },
    /// Answers with the number of pages of a PDF, and the text of some
    Text { page: usize, count: usize },
    /// Answers whether a PDF holds an invoice, and with its XML
    InvoiceXml,
    /// Answers with the number of pages of a PDF
    CountPages,
}

impl Job {
    pub(super) fn arguments(self) -> Vec<String> {
        match self {
            Self::Draw { page, max_bytes, in_strips } => {
                let flag = in_strips.then(|| "--in-strips".to_owned());
                ["draw".to_owned(), page.to_string(), max_bytes.to_string()].into_iter().chain(flag).collect()
            }
            Self::Text { page, count } => vec!["text".to_owned(), page.to_string(), count.to_string()],
            Self::InvoiceXml => vec!["invoice-xml".to_owned()],
            Self::CountPages => vec!["count-pages".to_owned()],
        }
    }

    pub(super) fn memory_mb(self) -> usize {
        match self {
            Self::Draw { .. } => 220,
            Self::Text { .. } | Self::InvoiceXml | Self::CountPages => 100,
        }
    }

    pub(super) fn time(self) -> Duration {
        Duration::from_secs(match self {
            Self::Draw { .. } => 25,
            Self::Text { .. } | Self::InvoiceXml | Self::CountPages => 10,
        })
    }

    pub(super) fn queue(self) -> &'static Semaphore {
        match self {
            Self::Draw { .. } => &DRAWING,
            Self::Text { .. } | Self::InvoiceXml | Self::CountPages => &UNPACKING,
        }
    }

    /// The advice differs, because a page may come from sevDesk, while only the user's files are searched for invoices.
    pub(super) fn refusal(self, reason: &str) -> Error {
        match self {
            Self::Draw { .. } | Self::Text { .. } | Self::CountPages => cannot_show(reason),
            Self::InvoiceXml => Error::validation(format!(
                "This PDF cannot be read as an e-invoice: it {reason}. Ask its sender for a new one."
            )),
        }
    }
}

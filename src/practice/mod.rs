//! The practice company: a simulated sevDesk with invented books.
//!
//! It is reached only over HTTP, shares no types with the client and is as awkward as the real
//! service, so that a mistake in the client shows up here first.
//!
//! `books` holds the state and its rules, `seed` writes the history through those rules, `api`
//! answers requests, `wire` renders records, `print` renders files and `reference` lists what all
//! accounts share. `guesses` holds what nobody knows, and `web_app` what the API cannot do.

mod api;
mod books;
mod error;
mod guesses;
mod moment;
mod print;
mod reference;
mod seed;
#[cfg(test)]
mod tests;
mod web_app;
mod wire;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::net::Ipv4Addr;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use axum::extract::{DefaultBodyLimit, FromRef};
use jiff::civil::Date;

use books::Books;
pub use books::assets::Asset;
pub use books::lifecycle::Attachment;
pub use books::vat_returns::{VatBasis, VatPeriod, VatReturn};
use guesses::{ApiGuesses, RecordGuesses};
use moment::Moment;
pub use web_app::SentEmail;

/// What the practice company looks like.
#[derive(Clone, Debug)]
pub struct Options {
    /// The last day of the books.
    pub today: Date,
    /// Adds routine business until there are about this many documents a year. The base of about
    /// 500 a year is always there.
    pub documents: Option<usize>,
    /// A small business under §19 UStG, which charges no VAT.
    pub small_business: bool,
    /// Finishing an invoice or a credit note also enshrines it, as on a fresh sevDesk trial.
    pub locks_on_completion: bool,
    /// Takes the other side of every guess about sevDesk that there is no evidence for.
    pub contrary: bool,
    /// The account says that it is a trial.
    pub trial: bool,
}

impl Options {
    /// Today in Berlin, no extra documents, regular VAT.
    pub fn today() -> Self {
        let today = Moment::wall_clock().day();
        Self {
            today,
            documents: None,
            small_business: false,
            locks_on_completion: false,
            contrary: false,
            trial: false,
        }
    }

    fn guesses(&self) -> (RecordGuesses, ApiGuesses) {
        if self.contrary {
            (RecordGuesses::CONTRARY, ApiGuesses::CONTRARY)
        } else {
            (RecordGuesses::USUAL, ApiGuesses::USUAL)
        }
    }
}

/// One simulated account. Clones share its books.
#[derive(Clone)]
pub struct Company {
    books: Arc<Mutex<Books>>,
    api: ApiGuesses,
}

impl Company {
    /// Eighteen months of books up to `today`, always the same for the same options.
    pub fn new(options: &Options) -> Self {
        Self::keeping(seed::with_history(options), options)
    }

    /// Master data only: no documents, no transactions and no tax adviser.
    pub fn empty(options: &Options) -> Self {
        Self::keeping(seed::without_history(options), options)
    }

    fn keeping(mut books: Books, options: &Options) -> Self {
        books.clock.resume_on(options.today);
        let (records, api) = options.guesses();
        // Switched on only now, so that the history leaves recent documents unlocked either way.
        books.guesses.locks_on_completion = records.locks_on_completion || options.locks_on_completion;
        Self { books: Arc::new(Mutex::new(books)), api }
    }

    /// Whether this company's API takes the other side of the guesses.
    pub fn is_contrary(&self) -> bool {
        self.api == ApiGuesses::CONTRARY
    }

    /// Serves the API under `/api/v1`, and export archives beside it.
    pub fn router(&self) -> axum::Router {
        routes(self.clone())
    }

    /// Today's company, whose books are made when the first request comes.
    pub(crate) fn router_on_demand() -> axum::Router {
        routes(OnDemand(Arc::new(LazyLock::new(|| Self::new(&Options::today())))))
    }

    /// Serves on 127.0.0.1 until the runtime ends and returns the base URL. Port 0 picks a free one.
    pub async fn listen(&self, port: u16) -> std::io::Result<String> {
        let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        let address = listener.local_addr()?;
        let router = self.router();
        tokio::spawn(async move {
            if let Err(error) = axum::serve(listener, router).await {
                tracing::error!(%error, "the practice company stopped answering");
            }
        });
        Ok(format!("http://{address}{}", api::BASE_PATH))
    }

    /// A hash over the whole state, counters and sent e-mails included.
    pub fn fingerprint(&self) -> String {
        let mut hasher = DefaultHasher::new();
        self.books().hash(&mut hasher);
        format!("{:016x}", hasher.finish())
    }

    fn books(&self) -> MutexGuard<'_, Books> {
        // Every change checks and computes before it stores, so a panic leaves the books whole.
        let mut books = self.books.lock().unwrap_or_else(PoisonError::into_inner);
        // The API and the web app share these books, so whoever holds them brings the rules.
        books.api = self.api;
        books
    }
}

#[derive(Clone)]
struct OnDemand(Arc<LazyLock<Company>>);

impl FromRef<OnDemand> for Company {
    fn from_ref(state: &OnDemand) -> Self {
        Self::clone(&state.0)
    }
}

fn routes<State: Clone + Send + Sync + 'static>(state: State) -> axum::Router
where
    Company: FromRef<State>,
{
    axum::Router::new().fallback(api::handle).layer(DefaultBodyLimit::max(api::LARGEST_BODY)).with_state(state)
}

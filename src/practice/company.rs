//! One practice company: its database, and the guesses that its API follows.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;

use super::database::Database;
use super::guesses::ApiGuesses;
use super::moment::Moment;
use super::options::Options;
use super::print::bills;
use super::seed;
use super::supplier_bill::{self, open_month};

/// One simulated sevDesk account. Its clones share one database.
#[derive(Clone)]
pub struct Company {
    pub(super) database: Arc<Mutex<Database>>,
    pub(super) api: ApiGuesses,
}

impl Company {
    /// Makes a company with a history up to `today`, which is always the same for the same options.
    pub fn new(options: &Options) -> Self {
        Self::with_database(seed::with_history(options, None), options)
    }

    /// Like `new`, but the month before `today` has bank lines of every everyday kind that wait to be booked.
    pub fn with_open_month(options: &Options) -> Self {
        Self::with_database(seed::with_history(options, Some(open_month(options.today))), options)
    }

    /// The name, the time of saving and the content of each receipt file that goes with that month.
    pub fn receipts_of_open_month(
        options: &Options,
    ) -> impl Iterator<Item = (&'static str, Timestamp, Vec<u8>)> + use<> {
        let month = open_month(options.today);
        supplier_bill::ALL.into_iter().map(move |bill| {
            let saved = Timestamp::from_second(Moment::noon(bill.date(month)).seconds()).unwrap_or_default();
            (bill.file_name, saved, bills::pdf(&bill, month))
        })
    }

    /// Makes a company that has only master data: no documents, no transactions and no tax adviser.
    pub fn empty(options: &Options) -> Self {
        Self::with_database(seed::without_history(options), options)
    }

    fn with_database(mut database: Database, options: &Options) -> Self {
        database.clock.resume_on(options.today);
        let (records, api) = options.guesses();
        // Locking is switched on only now, so that the history leaves recent documents unlocked either way.
        database.guesses.locks_on_completion = records.locks_on_completion || options.locks_on_completion;
        Self { database: Arc::new(Mutex::new(database)), api }
    }

    /// Whether this company's API takes the other side of the guesses.
    pub fn is_contrary(&self) -> bool {
        self.api == ApiGuesses::CONTRARY
    }

    /// Returns a hash of the whole state, including counters and sent e-mails.
    pub fn fingerprint(&self) -> String {
        let mut hasher = DefaultHasher::new();
        self.database().hash(&mut hasher);
        format!("{:016x}", hasher.finish())
    }

    pub(super) fn database(&self) -> MutexGuard<'_, Database> {
        // Every change checks and computes before it stores, so a panic leaves the database consistent.
        let mut database = self.database.lock().unwrap_or_else(PoisonError::into_inner);
        // The API and the web app share the database but differ in their guesses, so whoever locks it sets them.
        database.api = self.api;
        database
    }
}

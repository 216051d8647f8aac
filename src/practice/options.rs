//! The choices that shape a practice company.

use jiff::civil::Date;

use super::guesses::{ApiGuesses, RecordGuesses};
use super::moment::Moment;

/// What the practice company looks like.
#[derive(Clone, Debug)]
pub struct Options {
    /// The last day of the history.
    pub today: Date,
    /// Adds routine business until there are about this many documents a year. The base of about
    /// 500 a year is always there.
    pub documents: Option<usize>,
    /// How many whole months the history has before the current one.
    pub months: u16,
    /// Adds prospects without any business until there are about this many contacts.
    pub contacts: Option<usize>,
    /// A small business under §19 UStG, which charges no VAT.
    pub small_business: bool,
    /// Finishing an invoice or a credit note also enshrines it, as on a fresh sevDesk trial.
    pub locks_on_completion: bool,
    /// Takes the other side of each guess in `guesses.rs`.
    pub contrary: bool,
    /// The account says that it is a trial.
    pub trial: bool,
}

impl Options {
    /// The options for a usual company with regular VAT and no extra documents, whose history ends today in Berlin.
    pub fn today() -> Self {
        let today = Moment::wall_clock().day();
        Self {
            today,
            documents: None,
            months: 18,
            contacts: None,
            small_business: false,
            locks_on_completion: false,
            contrary: false,
            trial: false,
        }
    }

    pub(super) fn guesses(&self) -> (RecordGuesses, ApiGuesses) {
        if self.contrary {
            (RecordGuesses::CONTRARY, ApiGuesses::CONTRARY)
        } else {
            (RecordGuesses::USUAL, ApiGuesses::USUAL)
        }
    }
}

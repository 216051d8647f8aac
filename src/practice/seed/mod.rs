//! Writes the practice company's history.
//!
//! What happens on a day depends on the calendar alone, and `today` only says where to stop. So
//! tomorrow's books continue today's, until a new month moves the start. The stories overlap in
//! such a way that every awkward state is present on whichever day the books end.

mod cast;
pub mod firm;
mod offers_and_credits;
mod other_accounts;
mod purchases;
mod sales;
mod scribe;
mod set_up;
pub mod vat;
mod vat_filings;
mod volume;

use jiff::ToSpan;
use jiff::civil::Date;

use super::Options;
use super::books::Books;
use super::books::export::ExportConfig;
use super::error::Result;
use super::guesses::RecordGuesses;
use super::moment::Moment;
use scribe::Scribe;

pub fn without_history(options: &Options) -> Books {
    set_up_books(options).0
}

pub fn with_history(options: &Options) -> Books {
    write_history(options).expect("the history follows the rules of the books")
}

fn first_day(options: &Options) -> Date {
    options.today.first_of_month().saturating_sub(18.months())
}

fn set_up_books(options: &Options) -> (Books, set_up::Directory) {
    let guesses = RecordGuesses { locks_on_completion: false, ..options.guesses().0 };
    let mut books = Books::new(Moment::at(first_day(options), 7, 0), guesses);
    books.small_business = options.small_business;
    books.trial = options.trial;
    books.vat_number = Some(firm::VAT_NUMBER.into());
    let directory = set_up::master_data(&mut books);
    (books, directory)
}

fn write_history(options: &Options) -> Result<Books> {
    let (mut books, directory) = set_up_books(options);
    books.export_config = Some(ExportConfig {
        accountant_number: firm::ACCOUNTANT_NUMBER,
        client_number: firm::ACCOUNTANT_CLIENT_NUMBER,
        year_begin: Moment::midnight(options.today.first_of_year()),
    });
    let first_day = first_day(options);
    let mut scribe = Scribe::new(books, directory, first_day);
    let next_month = options.today.first_of_month().saturating_add(1.month());
    sales::templates(&mut scribe, next_month)?;
    purchases::opening(&mut scribe, next_month)?;
    for day in first_day.series(1.day()).take_while(|day| *day <= options.today) {
        scribe.begin(day)?;
        sales::of_the_day(&mut scribe)?;
        offers_and_credits::of_the_day(&mut scribe)?;
        purchases::of_the_day(&mut scribe)?;
        other_accounts::of_the_day(&mut scribe)?;
        vat_filings::of_the_day(&mut scribe)?;
        volume::of_the_day(&mut scribe, options.documents.unwrap_or(0))?;
    }
    vat_filings::closing(&mut scribe.books)?;
    Ok(scribe.books)
}

//! Writes the practice company's history.
//!
//! The history is made of scenarios, such as a customer who pays late, each of which starts on a fixed day of the
//! month. What happens on a day depends on the calendar alone, and `today` only says where to stop. So tomorrow's
//! history continues today's, until a new month moves the start. The scenarios overlap in such a way that every awkward
//! state is present on whichever day the history ends.

mod articles;
mod history_writer;
mod offers_and_credits;
mod open_month;
mod other_accounts;
mod parties;
mod purchases;
mod sales;
mod set_up;
mod trade_fair;
pub mod vat;
mod vat_filings;
mod volume;

use jiff::ToSpan;
use jiff::civil::Date;

use super::database::Database;
use super::database::export::ExportConfig;
use super::error::Result;
use super::firm;
use super::guesses::RecordGuesses;
use super::moment::Moment;
use super::options::Options;
use history_writer::HistoryWriter;

pub fn without_history(options: &Options) -> Database {
    set_up_database(options).0
}

/// `open_month` is the first day of a month that gets bank lines to work off.
pub fn with_history(options: &Options, open_month: Option<Date>) -> Database {
    write_history(options, open_month).expect("the history follows the rules of the database")
}

fn first_day(options: &Options) -> Date {
    options.today.first_of_month().saturating_sub(i32::from(options.months).months())
}

fn set_up_database(options: &Options) -> (Database, set_up::MasterDataIds) {
    let guesses = RecordGuesses { locks_on_completion: false, ..options.guesses().0 };
    let mut database = Database::new(Moment::at(first_day(options), 7, 0), guesses);
    database.small_business = options.small_business;
    database.trial = options.trial;
    database.vat_number = Some(firm::VAT_NUMBER.into());
    let ids = set_up::add_master_data(&mut database);
    set_up::add_prospects(&mut database, options.contacts.unwrap_or(0));
    (database, ids)
}

fn write_history(options: &Options, open_month: Option<Date>) -> Result<Database> {
    let (mut database, ids) = set_up_database(options);
    database.export_config = Some(ExportConfig {
        accountant_number: firm::ACCOUNTANT_NUMBER,
        client_number: firm::ACCOUNTANT_CLIENT_NUMBER,
        year_begin: Moment::midnight(options.today.first_of_year()),
    });
    let first_day = first_day(options);
    let mut history = HistoryWriter::new(database, ids, first_day, open_month);
    let next_month = options.today.first_of_month().saturating_add(1.month());
    sales::write_templates(&mut history, next_month)?;
    purchases::write_opening_records(&mut history, next_month)?;
    for day in first_day.series(1.day()).take_while(|day| *day <= options.today) {
        history.begin_day(day)?;
        sales::write_day(&mut history)?;
        offers_and_credits::write_day(&mut history)?;
        purchases::write_day(&mut history)?;
        other_accounts::write_day(&mut history)?;
        vat_filings::write_day(&mut history)?;
        open_month::write_day(&mut history)?;
        volume::write_day(&mut history, options.documents.unwrap_or(0))?;
    }
    vat_filings::fill_in_returns(&mut history.database)?;
    trade_fair::label_documents(&mut history.database, options.today)?;
    Ok(history.database)
}

//! What happens in sevDesk's web app and has no route in the API. Tests set their scenes with it.

use jiff::civil::Date;

use super::Company;
use super::books::assets::Asset;
use super::books::lifecycle::Attachment;
use super::books::vat_returns::VatReturn;
use super::guesses::ApiGuesses;

/// A mail that the real service would have sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SentEmail {
    pub to: String,
    pub subject: String,
    pub attachment: Attachment,
}

impl Company {
    /// The same books without the limits that the contrary company puts on its API.
    pub fn web_app(&self) -> Self {
        Self { api: ApiGuesses::USUAL, ..self.clone() }
    }

    /// Moves the clock forwards or backwards. It dates cancellations, derived drafts and filed returns.
    pub fn set_today(&self, today: Date) {
        self.books().clock.move_to(today);
    }

    /// Returns the id of the `VatReport`.
    pub fn file_vat_return(&self, filing: &VatReturn) -> String {
        let mut books = self.books();
        books.clock.tick();
        books.file_vat_return(filing).to_string()
    }

    /// Enters an asset that no voucher bought, and returns its id.
    pub fn register_asset(&self, asset: &Asset) -> String {
        let mut books = self.books();
        books.clock.tick();
        books.register_asset(asset.clone()).to_string()
    }

    /// Changes the assets that came from this voucher, and says whether there were any.
    #[must_use]
    pub fn set_useful_life(&self, voucher_id: &str, years: u16) -> bool {
        voucher_id.parse().is_ok_and(|voucher| self.books().set_useful_life(voucher, years))
    }

    pub fn set_vat_number(&self, vat_number: Option<&str>) {
        self.books().vat_number = vat_number.map(Into::into);
    }

    /// Oldest first.
    pub fn sent_emails(&self) -> Vec<SentEmail> {
        let books = self.books();
        let messages = books.emails.values().map(|email| &email.message);
        messages
            .map(|message| SentEmail {
                to: message.to.clone(),
                subject: message.subject.clone(),
                attachment: message.attachment,
            })
            .collect()
    }
}

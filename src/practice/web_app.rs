//! What happens in sevDesk's web app and has no route in the API. Tests use it to arrange what they need.

use jiff::civil::Date;

use super::company::Company;
use super::database::assets::Asset;
use super::database::lifecycle::Attachment;
use super::database::vat_returns::VatReturn;
use super::guesses::ApiGuesses;

/// A mail that the real service would have sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SentEmail {
    pub to: String,
    pub subject: String,
    pub attachment: Attachment,
}

impl Company {
    /// Returns the same company without the limits that the contrary company puts on its API.
    pub fn web_app(&self) -> Self {
        Self { api: ApiGuesses::USUAL, ..self.clone() }
    }

    /// Moves the clock forwards or backwards. It dates cancellations, derived drafts and filed returns, and
    /// recurring invoices that are due by then run.
    pub fn set_today(&self, today: Date) {
        let mut database = self.database();
        database.clock.move_to(today);
        database.make_due_invoices();
    }

    /// Has a recurring invoice bill the period before each run, and says whether there is one with this id.
    #[must_use]
    pub fn bill_in_arrears(&self, invoice_id: &str) -> bool {
        let change = |id| self.database().change_recurrence(id, |recurrence| recurrence.bills_in_arrears = true);
        invoice_id.parse().is_ok_and(|id| change(id).is_ok())
    }

    /// Returns the id of the `VatReport`.
    pub fn file_vat_return(&self, filing: &VatReturn) -> String {
        let mut database = self.database();
        database.clock.tick();
        database.file_vat_return(filing).to_string()
    }

    /// Enters an asset that no voucher bought, and returns its id.
    pub fn register_asset(&self, asset: &Asset) -> String {
        let mut database = self.database();
        database.clock.tick();
        database.register_asset(asset.clone()).to_string()
    }

    /// Changes the assets that came from this voucher, and says whether there were any.
    #[must_use]
    pub fn set_useful_life(&self, voucher_id: &str, years: u16) -> bool {
        voucher_id.parse().is_ok_and(|voucher| self.database().set_useful_life(voucher, years))
    }

    pub fn set_vat_number(&self, vat_number: Option<&str>) {
        self.database().vat_number = vat_number.map(Into::into);
    }

    /// Returns the e-mails that were sent, oldest first.
    pub fn sent_emails(&self) -> Vec<SentEmail> {
        let database = self.database();
        let messages = database.emails.values().map(|email| &email.message);
        messages
            .map(|message| SentEmail {
                to: message.to.clone(),
                subject: message.subject.clone(),
                attachment: message.attachment,
            })
            .collect()
    }
}

//! The warnings about a voucher draft, which are shown when it is saved and again when it is finalized.

use crate::books::chart::Chart;
use crate::books::voucher::concerns::{self, VoucherConcern};
use crate::books::voucher::supplier_invoice::names_other_iban;
use crate::books::voucher::{self, DraftCaution};
use crate::books::{Day, Document, FullDocument};
use crate::error::Result;
use crate::language::{Language, say};
use crate::sevdesk::Reader;
use crate::tools::toolsets::documents::receipt::warnings::about_other_iban;

pub fn draft_warnings(language: Language, voucher: &FullDocument, chart: Chart) -> Vec<String> {
    let warning = |caution| match caution {
        DraftCaution::NoNumber => say!(
            language,
            "It has no number, which it needs before it is finalized or paid.",
            "Die Belegnummer fehlt. Zum Fertigstellen und Bezahlen ist sie nötig."
        ),
        DraftCaution::DatedInTheFuture => {
            say!(language, "Its date is in the future.", "Das Datum liegt in der Zukunft.")
        }
    };
    let concerns = concerns::find(&voucher.document, &concerns::items_of(voucher, chart), chart);
    let concerns = concerns.into_iter().map(|concern| about_concern(language, concern));
    voucher::cautions(&voucher.document, Day::today()).into_iter().map(warning).chain(concerns).collect()
}

fn about_concern(language: Language, concern: VoucherConcern) -> String {
    match concern {
        VoucherConcern::AssetAsCost(account) => say!(
            language,
            "A position above 800 € net is on account {account}, which writes it off at once. If it is one thing that \
             lasts, it is a fixed asset: enter it in sevDesk, on an asset account.",
            "Eine Position über 800 € netto steht auf Konto {account} und wird so sofort abgeschrieben. Ist es ein \
             einzelner langlebiger Gegenstand, erfassen Sie ihn in sevDesk als Anlagegut."
        ),
        VoucherConcern::MealWithoutDetails => say!(
            language,
            "The text of this business meal does not name its occasion and its guests. Without them on the receipt, \
             nothing of it is deductible.",
            "Der Text dieser Bewirtung nennt Anlass und Teilnehmer nicht. Fehlen sie auch auf dem Beleg, ist nichts \
             davon abziehbar."
        ),
        VoucherConcern::NoReverseCharge => say!(
            language,
            "The supplier seems to be abroad, and the voucher has no VAT. You may owe it by reverse charge.",
            "Der Lieferant sitzt wohl im Ausland, und der Beleg hat keine Umsatzsteuer. Es kann Reverse Charge gelten."
        ),
    }
}

/// Warns if the voucher's IBAN is not the one on its supplier's contact.
pub async fn about_iban(sevdesk: &Reader, language: Language, voucher: &Document) -> Result<Option<String>> {
    let Some((iban, supplier)) = voucher.iban.clone().zip(voucher.party.id) else { return Ok(None) };
    let known = sevdesk.contact(supplier).await?.iban;
    Ok(known.filter(|known| names_other_iban(&[iban], known)).map(|_| about_other_iban(language)))
}

pub fn about_asset_account(language: Language) -> String {
    say!(
        language,
        "This account is for fixed assets, but the API cannot enter an asset with its useful life. Do that in sevDesk, \
         or nothing is depreciated.",
        "Dieses Konto ist für Anlagegüter, doch die API kann kein Anlagegut mit Nutzungsdauer anlegen. Tun Sie das in \
         sevDesk, sonst wird nichts abgeschrieben."
    )
}

pub fn about_general_account(language: Language) -> String {
    say!(
        language,
        "No earlier voucher of this supplier suggests a booking account, so a general one stands in. Check it.",
        "Kein früherer Beleg dieses Lieferanten legt ein Buchungskonto nahe, daher steht hier ein allgemeines. Bitte \
         prüfen."
    )
}

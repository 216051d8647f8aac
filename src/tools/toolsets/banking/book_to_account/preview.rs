//! The step as the user sees it before it is booked.

use super::bill::Bill;
use super::vouchers::NewVouchers;
use crate::books::chart::AccountClass;
use crate::books::matching::TransactionCategory;
use crate::books::standard_accounts::OTHER_EXPENSES;
use crate::books::voucher::own_number;
use crate::books::{Company, Document, FullDocument, Money, Status, TaxRule, Transaction};
use crate::guard::{DocumentPreview, Preview, WarningAboutOther};
use crate::language::{Language, say};
use crate::tools::toolsets::documents::book_payment::plan::PaymentPlan;
use crate::tools::toolsets::documents::book_payment::preview::{
    about_unassigned_rest, consequence_of_paying, describe_transaction,
};
use crate::tools::toolsets::documents::book_payment::source::PaymentSource;
use crate::tools::toolsets::documents::voucher_checks::drafts::{
    about_asset_account, about_general_account, draft_warnings,
};
use crate::tools::toolsets::documents::voucher_checks::duplicates::about_possible_duplicate;
use crate::tools::toolsets::documents::voucher_checks::finalizing::consequence_of_finalizing;
use crate::tools::toolsets::documents::{naming, previews};

pub fn of(
    language: Language,
    company: &Company,
    source: &PaymentSource,
    transaction: &Transaction,
    bill: &Bill,
    new: &NewVouchers,
    bookings: &PaymentPlan,
) -> Preview {
    let total: Money = new.vouchers.iter().map(|(voucher, _)| voucher.document.sums.gross.abs()).sum();
    let mut preview = Preview::new(
        topic(language, transaction),
        action(language, bill, new, total),
        consequence_of_finalizing(language),
    )
    .with_consequence(consequence_of_paying(language));
    if bill.attachment.is_none() {
        preview = preview.with_consequence(say!(
            language,
            "A self-made receipt (Eigenbeleg) gives no input VAT. Print and sign it, or attach the real one later.",
            "Ein Eigenbeleg berechtigt nicht zum Vorsteuerabzug. Drucken und unterschreiben Sie ihn, oder reichen Sie \
             den echten Beleg nach."
        ));
        preview.optional_fact(
            language.pick("Reason, written by Claude", "Grund, von Claude verfasst"),
            bill.reason.as_ref(),
        );
    }
    preview.set_parties_and_amount(&bill.head.party.name, Some(total));
    preview.fact(language.pick("Paid on", "Bezahlt am"), language.day(source.day));
    preview.set_bank_account(language.pick("Account", "Konto"), &source.account.name);
    describe_transaction(&mut preview, language, transaction);
    for (voucher, file) in &new.vouchers {
        let mut shown = of_voucher(language, company, new, voucher);
        file.iter().for_each(|file| file.show(&mut shown, language));
        preview.add_document(shown);
    }
    preview.warnings.extend(bill.warnings.iter().cloned().chain(about_assumed_rate(language, bill, new)));
    preview.warnings.extend(about_unassigned_rest(language, bookings));
    preview.warnings_about_others.0.extend(about_lost_vat(language, bill, new));
    preview
}

fn topic(language: Language, transaction: &Transaction) -> String {
    if transaction.amount > Money::ZERO {
        say!(language, "Enter and book money received", "Zahlungseingang erfassen und buchen")
    } else {
        say!(language, "Enter and book money paid", "Zahlungsausgang erfassen und buchen")
    }
}

/// It says whether the receipt is self-made, because a batch's table shows no details.
fn action(language: Language, bill: &Bill, new: &NewVouchers, total: Money) -> String {
    let finished = |voucher: &FullDocument| Document { status: Status::Open, ..voucher.document.clone() };
    let names: Vec<String> =
        new.vouchers.iter().map(|(voucher, _)| naming::for_user(language, &finished(voucher))).collect();
    let (names, total) = (names.join(", "), language.money(total));
    if bill.attachment.is_some() {
        say!(
            language,
            "Create {names} with its receipt, and book {total} on it.",
            "{names} mit Belegdatei anlegen und {total} darauf buchen."
        )
    } else {
        say!(
            language,
            "Create {names} with a self-made receipt, and book {total} on it.",
            "{names} mit Eigenbeleg anlegen und {total} darauf buchen."
        )
    }
}

fn of_voucher(language: Language, company: &Company, new: &NewVouchers, voucher: &FullDocument) -> DocumentPreview {
    let mut shown = previews::of_contents(language, voucher);
    if voucher.document.status != Status::Draft {
        shown.head.add(
            language.pick("Made earlier", "Bereits angelegt"),
            language.pick(
                "It exists with its file, and is only paid now",
                "Er besteht samt Datei und wird nur noch bezahlt",
            ),
        );
    }
    shown.warnings.extend(draft_warnings(language, voucher, company.chart()));
    let is_on_asset_account =
        voucher.positions.iter().any(|position| position.account.as_ref().is_some_and(|account| account.is_asset));
    shown.warnings.extend(is_on_asset_account.then(|| about_asset_account(language)));
    let general = Some(OTHER_EXPENSES.number(company.chart()));
    if new.previous.is_none() && voucher.only_account().is_some_and(|account| account.number.parse().ok() == general) {
        shown.warnings_about_others.0.push(WarningAboutOther::new(about_general_account(language), None));
    }
    // A voucher that was made for another transaction is not for this one, however alike it is.
    let is_for_another =
        new.known.possible_duplicate_of(&voucher.document).and_then(own_number::transaction_of).is_some();
    if !is_for_another {
        shown.warnings_about_others.0.extend(about_possible_duplicate(language, &new.known, &voucher.document));
    }
    shown
}

pub fn about_kind_of_line(
    language: Language,
    company: &Company,
    category: TransactionCategory,
    new: &NewVouchers,
) -> Option<String> {
    use TransactionCategory::{CashWithdrawal, OwnTransfer, Payout, Private};
    let is_on = |class| new.vouchers.iter().any(|(voucher, _)| voucher.has_account_of_class(class, company.chart()));
    let changes_profit = is_on(AccountClass::Cost) || is_on(AccountClass::Revenue);
    (changes_profit && matches!(category, OwnTransfer | CashWithdrawal | Private | Payout)).then(|| {
        say!(
            language,
            "The transaction looks like a transfer, cash, a payout or private money, which is neither a cost nor new \
             revenue. This booking changes the profit.",
            "Der Umsatz sieht nach Umbuchung, Bargeld, Auszahlung oder privatem Geld aus. Das ist weder Ausgabe noch \
             neue Einnahme, doch diese Buchung ändert den Gewinn."
        )
    })
}

fn about_assumed_rate(language: Language, bill: &Bill, new: &NewVouchers) -> Option<String> {
    let could_deduct = new.vouchers.iter().any(|(voucher, _)| voucher.document.tax_rule == Some(TaxRule::INPUT_VAT));
    let lacks_rate = bill.parts.iter().any(|(part, _)| part.rate.is_none());
    (bill.attachment.is_some() && lacks_rate && could_deduct).then(|| {
        say!(
            language,
            "No tax rate was given, so no input VAT is claimed. Check whether the receipt shows some.",
            "Es wurde kein Steuersatz genannt, daher wird keine Vorsteuer abgezogen. Prüfen Sie, ob der Beleg welche \
             ausweist."
        )
    })
}

fn about_lost_vat(language: Language, bill: &Bill, new: &NewVouchers) -> Option<WarningAboutOther> {
    let previous =
        new.previous.as_ref().filter(|previous| bill.attachment.is_none() && previous.has_vat_or_reverse_charge())?;
    let text = say!(
        language,
        "This supplier's last voucher had input VAT or reverse charge, and this one has neither. Its real receipt \
         would be better.",
        "Der letzte Beleg dieses Lieferanten hatte Vorsteuer oder Reverse Charge, dieser nicht. Der echte Beleg wäre \
         besser."
    );
    Some(WarningAboutOther::new(text, Some(previous.reference())))
}

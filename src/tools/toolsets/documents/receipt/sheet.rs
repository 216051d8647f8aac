//! An XML e-invoice as a sheet that a person can read. Every figure is the file's own.

use rust_decimal::Decimal;

use crate::books::{Currency, Money, text};
use crate::einvoice::{EInvoice, InvoiceLine, InvoiceParty, SkontoTerm};
use crate::guard::{DocumentPreview, Facts, PositionPreview};
use crate::language::{Language, say};
use crate::personal::PersonalText;

/// A file may have any number of lines, rates and allowances. The sheet says how many of them it leaves out.
const MAX_ROWS: usize = 200;

struct Sheet<'a> {
    language: Language,
    invoice: &'a EInvoice,
    currency: Currency,
}

pub fn of(language: Language, invoice: &EInvoice) -> DocumentPreview {
    let currency = invoice.currency.as_deref().and_then(Currency::with_code).unwrap_or(Currency::UNNAMED);
    let sheet = Sheet { language, invoice, currency };
    let name = if invoice.is_credit_note {
        say!(language, "E-invoice: credit note", "E-Rechnung: Gutschrift")
    } else {
        say!(language, "E-invoice", "E-Rechnung")
    };
    DocumentPreview {
        head: sheet.head(),
        positions: invoice.lines.iter().take(MAX_ROWS).map(|line| sheet.position(line)).collect(),
        terms: sheet.totals_and_terms(),
        ..DocumentPreview::named(name)
    }
}

fn address(party: &InvoiceParty) -> Option<PersonalText> {
    let place = [party.zip.as_deref(), party.city.as_deref()].into_iter().flatten().collect::<Vec<_>>().join(" ");
    let name = party.name.as_ref().or(party.trading_name.as_ref()).map(Into::into);
    let tax_id = party.vat_id.as_ref().map(Into::into).or_else(|| party.tax_number.clone());
    let lines = [name, party.street.clone(), Some(place.into()), party.country.as_ref().map(Into::into), tax_id];
    let lines: Vec<PersonalText> = lines.into_iter().flatten().filter(|line| !line.reveal().is_empty()).collect();
    (!lines.is_empty()).then(|| PersonalText::join(lines, "\n"))
}

impl Sheet<'_> {
    fn price(&self, amount: Decimal) -> String {
        self.language.price(amount, self.currency)
    }

    fn money(&self, amount: Option<Money>) -> Option<String> {
        amount.map(|amount| self.price(amount.decimal()))
    }

    fn vat(&self, rate: Option<Decimal>) -> String {
        let rate = rate.map_or_else(|| "–".to_owned(), |rate| self.language.percent(rate));
        say!(self.language, "{rate} VAT", "{rate} USt.")
    }

    fn head(&self) -> Facts {
        let (Self { language, invoice, .. }, mut head) = (self, Facts::default());
        head.add_optional(language.pick("From", "Von"), address(&invoice.seller));
        head.add_optional(language.pick("To", "An"), address(&invoice.buyer));
        head.add_optional(language.pick("Number", "Nummer"), invoice.number.as_ref());
        head.add_optional(language.pick("Date", "Datum"), invoice.issue_date.map(|day| language.day(day)));
        let service = language.days(invoice.service_from, invoice.service_until);
        head.add_optional(language.pick("Service date", "Leistungsdatum"), service);
        head
    }

    fn position(&self, line: &InvoiceLine) -> PositionPreview {
        let language = self.language;
        let calculation = line.quantity.zip(line.price).map(|(quantity, price)| {
            let per = line.price_per.filter(|per| *per != Decimal::ONE);
            let per = per.map(|per| format!(" / {}", language.number(per))).unwrap_or_default();
            format!("{} × {}{per}", language.number(quantity), self.price(price))
        });
        let net = self.money(line.net).unwrap_or_else(|| "–".to_owned());
        PositionPreview {
            name: text::one_line(line.name.as_deref().unwrap_or(language.pick("(no name)", "(ohne Namen)")), 1000),
            text: line.description.as_deref().map(text::strip_hidden),
            calculation,
            sum: if line.informative {
                say!(language, "{net}, not in the total", "{net}, nicht eingerechnet")
            } else {
                say!(language, "{net} net", "{net} netto")
            },
            vat: self.vat(line.rate),
            account: None,
        }
    }

    /// XRechnung states Skonto in coded lines that begin with `#SKONTO#`. They are put into words here.
    fn payment_terms(&self) -> Option<String> {
        let Self { language, invoice, .. } = self;
        let in_words = |term: &SkontoTerm| {
            let (percent, days) = (language.percent(term.percent?), term.days?);
            let base =
                self.money(term.base).map(|base| say!(language, " on {base}", " auf {base}")).unwrap_or_default();
            Some(say!(
                language,
                "{percent} Skonto{base} within {days} days",
                "{percent} Skonto{base} innerhalb von {days} Tagen"
            ))
        };
        let mut lines: Vec<String> = invoice.skonto.iter().take(MAX_ROWS).filter_map(in_words).collect();
        let has_skonto = !lines.is_empty();
        let written = invoice.payment_terms.iter().flat_map(|terms| terms.lines());
        lines.extend(written.filter(|line| !(has_skonto && line.trim().starts_with("#SKONTO#"))).map(str::to_owned));
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    fn totals_and_terms(&self) -> Facts {
        let (Self { language, invoice, .. }, mut terms) = (self, Facts::default());
        let lengths = [invoice.lines.len(), invoice.allowances.len(), invoice.charges.len(), invoice.vat.len()];
        let left_out: usize = lengths.iter().map(|length| length.saturating_sub(MAX_ROWS)).sum();
        terms.add_optional(
            language.pick("Further lines, not shown", "Weitere Zeilen, nicht gezeigt"),
            (left_out > 0).then(|| left_out.to_string()),
        );
        for (label, entries) in [
            (language.pick("Discount", "Rabatt"), &invoice.allowances),
            (language.pick("Surcharge", "Aufschlag"), &invoice.charges),
        ] {
            for entry in entries.iter().take(MAX_ROWS) {
                let lines: Vec<_> = [self.money(entry.amount), entry.reason.clone()].into_iter().flatten().collect();
                terms.add(label, lines.join("\n"));
            }
        }
        terms.add_optional(language.pick("Net", "Netto"), self.money(invoice.net));
        for row in invoice.vat.iter().take(MAX_ROWS) {
            let lines: Vec<_> = [self.money(row.tax), row.exemption_reason.clone()].into_iter().flatten().collect();
            terms.add(self.vat(row.rate), lines.join("\n"));
        }
        if invoice.vat.is_empty() {
            terms.add_optional(language.pick("VAT", "USt."), self.money(invoice.tax));
        }
        let prepaid = invoice.prepaid.filter(|prepaid| !prepaid.is_zero());
        let to_pay = invoice.due.filter(|due| Some(*due) != invoice.gross);
        for (english, german, value) in [
            ("Total", "Gesamtbetrag", self.money(invoice.gross)),
            ("Paid in advance", "Vorab bezahlt", self.money(prepaid)),
            ("To pay", "Zu zahlen", self.money(to_pay)),
            ("Due", "Fällig am", invoice.due_date.map(|day| language.day(day))),
            ("Payee", "Zahlungsempfänger", invoice.payee_name.clone()),
        ] {
            terms.add_optional(language.pick(english, german), value);
        }
        terms.add_optional("IBAN", (!invoice.ibans.is_empty()).then(|| PersonalText::join(&invoice.ibans, "\n")));
        terms.add_optional(language.pick("Payment reference", "Verwendungszweck"), invoice.payment_reference.as_ref());
        terms.add_optional(language.pick("Payment terms", "Zahlungsbedingungen"), self.payment_terms());
        let attachments = (!invoice.attachments.is_empty()).then(|| invoice.attachments.join("\n"));
        terms.add_optional(language.pick("Attachments, not shown", "Anhänge, nicht gezeigt"), attachments);
        terms.add_optional(language.pick("Notes", "Bemerkungen"), invoice.notes.as_ref());
        terms
    }
}

//! The e-mail that goes with a reminder unless the caller writes one. It names no deadline, since the reminder has its
//! own.

use crate::books::sales::reminder;
use crate::books::{Document, text};
use crate::language::{Language, say};

pub struct Letter<'a> {
    pub language: Language,
    pub level: i32,
    pub invoice: &'a Document,
    pub sender: &'a str,
}

impl Letter<'_> {
    pub fn subject(&self) -> String {
        let (language, number) = (self.language, self.number());
        match self.level {
            1 => say!(language, "Payment reminder for invoice {number}", "Zahlungserinnerung zur Rechnung {number}"),
            2 => say!(language, "Second reminder for invoice {number}", "Mahnung zur Rechnung {number}"),
            _ => say!(language, "Urgent reminder for invoice {number}", "Erneute Mahnung zur Rechnung {number}"),
        }
    }

    pub fn text(&self) -> String {
        let Self { language, sender, .. } = *self;
        let (number, open) = (self.number(), language.money(reminder::amount_to_demand(self.invoice)));
        let due = self.invoice.due.map(|day| language.day(day)).unwrap_or_default();
        let request = match self.level {
            1 => say!(
                language,
                "Our invoice {number} was due on {due}, and {open} is still open. Perhaps it has escaped your notice. \
                 We would be grateful if you could pay it in the next few days.",
                "unsere Rechnung {number} war am {due} fällig, und {open} sind noch offen. Vielleicht ist das Ihrer \
                 Aufmerksamkeit entgangen. Bitte überweisen Sie den Betrag in den nächsten Tagen."
            ),
            2 => say!(
                language,
                "Despite our reminder, {open} is still open on our invoice {number}, which was due on {due}. Please \
                 pay it now, or tell us what stands in the way.",
                "trotz unserer Erinnerung sind auf unserer Rechnung {number}, fällig am {due}, noch {open} offen. \
                 Bitte überweisen Sie den Betrag jetzt, oder sagen Sie uns, was dem entgegensteht."
            ),
            _ => say!(
                language,
                "We have reminded you several times of our invoice {number}, which was due on {due}, and {open} is \
                 still open. Please pay it without delay. Otherwise we will have to consider further steps.",
                "wir haben Sie mehrfach an unsere Rechnung {number} erinnert, fällig am {due}. Noch immer sind {open} \
                 offen. Bitte überweisen Sie den Betrag umgehend. Andernfalls behalten wir uns weitere Schritte vor."
            ),
        };
        say!(
            language,
            "Dear Sir or Madam,\n\n{request}\n\nIf you have paid in the meantime, please disregard this message.\n\n\
             Kind regards\n{sender}",
            "Guten Tag,\n\n{request}\n\nFalls Sie inzwischen gezahlt haben, betrachten Sie diese Nachricht bitte als \
             gegenstandslos.\n\nMit freundlichen Grüßen\n{sender}"
        )
    }

    fn number(&self) -> String {
        text::one_line(self.invoice.number.as_deref().unwrap_or_default(), 60)
    }
}

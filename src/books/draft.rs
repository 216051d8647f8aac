//! A sales document before sevDesk has seen it, and its arithmetic.

use rust_decimal::Decimal;

use super::{
    ContactId, Day, Document, DocumentId, DocumentKind, DocumentType, Money, PartId, Party, Position, ReferenceId,
    Status, Sums, TaxRule, Unit, User,
};

#[derive(Debug, Clone, Hash)]
pub struct Draft {
    pub contact_id: ContactId,
    pub recipient: Recipient,
    /// sevDesk prints this user as the contact person.
    pub author: User,
    pub day: Day,
    pub service_from: Day,
    pub service_until: Option<Day>,
    pub days_to_pay: i32,
    pub tax_rule: TaxRule,
    pub prices_are_net: bool,
    pub header: String,
    pub head_text: Option<String>,
    pub foot_text: Option<String>,
    pub reference_text: Option<String>,
    pub lines: Vec<Line>,
}

#[derive(Debug, Clone, Hash)]
pub struct Recipient {
    pub name: String,
    pub addition: Option<String>,
    pub street: Option<String>,
    pub zip: Option<String>,
    pub city: Option<String>,
    pub country_id: ReferenceId,
    /// Printed only for addresses abroad.
    pub foreign_country: Option<String>,
}

impl Recipient {
    pub fn printed(&self) -> String {
        let place = [self.zip.as_deref(), self.city.as_deref()].into_iter().flatten().collect::<Vec<_>>().join(" ");
        let lines = [
            Some(self.name.as_str()),
            self.addition.as_deref(),
            self.street.as_deref(),
            Some(&place),
            self.foreign_country.as_deref(),
        ];
        lines.into_iter().flatten().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
    }
}

#[derive(Debug, Clone, Hash)]
pub struct Line {
    pub name: String,
    pub text: Option<String>,
    pub quantity: Decimal,
    pub unit: Unit,
    pub price: Decimal,
    pub tax_rate: Decimal,
    pub part_id: Option<PartId>,
}

impl Line {
    /// Each position is rounded on its own, and the document is their sum.
    pub fn sums(&self, prices_are_net: bool) -> Sums {
        let amount = Money::round(self.quantity * self.price);
        if prices_are_net {
            let tax = amount.percent(self.tax_rate);
            Sums { net: amount, tax, gross: amount + tax }
        } else {
            let net = Money::round(amount.decimal() * Decimal::ONE_HUNDRED / (Decimal::ONE_HUNDRED + self.tax_rate));
            Sums { net, tax: amount - net, gross: amount }
        }
    }
}

impl Draft {
    pub fn sums(&self) -> Sums {
        self.lines.iter().map(|line| line.sums(self.prices_are_net)).sum()
    }

    /// The document that sevDesk should hold after saving, so that one preview serves both.
    pub fn expected_document(&self, contact_name: &str) -> Document {
        Document {
            id: DocumentId(0),
            kind: DocumentKind::Invoice,
            r#type: DocumentType::Invoice,
            number: None,
            status: Status::Draft,
            day: Some(self.day),
            due: Some(self.day.plus_days(self.days_to_pay)),
            service_from: Some(self.service_from),
            service_until: self.service_until,
            party: Party { id: Some(self.contact_id), name: Some(contact_name.to_owned()) },
            sums: self.sums(),
            foreign: None,
            paid: Money::ZERO,
            paid_on: None,
            prices_are_net: self.prices_are_net,
            has_discount: false,
            skonto: None,
            tax_rule: Some(self.tax_rule),
            enshrined: false,
            sent_at: None,
            sent_via: None,
            origin: None,
            cancelled_by: None,
            reminder_level: None,
            reminder_total: None,
            billed_before: Money::ZERO,
            doubt: None,
            invoice_open: None,
            has_file: false,
            country_id: Some(self.recipient.country_id),
            address: Some(self.recipient.printed()),
            header: Some(self.header.clone()),
            head_text: self.head_text.clone(),
            foot_text: self.foot_text.clone(),
            tax_text: Some(self.tax_text()),
            payment_terms: None,
            delivery_terms: None,
            reference_text: self.reference_text.clone(),
        }
    }

    pub fn expected_positions(&self) -> Vec<Position> {
        let position = |line: &Line| Position {
            name: Some(line.name.clone()),
            text: line.text.clone(),
            quantity: Some(line.quantity),
            unit_id: Some(line.unit.id),
            price: Some(line.price),
            discount_percent: None,
            tax_rate: line.tax_rate,
            sums: line.sums(self.prices_are_net),
            foreign_sums: Sums::default(),
            part_id: line.part_id,
            booking_account: None,
            optional: false,
        };
        self.lines.iter().map(position).collect()
    }

    /// The sentence that sevDesk prints beside the tax.
    pub fn tax_text(&self) -> String {
        if self.tax_rule != TaxRule::DOMESTIC {
            return self.tax_rule.german().to_owned();
        }
        let highest = self.lines.iter().map(|line| line.tax_rate).max().unwrap_or_default();
        format!("Umsatzsteuer {highest}%")
    }
}

//! The one type that holds invoices, credit notes, orders and vouchers.

use rust_decimal::Decimal;

use super::kind::Kind;
use super::recurrence::Recurrence;
use super::sums::{ByRate, Sums, Totals};
use crate::practice::guesses::Arithmetic;
use crate::practice::id::Id;
use crate::practice::moment::{Moment, days_after};
use crate::practice::reference::COUNTRIES;
use crate::practice::reference::tax_rules::Side;

#[derive(Clone, Hash)]
pub struct Document {
    pub id: Id,
    pub kind: Kind,
    pub created: Moment,
    pub updated: Moment,
    pub status: u16,
    pub head: Head,
    pub positions: Vec<Position>,
    pub discounts: Vec<(Id, Discount)>,
    pub totals: Totals,
    /// The amount paid. It is positive when the money went in the direction that the document calls for.
    pub paid: Decimal,
    pub pay_date: Option<Moment>,
    pub sent: Option<Moment>,
    pub send_type: Option<String>,
    /// When the document was locked against changes (festgeschrieben).
    pub enshrined: Option<Moment>,
    pub is_cancelled: bool,
}

/// Everything that the author of a document decides.
#[derive(Clone, Default)]
pub struct Draft {
    pub head: Head,
    pub lines: Vec<Line>,
    pub discounts: Vec<Discount>,
}

#[derive(Clone, Default, Hash)]
pub struct Head {
    /// sevDesk's code for the type, such as `RE` for an invoice. `Head::title` lists them.
    pub document_type: String,
    pub number: Option<String>,
    /// The number is not reserved, and finalizing replaces it.
    pub has_provisional_number: bool,
    pub date: Moment,
    pub contact: Option<Id>,
    pub origin: Option<(Kind, Id)>,
    pub header: Option<String>,
    pub head_text: Option<String>,
    pub foot_text: Option<String>,
    pub internal_note: Option<String>,
    pub address: PrintedAddress,
    /// A lower-case country code. It decides the rates of the One Stop Shop, in place of the address.
    pub delivery_country: Option<String>,
    /// A locale such as `en_US`. Without one, the document is in German.
    pub language: Option<&'static str>,
    pub delivery_date: Option<Moment>,
    pub delivery_until: Option<Moment>,
    pub time_to_pay: Option<u16>,
    pub early_payment_days: Option<u16>,
    pub early_payment_percent: Decimal,
    pub payment_method: Option<Id>,
    pub cost_centre: Option<Id>,
    pub tax_rule: Id,
    pub tax_text: Option<String>,
    pub has_gross_prices: bool,
    pub foreign: Option<ForeignCurrency>,
    pub is_e_invoice: bool,
    /// Says what kind of reference the internal note is, such as `BT-13` for a purchase order.
    pub reference_type: Option<String>,
    pub arithmetic: Arithmetic,
    /// What advance and partial invoices have billed, which a final invoice takes off its sums.
    pub billed_before: ByRate,
    /// Only orders have a version, payment terms and delivery terms.
    pub version: u16,
    pub payment_terms: Option<String>,
    pub delivery_terms: Option<String>,
    pub recurrence: Option<Recurrence>,
    pub reminder: Option<Reminder>,
    /// Only credit notes have a booking category.
    pub booking_category: Option<String>,
    /// This is set on every credit note for an invoice, while `origin` is set only on one derived from it.
    pub credited_invoice: Option<Id>,
    pub voucher: VoucherDetails,
}

/// sevDesk stores the single fields and the multi-line text independently.
#[derive(Clone, Default, Hash)]
pub struct PrintedAddress {
    pub name: Option<String>,
    pub street: Option<String>,
    pub zip: Option<String>,
    pub city: Option<String>,
    pub country: Option<Id>,
    pub text: Option<String>,
}

#[derive(Clone, Hash)]
pub struct ForeignCurrency {
    pub code: String,
    pub euros_per_unit: Decimal,
}

#[derive(Clone, Hash)]
pub struct Reminder {
    pub level: usize,
    pub amount_due: Decimal,
    pub deadline: Moment,
}

#[derive(Clone, Default, Hash)]
pub struct VoucherDetails {
    pub is_revenue: bool,
    pub supplier_name: Option<String>,
    pub supplier_name_at_save: Option<String>,
    pub payment_deadline: Option<Moment>,
    pub iban: Option<String>,
    pub receipt: Option<Id>,
}

/// A position as its author wrote it. On a voucher the quantity is one and the name is the comment.
#[derive(Clone, Default, Hash)]
pub struct Line {
    pub name: Option<String>,
    pub text: Option<String>,
    pub number: Option<u16>,
    pub quantity: Decimal,
    pub price: Decimal,
    pub tax_rate: Decimal,
    pub discount: Decimal,
    pub discount_is_amount: bool,
    pub unity: Option<Id>,
    pub part: Option<Id>,
    pub account: Option<Id>,
    pub is_asset: bool,
    /// An optional position is offered on an order, but does not count towards its sums.
    pub is_optional: bool,
}

#[derive(Clone, Hash)]
pub struct Position {
    pub id: Id,
    pub line: Line,
    /// The sums in the document's currency.
    pub sums: Sums,
}

/// A discount or surcharge on the whole document.
#[derive(Clone, Default, Hash)]
pub struct Discount {
    pub text: Option<String>,
    pub value: Decimal,
    pub is_percentage: bool,
    pub is_surcharge: bool,
}

impl Line {
    /// sevDesk numbers a position 1000 when its author did not.
    pub fn position_number(&self) -> u16 {
        self.number.unwrap_or(1000)
    }
}

impl Head {
    pub fn is_template(&self) -> bool {
        matches!(self.document_type.as_str(), "WKR" | "RV")
    }

    pub fn is_recurring_invoice(&self) -> bool {
        self.document_type == "WKR"
    }

    pub fn destination(&self) -> Option<&str> {
        let billed = COUNTRIES.iter().find(|row| Some(row.0) == self.address.country).map(|row| row.1);
        self.delivery_country.as_deref().or(billed)
    }

    pub fn currency(&self) -> &str {
        self.foreign.as_ref().map_or("EUR", |currency| &currency.code)
    }

    pub fn lacks_number(&self) -> bool {
        self.number.as_deref().is_none_or(str::is_empty) && !self.is_template()
    }

    pub fn title(&self) -> &'static str {
        match self.document_type.as_str() {
            "AN" => "Angebot",
            "AB" => "Auftragsbestätigung",
            "LI" => "Lieferschein",
            "CN" => "Gutschrift",
            "SR" => "Stornorechnung",
            "MA" => "Zahlungserinnerung",
            "TR" => "Teilrechnung",
            "AR" => "Abschlagsrechnung",
            "ER" => "Schlussrechnung",
            "VOU" | "RV" => "Beleg",
            _ => "Rechnung",
        }
    }

    /// Returns the title with the number, if there is one yet.
    pub fn numbered_title(&self) -> String {
        match self.number.as_deref() {
            None | Some("") => self.title().into(),
            Some(number) => format!("{} Nr. {number}", self.title()),
        }
    }

    pub fn tax_side(&self, kind: Kind) -> Side {
        let revenue = match kind {
            Kind::Invoice | Kind::Order => true,
            Kind::CreditNote => self.booking_category.as_deref() == Some("UNDERACHIEVEMENT"),
            Kind::Voucher => self.voucher.is_revenue,
        };
        if revenue { Side::Revenue } else { Side::Expense }
    }
}

impl Document {
    pub fn is_draft(&self) -> bool {
        self.status == self.kind.spec().draft
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.positions.iter().map(|position| &position.line)
    }

    pub fn positions_as_numbered(&self) -> Vec<&Position> {
        let mut positions: Vec<_> = self.positions.iter().collect();
        positions.sort_by_key(|position| position.line.position_number());
        positions
    }

    /// Returns the sign of the bank movement that pays a positive total.
    pub fn payment_sign(&self) -> Decimal {
        let incoming = self.kind == Kind::Invoice || self.head.voucher.is_revenue;
        if incoming { Decimal::ONE } else { Decimal::NEGATIVE_ONE }
    }

    /// Returns what is still open in euros, whatever the document's currency.
    pub fn outstanding(&self) -> Decimal {
        self.totals.euros.gross() - self.paid
    }

    pub fn due(&self) -> Option<Moment> {
        if self.kind == Kind::Voucher {
            return self.head.voucher.payment_deadline;
        }
        let days = self.head.time_to_pay.unwrap_or(0);
        Some(Moment::midnight(days_after(self.head.date.day(), days.into())))
    }

    pub fn to_draft(&self) -> Draft {
        Draft {
            head: self.head.clone(),
            lines: self.lines().cloned().collect(),
            discounts: self.discounts.iter().map(|(_, discount)| discount.clone()).collect(),
        }
    }
}

//! Everything that the practice company has to guess about sevDesk, with both sides of each guess.
//!
//! The usual company takes the likelier side and the contrary company the other. No other module knows
//! which company it serves: it asks for the one guess that concerns it.

use super::vat_basis::VatBasis;

/// Guesses that shape the stored records, whether the API or the web app makes them.
#[derive(Clone, Copy, Hash)]
pub struct RecordGuesses {
    pub chart: Chart,
    pub files_vat_quarterly: bool,
    pub vat_basis: VatBasis,
    pub small_business_guidance: SmallBusinessGuidance,
    /// Finishing an invoice or a credit note also enshrines it.
    pub locks_on_completion: bool,
    pub arithmetic: Arithmetic,
    pub payment_moves_update: bool,
    /// After Skonto or a fee, `paidAmount` is the document's total and not the money that moved.
    pub difference_counts_as_paid: bool,
    pub reminder_deducts_payments: bool,
    /// An invoice reads back the reference type `CUSTOM` where its author chose none.
    pub fills_in_reference_type: bool,
    /// The block of text is printed when a document has both that and the single address fields.
    pub prints_address_block: bool,
    /// Adding or removing a tag renews the time at which its document was last changed.
    pub tagging_moves_update: bool,
    /// The tag relations of a deleted draft stay, and point at nothing.
    pub deleted_draft_keeps_tags: bool,
    /// A cancellation, a reminder or a credit note that is made from an invoice gets that invoice's cost centre.
    pub copies_cost_centre: bool,
    /// The history has transactions that a connected bank booked by itself (status 350).
    pub has_automatic_bookings: bool,
    /// A document that is made from another, such as a reminder, is printed in that one's language.
    pub copies_language: bool,
    /// Choosing a language renews the time at which the document was last changed.
    pub language_moves_update: bool,
    pub schedule: ScheduleGuesses,
}

/// Guesses about when a recurring invoice runs.
#[derive(Clone, Copy, Hash)]
pub struct ScheduleGuesses {
    /// A template that is paused or past its end has no next run. If it goes on, that is counted from the start.
    pub stopping_clears_next_run: bool,
    /// After a change of the interval, the next run is the first after the last one, counted from the start.
    pub new_interval_counts_from_start: bool,
    /// Sending the stored start again has the effect of a new one.
    pub same_start_restarts: bool,
    /// Runs on the 31st go back to that day after a shorter month.
    pub returns_to_day_of_start: bool,
    pub runs_on_end_day: bool,
    /// `accountLastInvoice` is the time at which the invoice was made, and not the day on which it was due.
    pub last_run_is_when_it_was_made: bool,
    /// A run renews the time at which its template was last changed.
    pub run_moves_update: bool,
}

/// Guesses about the API alone. sevDesk's web app always takes the usual side of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ApiGuesses {
    pub lists_positions_without_parent: bool,
    /// The booking types `CB`, `O`, `OF` and `MTC`, which settle a document despite a difference, are accepted.
    pub accepts_difference_bookings: bool,
    /// A booking may run against the sign of its transaction, as a fee does on a payout.
    pub nets_bookings: bool,
    /// A booked amount is compared with a foreign document's sum in euros, not in its own currency.
    pub settles_in_euros: bool,
    pub takes_xml_uploads: bool,
    /// The `iban` of a voucher is stored, and not ignored as an unknown key is.
    pub stores_voucher_iban: bool,
    pub saving_again_numbers_an_invoice: bool,
    pub next_number_reserves_by_default: bool,
    /// Finishing a credit note replaces its number if another one has it.
    pub replaces_used_credit_note_number: bool,
    /// `createInvoiceFromOrder` replies as saving does, not with the bare invoice.
    pub wraps_invoice_from_order: bool,
    pub checks_e_invoice_on_saving: bool,
    pub draft_credits_count_towards_the_limit: bool,
    /// The limits on credit notes that only the OpenAPI file states are enforced.
    pub enforces_unobserved_credit_rules: bool,
    /// When both prices of a part are sent, the net price is computed from the gross price, and not the reverse.
    pub gross_price_leads: bool,
    /// A new transaction without `entryDate` gets its value date, not the time of the request.
    pub enters_on_value_date: bool,
    pub order_end_date_is_inclusive: bool,
    pub refuses_large_limits: bool,
    /// An unknown id gives 404. Otherwise a GET by id gives an empty list, and any other request 400.
    pub unknown_id_is_404: bool,
    /// `total` is a string, a transaction's `amount` is a number, and an unset `sendType` is empty.
    pub uses_claimed_types: bool,
    pub sequence_by_type_is_a_list: bool,
    pub unauthorized_has_error_envelope: bool,
    /// Replies have the `deliveryAddressCountry` that a document was given.
    pub shows_delivery_country: bool,
    /// Automatic sending that is on reads as a record, and not as `"1"`.
    pub shows_sending_as_record: bool,
}

/// The two standard German charts of booking accounts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Chart {
    Skr03,
    Skr04,
}

/// What `ReceiptGuidance` shows a small business, which may book only under its own rules either way.
#[derive(Clone, Copy, Hash)]
pub enum SmallBusinessGuidance {
    OwnRulesOnly,
    BesideStandardRules,
}

/// How the sums of a sales document come about. Each document carries its own copy.
#[derive(Clone, Copy, Default, Hash)]
pub struct Arithmetic {
    /// Tax is rounded once for each rate, not for each position.
    pub rounds_per_rate: bool,
    /// The sums of a final invoice include its advances, although only the rest is owed.
    pub final_invoice_includes_advances: bool,
}

impl RecordGuesses {
    pub const USUAL: Self = Self {
        chart: Chart::Skr04,
        files_vat_quarterly: false,
        vat_basis: VatBasis::Accrual,
        small_business_guidance: SmallBusinessGuidance::OwnRulesOnly,
        locks_on_completion: false,
        arithmetic: Arithmetic { rounds_per_rate: false, final_invoice_includes_advances: false },
        payment_moves_update: true,
        difference_counts_as_paid: false,
        reminder_deducts_payments: true,
        fills_in_reference_type: true,
        prints_address_block: true,
        tagging_moves_update: false,
        deleted_draft_keeps_tags: false,
        copies_cost_centre: true,
        has_automatic_bookings: false,
        copies_language: true,
        language_moves_update: true,
        schedule: ScheduleGuesses {
            stopping_clears_next_run: false,
            new_interval_counts_from_start: false,
            same_start_restarts: false,
            returns_to_day_of_start: false,
            runs_on_end_day: true,
            last_run_is_when_it_was_made: true,
            run_moves_update: true,
        },
    };

    pub const CONTRARY: Self = Self {
        chart: Chart::Skr03,
        files_vat_quarterly: true,
        vat_basis: VatBasis::Cash,
        small_business_guidance: SmallBusinessGuidance::BesideStandardRules,
        locks_on_completion: true,
        arithmetic: Arithmetic { rounds_per_rate: true, final_invoice_includes_advances: true },
        payment_moves_update: false,
        difference_counts_as_paid: true,
        reminder_deducts_payments: false,
        fills_in_reference_type: false,
        prints_address_block: false,
        tagging_moves_update: true,
        deleted_draft_keeps_tags: true,
        copies_cost_centre: false,
        has_automatic_bookings: true,
        copies_language: false,
        language_moves_update: false,
        schedule: ScheduleGuesses {
            stopping_clears_next_run: true,
            new_interval_counts_from_start: true,
            same_start_restarts: true,
            returns_to_day_of_start: true,
            runs_on_end_day: false,
            last_run_is_when_it_was_made: false,
            run_moves_update: false,
        },
    };
}

impl ApiGuesses {
    pub const USUAL: Self = Self {
        lists_positions_without_parent: true,
        accepts_difference_bookings: true,
        nets_bookings: true,
        settles_in_euros: true,
        takes_xml_uploads: true,
        stores_voucher_iban: true,
        saving_again_numbers_an_invoice: true,
        next_number_reserves_by_default: true,
        replaces_used_credit_note_number: false,
        wraps_invoice_from_order: false,
        checks_e_invoice_on_saving: false,
        draft_credits_count_towards_the_limit: false,
        enforces_unobserved_credit_rules: false,
        gross_price_leads: false,
        enters_on_value_date: false,
        order_end_date_is_inclusive: true,
        refuses_large_limits: false,
        unknown_id_is_404: true,
        uses_claimed_types: false,
        sequence_by_type_is_a_list: false,
        unauthorized_has_error_envelope: true,
        shows_delivery_country: true,
        shows_sending_as_record: true,
    };

    pub const CONTRARY: Self = Self {
        lists_positions_without_parent: false,
        accepts_difference_bookings: false,
        nets_bookings: false,
        settles_in_euros: false,
        takes_xml_uploads: false,
        stores_voucher_iban: false,
        saving_again_numbers_an_invoice: false,
        next_number_reserves_by_default: false,
        replaces_used_credit_note_number: true,
        wraps_invoice_from_order: true,
        checks_e_invoice_on_saving: true,
        draft_credits_count_towards_the_limit: true,
        enforces_unobserved_credit_rules: true,
        gross_price_leads: true,
        enters_on_value_date: true,
        order_end_date_is_inclusive: false,
        refuses_large_limits: true,
        unknown_id_is_404: false,
        uses_claimed_types: true,
        sequence_by_type_is_a_list: true,
        unauthorized_has_error_envelope: false,
        shows_delivery_country: false,
        shows_sending_as_record: false,
    };
}

impl Default for RecordGuesses {
    fn default() -> Self {
        Self::USUAL
    }
}

impl Default for ApiGuesses {
    fn default() -> Self {
        Self::USUAL
    }
}

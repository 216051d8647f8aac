//! Tags and cost centres: setting them, and filtering and grouping by them.

mod cost_centres;
mod figures;
mod freshness;
mod helpers;
mod interrupted;
mod tagging;

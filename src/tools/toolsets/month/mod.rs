//! `sevdesk_month_plan`, which belongs to the toolset `banking`.

mod files;
mod items;
mod lists;
mod obstacles;
mod plan;
mod sorter;
mod steps;
mod texts;
mod topics;

use crate::settings::Toolset::Banking;
use crate::tools::framework::tool::{About, Tool};

pub(super) fn tools() -> Vec<Tool> {
    vec![Tool::read(
        Banking,
        About {
            name: "sevdesk_month_plan",
            title: "Plan the month's close",
            description: "Start here to close a month (Monatsabschluss; default: the last). It reads the bank lines \
                          and receipts. Pass `steps` unchanged to sevdesk_batch, with the `ifYes` of `questions` that \
                          the user confirms. `inSevdesk` is for the user. Call again to see what is left.",
        },
        plan::run,
    ).with_view()]
}

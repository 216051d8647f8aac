//! Finds a way for every unassigned bank line: a step that is certain, a question, or a task for sevDesk's own app.
//!
//! `planner` goes through the lines. `staff`, `taxes` and `bank` know the payments that need no receipt, `bills` and
//! `text_receipts` those that have one among the files, and `history` how each payee was booked before.

mod bank;
mod bills;
mod history;
mod inputs;
mod planner;
mod staff;
mod taxes;
mod text_receipts;
mod way;

pub use history::{Habit, History};
pub use inputs::{Bill, FileContents, MonthInputs, ReceiptFile};
pub use planner::{Plan, is_planned_in, plan};
pub use way::{Action, Booking, Doubt, Part, Task, Way};

//! Keeping personal data from the model, judged by everything that the server answers.

mod every_tool;
mod marks;
mod rules;
mod work;

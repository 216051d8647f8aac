//! Files on the user's computer, and pictures of them.

mod output_folder;
mod picture;

pub use output_folder::OutputFolder;
pub use picture::{DrawnPage, Picture, draw_page};

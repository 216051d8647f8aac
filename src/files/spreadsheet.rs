//! Writes CSV that a German Excel opens correctly on a double-click.

use crate::books::{Day, Money, text};

pub enum Cell {
    Text(Option<String>),
    Amount(Option<Money>),
    Day(Option<Day>),
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(Some(text.into()))
    }

    fn written(&self) -> Option<String> {
        Some(match self {
            Self::Text(text) => escape_formula(text.as_ref()?),
            Self::Amount(amount) => (*amount)?.to_string().replace('.', ","),
            Self::Day(day) => (*day)?.date().strftime("%d.%m.%Y").to_string(),
        })
    }
}

/// An apostrophe keeps a spreadsheet from running a cell as a formula.
fn escape_formula(untrusted: &str) -> String {
    let line = text::one_line(untrusted, 2000);
    if line.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) { format!("'{line}") } else { line }
}

/// The file is UTF-8 with a byte order mark, and has semicolons and Windows line ends.
pub fn csv(header: &[&str], rows: &[Vec<Cell>]) -> csv::Result<Vec<u8>> {
    let mut builder = csv::WriterBuilder::new();
    let mut writer = builder.delimiter(b';').terminator(csv::Terminator::CRLF).from_writer(b"\xef\xbb\xbf".to_vec());
    writer.write_record(header)?;
    for row in rows {
        writer.write_record(row.iter().map(|cell| cell.written().unwrap_or_default()))?;
    }
    Ok(writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

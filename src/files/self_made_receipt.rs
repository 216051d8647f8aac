//! Writes a self-made receipt (Eigenbeleg) as a PDF of one A4 page. Lengths are points from the bottom left corner.

use pdf_writer::{Content, Finish, Name, Pdf, Rect, Ref, Str};

use crate::books::{FileType, TypedFile, names, text};

const PAGE: Rect = Rect { x1: 0.0, y1: 0.0, x2: 595.0, y2: 842.0 };
const LEFT: f32 = 56.0;
const RIGHT: f32 = 539.0;
const VALUE_LEFT: f32 = 200.0;
const LINE_HEIGHT: f32 = 11.5;
const FONT_SIZE: f32 = 9.0;
/// Values are set in a font whose letters are all as wide, so this many fill their column.
const LETTERS_PER_LINE: usize = 62;
const BOLD: Name = Name(b"Helvetica-Bold");
const PLAIN: Name = Name(b"Helvetica");
const FOR_VALUES: Name = Name(b"Courier");

/// The page holds 45 lines of values. The same rows always give the same bytes, since an approval is bound to them.
pub fn pdf(rows: &[(&str, String)]) -> TypedFile {
    let mut content = Content::new();
    show(&mut content, (LEFT, 780.0), (BOLD, 20.0), "Eigenbeleg");
    show(&mut content, (LEFT, 760.0), (PLAIN, 10.0), "Selbst erstellter Ersatz für einen Beleg. Kein Vorsteuerabzug.");
    let mut y = 730.0;
    for (label, value) in rows {
        show(&mut content, (LEFT, y), (PLAIN, FONT_SIZE), label);
        for line in wrapped(value) {
            show(&mut content, (VALUE_LEFT, y), (FOR_VALUES, FONT_SIZE), &line);
            y -= LINE_HEIGHT;
        }
        y -= LINE_HEIGHT / 3.0;
    }
    let to_fill_in = [("Anschrift des Empfängers oder Zahlers, soweit bekannt", 24.0), ("Datum, Unterschrift", 46.0)];
    for (label, gap) in to_fill_in {
        y -= gap;
        content.set_line_width(0.5).move_to(LEFT, y).line_to(RIGHT, y).stroke();
        show(&mut content, (LEFT, y - LINE_HEIGHT), (PLAIN, FONT_SIZE), label);
    }
    TypedFile { r#type: FileType::Pdf, content: document_of(content) }
}

/// Breaks at spaces, and inside a word that is too long for a line of its own.
fn wrapped(value: &str) -> Vec<String> {
    let mut lines = vec![Vec::new()];
    for word in text::strip_hidden(value).split_whitespace() {
        for piece in word.chars().collect::<Vec<_>>().chunks(LETTERS_PER_LINE) {
            match lines.last_mut() {
                Some(line) if line.is_empty() => line.extend(piece),
                Some(line) if line.len() + piece.len() < LETTERS_PER_LINE => line.extend([' '].iter().chain(piece)),
                _ => lines.push(piece.to_vec()),
            }
        }
    }
    lines.into_iter().map(String::from_iter).collect()
}

/// The fonts that every reader has know the letters of Western Europe. Other Latin letters lose their accents.
fn show(content: &mut Content, (x, y): (f32, f32), (font, size): (Name, f32), text: &str) {
    let letter = |letter: char| if letter > 'ÿ' { names::without_accents(&letter.to_string()) } else { letter.into() };
    let western: String = text.chars().map(letter).collect();
    let (bytes, ..) = encoding_rs::WINDOWS_1252.encode(&western);
    content.begin_text().set_font(font, size).next_line(x, y).show(Str(&bytes)).end_text();
}

fn document_of(content: Content) -> Vec<u8> {
    let [catalog, tree, page_id, stream] = [1, 2, 3, 4].map(Ref::new);
    let fonts = [(BOLD, Ref::new(5)), (PLAIN, Ref::new(6)), (FOR_VALUES, Ref::new(7))];
    let mut pdf = Pdf::new();
    pdf.catalog(catalog).pages(tree);
    pdf.pages(tree).kids([page_id]).count(1);
    let mut page = pdf.page(page_id);
    page.media_box(PAGE).parent(tree).contents(stream).resources().fonts().pairs(fonts);
    page.finish();
    for (name, id) in fonts {
        pdf.type1_font(id).base_font(name).encoding_predefined(Name(b"WinAnsiEncoding"));
    }
    pdf.stream(stream, &content.finish());
    pdf.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::pdf_text;

    #[test]
    fn any_text_stays_text_and_stays_on_the_page() {
        let rows = [("Name", "Łukasz Müller (x) \\) Tj € ET".to_owned()), ("Grund", "a".repeat(70) + " Ende")];
        let (pages, text) = pdf_text::read(pdf(&rows).content, 1, 1).expect("a PDF");
        let lines: Vec<&str> = text.lines().collect();
        assert_eq!((pages, lines[0], lines[2]), (1, "Eigenbeleg", "Name Lukasz Müller (x) \\) Tj € ET"));
        assert_eq!([lines[3], lines[4]], [format!("Grund {}", "a".repeat(62)), "aaaaaaaa Ende".to_owned()]);
        assert_eq!(lines.last(), Some(&"Datum, Unterschrift"));
    }
}

//! The text of a PDF's pages, line by line as it is printed.

use hayro::hayro_interpret::font::{Glyph, GlyphRun};
use hayro::hayro_interpret::hayro_cmap::BfString;
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps, InterpreterCache,
    InterpreterSettings, SoftMask, TransformExt, interpret_page,
};
use hayro::kurbo::{BezPath, Point, Rect};

use super::picture::{open_pdf, page_index};
use crate::error::Result;

/// A dense page has a tenth of this.
const MAX_LETTERS_PER_PAGE: usize = 50_000;
/// A glyph's own coordinates count this many units to the size of its font.
const UNITS_PER_EM: f64 = 1000.0;
/// A gap of this share of the font's size parts two words. A space takes about a quarter.
const MIN_WORD_GAP: f64 = 0.15;

/// Its place counts from the top left corner of the page.
struct Letter {
    text: String,
    start: Point,
    end_x: f64,
    size: f64,
}

#[derive(Default)]
struct Letters(Vec<Letter>);

/// Returns how many pages the PDF has, and the text of `count` of them from `number` on. Only the worker limits the
/// time and memory that this takes.
pub fn read(content: Vec<u8>, number: usize, count: usize) -> Result<(usize, String)> {
    let pdf = open_pdf(content)?;
    let (cache, mut texts) = (InterpreterCache::new(), Vec::new());
    for page in pdf.pages().iter().skip(page_index(&pdf, number)?).take(count) {
        let ((width, height), to_top_left) = (page.render_dimensions(), page.initial_transform(true).to_kurbo());
        let area = Rect::new(0.0, 0.0, width.into(), height.into());
        let mut context = Context::new(to_top_left, area, &cache, pdf.xref(), InterpreterSettings::default());
        let mut letters = Letters::default();
        interpret_page(page, &mut context, &mut letters);
        // What lies outside the page is seen by nobody who checks the receipt.
        letters.0.retain(|letter| area.contains(letter.start));
        texts.push(letters.into_text());
    }
    Ok((pdf.pages().len(), texts.join("\n\n")))
}

impl Letters {
    fn into_text(mut self) -> String {
        self.0.sort_by(|one, other| one.start.y.total_cmp(&other.start.y));
        let lines =
            self.0.chunk_by_mut(|above, below| below.start.y - above.start.y < above.size.min(below.size) / 3.0);
        lines.map(line_text).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
    }
}

fn line_text(letters: &mut [Letter]) -> String {
    letters.sort_by(|one, other| one.start.x.total_cmp(&other.start.x));
    let (mut line, mut before) = (String::new(), None::<&Letter>);
    for letter in &*letters {
        // Some programs make print bold by drawing it twice.
        let is_near = |before: &Letter| letter.start.x - before.start.x < letter.size * MIN_WORD_GAP;
        if before.is_some_and(|before| before.text == letter.text && is_near(before)) {
            continue;
        }
        if before.is_some_and(|before| letter.start.x - before.end_x > letter.size * MIN_WORD_GAP) {
            line.push(' ');
        }
        line += &letter.text;
        before = Some(letter);
    }
    line.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Device<'_> for Letters {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, '_>, props: DrawProps<'_>, _: &DrawMode) {
        for glyph in run.glyphs().iter().take(MAX_LETTERS_PER_PAGE.saturating_sub(self.0.len())) {
            let text = match glyph.as_unicode() {
                Some(BfString::Char(character)) => character.to_string(),
                Some(BfString::String(text)) => text,
                None => char::REPLACEMENT_CHARACTER.to_string(),
            };
            let width = match &**glyph {
                Glyph::Outline(outline) => outline.advance_width(),
                Glyph::Type3(drawn) => drawn.advance_width(),
            };
            let place = |x, y| props.transform * glyph.transform() * Point::new(x, y);
            let (start, end_x) = (place(0.0, 0.0), place(width.map_or(UNITS_PER_EM / 2.0, f64::from), 0.0).x);
            self.0.push(Letter { text, start, end_x, size: start.distance(place(0.0, UNITS_PER_EM)) });
        }
    }

    fn draw_path(&mut self, _: &BezPath, _: DrawProps<'_>, _: &DrawMode) {}

    fn draw_image(&mut self, _: Image<'_, '_>, _: ImageDrawProps<'_>) {}

    fn push_clip_path(&mut self, _: &ClipPath) {}

    fn pop_clip(&mut self) {}

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'_>>, _: BlendMode) {}

    fn pop_transparency_group(&mut self) {}
}

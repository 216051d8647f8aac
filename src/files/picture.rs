//! One page of a PDF, or a photo, as images that a chat can show.

use std::io::Cursor;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hayro::hayro_interpret::{InterpreterSettings, InterpreterWarning};
use hayro::hayro_syntax::{LoadPdfError, Pdf};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Rgb, RgbImage, RgbaImage};
use serde::{Deserialize, Serialize};

use crate::books::{FileType, TypedFile};
use crate::error::{Error, ErrorKind, Result};

/// Claude scales down an image with a longer side. At this size an A4 page has 134 dpi.
const MAX_SIDE_PIXELS: u32 = 1568;
/// Base64 adds a third to this, which is still about half of the 1 MB that hosts refuse.
pub const MAX_PICTURE_BYTES: usize = 400_000;
/// With Base64 and the largest text, the pictures of one result stay below that 1 MB.
pub const MAX_RESULT_PICTURE_BYTES: usize = 680_000;
/// A page that is more than this many times as high as it is wide takes a further strip.
const MAX_STRIP_RATIO: f32 = 2.5;
const MAX_STRIPS: u32 = 5;
/// A line of print at the border of two strips is whole in one of them.
const STRIP_OVERLAP_PIXELS: u32 = 40;
const JPEG_QUALITY: u8 = 75;
/// This admits the photos of a 50-megapixel phone.
const MAX_PHOTO_PIXELS: u64 = 52_000_000;

#[derive(Serialize, Deserialize)]
pub struct DrawingSummary {
    pub pages: usize,
    pub incomplete: bool,
    /// How many of the bytes each picture takes.
    pub lengths: Vec<usize>,
}

/// The bytes are those of one PNG or JPEG after another. Only the worker limits the time and memory that this takes.
pub fn draw(file: TypedFile, page: usize, max_bytes: usize, in_strips: bool) -> Result<(DrawingSummary, Vec<u8>)> {
    let photo = |format| if page == 1 { decode_photo(&file.content, format) } else { Err(no_such_page(1)) };
    let whole_photo = DrawingSummary { pages: 1, incomplete: false, lengths: Vec::new() };
    let (pixels, drawn) = match file.r#type {
        FileType::Png => (photo(ImageFormat::Png)?, whole_photo),
        FileType::Jpeg => (photo(ImageFormat::Jpeg)?, whole_photo),
        FileType::Pdf => render_pdf(file.content, page)?,
        FileType::Xml => return Err(cannot_show("is XML, which has no pages")),
    };
    let strips = if in_strips { cut_into_strips(&on_white(&pixels)) } else { vec![on_white(&pixels)] };
    let bytes_each = MAX_PICTURE_BYTES.min(max_bytes / strips.len());
    let pictures: Result<Vec<_>, _> = strips.into_iter().map(|strip| encode(strip, bytes_each)).collect();
    let pictures = pictures.map_err(|cause| {
        Error::internal("The image could not be written. Please report it.").with_detail(cause.to_string())
    })?;
    Ok((DrawingSummary { lengths: pictures.iter().map(Vec::len).collect(), ..drawn }, pictures.concat()))
}

/// The size in pixels to which the longer side of a page is scaled.
fn longest_side(width: f32, height: f32) -> u32 {
    let strips = ((height / width / MAX_STRIP_RATIO).ceil() as u32).clamp(1, MAX_STRIPS);
    strips * (MAX_SIDE_PIXELS - STRIP_OVERLAP_PIXELS) + STRIP_OVERLAP_PIXELS
}

fn cut_into_strips(pixels: &RgbImage) -> Vec<RgbImage> {
    let tops = 0..pixels.height().saturating_sub(STRIP_OVERLAP_PIXELS).max(1);
    let strip = |top| image::imageops::crop_imm(pixels, 0, top, pixels.width(), MAX_SIDE_PIXELS).to_image();
    tops.step_by((MAX_SIDE_PIXELS - STRIP_OVERLAP_PIXELS) as usize).map(strip).collect()
}

/// The PDF that this returns has at least one page.
pub fn open_pdf(content: Vec<u8>) -> Result<Pdf> {
    let pdf = Pdf::new(content).map_err(|cause| match cause {
        LoadPdfError::Decryption(_) => cannot_show("is an encrypted PDF that needs a password"),
        LoadPdfError::Invalid => damaged_pdf(),
    })?;
    if pdf.pages().is_empty() { Err(damaged_pdf()) } else { Ok(pdf) }
}

/// `number` counts from 1.
pub fn page_index(pdf: &Pdf, number: usize) -> Result<usize> {
    let pages = pdf.pages().len();
    number.checked_sub(1).filter(|index| *index < pages).ok_or_else(|| no_such_page(pages))
}

fn damaged_pdf() -> Error {
    cannot_show("is a damaged PDF")
}

fn render_pdf(content: Vec<u8>, number: usize) -> Result<(RgbaImage, DrawingSummary)> {
    let pdf = open_pdf(content)?;
    let pages = pdf.pages();
    let page = &pages[page_index(&pdf, number)?];
    let (width, height) = page.render_dimensions();
    let scale = longest_side(width, height) as f32 / width.max(height);
    if !scale.is_normal() || width.min(height) * scale < 1.0 {
        return Err(damaged_pdf());
    }
    let size = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
    let skipped = Arc::new(AtomicBool::new(false));
    let pixmap = hayro::render(
        page,
        &RenderCache::new(),
        &settings_that_flag_skips(Arc::clone(&skipped)),
        &Default::default(),
        &size,
    );
    let incomplete = skipped.load(Ordering::Relaxed);
    if incomplete && pixmap.data_as_u8_slice().iter().all(|channel| *channel == u8::MAX) {
        return Err(cannot_show("has nothing on this page but a damaged or huge image, or an unknown font"));
    }
    let pixels = RgbaImage::from_raw(pixmap.width().into(), pixmap.height().into(), pixmap.data_as_u8_slice().to_vec());
    Ok((pixels.ok_or_else(damaged_pdf)?, DrawingSummary { pages: pages.len(), incomplete, lengths: Vec::new() }))
}

/// The renderer skips what it cannot draw. These settings make it set `skipped` when it does.
fn settings_that_flag_skips(skipped: Arc<AtomicBool>) -> InterpreterSettings {
    let note = move |warning| {
        if matches!(warning, InterpreterWarning::ImageDecodeFailure | InterpreterWarning::UnsupportedFont) {
            skipped.store(true, Ordering::Relaxed);
        }
    };
    InterpreterSettings { warning_sink: Arc::new(note), ..Default::default() }
}

fn decode_photo(content: &[u8], format: ImageFormat) -> Result<RgbaImage> {
    let damaged = |cause: ImageError| cannot_show("is a damaged image").with_detail(cause.to_string());
    let mut decoder = ImageReader::with_format(Cursor::new(content), format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    let too_large = || cannot_show(&format!("has {width} by {height} pixels, which is too many"));
    if u64::from(width) * u64::from(height) > MAX_PHOTO_PIXELS {
        return Err(too_large());
    }
    // Phones store a photo as the sensor saw it, with a note on how to turn it.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let is_turned = matches!(
        orientation,
        Orientation::Rotate90 | Orientation::Rotate270 | Orientation::Rotate90FlipH | Orientation::Rotate270FlipH
    );
    let side =
        if is_turned { longest_side(height as f32, width as f32) } else { longest_side(width as f32, height as f32) };
    // A progressive JPEG takes three times the memory of another, and its decoder calls a lack of that a bad format.
    let mut photo =
        DynamicImage::from_decoder(decoder).map_err(|cause| match cause.to_string().contains("allocate") {
            true => too_large(),
            false => damaged(cause),
        })?;
    if width.max(height) > side {
        photo = photo.thumbnail(side, side);
    }
    photo.apply_orientation(orientation);
    Ok(photo.into_rgba8())
}

/// Black text on a transparent ground would otherwise be black on black.
fn on_white(pixels: &RgbaImage) -> RgbImage {
    RgbImage::from_fn(pixels.width(), pixels.height(), |x, y| {
        let [red, green, blue, alpha] = pixels.get_pixel(x, y).0;
        let blend = |colour: u8| 255 - (u16::from(255 - colour) * u16::from(alpha) / 255) as u8;
        Rgb([blend(red), blend(green), blend(blue)])
    })
}

/// PNG keeps print sharp. Scans and photos fit only as JPEG, and the noisiest only when smaller.
fn encode(mut pixels: RgbImage, max_bytes: usize) -> Result<Vec<u8>, ImageError> {
    let mut bytes = Vec::new();
    pixels.write_with_encoder(PngEncoder::new(&mut bytes))?;
    if bytes.len() <= max_bytes {
        return Ok(bytes);
    }
    loop {
        bytes.clear();
        pixels.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))?;
        if bytes.len() <= max_bytes {
            return Ok(bytes);
        }
        let smaller = |side: u32| (side * 3 / 4).max(1);
        pixels = image::imageops::thumbnail(&pixels, smaller(pixels.width()), smaller(pixels.height()));
    }
}

fn no_such_page(pages: usize) -> Error {
    Error::validation(format!("There is no such page. The last one is {pages}."))
}

pub fn cannot_show(reason: &str) -> Error {
    let message = format!(
        "This file cannot be shown: it {reason}. The user can open it themselves, and save a plain copy if it is \
         needed."
    );
    Error::new(ErrorKind::OutputInvalid, message)
}

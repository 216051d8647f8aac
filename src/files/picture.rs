//! One page of a PDF, or a photo, as an image that a chat can show.

use std::io::Cursor;
use std::time::Duration;

use hayro::hayro_syntax::{LoadPdfError, Pdf};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Rgb, RgbImage, RgbaImage};
use tokio::sync::{Semaphore, oneshot};

use crate::books::{File, FileType};
use crate::error::{Error, ErrorKind, Result};

/// Claude scales down anything longer. An A4 page gets 134 dpi.
const LONGEST_SIDE: u32 = 1568;
/// A third more as base64, which is still about half of the 1 MB that hosts refuse.
const LARGEST_PICTURE_BYTES: usize = 400_000;
const JPEG_QUALITY: u8 = 75;
/// Admits the photos of a 50-megapixel phone.
const MOST_PHOTO_PIXELS: u64 = 64_000_000;
const TIME_TO_DRAW: Duration = Duration::from_secs(25);
/// PDF objects nest, and running out of stack would end the process.
const STACK_BYTES: usize = 64 << 20;

/// A drawing cannot be stopped, so it keeps its place even after its call gave up.
static DRAWING: Semaphore = Semaphore::const_new(2);

pub struct Picture {
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

pub struct DrawnPage {
    pub picture: Picture,
    pub pages: usize,
}

/// `page` counts from 1.
pub async fn draw_page(file: File, page: usize) -> Result<DrawnPage> {
    let too_slow = "Drawing this page took too long. The user can open the document in sevDesk.";
    tokio::time::timeout(TIME_TO_DRAW, on_own_thread(move || draw(file, page)))
        .await
        .unwrap_or_else(|_| Err(Error::new(ErrorKind::Timeout, too_slow)))
}

/// Not on the runtime's blocking pool, which would wait for an endless drawing at shutdown.
async fn on_own_thread<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let place = DRAWING.acquire().await;
    let (sender, outcome) = oneshot::channel();
    let thread = std::thread::Builder::new().name("drawing".to_owned()).stack_size(STACK_BYTES).spawn(move || {
        let _place = place;
        let _ = sender.send(work());
    });
    thread.map_err(|cause| Error::internal("Drawing could not start. Try again.").with_detail(cause.to_string()))?;
    // A panic drops the sender.
    outcome.await.unwrap_or_else(|_| Err(cannot_show("is damaged, or uses something that cannot be drawn")))
}

fn draw(file: File, page: usize) -> Result<DrawnPage> {
    let photo = |format| if page == 1 { decode_photo(&file.content, format) } else { Err(no_such_page(1)) };
    let (pixels, pages) = match file.r#type {
        FileType::Png => (photo(ImageFormat::Png)?, 1),
        FileType::Jpeg => (photo(ImageFormat::Jpeg)?, 1),
        FileType::Pdf => render_pdf(file.content, page)?,
        FileType::Xml => return Err(cannot_show("is XML, which has no pages")),
    };
    let picture = encode(on_white(&pixels)).map_err(|cause| {
        Error::internal("The image could not be written. Please report it.").with_detail(cause.to_string())
    })?;
    Ok(DrawnPage { picture, pages })
}

fn render_pdf(content: Vec<u8>, number: usize) -> Result<(RgbaImage, usize)> {
    let damaged = || cannot_show("is a damaged PDF");
    let pdf = Pdf::new(content).map_err(|cause| match cause {
        LoadPdfError::Decryption(_) => cannot_show("is a PDF that needs a password"),
        LoadPdfError::Invalid => damaged(),
    })?;
    let pages = pdf.pages();
    if pages.is_empty() {
        return Err(damaged());
    }
    let page = number.checked_sub(1).and_then(|index| pages.get(index)).ok_or_else(|| no_such_page(pages.len()))?;
    let (width, height) = page.render_dimensions();
    let scale = LONGEST_SIDE as f32 / width.max(height);
    if !scale.is_normal() || width.min(height) * scale < 1.0 {
        return Err(damaged());
    }
    let size = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
    let pixmap = hayro::render(page, &RenderCache::new(), &Default::default(), &Default::default(), &size);
    let pixels = RgbaImage::from_raw(pixmap.width().into(), pixmap.height().into(), pixmap.data_as_u8_slice().to_vec());
    Ok((pixels.ok_or_else(damaged)?, pages.len()))
}

fn decode_photo(content: &[u8], format: ImageFormat) -> Result<RgbaImage> {
    let damaged = |cause: ImageError| cannot_show("is a damaged image").with_detail(cause.to_string());
    let mut decoder = ImageReader::with_format(Cursor::new(content), format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MOST_PHOTO_PIXELS {
        return Err(cannot_show(&format!("has {width} by {height} pixels, which is too many")));
    }
    // Phones store a photo as the sensor saw it, with a note on how to turn it.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut photo = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    if width.max(height) > LONGEST_SIDE {
        photo = photo.thumbnail(LONGEST_SIDE, LONGEST_SIDE);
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
fn encode(mut pixels: RgbImage) -> Result<Picture, ImageError> {
    let mut bytes = Vec::new();
    pixels.write_with_encoder(PngEncoder::new(&mut bytes))?;
    if bytes.len() <= LARGEST_PICTURE_BYTES {
        return Ok(Picture { media_type: "image/png", bytes });
    }
    loop {
        bytes.clear();
        pixels.write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))?;
        if bytes.len() <= LARGEST_PICTURE_BYTES {
            return Ok(Picture { media_type: "image/jpeg", bytes });
        }
        let smaller = |side: u32| (side * 3 / 4).max(1);
        pixels = image::imageops::thumbnail(&pixels, smaller(pixels.width()), smaller(pixels.height()));
    }
}

fn no_such_page(pages: usize) -> Error {
    Error::validation(format!("There is no such page. The last one is {pages}."))
}

fn cannot_show(reason: &str) -> Error {
    let message = format!("This file cannot be shown: it {reason}. The user can open it in sevDesk.");
    Error::new(ErrorKind::OutputInvalid, message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_while_drawing_is_an_error_and_frees_its_place() {
        for _ in 0..3 {
            let error = on_own_thread::<()>(|| panic!("a bad file")).await.expect_err("an error");
            assert!(error.message.contains("cannot be shown"), "{error}");
        }
    }
}

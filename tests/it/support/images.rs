//! Measures the pictures that tools return.

use image::GrayImage;

pub fn dark_pixels(page: &GrayImage) -> usize {
    page.iter().filter(|brightness| **brightness < 128).count()
}

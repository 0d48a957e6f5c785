//! Photos as phones save them, made upright, small and free of metadata.
//!
//! Only the pixels are kept: whatever else a file holds, its location above all, is left behind.

mod decode;
#[cfg(test)]
mod tests;

use std::fmt::{self, Display};

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, Rgb, RgbImage};

pub const LARGEST_FILE: usize = 20 * 1024 * 1024;
/// A half or a quarter of what phones' cameras give is just under this.
const LONGEST_SIDE: u32 = 2048;
const THUMBNAIL_SIDE: u32 = 400;
const QUALITY: u8 = 80;

pub struct Picture {
    pub jpeg: Vec<u8>,
    pub thumbnail: Vec<u8>,
}

/// Why a file cannot be taken. It displays as the end of a sentence that begins with the file.
#[derive(Debug, PartialEq, Eq)]
pub enum Unfit {
    Empty,
    TooLarge,
    /// With its name, if it is a known one.
    OtherFormat(Option<&'static str>),
    Damaged,
    TooManyPixels {
        width: u32,
        height: u32,
        most_megapixels: u64,
    },
    TooSlow,
}

impl Picture {
    pub fn read(file: &[u8]) -> Result<Self, Unfit> {
        let (pixels, orientation) = decode::decode(file)?;
        let mut image = DynamicImage::from(on_white(shrunk(pixels, LONGEST_SIDE)));
        image.apply_orientation(orientation);
        let jpeg = encode(&image, QUALITY)?;
        let thumbnail = encode(&shrunk(image, THUMBNAIL_SIDE), QUALITY)?;
        Ok(Self { jpeg, thumbnail })
    }
}

/// The largest copy of a stored picture that takes no more than `bytes`.
pub fn fit(jpeg: Vec<u8>, bytes: usize) -> Result<Vec<u8>, Unfit> {
    const ROUGH: u8 = 55;
    if jpeg.len() <= bytes {
        return Ok(jpeg);
    }
    let (image, _) = decode::decode(&jpeg)?;
    for side in [1280, 1024, 800, 640, 512, 400, 256, 128] {
        let copy = encode(&shrunk(image.clone(), side), ROUGH)?;
        if copy.len() <= bytes {
            return Ok(copy);
        }
    }
    Err(Unfit::TooLarge)
}

/// The finer filters of `resize` would hold 16 bytes for each pixel.
fn shrunk(image: DynamicImage, side: u32) -> DynamicImage {
    if image.width().max(image.height()) > side { image.thumbnail(side, side) } else { image }
}

/// JPEG has no transparency, and a drawing in black would be lost on black.
fn on_white(image: DynamicImage) -> RgbImage {
    if !image.has_alpha() {
        return image.into_rgb8();
    }
    let image = image.into_rgba8();
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image.get_pixel(x, y).0;
        let ink = |value: u8| u16::from(u8::MAX - value) * u16::from(alpha) / 255;
        Rgb([red, green, blue].map(|value| u8::MAX - ink(value) as u8))
    })
}

fn encode(image: &DynamicImage, quality: u8) -> Result<Vec<u8>, Unfit> {
    let mut jpeg = Vec::new();
    let written = image.write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, quality));
    written.map(|()| jpeg).map_err(|_| Unfit::Damaged)
}

impl Display for Unfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("is empty"),
            Self::TooLarge => write!(f, "is over {} MB", LARGEST_FILE >> 20),
            Self::OtherFormat(Some(name)) => write!(f, "is {name}; save it as JPEG, PNG or WebP"),
            Self::OtherFormat(None) => f.write_str("is not a JPEG, PNG or WebP picture"),
            Self::Damaged => f.write_str("is cut short or damaged; copy it or take it again"),
            Self::TooManyPixels { width, height, most_megapixels } => write!(
                f,
                "is {width} by {height} pixels, and a file of its kind may have \
                 {most_megapixels} megapixels; make it smaller"
            ),
            Self::TooSlow => f.write_str("took too long to read; save it afresh, or smaller"),
        }
    }
}

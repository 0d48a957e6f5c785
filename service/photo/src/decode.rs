//! From a file to pixels, within limits on memory and time.

use std::io::{self, BufReader, Cursor, Read};
use std::time::{Duration, Instant};

use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, ImageDecoder, ImageFormat, ImageReader, RgbImage};
use jpeg_decoder::{CodingProcess, PixelFormat};

use crate::{LARGEST_FILE, Unfit};

/// Of a camera's own JPEG, which is made smaller while it is read.
const MOST_MEGAPIXELS: u64 = 210;
/// Of one that must be held whole first, at up to seven bytes a pixel.
const MOST_MEGAPIXELS_HELD: u64 = 13;
/// A JPEG is halved for as long as that leaves it this many pixels on its longer side.
const ENOUGH_SIDE: u16 = 1600;
/// A JPEG spends at least one bit on each block of 8 by 8.
const MOST_PIXELS_IN_A_BYTE: u64 = 8 * 8 * 8;
const PATIENCE: Duration = Duration::from_secs(20);

pub fn decode(file: &[u8]) -> Result<(DynamicImage, Orientation), Unfit> {
    match image::guess_format(file) {
        _ if file.is_empty() => Err(Unfit::Empty),
        _ if file.len() > LARGEST_FILE => Err(Unfit::TooLarge),
        Ok(ImageFormat::Jpeg) => jpeg(file),
        Ok(format @ (ImageFormat::Png | ImageFormat::WebP)) => whole(file, format),
        other => Err(Unfit::OtherFormat(name_of(file, other.ok()))),
    }
}

/// `image`'s own decoder would hold 150 MB for a phone's 50 megapixels, and fills in what a
/// truncated file lacks.
fn jpeg(file: &[u8]) -> Result<(DynamicImage, Orientation), Unfit> {
    let deadline = Instant::now() + PATIENCE;
    let unfit = |_| if Instant::now() > deadline { Unfit::TooSlow } else { Unfit::Damaged };
    let mut decoder =
        jpeg_decoder::Decoder::new(BufReader::with_capacity(512, Until { file, deadline }));
    decoder.read_info().map_err(unfit)?;
    let info = decoder.info().ok_or(Unfit::Damaged)?;
    let most = match info.coding_process {
        CodingProcess::DctSequential => MOST_MEGAPIXELS,
        CodingProcess::DctProgressive => MOST_MEGAPIXELS_HELD,
        CodingProcess::Lossless => return Err(Unfit::OtherFormat(Some("a camera's raw file"))),
    };
    let pixels = check_pixels((info.width.into(), info.height.into()), most)?;
    if pixels / MOST_PIXELS_IN_A_BYTE > file.len() as u64 {
        return Err(Unfit::Damaged);
    }
    if info.pixel_format == PixelFormat::CMYK32 {
        return Err(Unfit::OtherFormat(Some("in printers' CMYK colours")));
    }

    let (width, height) = decoder.scale(ENOUGH_SIDE, ENOUGH_SIDE).map_err(unfit)?;
    let (width, height, samples) = (width.into(), height.into(), decoder.decode().map_err(unfit)?);
    let image = match info.pixel_format {
        PixelFormat::L8 => GrayImage::from_raw(width, height, samples).map(DynamicImage::from),
        _ => RgbImage::from_raw(width, height, samples).map(DynamicImage::from),
    };
    let orientation = decoder.exif_data().and_then(Orientation::from_exif_chunk);
    Ok((image.ok_or(Unfit::Damaged)?, orientation.unwrap_or(Orientation::NoTransforms)))
}

fn whole(file: &[u8], format: ImageFormat) -> Result<(DynamicImage, Orientation), Unfit> {
    let mut reader = ImageReader::with_format(Cursor::new(file), format);
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(4 * MOST_MEGAPIXELS_HELD * 1_000_000);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(|_| Unfit::Damaged)?;
    let is_deep = decoder.color_type().bytes_per_pixel() > 4;
    check_pixels(decoder.dimensions(), MOST_MEGAPIXELS_HELD / if is_deep { 2 } else { 1 })?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    Ok((DynamicImage::from_decoder(decoder).map_err(|_| Unfit::Damaged)?, orientation))
}

fn check_pixels((width, height): (u32, u32), most_megapixels: u64) -> Result<u64, Unfit> {
    match u64::from(width) * u64::from(height) {
        pixels if pixels <= most_megapixels * 1_000_000 => Ok(pixels),
        _ => Err(Unfit::TooManyPixels { width, height, most_megapixels }),
    }
}

fn name_of(file: &[u8], format: Option<ImageFormat>) -> Option<&'static str> {
    Some(match (format, file.get(4..12)) {
        (Some(ImageFormat::Avif), _) => "an AVIF picture",
        (Some(ImageFormat::Bmp), _) => "a BMP picture",
        (Some(ImageFormat::Gif), _) => "a GIF",
        (Some(ImageFormat::Tiff), _) => "a TIFF or a camera's raw file",
        (_, Some(b"ftypheic" | b"ftypheix" | b"ftypmif1" | b"ftypmsf1")) => "a HEIC picture",
        (_, Some([b'f', b't', b'y', b'p', ..])) => "a video",
        _ if file.starts_with(b"%PDF") => "a PDF",
        _ => return None,
    })
}

/// A JPEG may have any number of scans, of a few bytes each, and every one goes over all its pixels.
struct Until<'a> {
    file: &'a [u8],
    deadline: Instant,
}

impl Read for Until<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if Instant::now() > self.deadline {
            return Err(io::ErrorKind::TimedOut.into());
        }
        self.file.read(buffer)
    }
}

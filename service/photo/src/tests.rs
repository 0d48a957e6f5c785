use std::io::Cursor;

use image::{ImageEncoder, ImageFormat, Rgba, RgbaImage};

use super::*;

const FORMATS: [ImageFormat; 3] = [ImageFormat::Jpeg, ImageFormat::Png, ImageFormat::WebP];

/// Blue, with a red corner at the top left.
fn scene(width: u32, height: u32) -> DynamicImage {
    let is_corner = |x, y| x < width / 2 && y < height / 2;
    RgbImage::from_fn(width, height, |x, y| {
        Rgb(if is_corner(x, y) { [255, 0, 0] } else { [0, 0, 255] })
    })
    .into()
}

fn saved(image: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn saved_turned(format: ImageFormat, orientation: u8) -> Vec<u8> {
    fn write(mut encoder: impl ImageEncoder, exif: Vec<u8>) {
        encoder.set_exif_metadata(exif).unwrap();
        scene(64, 32).write_with_encoder(encoder).unwrap();
    }
    let entry = [0x01, 0x12, 0, 3, 0, 0, 0, 1, 0, orientation, 0, 0];
    let exif = [&b"MM\0*\0\0\0\x08\0\x01"[..], &entry, &[0; 4], b"secret"].concat();
    let mut file = Vec::new();
    match format {
        ImageFormat::Jpeg => write(JpegEncoder::new(&mut file), exif),
        ImageFormat::Png => write(image::codecs::png::PngEncoder::new(&mut file), exif),
        _ => write(image::codecs::webp::WebPEncoder::new_lossless(&mut file), exif),
    }
    file
}

fn pixels(jpeg: &[u8]) -> RgbImage {
    image::load_from_memory(jpeg).unwrap().into_rgb8()
}

fn refusal(file: &[u8]) -> Unfit {
    Picture::read(file).err().unwrap()
}

#[test]
fn each_orientation_of_each_format_comes_out_upright_with_no_metadata() {
    // Where the stored top left is to be seen, as (is right, is low).
    let corners = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0), (1, 0), (1, 1), (0, 1)];
    for (format, (orientation, (right, low))) in
        FORMATS.into_iter().flat_map(|format| (1..).zip(corners).map(move |it| (format, it)))
    {
        let Picture { jpeg, thumbnail } =
            Picture::read(&saved_turned(format, orientation)).unwrap();
        let (width, height) = pixels(&jpeg).dimensions();
        assert_eq!((width, height), if orientation < 5 { (64, 32) } else { (32, 64) });
        for file in [jpeg, thumbnail] {
            let corner = pixels(&file)[(right * (width - 1), low * (height - 1))];
            assert!(corner.0[0] > 200, "{format:?} {orientation}");
            assert!(!file.windows(4).any(|bytes| bytes == b"Exif" || bytes == b"secr"));
        }
    }
}

#[test]
fn a_large_picture_is_made_smaller_and_a_thin_one_keeps_a_pixel() {
    for (from, to, thumbnail) in [
        ((4032, 96), (2016, 48), (400, 10)),
        ((3000, 150), (2048, 102), (400, 20)),
        ((1, 9000), (1, 2048), (1, 400)),
    ] {
        let picture = Picture::read(&saved(&scene(from.0, from.1), ImageFormat::Jpeg)).unwrap();
        assert_eq!(pixels(&picture.jpeg).dimensions(), to);
        assert_eq!(pixels(&picture.thumbnail).dimensions(), thumbnail);
    }
}

#[test]
fn what_is_transparent_becomes_white() {
    let clear = RgbaImage::from_pixel(8, 8, Rgba([0; 4])).into();
    let picture = Picture::read(&saved(&clear, ImageFormat::Png)).unwrap();
    assert_eq!(pixels(&picture.jpeg)[(4, 4)], Rgb([255; 3]));
}

#[test]
fn a_file_that_is_cut_short_is_refused_and_one_with_a_video_behind_it_is_not() {
    for format in FORMATS {
        let file = saved(&scene(200, 200), format);
        for tenths in 3..9 {
            assert_eq!(refusal(&file[..file.len() * tenths / 10]), Unfit::Damaged, "{format:?}");
        }
        assert!(Picture::read(&[&file[..], b"\0\0\0\x18ftypmp42"].concat()).is_ok());
    }
}

#[test]
fn a_small_file_that_claims_a_huge_size_is_refused_unread() {
    let claiming = |side: u16| {
        let mut file = saved(&scene(16, 16), ImageFormat::Jpeg);
        let frame = file.windows(2).position(|bytes| bytes == [0xff, 0xc0]).unwrap();
        file[frame + 5..frame + 9].copy_from_slice(&[side.to_be_bytes(); 2].concat());
        refusal(&file)
    };
    assert_eq!(claiming(12_000), Unfit::Damaged);
    assert!(claiming(60_000).to_string().starts_with("is 60000 by 60000 pixels"));

    let mut webp = saved(&scene(16, 16), ImageFormat::WebP);
    webp[21..25].copy_from_slice(&(15_999_u32 << 14 | 15_999).to_le_bytes());
    assert!(refusal(&webp).to_string().starts_with("is 16000 by 16000 pixels"));
}

#[test]
fn other_files_are_named() {
    for (file, words) in [
        (&b"\0\0\0\x18ftypheic\0\0\0\0"[..], "is a HEIC picture; save it as"),
        (b"\0\0\0\x14ftypqt  ", "is a video"),
        (b"GIF89a", "is a GIF"),
        (b"<svg/>", "is not a JPEG, PNG or WebP"),
        (b"", "is empty"),
    ] {
        assert!(refusal(file).to_string().starts_with(words), "{words}");
    }
}

#[test]
fn even_noise_is_made_to_fit() {
    let noise = RgbImage::from_fn(900, 900, |x, y| {
        let [_, red, green, blue] =
            (x * 900 + y).wrapping_pow(3).wrapping_mul(2_654_435_761).to_le_bytes();
        Rgb([red, green, blue])
    });
    let stored = Picture::read(&saved(&noise.into(), ImageFormat::Jpeg)).unwrap().jpeg;
    assert!(stored.len() > 36_000);
    let small = fit(stored, 36_000).unwrap();
    assert!(small.len() <= 36_000 && pixels(&small).width() >= 256);
}

//! The shapes that come from files: fonts, SVG drawings and images.

use image::{DynamicImage, ImageDecoder, ImageReader, Limits};
use muster::{Shape, ShapeFile};

use super::entry::Entry;
use super::svg;
use crate::limits::{MAX_FILE_MEGABYTES, MAX_IMAGE_SIDE_PIXELS, MAX_MARKUP_MEGABYTES};
use crate::{Fault, Resolver};

/// A pixel with at most this alpha is clear.
const MAX_CLEAR_ALPHA: u8 = 127;
/// A pixel whose red, green and blue all reach this is white.
const MIN_WHITE_LEVEL: u8 = 200;

/// If a table's shape names a file, replaces the shape by what the file holds.
pub(super) fn open(
    shape: Option<&mut Shape>,
    table: Entry<'_>,
    resolver: &dyn Resolver,
) -> Result<(), Fault> {
    let Some((shape, entry)) = shape.zip(table.get("shape")) else { return Ok(()) };
    let Some(kind) = shape.file() else { return Ok(()) };
    let name = entry.get("file").or(entry.get("font")).unwrap_or(entry);
    let bytes = name.bytes(
        resolver,
        if matches!(kind, ShapeFile::Svg) { MAX_MARKUP_MEGABYTES } else { MAX_FILE_MEGABYTES },
    )?;
    *shape = match kind {
        ShapeFile::Font { text } => {
            Shape::text_in_font(text, &bytes).map_err(|invalid| entry.blame(invalid))?
        }
        ShapeFile::Svg => svg_shape(&bytes).map_err(|cause| {
            name.fault(
                format!("the drawing cannot be read: {cause}"),
                "save it as plain SVG, with its text as paths and no bitmaps",
            )
        })?,
        ShapeFile::Image => image_shape(&bytes).map_err(|cause| {
            name.fault(
                format!("the image cannot be read: {cause}"),
                format!("save it as PNG or JPEG, at most {MAX_IMAGE_SIDE_PIXELS} pixels each way"),
            )
        })?,
    };
    Ok(())
}

fn svg_shape(bytes: &[u8]) -> Result<Shape, Box<dyn std::error::Error>> {
    let picture = svg::render(bytes)?;
    let colours = picture.pixels().iter().map(|pixel| pixel.demultiply());
    let pixels: Vec<_> = colours.map(|it| [it.red(), it.green(), it.blue(), it.alpha()]).collect();
    Ok(shape_of_pixels(picture.width() as u16, &pixels))
}

fn image_shape(bytes: &[u8]) -> Result<Shape, Box<dyn std::error::Error>> {
    let (mut reader, mut limits) =
        (ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format()?, Limits::default());
    (limits.max_image_width, limits.max_image_height) =
        (Some(MAX_IMAGE_SIDE_PIXELS), Some(MAX_IMAGE_SIDE_PIXELS));
    reader.limits(limits);
    let mut decoder = reader.into_decoder()?;
    // A camera stores its picture as the sensor lay, and notes how to turn it.
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    let pixels = image.into_rgba8();
    Ok(shape_of_pixels(pixels.width() as u16, pixels.as_chunks().0))
}

/// The shape of the dark pixels, or of the white ones if nothing else is on a clear background.
fn shape_of_pixels(width: u16, pixels: &[[u8; 4]]) -> Shape {
    let is_dark = |&[red, green, blue, alpha]: &[u8; 4]| {
        alpha > MAX_CLEAR_ALPHA && red.min(green).min(blue) < MIN_WHITE_LEVEL
    };
    let is_white_ink =
        !pixels.iter().any(is_dark) && pixels.iter().any(|pixel| pixel[3] <= MAX_CLEAR_ALPHA);
    Shape::image(width, (pixels.len() / usize::from(width.max(1))) as u16, |column, row| {
        let pixel = &pixels[usize::from(row) * usize::from(width) + usize::from(column)];
        is_dark(pixel) || (is_white_ink && pixel[3] > MAX_CLEAR_ALPHA)
    })
}

//! The shapes that come from files: fonts, SVG drawings and images.

use image::{DynamicImage, ImageDecoder, ImageReader, Limits};
use muster::{Shape, ShapeFile};

use super::entry::Entry;
use super::svg;
use crate::limits::{MAX_FILE_MEGABYTES, MAX_IMAGE_SIDE_PIXELS, MAX_MARKUP_MEGABYTES};
use crate::{Fault, Resolver};

/// A pixel is inked if it is more opaque than this, and some colour of it is darker than this.
const OPAQUE: u8 = 127;
const PAPER: u8 = 200;

/// If a table's shape names a file, replaces it by what the file holds.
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
        ShapeFile::Svg => drawing(&bytes).map_err(|cause| {
            name.fault(
                format!("the drawing cannot be read: {cause}"),
                "save it as plain SVG, with its text as paths and no bitmaps",
            )
        })?,
        ShapeFile::Image => picture(&bytes).map_err(|cause| {
            name.fault(
                format!("the image cannot be read: {cause}"),
                format!("save it as PNG or JPEG, at most {MAX_IMAGE_SIDE_PIXELS} pixels each way"),
            )
        })?,
    };
    Ok(())
}

fn drawing(bytes: &[u8]) -> Result<Shape, Box<dyn std::error::Error>> {
    let picture = svg::render(bytes)?;
    let colours = picture.pixels().iter().map(|pixel| pixel.demultiply());
    let pixels: Vec<_> = colours.map(|it| [it.red(), it.green(), it.blue(), it.alpha()]).collect();
    Ok(inked(picture.width() as u16, &pixels))
}

fn picture(bytes: &[u8]) -> Result<Shape, Box<dyn std::error::Error>> {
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
    Ok(inked(pixels.width() as u16, pixels.as_chunks().0))
}

/// White is paper, unless there is nothing else on a clear ground.
fn inked(width: u16, pixels: &[[u8; 4]]) -> Shape {
    let is_dark =
        |&[red, green, blue, alpha]: &[u8; 4]| alpha > OPAQUE && red.min(green).min(blue) < PAPER;
    let is_white_ink = !pixels.iter().any(is_dark) && pixels.iter().any(|pixel| pixel[3] <= OPAQUE);
    Shape::image(width, (pixels.len() / usize::from(width.max(1))) as u16, |column, row| {
        let pixel = &pixels[usize::from(row) * usize::from(width) + usize::from(column)];
        is_dark(pixel) || (is_white_ink && pixel[3] > OPAQUE)
    })
}

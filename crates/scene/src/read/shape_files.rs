//! The shapes that come from files: fonts, SVG drawings and images.

use image::{DynamicImage, ImageDecoder, ImageReader, Limits};
use muster::{Shape, ShapeFile};

use super::entry::Entry;
use super::{ink, svg};
use crate::file_kind::{self, Purpose};
use crate::limits::{MAX_FILE_MEGABYTES, MAX_IMAGE_SIDE_PIXELS, MAX_MARKUP_MEGABYTES};
use crate::{Fault, Resolver};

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
    let refusal = |purpose: Purpose, otherwise: Fault| {
        file_kind::mismatch(name.text(), &bytes, purpose).map_or(otherwise, |it| name.refuse(it))
    };
    *shape = match kind {
        ShapeFile::Font { text } => Shape::text_in_font(text, &bytes).map_err(|invalid| {
            let is_of_font = invalid.key() == "font";
            let fault = entry.blame(invalid);
            if is_of_font { refusal(Purpose::Font, fault) } else { fault }
        })?,
        ShapeFile::Svg => svg_shape(&bytes).map_err(|cause| {
            let remedy = "save it as plain SVG, with its text as paths and no bitmaps";
            refusal(
                Purpose::Drawing,
                name.fault(format!("the drawing cannot be read: {cause}"), remedy),
            )
        })?,
        ShapeFile::Image => image_shape(&bytes).map_err(|cause| {
            let remedy =
                format!("save it as PNG or JPEG, at most {MAX_IMAGE_SIDE_PIXELS} pixels each way");
            refusal(
                Purpose::Image,
                name.fault(format!("the image cannot be read: {cause}"), remedy),
            )
        })?,
    };
    Ok(())
}

fn svg_shape(bytes: &[u8]) -> Result<Shape, Box<dyn std::error::Error>> {
    let picture = svg::render(bytes)?;
    let colours = picture.pixels().iter().map(|pixel| pixel.demultiply());
    let pixels: Vec<_> = colours.map(|it| [it.red(), it.green(), it.blue(), it.alpha()]).collect();
    Ok(ink::shape_of(picture.width() as u16, &pixels))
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
    Ok(ink::shape_of(pixels.width() as u16, pixels.as_chunks().0))
}

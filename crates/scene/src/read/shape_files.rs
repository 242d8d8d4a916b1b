//! The shapes that come from files: fonts, SVG drawings and images.

use image::{DynamicImage, ImageDecoder, ImageReader, Limits};
use muster::{Shape, ShapeFile};

use super::entry::Entry;
use super::{ink, svg};
use crate::file_kind::{self, Purpose};
use crate::limits::{MAX_FILE_MEGABYTES, MAX_IMAGE_SIDE_PIXELS, MAX_MARKUP_MEGABYTES};
use crate::{Fault, Resolver};

/// A width, and the pixels row by row from the top.
type Picture = (u16, Vec<ink::Pixel>);

/// If a table's shape names a file, replaces the shape by what the file holds.
pub(super) fn open(
    shape: Option<&mut Shape>,
    table: Entry<'_>,
    resolver: &dyn Resolver,
) -> Result<(), Fault> {
    let Some((shape, entry)) = shape.zip(table.get("shape")) else { return Ok(()) };
    let Some(kind) = shape.file() else { return Ok(()) };
    *shape = match kind {
        ShapeFile::Font { text } => {
            let name = entry.get("font").unwrap_or(entry);
            let bytes = name.bytes(resolver, MAX_FILE_MEGABYTES)?;
            Shape::text_in_font(text, &bytes).map_err(|invalid| {
                let is_of_font = invalid.key() == "font";
                let fault = entry.blame(invalid);
                if is_of_font { refusal(name, &bytes, Purpose::Font, fault) } else { fault }
            })?
        }
        ShapeFile::Svg | ShapeFile::Image => {
            let (width, pixels) = read_picture(entry, matches!(kind, ShapeFile::Svg), resolver)?;
            ink::shape_of(width, &pixels)
        }
    };
    Ok(())
}

/// The picture that a shape names, if it is of that kind.
pub(super) fn picture(shape: Entry<'_>, resolver: &dyn Resolver) -> Result<Option<Picture>, Fault> {
    let kind = shape.get("kind").map_or("", Entry::text).to_lowercase();
    let is_picture = ["svg", "image"].contains(&kind.as_str());
    is_picture.then(|| read_picture(shape, kind == "svg", resolver)).transpose()
}

fn read_picture(shape: Entry<'_>, is_svg: bool, resolver: &dyn Resolver) -> Result<Picture, Fault> {
    let name = shape.get("file").unwrap_or(shape);
    let bytes =
        name.bytes(resolver, if is_svg { MAX_MARKUP_MEGABYTES } else { MAX_FILE_MEGABYTES })?;
    if is_svg {
        return svg_picture(&bytes).map_err(|cause| {
            let remedy = "save it as plain SVG, with its text as paths and no bitmaps";
            let fault = name.fault(format!("the drawing cannot be read: {cause}"), remedy);
            refusal(name, &bytes, Purpose::Drawing, fault)
        });
    }
    image_picture(&bytes).map_err(|cause| {
        let remedy =
            format!("save it as PNG or JPEG, at most {MAX_IMAGE_SIDE_PIXELS} pixels each way");
        let fault = name.fault(format!("the image cannot be read: {cause}"), remedy);
        refusal(name, &bytes, Purpose::Image, fault)
    })
}

/// Tells what the file is instead, if that is known.
fn refusal(name: Entry<'_>, bytes: &[u8], purpose: Purpose, otherwise: Fault) -> Fault {
    file_kind::mismatch(name.text(), bytes, purpose).map_or(otherwise, |it| name.refuse(it))
}

fn svg_picture(bytes: &[u8]) -> Result<Picture, Box<dyn std::error::Error>> {
    let picture = svg::render(bytes)?;
    let colours = picture.pixels().iter().map(|pixel| pixel.demultiply());
    let pixels: Vec<_> = colours.map(|it| [it.red(), it.green(), it.blue(), it.alpha()]).collect();
    Ok((picture.width() as u16, pixels))
}

fn image_picture(bytes: &[u8]) -> Result<Picture, Box<dyn std::error::Error>> {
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
    Ok((pixels.width() as u16, pixels.as_chunks().0.to_vec()))
}

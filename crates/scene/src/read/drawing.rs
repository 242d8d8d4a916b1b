//! The shapes that come from files: fonts, SVG drawings and images.

use image::{ImageReader, Limits};
use muster::{Shape, ShapeFile};
use resvg::{tiny_skia, usvg};

use super::entry::Entry;
use crate::source::Source;
use crate::{Fault, Resolver};

/// A drawing is rendered this many pixels wide or high, and no image may be larger than this.
const RENDERED: f32 = 1600.0;
const LARGEST: u32 = 8192;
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
    let bytes = name.bytes(resolver)?;
    *shape = match kind {
        ShapeFile::Font { text } => {
            Shape::text_in_font(text, &bytes).map_err(|invalid| entry.blame(invalid))?
        }
        ShapeFile::Svg => svg(&bytes).map_err(|cause| {
            name.fault(
                format!("the drawing cannot be read: {cause}"),
                "save it as plain SVG, with its text as paths",
            )
        })?,
        ShapeFile::Image => picture(&bytes).map_err(|cause| {
            name.fault(
                format!("the image cannot be read: {cause}"),
                format!("save it as PNG or JPEG, at most {LARGEST} pixels each way"),
            )
        })?,
    };
    Ok(())
}

fn svg(bytes: &[u8]) -> Result<Shape, Box<dyn std::error::Error>> {
    // A drawing gets no other file.
    let image_href_resolver = usvg::ImageHrefResolver {
        resolve_data: Box::new(|_, _, _| None),
        resolve_string: Box::new(|_, _| None),
    };
    let tree = usvg::Tree::from_str(
        &Source::decode(String::new(), bytes).text,
        &usvg::Options { image_href_resolver, ..Default::default() },
    )?;
    let scale = RENDERED / tree.size().width().max(tree.size().height());
    let [width, height] =
        [tree.size().width(), tree.size().height()].map(|side| (side * scale).ceil() as u16);
    let mut pixels = tiny_skia::Pixmap::new(width.into(), height.into()).ok_or("it has no size")?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixels.as_mut());
    let colours = pixels.pixels().iter().map(|pixel| pixel.demultiply());
    Ok(inked(
        width,
        &colours
            .map(|colour| [colour.red(), colour.green(), colour.blue(), colour.alpha()])
            .collect::<Vec<_>>(),
    ))
}

fn picture(bytes: &[u8]) -> Result<Shape, Box<dyn std::error::Error>> {
    let (mut reader, mut limits) =
        (ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format()?, Limits::default());
    (limits.max_image_width, limits.max_image_height) = (Some(LARGEST), Some(LARGEST));
    reader.limits(limits);
    let pixels = reader.decode()?.into_rgba8();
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

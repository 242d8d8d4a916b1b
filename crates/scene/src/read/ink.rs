//! Which pixels of a picture are its shape: those that stand out from its background.

use muster::Shape;

pub(super) type Pixel = [u8; 4];
type Colour = [u8; 3];

const WHITE: Colour = [255; 3];
/// A pixel stands out if a channel differs from the background's by more than this, of 255. The
/// threshold lies between these two, and is the higher the noisier the background is.
const CONTRAST_RANGE: [u8; 2] = [15, 55];
/// A pixel with at most this alpha is clear.
const MAX_CLEAR_ALPHA: u8 = 127;
/// A colour is the background if it has this share of the picture's rim, and of the whole picture.
const MIN_RIM_SHARE: f64 = 0.95;
const MIN_AREA_SHARE: f64 = 0.4;

pub(super) fn shape_of(width: u16, pixels: &[Pixel]) -> Shape {
    let (columns, is_ink) = (usize::from(width.max(1)), test_for(width, pixels));
    Shape::image(width, (pixels.len() / columns) as u16, |column, row| {
        is_ink(pixels[usize::from(row) * columns + usize::from(column)])
    })
}

/// Tells whether a pixel of this picture is ink.
pub(super) fn test_for(width: u16, pixels: &[Pixel]) -> impl Fn(Pixel) -> bool + use<> {
    let (columns, [faint, strong]) = (usize::from(width.max(1)), CONTRAST_RANGE);
    let (rows, rim) = (pixels.len() / columns, rim_of(pixels, columns));
    let stands_out = |background| pixels.iter().any(|&it| contrast(it, background) > strong);
    // A drawing's last row and column may be partly clear, as its size is rounded up.
    let clear_count = pixels.iter().filter(|pixel| pixel[3] <= MAX_CLEAR_ALPHA).count();
    let is_opaque = clear_count < columns + rows;
    let background = plain_background(pixels, &rim).filter(|_| is_opaque).unwrap_or(WHITE);
    // White on a clear background is paper, unless the picture has nothing darker.
    let is_white_ink = !is_opaque && !stands_out(WHITE);
    let threshold = noise(&rim, background).saturating_mul(2).clamp(faint, strong);
    move |pixel| {
        if is_white_ink { pixel[3] > faint } else { contrast(pixel, background) > threshold }
    }
}

/// By how much a pixel differs from a background that it is drawn over.
fn contrast([red, green, blue, alpha]: Pixel, [r, g, b]: Colour) -> u8 {
    let difference = red.abs_diff(r).max(green.abs_diff(g)).max(blue.abs_diff(b));
    (u16::from(difference) * u16::from(alpha) / 255) as u8
}

/// The pixels that are one in from the picture's edge.
fn rim_of(pixels: &[Pixel], columns: usize) -> Vec<Pixel> {
    let rows = pixels.len() / columns;
    let inset = |count: usize| [1.min(count - 1), count.saturating_sub(2)];
    let across = (0..columns).flat_map(|column| inset(rows.max(1)).map(|row| (column, row)));
    let down = (0..rows).flat_map(|row| inset(columns).map(|column| (column, row)));
    across
        .chain(down)
        .filter_map(|(column, row)| pixels.get(row * columns + column).copied())
        .collect()
}

/// The colour of the rim, if it is all one, covers much of the picture, and has something on it.
fn plain_background(pixels: &[Pixel], rim: &[Pixel]) -> Option<Colour> {
    let [faint, strong] = CONTRAST_RANGE;
    let colour = [0, 1, 2].map(|channel| quantile(rim.iter().map(|pixel| pixel[channel]), 0.5));
    let share = |pixels: &[Pixel], tolerance: u8| {
        pixels.iter().filter(|&&it| contrast(it, colour) <= tolerance).count() as f64
            / pixels.len() as f64
    };
    let is_background =
        share(rim, strong) >= MIN_RIM_SHARE && share(pixels, strong) >= MIN_AREA_SHARE;
    (is_background && share(pixels, faint) < 1.0).then_some(colour)
}

/// How much the background varies along the rim, as paper does in a photograph.
fn noise(rim: &[Pixel], background: Colour) -> u8 {
    let contrasts = rim.iter().map(|&pixel| contrast(pixel, background));
    quantile(contrasts.filter(|&contrast| contrast <= CONTRAST_RANGE[1]), 0.9)
}

fn quantile(levels: impl Iterator<Item = u8>, share: f64) -> u8 {
    let mut sorted: Vec<u8> = levels.collect();
    sorted.sort_unstable();
    sorted.get((sorted.len() as f64 * share) as usize).copied().unwrap_or(0)
}

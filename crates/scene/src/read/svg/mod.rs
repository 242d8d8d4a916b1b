//! An SVG drawing as pixels.

mod plain;
mod style;

use std::sync::OnceLock;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, Node, roxmltree};

use crate::limits::MAX_SVG_OVERDRAW;
use crate::source::text_of;

/// Of the longer side.
const RENDER_SIZE_PIXELS: f32 = 1600.0;
/// Even the smallest part counts as this much overdraw.
const MIN_PART_OVERDRAW: f32 = 0.005;

pub(super) fn render(bytes: &[u8]) -> Result<Pixmap, Box<dyn std::error::Error>> {
    let (text, options) =
        (text_of(bytes), roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() });
    let document = roxmltree::Document::parse_with_options(text.trim_start(), options)?;
    let tree = drawable_tree(&document)?;
    charge_overdraw(tree.root(), tree.size(), &mut { MAX_SVG_OVERDRAW })
        .ok_or_else(|| format!("its parts cover it more than {MAX_SVG_OVERDRAW} times over"))?;
    let scale = RENDER_SIZE_PIXELS / tree.size().width().max(tree.size().height());
    let [width, height] = [tree.size().width(), tree.size().height()]
        .map(|side| (side * scale).ceil().min(RENDER_SIZE_PIXELS) as u32);
    let mut pixels = Pixmap::new(width, height).ok_or("it has no size")?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());
    Ok(pixels)
}

/// Refuses text and bitmaps where they would show, since the library would silently leave them out.
fn drawable_tree(
    document: &roxmltree::Document<'_>,
) -> Result<usvg::Tree, Box<dyn std::error::Error>> {
    let (plain, first_shown) = (plain::rewrite(document)?, OnceLock::new());
    let image_href_resolver = usvg::ImageHrefResolver {
        resolve_data: Box::new(|_, _, _| None),
        resolve_string: Box::new(|address, _| {
            first_shown.get_or_init(|| address.to_owned());
            None
        }),
    };
    let tree =
        usvg::Tree::from_str(&plain, &usvg::Options { image_href_resolver, ..Default::default() })?;
    match first_shown.get().and_then(|address| plain::stood_in_for(document, address)) {
        Some(node) => Err(plain::refusal(node).into()),
        None => Ok(tree),
    }
}

/// Subtracts a group's overdraw from the budget that is `left`. `None` once that is used up.
fn charge_overdraw(group: &usvg::Group, page: usvg::Size, left: &mut f32) -> Option<()> {
    for node in group.children() {
        let bounds = node.abs_stroke_bounding_box();
        let share =
            (bounds.width() / page.width()).min(1.0) * (bounds.height() / page.height()).min(1.0);
        let mut inner = Some(());
        if let Node::Group(group) = node {
            inner = charge_overdraw(group, page, left);
        }
        let is_painted = !matches!(node, Node::Group(group) if !group.should_isolate());
        *left -= if is_painted { share.max(MIN_PART_OVERDRAW) } else { MIN_PART_OVERDRAW };
        node.subroots(|root| inner = inner.and_then(|()| charge_overdraw(root, page, left)));
        inner.filter(|()| *left >= 0.0)?;
    }
    Some(())
}

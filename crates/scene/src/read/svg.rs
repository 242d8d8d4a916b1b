//! An SVG drawing as pixels.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, Node, roxmltree};

use crate::limits::MAX_SVG_OVERDRAW;
use crate::source::text_of;

/// Of the longer side.
const RENDER_SIZE_PIXELS: f32 = 1600.0;
/// Shadows and blurs are no part of a shape, and a filter can take any time.
const NO_FILTERS: &str = "* { filter: none !important }";
const MAX_GROUP_DEPTH: usize = 100;
/// Even the smallest part counts as this much overdraw.
const MIN_PART_OVERDRAW: f32 = 0.005;

pub(super) fn render(bytes: &[u8]) -> Result<Pixmap, Box<dyn std::error::Error>> {
    let (text, options) =
        (text_of(bytes), roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() });
    let document = roxmltree::Document::parse_with_options(text.trim_start(), options)?;
    check_drawable(document.root_element(), 0)?;
    // A drawing gets no other file.
    let image_href_resolver = usvg::ImageHrefResolver {
        resolve_data: Box::new(|_, _, _| None),
        resolve_string: Box::new(|_, _| None),
    };
    let style_sheet = Some(NO_FILTERS.into());
    let options = usvg::Options { image_href_resolver, style_sheet, ..Default::default() };
    let tree = usvg::Tree::from_xmltree(&document, &options)?;
    charge_overdraw(tree.root(), tree.size(), &mut { MAX_SVG_OVERDRAW })
        .ok_or_else(|| format!("its parts cover it more than {MAX_SVG_OVERDRAW} times over"))?;
    let scale = RENDER_SIZE_PIXELS / tree.size().width().max(tree.size().height());
    let [width, height] = [tree.size().width(), tree.size().height()]
        .map(|side| (side * scale).ceil().min(RENDER_SIZE_PIXELS) as u32);
    let mut pixels = Pixmap::new(width, height).ok_or("it has no size")?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());
    Ok(pixels)
}

/// Refuses what would silently be left out, and what would overflow the library's stack.
fn check_drawable(node: roxmltree::Node<'_, '_>, depth: usize) -> Result<(), String> {
    let style = node.attribute("style").unwrap_or("").replace(' ', "");
    let is_hidden = node.attribute("display") == Some("none") || style.contains("display:none");
    let has_letters = || {
        node.descendants()
            .any(|it| it.is_text() && it.text().is_some_and(|it| !it.trim().is_empty()))
    };
    let what = match node.tag_name().name() {
        _ if depth > MAX_GROUP_DEPTH => {
            return Err(format!("its groups are more than {MAX_GROUP_DEPTH} deep"));
        }
        "text" if !is_hidden && has_letters() => "text that is not paths",
        "image" if !is_hidden => "a bitmap",
        _ => {
            let mut inner = node.children().filter(|_| !is_hidden);
            return inner.try_for_each(|child| check_drawable(child, depth + 1));
        }
    };
    Err(format!("line {} has {what}", node.document().text_pos_at(node.range().start).row))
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

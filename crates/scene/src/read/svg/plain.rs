//! Rewrites a drawing as the SVG library takes it: each element with its own style, and no filters.
//!
//! Text and bitmaps become stand-ins: images whose address is the node's number. The library asks for
//! an image only where a browser would draw it.

use resvg::usvg::roxmltree::{Document, Node, NodeId};

use super::style::{self, Properties, Rules};
use crate::limits::MAX_MARKUP_MEGABYTES;

const SVG_NAMESPACE: &str = "http://www.w3.org/2000/svg";
const XLINK_NAMESPACE: &str = "http://www.w3.org/1999/xlink";
/// Deeper groups would overflow the library's stack.
const MAX_GROUP_DEPTH: usize = 100;
/// A style sheet's rule is repeated for each element that it matches.
const MAX_PLAIN_MEGABYTES: usize = 4 * MAX_MARKUP_MEGABYTES;

struct Writer<'a> {
    rules: Rules<'a>,
    /// The properties of the element that is being written, after those of its ancestors.
    scopes: Vec<Properties<'a>>,
    text: String,
}

pub(super) fn rewrite(document: &Document<'_>) -> Result<String, String> {
    let css = style::sheets_of(document);
    let mut writer = Writer { rules: Rules::parse(&css), scopes: Vec::new(), text: String::new() };
    writer.write_element(document.root_element()).map(|()| writer.text)
}

/// The text or the bitmap whose stand-in has this address.
pub(super) fn stood_in_for<'a, 'input>(
    document: &'a Document<'input>,
    address: &str,
) -> Option<Node<'a, 'input>> {
    document.get_node(NodeId::new(address.parse().ok()?))
}

pub(super) fn refusal(node: Node<'_, '_>) -> String {
    let is_bitmap = node.tag_name().name() == "image";
    let what = if is_bitmap { "a bitmap" } else { "text that is not paths" };
    format!("line {} has {what}", node.document().text_pos_at(node.range().start).row)
}

impl<'a> Writer<'a> {
    fn write_element(&mut self, node: Node<'a, '_>) -> Result<(), String> {
        let tag = node.tag_name();
        // Shadows and blurs are no part of a shape, and a filter can take any time.
        if tag.namespace().is_some_and(|it| it != SVG_NAMESPACE)
            || ["style", "filter"].contains(&tag.name())
        {
            return Ok(());
        }
        if self.scopes.len() > MAX_GROUP_DEPTH {
            return Err(format!("its groups are more than {MAX_GROUP_DEPTH} deep"));
        }
        if self.text.len() > MAX_PLAIN_MEGABYTES << 20 {
            return Err(format!("its styles unfold to more than {MAX_PLAIN_MEGABYTES} MB"));
        }
        self.scopes.push(self.rules.cascade(node));
        let needs_stand_in = ["text", "foreignObject", "image"].contains(&tag.name());
        let name = if needs_stand_in { "g" } else { tag.name() };
        self.write_start_tag(name, node);
        if needs_stand_in {
            self.write_stand_in(node)?;
        } else {
            node.children().filter(Node::is_element).try_for_each(|it| self.write_element(it))?;
        }
        self.text.extend(["</", name, ">"]);
        self.scopes.pop();
        Ok(())
    }

    fn write_start_tag(&mut self, name: &str, node: Node<'_, '_>) {
        self.text.extend(["<", name]);
        if self.scopes.len() == 1 {
            self.text += &format!(" xmlns='{SVG_NAMESPACE}' xmlns:xlink='{XLINK_NAMESPACE}'");
        }
        for attribute in node.attributes().filter(|it| !["style", "filter"].contains(&it.name())) {
            let prefix = match attribute.namespace() {
                None => " ",
                Some(XLINK_NAMESPACE) => " xlink:",
                Some(_) => continue,
            };
            let value = self.escaped_value(attribute.value());
            self.text.extend([prefix, attribute.name(), "='", &value, "'"]);
        }
        let declared = self.scopes.last().into_iter().flatten();
        let declared = declared.filter(|(name, _)| !name.starts_with('-') && **name != "filter");
        let style: String = declared
            .map(|(name, value)| format!("{}:{};", escaped(name), self.escaped_value(value)))
            .collect();
        self.text.extend([" style='", &style, "'>"]);
    }

    fn escaped_value(&self, value: &str) -> String {
        style::with_variables(value, &self.scopes).map_or("inherit".into(), |it| escaped(it.trim()))
    }

    fn write_stand_in(&mut self, node: Node<'_, '_>) -> Result<(), String> {
        let is_blank =
            |it: Node<'_, '_>| !it.is_text() || it.text().is_none_or(|it| it.trim().is_empty());
        let is_empty = node.tag_name().name() != "image" && node.descendants().all(is_blank);
        let values_of = |name: &'static str| {
            let lineage = node.ancestors().zip(self.scopes.iter().rev());
            lineage
                .filter_map(move |(node, scope)| scope.get(name).copied().or(node.attribute(name)))
        };
        let is_invisible = matches!(values_of("visibility").next(), Some("hidden" | "collapse"))
            || values_of("opacity").any(|opacity| opacity.parse() == Ok(0.0));
        if is_empty || is_invisible {
            return Ok(());
        }
        // The library looks for no image in a clipping path.
        if node.ancestors().any(|it| it.tag_name().name() == "clipPath") {
            return Err(refusal(node));
        }
        self.text += &format!("<image width='1' height='1' href='{}'/>", node.id().get());
        Ok(())
    }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('\'', "&apos;")
}

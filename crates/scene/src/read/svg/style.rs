//! The CSS of a drawing: which declarations hold for an element, with their variables filled in. The
//! SVG library knows no variables, and drops the declarations that follow one.

use std::collections::BTreeMap;

use resvg::usvg::roxmltree::{Document, Node};
use simplecss::{AttributeOperator, PseudoClass, Selector};

/// A value that variables make longer than this is invalid, as is one that nests them this deep.
const MAX_VALUE_BYTES: usize = 1024;
const MAX_VARIABLE_DEPTH: usize = 8;

/// Values by their properties' names.
pub(super) type Properties<'a> = BTreeMap<&'a str, &'a str>;

/// The rules of all of a drawing's style sheets, the weakest first.
pub(super) struct Rules<'a>(Vec<(Selector<'a>, &'a str)>);

/// The text of all of a drawing's style sheets, without comments.
pub(super) fn sheets_of(document: &Document<'_>) -> String {
    let is_sheet = |node: &Node<'_, '_>| {
        node.tag_name().name() == "style"
            && node.attribute("type").is_none_or(|it| it == "text/css")
    };
    let texts = document.descendants().filter(is_sheet).flat_map(|node| node.children());
    let css: String = texts.filter(Node::is_text).filter_map(|node| node.text()).collect();
    let mut parts = css.split("/*");
    let start = parts.next().unwrap_or_default().to_owned();
    let bare = parts.fold(start, |bare, part| bare + part.split_once("*/").map_or("", |it| it.1));
    bare.replace(":root", "svg")
}

impl<'a> Rules<'a> {
    /// Skips the rules that start with `@`, such as those for print or for a dark theme.
    pub fn parse(mut css: &'a str) -> Self {
        let mut rules = Vec::new();
        while let Some((head, rest)) = css.split_once('{') {
            let (body, after) = split_at_close(rest, ['{', '}']);
            let selectors = head.rsplit(';').next().unwrap_or(head).trim();
            let selectors = selectors.split(',').filter(|_| !selectors.starts_with('@'));
            rules.extend(selectors.filter_map(|it| Some((Selector::parse(it.trim())?, body))));
            css = after;
        }
        rules.sort_by_key(|(selector, _)| selector.specificity());
        Self(rules)
    }

    /// What the rules and the element's own `style` declare for it.
    pub fn cascade(&self, node: Node<'a, '_>) -> Properties<'a> {
        let matching = self.0.iter().filter(|(selector, _)| selector.matches(&Element(node)));
        let blocks = matching.map(|&(_, body)| body).chain(node.attribute("style"));
        let (mut normal, mut important) = (Properties::new(), Properties::new());
        for (name, value) in blocks.flat_map(|it| it.split(';')).filter_map(|it| it.split_once(':'))
        {
            match value.trim().strip_suffix("!important") {
                Some(value) => important.insert(name.trim(), value.trim()),
                None => normal.insert(name.trim(), value.trim()),
            };
        }
        normal.extend(important);
        normal
    }
}

/// The value with each `var(NAME, FALLBACK)` replaced. `scopes` has the properties of the element's
/// ancestors and then its own. None if the value is invalid.
pub(super) fn with_variables(value: &str, scopes: &[Properties<'_>]) -> Option<String> {
    let mut filled = String::new();
    fill_in(value, scopes, 0, &mut filled).map(|()| filled)
}

fn fill_in(
    mut value: &str,
    scopes: &[Properties<'_>],
    depth: usize,
    filled: &mut String,
) -> Option<()> {
    while let Some((before, rest)) = value.split_once("var(") {
        let (arguments, after) = split_at_close(rest, ['(', ')']);
        let (name, fallback) =
            arguments.split_once(',').map_or((arguments, None), |it| (it.0, Some(it.1)));
        let declared = scopes.iter().rev().find_map(|scope| scope.get(name.trim()).copied());
        // The space counts even an empty variable towards the limit.
        filled.extend([before, " "]);
        (depth < MAX_VARIABLE_DEPTH && filled.len() <= MAX_VALUE_BYTES).then_some(())?;
        fill_in(declared.or(fallback)?.trim(), scopes, depth + 1, filled)?;
        value = after;
    }
    filled.push_str(value);
    Some(())
}

/// The text before and after the bracket that closes one that is open.
fn split_at_close(text: &str, [open, close]: [char; 2]) -> (&str, &str) {
    let mut depth = 1;
    let end = text.find(|letter: char| {
        depth += i32::from(letter == open) - i32::from(letter == close);
        depth == 0
    });
    end.map_or((text, ""), |end| (&text[..end], &text[end + 1..]))
}

struct Element<'a, 'input>(Node<'a, 'input>);

impl simplecss::Element for Element<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass<'_>) -> bool {
        class == PseudoClass::FirstChild && self.0.prev_sibling_element().is_none()
    }
}

//! Parses a scene's text as TOML, and explains what is not TOML.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::node::{Node, NodeValue};
use crate::Fault;
use crate::source::Source;

/// Characters that get into a line unnoticed, and what to do about them.
const STRAY_CHARACTERS: [(&[char], &str); 4] = [
    (&['“', '”', '„', '‘', '’'], "write straight quotes, not curly ones"),
    (&['\u{a0}', '\u{202f}', '\u{200b}'], "type the line's spaces again: one is a special space"),
    (&['−', '–'], "write a minus as a plain `-`"),
    (&['\\'], "write `/` between folders, or put the name in single quotes"),
];

pub(super) fn parse(source: &Source) -> Result<Node, Fault> {
    let table = DeTable::parse(&source.text).map_err(|error| {
        let bytes = error.span().unwrap_or(0..0);
        let line = source.lines().find(|(_, own)| own.end >= bytes.start).unwrap_or_default().0;
        source.fault(bytes, format!("this is not TOML: {}", error.message()), remedy(line))
    })?;
    Ok(Spanned::new(0..0, DeValue::Table(table.into_inner())).into())
}

fn remedy(line: &str) -> &'static str {
    let is_number = |text: &str| text.trim().replace(',', ".").parse::<f64>().is_ok();
    let value = line.split_once('=').and_then(|(_, rest)| rest.split('#').next());
    match (STRAY_CHARACTERS.iter().find(|(characters, _)| line.contains(*characters)), value) {
        (Some((_, remedy)), _) => remedy,
        (_, Some(value)) if value.contains(',') && is_number(value) => {
            "write decimals with a point, and nothing between thousands"
        }
        (_, None) if !line.contains([',', '[', ']', '{', '}']) => {
            "write `key = value`, or start the line with `#` to make it a comment"
        }
        _ => "mend the line; look for a missing quote, comma or bracket",
    }
}

/// Lets a scene's keys be typed in any letter case.
pub(super) fn lower_case_keys(source: &Source, node: &mut Node) -> Result<(), Fault> {
    match &mut node.value {
        NodeValue::List(items) => {
            items.iter_mut().try_for_each(|item| lower_case_keys(source, item))
        }
        NodeValue::Table(pairs) => {
            std::mem::take(pairs).into_iter().try_for_each(|(key, (span, mut value))| {
                lower_case_keys(source, &mut value)?;
                let (key, bytes) = (key.to_lowercase(), span.clone().unwrap_or_default());
                if pairs.contains_key(&key) {
                    return Err(source.fault(
                        bytes,
                        format!("`{key}` is given twice"),
                        "spell it one way",
                    ));
                }
                pairs.insert(key, (span, value));
                Ok(())
            })
        }
        _ => Ok(()),
    }
}

//! A scene's text as TOML values.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::Fault;
use crate::source::Source;

/// The keys whose values are words of the format, and not the user's own names.
const CHOICES: [&str; 5] = ["kind", "recovery", "part", "up", "figure"];
/// Characters that get into a line unnoticed, and what to do about them.
const SLIPS: [(&[char], &str); 4] = [
    (&['“', '”', '„', '‘', '’'], "write straight quotes, not curly ones"),
    (&['\u{a0}', '\u{202f}', '\u{200b}'], "type the line's spaces again: one is a special space"),
    (&['−', '–'], "write a minus as a plain `-`"),
    (&['\\'], "write `/` between folders, or put the name in single quotes"),
];

pub(super) fn parse(source: &Source) -> Result<Spanned<DeValue<'_>>, Fault> {
    let table = DeTable::parse(&source.text).map_err(|error| {
        let bytes = error.span().unwrap_or(0..0);
        let line = source.lines().find(|(_, own)| own.end >= bytes.start).unwrap_or_default().0;
        source.fault(bytes, format!("this is not TOML: {}", error.message()), remedy(line))
    })?;
    Ok(Spanned::new(0..0, DeValue::Table(table.into_inner())))
}

fn remedy(line: &str) -> &'static str {
    let is_number = |text: &str| text.trim().replace(',', ".").parse::<f64>().is_ok();
    let value = line.split_once('=').and_then(|(_, rest)| rest.split('#').next());
    match (SLIPS.iter().find(|(slips, _)| line.contains(*slips)), value) {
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

/// The format's own words may be typed in any letter case.
pub(super) fn lower_case(source: &Source, value: &mut DeValue<'_>) -> Result<(), Fault> {
    match value {
        DeValue::Array(items) => {
            items.iter_mut().try_for_each(|item| lower_case(source, item.get_mut()))
        }
        DeValue::Table(table) => {
            std::mem::take(table).into_iter().try_for_each(|(key, mut inner)| {
                let (word, bytes) = (key.get_ref().to_lowercase(), key.span());
                match inner.get_mut() {
                    DeValue::String(text) if CHOICES.contains(&&*word) => {
                        *text = text.to_lowercase().into();
                    }
                    other => lower_case(source, other)?,
                }
                let twice = || {
                    source.fault(
                        bytes.clone(),
                        format!("`{word}` is given twice"),
                        "spell it one way",
                    )
                };
                let earlier = table.insert(Spanned::new(bytes.clone(), word.clone().into()), inner);
                earlier.map_or(Ok(()), |_| Err(twice()))
            })
        }
        _ => Ok(()),
    }
}

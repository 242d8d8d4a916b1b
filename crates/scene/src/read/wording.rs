//! Serde's messages, in a user's words and with a remedy.

use crate::fault::suggest;

pub(super) struct Said<'a> {
    pub cause: String,
    pub remedy: String,
    /// The key or name at fault, if the message tells it.
    pub word: Option<&'a str>,
}

const TYPES: [(&str, &str); 12] = [
    ("an array of length 2", "a list of 2 numbers"),
    ("an array of length 3", "a list of 3 numbers"),
    ("f64", "a number"),
    ("usize", "a whole number that is not negative"),
    ("u64", "a whole number that is not negative"),
    ("a sequence", "a list in square brackets"),
    ("sequence", "a list"),
    ("floating point", "the fraction"),
    ("a boolean", "`true` or `false`"),
    ("a string", "text in quotes"),
    ("map", "a table"),
    ("variant identifier", "a name in quotes"),
];

pub(super) fn of_serde(message: &str) -> Said<'_> {
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    let unknown = |what: &str, word, known: &[&str]| Said {
        cause: format!("there is no {what} `{word}` here"),
        remedy: suggest(word, known),
        word: Some(word),
    };
    let plain = |cause: String, remedy: String| Said { cause, remedy, word: None };
    let lists = message
        .strip_prefix("unexpected keys in table: ")
        .and_then(|m| m.split_once(", available keys: "));
    match (&quoted[..], lists, message.rsplit_once(", expected ")) {
        (_, Some((wrong, known)), _) => unknown(
            "key",
            wrong.split(", ").next().unwrap_or(wrong),
            &known.split(", ").collect::<Vec<_>>(),
        ),
        ([word, known @ ..], ..) if message.starts_with("unknown field") => {
            unknown("key", word, known)
        }
        ([word, known @ ..], ..) if message.starts_with("unknown variant") => {
            unknown("choice", word, known)
        }
        ([key], ..) if message.starts_with("missing field") => {
            plain(format!("`{key}` is missing"), "add it".into())
        }
        (.., Some((found, expected))) => {
            let found = found.split_once(": ").map_or("a list of this length", |(_, found)| found);
            plain(
                format!("{} cannot stand here", in_words(found)),
                format!("write {}", in_words(expected)),
            )
        }
        _ if message.starts_with("wanted") => plain(
            "this is not one of the choices".into(),
            "write one name in quotes, or for an area one of `circle`, `box` and `polygon`".into(),
        ),
        _ => plain(message.into(), "correct it; docs/scene-file.md shows each key's form".into()),
    }
}

fn in_words(term: &str) -> String {
    if term.starts_with("struct") || term.contains("enum") {
        return "a table in braces, such as `{ key = value }`".into();
    }
    let known = TYPES
        .iter()
        .find_map(|(theirs, ours)| Some(format!("{ours}{}", term.strip_prefix(theirs)?)));
    known.unwrap_or_else(|| term.into())
}

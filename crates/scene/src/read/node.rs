//! The values of a scene or a call, whether they came as TOML or as JSON.

use std::collections::BTreeMap;
use std::ops::Range;

use toml::Spanned;
use toml::de::DeValue;

/// Bytes of the scene's text. What came as JSON has none.
pub(super) type Span = Option<Range<usize>>;

pub(super) struct Node {
    pub span: Span,
    pub value: NodeValue,
}

pub(super) enum NodeValue {
    Flag(bool),
    Integer(i128),
    Float(f64),
    Text(String),
    List(Vec<Node>),
    /// By key, the key's span and its value.
    Table(BTreeMap<String, (Span, Node)>),
    /// A value that no key takes, as messages call it.
    Unusable(&'static str),
}

impl From<Spanned<DeValue<'_>>> for Node {
    fn from(toml: Spanned<DeValue<'_>>) -> Self {
        let span = Some(toml.span());
        let too_large = NodeValue::Unusable("so large a number");
        let value = match toml.into_inner() {
            DeValue::Boolean(flag) => NodeValue::Flag(flag),
            DeValue::Integer(digits) => i128::from_str_radix(digits.as_str(), digits.radix())
                .map_or(too_large, NodeValue::Integer),
            DeValue::Float(digits) => digits.as_str().parse().map_or(too_large, NodeValue::Float),
            DeValue::String(text) => NodeValue::Text(text.into_owned()),
            DeValue::Datetime(_) => NodeValue::Unusable("a date or a time of day"),
            DeValue::Array(items) => NodeValue::List(items.into_iter().map(Self::from).collect()),
            DeValue::Table(table) => {
                let pairs = table.into_iter().map(|(key, value)| {
                    let span = Some(key.span());
                    (key.into_inner().into_owned(), (span, value.into()))
                });
                NodeValue::Table(pairs.collect())
            }
        };
        Self { span, value }
    }
}

impl From<serde_json::Value> for Node {
    fn from(json: serde_json::Value) -> Self {
        use serde_json::Value;
        let value = match json {
            // JSON has no infinity and no NaN, so most languages write null for them.
            Value::Null => NodeValue::Unusable("an empty or infinite value"),
            Value::Bool(flag) => NodeValue::Flag(flag),
            Value::Number(number) => match number.as_i128() {
                Some(integer) => NodeValue::Integer(integer),
                None => NodeValue::Float(number.as_f64().unwrap_or(f64::NAN)),
            },
            Value::String(text) => NodeValue::Text(text),
            Value::Array(items) => NodeValue::List(items.into_iter().map(Self::from).collect()),
            Value::Object(pairs) => NodeValue::Table(
                pairs.into_iter().map(|(key, value)| (key, (None, value.into()))).collect(),
            ),
        };
        Self { span: None, value }
    }
}

impl NodeValue {
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Integer(integer) => Some(integer as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// What a message calls the value.
    pub fn describe(&self) -> String {
        match self {
            Self::Flag(flag) => format!("`{flag}`"),
            Self::Integer(integer) => format!("the number `{integer}`"),
            Self::Float(number) => format!("the fraction `{number:?}`"),
            Self::Text(text) => format!("the text {text:?}"),
            Self::List(items) if items.len() == 1 => "a list of 1 item".into(),
            Self::List(items) => format!("a list of {} items", items.len()),
            Self::Table(_) => "a table".into(),
            Self::Unusable(noun) => (*noun).into(),
        }
    }
}

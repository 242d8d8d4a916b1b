//! Holds what a user wrote against the declared keys: their names, types, choices and ranges.

use muster_keys::{Key, Table, Tagged, ValueType};

use super::entry::Entry;
use super::node::NodeValue;
use crate::Fault;
use crate::fault::suggest;
use crate::limits::MAX_LIST_ENTRIES;

/// Where values come from. A call has a few more keys, and may name a group by its id.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Scene,
    Call,
}

impl Origin {
    fn has(self, key: &Key) -> bool {
        self == Self::Call || !key.is_for_calls_only
    }

    pub fn check_table(self, entry: Entry<'_>, table: &Table) -> Result<(), Fault> {
        self.check_keys(entry, table, None)
    }

    pub fn check_value(self, entry: Entry<'_>, key: &Key) -> Result<(), Fault> {
        self.check_as(entry, key, &key.value_type)
    }

    /// `tag` is a key that the table may have beside its own.
    fn check_keys(self, entry: Entry<'_>, table: &Table, tag: Option<&str>) -> Result<(), Fault> {
        let keys = || table.all_keys().filter(|key| self.has(key));
        if !matches!(entry.value(), NodeValue::Table(_)) {
            return Err(not_a_table(entry, table.noun, keys().next().map_or("", |key| key.name)));
        }
        // Of several faults, the first in the file is reported.
        let mut pairs: Vec<_> = entry.pairs().filter(|(_, value)| Some(value.key) != tag).collect();
        pairs.sort_by_key(|(span, _)| span.as_ref().map(|bytes| bytes.start));
        let mut given = Vec::new();
        for (span, value) in pairs {
            let Some(key) = table.key(value.key).filter(|key| self.has(key)) else {
                let cause = format!("{} has no key `{}`", table.noun, value.key);
                let known: Vec<&str> = keys().flat_map(Key::spellings).collect();
                return Err(entry.fault_at(span, cause, suggest(value.key, &known)));
            };
            given.push((key, value));
        }
        for key in keys() {
            key.required_example.map(|example| entry.required(key.name, example)).transpose()?;
            key.alias.map(|alias| entry.one_of(&[key.name, alias])).transpose()?;
        }
        let has_sufficient_key = given.iter().any(|(key, _)| key.is_sufficient);
        for one_of in table.with_bases().into_iter().filter_map(|table| table.one_of.as_ref()) {
            if entry.one_of(&one_of.names)?.is_none()
                && !has_sufficient_key
                && let Some([cause, remedy]) = &one_of.if_missing
            {
                let names = keys().map(|key| key.name).filter(|name| one_of.names.contains(name));
                let listing = suggest("", &names.collect::<Vec<_>>());
                return Err(entry.fault(cause, if remedy.is_empty() { &listing } else { remedy }));
            }
        }
        given.into_iter().try_for_each(|(key, value)| match key.needs {
            Some(other) if entry.get(other).is_none() => {
                let cause = format!("only a `{other}` has `{}`", key.name);
                Err(value.fault(cause, format!("remove it, or name a `{other}`")))
            }
            _ => self.check_value(value, key),
        })
    }

    fn check_as(self, entry: Entry<'_>, key: &Key, value_type: &ValueType) -> Result<(), Fault> {
        let refuse = |invalid| entry.refuse(invalid);
        let numbers = |lengths| numbers(entry, lengths, || self.mismatch(entry, value_type));
        match (value_type, entry.value()) {
            (ValueType::Table(table), _) => self.check_table(entry, table),
            (ValueType::Tagged(tagged), _) => self.check_tagged(entry, tagged),
            (ValueType::List(item), _) if matches!(**item, ValueType::Table(_)) => {
                check_list_of_tables(entry)?;
                entry.items().try_for_each(|table| self.check_as(table, key, item))
            }
            (_, value) if !self.accepts(value_type, value) => Err(self.mismatch(entry, value_type)),
            (ValueType::Either(types), value) => {
                let fitting = types.iter().find(|value_type| self.accepts(value_type, value));
                fitting.map_or(Ok(()), |value_type| self.check_as(entry, key, value_type))
            }
            (ValueType::Map(item), _) => {
                entry.pairs().try_for_each(|(_, value)| self.check_as(value, key, item))
            }
            (ValueType::Colour, NodeValue::Text(text)) if muster::Colour::parse(text).is_none() => {
                Err(entry.fault("this is not a colour", "write it as in \"#C8402B\""))
            }
            (ValueType::Choice(choices), _) => check_choice(entry, choices.names().collect()),
            (ValueType::Interval | ValueType::Spread, NodeValue::List(_)) => {
                let ends = numbers(&[2])?;
                key.check_interval([ends[0], ends[1]]).map_err(refuse)
            }
            (ValueType::Number | ValueType::Integer | ValueType::Spread, value) => {
                value.as_number().map_or(Ok(()), |number| key.check_number(number)).map_err(refuse)
            }
            (ValueType::Point, _) => {
                let mut coordinates = numbers(&[2, 3])?.into_iter();
                coordinates.try_for_each(|number| key.check_coordinate(number)).map_err(refuse)
            }
            (ValueType::Keyframe, _) => numbers(&[3]).map(drop),
            (ValueType::Triangle, _) => {
                let corner = ValueType::Array(Box::new(ValueType::Number), 3);
                self.check_as(entry, key, &ValueType::Array(Box::new(corner), 3))
            }
            (ValueType::Array(_, length), _) if entry.items().len() != *length => {
                Err(self.mismatch(entry, value_type))
            }
            (ValueType::ListOrFile(_), NodeValue::Text(_)) => Ok(()),
            _ => value_type.item().map_or(Ok(()), |item_type| {
                entry.items().try_for_each(|item| self.check_as(item, key, item_type))
            }),
        }
    }

    fn check_tagged(self, entry: Entry<'_>, tagged: &Tagged) -> Result<(), Fault> {
        if !matches!(entry.value(), NodeValue::Table(_)) {
            return Err(not_a_table(entry, tagged.noun, Tagged::TAG));
        }
        let kinds: Vec<String> =
            tagged.variants.iter().map(|table| table.name.to_lowercase()).collect();
        let kind = entry.required(Tagged::TAG, &format!("\"{}\"", kinds[0]))?;
        if kind.as_text().is_none() {
            return Err(self.mismatch(kind, &ValueType::Text));
        }
        check_choice(kind, kinds.iter().map(String::as_str).collect())?;
        let variant = tagged.variant(kind.text());
        variant.map_or(Ok(()), |table| self.check_keys(entry, table, Some(Tagged::TAG)))
    }

    /// Whether the value is of the right sort, whatever it holds.
    pub fn accepts(self, value_type: &ValueType, value: &NodeValue) -> bool {
        use ValueType as Type;
        match (value_type, value) {
            (Type::Either(types), _) => types.iter().any(|other| self.accepts(other, value)),
            (Type::OneOrMany(item), _) => {
                matches!(value, NodeValue::List(_)) || self.accepts(item, value)
            }
            (Type::Integer | Type::Agent, &NodeValue::Integer(integer)) => {
                u64::try_from(integer).is_ok()
            }
            (Type::Group, &NodeValue::Integer(id)) => self == Self::Call && id >= 0,
            (Type::Flag | Type::True, NodeValue::Flag(_))
            | (Type::Number | Type::Spread, NodeValue::Integer(_) | NodeValue::Float(_))
            | (Type::Text | Type::Colour | Type::Choice(_), NodeValue::Text(_))
            | (Type::Group | Type::ListOrFile(_), NodeValue::Text(_))
            | (Type::Point | Type::Triangle | Type::Keyframe, NodeValue::List(_))
            | (Type::Interval | Type::Spread, NodeValue::List(_))
            | (Type::Table(_) | Type::Map(_) | Type::Tagged(_), NodeValue::Table(_)) => true,
            (_, NodeValue::List(_)) => value_type.item().is_some(),
            _ => false,
        }
    }

    fn mismatch(self, entry: Entry<'_>, value_type: &ValueType) -> Fault {
        let cause = format!("{} cannot stand here", entry.value().describe());
        entry.fault(cause, format!("write {}", self.describe(value_type)))
    }

    fn describe(self, value_type: &ValueType) -> String {
        match value_type {
            ValueType::Flag => "`true` or `false`".into(),
            ValueType::True => "`true`".into(),
            ValueType::Number => "a number".into(),
            ValueType::Integer => "a whole number that is not negative".into(),
            ValueType::Text | ValueType::Colour => "text in quotes".into(),
            ValueType::Choice(choices) => {
                format!("one of \"{}\"", choices.names().collect::<Vec<_>>().join("\", \""))
            }
            ValueType::Point => "a point, `[x, y]` or `[x, y, z]`".into(),
            ValueType::Triangle => "three points".into(),
            ValueType::Keyframe => "`[time, x, y]`".into(),
            ValueType::Interval => "`[low, high]`".into(),
            ValueType::Spread => "a number, or `[low, high]`".into(),
            ValueType::Group if self == Self::Call => "a group's id or name".into(),
            ValueType::Group => "a group's name in quotes".into(),
            ValueType::Agent => "an agent's id".into(),
            ValueType::Polygon => "a list of points in square brackets".into(),
            ValueType::List(item) => {
                format!("a list in square brackets, each item {}", self.describe(item))
            }
            ValueType::Array(item, length) => {
                format!("a list of {length} items, each {}", self.describe(item))
            }
            ValueType::OneOrMany(item) => format!("{}, or a list of those", self.describe(item)),
            ValueType::ListOrFile(item) => {
                format!("a file's name, or a list with each item {}", self.describe(item))
            }
            ValueType::Table(_) | ValueType::Map(_) | ValueType::Tagged(_) => {
                "a table in braces, such as `{ key = value }`".into()
            }
            ValueType::Either(types) => types.each_ref().map(|it| self.describe(it)).join(", or "),
        }
    }
}

/// The numbers of a list that has one of these lengths.
fn numbers(
    list: Entry<'_>,
    lengths: &[usize],
    wrong_length: impl FnOnce() -> Fault,
) -> Result<Vec<f64>, Fault> {
    if !lengths.contains(&list.items().len()) {
        return Err(wrong_length());
    }
    let mismatch = |item| Origin::Scene.mismatch(item, &ValueType::Number);
    list.items().map(|item| item.value().as_number().ok_or_else(|| mismatch(item))).collect()
}

fn not_a_table(entry: Entry<'_>, noun: &str, example_key: &str) -> Fault {
    let remedy = format!("write it as a table, with keys such as `{example_key}`");
    entry.fault(format!("{} cannot stand for {noun}", entry.value().describe()), remedy)
}

fn check_choice(entry: Entry<'_>, names: Vec<&str>) -> Result<(), Fault> {
    let name = entry.text().to_lowercase();
    if names.contains(&name.as_str()) {
        return Ok(());
    }
    Err(entry.fault(format!("there is no choice `{name}` here"), suggest(&name, &names)))
}

fn check_list_of_tables(list: Entry<'_>) -> Result<(), Fault> {
    let key = list.key;
    if !matches!(list.value(), NodeValue::List(_)) {
        let remedy = format!("write `[[{key}]]`, in double brackets, above each");
        return Err(list.fault(format!("`{key}` is a list"), remedy));
    }
    list.items().nth(MAX_LIST_ENTRIES).map_or(Ok(()), |extra| {
        Err(extra.fault(format!("`{key}` has more than {MAX_LIST_ENTRIES} entries"), "remove some"))
    })
}

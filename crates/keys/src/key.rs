use std::fmt;

use muster_geom::Invalid;
use muster_geom::check::{ANGLE, COORDINATE, Quantity};

use crate::{Choice, KeyValue, Table, ValueType};

/// All that is known of one key. The methods that return `Self` are the modifiers that
/// [`keys!`](crate::keys) takes in square brackets.
#[derive(Clone, Debug)]
pub struct Key {
    /// As users write it.
    pub name: &'static str,
    /// What it means, without its range and default.
    pub doc: String,
    /// How its value is written.
    pub value_type: ValueType,
    /// The range and unit of its numbers. Without one, a point has those of a coordinate.
    pub quantity: Option<Quantity>,
    /// Its value if it is not given.
    pub default: Option<Literal>,
    /// Its default in words, where that depends on other keys.
    pub default_note: Option<String>,
    /// If it must be given, a value for the remedy to show.
    pub required_example: Option<&'static str>,
    /// Another spelling of its name.
    pub alias: Option<&'static str>,
    /// The key of the same table without which it cannot be given.
    pub needs: Option<&'static str>,
    /// The kinds of group that have it; empty if all do.
    pub kinds: Vec<&'static str>,
    /// Whether each member of a group has its own value.
    pub is_per_member: bool,
    /// Whether it is an angle about the up axis, whose sign depends on the axes.
    pub is_heading: bool,
    /// Whether its points lie in a formation's own frame, which is the same under all axes.
    pub is_in_own_frame: bool,
    /// Whether only a program's calls have it, and scene files do not.
    pub is_for_calls_only: bool,
    /// Whether a table that has it needs none of the keys of which it otherwise needs one.
    pub is_sufficient: bool,
    /// Whether the keys of its table stand in its place.
    pub is_flattened: bool,
}

/// A default value.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    /// `true` or `false`.
    Flag(bool),
    /// A number, whole or not.
    Number(f64),
    /// The name of a choice.
    Choice(&'static str),
    /// A point's coordinates, or an interval's ends.
    Numbers(Vec<f64>),
    /// Keys and their values.
    Table(Vec<(&'static str, Literal)>),
}

impl Key {
    /// An optional key whose values are those of a Rust type.
    pub fn new<T: KeyValue>(name: &'static str, doc: &str) -> Self {
        Self::with_type(name, doc, T::value_type())
    }

    pub(crate) fn with_type(name: &'static str, doc: &str, value_type: ValueType) -> Self {
        Self {
            name,
            doc: doc.trim().into(),
            value_type,
            quantity: None,
            default: None,
            default_note: None,
            required_example: None,
            alias: None,
            needs: None,
            kinds: Vec::new(),
            is_per_member: false,
            is_heading: false,
            is_in_own_frame: false,
            is_for_calls_only: false,
            is_sufficient: false,
            is_flattened: false,
        }
    }

    /// Its numbers lie from `min` to `max`, in this unit.
    pub fn range(self, min: f64, max: f64, unit: &'static str) -> Self {
        self.quantity(Quantity::new(min, max, unit))
    }

    /// As [`Key::range`], for a range that several keys or crates share.
    pub fn quantity(self, quantity: Quantity) -> Self {
        Self { quantity: Some(quantity), ..self }
    }

    /// It is an angle about the up axis, in degrees.
    pub fn heading(self) -> Self {
        Self { is_heading: true, ..self.quantity(ANGLE) }
    }

    /// It is written as this type, and not as its Rust type suggests.
    pub fn written_as(self, value_type: ValueType) -> Self {
        Self { value_type, ..self }
    }

    /// Its list may also be the name of a CSV file.
    pub fn or_file(self) -> Self {
        self.with_list_as(ValueType::ListOrFile)
    }

    /// A list of one item needs no brackets.
    pub fn one_or_many(self) -> Self {
        self.with_list_as(ValueType::OneOrMany)
    }

    fn with_list_as(self, list: fn(Box<ValueType>) -> ValueType) -> Self {
        let item = self.value_type.item().unwrap_or(&self.value_type).clone();
        self.written_as(list(Box::new(item)))
    }

    /// Records a default that the code which uses the key applies itself.
    pub fn default(self, value: impl KeyValue) -> Self {
        Self { default: value.literal(), ..self }
    }

    /// Tells the default in words.
    pub fn default_note(self, note: impl Into<String>) -> Self {
        Self { default_note: Some(note.into()), ..self }
    }

    /// It must be given, as in this example.
    pub fn required(self, example: &'static str) -> Self {
        Self { required_example: Some(example), ..self }
    }

    /// It can also be spelt like this.
    pub fn alias(self, alias: &'static str) -> Self {
        Self { alias: Some(alias), ..self }
    }

    /// It can only be given beside this other key.
    pub fn needs(self, other: &'static str) -> Self {
        Self { needs: Some(other), ..self }
    }

    /// Only these kinds of group have it.
    pub fn only_for(self, kinds: &[impl Choice]) -> Self {
        Self { kinds: kinds.iter().map(|kind| kind.name()).collect(), ..self }
    }

    /// Each member has its own value, so that an order can set it for some members alone.
    pub fn per_member(self) -> Self {
        Self { is_per_member: true, ..self }
    }

    /// Its points lie in a formation's own frame.
    pub fn own_frame(self) -> Self {
        Self { is_in_own_frame: true, ..self }
    }

    /// Scene files do not have it.
    pub fn calls_only(self) -> Self {
        Self { is_for_calls_only: true, ..self }
    }

    /// With it, a table needs none of the keys of its [`Table::one_of`].
    pub fn sufficient(self) -> Self {
        Self { is_sufficient: true, ..self }
    }

    /// The keys of its table stand in its place.
    pub fn flatten(self) -> Self {
        Self { is_flattened: true, ..self }
    }

    /// The table whose keys stand in its place, if it is flattened.
    pub fn flattened(&self) -> Option<&'static Table> {
        match self.value_type {
            ValueType::Table(table) if self.is_flattened => Some(table),
            _ => None,
        }
    }

    /// Its name, and its alias if it has one.
    pub fn spellings(&self) -> impl Iterator<Item = &'static str> + use<> {
        [self.name].into_iter().chain(self.alias)
    }

    /// Checks that a number is in its range.
    pub fn check_number(&self, number: f64) -> Result<(), Invalid> {
        self.quantity.map_or(Ok(()), |quantity| quantity.check(self.name, number))
    }

    /// Checks a coordinate of one of its points.
    pub fn check_coordinate(&self, number: f64) -> Result<(), Invalid> {
        self.quantity.unwrap_or(COORDINATE).check(self.name, number)
    }

    /// Checks that two numbers are in its range, the lower first.
    pub fn check_interval(&self, [low, high]: [f64; 2]) -> Result<(), Invalid> {
        self.check_number(low)?;
        self.check_number(high)?;
        if low > high {
            let cause = format!("`{}` runs from {low} down to {high}", self.name);
            return Err(Invalid::new(self.name, cause, "write the lower number first"));
        }
        Ok(())
    }

    /// Its meaning, range, default and kinds of group, as an editor shows them.
    pub fn description(&self) -> String {
        let range = self.quantity.map(|Quantity { min, max, unit }| match self.is_heading {
            true => format!("In {unit}."),
            false => format!("From {min} to {max} {unit}").trim_end().to_owned() + ".",
        });
        let default = self.default_note.clone().or(self.default.as_ref().map(Literal::to_string));
        let default = default.map(|default| format!("Default: {default}."));
        let kinds = Some(self.kinds.join(" or a ")).filter(|kinds| !kinds.is_empty());
        let kinds = kinds.map(|kinds| format!("Only for a {kinds}."));
        let sentences = [Some(self.doc.clone()), range, default, kinds];
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

/// As in a scene file.
impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => write!(f, "{flag}"),
            // A default such as 1/30 is rounded for reading.
            Self::Number(number) => write!(f, "{}", (number * 1e4).round() / 1e4),
            Self::Choice(name) => write!(f, "\"{name}\""),
            Self::Numbers(numbers) => {
                let numbers: Vec<String> = numbers.iter().map(f64::to_string).collect();
                write!(f, "[{}]", numbers.join(", "))
            }
            Self::Table(pairs) => {
                let pairs: Vec<String> =
                    pairs.iter().map(|(name, value)| format!("{name} = {value}")).collect();
                write!(f, "{{ {} }}", pairs.join(", "))
            }
        }
    }
}

use crate::{Choices, Table, Tagged};

/// How a key's value is written. The key's range holds for each number in the value.
#[derive(Clone, Debug)]
pub enum ValueType {
    /// `true` or `false`.
    Flag,
    /// A flag that is only of use when it is `true`.
    True,
    /// A number, whole or not.
    Number,
    /// A whole number that is not negative.
    Integer,
    /// Any string.
    Text,
    /// Six hexadecimal digits, perhaps after a `#`.
    Colour,
    /// One of some names, in any letter case.
    Choice(&'static Choices),
    /// Two or three coordinates.
    Point,
    /// A list of points that are a polygon's corners.
    Polygon,
    /// Three points of three coordinates, whose winding tells its front.
    Triangle,
    /// A time and two coordinates on the ground.
    Keyframe,
    /// `[low, high]`.
    Interval,
    /// An interval, or one number for both its ends.
    Spread,
    /// A group's name, or in a call its id.
    Group,
    /// An agent's id.
    Agent,
    /// Any number of items.
    List(Box<Self>),
    /// Exactly this many items.
    Array(Box<Self>, usize),
    /// A list, or its only item without brackets.
    OneOrMany(Box<Self>),
    /// A list of points or keyframes, or the name of a CSV file that holds them.
    ListOrFile(Box<Self>),
    /// A table of keys.
    Table(&'static Table),
    /// A table whose keys are the user's own names, with values of this type.
    Map(Box<Self>),
    /// A table whose `kind` tells which other keys it has.
    Tagged(&'static Tagged),
    /// Either of two types that are written differently, such as a string and a table.
    Either(Box<[Self; 2]>),
}

impl ValueType {
    /// A list of such tables, as under `[[group]]`.
    pub fn tables(table: &'static Table) -> Self {
        Self::List(Box::new(Self::Table(table)))
    }

    /// This type, or a string.
    pub fn or_text(self) -> Self {
        Self::Either(Box::new([Self::Text, self]))
    }

    /// The type of its items, if it is a list or can be one.
    pub fn item(&self) -> Option<&Self> {
        match self {
            Self::List(item)
            | Self::Array(item, _)
            | Self::OneOrMany(item)
            | Self::ListOrFile(item) => Some(item),
            Self::Polygon => Some(&Self::Point),
            _ => None,
        }
    }

    /// Whether the value, or an item or alternative of it, names a group.
    pub fn names_groups(&self) -> bool {
        match self {
            Self::Group => true,
            Self::Either(types) => types.iter().any(Self::names_groups),
            _ => self.item().is_some_and(Self::names_groups),
        }
    }
}

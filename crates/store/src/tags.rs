//! The byte that starts each value. Released snapshots hold these numbers, so they never change.

pub const UNIT: u8 = 0;
pub const NONE: u8 = 1;
/// A value follows.
pub const SOME: u8 = 2;
pub const FALSE: u8 = 3;
pub const TRUE: u8 = 4;
/// An unsigned number of 2, 4 or 8 bytes follows.
pub const U16: u8 = 5;
pub const U32: u8 = 6;
pub const U64: u8 = 7;
/// An unsigned value follows: the number with its bits flipped.
pub const NEGATIVE: u8 = 8;
/// The float +0.
pub const ZERO: u8 = 9;
/// A float that is not a number. Processors disagree on its bits, so they are not kept.
pub const NAN: u8 = 10;
/// A float of 4 or 8 bytes follows.
pub const F32: u8 = 11;
pub const F64: u8 = 12;
/// A count follows, as a value, and then that many bytes, values, or pairs of values.
pub const TEXT: u8 = 13;
pub const BYTES: u8 = 14;
pub const LIST: u8 = 15;
pub const MAP: u8 = 16;
/// The number of a layout follows in 2 bytes, and then a value for each of its names.
pub const RECORD: u8 = 17;
/// The number of a layout with one name follows in 2 bytes, and for `VARIANT` a value.
pub const NAME: u8 = 18;
pub const VARIANT: u8 = 19;
/// A tag from here up is itself an unsigned number: the tag minus `SMALL`.
pub const SMALL: u8 = 32;

//! Declares a key once, with its type, range, unit and default.
//!
//! This crate is a part of Muster's insides, and may change in any release.
//!
//! [`keys!`] makes a struct and a [`Table`] that describes it. The range checks, the scene reader,
//! the conversion of axes, the JSON Schema and the types of TypeScript and C# all read that table.
//!
//! ```
//! use muster_keys::{Keys, keys};
//!
//! keys! {
//!     struct Lamp as "a lamp" {
//!         /// How far its light reaches.
//!         reach: Option<f64> [range(1.0, 50.0, "m")] reach_or_default = 10.0;
//!     }
//! }
//!
//! assert_eq!(Lamp { reach: None }.reach_or_default(), 10.0);
//! let invalid = Lamp { reach: Some(0.0) }.check_keys().unwrap_err();
//! assert_eq!(invalid.to_string(), "`reach` cannot be 0; give a number from 1 to 50 m");
//! assert_eq!(
//!     Lamp::table().keys[0].description(),
//!     "How far its light reaches. From 1 to 50 m. Default: 10."
//! );
//! ```

mod area;
mod key;
mod key_value;
mod macros;
mod table;
mod value_type;

pub use area::area_table;
pub use key::{Key, Literal};
pub use key_value::{Choice, KeyValue, Keys, Raw};
pub use muster_geom::Invalid;
pub use table::{Choices, OneOf, Table, Tagged};
pub use value_type::ValueType;

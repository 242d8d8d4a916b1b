//! What an editor asks about a scene's text and a character's clips.

use std::collections::BTreeSet;

use serde_json::Value;

use super::character::likely_gaits;
use super::looks::actions::likely_actions;
use super::node::{Node, NodeValue};
use super::syntax;
use crate::{Fault, Scene};

impl Scene {
    /// The keys of the scene's file, in lower case.
    #[doc(hidden)]
    pub fn document(&self) -> Result<Value, Fault> {
        let mut tree = syntax::parse(&self.source)?;
        syntax::lower_case_keys(&self.source, &mut tree)?;
        Ok(to_json(tree))
    }
}

fn to_json(node: Node) -> Value {
    match node.value {
        NodeValue::Flag(flag) => flag.into(),
        NodeValue::Integer(integer) => serde_json::Number::from_i128(integer).into(),
        NodeValue::Float(number) => number.into(),
        NodeValue::Text(text) => text.into(),
        NodeValue::List(items) => items.into_iter().map(to_json).collect(),
        NodeValue::Table(pairs) => {
            pairs.into_iter().map(|(key, (_, value))| (key, to_json(value))).collect()
        }
        NodeValue::Unusable(_) => Value::Null,
    }
}

/// Those of these clips that may be taken by their names: for a gait, for one of Muster's own actions,
/// or for one of these.
pub fn likely_clips(names: &[String], actions: &[String]) -> Vec<String> {
    let numbers: BTreeSet<usize> =
        likely_gaits(names).chain(likely_actions(names, actions)).collect();
    numbers.into_iter().map(|number| names[number].clone()).collect()
}

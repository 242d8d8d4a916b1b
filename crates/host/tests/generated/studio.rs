//! What the studio needs to know of the scene's keys.

use std::collections::{BTreeMap, BTreeSet};

use muster::VerbKeys;
use muster_keys::{Key, Keys, Literal, Table, ValueType};
use muster_scene::JsonReader;

use crate::{NOTICE, indented, types_within};

pub fn constants() -> String {
    let tables = types_within(&[JsonReader::scene_table()]).into_iter().filter_map(|value_type| {
        if let ValueType::Table(table) = value_type { Some((table.name, table)) } else { None }
    });
    let tables: BTreeMap<&str, &Table> = tables.collect();
    let facts: String = tables.values().filter_map(|table| table_facts(table)).collect();
    let verbs = VerbKeys::table().all_keys().filter(|key| !key.is_for_calls_only);
    let verbs: Vec<&str> = verbs.map(|key| key.name).collect();
    let keys = tables.values().flat_map(|table| table.own_keys());
    let naming: BTreeSet<&str> =
        keys.filter(|key| key.value_type.names_groups()).map(|key| key.name).collect();
    format!(
        "{NOTICE}

/** By table and key: the range, the unit and the default, as far as the key has them. */
export const KEYS = {{
{}}} as const;

export const VERBS = {verbs:?} as const;

/** The keys whose values name groups. */
export const GROUP_NAME_KEYS: readonly string[] = {:?};
",
        indented(&facts, 2),
        Vec::from_iter(naming),
    )
}

fn table_facts(table: &Table) -> Option<String> {
    let keys: String = table.own_keys().filter_map(key_facts).collect();
    (!keys.is_empty()).then(|| format!("{}: {{\n{}}},\n", table.name, indented(&keys, 2)))
}

fn key_facts(key: &Key) -> Option<String> {
    let range =
        key.quantity.map(|it| format!("min: {}, max: {}, unit: {:?}", it.min, it.max, it.unit));
    let default = key.default.as_ref().map(|default| format!("default: {}", literal(default)));
    let facts: Vec<String> = range.into_iter().chain(default).collect();
    (!facts.is_empty() && !key.is_for_calls_only)
        .then(|| format!("{}: {{ {} }},\n", key.name, facts.join(", ")))
}

fn literal(value: &Literal) -> String {
    match value {
        Literal::Number(number) => number.to_string(),
        Literal::Table(pairs) => {
            let pairs = pairs.iter().map(|(name, value)| format!("{name}: {}", literal(value)));
            format!("{{ {} }}", pairs.collect::<Vec<_>>().join(", "))
        }
        Literal::Flag(_) | Literal::Choice(_) | Literal::Numbers(_) => value.to_string(),
    }
}

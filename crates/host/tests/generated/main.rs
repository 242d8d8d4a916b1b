//! The files that are made from the declared keys are up to date. `scripts/renew keys` writes them.

mod csharp;
mod studio;
mod typescript;

use std::path::Path;

use muster_keys::{Literal, Table, ValueType};

const NOTICE: &str = "// Made from the declared keys by `scripts/renew keys`. Do not edit.";

#[test]
fn the_generated_files_are_up_to_date() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    for (name, fresh) in [
        ("docs/scene.schema.json", format!("{:#}\n", muster_scene::schema())),
        ("bindings/js/src/keys.generated.ts", typescript::types()),
        ("bindings/csharp/unity/Runtime/Core/Keys.Generated.cs", csharp::types()),
        ("studio/src/scene/keys.generated.ts", studio::constants()),
    ] {
        if std::env::var_os("UPDATE_KEYS").is_some() {
            std::fs::write(root.join(name), &fresh).unwrap();
        }
        let committed = std::fs::read_to_string(root.join(name)).unwrap();
        assert!(committed == fresh, "{name} is stale; run `scripts/renew keys`");
    }
}

#[test]
fn the_manual_states_each_default_as_it_is_declared() {
    let manual =
        [include_str!("../../../../docs/scene-file.md"), include_str!("../../../../docs/looks.md")];
    let manual = manual.concat().replace('−', "-");
    let is_separator = |letter: char| !letter.is_alphanumeric() && !"_./".contains(letter);
    for value_type in types_within(&[muster_scene::JsonReader::scene_table()]) {
        let ValueType::Table(table) = value_type else { continue };
        for key in table.own_keys() {
            let Some(Literal::Number(default)) = key.default else { continue };
            let is_default = |word: &str| {
                let (top, bottom) = word.split_once('/').unwrap_or((word, "1"));
                top.parse::<f64>()
                    .ok()
                    .zip(bottom.parse::<f64>().ok())
                    .is_some_and(|(top, bottom)| top / bottom == default)
            };
            let states_it = |line: &str| {
                line.split(is_separator).any(|word| word == key.name)
                    && line.split(is_separator).any(is_default)
            };
            assert!(manual.lines().any(states_it), "no line gives {default} for `{}`", key.name);
        }
    }
}

/// The type of each of these tables, and of each value within them. A type can come more than once.
fn types_within(tables: &[&'static Table]) -> Vec<ValueType> {
    let mut types: Vec<ValueType> = tables.iter().map(|table| ValueType::Table(table)).collect();
    let mut next = 0;
    while let Some(value_type) = types.get(next).cloned() {
        match value_type {
            ValueType::Table(table) => {
                types.extend(table.keys.iter().map(|key| key.value_type.clone()))
            }
            ValueType::Either(both) => types.extend(*both),
            _ => types.extend(value_type.item().cloned()),
        }
        next += 1;
    }
    types
}

/// The name of a table or a choice, or else an empty one.
fn name_of(value_type: &ValueType) -> &'static str {
    match value_type {
        ValueType::Table(table) => table.name,
        ValueType::Tagged(tagged) => tagged.name,
        ValueType::Choice(choices) => choices.name,
        _ => "",
    }
}

/// The outermost type of this name among those that calls take.
#[allow(clippy::expect_used)]
fn call_type(name: &str) -> ValueType {
    let mut types = types_within(&muster_scene::JsonReader::call_tables()).into_iter();
    types.find(|value_type| name_of(value_type) == name).expect(name)
}

/// Indents each line that is not empty.
fn indented(text: &str, spaces: usize) -> String {
    let indent = |line: &str| match line {
        "" => "\n".to_owned(),
        _ => format!("{:spaces$}{line}\n", ""),
    };
    text.lines().map(indent).collect()
}

//! The npm package's types for what calls take.

use muster_keys::{Key, Table, Tagged, ValueType};

use crate::{NOTICE, call_type, indented, name_of};

/// The types that have a public name. Any other is written out where it is used.
const EXPORTED: [&str; 13] = [
    "Area", "Ground", "Obstacle", "Zone", "Link", "Shape", "Rule", "Settings", "Group", "Part",
    "Go", "Form", "Order",
];

pub fn types() -> String {
    let declarations = EXPORTED.map(|name| declaration(&call_type(name))).join("\n");
    format!(
        "{NOTICE}\n\nimport type {{ GroupName, Point, Spread }} from \"./types.js\";\n\n{declarations}"
    )
}

fn declaration(value_type: &ValueType) -> String {
    let name = name_of(value_type);
    let alias =
        |doc: &str| format!("/** {doc} */\nexport type {name} = {};\n", written_out(value_type));
    match value_type {
        ValueType::Table(table) if table.with_bases().iter().all(|base| base.one_of.is_none()) => {
            let (bases, keys) = bases_and_keys(table);
            let extends: String =
                bases.iter().map(|base| format!(" extends {}", base.name)).collect();
            format!(
                "/** {} */\nexport interface {name}{extends} {}\n",
                table.doc,
                object("", &keys, None)
            )
        }
        ValueType::Table(table) => alias(&table.doc),
        ValueType::Tagged(tagged) => alias(&tagged.doc),
        ValueType::Choice(choices) => alias(&choices.doc),
        _ => String::new(),
    }
}

/// The exported or exclusive tables that a table extends, and all its other keys.
fn bases_and_keys(table: &Table) -> (Vec<&'static Table>, Vec<&Key>) {
    let (mut bases, mut keys) = (Vec::new(), Vec::new());
    for key in &table.keys {
        match key.flattened() {
            Some(base)
                if base.name != table.name
                    && (EXPORTED.contains(&base.name) || base.one_of.is_some()) =>
            {
                bases.push(base);
            }
            Some(base) => {
                let (inner_bases, inner_keys) = bases_and_keys(base);
                bases.extend(inner_bases);
                keys.extend(inner_keys);
            }
            None => keys.push(key),
        }
    }
    (bases, keys)
}

fn reference(value_type: &ValueType) -> String {
    let name = name_of(value_type);
    if EXPORTED.contains(&name) { name.into() } else { written_out(value_type) }
}

fn written_out(value_type: &ValueType) -> String {
    let list = |item: &ValueType| match item {
        ValueType::Choice(_) | ValueType::Either(_) | ValueType::Table(_) => {
            format!("({})[]", reference(item))
        }
        _ => format!("{}[]", reference(item)),
    };
    match value_type {
        ValueType::Flag => "boolean".into(),
        ValueType::True => "true".into(),
        ValueType::Number | ValueType::Integer | ValueType::Agent => "number".into(),
        ValueType::Text | ValueType::Colour => "string".into(),
        ValueType::Choice(choices) => union(choices.names().map(|name| format!("\"{name}\""))),
        ValueType::Point => "Point".into(),
        ValueType::Polygon => "Point[]".into(),
        ValueType::Triangle => "[Point, Point, Point]".into(),
        ValueType::Keyframe => "[time: number, ...point: number[]]".into(),
        ValueType::Interval => "[number, number]".into(),
        ValueType::Spread => "Spread".into(),
        ValueType::Group => "GroupName".into(),
        ValueType::List(item) => list(item),
        ValueType::Array(item, _) if matches!(**item, ValueType::Number) => {
            "ArrayLike<number>".into()
        }
        ValueType::Array(item, length) => {
            format!("[{}]", vec![reference(item); *length].join(", "))
        }
        ValueType::OneOrMany(item) => union([reference(item), list(item)]),
        ValueType::ListOrFile(item) => union([list(item), "string".into()]),
        ValueType::Either(types) => union(types.iter().map(reference)),
        ValueType::Table(table) => intersection(table),
        ValueType::Map(item) => format!("Record<string, {}>", reference(item)),
        ValueType::Tagged(tagged) => union(tagged.variants.iter().map(|variant| {
            let kind = variant.name.to_lowercase();
            let tag = format!("/** {} */\n{}: \"{kind}\";\n", variant.doc, Tagged::TAG);
            object(&tag, &variant.all_keys().collect::<Vec<_>>(), None)
        })),
    }
}

/// Keys that exclude each other become a union, in which each has the keys that need it.
fn intersection(table: &Table) -> String {
    let (bases, mut keys) = bases_and_keys(table);
    let mut parts: Vec<String> =
        bases.into_iter().map(|base| reference(&ValueType::Table(base))).collect();
    if let Some(one_of) = &table.one_of {
        let cases = one_of.names.iter().map(|&name| {
            let own = keys.extract_if(.., |key| key.name == name || key.needs == Some(name));
            object("", &own.collect::<Vec<_>>(), Some(name))
        });
        parts.push(format!("({})", union(cases)));
    }
    parts.extend((!keys.is_empty()).then(|| object("", &keys, None)));
    parts.join(" & ")
}

/// `first_lines` stand above the keys, and the key named `required` is not optional.
fn object(first_lines: &str, keys: &[&Key], required: Option<&str>) -> String {
    let property = |key: &&Key| {
        let is_required = key.required_example.is_some() || Some(key.name) == required;
        let mark = if is_required { "" } else { "?" };
        format!(
            "/** {} */\n{}{mark}: {};\n",
            key.description(),
            key.name,
            reference(&key.value_type)
        )
    };
    let lines = first_lines.to_owned() + &keys.iter().map(property).collect::<String>();
    format!("{{\n{}}}", indented(&lines, 2))
}

fn union(types: impl IntoIterator<Item = String>) -> String {
    types.into_iter().collect::<Vec<_>>().join(" | ")
}

//! The C# classes for a group's keys and its shape, and the enums for choices.

use muster::Settings;
use muster_keys::{Choices, Key, Keys, Literal, Table, Tagged, ValueType};
use muster_scene::JsonReader;

use crate::{NOTICE, call_type, indented, name_of, types_within};

/// Each table that has a class, and how the class is declared.
const CLASSES: [(&str, &str); 3] = [
    ("Settings", "class Settings : Words"),
    ("Group", "sealed class GroupOptions : Settings"),
    ("Rule", "sealed class Rule : Words"),
];
/// The choices that only the ground's files have, whose methods are not generated.
const CHOICES_WITHOUT_ENUM: [&str; 1] = ["Up"];

pub fn types() -> String {
    let mut declarations = Vec::new();
    for (name, head) in CLASSES {
        if let ValueType::Table(table) = call_type(name) {
            declarations.push(class(table, head));
        }
    }
    declarations.push(defaults());
    let mut seen = Vec::from(CHOICES_WITHOUT_ENUM);
    for value_type in types_within(&JsonReader::call_tables()) {
        match value_type {
            _ if seen.contains(&name_of(&value_type)) => continue,
            ValueType::Tagged(tagged) => declarations.push(factories(tagged)),
            ValueType::Choice(choices) => declarations.push(enumeration(choices)),
            _ => continue,
        }
        seen.push(name_of(&value_type));
    }
    format!(
        "{NOTICE}\n#nullable enable\nusing System.Collections.Generic;\n\nnamespace Muster\n{{\n{}}}\n",
        indented(&declarations.join("\n"), 4)
    )
}

/// A key that must be given is a parameter of the method that takes the class, and no property.
fn class(table: &Table, head: &str) -> String {
    let own_tables = table.with_bases().into_iter().filter(|base| base.name == table.name);
    let keys = own_tables.flat_map(Table::own_keys).filter(|key| key.required_example.is_none());
    let property = |key: &Key| {
        let (name, type_name) = (pascal_case(key.name), type_of(&key.value_type, key));
        let accessors = format!("{{ get => Get<{type_name}?>(); set => Set(value); }}");
        format!("{}public {type_name}? {name} {accessors}\n", summary(&key.description()))
    };
    block(&table.doc, head, &keys.map(property).collect::<Vec<_>>().join("\n"))
}

/// The settings' numeric defaults, for optional parameters and the fields of Unity's components.
fn defaults() -> String {
    let constant = |key: &Key| match key.default {
        Some(Literal::Number(number)) => format!(
            "{}public const double {} = {number};\n",
            summary(&key.description()),
            pascal_case(key.name)
        ),
        _ => String::new(),
    };
    let constants: String = Settings::table().own_keys().map(constant).collect();
    block("The defaults of the numbers among the settings.", "static class Defaults", &constants)
}

/// A class with one static method for each variant.
fn factories(tagged: &Tagged) -> String {
    let name = tagged.name;
    let constructor = format!("private {name}(string kind) => this[\"{}\"] = kind;\n", Tagged::TAG);
    let factory = |variant: &Table| {
        let last = variant.keys.last().map(|key| key.name);
        let parameter = |key: &Key| match (key.value_type.item(), type_of(&key.value_type, key)) {
            (Some(item), _) if Some(key.name) == last => {
                format!("params {}[] {}", type_of(item, key), key.name)
            }
            (_, type_name) if key.required_example.is_some() => format!("{type_name} {}", key.name),
            (_, type_name) => format!("{type_name}? {} = null", key.name),
        };
        let each =
            |write: &dyn Fn(&Key) -> String| variant.keys.iter().map(write).collect::<Vec<_>>();
        let docs = each(&|key| {
            format!("/// <param name=\"{}\">{}</param>\n", key.name, key.description())
        });
        let values = each(&|key| format!("[\"{0}\"] = {0}", key.name)).join(", ");
        format!(
            "{}{}public static {name} {}({}) =>\n    new {name}(\"{}\"){};\n",
            summary(&variant.doc),
            docs.concat(),
            variant.name,
            each(&parameter).join(", "),
            variant.name.to_lowercase(),
            if values.is_empty() { values } else { format!(" {{ {values} }}") },
        )
    };
    let members: Vec<String> =
        [constructor].into_iter().chain(tagged.variants.iter().map(factory)).collect();
    block(&tagged.doc, &format!("sealed class {name} : Words"), &members.join("\n"))
}

fn enumeration(choices: &Choices) -> String {
    let member =
        |(name, doc): &(String, String)| format!("{}{},\n", summary(doc), pascal_case(name));
    let members: String = choices.options.iter().map(member).collect();
    block(&choices.doc, &format!("enum {}", enum_name(choices)), &members)
}

fn enum_name(choices: &Choices) -> &'static str {
    if choices.name == "Kind" { "GroupKind" } else { choices.name }
}

/// Where a key can be written in several ways, the property takes the commonest, and the indexer
/// of `Words` the others.
fn type_of(value_type: &ValueType, key: &Key) -> String {
    match value_type {
        ValueType::Flag | ValueType::True => "bool".into(),
        ValueType::Number | ValueType::Spread => "double".into(),
        ValueType::Integer => if key.quantity.is_some() { "int" } else { "ulong" }.into(),
        ValueType::Text | ValueType::Colour => "string".into(),
        ValueType::Choice(choices) => enum_name(choices).into(),
        ValueType::Point => "Point".into(),
        ValueType::Polygon | ValueType::Triangle => "IEnumerable<Point>".into(),
        ValueType::Keyframe => "(double Time, double X, double Y)".into(),
        ValueType::Interval => "(double Low, double High)".into(),
        ValueType::Group => "Group".into(),
        ValueType::Agent => "AgentId".into(),
        ValueType::List(item)
        | ValueType::Array(item, _)
        | ValueType::OneOrMany(item)
        | ValueType::ListOrFile(item) => format!("IEnumerable<{}>", type_of(item, key)),
        ValueType::Either(types) => type_of(&types[0], key),
        ValueType::Tagged(tagged) => tagged.name.into(),
        ValueType::Table(table) if ["Area", "Rule"].contains(&table.name) => table.name.into(),
        ValueType::Table(_) | ValueType::Map(_) => "Words".into(),
    }
}

fn block(doc: &str, head: &str, members: &str) -> String {
    format!("{}public {head}\n{{\n{}}}\n", summary(doc), indented(members, 4))
}

fn summary(doc: &str) -> String {
    format!("/// <summary>{}</summary>\n", doc.replace('&', "&amp;").replace('<', "&lt;"))
}

fn pascal_case(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

//! The scene file's keys as a JSON Schema, for editors.

use muster_geom::check::{COORDINATE, MAX_POLYGON_CORNERS, Quantity};
use muster_keys::{Key, Literal, Table, Tagged, ValueType};
use serde_json::{Map, Value, json};

use crate::JsonReader;
use crate::read::VERSION;

/// The tables that stand under `definitions`, because several keys have them.
const SHARED_TABLES: [&str; 7] = ["Area", "Circle", "Box", "Rule", "Model", "Mount", "UsdAsset"];

/// What a scene file may hold, in draft 7 of JSON Schema. A key can also have the annotations
/// `x-unit`, and `x-kinds` for the kinds of group that have it.
pub fn schema() -> Value {
    schema_by(SchemaWriter::default())
}

/// The same without the keys' other spellings, for an editor that builds forms from it. Each key has
/// its place in its table as `x-rank`, and `x-names-group` if it names a group.
pub fn form_schema() -> Value {
    schema_by(SchemaWriter { is_for_forms: true, ..SchemaWriter::default() })
}

fn schema_by(mut writer: SchemaWriter) -> Value {
    let table = JsonReader::scene_table();
    let mut scene = writer.table(table);
    scene["properties"]["version"]["enum"] = (1..=VERSION).collect();
    scene["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    scene["title"] = "Muster scene".into();
    scene["description"] = table.doc.as_str().into();
    scene["definitions"] = writer.definitions.into();
    scene
}

#[derive(Default)]
struct SchemaWriter {
    definitions: Map<String, Value>,
    is_for_forms: bool,
}

impl SchemaWriter {
    fn table(&mut self, table: &Table) -> Value {
        let keys: Vec<&Key> = table.all_keys().filter(|key| !key.is_for_calls_only).collect();
        let mut schema =
            json!({ "type": "object", "properties": {}, "additionalProperties": false });
        for (rank, key) in keys.iter().enumerate() {
            let (mut property, mut spellings) = (self.property(key), usize::MAX);
            if self.is_for_forms {
                (property["x-rank"], spellings) = (rank.into(), 1);
                property["x-names-group"] = key.value_type.names_groups().into();
            }
            key.spellings()
                .take(spellings)
                .for_each(|name| schema["properties"][name] = property.clone());
        }
        let required = keys.iter().filter(|key| key.required_example.is_some());
        let mut required: Vec<&str> = required.map(|key| key.name).collect();
        let one_ofs = table.with_bases().into_iter().filter_map(|table| table.one_of.as_ref());
        for one_of in one_ofs.filter(|one_of| one_of.if_missing.is_some()) {
            let options: Vec<_> =
                keys.iter().filter(|key| one_of.names.contains(&key.name)).collect();
            if let [only] = options[..] {
                required.push(only.name);
                continue;
            }
            let cases: Vec<Value> =
                options.iter().map(|key| json!({ "required": [key.name] })).collect();
            let alone = |key: &&Key| json!({ "required": [key.name], "not": { "anyOf": cases } });
            let cases_without = keys.iter().filter(|key| key.is_sufficient).map(alone);
            schema["oneOf"] = cases.iter().cloned().chain(cases_without).collect();
        }
        if !required.is_empty() {
            schema["required"] = required.into();
        }
        schema
    }

    fn property(&mut self, key: &Key) -> Value {
        let mut schema = self.value(&key.value_type, key.quantity);
        schema["description"] = key.description().into();
        if let Some(default) = &key.default {
            schema["default"] = literal(default);
        }
        if let Some(quantity) = key.quantity.filter(|quantity| !quantity.unit.is_empty()) {
            schema["x-unit"] = quantity.unit.into();
        }
        if !key.kinds.is_empty() {
            schema["x-kinds"] = key.kinds.clone().into();
        }
        schema
    }

    fn value(&mut self, value_type: &ValueType, quantity: Option<Quantity>) -> Value {
        let mut of = |value_type: &ValueType| self.value(value_type, quantity);
        match value_type {
            ValueType::Flag => json!({ "type": "boolean" }),
            ValueType::True => json!({ "type": "boolean", "const": true }),
            ValueType::Number => bounded(json!({ "type": "number" }), quantity),
            ValueType::Integer | ValueType::Agent => {
                bounded(json!({ "type": "integer", "minimum": 0 }), quantity)
            }
            ValueType::Text | ValueType::Group => json!({ "type": "string" }),
            ValueType::Colour => json!({ "type": "string", "pattern": "^#?[0-9A-Fa-f]{6}$" }),
            ValueType::Choice(choices) => choice(choices.names().collect()),
            ValueType::Point => self.define("Point", |writer| {
                list_of(2, 3, writer.value(&ValueType::Number, Some(COORDINATE)))
            }),
            // The first corner may stand again at the end.
            ValueType::Polygon => list_of(3, MAX_POLYGON_CORNERS + 1, of(&ValueType::Point)),
            ValueType::Triangle => list_of(3, 3, of(&ValueType::Point)),
            ValueType::Keyframe => list_of(3, 3, of(&ValueType::Number)),
            ValueType::Interval => list_of(2, 2, of(&ValueType::Number)),
            ValueType::Spread => any_of([of(&ValueType::Number), of(&ValueType::Interval)]),
            ValueType::List(item) => list(of(item)),
            ValueType::Array(item, length) => list_of(*length, *length, of(item)),
            ValueType::OneOrMany(item) => any_of([of(item), list(of(item))]),
            ValueType::ListOrFile(item) => any_of([list(of(item)), of(&ValueType::Text)]),
            ValueType::Map(item) => json!({ "type": "object", "additionalProperties": of(item) }),
            ValueType::Either(types) => any_of(types.iter().map(of)),
            ValueType::Table(table) if SHARED_TABLES.contains(&table.name) => {
                self.define(table.name, |writer| writer.table(table))
            }
            ValueType::Table(table) => self.table(table),
            ValueType::Tagged(tagged) => self.define(tagged.name, |writer| {
                any_of(tagged.variants.iter().map(|variant| writer.variant(variant)))
            }),
        }
    }

    fn variant(&mut self, variant: &Table) -> Value {
        let (mut schema, mut tag) =
            (self.table(variant), choice(vec![&variant.name.to_lowercase()]));
        tag["description"] = variant.doc.as_str().into();
        schema["properties"][Tagged::TAG] = tag;
        let required = schema["required"].as_array().into_iter().flatten().cloned();
        schema["required"] = [Value::from(Tagged::TAG)].into_iter().chain(required).collect();
        schema
    }

    /// Adds a definition, and gives a reference to it.
    fn define(&mut self, name: &str, write: impl FnOnce(&mut Self) -> Value) -> Value {
        let (name, definition) = (name.to_lowercase(), write(self));
        let reference = json!({ "$ref": format!("#/definitions/{name}") });
        self.definitions.insert(name, definition);
        reference
    }
}

fn bounded(mut schema: Value, quantity: Option<Quantity>) -> Value {
    if let Some(Quantity { min, max, .. }) = quantity {
        (schema["minimum"], schema["maximum"]) = (number(min), number(max));
    }
    schema
}

/// A whole number is written without a fraction, so that it also suits a key of integers.
fn number(number: f64) -> Value {
    if number.fract() == 0.0 { (number as i64).into() } else { number.into() }
}

fn literal(value: &Literal) -> Value {
    match value {
        Literal::Flag(flag) => (*flag).into(),
        Literal::Number(value) => number(*value),
        Literal::Choice(name) => (*name).into(),
        Literal::Numbers(values) => values.iter().copied().map(number).collect(),
        Literal::Table(pairs) => {
            pairs.iter().map(|(name, value)| (*name, literal(value))).collect()
        }
    }
}

fn choice(names: Vec<&str>) -> Value {
    json!({ "type": "string", "enum": names })
}

fn any_of(schemas: impl IntoIterator<Item = Value>) -> Value {
    json!({ "anyOf": Value::from_iter(schemas) })
}

fn list(item: Value) -> Value {
    json!({ "type": "array", "items": item })
}

fn list_of(min_items: usize, max_items: usize, item: Value) -> Value {
    json!({ "type": "array", "items": item, "minItems": min_items, "maxItems": max_items })
}

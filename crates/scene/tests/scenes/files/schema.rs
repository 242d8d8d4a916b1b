//! The schema and the reader cannot drift apart: each table of the samples is spoilt in many ways,
//! and what the reader then says is held against what the schema says.

use std::collections::{BTreeMap, BTreeSet};

use muster_scene::Fault;
use serde_json::{Value, json};

use super::samples;

const NONSENSE: &str = "0000";
/// The reader's range is narrower in every scene: it is the group's size.
const NARROWER: &[&str] = &["split/count"];

/// What the reader said, by the address of the table's form in the schema.
#[derive(Default)]
struct SchemaFindings {
    keys: BTreeMap<usize, BTreeSet<String>>,
    /// The keys for which it gave the schema's range or choices.
    confirmed: BTreeSet<(usize, String)>,
}

struct SchemaProbe<'a> {
    root: &'a Value,
    scene: &'a Value,
    /// A JSON pointer to a table of the scene, and its form.
    path: &'a str,
    form: &'a Value,
}

fn address(form: &Value) -> usize {
    std::ptr::from_ref(form).addr()
}

fn alternatives<'a>(root: &'a Value, form: &'a Value) -> Vec<&'a Value> {
    match (form["$ref"].as_str(), form["anyOf"].as_array()) {
        (Some(path), _) => alternatives(root, root.pointer(&path[1..]).unwrap()),
        (_, Some(forms)) => forms.iter().flat_map(|form| alternatives(root, form)).collect(),
        _ => vec![form],
    }
}

fn has_type(form: &Value, value: &Value) -> bool {
    match form["type"].as_str().unwrap() {
        "object" => value.is_object(),
        "array" => value.is_array(),
        "string" => value.is_string(),
        "boolean" => value.is_boolean(),
        "integer" => value.is_i64(),
        _ => value.is_number(),
    }
}

/// The `kind` that tells this shape from the others.
fn tag(form: &Value) -> Option<&Value> {
    form["properties"]["kind"]["enum"].as_array().filter(|kinds| kinds.len() == 1)?.first()
}

/// The words that a remedy offers.
fn offered(fault: &Fault) -> BTreeSet<String> {
    fault.remedy().split('`').skip(1).step_by(2).map(String::from).collect()
}

fn range_in(fault: &Fault) -> Option<[Option<f64>; 2]> {
    let (least, rest) = fault.remedy().strip_prefix("give a number from ")?.split_once(" to ")?;
    Some([least.parse().ok(), rest.split([' ', ',']).next()?.parse().ok()])
}

impl SchemaProbe<'_> {
    fn walk(&self, findings: &mut SchemaFindings) {
        let value = self.scene.pointer(self.path).unwrap();
        let fits = |form: &&Value| {
            has_type(form, value) && tag(form).is_none_or(|kind| *kind == value["kind"])
        };
        let form = alternatives(self.root, self.form).into_iter().find(fits).unwrap();
        let mut descend = |key: &str, form| {
            SchemaProbe { path: &format!("{}/{key}", self.path), form, ..*self }.walk(findings);
        };
        for index in 0..value.as_array().map_or(0, Vec::len) {
            descend(&index.to_string(), &form["items"]);
        }
        if let Some(table) = value.as_object().filter(|_| form["properties"].is_object()) {
            table.keys().for_each(|key| descend(key, &form["properties"][key]));
            SchemaProbe { form, ..*self }.spoil(findings);
        }
    }

    fn changed(&self, change: impl FnOnce(&mut Value)) -> Option<Fault> {
        let mut scene = self.scene.clone();
        change(scene.pointer_mut(self.path).unwrap());
        samples::read(toml::to_string(&scene).unwrap().as_bytes()).err()
    }

    fn with(&self, key: &str, value: &Value) -> Option<Fault> {
        self.changed(|table| table[key] = value.clone())
    }

    fn spoil(&self, findings: &mut SchemaFindings) {
        let is_first = !findings.keys.contains_key(&address(self.form));
        let mut stranger = json!({ NONSENSE: 1 });
        tag(self.form).into_iter().for_each(|kind| stranger["kind"] = kind.clone());
        let known = offered(&self.changed(|table| *table = stranger).unwrap());
        let keys = findings.keys.entry(address(self.form)).or_default();
        keys.extend(known.into_iter().chain(tag(self.form).map(|_| "kind".into())));

        for (key, form) in self.form["properties"].as_object().unwrap() {
            let (forms, own) = (alternatives(self.root, form), (address(self.form), key.clone()));
            if is_first {
                self.check_need(key);
                self.check_types(key, &forms);
            }
            if !findings.confirmed.contains(&own) && self.confirms(key, forms[0]) {
                findings.confirmed.insert(own);
            }
        }
    }

    fn check_need(&self, key: &str) {
        let fault = self.changed(|table| drop(table.as_object_mut().unwrap().remove(key)));
        let is_missed = fault.is_some_and(|fault| fault.cause() == format!("`{key}` is missing"));
        let is_required =
            self.form["required"].as_array().is_some_and(|all| all.contains(&key.into()));
        assert_eq!(is_missed, is_required, "whether {}/{key} is needed", self.path);
    }

    fn check_types(&self, key: &str, forms: &[&Value]) {
        for value in [json!(true), json!("a"), json!(0.5), json!([]), json!({})] {
            let fault = self.with(key, &value);
            if !forms.iter().any(|form| has_type(form, &value)) {
                assert!(fault.is_some(), "{}/{key} takes {value}", self.path);
            } else if let Some(fault) = fault.filter(|_| !value.is_array()) {
                assert!(!fault.cause().contains("cannot stand here"), "{}: {fault}", self.path);
            }
        }
    }

    /// Whether the reader names the form's own choices or range, or like it has none.
    fn confirms(&self, key: &str, form: &Value) -> bool {
        if form["enum"][0].is_string() {
            let mut choices: BTreeSet<String> =
                serde_json::from_value(form["enum"].clone()).unwrap();
            if key == "kind" && tag(self.form).is_some() {
                let shapes = alternatives(self.root, &self.root["definitions"]["shape"]);
                choices
                    .extend(shapes.into_iter().map(|it| tag(it).unwrap().as_str().unwrap().into()));
            }
            return self
                .with(key, &NONSENSE.into())
                .is_some_and(|fault| offered(&fault) == choices);
        }
        let far = json!(1_u64 << 40);
        if !has_type(form, &far) {
            return true;
        }
        let own = form["maximum"].as_f64().map(|most| [form["minimum"].as_f64(), Some(most)]);
        let told = self.with(key, &far).as_ref().and_then(range_in);
        told == own
            || (told.is_some()
                && NARROWER.iter().any(|it| format!("{}/{key}", self.path).ends_with(it)))
    }
}

/// Every table of the schema whose keys are fixed, with a pointer to it.
fn tables<'a>(form: &'a Value, path: &str, all: &mut Vec<(String, &'a Value)>) {
    all.extend(
        (form["type"] == "object" && form["properties"].is_object())
            .then(|| (path.to_owned(), form)),
    );
    for (key, inner) in form.as_object().into_iter().flatten() {
        tables(inner, &format!("{path}/{key}"), all);
    }
    form.as_array().into_iter().flatten().for_each(|inner| tables(inner, path, all));
}

#[test]
fn the_schema_has_the_readers_keys_types_choices_and_ranges() {
    let (root, mut findings, mut all) =
        (&muster_scene::schema(), SchemaFindings::default(), Vec::new());
    for text in samples::scenes() {
        samples::read(text.as_bytes()).unwrap_or_else(|fault| panic!("{fault}"));
        let scene = &toml::from_str(&text).unwrap();
        SchemaProbe { root, scene, path: "", form: root }.walk(&mut findings);
    }
    tables(root, "", &mut all);
    for (path, form) in all {
        let keys: BTreeSet<String> =
            form["properties"].as_object().unwrap().keys().cloned().collect();
        assert_eq!(Some(&keys), findings.keys.get(&address(form)), "the keys of {path}");
        for key in keys {
            let own = (address(form), key);
            assert!(findings.confirmed.contains(&own), "the range or choices of {path}/{}", own.1);
        }
    }
}

#[test]
fn the_manual_names_every_key_and_choice() {
    let pages = ["scene-file.md", "looks.md"]
        .map(|page| crate::recording::example(&format!("../docs/{page}")));
    let pages = pages.concat();
    let words: BTreeSet<&str> =
        pages.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
    let (root, mut all) = (muster_scene::schema(), Vec::new());
    tables(&root, "", &mut all);
    for (key, form) in all.iter().flat_map(|(_, form)| form["properties"].as_object().unwrap()) {
        let choices = form["enum"].as_array().into_iter().flatten().filter_map(Value::as_str);
        choices.chain([&**key]).for_each(|word| assert!(words.contains(word), "{word}"));
    }
}

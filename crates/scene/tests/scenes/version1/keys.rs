//! The scenes among the fixtures use each key that the schema has, in each table that can hold it.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{SCENES, path};

/// Adds the JSON pointer of each key in and below the form at `at`.
fn list(form: &Value, at: &str, keys: &mut BTreeSet<String>) {
    for (name, part) in form.as_object().into_iter().flatten() {
        keys.extend(at.ends_with("/properties").then(|| format!("{at}/{name}")));
        list(part, &format!("{at}/{name}"), keys);
    }
    for (index, part) in form.as_array().into_iter().flatten().enumerate() {
        list(part, &format!("{at}/{index}"), keys);
    }
}

/// Removes the keys that the value uses, if the schema has a form at `at`.
fn strike(schema: &Value, at: &str, value: &Value, keys: &mut BTreeSet<String>) {
    let Some(form) = schema.pointer(at) else { return };
    keys.remove(at);
    if let Some(other) = form["$ref"].as_str() {
        strike(schema, &other[1..], value, keys);
    }
    for index in 0..form["anyOf"].as_array().map_or(0, Vec::len) {
        strike(schema, &format!("{at}/anyOf/{index}"), value, keys);
    }
    for (name, part) in value.as_object().into_iter().flatten() {
        strike(schema, &format!("{at}/properties/{name}"), part, keys);
    }
    for item in value.as_array().into_iter().flatten() {
        strike(schema, &format!("{at}/items"), item, keys);
    }
}

#[test]
fn its_scenes_use_every_key() {
    let (schema, mut unused) = (muster_scene::schema(), BTreeSet::new());
    list(&schema, "", &mut unused);
    assert!(unused.len() > 200);
    for (scene, _) in SCENES {
        let text = std::fs::read_to_string(path(&format!("{scene}.toml"))).unwrap();
        strike(&schema, "", &toml::from_str(&text).unwrap(), &mut unused);
    }
    assert!(unused.is_empty(), "add a new scene to tests/version1 that uses {unused:#?}");
}

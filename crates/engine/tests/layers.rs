//! The engine's folders import each other in one direction only.

#![allow(clippy::unwrap_used)]

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Lowest first.
const LAYERS: [&str; 9] =
    ["types", "spec", "state", "path", "goal", "behaviour", "solver", "world", "snapshot"];

/// By path under `src`, each file's code without its comments.
type Sources = BTreeMap<String, String>;

fn read_sources() -> Sources {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut sources, mut folders) = (Sources::new(), vec![root.clone()]);
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|it| it == "rs") && folder != root {
                let text = std::fs::read_to_string(&path).unwrap();
                let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
                let name = path.strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/");
                sources.insert(name, code.collect::<Vec<_>>().join("\n"));
            }
        }
    }
    assert!(sources.len() > 100, "files are missing");
    sources
}

fn folder_of(file: &str) -> &str {
    file.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn layer_of(folder: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| folder.split('/').next() == Some(layer))
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|it: char| !(it.is_alphanumeric() || it == '_' || it == ':'))
}

/// The folders that a file's `crate::` and `super::` paths lead into. The root is "".
fn imported_folders(file: &str, sources: &Sources) -> BTreeSet<String> {
    let own_module = file.trim_end_matches(".rs").trim_end_matches("/mod");
    // Inline test modules reach their own file with `super`.
    let code = sources[file].split("#[cfg(test)]\nmod tests {").next().unwrap();
    let paths =
        words(code).filter(|word| word.starts_with("crate::") || word.starts_with("super::"));
    let resolve = |path: &str| {
        let mut module: Vec<&str> = own_module.split('/').collect();
        for segment in path.split("::") {
            match segment {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                name => module.push(name),
            }
        }
        while !(module.is_empty() || sources.contains_key(&format!("{}/mod.rs", module.join("/"))))
        {
            module.pop();
        }
        module.join("/")
    };
    paths.map(resolve).filter(|folder| folder != folder_of(file)).collect()
}

/// A folder may import lower layers, the folders inside it, and the behaviours' interface. A circle
/// through two folders would need an import of another kind.
fn forbidden_imports(sources: &Sources) -> Vec<String> {
    let is_allowed = |from: &str, to: &str| {
        layer_of(to).is_some_and(|lower| Some(lower) < layer_of(from))
            || to.starts_with(&format!("{from}/"))
            || (to == "behaviour/interface"
                && from.starts_with("behaviour/")
                && !from.starts_with(to))
    };
    let mut found = Vec::new();
    for file in sources.keys() {
        let imports = imported_folders(file, sources).into_iter();
        let forbidden = imports.filter(|to| !is_allowed(folder_of(file), to));
        found.extend(forbidden.map(|to| format!("{file} imports `{to}`")));
    }
    found
}

fn layers_that_name(sources: &Sources, name: &str) -> Vec<&'static str> {
    // Messages may name anything, so string literals are left out.
    let names_it = |code: &str| {
        let mut outside_strings =
            code.lines().flat_map(|line| line.split('"').step_by(2)).flat_map(words);
        outside_strings.any(|word| format!("::{word}::").contains(&format!("::{name}::")))
    };
    let files =
        sources.iter().filter(|(file, code)| !file.ends_with("/tests.rs") && names_it(code));
    let layers: BTreeSet<usize> = files.map(|(file, _)| layer_of(file).unwrap()).collect();
    layers.into_iter().map(|layer| LAYERS[layer]).collect()
}

#[test]
fn no_import_circle_crosses_a_folder_and_no_behaviour_imports_another() {
    assert_eq!(forbidden_imports(&read_sources()), [""; 0]);
}

#[test]
fn an_import_against_the_layers_is_found() {
    let sources = read_sources();
    for (file, import) in [
        ("state/agents.rs", "use crate::goal::Task;"),
        ("state/agents.rs", "use crate::{goal::Task, types::Error};"),
        ("state/agents.rs", "use crate::World;"),
        ("path/mod.rs", "let _ = super::solver::Solver::default();"),
        ("behaviour/herd/mod.rs", "use crate::behaviour::flock::Boid;"),
        ("behaviour/herd/mod.rs", "use super::Behaviours;"),
        ("behaviour/interface/mod.rs", "use super::herd::HerdBehaviour;"),
    ] {
        let mut changed = sources.clone();
        changed.get_mut(file).unwrap().insert_str(0, import);
        assert_eq!(forbidden_imports(&changed).len(), 1, "{file}: {import}");
    }
}

#[test]
fn each_layer_keeps_to_its_job() {
    let sources = read_sources();
    assert_eq!(layers_that_name(&sources, "World"), ["world", "snapshot"]);
    // Goals and behaviours do not see how agents are stored, and the solver knows no orders.
    assert_eq!(layers_that_name(&sources, "Agents"), ["state", "solver", "world", "snapshot"]);
    assert!(!layers_that_name(&sources, "Task").contains(&"solver"));
    for report in ["EventKind::Arrived", "EventKind::Blocked"] {
        assert_eq!(layers_that_name(&sources, report), ["goal"]);
    }
}

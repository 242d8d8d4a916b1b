//! The scenes in `tests/jams`, in which bodies get in each other's way.

use std::collections::BTreeMap;
use std::path::Path;

use muster_scene::Scene;
use rayon::prelude::*;

use crate::examples::assert_no_failures;
use crate::expectations::misses;
use crate::motion::Motion;

#[test]
fn each_jam_meets_its_expectations() {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/jams").read_dir().unwrap();
    let paths = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().unwrap() == "toml");
    let results: BTreeMap<String, Vec<String>> = paths
        .par_bridge()
        .map(|path| {
            let text = std::fs::read_to_string(&path).unwrap();
            let motion = Motion::record(&text, Scene::load(&path).unwrap(), 0.0, |_| {});
            (path.display().to_string(), misses(&text, &motion, 0.0))
        })
        .collect();
    assert!(results.len() > 20, "scenes are missing");
    assert_no_failures(&results);
}

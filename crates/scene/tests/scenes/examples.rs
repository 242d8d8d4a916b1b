//! Every scene in `scenes/` meets its `# expect: FIGURE(GROUP) <= NUMBER from SECONDS` lines.

use muster_scene::{Folder, Scene};

use crate::take::{Take, examples};

/// Held against each scene that does not name these figures itself.
const ALWAYS: [&str; 2] = ["overlap <= 1", "wall <= 1"];

fn misses(text: &str, take: &Take) -> Vec<String> {
    let own: Vec<&str> = text.lines().filter_map(|line| line.strip_prefix("# expect: ")).collect();
    assert!(!own.is_empty(), "the scene expects nothing");
    let implied = ALWAYS.into_iter().filter(|line| !own.iter().any(|own| own[..4] == line[..4]));
    let miss = |line: &str| {
        let words: Vec<&str> = line.split(' ').collect();
        let mut names = words[0].split(['(', ')']);
        let (figure, from) =
            (names.next()?, words.get(4).map_or(0.0, |from| from.parse().unwrap()));
        let (value, bound) =
            (take.part(names.next(), from).figure(figure), words[2].parse().unwrap());
        let holds = if words[1] == "<=" { value <= bound } else { value >= bound };
        (!holds).then(|| format!("{line}, but it is {value}"))
    };
    own.iter().copied().chain(implied).filter_map(miss).collect()
}

fn assert_all_hold(folder: &str) {
    let (folder, mut all) = (examples().join(folder), Vec::new());
    let names =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    for name in names.filter(|name| name.ends_with(".toml")) {
        let text = std::fs::read_to_string(folder.join(&name)).unwrap();
        let take = Take::playing(&text, &Scene::read(&name, &Folder::new(&folder), None).unwrap());
        all.extend(misses(&text, &take).into_iter().map(|miss| format!("{name}: {miss}")));
    }
    assert!(all.is_empty(), "{all:#?}");
}

#[test]
fn crowds() {
    assert_all_hold("crowds");
}

#[test]
fn formations() {
    assert_all_hold("formations");
}

#[test]
fn film() {
    assert_all_hold("film");
}

#[test]
fn nature() {
    assert_all_hold("nature");
}

#[test]
fn levels() {
    assert_all_hold("levels");
}

#[test]
fn building() {
    assert_all_hold("building");
}

#[test]
fn a_scene_that_is_cut_short_misses_its_expectations() {
    let text =
        crate::take::example("formations/tower.toml").replace("duration = 50", "duration = 20");
    assert_eq!(misses(&text, &Take::of(&text)).len(), 2, "it is not done, and not at rest");
}

#[test]
fn the_scenes_in_the_manual_play_without_a_warning() {
    let root = examples().join("..");
    let pages = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut played = 0;
    for page in pages.chain([root.join("README.md")]).filter(|page| page.is_file()) {
        for block in std::fs::read_to_string(&page).unwrap().split("```toml").skip(1) {
            assert_eq!(Take::of(block.split("```").next().unwrap()).warnings, [""; 0], "{page:?}");
            played += 1;
        }
    }
    assert!(played >= 2);
}

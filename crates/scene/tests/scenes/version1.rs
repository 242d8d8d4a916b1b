//! What release 0.1 read and wrote, in `tests/version1`, opens in every later release. Those files
//! never change. Nothing here depends on how agents move, beyond that they carry out their orders.

mod keys;

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use muster::{Level, Method, World};
use muster_nav::{Body, Ground, Terrain};
use muster_scene::{Folder, Player, Resolver, Scene};

/// Each scene, and how many warnings it gives.
const SCENES: [(&str, usize); 13] = [
    ("every_key", 0),
    ("throng", 1),
    ("size", 0),
    ("tile_map", 2),
    ("level", 0),
    ("baked", 0),
    ("leave_out", 0),
    ("perches", 0),
    ("clips", 0),
    ("acting", 0),
    ("looks", 0),
    ("vehicles", 0),
    ("resized", 0),
];

fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "version1", name].iter().collect()
}

pub fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(path(name)).unwrap()
}

/// Reads the fixtures, and supplies a font that is too large to keep among them.
struct Fixtures;

impl Resolver for Fixtures {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        match name {
            "font.ttf" => Ok(dejavu::serif::bold().to_vec()),
            _ => Folder::new(path("")).read(name),
        }
    }
}

fn player(scene: &str) -> Player {
    let scene = Scene::read(&format!("{scene}.toml"), &Fixtures, None);
    scene.unwrap_or_else(|fault| panic!("{fault}")).play()
}

/// What a snapshot holds, whichever release reads it.
fn facts(world: &World) -> String {
    let sum = |vectors: &[[f64; 3]]| vectors.as_flattened().iter().sum::<f64>();
    let (agents, groups) = (world.ids().len(), world.groups().len());
    let sums = [sum(world.positions()), sum(world.velocities()), world.headings().iter().sum()];
    format!("{:.2} s, {agents} agents in {groups} groups, sums {sums:.2?}", world.time())
}

/// Plays to the end, and returns for each group its size and whether it is done.
fn outcome(mut player: Player) -> Vec<(usize, bool)> {
    while player.next_frame().unwrap().is_some() {}
    let world = player.world();
    assert!(world.positions().as_flattened().iter().all(|number| number.is_finite()));
    let of = |group| (world.members(group).unwrap().len(), world.is_done(group).unwrap());
    player.scene().world().groups().map(of).collect()
}

#[test]
fn its_scenes_play() {
    for (scene, warnings) in SCENES {
        let mut player = player(scene);
        while player.next_frame().unwrap().is_some() {}
        assert_eq!(player.warnings().len(), warnings, "{scene}: {:?}", player.warnings());
        let first = player.world().groups().next().unwrap();
        assert!(player.world().is_done(first).unwrap(), "{scene}");
    }
}

#[test]
fn its_snapshots_of_scenes_open_as_they_were_and_end_as_their_scenes_do() {
    assert_eq!(check_snapshots("version1"), 5);
}

/// These are snapshots of the same scenes, from the first engine that wrote version 2.
#[test]
fn so_do_snapshots_of_version_2() {
    assert_eq!(check_snapshots("version2"), 2);
}

/// These hold actions, cues, fights, perches and vehicles in mid-course.
#[test]
fn so_do_snapshots_of_version_3() {
    assert_eq!(check_snapshots("version3"), 3);
}

/// Checks the snapshots that a folder lists, and returns the number of their scenes.
fn check_snapshots(folder: &str) -> usize {
    let read = |name: &str| bytes(&format!("../{folder}/{name}"));
    let list = String::from_utf8(read("snapshots.txt")).unwrap();
    let mut endings = BTreeMap::new();
    for (name, held) in list.lines().map(|line| line.split_once(": ").unwrap()) {
        let scene = name.rsplit_once('-').unwrap().0;
        let ending = endings.entry(scene).or_insert_with(|| outcome(player(scene)));
        let mut player = player(scene);
        player.restore(&read(name)).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(facts(player.world()), held, "{name}");
        assert_eq!(outcome(player), *ending, "{name}");
    }
    endings.len()
}

#[test]
fn its_snapshot_of_a_scene_keeps_its_warnings_with_their_lines() {
    let mut player = player("tile_map");
    player.restore(&bytes("tile_map-684.snapshot")).unwrap();
    assert_eq!(player.warnings().len(), 2);
    assert!(player.warnings().iter().all(|warning| warning.place().is_some()));
}

#[test]
fn its_snapshot_of_a_world_brings_its_level_along() {
    let mut world = World::from_snapshot(&bytes("world.snapshot")).unwrap();
    (0..900).for_each(|_| world.step(1.0 / 30.0));
    assert_eq!(world.ids().len(), 2);
    assert!(world.positions().iter().all(|[x, _, z]| *x > 14.0 && (z - 2.0).abs() < 0.01));
}

#[test]
fn its_baked_level_serves_its_own_body_and_any_other() {
    let files = ["ramp.navmesh", "../version2/ramp.navmesh"];
    for (file, radius) in files.into_iter().flat_map(|file| [(file, 0.3), (file, 0.6)]) {
        let level = Level::from_bytes(&bytes(file)).unwrap();
        assert_eq!(level.triangles().len(), 6);
        let mut terrain = Terrain::new(Ground::level(level)).unwrap();
        let mesh = terrain.mesh(Body::new(radius, 1.8).unwrap()).unwrap();
        let route = mesh.route([2.0, 3.0], [16.0, 3.0], Method::Shortest).unwrap();
        assert!((13.9..14.5).contains(&route.length()));
        assert!((route.points().last().unwrap().z().unwrap() - 2.0).abs() < 0.2);
    }
}

//! How the snapshots and the baked level were made, and how those of a later version can be.

use std::collections::BTreeSet;
use std::fs;

use muster::{Area, Group, Order};
use muster_scene::Player;

use super::{facts, path, player};

/// The kinds of state in a snapshot: the lists of names at its end, which `muster_store` describes.
type Kinds = BTreeSet<Vec<u8>>;

struct Moment {
    kinds: Kinds,
    frame: u64,
    snapshot: Vec<u8>,
    facts: String,
}

fn layouts(snapshot: &[u8], magic: &str) -> Kinds {
    const LIST: u8 = 15;
    let (length, rest) = snapshot[magic.len() + 12..].split_first_chunk().unwrap();
    let lists = rest[u64::from_le_bytes(*length) as usize..].split(|&byte| byte == LIST);
    lists.skip(2).map(<[u8]>::to_vec).collect()
}

/// Adds what only a program can: these orders, and an edit that waits for the next step.
fn add_a_players_party(player: &mut Player) {
    let world = player.world_mut();
    let party = world.add_group(Group::crowd()).unwrap();
    let [hero, squire] = [-55.0, -57.0].map(|x| world.add_agent(party, [x, 20.0]).unwrap());
    world.order(hero, Order::steer([0.1, 0.0])).unwrap();
    world.order(squire, Order::follow(hero, 2.0)).unwrap();
    world.add_obstacle(Area::circle([-60.0, 15.0], 1.0)).unwrap();
}

/// Keeps as few moments of a scene as hold all the kinds of state that it goes through, and that
/// are not `known` yet. Returns their lines of the list.
fn keep_moments(scene: &str, known: &mut Kinds) -> String {
    let (mut player, mut moments) = (player(scene), Vec::<Moment>::new());
    while player.next_frame().unwrap().is_some() {
        if scene == "every_key" && player.frame().index == 0 {
            add_a_players_party(&mut player);
        }
        let (snapshot, world) = (player.snapshot(), player.world());
        let mut kinds = layouts(&snapshot, "MUSTERPLAY");
        kinds.extend(layouts(&world.snapshot(), "MUSTERWORLD"));
        if moments.iter().all(|moment| !kinds.is_subset(&moment.kinds)) {
            moments.push(Moment {
                kinds,
                frame: player.frame().index,
                snapshot,
                facts: facts(world),
            });
        }
    }
    let mut lines = String::new();
    loop {
        let news = |moment: &&Moment| moment.kinds.difference(known).count();
        let best = moments.iter().rev().max_by_key(news);
        let Some(Moment { kinds, frame, snapshot, facts }) = best.filter(|best| news(best) > 0)
        else {
            return lines;
        };
        let name = format!("{scene}-{frame}.snapshot");
        fs::write(path(&name), snapshot).unwrap();
        lines += &format!("{name}: {facts}\n");
        known.extend(kinds.iter().cloned());
    }
}

#[test]
#[ignore = "it overwrites the fixtures, which is right only until their version is released"]
fn write_the_fixtures() {
    let files = path("").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let stale = files.filter(|file| file.extension().is_some_and(|ending| ending == "snapshot"));
    stale.for_each(|file| fs::remove_file(file).unwrap());

    let mut on_level = player("level");
    (0..60).for_each(|_| on_level.advance().unwrap());
    let world = on_level.world();
    fs::write(path("world.snapshot"), world.snapshot()).unwrap();
    fs::write(path("ramp.navmesh"), world.ground().as_level().unwrap().to_bytes()).unwrap();

    let mut known = BTreeSet::new();
    let lists = ["every_key", "throng", "size", "tile_map", "level"]
        .map(|scene| keep_moments(scene, &mut known));
    fs::write(path("snapshots.txt"), lists.concat()).unwrap();
}

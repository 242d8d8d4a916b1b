//! Snapshots in which a value is changed, and the checksum made to fit.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use muster::{Area, Go, World};
use muster_geom::Random;
use muster_scene::Player;
use twox_hash::XxHash3_64;

use super::fuzz::survives;
use super::samples;
use crate::cache_loss::snapshot_of_another_release;

// The tags of the store's format, which never change.
const SOME: u8 = 2;
const FALSE: u8 = 3;
const TRUE: u8 = 4;
const U16: u8 = 5;
const U64: u8 = 7;
const NEGATIVE: u8 = 8;
const ZERO: u8 = 9;
const F32: u8 = 11;
const F64: u8 = 12;
const TEXT: u8 = 13;
const BYTES: u8 = 14;
const LIST: u8 = 15;
const MAP: u8 = 16;
const RECORD: u8 = 17;
const NAME: u8 = 18;
const VARIANT: u8 = 19;
const SMALL: u8 = 32;

/// A value of a snapshot: the fields that lead to it, and its bytes and those of its items.
struct Spot {
    path: String,
    bytes: Range<usize>,
    items: Vec<Range<usize>>,
}

/// A snapshot, taken apart by a reader of the test's own.
struct Original {
    bytes: Vec<u8>,
    /// Where its version stands.
    head: usize,
    layouts: Vec<Vec<String>>,
    spots: Vec<Spot>,
}

fn unsigned(number: u64) -> Vec<u8> {
    [[U64].as_slice(), &number.to_le_bytes()].concat()
}

impl Original {
    fn of(bytes: Vec<u8>) -> Self {
        let head = bytes.iter().position(|byte| !byte.is_ascii_uppercase()).unwrap();
        let length = u64::from_le_bytes(bytes[head + 12..][..8].try_into().unwrap()) as usize;
        let mut own = Self { bytes, head, layouts: Vec::new(), spots: Vec::new() };
        let mut at = head + 20 + length + 1;
        for _ in 0..own.number(&mut at) {
            at += 1;
            let names = (0..own.number(&mut at)).map(|_| {
                at += 1;
                let length = own.number(&mut at);
                at += length;
                String::from_utf8(own.bytes[at - length..at].into()).unwrap()
            });
            let names = names.collect();
            own.layouts.push(names);
        }
        own.walk(&mut (head + 20), "");
        own
    }

    fn number(&self, at: &mut usize) -> usize {
        let (tag, mut word) = (self.bytes[*at], [0; 8]);
        let width = if tag < SMALL { 2 << (tag - U16) } else { 0 };
        word[..width].copy_from_slice(&self.bytes[*at + 1..][..width]);
        *at += 1 + width;
        u64::from_le_bytes(word) as usize + usize::from(tag.saturating_sub(SMALL))
    }

    fn walk(&mut self, at: &mut usize, path: &str) -> Range<usize> {
        let (start, tag, mut items) = (*at, self.bytes[*at], Vec::new());
        *at += 1;
        match tag {
            SOME | NEGATIVE => drop(self.walk(at, path)),
            U16..=U64 => *at += 2 << (tag - U16),
            F32 => *at += 4,
            F64 => *at += 8,
            TEXT | BYTES => *at += self.number(at),
            LIST | MAP => {
                let count = self.number(at) << u8::from(tag == MAP);
                items = (0..count).map(|_| self.walk(at, path)).collect();
            }
            RECORD | NAME | VARIANT => {
                let layout =
                    usize::from(u16::from_le_bytes([self.bytes[*at], self.bytes[*at + 1]]));
                *at += 2;
                for name in self.layouts[layout].clone().iter().filter(|_| tag != NAME) {
                    self.walk(at, &format!("{path}.{name}"));
                }
            }
            _ => {}
        }
        if matches!(tag, SOME..=U64 | ZERO..=F64 | SMALL..) || (tag == LIST && !items.is_empty()) {
            self.spots.push(Spot { path: path.into(), bytes: start..*at, items });
        }
        start..*at
    }

    /// With another value of the same type at a spot: a list gains or loses an item.
    fn forged(&self, spot: &Spot, random: &mut Random) -> Vec<u8> {
        let new = match self.bytes[spot.bytes.start] {
            SOME => vec![1],
            tag @ (FALSE | TRUE) => vec![FALSE + TRUE - tag],
            ZERO..=F64 => {
                let floats = [f64::NAN, f64::INFINITY, -1e30, -1.0, 0.0, 0.4, 1000.0];
                [[F64].as_slice(), &floats[random.below(floats.len())].to_le_bytes()].concat()
            }
            LIST => {
                let count = spot.items.len() + 2 * random.below(2) - 1;
                let items = spot.items.iter().cycle().take(count);
                let items = items.flat_map(|item| &self.bytes[item.clone()]).copied();
                [LIST].into_iter().chain(unsigned(count as u64)).chain(items).collect()
            }
            _ => unsigned([0, 1, 2, 7, 200, u32::MAX.into(), u64::MAX][random.below(7)]),
        };
        let (head, mut bytes) = (self.head, self.bytes.clone());
        let length = u64::from_le_bytes(bytes[head + 12..][..8].try_into().unwrap());
        let length = length + new.len() as u64 - spot.bytes.len() as u64;
        bytes.splice(spot.bytes.clone(), new);
        bytes[head + 12..][..8].copy_from_slice(&length.to_le_bytes());
        self.signed(bytes)
    }

    fn signed(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        let version = u32::from_le_bytes(bytes[self.head..][..4].try_into().unwrap());
        let sum = XxHash3_64::oneshot_with_seed(version.into(), &bytes[self.head + 12..]);
        bytes[self.head + 4..][..8].copy_from_slice(&sum.to_le_bytes());
        bytes
    }
}

/// The samples under way, but for those whose figures take long to fill, and the busy moments.
static PLAYERS: LazyLock<Vec<Player>> = LazyLock::new(|| {
    let is_quick = |text: &String| {
        ["'svg'", "'text'", "'image'", "'outline'"].iter().all(|kind| !text.contains(kind))
    };
    let start = |(steps, text): (u32, String)| {
        let mut player = samples::read(text.as_bytes()).unwrap().play();
        (0..steps).for_each(|_| player.advance().unwrap());
        player
    };
    let early = samples::scenes().into_iter().filter(is_quick).map(|text| (5, text));
    let busy = samples::BUSY_MOMENTS.iter();
    let busy = busy.map(|(steps, keys)| (*steps, format!("duration = 20\n{keys}")));
    early.chain(busy).map(start).collect()
});

fn originals() -> Vec<Original> {
    PLAYERS.iter().map(|player| Original::of(player.world().snapshot())).collect()
}

fn go_on(mut world: World) {
    (0..4).for_each(|_| world.step(1.0 / 30.0));
    world.add_obstacle(Area::circle([1.0, 1.0], 0.5)).unwrap();
    (0..16).for_each(|_| world.step(1.0 / 30.0));
    for &agent in world.ids() {
        world.route(agent).unwrap();
    }
    for group in world.groups().collect::<Vec<_>>() {
        world.is_done(group).and(world.formation(group)).unwrap();
        world.order(group, Go::to([2.0, 2.0])).unwrap();
    }
    (0..4).for_each(|_| world.step(1.0 / 30.0));
    world.snapshot();
}

#[test]
fn no_forgery_panics_as_it_is_read() {
    let originals = originals();
    survives(6000, |random| {
        let original = &originals[random.below(originals.len())];
        let bytes = if random.below(2) == 0 {
            original.forged(&original.spots[random.below(original.spots.len())], random)
        } else {
            let (mut bytes, start) = (original.bytes.clone(), original.head + 12);
            bytes[start + random.below(original.bytes.len() - start)] = random.below(48) as u8;
            original.signed(bytes)
        };
        World::from_snapshot(&bytes).is_ok()
    });
}

#[test]
fn what_is_not_forged_keeps_its_cache() {
    for world in PLAYERS.iter().map(Player::world) {
        let restored = World::from_snapshot(&world.snapshot()).unwrap();
        assert_eq!(restored.state_hash(), world.state_hash());
    }
}

/// Each field is forged as often as any other, however rarely it occurs.
#[test]
fn no_forged_field_panics_later() {
    let (originals, mut by_path) = (originals(), BTreeMap::<&str, Vec<_>>::new());
    for original in &originals {
        for spot in &original.spots {
            by_path.entry(&spot.path).or_default().push((original, spot));
        }
    }
    for part in [".tube.", ".auctions.", ".Filling.", ".crossings.", ".air_paths.paths.", ".sweep."]
    {
        assert!(by_path.keys().any(|path| path.contains(part)), "no `{part}` is stored");
    }
    let fields: Vec<_> = by_path.into_values().collect();
    survives(3000, |random| {
        let spots = &fields[random.below(fields.len())];
        let (original, spot) = spots[random.below(spots.len())];
        World::from_snapshot(&original.forged(spot, random)).map(go_on).is_ok()
    });
}

#[test]
fn no_forged_core_from_another_release_panics_later() {
    let foreign = |player: &Player| Original::of(snapshot_of_another_release(player.world()));
    let originals: Vec<_> = PLAYERS.iter().map(foreign).collect();
    survives(1500, |random| {
        let original = &originals[random.below(originals.len())];
        let spots: Vec<_> =
            original.spots.iter().filter(|it| it.path.starts_with(".core")).collect();
        let bytes = original.forged(spots[random.below(spots.len())], random);
        World::from_snapshot(&bytes).map(go_on).is_ok()
    });
}

/// A snapshot names each mesh's bake by a fingerprint. With other fingerprints, it is as if the level
/// had been baked differently when the snapshot was taken.
#[test]
fn a_snapshot_whose_level_baked_differently_opens_and_its_agents_arrive() {
    let version1 = crate::version1::bytes("world.snapshot");
    let version2 = World::from_snapshot(&version1).unwrap().snapshot();
    for original in [version1, version2].map(Original::of) {
        let mut bytes = original.bytes.clone();
        let bakes =
            original.spots.iter().find(|it| it.path.ends_with(".bakes") && !it.items.is_empty());
        bakes.unwrap().items.iter().for_each(|fingerprint| bytes[fingerprint.end - 1] ^= 1);
        let mut world = World::from_snapshot(&original.signed(bytes)).unwrap();
        (0..900).for_each(|_| world.step(1.0 / 30.0));
        assert_eq!(world.ids().len(), 2);
        assert!(world.positions().iter().all(|[x, _, z]| *x > 14.0 && (z - 2.0).abs() < 0.01));
    }
}

#[test]
fn no_forged_progress_of_a_scene_panics_later() {
    let originals: Vec<_> = PLAYERS.iter().map(|player| Original::of(player.snapshot())).collect();
    survives(2000, |random| {
        let number = random.below(originals.len());
        let (original, mut player) = (&originals[number], PLAYERS[number].clone());
        let bytes = original.forged(&original.spots[random.below(original.spots.len())], random);
        player.restore(&bytes).is_ok() && (0..3).all(|_| player.advance().is_ok())
    });
}

//! Which polygons hang together.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{PolygonId, Polygons};
use crate::search::Table;

/// Fresh polygons are followed into the old ones by at most this many edges.
const LOOK_BEYOND: u32 = 4;

/// A part of a mesh within which one can walk anywhere, without links. An edit may renumber them.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Region(u64);

/// That of a fresh polygon.
const NONE: Region = Region(0);

/// Gives regions to the polygons of rebuilt tiles. Mostly their neighbours' will do.
pub(crate) fn number(polygons: &mut Polygons, fresh: &[PolygonId]) {
    if inherit(polygons, fresh).is_none() {
        let all: Vec<PolygonId> = polygons.ids().collect();
        all.iter().for_each(|&id| polygons[id].region = NONE);
        all.into_iter().for_each(|seed| flood(polygons, seed, None));
    }
}

/// Fails if the edit may have joined two regions, or cut one in two. The openings between rebuilt
/// tiles and the others are as they were, so the neighbourhood tells.
fn inherit(polygons: &mut Polygons, fresh: &[PolygonId]) -> Option<()> {
    let (mut part_of, mut inherited): (Table<PolygonId, usize>, Vec<Option<Region>>) =
        Default::default();
    for &seed in fresh {
        let (part, mut region, mut open) = (inherited.len(), None, VecDeque::from([(seed, 0)]));
        if *part_of.entry(seed).or_insert(part) != part {
            continue;
        }
        while let Some((id, depth)) = open.pop_front() {
            for next in
                polygons[id].edges.iter().filter_map(|edge| edge.twin).map(|twin| twin.polygon)
            {
                let old = Some(polygons[next].region).filter(|&old| old != NONE);
                if old.is_some_and(|old| *region.get_or_insert(old) != old) {
                    return None;
                }
                let depth = old.map_or(0, |_| depth + 1);
                if depth <= LOOK_BEYOND && !part_of.contains_key(&next) {
                    part_of.insert(next, part);
                    open.push_back((next, depth));
                }
            }
        }
        if region.is_some() && inherited.contains(&region) {
            return None;
        }
        inherited.push(region);
    }
    fresh.iter().for_each(|&seed| {
        flood(polygons, seed, part_of.get(&seed).and_then(|&part| inherited[part]))
    });
    Some(())
}

/// Gives a region, or else a new one, to the fresh polygons that hang together with the seed.
fn flood(polygons: &mut Polygons, seed: PolygonId, region: Option<Region>) {
    if polygons[seed].region != NONE {
        return;
    }
    polygons.regions += 1;
    let (region, mut open) = (region.unwrap_or(Region(polygons.regions)), vec![seed]);
    while let Some(id) = open.pop() {
        if polygons[id].region == NONE {
            polygons[id].region = region;
            open.extend(
                polygons[id].edges.iter().filter_map(|edge| edge.twin).map(|twin| twin.polygon),
            );
        }
    }
}

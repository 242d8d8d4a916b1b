//! The connected components of a mesh.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{PolygonId, Polygons};
use crate::search::FastMap;

/// The search for a region to inherit goes at most this many polygons deep into the unchanged mesh.
const MAX_INHERIT_DEPTH: u32 = 4;

/// A connected part of a mesh, without counting links. An edit may renumber the regions.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Region(u64);

/// The region of a polygon that has just been built.
const UNNUMBERED: Region = Region(0);

/// Gives regions to the polygons of rebuilt tiles. Most edits let them inherit their neighbours'
/// regions; otherwise the whole mesh is numbered again.
pub(crate) fn assign(polygons: &mut Polygons, fresh: &[PolygonId]) {
    if inherit(polygons, fresh).is_none() {
        let all: Vec<PolygonId> = polygons.ids().collect();
        all.iter().for_each(|&id| polygons[id].region = UNNUMBERED);
        all.into_iter().for_each(|seed| flood(polygons, seed, None));
    }
}

/// Returns `None` if the edit may have joined two regions, or cut one in two. The openings between
/// rebuilt and unchanged tiles have not changed, so a local search can tell.
fn inherit(polygons: &mut Polygons, fresh: &[PolygonId]) -> Option<()> {
    let (mut component_of, mut inherited): (FastMap<PolygonId, usize>, Vec<Option<Region>>) =
        Default::default();
    for &seed in fresh {
        let (component, mut region, mut open) =
            (inherited.len(), None, VecDeque::from([(seed, 0)]));
        if *component_of.entry(seed).or_insert(component) != component {
            continue;
        }
        while let Some((id, depth)) = open.pop_front() {
            for next in
                polygons[id].edges.iter().filter_map(|edge| edge.twin).map(|twin| twin.polygon)
            {
                let old = Some(polygons[next].region).filter(|&old| old != UNNUMBERED);
                if old.is_some_and(|old| *region.get_or_insert(old) != old) {
                    return None;
                }
                let depth = old.map_or(0, |_| depth + 1);
                if depth <= MAX_INHERIT_DEPTH && !component_of.contains_key(&next) {
                    component_of.insert(next, component);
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
        flood(polygons, seed, component_of.get(&seed).and_then(|&component| inherited[component]))
    });
    Some(())
}

/// Gives `region`, or else a new region, to the unnumbered polygons that are connected to the seed.
fn flood(polygons: &mut Polygons, seed: PolygonId, region: Option<Region>) {
    if polygons[seed].region != UNNUMBERED {
        return;
    }
    polygons.region_count += 1;
    let (region, mut open) = (region.unwrap_or(Region(polygons.region_count)), vec![seed]);
    while let Some(id) = open.pop() {
        if polygons[id].region == UNNUMBERED {
            polygons[id].region = region;
            open.extend(
                polygons[id].edges.iter().filter_map(|edge| edge.twin).map(|twin| twin.polygon),
            );
        }
    }
}

//! The corners of a path, as a list whose tail is shared by all paths that end the same way.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use muster_geom::Point;
use muster_store::shared::with_table;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Corner, FastMap};

/// A path's corners, from the next one on.
#[derive(Clone, Default)]
pub struct CornerChain(Option<Arc<ChainLink>>);

struct ChainLink {
    corner: Corner,
    /// The length from the corner to the path's end.
    distance: f64,
    /// A hash of this link and the rest. A snapshot holds equal tails once, whether or not they are shared.
    hash: u64,
    rest: Option<Arc<Self>>,
}

/// Answers of [`CornerChain::has_cut_leg`], by the address of a tail. They hold while no chain is made.
#[derive(Default)]
pub struct KnownTails(FastMap<usize, bool>);

impl CornerChain {
    /// The next corner, and the length from there to the path's end.
    #[inline]
    pub fn first(&self) -> Option<(&Corner, f64)> {
        self.0.as_deref().map(|link| (&link.corner, link.distance))
    }

    /// The corners in the order in which the path passes them.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &Corner> + Clone {
        self.links().map(|link| &link.corner)
    }

    /// Whether `is_cut` holds for a leg from a corner to the next corner, or to the end if there is none.
    /// `known` keeps the answers for the tails that other chains share.
    pub fn has_cut_leg(
        &self,
        known: &mut KnownTails,
        is_cut: impl Fn(&Corner, Option<&Corner>) -> bool,
    ) -> bool {
        let mut unknown = Vec::new();
        let answer = self.links().find_map(|link| {
            known.0.get(&Arc::as_ptr(link).addr()).copied().or_else(|| {
                unknown.push(Arc::as_ptr(link).addr());
                is_cut(&link.corner, link.rest.as_ref().map(|next| &next.corner)).then_some(true)
            })
        });
        known.0.extend(unknown.into_iter().map(|address| (address, answer == Some(true))));
        answer == Some(true)
    }

    /// Drops the next corner.
    pub fn pop(&mut self) {
        self.0 = self.0.as_ref().and_then(|link| link.rest.clone());
    }

    /// Inserts a corner at the start of a path that ends at `end`.
    pub fn push(&mut self, corner: Corner, end: Point) {
        let (after, beyond) =
            self.first().map_or((end, 0.0), |(next, distance)| (next.point, distance));
        let distance = beyond + after.xyz().distance(corner.point.xyz());
        self.push_at(corner, distance);
    }

    fn push_at(&mut self, corner: Corner, distance: f64) {
        let Corner { point, outward, room, link } = corner;
        let [x, y, z] = point.xyz().to_array();
        let numbers = [x, y, z, outward.x, outward.y, room, distance].map(f64::to_bits);
        let others =
            [link.map_or(u64::MAX, |id| id.0), self.0.as_ref().map_or(0, |rest| rest.hash)];
        let hash = numbers.into_iter().chain(others).fold(0, mix);
        self.0 = Some(Arc::new(ChainLink { corner, distance, hash, rest: self.0.take() }));
    }

    fn links(&self) -> impl Iterator<Item = &Arc<ChainLink>> + Clone {
        std::iter::successors(self.0.as_ref(), |link| link.rest.as_ref())
    }
}

fn mix(hash: u64, bits: u64) -> u64 {
    let product = (hash ^ bits).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    product ^ (product >> 29)
}

// A path through a maze has thousands of corners, so nothing below may recurse along the chain.

impl Drop for ChainLink {
    fn drop(&mut self) {
        while let Some(mut next) = self.rest.take().and_then(Arc::into_inner) {
            self.rest = next.rest.take();
        }
    }
}

impl fmt::Debug for CornerChain {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}

/// The number of a link that the document holds already, and the links before that one, last first.
type StoredChain = (Option<u32>, Vec<(Corner, f64)>);

impl Serialize for CornerChain {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored: StoredChain = with_table(|numbers: &mut BTreeMap<u64, u32>| {
            let new: Vec<_> =
                self.links().take_while(|link| !numbers.contains_key(&link.hash)).collect();
            let tail = self.links().nth(new.len()).map(|link| numbers[&link.hash]);
            new.iter().rev().for_each(|link| _ = numbers.insert(link.hash, numbers.len() as u32));
            (tail, new.iter().rev().map(|link| (link.corner, link.distance)).collect())
        });
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for CornerChain {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (tail, new) = StoredChain::deserialize(deserializer)?;
        let chain = with_table(|read: &mut Vec<Self>| {
            let mut chain =
                tail.map_or(Some(Self::default()), |it| read.get(it as usize).cloned())?;
            for (corner, distance) in new {
                chain.push_at(corner, distance);
                read.push(chain.clone());
            }
            Some(chain)
        });
        chain.ok_or_else(|| D::Error::custom("a path's tail is missing"))
    }
}

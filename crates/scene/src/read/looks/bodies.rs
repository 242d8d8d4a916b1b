//! The size of each group's bodies, which its models are fitted to.

use muster::{Kind, World};
use muster_shot::model::Model;

use crate::Fault;
use crate::read::entry::Entry;

/// A model may be this many times as long as its body, or longer by this much, without a warning.
const MAX_LENGTH_RATIO: f64 = 1.5;
const MAX_OVERHANG_METRES: f64 = 0.5;

/// A group's mean body, in metres.
#[derive(Clone, Copy)]
pub(super) struct MeanBody {
    pub radius: f64,
    pub length: f64,
}

/// The body of each `[[group]]`. Groups that enter later do so in a copy of the world, unless they
/// are plain walkers, whose size does not depend on it.
pub(super) fn mean_bodies(start: &World, tables: &[Entry<'_>]) -> Vec<MeanBody> {
    let count = tables.len();
    let (mut sums, mut rehearsal) = (sums_by_group(start, count), None);
    for ((group, sum), table) in start.groups().zip(&sums).zip(tables) {
        let is_plain = matches!(start.kind(group), Ok(Kind::Crowd | Kind::Formation))
            && table.get("model").is_none();
        if sum[2] == 0.0 && !is_plain {
            let world = rehearsal.get_or_insert_with(|| start.clone());
            // A group that finds no room keeps the default body.
            world.rehearse_entrance(group).ok();
        }
    }
    if let Some(world) = rehearsal {
        sums = sums_by_group(&world, count);
    }
    let mean = |[radius, length, members]: [f64; 3]| match members > 0.0 {
        true => MeanBody { radius: radius / members, length: length / members },
        false => MeanBody { radius: 0.3, length: 0.6 },
    };
    sums.into_iter().map(mean).collect()
}

/// The sums of the radii and of the lengths, and the number of members.
fn sums_by_group(world: &World, count: usize) -> Vec<[f64; 3]> {
    let mut sums = vec![[0.0; 3]; count];
    for ((group, radius), length) in
        world.memberships().iter().zip(world.radii()).zip(world.lengths())
    {
        if let Some(sum) = sums.get_mut(group.number() as usize) {
            *sum = [sum[0] + radius, sum[1] + length, sum[2] + 1.0];
        }
    }
    sums
}

/// A warning if a model of this size would pass through the others of its group.
pub(super) fn overhang(
    entry: Entry<'_>,
    model: &Model,
    size: f64,
    body: MeanBody,
) -> Option<Fault> {
    let length = model.length * size;
    let limit = (MAX_LENGTH_RATIO * body.length).max(body.length + MAX_OVERHANG_METRES);
    (model.is_long() && model.asset.is_none() && length > limit).then(|| {
        let cause = format!(
            "`{}` is {length:.1} m long and its body only {:.1} m, so they will pass through each other",
            model.name, body.length
        );
        entry.fault(cause, format!("give the group `length = {length:.1}`, or make the model smaller"))
    })
}

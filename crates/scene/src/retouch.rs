//! Changes to what is written of some members, which leave the simulation as it is.

use std::collections::BTreeMap;

use glam::DVec3;
use muster::{Level, Point};
use muster_shot::{AgentSample, Appearance};

/// All that a scene's retouches do to one member.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Retouch {
    pub hides: bool,
    pub offset: DVec3,
    /// In seconds.
    pub delay: f64,
    pub colour: Option<u32>,
    pub scale: f64,
}

/// The retouches by the group in which members spawn.
#[derive(Clone, Debug, Default)]
pub(crate) struct Retouches(BTreeMap<u32, GroupRetouches>);

#[derive(Clone, Debug)]
struct GroupRetouches {
    /// For members that are not listed.
    others: Retouch,
    members: BTreeMap<u32, Retouch>,
}

impl Retouch {
    const NONE: Self =
        Self { hides: false, offset: DVec3::ZERO, delay: 0.0, colour: None, scale: 1.0 };

    fn add(&mut self, later: Self) {
        *self = Self {
            hides: self.hides || later.hides,
            offset: self.offset + later.offset,
            delay: self.delay + later.delay,
            colour: later.colour.or(self.colour),
            scale: self.scale * later.scale,
        };
    }

    /// Moves, colours and scales an agent. One that `stands_on` a level follows its floor.
    pub fn apply(&self, agent: &mut AgentSample, stands_on: Option<&Level>) {
        if self.offset != DVec3::ZERO {
            let from = DVec3::from(agent.position);
            let floor = |at: DVec3| stands_on?.floor_at(Point::from(at.to_array()));
            let rise = floor(from).zip(floor(from + self.offset)).map(|(old, new)| new - old);
            agent.position = (from + self.offset.with_z(rise.unwrap_or(self.offset.z))).into();
        }
        agent.appearance.colour = self.colour.unwrap_or(agent.appearance.colour);
        agent.appearance.size *= self.scale as f32;
        // A larger body takes fewer strides over the same distance.
        agent.animation.strides /= self.scale;
    }
}

impl Retouches {
    /// Adds a retouch of some members of a group, or without a list of all.
    pub fn add(&mut self, group: u32, members: Option<&[u32]>, retouch: Retouch) {
        let fresh = || GroupRetouches { others: Retouch::NONE, members: BTreeMap::new() };
        let GroupRetouches { others, members: listed } = self.0.entry(group).or_insert_with(fresh);
        match members {
            Some(members) => {
                members.iter().for_each(|&it| listed.entry(it).or_insert(*others).add(retouch));
            }
            None => listed.values_mut().chain([others]).for_each(|it| it.add(retouch)),
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn of(&self, Appearance { home_group, member, .. }: Appearance) -> &Retouch {
        let group = self.0.get(&home_group);
        group.map_or(&Retouch::NONE, |it| it.members.get(&member).unwrap_or(&it.others))
    }

    pub fn colours(&self) -> impl Iterator<Item = u32> {
        self.all().filter_map(|(_, retouch)| retouch.colour)
    }

    pub fn has_delays(&self) -> bool {
        self.delays().next().is_some()
    }

    /// Who is delayed, and by how much. Only those retouches depend on the shot so far.
    pub fn delays(&self) -> impl Iterator<Item = ((u32, Option<u32>), f64)> {
        self.all().map(|(whom, retouch)| (whom, retouch.delay)).filter(|(_, delay)| *delay > 0.0)
    }

    fn all(&self) -> impl Iterator<Item = ((u32, Option<u32>), &Retouch)> {
        self.0.iter().flat_map(|(&group, GroupRetouches { others, members })| {
            let listed = members.iter().map(move |(&member, it)| ((group, Some(member)), it));
            listed.chain([((group, None), others)])
        })
    }
}

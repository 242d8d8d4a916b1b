//! Whom an order is for, and when each of them starts.

use muster_geom::{Area, Invalid, Point};
use muster_keys::keys;
use serde::{Deserialize, Serialize};

use super::Order;
use super::quantities::{AGENT_COUNT, DURATION};
use crate::types::GroupId;

keys! {
    /// Whom an order is for, and when each of them starts.
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    pub struct Cue as "an order" {
        /// The order is only for these members, counted from 0.
        members: Option<Vec<usize>> [quantity(AGENT_COUNT), one_or_many()];
        /// The order is only for this share of the members, drawn at random.
        share: Option<f64> [range(0.0, 1.0, "")];
        /// The order is only for those who are in this area when it is given.
        within: Option<Area>;
        /// Each starts after a random delay of up to this long.
        stagger: Option<f64> [quantity(DURATION)];
        /// Each starts when a wave reaches it.
        ripple: Option<Ripple>;
        /// Each starts when this first holds for it.
        when: Option<Trigger>;
    }
}

keys! {
    /// A wave that spreads over the ground.
    #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    pub struct Ripple as "`ripple`" {
        /// Where the wave starts.
        from: Point [required("[0, 0]")];
        /// How fast it spreads.
        speed: Option<f64> [range(0.01, 10_000.0, "m/s")] speed_or_default = 10.0;
    }
}

keys! {
    /// What a member waits for.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    pub struct Trigger as "`when`" [
        one_of(&["near", "enters"], "`when` waits for nothing", "give `near` or `enters`"),
    ] {
        /// A member of this group comes near.
        near: Option<GroupId>;
        /// How near, from centre to centre.
        distance: Option<f64> [range(0.01, 10_000.0, "m"), needs("near")] distance_or_default = 5.0;
        /// The member is in this area.
        enters: Option<Area>;
    }
}

impl Cue {
    /// Whether some members may never get the order.
    pub(crate) fn is_selective(&self) -> bool {
        self.picks_members() || self.when.is_some()
    }

    pub(crate) fn picks_members(&self) -> bool {
        self.members.is_some() || self.share.is_some() || self.within.is_some()
    }

    pub(crate) fn is_delayed(&self) -> bool {
        self.stagger.is_some() || self.ripple.is_some() || self.when.is_some()
    }

    pub(crate) fn is_given(&self) -> bool {
        self.picks_members() || self.is_delayed()
    }

    /// The group for which the members wait to come near.
    pub(crate) fn awaited_group(&self) -> Option<GroupId> {
        self.when.as_ref()?.near
    }

    /// `count` is the number of members that there are to pick from.
    pub(crate) fn check_members(&self, count: usize) -> Result<(), Invalid> {
        let mut listed = self.members.iter().flatten().enumerate();
        listed.find(|&(_, &member)| member >= count).map_or(Ok(()), |(at, member)| {
            let cause = format!("there is no member {member} among {count}");
            Err(Invalid::new(&format!("members.{at}"), cause, "count the members from 0"))
        })
    }
}

/// Whom the order is for, and when each of them starts. Until then, each goes on as it was.
impl Order {
    fn cued(mut self, change: impl FnOnce(&mut Cue)) -> Self {
        change(self.cue.get_or_insert_default());
        self
    }

    /// Only these members get the order, counted from 0 in the order in which they entered.
    #[must_use]
    pub fn members(self, members: impl IntoIterator<Item = usize>) -> Self {
        self.cued(|cue| cue.members = Some(members.into_iter().collect()))
    }

    /// Only this share of the members gets the order, from 0 to 1, drawn at random.
    #[must_use]
    pub fn share(self, share: f64) -> Self {
        self.cued(|cue| cue.share = Some(share))
    }

    /// Only those who are in this area now get the order.
    #[must_use]
    pub fn within(self, area: Area) -> Self {
        self.cued(|cue| cue.within = Some(area))
    }

    /// Each starts after a random delay of up to this many seconds.
    #[must_use]
    pub fn stagger(self, seconds: f64) -> Self {
        self.cued(|cue| cue.stagger = Some(seconds))
    }

    /// Each starts when a wave from this point reaches it. The speed is in m/s.
    #[must_use]
    pub fn ripple(self, from: impl Into<Point>, speed: f64) -> Self {
        self.cued(|cue| cue.ripple = Some(Ripple { from: from.into(), speed: Some(speed) }))
    }

    /// Each starts when a member of that group first comes within this many metres.
    #[must_use]
    pub fn when_near(self, group: GroupId, distance: f64) -> Self {
        let trigger = Trigger { near: Some(group), distance: Some(distance), enters: None };
        self.cued(|cue| cue.when = Some(trigger))
    }

    /// Each starts when it is first in this area.
    #[must_use]
    pub fn when_in(self, area: Area) -> Self {
        let trigger = Trigger { near: None, distance: None, enters: Some(area) };
        self.cued(|cue| cue.when = Some(trigger))
    }

    /// The order for the same members, who all start at once.
    #[doc(hidden)]
    #[must_use]
    pub fn without_delay(mut self) -> Self {
        if let Some(cue) = &mut self.cue {
            (cue.stagger, cue.ripple, cue.when) = (None, None, None);
        }
        self
    }

    /// Whether each member waits for something to happen to it.
    #[doc(hidden)]
    pub fn has_trigger(&self) -> bool {
        self.cue.as_ref().is_some_and(|cue| cue.when.is_some())
    }

    /// Whether some members may never get the order.
    #[doc(hidden)]
    pub fn is_selective(&self) -> bool {
        self.cue.as_ref().is_some_and(|cue| cue.is_selective())
    }
}

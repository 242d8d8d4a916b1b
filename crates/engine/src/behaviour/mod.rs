//! The behaviours, which turn targets into desired motion. No behaviour imports another.

pub(crate) mod crowd;
pub(crate) mod flock;
pub(crate) mod formation;
pub(crate) mod herd;
pub(crate) mod interface;
pub(crate) mod panic;
pub(crate) mod shepherd;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use self::interface::Behaviour;
use crate::goal::{GroupGoal, Steering};
use crate::spec::Kind;
use crate::types::GroupId;

macro_rules! behaviours {
    ($($name:ident: $type:ty,)*) => {
        #[derive(Clone, Debug, Default, Serialize, Deserialize)]
        pub(crate) struct Behaviours {
            $(pub $name: $type,)*
        }

        impl Behaviours {
            pub fn each(&self) -> impl Iterator<Item = &dyn Behaviour> {
                [$(&self.$name as &dyn Behaviour),*].into_iter()
            }

            pub fn each_mut(&mut self) -> impl Iterator<Item = &mut dyn Behaviour> {
                [$(&mut self.$name as &mut dyn Behaviour),*].into_iter()
            }
        }
    };
}

// In the order in which they are called.
behaviours! {
    formation: formation::FormationBehaviour,
    shepherd: shepherd::ShepherdBehaviour,
    flock: flock::FlockBehaviour,
    herd: herd::HerdBehaviour,
    panic: panic::PanicBehaviour,
    crowd: crowd::CrowdBehaviour,
}

impl Behaviours {
    /// From 0 to 1.
    pub fn alarm(&self, row: usize) -> f64 {
        self.herd.alarm(row).max(self.panic.alarm(row))
    }

    pub fn steer(&mut self, steering: &mut Steering<'_>, goals: &mut BTreeMap<GroupId, GroupGoal>) {
        // Formations go first, and so have the first claim on the step's budget of searches.
        for is_formation in [true, false] {
            for (group, goal) in steering.groups.all.iter().zip(goals.values_mut()) {
                if (group.kind == Kind::Formation) == is_formation
                    && !matches!(goal, GroupGoal::Crowd)
                {
                    goal.begin_step(steering, group);
                    self.each_mut().for_each(|it| it.steer_group(steering, group, goal));
                    goal.end_step(steering, group);
                }
            }
        }
        self.each_mut().for_each(|behaviour| behaviour.steer_agents(steering));
    }
}

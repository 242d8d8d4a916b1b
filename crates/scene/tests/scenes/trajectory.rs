//! A hash of how agents move. No name of a field and no stored format enters it.

use std::hash::{Hash, Hasher};

use muster::World;
use twox_hash::XxHash3_64;

#[derive(Default)]
pub struct TrajectoryHash(XxHash3_64);

impl TrajectoryHash {
    /// Adds the bits of every agent and of every event, as they are after the latest step.
    pub fn add_step(&mut self, world: &World) {
        let mut words = vec![world.ids().len() as u64, world.events().len() as u64];
        for (row, id) in world.ids().iter().enumerate() {
            let (group, gait) = (world.memberships()[row], world.gaits()[row]);
            words.extend([id.number(), group.number().into(), gait as u64]);
            words.extend(world.positions()[row].map(f64::to_bits));
            words.extend(world.velocities()[row].map(f64::to_bits));
            let columns = [world.headings(), world.pitches(), world.rolls(), world.phases()];
            words.extend(columns.map(|column| column[row].to_bits()));
        }
        for event in world.events() {
            words.extend([event.kind as u64, event.agent.number(), event.group.number().into()]);
            event.link.iter().for_each(|link| link.hash(&mut self.0));
            let numbers = [Some(event.at.x()), Some(event.at.y()), event.at.z(), event.seconds];
            words.extend(numbers.map(|number| number.map_or(u64::MAX, f64::to_bits)));
        }
        self.0.write(&words.into_iter().flat_map(u64::to_le_bytes).collect::<Vec<_>>());
    }

    pub fn finish(&self) -> u64 {
        self.0.finish()
    }
}

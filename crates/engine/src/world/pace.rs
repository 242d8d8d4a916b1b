//! An order's own speed.

use super::World;
use crate::traits::Traits;
use crate::{Invalid, Kind};

impl World {
    pub(super) fn check_pace(&self, rows: &[usize], speed: Option<f64>) -> Result<(), Invalid> {
        let Some(speed) = speed else { return Ok(()) };
        let limits = rows
            .iter()
            .filter_map(|&row| self.groups.get(self.agents.group[row]).ok()?.settings.max_speed);
        limits.reduce(f64::min).filter(|&most| most < speed).map_or(Ok(()), |most| {
            let cause =
                format!("the order's `speed` {speed} is more than the group's `max_speed` {most}");
            Err(Invalid::new("speed", cause, "lower `speed`, or raise `max_speed`"))
        })
    }

    /// Gives them an order's speed, or with none, their own again.
    pub(super) fn set_pace(&mut self, rows: &[usize], speed: Option<f64>) {
        let mut changed = Vec::new();
        for &row in rows {
            let (mut traits, own) = (self.agents.traits[row], self.agents.own_pace.take(row));
            if own.is_none() && speed.is_none() {
                continue;
            }
            let Ok(index) = self.groups.index_of(self.agents.group[row]) else { continue };
            let own =
                own.unwrap_or(Box::new([traits.speed, traits.max_speed, traits.acceleration]));
            [traits.speed, traits.max_speed, traits.acceleration] = *own;
            if let Some(speed) = speed {
                let group = &self.groups.all[index];
                let share = if group.kind == Kind::Formation {
                    1.0
                } else {
                    own[0] / group.settings.speed_or_default().at(0.5)
                };
                let speed = group.settings.max_speed.unwrap_or(f64::INFINITY).min(speed * share);
                [traits.speed, traits.max_speed, traits.acceleration] =
                    Traits::pace(&group.settings, speed);
                self.agents.own_pace.set(row, Some(own));
            }
            self.agents.set_traits(row, traits);
            changed.extend((changed.last() != Some(&index)).then_some(index));
        }
        changed.sort_unstable();
        changed.dedup();
        changed.into_iter().for_each(|index| self.groups.all[index].find_traits(&self.agents));
    }
}

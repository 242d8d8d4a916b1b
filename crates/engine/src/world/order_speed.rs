//! An order's own speed.

use muster_geom::Invalid;

use super::World;
use crate::spec::Kind;
use crate::state::{State, Traits};

impl World {
    pub(super) fn check_order_speed(
        &self,
        rows: &[usize],
        speed: Option<f64>,
    ) -> Result<(), Invalid> {
        let (Some(speed), State { groups, agents, .. }) = (speed, &self.state) else {
            return Ok(());
        };
        let limits =
            rows.iter().filter_map(|&row| groups.get(agents.group[row]).ok()?.settings.max_speed);
        limits.reduce(f64::min).filter(|&most| most < speed).map_or(Ok(()), |most| {
            let cause =
                format!("the order's `speed` {speed} is more than the group's `max_speed` {most}");
            Err(Invalid::new("speed", cause, "lower `speed`, or raise `max_speed`"))
        })
    }

    /// Gives the agents an order's speed, or with none, their own speeds again.
    pub(super) fn set_order_speed(&mut self, rows: &[usize], speed: Option<f64>) {
        let mut changed_groups = Vec::new();
        for &row in rows {
            let State { groups, agents, .. } = &mut self.state;
            let (mut traits, own) = (agents.traits[row], agents.own_speeds.take(row));
            if own.is_none() && speed.is_none() {
                continue;
            }
            let Ok(index) = groups.index_of(agents.group[row]) else { continue };
            own.into_iter().for_each(|own| _ = traits.replace_speeds(*own));
            if let Some(speed) = speed {
                let (kind, settings) = (groups.all[index].kind, &groups.all[index].settings);
                // Members that differ in speed keep their differences, unless they have to keep ranks.
                let share = match kind {
                    Kind::Formation => 1.0,
                    _ => traits.speed / settings.speed_or_default().at(0.5),
                };
                let speed = settings.max_speed.unwrap_or(f64::INFINITY).min(speed * share);
                let own = traits.replace_speeds(Traits::speeds(settings, speed));
                agents.own_speeds.set(row, Some(Box::new(own)));
            }
            self.set_traits(row, traits);
            changed_groups.extend((changed_groups.last() != Some(&index)).then_some(index));
        }
        changed_groups.sort_unstable();
        changed_groups.dedup();
        let State { groups, agents, .. } = &mut self.state;
        changed_groups.into_iter().for_each(|index| groups.all[index].update_traits(agents));
    }
}

//! Crowds and formations that fear. Alarm spreads among their members as it does in a herd, and one
//! whose nerve fails runs for itself until it has calmed down.

use muster_geom::{DVec2, Random};
use serde::{Deserialize, Serialize};

use crate::behaviour::interface::Behaviour;
use crate::goal::{Alarm, Steering, Threats};
use crate::state::{ColumnStorage, Context, GroupState, Sparse};

/// Keeps the random numbers for an agent's nerve apart from its other random numbers.
const NERVE_STREAM: u64 = 23;
/// The alarm at which the most timid and the boldest start to run.
const NERVE_LEVELS: [f64; 2] = [0.06, 0.4];
/// An agent stops running once its alarm is down to this share of its nerve.
const CALM_SHARE: f64 = 0.3;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct PanicBehaviour {
    /// For the agents that are not wholly calm.
    alarms: Sparse<Alarm>,
}

impl PanicBehaviour {
    /// From 0 to 1.
    pub fn alarm(&self, row: usize) -> f64 {
        self.alarms.get(row).map_or(0.0, |alarm| alarm.level)
    }

    /// Lets an agent that was restored from a snapshot run on the way that it was running.
    pub fn resume(&mut self, row: usize, velocity: DVec2, level: f64) {
        let alarm = Alarm { level, away: velocity.normalize_or_zero() };
        self.alarms.set(row, (level > 0.0).then(|| Box::new(alarm)));
    }

    fn spread_alarm(&mut self, steering: &mut Steering<'_>, group: &GroupState) {
        let (agents, mut threats) = (steering.agents, Threats::default());
        let (fear, spacing) =
            (group.settings.fear_or_default(), group.settings.spacing_or_default(group.kind));
        threats.gather(steering, group, &[]);
        for &row in &group.members {
            let alarm_of = |other: usize| {
                let away = || agents.velocity_xy(other).normalize_or_zero();
                let ordered = steering.task(other).flees_by_order();
                ordered
                    .then(|| Alarm { level: 1.0, away: away() })
                    .or(self.alarms.get(other).copied())
            };
            let mut alarm = self.alarms.get(row).copied().unwrap_or_default();
            alarm.update(threats.at(agents.xyz(row)), steering, alarm_of, row, spacing);
            self.alarms
                .keep_or_insert_if(row, alarm.level > 0.0)
                .into_iter()
                .for_each(|it| *it = alarm);
            let task = steering.task(row);
            if task.flees_by_order() || !(alarm.level > 0.0 || task.is_alarmed()) {
                continue;
            }
            let [low, high] = NERVE_LEVELS;
            let nerve = Random::keyed(&[agents.seed(row), NERVE_STREAM]).between(low, high);
            if alarm.level > nerve * if task.is_alarmed() { CALM_SHARE } else { 1.0 } {
                let away = alarm.away.normalize_or(agents.forward(row));
                steering.take_fright(row, agents.point(row) - away * fear.max(spacing));
            } else {
                steering.calm_down(row);
            }
        }
    }
}

impl Behaviour for PanicBehaviour {
    fn steer_agents(&mut self, steering: &mut Steering<'_>) {
        let can_panic = |group: &&GroupState| {
            let fears = group.settings.fears.is_some() || group.settings.fear.is_some();
            fears && !group.kind.is_swarm() && !group.members.is_empty()
        };
        for group in steering.groups.all.iter().filter(can_panic) {
            self.spread_alarm(steering, group);
        }
    }

    fn restart(&mut self, row: usize, _: Option<crate::spec::Kind>) {
        self.alarms.take(row);
    }

    fn remove_rows(&mut self, sorted_rows: &[usize]) {
        self.alarms.remove_rows(sorted_rows);
    }

    fn is_sound(&self, context: Context<'_>) -> bool {
        let mut alarms = self.alarms.rows().filter_map(|row| self.alarms.get(row));
        self.alarms.has_rows(context.agents.len())
            && alarms.all(|alarm| (0.0..=1.0).contains(&alarm.level) && alarm.away.is_finite())
    }
}

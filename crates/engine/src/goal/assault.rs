//! A formation that is to `fight` marches on its enemy in shape, and then lets its files go.

use std::sync::Arc;

use muster_geom::{DVec2, Point, plane};

use super::commands::Command;
use super::fight::{FightState, File};
use super::follow::find_followed;
use super::formation::FormationGoal;
use super::formation_mission::FormationBody;
use super::steering::Steering;
use super::task::Task;
use crate::spec::FollowTarget;
use crate::state::{GroupState, STEPS_PER_REVIEW};
use crate::types::GroupId;

/// The files are let go once the two sides would meet within this time, or are this near.
const RELEASE_SECONDS: f64 = 1.5;
const RELEASE_SPACINGS: f64 = 2.5;
/// A formation would rather fight to its front than to a side, by this factor.
const FRONT_WEIGHT: f64 = 1.15;

impl FormationGoal {
    /// The group that the formation marches on.
    pub fn enemy(&self) -> Option<GroupId> {
        self.assault.map(|fight| fight.group)
    }

    /// The middle of as many of the nearest enemies as the formation has members. So a small formation
    /// goes for the part of a large one that is before it. The order ends if no enemy stands.
    pub(super) fn aim(&mut self, steering: &Steering<'_>, body: FormationBody) -> Option<Point> {
        let (agents, enemy) = (steering.agents, steering.groups.get(self.enemy()?).ok());
        let Some(enemy) = enemy.filter(|it| !it.members.is_empty() || it.spawner.is_some()) else {
            (self.assault, self.mission) = (None, None);
            return None;
        };
        let count = steering.groups.get(agents.group(body.row)).ok()?.members.len();
        let distance =
            |row: usize| (agents.point(row).distance_squared(body.centre).to_bits(), row);
        let mut nearest: Vec<_> = enemy.members.iter().map(|&row| distance(row)).collect();
        nearest.sort_unstable();
        let rows: Vec<usize> = nearest.iter().take(count).map(|&(_, row)| row).collect();
        let middle = agents.mean_point(&rows);
        let off_middle = |&&row: &&usize| agents.point(row).distance_squared(middle).to_bits();
        Some(Point::on(middle, agents.feet(*rows.iter().min_by_key(off_middle)?).z()))
    }

    /// Once the enemy is near, each member fights in its file. Tells whether that is now.
    /// `heading` is in radians.
    pub fn release_files(
        &self,
        steering: &mut Steering<'_>,
        group: &GroupState,
        heading: f64,
        spacing: f64,
    ) -> bool {
        let assault = self.assault.filter(|_| steering.step.is_multiple_of(STEPS_PER_REVIEW));
        let Some((fight, order)) = assault.zip(group.order.as_ref()) else { return false };
        let (agents, enemy) = (steering.agents, FollowTarget::Nearest(fight.group));
        let mut contact = |&row: &usize| {
            let foe = find_followed(steering, enemy, row, &mut None)?;
            let offset = agents.xyz(foe) - agents.xyz(row);
            let closing =
                (agents.velocity(row) - agents.velocity(foe)).dot(offset.normalize_or_zero());
            let reach = RELEASE_SPACINGS * spacing + RELEASE_SECONDS * closing.max(0.0);
            (offset.length() - agents.traits(foe).radius < reach).then_some(offset.truncate())
        };
        let towards: DVec2 = group.members.iter().filter_map(&mut contact).sum();
        if towards == DVec2::ZERO {
            return false;
        }
        // A formation that is taken in the flank or the rear fights along its ranks, or faces about.
        let (ahead, enemies) = (plane::direction(heading), steering.groups.get(fight.group));
        let to_middle =
            enemies.map(|it| agents.mean_point(&it.members) - agents.mean_point(&group.members));
        let towards =
            towards.normalize_or_zero() + to_middle.unwrap_or_default().normalize_or_zero();
        let sides = [ahead * FRONT_WEIGHT, ahead.perp(), -ahead.perp(), -ahead].into_iter();
        let axis = sides.max_by(|a, b| a.dot(towards).total_cmp(&b.dot(towards))).unwrap_or(ahead);
        let file = File { axis: axis.normalize(), spacing, lane: None };
        for &row in &group.members {
            if matches!(steering.task(row), Task::InFormation) {
                steering.tasks[row] = FightState::task(fight, Some(file));
                steering.clear_path(row);
                steering.commands.push(Command::Restart(row, Arc::clone(order)));
            }
        }
        true
    }
}

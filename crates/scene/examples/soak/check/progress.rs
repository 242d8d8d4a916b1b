//! Orders that never end still get somewhere: a patrol to both its points, and a pursuer to its target.

use std::collections::BTreeSet;

use muster_geom::DVec3;

use super::Findings;
use super::bodies::{BodyCheck, TrackedAgent};
use super::reachability::Reachability;
use crate::generate::{Archetype, LastOrder, RandomScene};

pub struct ProgressCheck<'a> {
    generated: &'a RandomScene,
    paths: Reachability<'a>,
    /// An agent's id, and the index of a place that the agent has been near.
    visits: BTreeSet<(usize, usize)>,
}

impl<'a> ProgressCheck<'a> {
    pub fn new(generated: &'a RandomScene) -> Self {
        Self { generated, paths: Reachability::new(generated), visits: BTreeSet::new() }
    }

    pub fn note_visits(&mut self, bodies: &BodyCheck<'_>) {
        for body in &bodies.all {
            for (index, place) in self.places_left(body, bodies) {
                if body.at.distance(place) < self.visit_radius(body) {
                    self.visits.insert((body.id, index));
                }
            }
        }
    }

    /// Whether each agent has been wherever it surely can get, or `is_late` makes the rest faults.
    pub fn is_settled(
        &mut self,
        bodies: &BodyCheck<'_>,
        is_late: bool,
        findings: &mut Findings,
    ) -> bool {
        self.paths.refresh();
        for body in &bodies.all {
            let left = self.places_left(body, bodies);
            let Some((_, place)) = left.first() else { continue };
            if left
                .iter()
                .all(|(_, place)| self.paths.surely_reaches(body, bodies, *place, body.radius))
            {
                if is_late {
                    findings.fault("no progress", || {
                        format!("{} never gets to {place:.2}", bodies.name(body))
                    });
                }
                return is_late;
            }
        }
        true
    }

    /// The places that an agent has yet to visit, each with its index.
    fn places_left(&self, body: &TrackedAgent, bodies: &BodyCheck<'_>) -> Vec<(usize, DVec3)> {
        let places = match self.generated.groups[body.group as usize].last_order {
            _ if !body.is_present => Vec::new(),
            Some(LastOrder::Patrol(points)) => points.into(),
            Some(LastOrder::Pursue(target)) if !self.visits.contains(&(body.id, 0)) => {
                let members =
                    bodies.all.iter().filter(|other| other.is_present && other.group == target);
                members
                    .map(|other| other.at)
                    .min_by(|a, b| a.distance(body.at).total_cmp(&b.distance(body.at)))
                    .into_iter()
                    .collect()
            }
            _ => Vec::new(),
        };
        places
            .into_iter()
            .enumerate()
            .filter(|(index, _)| !self.visits.contains(&(body.id, *index)))
            .collect()
    }

    /// As far as the group reaches from its middle. A pursuer may also stand behind the bodies of others.
    fn visit_radius(&self, body: &TrackedAgent) -> f64 {
        let groups = &self.generated.groups;
        let facts = &groups[body.group as usize];
        let (count, size) = (facts.count as f64, (facts.radius / 0.4).max(1.0));
        let own = match facts.kind {
            Archetype::Formation if facts.has_long_shape => (8.0 + 1.1 * count) * size,
            Archetype::Formation | Archetype::Herd => (5.0 + 2.0 * count.sqrt()) * size,
            Archetype::Runners => 2.0 * facts.speed[1] + 5.0 + 2.0 * count.sqrt(),
            _ => (3.0 + count.sqrt()) * size,
        };
        let others =
            groups.iter().map(|other| 4.0 * other.count as f64 * other.radius * other.radius);
        own + if matches!(facts.last_order, Some(LastOrder::Pursue(_))) {
            others.sum::<f64>().sqrt()
        } else {
            0.0
        }
    }
}

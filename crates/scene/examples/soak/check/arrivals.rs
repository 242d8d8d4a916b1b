//! Every agent with a path arrives, any other is reported as blocked, and no report is false.

use std::collections::BTreeMap;

use muster::{EventKind, World};
use muster_geom::DVec3;

use super::Findings;
use super::bodies::{BodyCheck, TrackedAgent};
use super::reachability::Reachability;
use crate::generate::{Archetype, GroupFacts, LAST_ORDERS_SECONDS, LastOrder, RandomScene};

/// The events of one agent since the last orders.
#[derive(Clone, Copy, Default)]
struct AgentReports {
    /// The time and the position.
    arrived: Option<(f64, DVec3)>,
    is_blocked: bool,
}

pub struct ArrivalCheck<'a> {
    generated: &'a RandomScene,
    reports: BTreeMap<usize, AgentReports>,
    paths: Reachability<'a>,
}

impl<'a> ArrivalCheck<'a> {
    pub fn new(generated: &'a RandomScene) -> Self {
        Self { generated, reports: BTreeMap::new(), paths: Reachability::new(generated) }
    }

    /// The step began at the time `before`.
    pub fn check_step(
        &mut self,
        world: &World,
        before: f64,
        bodies: &BodyCheck<'_>,
        findings: &mut Findings,
    ) {
        for event in world.events().iter().filter(|_| before > LAST_ORDERS_SECONDS - 1e-6) {
            let Some(body) = bodies.all.get(event.agent.number() as usize) else { continue };
            let (reports, at) = (self.reports.entry(body.id).or_default(), event.at.xyz());
            match event.kind {
                EventKind::Arrived | EventKind::Left => reports.arrived = Some((before, at)),
                EventKind::Blocked => *reports = AgentReports { arrived: None, is_blocked: true },
                _ => continue,
            }
            let apart = self.goals(body, bodies).into_iter().map(|goal| goal.distance(at));
            let apart = apart.reduce(f64::min).unwrap_or(0.0);
            if event.kind != EventKind::Blocked && apart > self.arrival_tolerance(body) {
                let what = || format!("{} arrives {apart:.1} m off", bodies.name(body));
                findings.fault("false arrival", what);
            }
        }
    }

    /// Whether the scene is over: every agent is accounted for, or `is_late` makes the rest faults.
    pub fn are_settled(
        &mut self,
        bodies: &BodyCheck<'_>,
        is_late: bool,
        findings: &mut Findings,
    ) -> bool {
        let generated = self.generated;
        let is_sent = |body: &&TrackedAgent| {
            matches!(
                generated.groups[body.group as usize].last_order,
                Some(LastOrder::Go(..) | LastOrder::Each(_) | LastOrder::Penned { .. })
            )
        };
        let sent: Vec<(&TrackedAgent, AgentReports)> = (bodies.all.iter().filter(is_sent))
            .map(|body| (body, self.reports_of(body, bodies)))
            .filter(|(body, reports)| body.is_present || reports.arrived.is_some())
            .collect();
        if !is_late
            && sent.iter().any(|(_, reports)| reports.arrived.is_none() && !reports.is_blocked)
        {
            return false;
        }
        self.paths.refresh();
        let mut faults = Vec::new();
        for &(body, AgentReports { arrived, is_blocked }) in &sent {
            let fault = match arrived {
                Some((time, _)) if generated.edits.iter().any(|&edit| edit > time) => None,
                Some((_, at)) => (!self.has_path(&TrackedAgent { at, ..*body }, bodies, true))
                    .then_some(("false arrival", "is cut off, and reported to have arrived")),
                None if is_blocked && self.is_stopped_short(body, bodies) => None,
                None if self.has_path(body, bodies, false) => Some(if is_blocked {
                    ("false block", "has a path, and is reported as blocked")
                } else {
                    ("stuck", "has a path, and has not arrived")
                }),
                None => (!is_blocked).then_some(("unreported", "is neither there nor blocked")),
            };
            faults
                .extend(fault.map(|(kind, what)| (kind, format!("{} {what}", bodies.name(body)))));
        }
        if !is_late && faults.iter().any(|(kind, _)| *kind == "false block") {
            return false;
        }
        faults.into_iter().for_each(|(kind, what)| findings.fault(kind, || what));
        findings.sent = sent.len();
        findings.arrived = sent.iter().filter(|(_, reports)| reports.arrived.is_some()).count();
        findings.blocked = sent
            .iter()
            .filter(|(_, reports)| reports.arrived.is_none() && reports.is_blocked)
            .count();
        true
    }

    /// Two agents that do not yield stop short of each other, whatever room is beside them.
    fn is_stopped_short(&self, body: &TrackedAgent, bodies: &BodyCheck<'_>) -> bool {
        let is_in_front = |other: &TrackedAgent| {
            let is_near = other.at.distance(body.at) < 1.5 * (body.reach() + other.reach());
            other.is_present && other.group != body.group && !self.facts(other).yields && is_near
        };
        !self.facts(body).yields && bodies.all.iter().any(is_in_front)
    }

    /// When a herd cannot reach its pen, the shepherds get the `Blocked` event.
    fn reports_of(&self, body: &TrackedAgent, bodies: &BodyCheck<'_>) -> AgentReports {
        let own = |body: &TrackedAgent| self.reports.get(&body.id).copied().unwrap_or_default();
        let mut reports = own(body);
        if let Some(LastOrder::Penned { shepherds, .. }) = self.facts(body).last_order {
            let mut shepherds = bodies.all.iter().filter(|other| other.group == shepherds);
            reports.is_blocked |= shepherds.any(|shepherd| own(shepherd).is_blocked);
        }
        reports
    }

    fn facts(&self, body: &TrackedAgent) -> &'a GroupFacts {
        &self.generated.groups[body.group as usize]
    }

    fn goals(&self, body: &TrackedAgent, bodies: &BodyCheck<'_>) -> Vec<DVec3> {
        match &self.facts(body).last_order {
            Some(LastOrder::Go(goals, _)) => goals.clone(),
            Some(LastOrder::Each(goals)) => {
                let older_members =
                    bodies.all[..body.id].iter().filter(|other| other.group == body.group);
                vec![goals[older_members.count()]]
            }
            Some(LastOrder::Penned { middle, .. }) => vec![*middle],
            _ => Vec::new(),
        }
    }

    /// How far from its goal an agent may be when it arrives, in metres.
    fn arrival_tolerance(&self, body: &TrackedAgent) -> f64 {
        let facts = self.facts(body);
        let (count, radius) = (facts.count as f64, facts.radius.max(body.reach()));
        let (circling, size) = (4.5 * facts.speed[1], (radius / 0.4).max(1.0));
        let own = match (&facts.last_order, facts.kind) {
            (Some(LastOrder::Penned { radius, .. }), _) => radius + 0.01,
            (Some(LastOrder::Go(_, Some(exit))), _) => exit + 5.0 * radius + 0.2 * facts.speed[1],
            (Some(LastOrder::Each(_)), Archetype::Flyers) => circling,
            (Some(LastOrder::Each(_)), _) => 8.0 * radius,
            (_, Archetype::Crowd | Archetype::Cart) => (5.0 + 4.0 * count.sqrt()) * radius,
            (_, Archetype::Formation) if facts.has_long_shape => (8.0 + 1.1 * count) * size,
            (_, Archetype::Formation) => (7.0 + 1.5 * count.sqrt()) * size,
            (_, Archetype::Herd) => (8.0 + 4.0 * count.sqrt()) * radius.max(0.5),
            (_, Archetype::Runners | Archetype::Flyers) => circling + 9.0 + 4.0 * count.sqrt(),
        };
        own + self.meeting_radius(body.group)
    }

    /// The radius of the ground that the other groups with the same goal need, at 8 square radii a body.
    fn meeting_radius(&self, group: u32) -> f64 {
        let goal_of = |facts: &GroupFacts| match &facts.last_order {
            Some(LastOrder::Go(goals, None)) => Some(goals[0]),
            _ => None,
        };
        let Some(goal) = goal_of(&self.generated.groups[group as usize]) else { return 0.0 };
        let others = (0..)
            .zip(&self.generated.groups)
            .filter(|(other, facts)| *other != group && goal_of(facts) == Some(goal));
        others
            .map(|(_, facts)| 8.0 * facts.count as f64 * facts.radius * facts.radius)
            .sum::<f64>()
            .sqrt()
    }

    /// With `is_optimistic`, whether there may be a path. Without, whether there surely is one.
    fn has_path(
        &mut self,
        body: &TrackedAgent,
        bodies: &BodyCheck<'_>,
        is_optimistic: bool,
    ) -> bool {
        let (facts, mut goals) = (self.facts(body), self.goals(body, bodies));
        // Any group but a crowd shares one goal, so members that arrived rule out the other goals.
        let is_whole = !matches!(facts.kind, Archetype::Crowd | Archetype::Cart) && !is_optimistic;
        let members = bodies.all.iter().filter(|other| is_whole && other.group == body.group);
        let arrivals: Vec<DVec3> =
            members.filter_map(|other| Some(self.reports.get(&other.id)?.arrived?.1)).collect();
        let apart = |goal: &DVec3| arrivals.iter().map(|at| at.distance(*goal)).sum::<f64>();
        let nearest = goals.iter().map(apart).fold(f64::INFINITY, f64::min);
        goals.retain(|goal| apart(goal) == nearest);
        if is_optimistic {
            let reach = self.arrival_tolerance(body);
            return goals.iter().any(|&goal| self.paths.may_reach(body, bodies, goal, reach));
        }
        if !goals.iter().any(|&goal| self.paths.surely_reaches(body, bodies, goal, 0.0)) {
            return false;
        }
        let Some(LastOrder::Penned { shepherds, .. }) = facts.last_order else { return true };
        bodies.all.iter().filter(|other| other.group == shepherds).any(|dog| {
            [body.at, goals[0]]
                .iter()
                .all(|&to| self.paths.surely_reaches(dog, bodies, to, 0.9 * body.radius))
        })
    }
}

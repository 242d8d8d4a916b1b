//! Every agent with a path arrives, any other is reported as blocked, and no report is false.

use std::collections::BTreeMap;

use muster::{EventKind, World};
use muster_geom::DVec3;

use super::Findings;
use super::bodies::{BAKED_SLACK_RADII, BodyCheck, TrackedAgent};
use super::flood_fill::{CELL_METRES, FloodFill, Probe};
use crate::generate::{Archetype, GroupFacts, LAST_ORDERS_SECONDS, LastOrder, RandomScene};

/// Flyers find a path over every solid that ends lower than this above the floor.
const FLYOVER_HEIGHT_METRES: f64 = 12.0;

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
    /// A cache. A fill is dropped when the agents that count as walls may have moved.
    fills: Vec<(Probe, FloodFill)>,
}

impl<'a> ArrivalCheck<'a> {
    pub fn new(generated: &'a RandomScene) -> Self {
        Self { generated, reports: BTreeMap::new(), fills: Vec::new() }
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
        let is_sent =
            |body: &&TrackedAgent| generated.groups[body.group as usize].last_order.is_some();
        let sent: Vec<(&TrackedAgent, AgentReports)> = (bodies.all.iter().filter(is_sent))
            .map(|body| (body, self.reports_of(body, bodies)))
            .filter(|(body, reports)| body.is_present || reports.arrived.is_some())
            .collect();
        if !is_late
            && sent.iter().any(|(_, reports)| reports.arrived.is_none() && !reports.is_blocked)
        {
            return false;
        }
        self.fills.retain(|(probe, _)| {
            probe.is_optimistic || generated.groups.iter().all(|group| group.yields)
        });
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
            let is_near = other.at.distance(body.at) < 1.5 * (body.radius + other.radius);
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
            None => Vec::new(),
        }
    }

    /// How far from its goal an agent may be when it arrives, in metres.
    fn arrival_tolerance(&self, body: &TrackedAgent) -> f64 {
        let facts = self.facts(body);
        let (count, radius) = (facts.count as f64, facts.radius.max(body.radius));
        let circling = 4.5 * facts.speed[1];
        match (&facts.last_order, facts.kind) {
            (Some(LastOrder::Penned { radius, .. }), _) => radius + 0.01,
            (Some(LastOrder::Go(_, Some(exit))), _) => exit + 5.0 * radius + 0.2 * facts.speed[1],
            (Some(LastOrder::Each(_)), Archetype::Flyers) => circling,
            (Some(LastOrder::Each(_)), _) => 8.0 * radius,
            (_, Archetype::Crowd | Archetype::Cart) => (5.0 + 4.0 * count.sqrt()) * radius,
            (_, Archetype::Formation) if facts.has_long_shape => 8.0 + 1.1 * count,
            (_, Archetype::Formation) => 7.0 + 1.5 * count.sqrt(),
            (_, Archetype::Herd) => (8.0 + 4.0 * count.sqrt()) * radius.max(0.5),
            (_, Archetype::Runners | Archetype::Flyers) => circling + 9.0 + 4.0 * count.sqrt(),
        }
    }

    /// With `is_optimistic`, whether there may be a path. Without, whether there surely is one.
    fn has_path(
        &mut self,
        body: &TrackedAgent,
        bodies: &BodyCheck<'_>,
        is_optimistic: bool,
    ) -> bool {
        let (geometry, facts, mut goals) =
            (&self.generated.geometry, self.facts(body), self.goals(body, bodies));
        // Any group but a crowd shares one goal, so members that arrived rule out the other goals.
        let is_whole = !matches!(facts.kind, Archetype::Crowd | Archetype::Cart) && !is_optimistic;
        let members = bodies.all.iter().filter(|other| is_whole && other.group == body.group);
        let arrivals: Vec<DVec3> =
            members.filter_map(|other| Some(self.reports.get(&other.id)?.arrived?.1)).collect();
        let apart = |goal: &DVec3| arrivals.iter().map(|at| at.distance(*goal)).sum::<f64>();
        let nearest = goals.iter().map(apart).fold(f64::INFINITY, f64::min);
        goals.retain(|goal| apart(goal) == nearest);
        let probe = self.probe(body, bodies, is_optimistic);
        let (slack, reach) = match is_optimistic {
            true => (2.0 * body.radius + CELL_METRES, self.arrival_tolerance(body)),
            false => {
                (CELL_METRES.max(if body.flies { 0.0 } else { 0.9 * body.radius }), CELL_METRES)
            }
        };
        // A flyer must also climb to the height of its path, and descend again.
        let is_open = |point: DVec3| {
            let is_clear = |k: u32| {
                let z = point.z
                    + (geometry.floor + FLYOVER_HEIGHT_METRES - point.z) * f64::from(k) / 20.0;
                geometry.air_clearance(point.with_z(z), crate::generate::LAST_EDIT_SECONDS, 9.0)
                    > probe.radius.min(2.0)
            };
            is_optimistic || !body.flies || (0..=20).all(is_clear)
        };
        let fills = self.fills(probe, bodies);
        let leads =
            |&goal: &DVec3| is_open(goal) && fills.leads(geometry, (body.at, slack), (goal, reach));
        if !is_open(body.at) || !goals.iter().any(leads) {
            return false;
        }
        let Some(LastOrder::Penned { shepherds, .. }) =
            facts.last_order.clone().filter(|_| !is_optimistic)
        else {
            return true;
        };
        bodies.all.iter().filter(|other| other.group == shepherds).any(|dog| {
            let fills = self.fills(self.probe(dog, bodies, false), bodies);
            [body.at, goals[0]]
                .iter()
                .all(|&to| fills.leads(geometry, (dog.at, slack), (to, slack)))
        })
    }

    fn probe(&self, body: &TrackedAgent, bodies: &BodyCheck<'_>, is_optimistic: bool) -> Probe {
        let (geometry, facts) = (&self.generated.geometry, self.facts(body));
        let radii =
            bodies.all.iter().filter(|other| other.group == body.group).map(|other| other.radius);
        let (smallest, largest) =
            radii.fold((f64::MAX, 0.0), |(a, b), radius| (radius.min(a), radius.max(b)));
        let slack = if geometry.deck.is_some() { BAKED_SLACK_RADII } else { 0.0 };
        let radius = match (is_optimistic, body.flies) {
            (true, _) => smallest * (1.0 - slack) - 0.71 * CELL_METRES,
            (false, true) => 3.0 * largest + 0.1 * facts.speed[1] + CELL_METRES,
            // A mesh rounds the radius up by an eighth, and its corners stand out by a twelfth.
            (false, false) => {
                let tile =
                    if facts.is_on_tiles { 0.75 * geometry.tile.unwrap_or(1.0) } else { 0.0 };
                largest * (1.22 + 2.0 * slack) + 0.03 + CELL_METRES / 2.0 + tile
            }
        };
        let height = body
            .flies
            .then_some(geometry.floor + if is_optimistic { 15.5 } else { FLYOVER_HEIGHT_METRES });
        let is_topless = body.flies && is_optimistic && geometry.ceiling.is_none();
        let height = if is_topless { Some(f64::MAX / 2.0) } else { height };
        Probe { group: body.group, radius, height, is_optimistic }
    }

    /// Agents that do not yield may block a path as a wall does.
    fn fills(&mut self, probe: Probe, bodies: &BodyCheck<'_>) -> &FloodFill {
        let index = self.fills.iter().position(|known| known.0 == probe).unwrap_or_else(|| {
            let is_unyielding = |body: &&TrackedAgent| {
                body.is_present
                    && !self.facts(body).yields
                    && !probe.is_optimistic
                    && probe.height.is_none()
            };
            let unyielding = bodies.all.iter().filter(is_unyielding);
            let is_alone = unyielding.clone().count() == 1;
            let unyielding = unyielding.filter(|body| !is_alone || body.group != probe.group);
            let unyielding: Vec<_> = unyielding.map(|body| (body.at, body.radius)).collect();
            self.fills.push((probe, FloodFill::new(&self.generated.geometry, probe, &unyielding)));
            self.fills.len() - 1
        });
        &self.fills[index].1
    }
}

//! Everyone with a way arrives, anyone else is reported as blocked, and no report is false.

use std::collections::BTreeMap;

use muster::{EventKind, World};
use muster_geom::DVec3;

use super::Outcome;
use super::bodies::{BAKED_SLACK, Bodies, Body};
use super::reach::{CELL, Probe, Regions};
use crate::make::{Errand, Kind, LAST_ORDERS, Script, Troop};

/// Flyers find their way over all that is lower than this, from the floor, in metres.
const OVERHEAD: f64 = 12.0;

/// What was reported of one agent since the last orders.
#[derive(Clone, Copy, Default)]
struct Reports {
    /// When, and where.
    arrived: Option<(f64, DVec3)>,
    is_blocked: bool,
}

pub struct Arrivals<'a> {
    script: &'a Script,
    reports: BTreeMap<usize, Reports>,
    /// Those that no body has a part in are kept.
    regions: Vec<(Probe, Regions)>,
}

impl<'a> Arrivals<'a> {
    pub fn new(script: &'a Script) -> Self {
        Self { script, reports: BTreeMap::new(), regions: Vec::new() }
    }

    /// The step began at the time `before`.
    pub fn watch(
        &mut self,
        world: &World,
        before: f64,
        bodies: &Bodies<'_>,
        outcome: &mut Outcome,
    ) {
        for event in world.events().iter().filter(|_| before > LAST_ORDERS - 1e-6) {
            let Some(body) = bodies.all.get(event.agent.number() as usize) else { continue };
            let (reports, at) = (self.reports.entry(body.id).or_default(), event.at.xyz());
            match event.kind {
                EventKind::Arrived | EventKind::Left => reports.arrived = Some((before, at)),
                EventKind::Blocked => *reports = Reports { arrived: None, is_blocked: true },
                _ => continue,
            }
            let apart = self.goals(body, bodies).into_iter().map(|goal| goal.distance(at));
            let apart = apart.reduce(f64::min).unwrap_or(0.0);
            if event.kind != EventKind::Blocked && apart > self.near_enough(body) {
                let what = || format!("{} arrives {apart:.1} m off", bodies.name(body));
                outcome.fault("false arrival", what);
            }
        }
    }

    /// Whether the scene is over: all are accounted for, or it `is_late` and the rest are faults.
    pub fn are_settled(
        &mut self,
        bodies: &Bodies<'_>,
        is_late: bool,
        outcome: &mut Outcome,
    ) -> bool {
        let script = self.script;
        let is_sent = |body: &&Body| script.troops[body.group as usize].errand.is_some();
        let sent: Vec<(&Body, Reports)> = (bodies.all.iter().filter(is_sent))
            .map(|body| (body, self.reports_of(body, bodies)))
            .filter(|(body, reports)| body.is_present || reports.arrived.is_some())
            .collect();
        if !is_late && sent.iter().any(|(_, it)| it.arrived.is_none() && !it.is_blocked) {
            return false;
        }
        self.regions
            .retain(|(probe, _)| probe.is_hopeful || script.troops.iter().all(|it| it.yields));
        let mut faults = Vec::new();
        for &(body, Reports { arrived, is_blocked }) in &sent {
            let fault = match arrived {
                Some((time, _)) if script.edits.iter().any(|&edit| edit > time) => None,
                Some((_, at)) => (!self.has_way(&Body { at, ..*body }, bodies, true))
                    .then_some(("false arrival", "is cut off, and reported to have arrived")),
                None if is_blocked && self.is_stopped_short(body, bodies) => None,
                None if self.has_way(body, bodies, false) => Some(if is_blocked {
                    ("false block", "has a way, and is reported as blocked")
                } else {
                    ("stuck", "has a way, and has not arrived")
                }),
                None => (!is_blocked).then_some(("unreported", "is neither there nor blocked")),
            };
            faults
                .extend(fault.map(|(kind, what)| (kind, format!("{} {what}", bodies.name(body)))));
        }
        if !is_late && faults.iter().any(|(kind, _)| *kind == "false block") {
            return false;
        }
        faults.into_iter().for_each(|(kind, what)| outcome.fault(kind, || what));
        outcome.sent = sent.len();
        outcome.arrived = sent.iter().filter(|(_, it)| it.arrived.is_some()).count();
        outcome.blocked =
            sent.iter().filter(|(_, it)| it.arrived.is_none() && it.is_blocked).count();
        true
    }

    /// Two who do not yield stop short of each other, whatever room there is beside them.
    fn is_stopped_short(&self, body: &Body, bodies: &Bodies<'_>) -> bool {
        let is_in_front = |other: &Body| {
            let is_near = other.at.distance(body.at) < 1.5 * (body.radius + other.radius);
            other.is_present && other.group != body.group && !self.troop(other).yields && is_near
        };
        !self.troop(body).yields && bodies.all.iter().any(is_in_front)
    }

    /// That a herd cannot be brought in is reported of its shepherds.
    fn reports_of(&self, body: &Body, bodies: &Bodies<'_>) -> Reports {
        let own = |body: &Body| self.reports.get(&body.id).copied().unwrap_or_default();
        let mut reports = own(body);
        if let Some(Errand::Penned { shepherds, .. }) = self.troop(body).errand {
            let mut shepherds = bodies.all.iter().filter(|other| other.group == shepherds);
            reports.is_blocked |= shepherds.any(|shepherd| own(shepherd).is_blocked);
        }
        reports
    }

    fn troop(&self, body: &Body) -> &'a Troop {
        &self.script.troops[body.group as usize]
    }

    fn goals(&self, body: &Body, bodies: &Bodies<'_>) -> Vec<DVec3> {
        match &self.troop(body).errand {
            Some(Errand::Go(goals, _)) => goals.clone(),
            Some(Errand::Each(goals)) => {
                let elders = bodies.all[..body.id].iter().filter(|it| it.group == body.group);
                vec![goals[elders.count()]]
            }
            Some(Errand::Penned { middle, .. }) => vec![*middle],
            None => Vec::new(),
        }
    }

    /// How far from its goal one can be who is there, in metres.
    fn near_enough(&self, body: &Body) -> f64 {
        let troop = self.troop(body);
        let (count, radius) = (troop.count as f64, troop.radius.max(body.radius));
        let circling = 4.5 * troop.speed[1];
        match (&troop.errand, troop.kind) {
            (Some(Errand::Penned { radius, .. }), _) => radius + 0.01,
            (Some(Errand::Go(_, Some(exit))), _) => exit + 5.0 * radius + 0.2 * troop.speed[1],
            (Some(Errand::Each(_)), Kind::Flyers) => circling,
            (Some(Errand::Each(_)), _) => 8.0 * radius,
            (_, Kind::Crowd | Kind::Cart) => (5.0 + 4.0 * count.sqrt()) * radius,
            (_, Kind::Formation) if troop.is_strung_out => 8.0 + 1.1 * count,
            (_, Kind::Formation) => 7.0 + 1.5 * count.sqrt(),
            (_, Kind::Herd) => (8.0 + 4.0 * count.sqrt()) * radius.max(0.5),
            (_, Kind::Runners | Kind::Flyers) => circling + 9.0 + 4.0 * count.sqrt(),
        }
    }

    /// If it `is_hopeful`, whether there may be a way; else whether there surely is one.
    fn has_way(&mut self, body: &Body, bodies: &Bodies<'_>, is_hopeful: bool) -> bool {
        let (site, troop, mut goals) =
            (&self.script.site, self.troop(body), self.goals(body, bodies));
        // Any but a crowd takes one goal as a whole, so the others' arrival rules out the far ones.
        let is_whole = !matches!(troop.kind, Kind::Crowd | Kind::Cart) && !is_hopeful;
        let fellows = bodies.all.iter().filter(|it| is_whole && it.group == body.group);
        let there: Vec<DVec3> =
            fellows.filter_map(|it| Some(self.reports.get(&it.id)?.arrived?.1)).collect();
        let apart = |goal: &DVec3| there.iter().map(|at| at.distance(*goal)).sum::<f64>();
        let least = goals.iter().map(apart).fold(f64::INFINITY, f64::min);
        goals.retain(|goal| apart(goal) == least);
        let probe = self.probe(body, bodies, is_hopeful);
        let (slack, reach) = match is_hopeful {
            true => (2.0 * body.radius + CELL, self.near_enough(body)),
            false => (CELL.max(if body.flies { 0.0 } else { 0.9 * body.radius }), CELL),
        };
        // A flyer must also get up to the height of its way, and down from there.
        let is_open = |point: DVec3| {
            let is_clear = |k: u32| {
                let z = point.z + (site.floor + OVERHEAD - point.z) * f64::from(k) / 20.0;
                site.air(point.with_z(z), crate::make::QUIET, 9.0) > probe.radius.min(2.0)
            };
            is_hopeful || !body.flies || (0..=20).all(is_clear)
        };
        let regions = self.regions(probe, bodies);
        let leads =
            |&goal: &DVec3| is_open(goal) && regions.leads(site, (body.at, slack), (goal, reach));
        if !is_open(body.at) || !goals.iter().any(leads) {
            return false;
        }
        let Some(Errand::Penned { shepherds, .. }) = troop.errand.clone().filter(|_| !is_hopeful)
        else {
            return true;
        };
        bodies.all.iter().filter(|other| other.group == shepherds).any(|dog| {
            let regions = self.regions(self.probe(dog, bodies, false), bodies);
            [body.at, goals[0]].iter().all(|&to| regions.leads(site, (dog.at, slack), (to, slack)))
        })
    }

    fn probe(&self, body: &Body, bodies: &Bodies<'_>, is_hopeful: bool) -> Probe {
        let (site, troop) = (&self.script.site, self.troop(body));
        let radii = bodies.all.iter().filter(|it| it.group == body.group).map(|it| it.radius);
        let (least, most) = radii.fold((f64::MAX, 0.0), |(a, b), it| (it.min(a), it.max(b)));
        let slack = if site.deck.is_some() { BAKED_SLACK } else { 0.0 };
        let radius = match (is_hopeful, body.flies) {
            (true, _) => least * (1.0 - slack) - 0.71 * CELL,
            (false, true) => 3.0 * most + 0.1 * troop.speed[1] + CELL,
            // A mesh rounds the radius up by an eighth, and its corners stand out by a twelfth.
            (false, false) => {
                let tile = if troop.is_on_tiles { 0.75 * site.tile.unwrap_or(1.0) } else { 0.0 };
                most * (1.22 + 2.0 * slack) + 0.03 + CELL / 2.0 + tile
            }
        };
        let height = body.flies.then_some(site.floor + if is_hopeful { 15.5 } else { OVERHEAD });
        let is_topless = body.flies && is_hopeful && site.ceiling.is_none();
        let height = if is_topless { Some(f64::MAX / 2.0) } else { height };
        Probe { group: body.group, radius, height, is_hopeful }
    }

    /// Those who do not yield may bar a way as a wall does.
    fn regions(&mut self, probe: Probe, bodies: &Bodies<'_>) -> &Regions {
        let index = self.regions.iter().position(|known| known.0 == probe).unwrap_or_else(|| {
            let is_firm = |body: &&Body| {
                body.is_present
                    && !self.troop(body).yields
                    && !probe.is_hopeful
                    && probe.height.is_none()
            };
            let firm = bodies.all.iter().filter(is_firm);
            let is_alone = firm.clone().count() == 1;
            let firm = firm.filter(|body| !is_alone || body.group != probe.group);
            let firm: Vec<_> = firm.map(|body| (body.at, body.radius)).collect();
            self.regions.push((probe, Regions::new(&self.script.site, probe, &firm)));
            self.regions.len() - 1
        });
        &self.regions[index].1
    }
}

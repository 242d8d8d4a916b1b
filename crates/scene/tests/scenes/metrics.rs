//! The metrics that the scenes' `# expect:` lines name. A metric with nothing to measure panics.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use muster_geom::{DVec2, dvec2, plane};
use toml::Value;

use crate::motion::{Motion, Sample};
use crate::statistics::{max, mean, min};

/// An agent this near to its goal or its slot has arrived.
const ARRIVAL_METRES: f64 = 0.15;
/// Agents whose feet differ more in height are on different floors.
const BODY_HEIGHT_METRES: f64 = 1.8;
/// Two bodies with a smaller gap count as a brush.
const BRUSH_GAP_METRES: f64 = 0.1;
/// The time that an agent has to walk out of an obstacle that was put on top of it.
const NEW_OBSTACLE_GRACE_SECONDS: f64 = 3.0;
/// `rest` looks at this much of the end of a scene.
const REST_SECONDS: f64 = 2.0;

/// One group of a scene, or all groups, from some step on.
pub struct Selection<'a> {
    pub motion: &'a Motion,
    pub group: Option<usize>,
    pub steps: Range<usize>,
}

impl Motion {
    pub fn select(&self, group: Option<&str>, from_seconds: f64) -> Selection<'_> {
        let index = |name| {
            let index = self.info.groups.iter().position(|other| other == name);
            index.unwrap_or_else(|| panic!("there is no group `{name}`"))
        };
        let steps = self.step_at(from_seconds)..self.steps.len();
        let selection = Selection { motion: self, group: group.map(index), steps };
        assert!(selection.samples().next().is_some(), "there is no agent to measure");
        selection
    }

    pub fn metric(&self, name: &str, group: &str) -> f64 {
        self.select(Some(group), 0.0).metric(name)
    }
}

pub fn number(value: &Value) -> f64 {
    value.as_float().unwrap_or_else(|| value.as_integer().unwrap() as f64)
}

pub fn vector(value: &Value) -> DVec2 {
    dvec2(number(&value[0]), number(&value[1]))
}

/// The indices of each two points that are less than `reach` apart, and their distance.
fn close_pairs(points: &[DVec2], reach: f64) -> Vec<(usize, usize, f64)> {
    let mut by_x: Vec<(usize, DVec2)> = points.iter().copied().enumerate().collect();
    by_x.sort_unstable_by(|a, b| a.1.x.total_cmp(&b.1.x));
    let mut pairs = Vec::new();
    for (rank, &(a, point)) in by_x.iter().enumerate() {
        for &(b, other) in
            by_x[rank + 1..].iter().take_while(|(_, other)| other.x - point.x < reach)
        {
            if point.distance_squared(other) < reach * reach {
                pairs.push((a.min(b), a.max(b), point.distance(other)));
            }
        }
    }
    pairs
}

fn percent(is_counted: impl IntoIterator<Item = bool>) -> f64 {
    100.0 * mean(is_counted.into_iter().map(f64::from))
}

impl Selection<'_> {
    pub fn metric(&self, name: &str) -> f64 {
        let value = self.compute(name);
        assert!(!value.is_nan(), "`{name}` is NaN");
        value
    }

    fn compute(&self, name: &str) -> f64 {
        let (steps, last) = (self.steps.clone(), self.steps.end - 1);
        match name {
            // The selection has agents, so no contact at all is a true 0.
            "overlap" => 100.0 * max(self.contacts(0.0).map(|(_, depth)| depth).chain([0.0])),
            "brushes" => {
                let pairs: BTreeSet<_> =
                    self.contacts(BRUSH_GAP_METRES).map(|(ids, _)| ids).collect();
                let ids: BTreeSet<_> = self.samples().map(|agent| agent.id).collect();
                100.0 * pairs.len() as f64 / ids.len() as f64
            }
            "wall" => 100.0 * max(steps.map(|step| self.depth_in_walls(step))),
            "walked" => self.longest_walk(steps),
            "rest" => 100.0 * self.longest_walk(last - self.motion.step_at(REST_SECONDS)..last + 1),
            "skid" => max(self.samples().map(|agent| {
                plane::direction(agent.heading.to_radians())
                    .perp_dot(agent.velocity.truncate())
                    .abs()
            })),
            "shake" => self.reversals_a_minute(),
            "done" => match (0..=last).rev().find(|&step| !self.has_arrived(step)) {
                Some(step) if step == last => f64::INFINITY,
                step => step.map_or(0.0, |step| (step + 1) as f64 * self.motion.step_seconds),
            },
            "even" => {
                let (points, area) =
                    (self.points(last), plane::signed_area(&self.outline().unwrap()).abs());
                let distances = close_pairs(&points, f64::INFINITY).into_iter().map(|pair| pair.2);
                min(distances) / (area / points.len() as f64).sqrt()
            }
            "pieces" => max(steps.map(|step| self.pieces(step))),
            "stretch" => max(self.stretches(steps).flatten()),
            "strain" => max(self.stretches(steps).map(|stretches| {
                100.0 * mean(stretches.iter().map(|stretch| (stretch - 1.0).powi(2))).sqrt()
            })),
            "kept" => {
                percent(self.stretches(last..last + 1).flatten().map(|stretch| stretch <= 1.5))
            }
            _ => self.outcome_metric(name).unwrap_or_else(|| self.swarm_metric(name)),
        }
    }

    pub fn members(&self, step: usize) -> impl Iterator<Item = &Sample> {
        self.motion.steps[step].iter().filter(|agent| self.includes(agent))
    }

    fn samples(&self) -> impl Iterator<Item = &Sample> {
        self.steps.clone().flat_map(|step| self.members(step))
    }

    pub fn includes(&self, agent: &Sample) -> bool {
        self.group.is_none_or(|group| agent.group as usize == group)
    }

    fn points(&self, step: usize) -> Vec<DVec2> {
        self.members(step).map(Sample::xy).collect()
    }

    /// The last value that the group, or an order to the group, gives a key.
    pub fn last_value(&self, key: &str) -> Option<&Value> {
        let group = &self.motion.file["group"][self.group?];
        let orders = self.motion.file.get("order").and_then(Value::as_array).into_iter().flatten();
        let own = orders.filter(|order| order["group"] == group["name"]);
        let tables = own.flat_map(|order| order.as_table().unwrap().values());
        [group].into_iter().chain(tables).rev().find_map(|table| table.get(key))
    }

    /// The area into which the group is driven.
    fn pen(&self) -> Option<muster::Area> {
        let name = &self.motion.file["group"][self.group?]["name"];
        let orders = self.motion.file.get("order")?.as_array()?;
        let mut drives = orders.iter().filter_map(|order| order.get("drive"));
        drives.rfind(|drive| drive["herd"] == *name)?["into"].clone().try_into().ok()
    }

    fn outline(&self) -> Option<Vec<DVec2>> {
        Some(self.last_value("shape")?.get("outline")?.as_array()?.iter().map(vector).collect())
    }

    fn spacing(&self) -> f64 {
        let radius = self.last_value("radius").map_or(0.3, number);
        self.last_value("spacing").map_or(f64::max(1.2, 4.0 * radius), number)
    }

    /// At each step, the ids of each two bodies less than `gap` apart, and their overlap as a share
    /// of their summed radii.
    fn contacts(&self, gap: f64) -> impl Iterator<Item = ([u64; 2], f64)> {
        let steps =
            self.motion.steps[self.steps.clone()].iter().filter(|agents| !agents.is_empty());
        steps.flat_map(move |agents| {
            let reach = gap + max(agents.iter().map(|agent| agent.length));
            let points: Vec<DVec2> = agents.iter().map(Sample::xy).collect();
            close_pairs(&points, reach).into_iter().filter_map(move |(a, b, _)| {
                let (a, b) = (&agents[a], &agents[b]);
                let flat_distance = a.spine().offset_to(&b.spine()).length();
                let is_in_air = a.is_flying || b.is_flying;
                let distance =
                    if is_in_air { a.position.distance(b.position) } else { flat_distance };
                let is_contact = (a.position.z - b.position.z).abs() < BODY_HEIGHT_METRES
                    && distance < a.radius + b.radius + gap
                    && ![a.action, b.action].contains(&muster::Action::FALL)
                    && (self.includes(a) || self.includes(b));
                is_contact.then(|| ([a.id, b.id], 1.0 - distance / (a.radius + b.radius)))
            })
        })
    }

    /// How far any body reaches into an obstacle or over the ground's edge, or 0 if no body does.
    fn depth_in_walls(&self, step: usize) -> f64 {
        let (info, time) = (&self.motion.info, step as f64 * self.motion.step_seconds);
        let props = info.props.iter().filter(|prop| {
            prop.stands_at(time)
                && (prop.from == 0.0 || time >= prop.from + NEW_OBSTACLE_GRACE_SECONDS)
        });
        let obstacles: Vec<_> = props.filter_map(|prop| prop.obstacle()).collect();
        let ground = info.ground.first().map(|ring| muster::Area::polygon(ring.iter().copied()));
        let discs = self
            .members(step)
            .flat_map(|it| it.spine().points(it.radius / 2.0).map(move |at| (it, at)));
        let depths = discs.flat_map(|(agent, at)| {
            obstacles
                .iter()
                .filter(move |obstacle| !agent.is_flying || agent.position.z < obstacle.span()[1])
                .map(move |obstacle| obstacle.area().depth(at))
                .chain(ground.iter().map(move |ground| -ground.depth(at)))
                .map(move |depth| depth + agent.radius)
        });
        max(depths.chain([0.0]))
    }

    /// For each agent that is there for two steps or more, its move in each step.
    fn moves(&self, steps: Range<usize>) -> Vec<Vec<DVec2>> {
        let mut trails = BTreeMap::<u64, Vec<DVec2>>::new();
        for agent in steps.flat_map(|step| self.members(step)) {
            trails.entry(agent.id).or_default().push(agent.xy());
        }
        let trails = trails.into_values().filter(|trail| trail.len() > 1);
        trails.map(|trail| trail.windows(2).map(|ends| ends[1] - ends[0]).collect()).collect()
    }

    fn longest_walk(&self, steps: Range<usize>) -> f64 {
        max(self.moves(steps).iter().map(|moves| moves.iter().map(|step| step.length()).sum()))
    }

    /// How often the mean agent turns by more than a right angle in one step, at over 0.1 m/s.
    fn reversals_a_minute(&self) -> f64 {
        let (moves, seconds) = (self.moves(self.steps.clone()), self.motion.step_seconds);
        let is_reversal = |two: &[DVec2]| {
            two[0].dot(two[1]) < 0.0 && two.iter().all(|step| step.length() > 0.1 * seconds)
        };
        let reversals = moves.iter().flat_map(|moves| moves.windows(2)).map(is_reversal);
        mean(reversals.map(f64::from)) * 60.0 / seconds
    }

    fn has_arrived(&self, step: usize) -> bool {
        let points = self.points(step);
        if let Some(pen) = self.pen() {
            return !points.is_empty() && points.iter().all(|&point| pen.contains(point));
        }
        let leaves = self.last_value("leave").is_some();
        if leaves || points.is_empty() {
            return leaves && points.is_empty();
        }
        if let Some(goals) = self.last_value("each").and_then(Value::as_array) {
            let is_at = |(point, goal): (&DVec2, _)| point.distance(vector(goal)) <= ARRIVAL_METRES;
            return points.len() == goals.len() && points.iter().zip(goals).all(is_at);
        }
        let goal = vector(self.last_value("to").or(self.last_value("at")).unwrap());
        let is_still = |agent: &Sample| agent.velocity.abs().max_element() < 0.05;
        let is_formation = self.last_value("kind").and_then(Value::as_str) == Some("formation");
        let files = (points.len() as f64).sqrt().ceil();
        let square = Value::from(toml::toml! { kind = "block" files = files });
        let Some(shape) = self.last_value("shape").or(is_formation.then_some(&square)) else {
            let radius = self.last_value("radius").map_or(0.3, number);
            let reach = ARRIVAL_METRES + 2.0 * radius * (points.len() as f64 - 1.0).sqrt();
            return self
                .members(step)
                .all(|agent| is_still(agent) && agent.xy().distance(goal) <= reach);
        };
        let forward = plane::direction(self.last_value("facing").map_or(0.0, number).to_radians());
        if let Some(outline) = self.outline() {
            let is_inside = |agent: &Sample| {
                plane::encloses(&outline, forward.with_y(-forward.y).rotate(agent.xy() - goal))
            };
            return self.members(step).all(|agent| is_still(agent) && is_inside(agent));
        }
        let is_taken = |slot: DVec2| {
            let slot = goal + forward.rotate(slot);
            points.iter().any(|point| point.distance(slot) <= ARRIVAL_METRES)
        };
        let spacing = self.spacing();
        slots(shape, points.len()).into_iter().all(|slot| is_taken(slot * spacing))
    }

    /// The number of connected components, with near members linked.
    fn pieces(&self, step: usize) -> f64 {
        let points = self.points(step);
        assert!(!points.is_empty(), "there is no agent to measure at step {step}");
        let is_flock = self.last_value("kind").and_then(Value::as_str) == Some("flock");
        let link_metres = if is_flock { 6.0 } else { 2.0 * self.spacing() };
        let mut parents: Vec<usize> = (0..points.len()).collect();
        let root = |parents: &[usize], mut member: usize| {
            while parents[member] != member {
                member = parents[member];
            }
            member
        };
        for (a, b, _) in close_pairs(&points, link_metres) {
            let [root_a, root_b] = [a, b].map(|member| root(&parents, member));
            for member in [root_a, root_b, a, b] {
                parents[member] = root_a.min(root_b);
            }
        }
        (0..points.len()).filter(|&member| parents[member] == member).count() as f64
    }

    /// At each step, the distances in spacings between members that started as neighbours.
    fn stretches(&self, steps: Range<usize>) -> impl Iterator<Item = Vec<f64>> {
        let spacing = self.spacing();
        let neighbours = close_pairs(&self.points(0), 1.05 * spacing);
        steps.map(move |step| {
            let points = self.points(step);
            neighbours.iter().map(|&(a, b, _)| points[a].distance(points[b]) / spacing).collect()
        })
    }
}

/// A shape's slots at a spacing of 1, as the manual describes them.
pub fn slots(shape: &Value, count: usize) -> Vec<DVec2> {
    let (mut slots, turn) = (Vec::new(), std::f64::consts::TAU / count as f64);
    for rank in 0..count {
        let files = match shape["kind"].as_str().unwrap() {
            "block" => number(&shape["files"]) as usize,
            "wedge" => rank + 1,
            _ => {
                slots.push(
                    plane::direction(turn * rank as f64)
                        / plane::direction(turn).distance(DVec2::X),
                );
                continue;
            }
        };
        let files = files.min(count - slots.len());
        slots.extend(
            (0..files).map(|file| dvec2(-(rank as f64), file as f64 + 0.5 - files as f64 / 2.0)),
        );
    }
    let centre = plane::mean(slots.iter().copied());
    slots.into_iter().map(|slot| slot - centre).collect()
}

//! The figures that the scenes' `# expect:` lines name.

use std::collections::BTreeSet;

use muster_geom::{DVec2, dvec2, plane};
use muster_shot::AgentSample;
use toml::Value;

use crate::take::{Take, point};

/// In metres.
const THERE: f64 = 0.15;
const HEIGHT: f64 = 1.8;
const BRUSH: f64 = 0.1;
/// The time to walk out from under a new obstacle, in seconds.
const GRACE: f64 = 3.0;

/// One group of a take, or all, from some frame on.
pub struct Part<'a> {
    pub take: &'a Take,
    group: Option<usize>,
    pub first: usize,
}

impl Take {
    pub fn part(&self, group: Option<&str>, from: f64) -> Part<'_> {
        let index = |name| self.set.groups.iter().position(|other| other == name).unwrap();
        Part { take: self, group: group.map(index), first: (from * self.set.fps).ceil() as usize }
    }

    pub fn figure(&self, name: &str, group: &str) -> f64 {
        self.part(Some(group), 0.0).figure(name)
    }
}

fn flies(figure: &AgentSample) -> bool {
    matches!(figure.gait, muster::Gait::Flap | muster::Gait::Glide)
}

pub fn most(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, f64::max)
}

pub fn number(value: &Value) -> f64 {
    value.as_float().unwrap_or_else(|| value.as_integer().unwrap() as f64)
}

pub fn pair(value: &Value) -> DVec2 {
    dvec2(number(&value[0]), number(&value[1]))
}

/// The indices of the points that are less than `reach` apart, and their distance.
fn pairs(points: &[DVec2], reach: f64) -> Vec<(usize, usize, f64)> {
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.sort_by(|&a, &b| points[a].x.total_cmp(&points[b].x));
    let mut pairs = Vec::new();
    for (rank, &a) in order.iter().enumerate() {
        let east = order[rank + 1..].iter().take_while(|&&b| points[b].x - points[a].x < reach);
        pairs.extend(
            east.map(|&b| (a.min(b), a.max(b), points[a].distance(points[b])))
                .filter(|pair| pair.2 < reach),
        );
    }
    pairs
}

impl Part<'_> {
    pub fn figure(&self, name: &str) -> f64 {
        let end = self.take.frames.len();
        match name {
            "overlap" => most(self.contacts(0.0).map(|(_, depth)| 100.0 * depth)),
            "brushes" => {
                let pairs: BTreeSet<_> = self.contacts(BRUSH).map(|(ids, _)| ids).collect();
                100.0 * pairs.len() as f64 / self.points(0).len() as f64
            }
            "wall" => 100.0 * most((self.first..end).map(|frame| self.depth_in_walls(frame))),
            "walked" => self.longest_walk(self.first),
            "rest" => 100.0 * self.longest_walk(end - 1 - (2.0 * self.take.set.fps) as usize),
            "shake" => self.reversals_a_minute(),
            "done" => match (0..end).rposition(|frame| !self.is_there(frame)) {
                Some(last) if last + 1 == end => f64::INFINITY,
                last => last.map_or(0.0, |last| (last + 1) as f64 / self.take.set.fps),
            },
            "even" => {
                let (points, area) =
                    (self.points(end - 1), plane::signed_area(&self.outline().unwrap()).abs());
                let least = pairs(&points, 9.0)
                    .into_iter()
                    .map(|pair| pair.2)
                    .fold(f64::INFINITY, f64::min);
                least / (area / points.len() as f64).sqrt()
            }
            "pieces" => most((self.first..end).map(|frame| self.pieces(frame))),
            "stretch" => most((self.first..end).flat_map(|frame| self.stretches(frame))),
            "strain" => most((self.first..end).map(|frame| {
                let stretches = self.stretches(frame);
                100.0
                    * (stretches.iter().map(|stretch| (stretch - 1.0).powi(2)).sum::<f64>()
                        / stretches.len() as f64)
                        .sqrt()
            })),
            "kept" => {
                let stretches = self.stretches(end - 1);
                let kept = stretches.iter().filter(|&&stretch| stretch <= 1.5).count();
                100.0 * kept as f64 / stretches.len() as f64
            }
            _ => self.swarm_figure(name),
        }
    }

    pub fn members(&self, frame: usize) -> impl Iterator<Item = &AgentSample> {
        self.take.frames[frame].iter().filter(|figure| self.includes(figure))
    }

    fn includes(&self, figure: &AgentSample) -> bool {
        self.group.is_none_or(|group| figure.group as usize == group)
    }

    fn points(&self, frame: usize) -> Vec<DVec2> {
        self.members(frame).map(point).collect()
    }

    /// The last value that the group, or an order to it, gives a key.
    pub fn last(&self, key: &str) -> Option<&Value> {
        let group = &self.take.table["group"][self.group?];
        let orders = self.take.table.get("order").and_then(Value::as_array).into_iter().flatten();
        let own = orders.filter(|order| order["group"] == group["name"]);
        let tables = own.flat_map(|order| order.as_table().unwrap().values());
        [group].into_iter().chain(tables).rev().find_map(|table| table.get(key))
    }

    /// The area into which the group is driven.
    fn pen(&self) -> Option<muster::Area> {
        let name = &self.take.table["group"][self.group?]["name"];
        let mut drives =
            self.take.table.get("order")?.as_array()?.iter().filter_map(|order| order.get("drive"));
        drives.rfind(|drive| drive["herd"] == *name)?["into"].clone().try_into().ok()
    }

    fn outline(&self) -> Option<Vec<DVec2>> {
        Some(self.last("shape")?.get("outline")?.as_array()?.iter().map(pair).collect())
    }

    fn spacing(&self) -> f64 {
        self.last("spacing").map_or(1.2, number)
    }

    /// The ids of those with less than `gap` between them, and their overlap as a share of two radii.
    fn contacts(&self, gap: f64) -> impl Iterator<Item = ([u64; 2], f64)> {
        self.take.frames[self.first..].iter().flat_map(move |all| {
            let reach = gap + 2.0 * most(all.iter().map(|figure| figure.radius));
            let near = pairs(&all.iter().map(point).collect::<Vec<_>>(), reach);
            near.into_iter().filter_map(move |(a, b, apart)| {
                let (a, b) = (&all[a], &all[b]);
                let rise = (a.position[2] - b.position[2]).abs();
                let apart = if flies(a) || flies(b) { dvec2(apart, rise).length() } else { apart };
                let counts = rise < HEIGHT
                    && apart < a.radius + b.radius + gap
                    && (self.includes(a) || self.includes(b));
                counts.then(|| ([a.id, b.id], 1.0 - apart / (a.radius + b.radius)))
            })
        })
    }

    fn depth_in_walls(&self, frame: usize) -> f64 {
        let (set, time) = (&self.take.set, frame as f64 / self.take.set.fps);
        let props = set
            .props
            .iter()
            .filter(|prop| prop.stands_at(time) && (prop.from == 0.0 || time >= prop.from + GRACE));
        let edge = set.ground.first().map(|ring| muster::Area::polygon(ring.iter().copied()));
        most(self.members(frame).map(|figure| {
            let beyond = edge.iter().map(|edge| -edge.depth(point(figure)));
            let depths = props
                .clone()
                .filter_map(|prop| prop.obstacle())
                .filter(|obstacle| !flies(figure) || figure.position[2] < obstacle.span()[1])
                .map(|obstacle| obstacle.area().depth(point(figure)))
                .chain(beyond);
            most(depths.map(|depth| depth + figure.radius))
        }))
    }

    /// By agent, its moves from each frame to the next.
    fn moves(&self, first: usize) -> Vec<Vec<DVec2>> {
        let mut trails: Vec<Vec<DVec2>> = Vec::new();
        for figure in (first..self.take.frames.len()).flat_map(|frame| self.members(frame)) {
            trails.resize(trails.len().max(figure.id as usize + 1), Vec::new());
            trails[figure.id as usize].push(point(figure));
        }
        trails.iter().map(|trail| trail.windows(2).map(|leg| leg[1] - leg[0]).collect()).collect()
    }

    fn longest_walk(&self, first: usize) -> f64 {
        most(self.moves(first).iter().map(|moves| moves.iter().map(|leg| leg.length()).sum()))
    }

    fn reversals_a_minute(&self) -> f64 {
        let (moves, fps) = (self.moves(self.first), self.take.set.fps);
        let is_reversal = |legs: &&[DVec2]| {
            legs[0].dot(legs[1]) < 0.0 && legs.iter().all(|leg| leg.length() * fps > 0.1)
        };
        let reversals = moves.iter().flat_map(|moves| moves.windows(2)).filter(is_reversal).count();
        60.0 * fps * reversals as f64 / moves.concat().len() as f64
    }

    fn is_there(&self, frame: usize) -> bool {
        let points = self.points(frame);
        if let Some(pen) = self.pen() {
            return points.iter().all(|&point| pen.contains(point));
        }
        if self.last("leave").is_some() {
            return points.is_empty();
        }
        if let Some(goals) = self.last("each").and_then(Value::as_array) {
            return points
                .iter()
                .zip(goals)
                .all(|(point, goal)| point.distance(pair(goal)) <= THERE);
        }
        let goal = pair(self.last("to").or(self.last("at")).unwrap());
        let is_still = |figure: &AgentSample| figure.velocity.iter().all(|part| part.abs() < 0.05);
        let Some(shape) = self.last("shape") else {
            let reach = THERE
                + 2.0
                    * self.last("radius").map_or(0.3, number)
                    * (points.len() as f64 - 1.0).sqrt();

            return self
                .members(frame)
                .all(|figure| is_still(figure) && point(figure).distance(goal) <= reach);
        };
        let forward = plane::direction(self.last("facing").map_or(0.0, number).to_radians());
        if let Some(outline) = self.outline() {
            let is_in = |figure: &AgentSample| {
                plane::encloses(&outline, forward.with_y(-forward.y).rotate(point(figure) - goal))
            };
            return self.members(frame).all(|figure| is_still(figure) && is_in(figure));
        }
        let is_taken = |slot: DVec2| {
            points.iter().any(|point| point.distance(goal + forward.rotate(slot)) <= THERE)
        };
        slots(shape, points.len()).into_iter().all(|slot| is_taken(slot * self.spacing()))
    }

    fn pieces(&self, frame: usize) -> f64 {
        let points = self.points(frame);
        let is_flock = self.last("kind").and_then(Value::as_str) == Some("flock");
        let link = if is_flock { 6.0 } else { 2.0 * self.spacing() };
        let mut parents: Vec<usize> = (0..points.len()).collect();
        let root = |parents: &[usize], member| {
            std::iter::successors(Some(member), |&k| Some(parents[k]).filter(|&up| up != k))
                .last()
                .unwrap()
        };
        for (a, b, _) in pairs(&points, link) {
            let roots = [a, b].map(|member| root(&parents, member));
            [roots[0], roots[1], a, b]
                .into_iter()
                .for_each(|k| parents[k] = roots[0].min(roots[1]));
        }
        (0..points.len()).filter(|&k| parents[k] == k).count() as f64
    }

    /// The distances of those who started next to each other, in spacings.
    fn stretches(&self, frame: usize) -> Vec<f64> {
        let (points, spacing) = (self.points(frame), self.spacing());
        let neighbours = pairs(&self.points(0), 1.05 * spacing);
        neighbours.into_iter().map(|(a, b, _)| points[a].distance(points[b]) / spacing).collect()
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

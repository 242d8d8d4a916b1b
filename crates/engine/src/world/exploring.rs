//! Where a level has to be baked before its turn: where agents are put or sent, and in a vast level
//! also round them and along their paths.
//!
//! Paths cross the unbaked part of a vast level as if it were open. The bake runs ahead of the agents,
//! and cuts the paths that were wrong, as an obstacle would.

use std::collections::{BTreeMap, BTreeSet};

use muster_geom::{Bounds, DVec2, Point};
use muster_nav::internal::Square;

use super::World;
use crate::spec::{Group, Kind, Verb};
use crate::state::Traits;

const STEPS_PER_SURVEY: u64 = 16;
/// The ground that an agent can reach in this time is baked at once. It outlasts the longest steps
/// between two surveys.
const URGENT_SECONDS: f64 = 1.0;
const URGENT_MARGIN_METRES: f64 = 1.0;
/// The ground this near to an agent that moves, and this many squares along its path, is baked in turn.
const SURROUNDINGS_METRES: f64 = 12.0;
const SQUARES_AHEAD: usize = 48;
/// A batch takes this many squares. Those of an agent that is cut off make up at most half.
const SQUARES_PER_BATCH: usize = 24;
/// An order with more goals has them baked only when paths come near.
const MAX_GOALS_BAKED_AT_ONCE: usize = 8;
/// A wider area is baked only round the members who start in it.
const MAX_ENTRANCE_METRES: f64 = 128.0;
/// Members who start round a point lie within about this many radii, times the root of their count.
const ENTRANCE_RADII: f64 = 3.0;

impl World {
    /// Call this before a group's members are placed.
    pub(super) fn bake_for_entrance(&mut self, spec: &Group, traits: Traits) {
        self.bake_under(spec.positions.iter().flatten().copied(), traits);
        let reach = ENTRANCE_RADII * traits.radius * (spec.size() as f64).sqrt();
        let round = spec.at.map(|at| Bounds::of([at.xy()]).grown(reach));
        let area = spec.area.as_ref().map(|area| area.bounds()).or(round);
        let is_narrow = area.is_some_and(|it| it.size().max_element() <= MAX_ENTRANCE_METRES);
        self.bake_now(area.into_iter(), is_narrow && !traits.flies());
    }

    /// Bakes where members are about to start. Those whose ground proves closed move to the nearest.
    pub(super) fn bake_under_starts(&mut self, starts: &mut [Point], traits: Traits) {
        if self.bake_under(starts.iter().copied(), traits) && !traits.flies() {
            let mesh = self.state.terrain.current(traits.mesh);
            for start in starts.iter_mut().filter(|start| !mesh.contains(**start)) {
                *start = mesh.nearest(*start).unwrap_or(*start);
            }
        }
    }

    /// Call this before agents are put at these points. Tells whether the level has changed.
    pub(super) fn bake_under(
        &mut self,
        points: impl IntoIterator<Item = Point>,
        traits: Traits,
    ) -> bool {
        let areas = points.into_iter().map(|point| urgent_area(point.xy(), &traits));
        self.bake_now(areas, !traits.flies())
    }

    /// Call this before the agents in these rows get an order, so that its goals find their storeys.
    pub(super) fn bake_for_order(&mut self, verb: &Verb, rows: &[usize]) {
        let Verb::Go(go) = verb else { return };
        let lists = [&go.each, &go.nearest, &go.along].into_iter().flatten().flatten();
        let goals = go.to.iter().chain(&go.via).chain(lists);
        let visits = goals.clone().count() <= MAX_GOALS_BAKED_AT_ONCE
            && rows.iter().any(|&row| !self.state.agents.traits[row].flies());
        self.bake_now(goals.map(|goal| Bounds::of([goal.xy()])), visits);
    }

    /// Lets the edits of pieces take effect if one touches these areas, and perhaps visits the areas.
    /// Tells whether the level has changed.
    fn bake_now(&mut self, areas: impl Iterator<Item = Bounds>, visits: bool) -> bool {
        let terrain = &mut self.state.terrain;
        if !terrain.has_pending_pieces() && !terrain.is_vast() {
            return false;
        }
        let (areas, mut changed): (Vec<Bounds>, _) = (areas.collect(), Vec::new());
        if terrain.has_pending_pieces_in(&areas) {
            changed = terrain.finish_baking();
        }
        if visits && terrain.is_vast() {
            changed.extend(terrain.visit(areas.into_iter().flat_map(Square::all_in)));
        }
        let has_changed = !changed.is_empty();
        self.follow_level(changed);
        has_changed
    }

    /// In a vast level, visits what agents may soon step on. Returns the areas that have changed.
    pub(super) fn visit_under_walkers(&mut self) -> Vec<Bounds> {
        if !self.state.terrain.is_vast() {
            return Vec::new();
        }
        let agents = &self.state.agents;
        let walkers = (0..agents.len()).filter(|&row| self.needs_floor(row));
        let areas: Vec<Bounds> =
            walkers.map(|row| urgent_area(agents.point(row), &agents.traits[row])).collect();
        self.state.terrain.visit(areas.into_iter().flat_map(Square::all_in))
    }

    /// Now and then, bakes what cannot wait in a vast level, and returns the squares to bake next.
    pub(super) fn explore(&mut self) -> Vec<Square> {
        if !self.state.step_count.is_multiple_of(STEPS_PER_SURVEY) || !self.state.terrain.is_vast()
        {
            return Vec::new();
        }
        let areas = self.visit_under_walkers();
        self.follow_level(areas);
        // The routes below search the meshes.
        self.apply_edits();
        if !self.state.terrain.is_idle() {
            return Vec::new();
        }
        let mut squares = self.squares_for_the_cut_off();
        squares.truncate(SQUARES_PER_BATCH / 2);
        squares.extend(self.squares_ahead());
        squares.truncate(SQUARES_PER_BATCH);
        squares
    }

    /// The unvisited squares round the agents that move and along their paths, soonest needed first.
    fn squares_ahead(&self) -> Vec<Square> {
        let (agents, mut ranks) = (&self.state.agents, BTreeMap::<Square, usize>::new());
        let mut want = |(rank, square): (usize, Square)| {
            if !self.state.terrain.has_visited(square) {
                ranks.entry(square).and_modify(|it| *it = rank.min(*it)).or_insert(rank);
            }
        };
        // Agents in one square whose paths lead to one square are taken to go the same way.
        let mut seen = BTreeSet::new();
        for row in (0..agents.len()).filter(|&row| self.needs_floor(row)) {
            let (point, path) = (agents.point(row), &self.paths.of_agent[row]);
            let end = if path.is_planned() { path.end() } else { point };
            if !agents.location[row].is_resting && seen.insert([point, end].map(Square::at)) {
                let round = Bounds::of([point]).grown(SURROUNDINGS_METRES);
                Square::all_in(round).for_each(|square| want((0, square)));
                let line = [point].into_iter().chain(path.points().filter(|_| path.is_planned()));
                Square::all_along(line).take(SQUARES_AHEAD).enumerate().for_each(&mut want);
            }
        }
        // A group that moves as one has a path that none of its members holds.
        let bodies = self.state.groups.all.iter().filter(|it| it.kind != Kind::Crowd);
        for &row in bodies.filter_map(|group| group.members.first()) {
            let is_under_way = self.needs_floor(row) && !agents.location[row].is_resting;
            for route in is_under_way.then(|| self.route(agents.id[row])).into_iter().flatten() {
                let line = route.points().map(Point::xy);
                Square::all_along(line).take(SQUARES_AHEAD).enumerate().for_each(&mut want);
            }
        }
        let mut squares: Vec<Square> = ranks.keys().copied().collect();
        squares.sort_by_key(|square| ranks[square]);
        squares
    }

    /// The squares that may open a way for some who have none. Each survey serves others.
    fn squares_for_the_cut_off(&self) -> Vec<Square> {
        let (context, mut seen, mut cut_off) =
            (self.state.context(0.0), BTreeSet::new(), Vec::new());
        for row in (0..context.agents.len()).filter(|&row| self.needs_floor(row)) {
            let Some((at, goal)) = context.agents.mesh_point(row).zip(self.goal_of(row)) else {
                continue;
            };
            let (mesh, region) = (context.mesh(row), context.mesh(row).region_of(at));
            let leads = || {
                let end = mesh.nearest_mesh_point(goal, None);
                end.is_none_or(|end| mesh.leads(region, mesh.region_of(end)))
            };
            if seen.insert((context.agents.traits(row).mesh, region, Square::at(goal.xy())))
                && !leads()
            {
                cut_off.push((mesh, region, goal));
            }
        }
        let turn = (self.state.step_count / STEPS_PER_SURVEY).checked_rem(cut_off.len() as u64);
        turn.map_or(Vec::new(), |turn| {
            let (mesh, region, goal) = cut_off[turn as usize];
            mesh.squares_that_may_join(region, goal)
        })
    }

    /// The goal of an agent's own `go` order, or of its group's.
    fn goal_of(&self, row: usize) -> Option<Point> {
        let of_group = || {
            let (task, own) = (&self.goals.tasks[row], self.state.agents.group[row]);
            let group = self.state.groups.get(task.formation(own).unwrap_or(own)).ok()?;
            let Verb::Go(go) = &group.order.as_ref()?.order.verb else { return None };
            go.to.filter(|_| task.is_with_group() || group.is_squad)
        };
        self.goals.progress(self.state.context(0.0), row).goal.or_else(of_group)
    }
}

fn urgent_area(point: DVec2, traits: &Traits) -> Bounds {
    let reach = traits.radius + URGENT_MARGIN_METRES + URGENT_SECONDS * traits.max_speed;
    Bounds::of([point]).grown(reach.min(SURROUNDINGS_METRES))
}

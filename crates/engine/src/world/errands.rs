//! Orders to those who each find their own way.

use std::sync::Arc;

use muster_geom::{Area, DVec2, Random, plane};
use muster_nav::internal::SharedSearch;

use super::World;
use crate::crowd::{Rounds, Track, Tread, gathering};
use crate::routing::end_of_way;
use crate::task::{Errand, Task, Trip};
use crate::{Go, Patrol, Point};

/// Keeps these draws apart from an agent's others.
const LANE: u64 = 5;
/// A crowd on a curve is this share as wide as the disc that it would fill.
const ON_A_CURVE: f64 = 0.6;
/// Those who wander as a whole go round this many points.
const WANDERINGS: usize = 48;

impl World {
    /// `issued` is the order's number, and `company` how many share it beside these.
    pub(super) fn go(&mut self, rows: &[usize], go: &Go, issued: u64, company: usize) {
        if let Some(goals) = go.nearest.as_ref().filter(|_| go.to.is_none()) {
            let starts = rows
                .iter()
                .map(|&row| (row, go.via.last().copied().unwrap_or(self.agents.spot(row))));
            let choices = self.nearest_goals(starts, goals, go.leave);
            for (index, &goal) in goals.iter().enumerate() {
                let rows: Vec<usize> =
                    rows.iter().zip(&choices).filter(|it| *it.1 == index).map(|it| *it.0).collect();
                self.go(&rows, &Go { to: Some(goal), ..go.clone() }, issued, company / goals.len());
            }
            return;
        }
        let traits = rows.iter().map(|&row| self.agents.traits[row]);
        let Some(widest) = traits.max_by(|a, b| a.radius.total_cmp(&b.radius)) else { return };
        let count = rows.len().max(company);
        let throng = gathering::radius_of(count as f64, widest.radius);
        let usual_width = if count > 1 { 2.0 * ON_A_CURVE * throng } else { 0.0 };
        let mut errand = Errand {
            via: go.via.clone(),
            width: go.along.as_ref().map(|_| go.width.unwrap_or(usual_width)),
            other_goals: go.nearest.clone().unwrap_or_default(),
            facing: go.facing,
            leave: go.leave,
            is_common: go.to.is_some() && count > 1,
            throng,
            centre: DVec2::ZERO,
            issued,
        };
        let mesh = self.terrain.current(widest.mesh);
        let gathers_at = go.to.filter(|_| rows.len() > 1 && company == 0 && go.leave.is_none());
        let mut spots = Vec::new();
        if let Some(centre) = gathers_at.and_then(|goal| mesh.nearest_mesh_point(goal, None)) {
            let middle = plane::mean(rows.iter().map(|&row| self.agents.point(row)));
            let start = |&row: &usize| match errand.via.last() {
                Some(last) => Point::on(self.agents.point(row) - middle + last.xy(), last.z()),
                None => self.agents.spot(row),
            };
            let starts: Vec<Point> = rows.iter().map(start).collect();
            (spots, errand.centre) =
                (gathering::spots(mesh, centre, &starts, widest.radius), centre.point);
        }
        let lanes = self.lanes(rows, &errand, company);
        let (errand, goals) =
            (Arc::new(errand), go.each.iter().flatten().chain(go.to.iter().cycle()));
        for (member, (&row, goal)) in rows.iter().zip(goals).enumerate() {
            let mut trip = Trip::new(&errand, *goal, spots.get(member).copied().flatten());
            if let Some(&lane) = lanes.get(member) {
                trip.own_mut().lane = lane;
            }
            self.agents.assign(row, Task::Go(trip));
        }
    }

    /// How far to the left of a curve each keeps. They take the order in which they stand.
    fn lanes(&self, rows: &[usize], errand: &Errand, company: usize) -> Vec<f32> {
        let (Some(width), Some(left)) = (errand.width, errand.left_at(0)) else {
            return Vec::new();
        };
        let draw = |&row: &usize| {
            (width * (Random::keyed(&[self.agents.lot[row], LANE]).unit() - 0.5)) as f32
        };
        let mut lanes: Vec<f32> = rows.iter().map(draw).collect();
        if company == 0 {
            let mut members: Vec<usize> = (0..rows.len()).collect();
            let leftward = |member: usize| self.agents.point(rows[member]).dot(left);
            members.sort_by(|&a, &b| leftward(a).total_cmp(&leftward(b)));
            for (rank, member) in members.into_iter().enumerate() {
                lanes[member] = (width * ((rank as f64 + 0.5) / rows.len() as f64 - 0.5)) as f32;
            }
        }
        lanes
    }

    /// For each row, from the point given with it, the index of the goal to which the way is shortest.
    /// If no way leads to any, it is the nearest in a straight line, as it is for a flyer.
    pub(super) fn nearest_goals(
        &self,
        starts: impl Iterator<Item = (usize, Point)> + Clone,
        goals: &[Point],
        leave: Option<f64>,
    ) -> Vec<usize> {
        let mut best = vec![((true, f64::INFINITY), 0); starts.clone().count()];
        for (index, &goal) in goals.iter().enumerate() {
            let mut searches = Vec::new();
            for ((row, start), best) in starts.clone().zip(&mut best) {
                let (traits, straight) = (&self.agents.traits[row], start.xy().distance(goal.xy()));
                let mesh = self.terrain.current(traits.mesh);
                let place = mesh.nearest_mesh_point(start, None).filter(|_| !traits.flies());
                let cost = place.and_then(|place| {
                    let key = (traits.mesh, mesh.region_of(place));
                    if !searches.iter().any(|(known, _)| *known == key) {
                        let (end, shortfall) = end_of_way(mesh, place, goal);
                        let leads_there =
                            shortfall <= leave.unwrap_or(0.0).max(1.25 * traits.radius);
                        searches.push((
                            key,
                            leads_there.then(|| SharedSearch::new(mesh, end, place.point, None)),
                        ));
                    }
                    let search =
                        searches.iter_mut().find(|(known, _)| *known == key)?.1.as_mut()?;
                    Some(
                        search
                            .path(mesh, place, if best.0.0 { f64::INFINITY } else { best.0.1 })?
                            .0,
                    )
                });
                let rank = (cost.is_none(), cost.unwrap_or(straight));
                *best = if rank < best.0 { (rank, index) } else { *best };
            }
        }
        best.into_iter().map(|(_, index)| index).collect()
    }

    /// A pattern of random points in the area, for those who wander as a whole or in the air. It
    /// keeps `margin` from the edge if there is room for that.
    pub(super) fn wanderings(&self, area: &Area, row: usize, margin: f64) -> Patrol {
        let (ring, traits) = (area.ring(), &self.agents.traits[row]);
        let (mesh, mut random) =
            (self.terrain.current(traits.mesh), Random::keyed(&[self.agents.lot[row], self.steps]));
        let draws = std::iter::repeat_with(|| Point::on(random.inside(area.bounds()), area.z()));
        let is_open = |&point: &Point| {
            plane::encloses(&ring, point.xy()) && (traits.flies() || mesh.contains(point))
        };
        let mut points: Vec<Point> =
            draws.take(200 * WANDERINGS).filter(is_open).take(8 * WANDERINGS).collect();
        let deepest =
            points.iter().map(|point| plane::depth(&ring, point.xy())).fold(0.0, f64::max);
        points.retain(|point| plane::depth(&ring, point.xy()) >= margin.min(0.6 * deepest));
        points.truncate(WANDERINGS);
        if points.len() < 2 {
            points = ring.into_iter().map(Point::from).collect();
        }
        Patrol::through(points)
    }

    /// A formation gets here only on tiles, where its members keep their places about the pattern.
    pub(super) fn patrol(&mut self, rows: &[usize], patrol: &Patrol, group: Option<usize>) {
        let is_in_step = group.is_some_and(|group| self.groups.all[group].formation.is_some());
        let (stops, centre): (Arc<[Point]>, _) = (
            patrol.points.as_slice().into(),
            plane::mean(rows.iter().map(|&row| self.agents.point(row))),
        );
        let is_shared = rows.len() > 1 && !patrol.normalised && !is_in_step;
        for &row in rows {
            let point = self.agents.point(row);
            let (start, offset) =
                if is_in_step { (centre, point - centre) } else { (point, DVec2::ZERO) };
            let shift = patrol.shift_for(start);
            let throng = is_shared
                .then(|| gathering::radius_of(rows.len() as f64, self.agents.traits[row].radius));
            let rounds =
                Rounds { stops: Arc::clone(&stops), shift: shift + offset, throng, leg: 0 };
            self.agents.assign(row, Task::Patrol(Box::new(rounds)));
            if patrol.tiles {
                let tread = Tread::on(self.terrain.ground(), stops[0].xy() + shift);
                self.agents
                    .tread
                    .set(row, Some(if is_in_step { tread.in_step(offset) } else { tread }));
            }
        }
    }

    pub(super) fn track(&mut self, rows: &[usize], keys: &[[f64; 3]]) {
        let centre = plane::mean(rows.iter().map(|&row| self.agents.point(row)));
        let is_ahead = keys.first().is_some_and(|first| first[0] > self.time);
        let here = is_ahead.then_some([self.time, centre.x, centre.y]);
        let keys: Arc<[[f64; 3]]> = here.into_iter().chain(keys.iter().copied()).collect();
        for &row in rows {
            let offset = self.agents.point(row) - centre;
            self.agents
                .assign(row, Task::Track(Box::new(Track { keys: Arc::clone(&keys), offset })));
        }
    }
}

//! The speed for a `go` with a `duration`. Those who walk alone, and formations, also adjust their pace
//! on the way.

use muster_geom::Point;
use muster_nav::Method;

use super::World;
use crate::spec::{Go, Kind};
use crate::state::{Context, State};
use crate::types::{Event, EventKind};

/// A formation plans for this much more speed than its route needs, since wheels slow it down.
const FORMATION_RESERVE: f64 = 1.35;

impl World {
    /// Call this once the agents have started the order. `whole` is the index of the group that has
    /// taken it as one body, if one has.
    pub(super) fn pace_for_duration(&mut self, rows: &[usize], whole: Option<usize>, go: &Go) {
        let (context, Some(seconds)) = (self.state.context(0.0), go.duration) else { return };
        let Some((row, length)) = longest_way(context, rows, whole.is_some(), go) else { return };
        let traits = whole.map_or(*context.agents.traits(row), |it| context.groups.all[it].traits);
        let needed = length / traits.max_speed + traits.max_speed / traits.acceleration;
        let late = Event { seconds: Some(needed), ..context.agents.event(row, EventKind::Late) };
        self.state.events_due.extend((needed > seconds && length > traits.radius).then_some(late));
        let Some(index) = whole else { return };
        let speed = match self.state.groups.all[index].kind {
            Kind::Formation => (FORMATION_RESERVE * length / seconds).max(traits.speed),
            _ => (length / seconds).max(traits.speed / 100.0),
        };
        for &row in rows {
            let (mut own, agents) = (self.state.agents.traits[row], &mut self.state.agents);
            let speeds =
                own.replace_speeds([speed.min(own.max_speed), own.max_speed, own.acceleration]);
            if agents.own_speeds.get(row).is_none() {
                agents.own_speeds.set(row, Some(Box::new(speeds)));
            }
            self.set_traits(row, own);
        }
        let State { groups, agents, .. } = &mut self.state;
        groups.all[index].update_traits(agents);
    }
}

/// The row of the agent that has the farthest to go, or of any if they go as one, and that way's length.
fn longest_way(
    context: Context<'_>,
    rows: &[usize],
    is_as_one: bool,
    go: &Go,
) -> Option<(usize, f64)> {
    let (agents, go) = (context.agents, go.clone().unrolled());
    let start_of = |row: usize| match is_as_one {
        true => Point::on(agents.mean_point(rows), agents.feet(row).z()),
        false => agents.feet(row),
    };
    let stops_of = |(member, &row): (usize, &usize)| {
        let (start, each) = (start_of(row), go.each.as_ref().and_then(|it| it.get(member)));
        let distance = |goal: &&Point| goal.xy().distance(start.xy()).to_bits();
        let goal = go.to.as_ref().or(each).or(go.nearest.iter().flatten().min_by_key(distance))?;
        let first = go.via.first().unwrap_or(goal);
        Some((distance(&first), row, start, *goal))
    };
    let each = rows.iter().take(if is_as_one { 1 } else { rows.len() }).enumerate();
    let (_, row, start, goal) = each.filter_map(stops_of).max_by_key(|it| it.0)?;
    let stops: Vec<Point> = [start].into_iter().chain(go.via).chain([goal]).collect();
    let leg = |ends: &[Point]| {
        let walks = !agents.traits(row).flies();
        let route = walks.then(|| context.mesh(row).route(ends[0], ends[1], Method::Shortest));
        route.flatten().map_or(ends[0].xy().distance(ends[1].xy()), |route| route.length())
    };
    Some((row, (stops.windows(2).map(leg).sum::<f64>() - go.leave.unwrap_or(0.0)).max(0.0)))
}

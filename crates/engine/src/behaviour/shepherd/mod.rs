//! Shepherds, after Strömbom and others (2014): they fetch the farthest strays, and otherwise drive
//! the herd from behind, along its path to the pen.

mod posts;

use muster_geom::{DVec2, plane};
use serde::{Deserialize, Serialize};

use self::posts::DrivenAnimals;
use crate::behaviour::interface::Behaviour;
use crate::goal::{
    Centroid, GroupGoal, HerdingBias, REJOINED_HERD_RADII, STRAY_HERD_RADII, Steering, SwarmStep,
};
use crate::spec::Kind;
use crate::state::{AgentView, ColumnStorage, Context, DesiredMotion, GroupState, Sparse};
use crate::types::AgentId;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ShepherdBehaviour {
    /// By shepherd's row, the stray that the shepherd is fetching.
    strays: Sparse<AgentId>,
}

impl Behaviour for ShepherdBehaviour {
    /// Steers the shepherds that drive this group.
    fn steer_group(
        &mut self,
        steering: &mut Steering<'_>,
        group: &GroupState,
        goal: &mut GroupGoal,
    ) {
        let GroupGoal::Swarm(swarm) = goal else { return };
        let herd = &swarm.step;
        let Some(centroid) = herd.centroid.filter(|_| !herd.biases.is_empty()) else { return };
        let (agents, fear, mut drivers) =
            (steering.agents, group.settings.fear_or_default(), Vec::new());
        for &row in &herd.shepherds {
            let stray = self.choose_stray(steering, row, herd);
            if herd.is_penned {
                let facing = plane::angle_of(centroid.point.xy() - agents.point(row)).to_degrees();
                steering.desire(row, DesiredMotion::STAND.facing(Some(facing)).idle_if(true));
            } else if let Some(member) = stray {
                let animal = [(herd.rows[member], herd.biases[member].direction)];
                DrivenAnimals::of(steering, &animal).steer_to_post(steering, row, fear, 0.0);
            } else {
                drivers.push(row);
            }
        }
        if !drivers.is_empty() {
            let animals: Vec<_> = to_be_driven(agents, herd, centroid).collect();
            DrivenAnimals::of(steering, &animals).drive(steering, &mut drivers, fear);
        }
    }

    fn restart(&mut self, row: usize, _: Option<Kind>) {
        self.strays.take(row);
    }

    fn remove_rows(&mut self, sorted_rows: &[usize]) {
        self.strays.remove_rows(sorted_rows);
    }

    fn is_sound(&self, context: Context<'_>) -> bool {
        self.strays.has_rows(context.agents.len())
    }
}

impl ShepherdBehaviour {
    /// The index in the herd of the stray that a shepherd fetches: its present stray, or else the
    /// most urgent one that no other shepherd is fetching.
    fn choose_stray(
        &mut self,
        context: &Context<'_>,
        row: usize,
        herd: &SwarmStep,
    ) -> Option<usize> {
        let (agents, SwarmStep { rows, biases, shepherds, .. }) = (context.agents, herd);
        let strays_beyond = |member: usize, radii: f64| {
            biases[member].needs_driving && biases[member].stray_radii > radii
        };
        let own =
            self.strays.take(row).and_then(|id| rows.binary_search(&agents.row_of(*id).ok()?).ok());
        let mut chosen = own.filter(|&member| strays_beyond(member, REJOINED_HERD_RADII));
        if chosen.is_none() && context.is_review_step(row) {
            let stray_of = |&shepherd: &usize| agents.row_of(*self.strays.get(shepherd)?).ok();
            let fetched: Vec<DVec2> =
                shepherds.iter().filter_map(stray_of).map(|stray| agents.point(stray)).collect();
            let urgency = |member: usize| {
                let point = agents.point(rows[member]);
                let to_fetched =
                    fetched.iter().map(|other| other.distance(point)).fold(f64::INFINITY, f64::min);
                let scaled = |metres: f64| metres / (40.0 * agents.traits(rows[member]).radius);
                biases[member].stray_radii + scaled(to_fetched).min(2.0)
                    - 0.5 * scaled(point.distance(agents.point(row)))
            };
            let is_free = |&member: &usize| {
                strays_beyond(member, STRAY_HERD_RADII)
                    && !fetched.contains(&agents.point(rows[member]))
            };
            chosen =
                (0..rows.len()).filter(is_free).max_by(|&a, &b| urgency(a).total_cmp(&urgency(b)));
        }
        self.strays.set(row, chosen.map(|member| Box::new(agents.id(rows[member]))));
        chosen
    }
}

/// The row and the direction of each animal that the shepherds without a stray have to drive.
fn to_be_driven(
    agents: AgentView<'_>,
    herd: &SwarmStep,
    centroid: Centroid,
) -> impl Iterator<Item = (usize, DVec2)> {
    let outside =
        herd.rows.iter().copied().zip(&herd.biases).filter(|(_, bias)| bias.needs_driving);
    let has_main_body = outside.clone().any(|(_, bias)| bias.stray_radii == 0.0);
    let main_body = outside.filter(move |(_, bias)| !has_main_body || bias.stray_radii == 0.0);
    // Once most animals are in the pen, the rest may be strung out round the fence, and only the
    // last ones need driving.
    let last = main_body.clone().max_by(|a, b| a.1.distance_left.total_cmp(&b.1.distance_left));
    let tail = last.filter(|(_, bias)| bias.is_centroid_in_pen).map(|(row, _)| agents.point(row));
    let is_at_tail = move |&(row, _): &(usize, &HerdingBias)| {
        tail.is_none_or(|tail| tail.distance(agents.point(row)) < 0.5 * centroid.radius)
    };
    main_body.filter(is_at_tail).map(|(row, bias)| (row, bias.direction))
}

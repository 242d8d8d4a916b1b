//! Formations, after Huang, Duan, Lei and Liang's Voronoi method.
//!
//! A formation is a frame that carries the slots along a planned trajectory. Members follow their
//! slots, held together by springs on their Delaunay triangulation, bent round obstacles by a
//! field, and brought back into shape by Lloyd's iteration on their Voronoi cells.

mod assignment;
mod centre_line;
mod frame;
mod intruders;
mod layout;
mod lloyd;
mod outline;
mod overlaps;
mod participant;
mod passing;
mod place;
mod plan_meshes;
mod planning;
mod rally;
mod shape_change;
mod slot_context;
mod springs;
mod steering;
mod stretch;
mod sweep;
mod traffic;
mod trajectory;
mod trajectory_planner;
mod tube;
mod view;
mod waits;
mod wall_field;

use std::collections::BTreeMap;

use muster_geom::{DVec2, Point, plane};
use serde::{Deserialize, Serialize};

pub(crate) use self::centre_line::PassingLine;
use self::frame::Formation;
pub(crate) use self::frame::FormationStatus;
pub use self::view::FormationView;
use crate::behaviour::interface::{Behaviour, Change, Planning};
use crate::goal::{FormationGoal, Goals, GroupGoal, Steering};
use crate::path::RouteBuilder;
use crate::spec::{Group, Kind};
use crate::state::{AgentView, Context, GroupState, Pose};
use crate::types::GroupId;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct FormationBehaviour {
    formations: BTreeMap<GroupId, Formation>,
    #[serde(skip)]
    traffic: traffic::Traffic,
}

impl FormationBehaviour {
    pub fn get(&self, group: GroupId) -> Option<&Formation> {
        self.formations.get(&group)
    }

    pub fn get_mut(&mut self, group: GroupId) -> Option<&mut Formation> {
        self.formations.get_mut(&group)
    }
}

impl Behaviour for FormationBehaviour {
    fn plan(&mut self, planning: &mut Planning<'_>) {
        if !self.formations.is_empty() {
            planning::plan(&mut self.formations, &mut self.traffic, planning);
        }
    }

    fn steer_group(
        &mut self,
        steering: &mut Steering<'_>,
        group: &GroupState,
        goal: &mut GroupGoal,
    ) {
        if let (GroupGoal::Formation(goal), Some(formation)) = (goal, self.get_mut(group.id)) {
            formation.steer(steering, group, goal);
        }
    }

    fn notice(
        &mut self,
        agents: AgentView<'_>,
        group: &GroupState,
        goal: &mut GroupGoal,
        change: Change<'_>,
    ) {
        let GroupGoal::Formation(goal) = goal else { return };
        if let Change::Added = change {
            let at = group.spawner.as_ref().and_then(|spawner| spawner.spec.at);
            let centre = at.map_or(DVec2::ZERO, Point::xy);
            let pose = Pose { centre, heading: group.facing.to_radians() };
            self.formations.insert(group.id, Formation::new(group, 0, pose));
        }
        let Some(formation) = self.formations.get_mut(&group.id) else { return };
        let sources = |former_rows: &[usize]| -> Vec<_> {
            let source =
                |row: &usize| former_rows.binary_search(row).map_err(|_| agents.point(*row));
            group.members.iter().map(source).collect()
        };
        match change {
            Change::Added => {}
            Change::Removed => drop(self.formations.remove(&group.id)),
            Change::AddingMember(at) => {
                if group.members.is_empty() {
                    formation.halt_at(Pose { centre: at.xy(), heading: formation.heading() });
                }
                formation.add_member(at.xy(), goal);
            }
            Change::MembersLeft(removed) => {
                let former = 0..group.members.len() + removed.len();
                formation.remap_members(
                    former.filter(|it| removed.binary_search(it).is_err()).map(Ok),
                    goal,
                );
            }
            Change::MembersJoined { former_rows, pose, were_at_rest } => {
                if former_rows.is_empty() {
                    formation.halt_at(pose);
                }
                formation.remap_members(sources(former_rows).into_iter(), goal);
                formation.reassign_slots(goal);
                if were_at_rest && former_rows.is_empty() && goal.destination().is_none() {
                    formation.layout.keep_slots();
                }
            }
            Change::MembersSplitOff { former_rows } => {
                let was_at_rest = formation.is_at_rest();
                formation.remap_members(sources(former_rows).into_iter(), goal);
                formation.regroup_at(agents.mean_point(&group.members), goal);
                if was_at_rest && goal.destination().is_none() {
                    formation.layout.keep_slots();
                }
            }
            Change::Ordered => formation.take_order(agents.mean_point(&group.members), goal),
            Change::Dismissed => formation.dismiss(goal),
            Change::Reshaped(form) => formation.reshape(form, goal),
            Change::SettingsChanged => formation.apply_settings(&group.settings, goal),
            Change::RolesChanged => formation.reassign_slots(goal),
            Change::GroundEdited(edits) => formation.notice_edits(edits, goal),
        }
    }

    fn place_members(
        &mut self,
        context: Context<'_>,
        group: &GroupState,
        goal: &mut GroupGoal,
        spec: &Group,
        starts: &mut Vec<Point>,
    ) {
        let (GroupGoal::Formation(goal), Some(formation)) = (goal, self.get_mut(group.id)) else {
            return;
        };
        **goal = FormationGoal::default();
        let centre =
            spec.at.map_or_else(|| plane::mean(starts.iter().map(|at| at.xy())), Point::xy);
        *formation =
            Formation::new(group, spec.size(), Pose { centre, heading: spec.facing.to_radians() });
        if starts.is_empty() {
            let (mesh, z) =
                (context.terrain.current(group.traits.mesh), spec.at.and_then(Point::z));
            *starts = formation.fitted_slot_points(context.agents, mesh, z);
        }
        // Agents may have joined the group before its own members spawned.
        if !group.members.is_empty() {
            let earlier = group.members.iter().map(|&row| Err(context.agents.point(row)));
            formation.remap_members(earlier.chain((0..starts.len()).map(Ok)), goal);
        }
    }

    fn extend_route(
        &self,
        context: Context<'_>,
        goals: &Goals,
        row: usize,
        route: &mut RouteBuilder<'_>,
    ) {
        let Some(id) = goals.tasks[row].formation(context.agents.group(row)) else { return };
        let destination =
            goals.formation_of(context.agents, row).and_then(FormationGoal::destination);
        let member = context.groups.get(id).ok().and_then(|it| it.members.binary_search(&row).ok());
        if let (Some(formation), Some(destination), Some(member)) =
            (self.get(id), destination, member)
        {
            formation.path_of_slot(member).for_each(|point| route.add_point(point));
            if formation.trajectory.as_ref().is_some_and(|it| it.is_partial) {
                let unplanned = destination.stops.iter().skip(formation.stop_times.len());
                unplanned.for_each(|&stop| route.add_stop(stop));
            }
        }
    }

    fn is_sound(&self, context: Context<'_>) -> bool {
        let groups = context.groups.all.iter().filter(|group| group.kind == Kind::Formation);
        groups.clone().map(|group| &group.id).eq(self.formations.keys())
            && groups.zip(self.formations.values()).all(|(group, it)| it.is_sound(group))
    }
}

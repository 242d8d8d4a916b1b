//! Reads a snapshot of version 1, which held the live state of release 0.1, as a core.
//!
//! These types name only the fields that the core needs; the reader skips the rest. Version 1 threw an
//! order away once it had started, so orders are pieced together from the tasks.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use muster_geom::{Area, DVec2, DVec3, Point, dvec2};
use muster_nav::internal::{StoredFixtures, StoredGround};
use muster_nav::{Link, LinkId, Obstacle, ObstacleId, Zone, ZoneId};
use serde::Deserialize;

use super::core::{
    AgentColumns, AgentExtras, AgentStatus, Core, Duty, StoredBody, StoredCrossing,
    StoredFormation, StoredGroup, StoredPassingLine, StoredSpawner, StoredTiles, priority_of,
    slope_of,
};
use super::orders::{StoredOrder, StoredProgress, StoredTarget, StoredVerb};
use super::soundness::unreadable;
use crate::spec::{Go, Group, Kind, Part, Patrol, Settings, Shape};
use crate::types::{AgentId, Event, Gait, GroupId, SnapshotError};

/// Declares records that are only read.
macro_rules! records {
    ($($name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Deserialize)]
        struct $name { $($(#[$attribute])* $field: $type),* }
    )*};
}

#[derive(Deserialize)]
pub(super) struct SnapshotV1<'a> {
    #[serde(borrow)]
    ground: StoredGround<'a>,
    state: StateV1,
}

records! {
    StateV1 {
        terrain: TerrainV1, crossings: Vec<CrossingV1>, agents: AgentsV1, groups: GroupsV1,
        events: Vec<Event>, time: f64, steps: u64, orders: u64, seed: u64,
    }
    TerrainV1 {
        obstacles: BTreeMap<ObstacleId, Obstacle>, zones: BTreeMap<ZoneId, Zone>,
        links: BTreeMap<LinkId, Link>, next_number: u64, meshes: Vec<MeshV1>,
    }
    MeshV1 { body: BodyV1 }
    BodyV1 { climb: f64, slope: f64 }
    CrossingV1 { agent: AgentId, link: LinkId, from: DVec3, to: DVec3, share: f64 }
    AgentsV1 {
        id: Vec<AgentId>, group: Vec<GroupId>, lot: Vec<u64>, position: Vec<[f64; 3]>,
        velocity: Vec<[f64; 3]>, heading: Vec<f64>, pitch: Vec<f64>, roll: Vec<f64>, gait: Vec<Gait>,
        phase: Vec<f64>, traits: TraitsColumnV1, task: Vec<TaskV1>, tread: Vec<Option<StoredTiles>>,
        own_pace: Vec<Option<[f64; 3]>>, role: Vec<Option<Part>>, way: Vec<WayV1>, next_id: u64,
    }
    WayV1 { plan: Option<WayPlanV1> }
    WayPlanV1 { barrier: Option<[DVec2; 2]> }
    TraitsColumnV1 { entries: Vec<TraitsV1>, of_row: Vec<u32> }
    TraitsV1 {
        radius: f64, height: f64, speed: f64, max_speed: f64, acceleration: f64, turn_rate: f64,
        give: f32, steepest: f32, keeps_to_tiles: bool, mesh: usize,
    }

    TripV1 {
        #[serde(with = "muster_store::shared")] errand: Arc<ErrandV1>,
        goal: Point, own: Option<OwnPointsV1>, leg: usize, has_arrived: bool, is_blocked: bool,
    }

    OwnPointsV1 { spot: Option<Point>, lane: f64 }
    PursuitV1 { quarry: StoredTarget, distance: f64 }
    RoundsV1 {
        #[serde(with = "muster_store::shared")] stops: Arc<[Point]>,
        shift: DVec2, throng: Option<f64>, leg: usize,
    }
    StrollV1 { #[serde(with = "muster_store::shared")] ring: Arc<[DVec2]>, z: Option<f64> }
    TrackV1 { #[serde(with = "muster_store::shared")] keys: Arc<[[f64; 3]]>, offset: DVec2 }
    MemberV1 { progress: ProgressV1, mission: Option<MissionV1>, alarm: Option<AlarmV1> }
    ProgressV1 { is_done: bool, is_blocked: bool, is_penned: bool }
    AlarmV1 { level: f64 }
    ShepherdV1 { herd: GroupId, is_done: bool, is_blocked: bool }

    GroupsV1 { all: Vec<GroupV1>, next_id: u32 }
    GroupV1 {
        id: GroupId, kind: Kind, settings: Settings, facing: f64, formation: Option<FormationV1>,
        band: Option<BandV1>, entrance: Option<EntranceV1>, first_lot: u64, next_lot: u64,
    }
    EntranceV1 { group: Group, start: f64, entered: usize, order: Option<(OrderV1, u64)> }
    OrderV1 { #[serde(flatten)] verb: StoredVerb, speed: Option<f64> }
    BandV1 { mission: MissionV1, leader: Option<AgentId>, pen: Option<PenV1> }
    MissionV1 { plan: PlanV1, leg: usize }
    PenV1 { ring: Vec<DVec2>, middle: Point }
    FormationV1 {
        ranks: RanksV1, stance: StanceV1, destination: Option<DestinationV1>, circuit: Option<CircuitV1>,
        march: Option<MarchV1>, fences: Vec<(GroupId, FenceV1)>, needs_plan: bool,
        pace: f64, roll_call: RollCallV1, is_blocked: bool, is_formed: bool, is_dismissed: bool,
    }
    MarchV1 { stances: Vec<StanceV1> }
    FenceV1 { middle: DVec2, beyond: DVec2, half_length: f64, room: f64 }
    RanksV1 { shape: Shape, change: Option<ChangeV1> }
    ChangeV1 { clock: f64, duration: f64 }
    StanceV1 { pose: PoseV1, flow: f64 }
    PoseV1 { centre: DVec2, heading: f64 }
    DestinationV1 { stops: Vec<Point>, facing: Option<f64>, leave: Option<f64> }
    CircuitV1 { points: Vec<Point>, next: usize }
    RollCallV1 { missing: Vec<StragglerV1>, goal: Point }
    StragglerV1 { id: AgentId, is_blocked: bool }
}

/// It is never written, but `muster_store::shared` asks for both traits.
#[derive(Deserialize, serde::Serialize)]
struct ErrandV1 {
    issued: u64,
    via: Vec<Point>,
    width: Option<f64>,
    other_goals: Vec<Point>,
    facing: Option<f64>,
    leave: Option<f64>,
    is_common: bool,
}

#[derive(Deserialize)]
enum TaskV1 {
    Stand,
    Ranks,
    Go(TripV1),
    Steer(DVec2),
    Follow(PursuitV1),
    Patrol(RoundsV1),
    Wander(StrollV1),
    #[serde(rename = "Flock", alias = "Herd")]
    Member(MemberV1),
    Drive(ShepherdV1),
    Track(TrackV1),
}

#[derive(Deserialize)]
enum PlanV1 {
    Roam,
    Halt(Point),
    Go { stops: Vec<Point>, leave: Option<f64> },
    Patrol(Vec<Point>),
    Pursue(StoredTarget, f64),
    Track(Vec<[f64; 3]>),
    Steer(DVec2),
}

/// The orders that have been pieced together so far.
struct OrdersV1 {
    all: Vec<StoredOrder>,
    /// By the address of what an order's tasks share, its index.
    shared: BTreeMap<*const (), u32>,
    /// Stands in for the numbers that version 1 did not keep.
    last_number: u64,
}

impl OrdersV1 {
    fn add(&mut self, verb: StoredVerb, number: u64, group: Option<GroupId>) -> u32 {
        self.all.push(StoredOrder { verb, cue: None, tactics: None, speed: None, number, group });
        self.all.len() as u32 - 1
    }

    fn add_own(&mut self, verb: StoredVerb) -> Duty {
        Duty::Own(self.add(verb, self.last_number, None))
    }

    fn add_shared<T: ?Sized>(
        &mut self,
        key: &Arc<T>,
        number: u64,
        verb: impl FnOnce() -> StoredVerb,
    ) -> Duty {
        let key = Arc::as_ptr(key).cast();
        let index =
            self.shared.get(&key).copied().unwrap_or_else(|| self.add(verb(), number, None));
        self.shared.insert(key, index);
        Duty::Own(index)
    }
}

impl<'a> SnapshotV1<'a> {
    pub fn into_core(self) -> Result<(StoredGround<'a>, Core<'a>), SnapshotError> {
        let state = self.state;
        let mut orders =
            OrdersV1 { all: Vec::new(), shared: BTreeMap::new(), last_number: state.orders };
        let statuses = (0..state.agents.id.len()).map(|row| state.status(row, &mut orders));
        let statuses = statuses.collect::<Option<_>>().ok_or_else(|| unreadable("columns"))?;
        let StateV1 { terrain, agents, groups, .. } = state;
        let bodies = agents.traits.entries.iter().map(|traits| traits.body(&terrain.meshes));
        let bodies = bodies.collect::<Option<_>>().ok_or_else(|| unreadable("agents"))?;
        let core = Core {
            fixtures: StoredFixtures {
                obstacles: Cow::Owned(terrain.obstacles),
                zones: Cow::Owned(terrain.zones),
                links: Cow::Owned(terrain.links),
                next_number: terrain.next_number,
            },
            time: state.time,
            step_count: state.steps,
            order_count: state.orders,
            seed: state.seed,
            next_agent_id: agents.next_id,
            path_budget: None,
            queue: Vec::new(),
            action_names: Vec::new(),
            cues: Default::default(),
            next_group_id: groups.next_id,
            groups: groups.all.into_iter().map(|group| group.into_stored(&mut orders)).collect(),
            agents: AgentColumns {
                id: agents.id.into(),
                group: agents.group.into(),
                seed: agents.lot.into(),
                position: agents.position.into(),
                velocity: agents.velocity.into(),
                heading: agents.heading.into(),
                pitch: agents.pitch.into(),
                roll: agents.roll.into(),
                gait: agents.gait.into(),
                phase: agents.phase.into(),
                tag: Default::default(),
            },
            statuses,
            bodies,
            orders: orders.all,
            events: state.events.into(),
        };
        Ok((self.ground, core))
    }
}

impl TraitsV1 {
    fn body(&self, meshes: &[MeshV1]) -> Option<StoredBody> {
        let (walker, flies) = (&meshes.get(self.mesh)?.body, self.steepest > 0.0);
        Some(StoredBody {
            radius: self.radius,
            height: self.height,
            climb: walker.climb,
            slope: if flies { slope_of(self.steepest) } else { walker.slope },
            speed: self.speed,
            max_speed: self.max_speed,
            acceleration: self.acceleration,
            turn_rate: self.turn_rate,
            priority: priority_of(self.give),
            flies,
            tiles: self.keeps_to_tiles,
            hull: None,
        })
    }
}

impl StateV1 {
    fn group(&self, id: GroupId) -> Option<&GroupV1> {
        self.groups.all.get(self.groups.all.binary_search_by_key(&id, |group| group.id).ok()?)
    }

    /// None if a column is too short.
    fn status(&self, row: usize, orders: &mut OrdersV1) -> Option<AgentStatus> {
        let (agents, task) = (&self.agents, self.agents.task.get(row)?);
        let tiles = agents.tread.get(row).copied().flatten();
        let (duty, progress) = self.duty(row, task, tiles.is_some(), orders)?;
        let crossing = self.crossings.iter().find(|crossing| crossing.agent == agents.id[row]);
        let extras =
            AgentExtras {
                own_speeds: agents.own_pace.get(row).copied().flatten(),
                role: *agents.role.get(row)?,
                alarm: if let TaskV1::Member(MemberV1 { alarm: Some(it), .. }) = task {
                    it.level
                } else {
                    0.0
                },
                tiles,
                crossing: crossing.map(|&CrossingV1 { link, from, to, share, .. }| {
                    StoredCrossing { link, from, to, share }
                }),
                jam: agents.way.get(row)?.plan.as_ref().and_then(|plan| plan.barrier),
                ..AgentExtras::default()
            };
        let body = *agents.traits.of_row.get(row)?;
        Some(AgentStatus { body, duty, progress: Some(progress), extras: extras.unless_empty() })
    }

    fn duty(
        &self,
        row: usize,
        task: &TaskV1,
        tiles: bool,
        orders: &mut OrdersV1,
    ) -> Option<(Duty, StoredProgress)> {
        let (start, last_number) = (StoredProgress::default(), orders.last_number);
        Some(match task {
            TaskV1::Stand => (Duty::Stand, start),
            TaskV1::Ranks => {
                let missing = &self
                    .group(*self.agents.group.get(row)?)?
                    .formation
                    .as_ref()?
                    .roll_call
                    .missing;
                let own = missing.iter().find(|straggler| straggler.id == self.agents.id[row]);
                let (is_done, is_blocked) = (own.is_none(), own.is_some_and(|own| own.is_blocked));
                (Duty::WithGroup, StoredProgress { is_done, is_blocked, ..start })
            }
            TaskV1::Go(trip) => (
                orders.add_shared(&trip.errand, trip.errand.issued, || trip.verb()),
                trip.progress(),
            ),
            TaskV1::Steer(velocity) => {
                (orders.add_own(StoredVerb::Steer(velocity.to_array())), start)
            }
            TaskV1::Follow(it) => {
                (orders.add_own(StoredVerb::Follow(it.quarry, it.distance)), start)
            }
            TaskV1::Patrol(RoundsV1 { stops, shift, throng, leg }) => {
                let normalised = throng.is_none();
                let verb =
                    || StoredVerb::Patrol(Patrol { points: stops.to_vec(), tiles, normalised });
                let progress =
                    StoredProgress { leg: *leg, leg_count: stops.len(), offset: *shift, ..start };
                (orders.add_shared(stops, last_number, verb), progress)
            }
            TaskV1::Wander(StrollV1 { ring, z }) => {
                (orders.add_shared(ring, last_number, || StoredVerb::Wander(area(ring, *z))), start)
            }
            TaskV1::Track(TrackV1 { keys, offset }) => {
                // A key before 0 is a lead-in that the engine added during a pre-roll.
                let verb = || {
                    StoredVerb::Track(keys.iter().copied().filter(|key| key[0] >= 0.0).collect())
                };
                (
                    orders.add_shared(keys, last_number, verb),
                    StoredProgress { offset: *offset, ..start },
                )
            }
            TaskV1::Member(MemberV1 { progress, mission, .. }) => {
                let own = mission.as_ref().and_then(MissionV1::order);
                let (duty, legs) = own
                    .map_or((Duty::WithGroup, start), |(verb, legs)| (orders.add_own(verb), legs));
                let ProgressV1 { is_done, is_blocked, is_penned } = *progress;
                (duty, StoredProgress { is_done, is_blocked, is_penned, ..legs })
            }
            &TaskV1::Drive(ShepherdV1 { herd, is_done, is_blocked }) => {
                let pen = self.group(herd).and_then(|group| group.band.as_ref()?.pen.as_ref());
                // A drive recalls the animals, so it has to come before any order of their own.
                let order = pen.map(|pen| {
                    orders.add(StoredVerb::Drive(herd, area(&pen.ring, pen.middle.z())), 0, None)
                });
                (
                    order.map_or(Duty::Stand, Duty::Own),
                    StoredProgress { is_done, is_blocked, ..start },
                )
            }
        })
    }
}

fn area(ring: &[DVec2], z: Option<f64>) -> Area {
    Area::polygon(ring.iter().map(|&corner| Point::on(corner, z)))
}

/// An order to pass the stops, and to end at the last.
fn go_through(stops: &[Point], leave: Option<f64>) -> Go {
    let (to, via) = stops.split_last().unzip();
    Go { to: to.copied(), via: via.unwrap_or_default().to_vec(), leave, ..Go::default() }
}

impl TripV1 {
    fn verb(&self) -> StoredVerb {
        let errand = &*self.errand;
        let go = match () {
            () if !errand.other_goals.is_empty() => Go::nearest(errand.other_goals.clone()),
            () if errand.is_common => Go::to(self.goal),
            // Each agent's progress holds its own goal.
            () => Go::each([self.goal]),
        };
        let go = Go { facing: errand.facing, leave: errand.leave, ..go };
        StoredVerb::Go(match errand.width.filter(|_| errand.via.len() >= 2) {
            Some(width) => Go { along: Some(errand.via.clone()), ..go.width(width) },
            None => go.via(errand.via.clone()),
        })
    }

    fn progress(&self) -> StoredProgress {
        StoredProgress {
            deadline: None,
            leg: self.leg,
            leg_count: self.errand.via.len() + 1,
            goal: Some(self.goal),
            spot: self.own.as_ref().and_then(|own| own.spot),
            offset: dvec2(0.0, self.own.as_ref().map_or(0.0, |own| own.lane)),
            is_done: self.has_arrived,
            is_blocked: self.is_blocked,
            is_penned: false,
        }
    }
}

impl MissionV1 {
    fn order(&self) -> Option<(StoredVerb, StoredProgress)> {
        let (verb, leg_count, goal) = match &self.plan {
            PlanV1::Roam => return None,
            &PlanV1::Halt(at) => (StoredVerb::Halt(true), 0, Some(at)),
            PlanV1::Go { stops, leave } => {
                (StoredVerb::Go(go_through(stops, *leave)), stops.len(), None)
            }
            PlanV1::Patrol(stops) => {
                (StoredVerb::Patrol(Patrol::through(stops.clone())), stops.len(), None)
            }
            &PlanV1::Pursue(target, distance) => (StoredVerb::Follow(target, distance), 0, None),
            PlanV1::Track(keys) => (StoredVerb::Track(keys.clone()), 0, None),
            PlanV1::Steer(velocity) => (StoredVerb::Steer(velocity.to_array()), 0, None),
        };
        Some((verb, StoredProgress { leg: self.leg, leg_count, goal, ..StoredProgress::default() }))
    }
}

impl FormationV1 {
    fn order(&self) -> (StoredVerb, StoredProgress) {
        let start = StoredProgress { is_blocked: self.is_blocked, ..StoredProgress::default() };
        match (&self.circuit, &self.destination) {
            (Some(CircuitV1 { points, next }), destination) => {
                let (count, ahead) =
                    (points.len().max(1), destination.as_ref().map_or(0, |it| it.stops.len()));
                let leg = (next % count + count - ahead % count) % count;
                (
                    StoredVerb::Patrol(Patrol::through(points.clone())),
                    StoredProgress { leg, leg_count: count, ..start },
                )
            }
            (None, Some(DestinationV1 { stops, facing, leave })) => {
                let facing = facing.map(f64::to_degrees);
                (StoredVerb::Go(Go { facing, ..go_through(stops, *leave) }), start)
            }
            (None, None) => (
                StoredVerb::Go(Go::to(self.roll_call.goal)),
                StoredProgress { is_done: true, ..start },
            ),
        }
    }

    fn into_stored(self) -> StoredFormation {
        let start = self.march.as_ref().and_then(|march| march.stances.first());
        let passing_line = |(other, fence): (GroupId, FenceV1)| StoredPassingLine {
            other,
            middle: fence.middle,
            normal: fence.beyond,
            half_length: fence.half_length,
            half_width: fence.room,
        };
        StoredFormation {
            shape: self.ranks.shape,
            centre: self.stance.pose.centre,
            heading: self.stance.pose.heading,
            flow: self.stance.flow,
            start: start
                .filter(|_| !self.needs_plan)
                .map(|it| (it.pose.centre, it.pose.heading, it.flow)),
            passing_lines: self.fences.into_iter().map(passing_line).collect(),
            pace: self.pace,
            change_left: self.ranks.change.map(|change| change.duration - change.clock),
            is_formed: self.is_formed,
            is_dismissed: self.is_dismissed,
        }
    }
}

impl EntranceV1 {
    fn into_stored(self, group: GroupId, orders: &mut OrdersV1) -> StoredSpawner {
        let order = self.order.map(|(OrderV1 { mut verb, speed }, number)| {
            // A curve was stored both as it was given and laid out in `via` and `to`.
            if let StoredVerb::Go(Go { along: Some(along), via, to, .. }) = &mut verb {
                let end = along.last().map(|end| end.xy());
                to.take_if(|to| Some(to.xy()) == end);
                via.clear();
            }
            orders.all.push(StoredOrder {
                verb,
                cue: None,
                tactics: None,
                speed,
                number,
                group: Some(group),
            });
            orders.all.len() as u32 - 1
        });
        StoredSpawner { group: self.group, start: self.start, entered: self.entered, order }
    }
}

impl GroupV1 {
    fn into_stored(self, orders: &mut OrdersV1) -> StoredGroup {
        let order = self
            .formation
            .as_ref()
            .map(FormationV1::order)
            .or_else(|| self.band.as_ref()?.mission.order());
        StoredGroup {
            id: self.id,
            kind: self.kind,
            is_squad: false,
            settings: self.settings,
            facing: self.facing,
            seeds: [self.first_lot, self.next_lot],
            order: order.map(|(verb, progress)| (orders.add(verb, 0, Some(self.id)), progress)),
            spawner: self.entrance.map(|entrance| entrance.into_stored(self.id, orders)),
            formation: self.formation.map(FormationV1::into_stored),
            leader: self.band.and_then(|band| band.leader),
            wary_until: None,
        }
    }
}

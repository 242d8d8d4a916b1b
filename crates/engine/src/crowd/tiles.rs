//! Walking from tile to tile: a wish becomes steps along a Bresenham line, from middle to middle.

use muster_avoid::Course;
use muster_geom::{DVec2, Point, Vec2, dvec2};
use muster_nav::Ground;
use serde::{Deserialize, Serialize};

use crate::headway::Headway;
use crate::step::Steering;
use crate::task::Task;
use crate::traits::Traits;

type Tile = [i32; 2];

const STEPS: [Tile; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
/// One who has a direction and no goal draws its line this many tiles long.
const OUTLOOK: f64 = 6.0;
/// Pushed this many tiles from the one that it is bound for, it starts afresh.
const PUSHED_OFF: f64 = 2.0;
/// To keep in step, it changes its pace by up to this share.
const KEEPING_STEP: f64 = 0.3;

/// It leaves the tiles after the time for this many, and this many seconds more, without getting half
/// a tile nearer. It takes to them again once it is this many nearer.
const PATIENCE: [f64; 2] = [3.0, 2.0];
const CLEAR: f64 = 2.0;

/// What one who walks on tiles keeps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Tread {
    /// The middle of tile (0, 0), and the tiles' width.
    origin: DVec2,
    side: f64,
    /// Its formation steps in time, so that none takes another's tile.
    is_in_step: bool,
    /// The tile that it is bound for.
    next: Option<Tile>,
    /// The two ends of its line, and how many steps of that it has begun.
    line: ([Tile; 2], i32),
    /// The length of all the steps that it has begun, in metres.
    walked: f64,
    /// Towards this end of its way, and whether it has left the tiles for lack of it.
    headway: Headway,
    end: DVec2,
    is_off: bool,
}

impl Tread {
    /// On the ground's own tiles, or else on tiles of 1 m, one of which is centred on `anchor`.
    pub fn on(ground: &Ground, anchor: DVec2) -> Box<Self> {
        let (origin, side) =
            ground.tile().map_or((anchor, 1.0), |side| (DVec2::splat(side / 2.0), side));
        Box::new(Self {
            origin,
            side,
            is_in_step: false,
            next: None,
            line: Default::default(),
            walked: 0.0,
            headway: Headway::default(),
            end: DVec2::ZERO,
            is_off: false,
        })
    }

    /// For one who always keeps to tiles.
    pub fn of(traits: &Traits, ground: &Ground) -> Option<Box<Self>> {
        traits.keeps_to_tiles.then(|| Self::on(ground, DVec2::ZERO))
    }

    /// For one who keeps this far from its formation's centre.
    pub fn in_step(self, offset: DVec2) -> Box<Self> {
        Box::new(Self { origin: self.origin + offset, is_in_step: true, ..self })
    }

    /// Whether one who is `here` is on its way to the point's tile, or stands on it.
    pub fn is_bound_for(&self, here: DVec2, point: DVec2) -> bool {
        self.next.unwrap_or(self.tile_of(here)) == self.tile_of(point)
    }

    fn tile_of(&self, point: DVec2) -> Tile {
        ((point - self.origin) / self.side + 0.5).floor().to_array().map(|index| index as i32)
    }

    fn middle(&self, [x, y]: Tile) -> DVec2 {
        self.origin + dvec2(x.into(), y.into()) * self.side
    }

    /// Whether it walks freely for now: tiles may be too coarse for a gap, or all be taken.
    fn leaves_the_tiles(&mut self, steering: &Steering<'_>, row: usize) -> bool {
        let (agents, bearing) = (&*steering.agents, steering.movers[row].course());
        if bearing.direction == Vec2::ZERO || self.is_in_step {
            return false;
        }
        if self.end.distance(agents.way[row].end()) > CLEAR * self.side {
            (self.headway, self.end) = (Headway::default(), agents.way[row].end());
        }
        let gain = self.side * if self.is_off { CLEAR } else { 0.5 };
        let has_gained = self.headway.note(bearing.distance.into(), gain, steering.dt);
        let patience = PATIENCE[0] * self.side / agents.traits[row].speed + PATIENCE[1];
        self.is_off = (self.is_off && !has_gained) || self.headway.stalled > patience;
        // In a flock or a herd, only one who has broken away has a bearing.
        self.is_off || matches!(agents.task[row], Task::Flock(_) | Task::Herd(_))
    }

    /// Replaces the wish of the agent in this row.
    fn walk(&mut self, steering: &mut Steering<'_>, row: usize) {
        let (point, wish) = (steering.agents.point(row), steering.wishes[row].velocity);
        let traits = steering.agents.traits[row];
        let held =
            self.next.filter(|&tile| self.middle(tile).distance(point) < PUSHED_OFF * self.side);
        if held.is_none() && wish == DVec2::ZERO {
            return;
        }
        let tile = *self.next.insert(held.unwrap_or(self.tile_of(point)));
        let has_goal =
            !matches!(steering.agents.task[row], Task::Flock(_) | Task::Herd(_) | Task::Steer(_));
        let way = &steering.agents.way[row];
        let goal = if has_goal && way.is_planned() {
            way.points().map(|point| self.tile_of(point)).find(|&other| other != tile)
        } else {
            Some(self.tile_of(self.middle(tile) + wish.normalize_or_zero() * OUTLOOK * self.side))
        };
        let pace = if self.is_in_step {
            traits.speed * self.keeping_step(steering, row)
        } else {
            wish.length().max(traits.speed / 2.0)
        };
        // It turns just so early that the bend's middle is the tile's.
        let early =
            (0.3 * pace * pace / traits.acceleration).min(self.side / 4.0).max(pace * steering.dt);
        let is_there =
            self.middle(tile).distance(point) < early || !self.is_walkable(steering, row, tile);
        let is_stuck =
            steering.agents.precedence[row].is_held_up_for(1.0) && steering.is_turn_of(row);
        let next = goal.filter(|_| wish != DVec2::ZERO).map(|goal| match (is_there, is_stuck) {
            (true, _) => self.step(steering, row, tile, goal),
            (false, true) => self.step(steering, row, self.tile_of(point), goal),
            (false, false) => Some(tile),
        });
        if goal.is_none() && matches!(steering.agents.task[row], Task::Go(_)) {
            return;
        }
        self.walked += self.middle(tile).distance(self.middle(next.flatten().unwrap_or(tile)));
        let tile = *self.next.insert(next.flatten().unwrap_or(tile));
        let offset = self.middle(tile) - point;
        let speed = if next.flatten().is_some() {
            pace
        } else {
            traits.approach_speed(offset.length()).min(pace)
        };
        let stands = offset.length() < 0.01 * self.side;
        steering.wishes[row].velocity =
            if stands { DVec2::ZERO } else { offset.normalize() * speed };
        // Whether it is held up is judged along its step.
        let mover = &mut steering.movers[row];
        mover.set_course(Course { direction: Vec2::ZERO, ..mover.course() });
    }

    /// The share of its pace at which it comes level with its neighbours in the ranks.
    fn keeping_step(&self, steering: &Steering<'_>, row: usize) -> f64 {
        let agents = &*steering.agents;
        let gone = |tread: &Self, row: usize| {
            Some(tread.walked - tread.middle(tread.next?).distance(agents.point(row)))
        };
        let fellows = steering
            .avoidance
            .neighbours(row)
            .filter(|&other| agents.group[other] == agents.group[row]);
        let lags = fellows
            .filter_map(|other| Some(gone(agents.tread.get(other)?, other)? - gone(self, row)?));
        let (sum, count) = lags.fold((0.0, 0.0), |(sum, count), lag| (sum + lag, count + 1.0));
        1.0 + (sum / f64::max(count, 1.0) / self.side).clamp(-KEEPING_STEP, KEEPING_STEP)
    }

    /// The next tile of its line, or else the free neighbour that is nearest to the goal.
    fn step(
        &mut self,
        steering: &Steering<'_>,
        row: usize,
        from: Tile,
        goal: Tile,
    ) -> Option<Tile> {
        let (ends, steps) = self.line;
        let is_on_line = |ends: [Tile; 2]| bresenham(ends, steps) == from && from != ends[1];
        let last = self.tile_of(steering.agents.way[row].end());
        let (ends, steps) = if is_on_line(ends) && [goal, last].contains(&ends[1]) {
            self.line
        } else {
            ([from, goal], 0)
        };
        let is_free = |&tile: &Tile| {
            self.is_walkable(steering, row, tile) && !self.is_taken(steering, row, tile)
        };
        let straight = Some(bresenham(ends, steps + 1)).filter(is_free);
        let next = straight.or_else(|| {
            let apart = |tile: Tile| self.middle(tile).distance(self.middle(goal));
            let round = STEPS.map(|[x, y]| [from[0].saturating_add(x), from[1].saturating_add(y)]);
            let onward =
                round.into_iter().filter(|&tile| apart(tile) < apart(from) + self.side / 2.0);
            onward.filter(is_free).min_by(|&a, &b| apart(a).total_cmp(&apart(b)))
        });
        self.line = straight.map_or(([from; 2], 0), |_| (ends, steps + 1));
        next
    }

    fn is_walkable(&self, steering: &Steering<'_>, row: usize, tile: Tile) -> bool {
        let place = steering.agents.place(row);
        place.is_some_and(|place| {
            steering.mesh(row).has_line_of_sight(place, Point::from(self.middle(tile)))
        })
    }

    /// Whether another is bound for it, or stands on it.
    fn is_taken(&self, steering: &Steering<'_>, row: usize, tile: Tile) -> bool {
        let agents = &*steering.agents;
        steering.avoidance.neighbours(row).any(|other| {
            let touching = agents.traits[row].radius + agents.traits[other].radius;
            let is_on = |point: DVec2| point.distance(self.middle(tile)) < touching;
            let Some(theirs) = agents.tread.get(other) else {
                return agents.footing[other].is_resting && is_on(agents.point(other));
            };
            let is_oncoming =
                agents.motion(other).dot(self.middle(tile) - agents.point(row)) <= 0.0;
            !(self.is_in_step && theirs.is_in_step)
                && (theirs.next.is_some_and(|next| is_on(theirs.middle(next)))
                    || (is_oncoming && is_on(agents.point(other))))
        })
    }
}

/// The tile after this many steps from one end towards the other.
fn bresenham([from, to]: [Tile; 2], steps: i32) -> Tile {
    let offset = [0, 1].map(|axis| i64::from(to[axis]) - i64::from(from[axis]));
    let length = offset[0].abs().max(offset[1].abs()).max(1);
    [0, 1].map(|axis| {
        let gone = (2 * i64::from(steps) * offset[axis].abs() + length - 1) / (2 * length);
        from[axis].saturating_add((gone * offset[axis].signum()) as i32)
    })
}

pub(crate) fn walk(steering: &mut Steering<'_>) {
    for row in steering.agents.tread.rows() {
        if let Some(mut tread) = steering.agents.tread.take(row) {
            if steering.agents.way[row].next_link().is_some()
                || tread.leaves_the_tiles(steering, row)
            {
                tread.next = None;
            } else {
                tread.walk(steering, row);
            }
            steering.agents.tread.set(row, Some(tread));
        }
    }
}

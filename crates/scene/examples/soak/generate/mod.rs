//! Generates a scene from a seed: the scene's text, and the facts that the checks need.
//!
//! Groups first get random orders. At `LAST_ORDERS_SECONDS` most groups are sent to a goal.
//! Edits go on until `LAST_EDIT_SECONDS`, and then the scene is left to settle.

mod fixtures;
mod ground;
mod groups;
mod level;
mod orders;
mod places;

use std::collections::BTreeMap;

use muster_geom::{DVec2, DVec3, Random, plane};

use crate::geometry::{Footprint, Geometry};

pub const LAST_ORDERS_SECONDS: f64 = 12.0;
pub const LAST_EDIT_SECONDS: f64 = 22.0;
const MAX_AGENTS: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Archetype {
    Crowd,
    Cart,
    Formation,
    Runners,
    Flyers,
    Herd,
}

/// A group. Its size and speed are the extremes over the scene.
#[derive(Clone, Debug)]
pub struct GroupFacts {
    pub kind: Archetype,
    pub count: usize,
    pub radius: f64,
    pub speed: [f64; 2],
    pub yields: bool,
    pub is_on_tiles: bool,
    /// Whether its bodies are long, and cannot step aside.
    pub is_vehicle: bool,
    /// Whether the group ever takes a shape whose length grows with the number of members.
    pub has_long_shape: bool,
    pub last_order: Option<LastOrder>,
    /// The points that the last order passes before its goal.
    pub stops: Vec<DVec3>,
    spawn_time: f64,
    is_stream: bool,
    is_regrouped: bool,
    has_fears: bool,
    /// Whether the group has an order without a time, which may come at any moment.
    has_untimed_orders: bool,
}

/// A group's last order, whose outcome is checked.
#[derive(Clone, Debug)]
pub enum LastOrder {
    /// To any of the goals, leaving the scene at this distance from the goal.
    Go(Vec<DVec3>, Option<f64>),
    /// To a goal for each member, in the order in which they entered.
    Each(Vec<DVec3>),
    /// Into a round pen, driven by the group with this number.
    Penned {
        middle: DVec3,
        radius: f64,
        shepherds: u32,
    },
    Patrol([DVec3; 2]),
    /// Follows or chases the group with this number.
    Pursue(u32),
}

#[derive(Debug)]
pub struct RandomScene {
    pub seed: u64,
    pub geometry: Geometry,
    /// Indexed by the group's number.
    pub groups: Vec<GroupFacts>,
    /// When the ground changes.
    pub edits: Vec<f64>,
    head: String,
    tables: BTreeMap<&'static str, Vec<String>>,
    ground_file: Option<(String, String)>,
}

impl RandomScene {
    /// Each file's name and text, the scene first.
    pub fn files(&self, duration: f64) -> Vec<(String, String)> {
        let mut text = format!("duration = {duration:.1}\nseed = {}\n{}", self.seed, self.head);
        for (name, rows) in &self.tables {
            let rows: String = rows.iter().map(|row| format!("  {{ {row} }},\n")).collect();
            text += &format!("{name} = [\n{rows}]\n");
        }
        [(format!("{}.toml", self.seed), text)]
            .into_iter()
            .chain(self.ground_file.clone())
            .collect()
    }
}

/// The scene so far. Things are placed in a layout with its own origin and angle.
struct Generator {
    generated: RandomScene,
    random: Random,
    origin: DVec2,
    /// In degrees.
    angle: f64,
    /// Half of the layout's size.
    half: DVec2,
    /// The centres of the fenced areas.
    yards: Vec<DVec2>,
    /// The layout's size, as a multiple of the smallest.
    scale: usize,
    /// A goal that several groups may be sent to.
    meeting_place: Option<DVec3>,
}

pub fn scene(seed: u64) -> RandomScene {
    let mut random = Random::keyed(&[seed]);
    let (geometry, groups, edits, head, tables, ground_file) = Default::default();
    let distance = if random.unit() < 0.25 { 0.0 } else { random.between(0.0, 5000.0) };
    let (scale, max_groups) = match random.below(20) {
        0 => (4, 20),
        1..=3 => (2, 10),
        _ => (1, 4),
    };
    let mut generator = Generator {
        scale,
        meeting_place: None,
        generated: RandomScene { seed, geometry, groups, edits, head, tables, ground_file },
        origin: plane::direction(random.between(0.0, std::f64::consts::TAU)) * distance,
        angle: if random.unit() < 0.2 { 0.0 } else { random.between(0.0, 360.0).round() },
        half: DVec2::new(random.between(13.0, 22.0), random.between(10.0, 17.0)) * scale as f64,
        yards: Vec::new(),
        random,
    };
    let rate = generator.pick(&[30.0, 30.0, 30.0, 30.0, 60.0, 24.0, 20.0, 10.0]);
    generator.generated.head += &format!("step = {}\n", 1.0 / rate);
    if generator.chance(0.1) {
        generator.generated.head += "preroll = 1\n";
    }
    generator.add_ground();
    let groups = max_groups - generator.random.below(4.max(max_groups / 2));
    generator.add_fixtures(groups);
    (0..groups).for_each(|_| generator.add_group(groups));
    generator.add_orders();
    generator.add_far_agent();
    generator.generated
}

impl Generator {
    fn chance(&mut self, share: f64) -> bool {
        self.random.unit() < share
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.below(choices.len())]
    }

    /// A random number, rounded to hundredths so that the scene is easy to read.
    fn number(&mut self, low: f64, high: f64) -> f64 {
        (self.random.between(low, high) * 100.0).round() / 100.0
    }

    /// With this probability, `, key = number`, to append to other keys.
    fn optional_key(&mut self, chance: f64, key: &str, [low, high]: [f64; 2]) -> String {
        if self.chance(chance) {
            format!(", {key} = {}", self.number(low, high))
        } else {
            String::new()
        }
    }

    fn write(&mut self, table: &'static str, row: String) {
        self.generated.tables.entry(table).or_default().push(row);
    }

    /// Converts a point of the layout to the world, rounded to millimetres.
    fn to_world(&self, point: DVec2) -> DVec2 {
        let point = self.origin + plane::direction(self.angle.to_radians()).rotate(point);
        (point * 1000.0).round() / 1000.0
    }

    fn polygon(&self, corners: impl IntoIterator<Item = DVec2>) -> Footprint {
        Footprint::new(corners.into_iter().map(|corner| self.to_world(corner)).collect(), 0.0)
    }
}

fn xy_text(point: DVec2) -> String {
    format!("[{}, {}]", point.x, point.y)
}

fn list_text(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(", "))
}

fn rectangle(centre: DVec2, size: DVec2, degrees: f64) -> [DVec2; 4] {
    [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|corner| {
        centre + plane::direction(degrees.to_radians()).rotate(size * DVec2::from(corner))
    })
}

//! Makes up a scene from a seed: its text, and what the checks need to know of it.
//!
//! Groups first get any orders. At `LAST_ORDERS` most are sent to a goal, and edits go on a little
//! longer. Then all is left to settle.

mod fixtures;
mod ground;
mod groups;
mod level;
mod orders;
mod places;

use std::collections::BTreeMap;

use muster_geom::{DVec2, DVec3, Random, plane};

use crate::site::{Patch, Site};

// In seconds.
pub const LAST_ORDERS: f64 = 12.0;
pub const QUIET: f64 = 22.0;
pub const DEADLINE: f64 = 300.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Crowd,
    Cart,
    Formation,
    Runners,
    Flyers,
    Herd,
}

/// A group. Its size and speed are the extremes over the scene.
#[derive(Clone, Debug)]
pub struct Troop {
    pub kind: Kind,
    pub count: usize,
    pub radius: f64,
    pub speed: [f64; 2],
    pub yields: bool,
    pub is_on_tiles: bool,
    /// Whether it ever takes a shape that is as long as it has members.
    pub is_strung_out: bool,
    pub errand: Option<Errand>,
    enters: f64,
    is_stream: bool,
    is_regrouped: bool,
    has_fears: bool,
    /// Whether it has an order without a time, which may come at any moment.
    has_cues: bool,
}

/// What a group is left to do in the end.
#[derive(Clone, Debug)]
pub enum Errand {
    /// To any of the goals, and out of the scene at this distance from it.
    Go(Vec<DVec3>, Option<f64>),
    /// To a goal for each member, in the order in which they entered.
    Each(Vec<DVec3>),
    /// Into a round pen, driven by the group with this number.
    Penned { middle: DVec3, radius: f64, shepherds: u32 },
}

#[derive(Debug)]
pub struct Script {
    pub seed: u64,
    pub site: Site,
    /// By number.
    pub troops: Vec<Troop>,
    /// When the ground changes.
    pub edits: Vec<f64>,
    head: String,
    tables: BTreeMap<&'static str, Vec<String>>,
    ground_file: Option<(String, String)>,
}

impl Script {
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

/// The scene so far. Things are laid out on a stage that is centred on its own origin.
struct Maker {
    script: Script,
    dice: Random,
    origin: DVec2,
    /// In degrees.
    angle: f64,
    /// Half of the stage's size.
    half: DVec2,
    /// The middles of what is fenced in.
    yards: Vec<DVec2>,
}

pub fn script(seed: u64) -> Script {
    let mut dice = Random::keyed(&[seed]);
    let (site, troops, edits, head, tables, ground_file) = Default::default();
    let distance = if dice.unit() < 0.25 { 0.0 } else { dice.between(0.0, 5000.0) };
    let mut maker = Maker {
        script: Script { seed, site, troops, edits, head, tables, ground_file },
        origin: plane::direction(dice.between(0.0, std::f64::consts::TAU)) * distance,
        angle: if dice.unit() < 0.2 { 0.0 } else { dice.between(0.0, 360.0).round() },
        half: DVec2::new(dice.between(13.0, 22.0), dice.between(10.0, 17.0)),
        yards: Vec::new(),
        dice,
    };
    let rate = maker.pick(&[30.0, 30.0, 30.0, 30.0, 60.0, 24.0, 20.0, 10.0]);
    maker.script.head += &format!("step = {}\n", 1.0 / rate);
    if maker.chance(0.1) {
        maker.script.head += "preroll = 1\n";
    }
    maker.lay_ground();
    let groups = 1 + maker.dice.below(4);
    maker.furnish(groups);
    (0..groups).for_each(|_| maker.add_group(groups));
    maker.direct();
    maker.add_outsider();
    maker.script
}

impl Maker {
    fn chance(&mut self, share: f64) -> bool {
        self.dice.unit() < share
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.dice.below(choices.len())]
    }

    /// In hundredths, which read well.
    fn number(&mut self, low: f64, high: f64) -> f64 {
        (self.dice.between(low, high) * 100.0).round() / 100.0
    }

    /// At this chance, a key with a number, to follow other keys.
    fn maybe(&mut self, chance: f64, key: &str, [low, high]: [f64; 2]) -> String {
        if self.chance(chance) {
            format!(", {key} = {}", self.number(low, high))
        } else {
            String::new()
        }
    }

    fn write(&mut self, table: &'static str, row: String) {
        self.script.tables.entry(table).or_default().push(row);
    }

    /// A point of the stage as one of the world, in millimetres.
    fn placed(&self, point: DVec2) -> DVec2 {
        let point = self.origin + plane::direction(self.angle.to_radians()).rotate(point);
        (point * 1000.0).round() / 1000.0
    }

    fn polygon(&self, corners: impl IntoIterator<Item = DVec2>) -> Patch {
        Patch::new(corners.into_iter().map(|corner| self.placed(corner)).collect(), 0.0)
    }
}

fn pair(point: DVec2) -> String {
    format!("[{}, {}]", point.x, point.y)
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(", "))
}

fn rectangle(centre: DVec2, size: DVec2, degrees: f64) -> [DVec2; 4] {
    [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|corner| {
        centre + plane::direction(degrees.to_radians()).rotate(size * DVec2::from(corner))
    })
}

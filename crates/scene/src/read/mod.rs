//! From a scene file's text, or the JSON of a call, to checked values.
//!
//! Text becomes a tree of nodes, `check` holds the tree against the declared keys, and `deserialize`
//! turns it into the structs that declare them. The other modules each read one part of a scene.

mod axes;
mod camera_keys;
mod cameras;
mod character;
mod check;
mod clip_files;
mod csv_table;
mod deserialize;
pub(crate) mod editing;
mod entry;
#[cfg(not(target_family = "wasm"))]
mod fbx;
mod gltf;
mod ground;
mod groups;
mod ink;
pub(crate) mod json;
pub(crate) mod level;
mod looks;
mod models;
mod names;
mod node;
mod orders;
mod props;
pub(crate) mod queries;
mod sequence;
mod shape_files;
mod svg;
mod syntax;
pub(crate) mod tile_map;
mod usd_asset;

use muster::World;
use muster_keys::{Keys, Raw, ValueType, keys};
use serde::Deserialize;

use self::cameras::CameraKeys;
use self::check::Origin;
use self::entry::Entry;
use self::ground::GroundKeys;
use self::groups::SceneGroupKeys;
use self::looks::retouches::RetouchKeys;
use self::node::{Node, NodeValue};
use self::orders::{DryRun, ScheduleKeys};
use self::props::{EditKeys, SCENE_LINK, SCENE_OBSTACLE, SCENE_ZONE};
use crate::limits::{FRAME_RATE, SCENE_TIME};
use crate::play::FixtureId;
use crate::source::Source;
use crate::{Fault, Resolver, Scene};

/// The newest version of the format that this program reads.
pub(crate) const VERSION: u64 = 1;
/// No one reads more warnings, and each takes a pass over the text.
const MAX_WARNINGS: usize = 100;

keys! {
    /// Metres, seconds and degrees, with z up.
    #[derive(Deserialize)]
    struct SceneKeys as "a scene" {
        /// The shot's length.
        duration: f64 [quantity(SCENE_TIME), required("30")];
        /// The format's version.
        version: Option<u64> [default(1_u64)];
        /// How many frames are written. The motion does not depend on it.
        fps: Option<f64> [quantity(FRAME_RATE)] fps_or_default = 30.0;
        /// The time that is simulated before the first frame.
        preroll: Option<f64> [quantity(SCENE_TIME)] preroll_or_default = 0.0;
        /// The length of the simulation's step.
        step: Option<f64> [range(0.001, 1.0, "s")] step_or_default = 1.0 / 30.0;
        /// Decides all that is random.
        seed: Option<u64> [] seed_or_default = 0_u8;
        /// Where agents can walk.
        ground: Option<Raw> [written_as(ValueType::Table(GroundKeys::table())), default_note("an endless plane")];
        /// What stands in the way.
        obstacle: Option<Raw> [written_as(ValueType::tables(&SCENE_OBSTACLE))];
        /// Moves, turns or resizes an obstacle.
        edit: Option<Raw> [written_as(ValueType::tables(EditKeys::table()))];
        /// An area that paths avoid, prefer or may not enter.
        zone: Option<Raw> [written_as(ValueType::tables(&SCENE_ZONE))];
        /// Joins two points that the ground does not.
        link: Option<Raw> [written_as(ValueType::tables(&SCENE_LINK))];
        /// Agents that are directed together.
        group: Option<Raw> [written_as(ValueType::tables(SceneGroupKeys::table()))];
        /// What a group is told to do.
        order: Option<Raw> [written_as(ValueType::tables(ScheduleKeys::table()))];
        /// Where the shot is seen from.
        camera: Option<Raw> [written_as(ValueType::tables(CameraKeys::table()))];
        /// A change to what is written of some members, which leaves everyone else as they are.
        retouch: Option<Raw> [written_as(ValueType::tables(RetouchKeys::table()))];
    }
}

struct Warnings(Vec<Fault>);

impl Warnings {
    fn add(&mut self, warning: impl FnOnce() -> Fault) {
        self.0.extend((self.0.len() < MAX_WARNINGS).then(warning));
    }
}

pub(crate) fn scene(
    source: &Source,
    resolver: &dyn Resolver,
    seed: Option<u64>,
) -> Result<Scene, Fault> {
    scene_of(source, syntax::parse(source)?, resolver, seed)
}

fn scene_of(
    source: &Source,
    mut tree: Node,
    resolver: &dyn Resolver,
    seed: Option<u64>,
) -> Result<Scene, Fault> {
    syntax::lower_case_keys(source, &mut tree)?;
    let root = Entry { source, node: &tree, key: "" };
    check_version(root)?;
    groups::check_table_count(root)?;
    Origin::Scene.check_table(root, SceneKeys::table())?;
    let keys: SceneKeys = root.parse()?;
    let (duration, step) = (keys.duration, keys.step_or_default());
    let seed = seed.unwrap_or(keys.seed_or_default());
    let first_step = -(keys.preroll_or_default() / step).round() as i64;

    let (ground_table, mut warnings) = (root.get("ground"), Warnings(Vec::new()));
    let ground = ground_table.map(|table| ground::read(table, resolver, &mut warnings.0));
    let mut world = World::new(ground.transpose()?.unwrap_or_default())
        .map_err(|error| ground_table.unwrap_or(root).blame(error))?
        .with_seed(seed)
        .with_time(first_step as f64 * step);
    let props = props::read(root, resolver, world.ground())?;
    let fixture_ids = props.iter().map(|prop| {
        prop.stands_at(0.0).then(|| FixtureId::add(&prop.fixture, &mut world)).transpose()
    });
    let fixture_ids = fixture_ids.collect::<Result<_, _>>().map_err(|error| root.blame(error))?;
    let (mut groups, group_names) = groups::read(root, resolver, &mut world)?;
    let ground_changes = props
        .iter()
        .any(|prop| prop.until <= duration || (prop.from > 0.0 && prop.obstacle().is_none()));
    let mut dry_run =
        DryRun { world: world.clone(), duration, ground_changes, warnings: &mut warnings };
    dry_run.check_entrances(root, &groups, &world)?;
    orders::read(root, resolver, &group_names, &mut groups, &mut dry_run)?;
    let cameras = cameras::read(root, &group_names, world.ground())?;
    let looks = looks::read(root, resolver, &world, step, &mut warnings.0)?;
    Ok(Scene {
        source: source.clone(),
        world,
        duration,
        fps: keys.fps_or_default(),
        step,
        seed,
        first_step,
        frame_range: None,
        looks,
        cameras,
        props,
        fixture_ids,
        groups,
        warnings: warnings.0,
    })
}

/// Runs before the keys are checked, because a newer file may well have keys that are unknown here.
fn check_version(root: Entry<'_>) -> Result<(), Fault> {
    let Some(entry) = root.get("version") else { return Ok(()) };
    match *entry.value() {
        NodeValue::Integer(0) => {
            Err(entry.fault("there is no version 0", format!("write `version = {VERSION}`")))
        }
        NodeValue::Integer(newer) if newer > VERSION.into() => {
            let cause = format!(
                "the scene is of version {newer}, and this Muster reads up to version {VERSION}"
            );
            Err(entry.fault(cause, "upgrade Muster"))
        }
        _ => Ok(()),
    }
}

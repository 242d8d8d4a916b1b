//! From a scene file's text to a checked scene.

mod assets;
mod cameras;
mod character;
mod drawing;
mod entry;
mod gltf;
mod ground;
mod groups;
pub(crate) mod level;
mod looks;
mod models;
mod names;
mod orders;
pub(crate) mod phrase;
mod props;
pub(crate) mod queries;
mod sequence;
mod svg;
mod syntax;
mod table;
pub(crate) mod tile_map;
mod verbs;
mod wording;

use muster::World;

use self::entry::Entry;
use self::orders::Rehearsal;
use crate::limits::FRAME_RATES;
use crate::play::FixtureId;
use crate::source::Source;
use crate::{Fault, Resolver, Scene};

/// The newest version of the format that this program reads.
pub(crate) const VERSION: u64 = 1;
/// No one reads more, and each takes a pass over the text.
const MOST_WARNINGS: usize = 100;
const KEYS: &[&str] = &[
    "duration", "version", "fps", "step", "seed", "ground", "obstacle", "edit", "zone", "link",
    "group", "order", "preroll", "camera",
];

struct Warnings(Vec<Fault>);

impl Warnings {
    fn add(&mut self, warning: impl FnOnce() -> Fault) {
        self.0.extend((self.0.len() < MOST_WARNINGS).then(warning));
    }
}

pub(crate) fn scene(
    source: &Source,
    resolver: &dyn Resolver,
    seed: Option<u64>,
) -> Result<Scene, Fault> {
    let mut value = syntax::parse(source)?;
    syntax::lower_case(source, value.get_mut())?;
    let top = Entry { source, value: &value };
    check_version(top)?;
    top.allow("a scene", &[KEYS])?;
    top.required("duration", "30")?;
    let duration = top.time("duration")?.unwrap_or_default();
    let fps = top.number("fps", FRAME_RATES, "frames a second")?.unwrap_or(30.0);
    let step = top.number("step", 0.001..=1.0, "s")?.unwrap_or(1.0 / 30.0);
    let seed = seed.or(top.optional("seed")?).unwrap_or(0);
    let preroll = top.time("preroll")?.unwrap_or(0.0);
    let first_step = -(preroll / step).round() as i64;

    let (ground, mut warnings) = (top.get("ground"), Warnings(Vec::new()));
    let world = World::new(
        ground
            .map(|entry| ground::read(entry, resolver, &mut warnings.0))
            .transpose()?
            .unwrap_or_default(),
    );
    let mut world = world
        .map_err(|error| ground.unwrap_or(top).blame(error))?
        .with_seed(seed)
        .with_time(first_step as f64 * step);
    let props = props::read(top)?;
    let standing = props.iter().map(|prop| {
        prop.stands_at(0.0).then(|| FixtureId::add(&prop.fixture, &mut world)).transpose()
    });
    let standing = standing.collect::<Result<_, _>>().map_err(|error| top.blame(error))?;
    let (mut casts, groups) = groups::read(top, resolver, &mut world)?;
    let ground_changes = props
        .iter()
        .any(|prop| prop.until <= duration || (prop.from > 0.0 && prop.obstacle().is_none()));
    let mut rehearsal =
        Rehearsal { world: world.clone(), duration, ground_changes, warnings: &mut warnings };
    rehearsal.entrances(top, &casts, &world)?;
    orders::read(top, resolver, &groups, &mut casts, &mut rehearsal)?;
    Ok(Scene {
        source: source.clone(),
        world,
        duration,
        fps,
        step,
        seed,
        first_step,
        frame_range: None,
        looks: looks::read(top, resolver)?,
        cameras: cameras::read(top, &groups)?,
        props,
        fixture_ids: standing,
        groups: casts,
        warnings: warnings.0,
    })
}

/// Comes first: a newer file may well have keys that are unknown here.
fn check_version(top: Entry<'_>) -> Result<(), Fault> {
    let Some(entry) = top.get("version") else { return Ok(()) };
    match entry.parse::<u64>()? {
        0 => Err(entry.fault("there is no version 0", format!("write `version = {VERSION}`"))),
        1..=VERSION => Ok(()),
        newer => {
            let cause = format!(
                "the scene is of version {newer}, and this Muster reads up to version {VERSION}"
            );
            Err(entry.fault(cause, "upgrade Muster"))
        }
    }
}

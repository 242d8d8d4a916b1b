//! A ground to search or bake, from a scene, a tile map or a level.

use muster::{Ground, Invalid, Point, TileMap};
use muster_geom::{DVec3, dvec2};
use muster_nav::Terrain;
use muster_shot::ShotInfo;

use crate::limits::LARGEST_FILE;
use crate::read::level::{self, LevelOptions, Up};
use crate::read::{queries, tile_map};
use crate::resolver::extension_of;
use crate::source::{self, Source};
use crate::{Fault, Resolver, Scene};

/// A file's ground as it is at the start, and the file's own coordinates.
#[derive(Debug)]
pub struct Survey {
    /// With z up, in metres.
    pub terrain: Terrain,
    /// For pictures.
    pub set: ShotInfo,
    /// What looks amiss in the file.
    pub warnings: Vec<Fault>,
    axes: Axes,
}

#[derive(Debug)]
enum Axes {
    World,
    /// Column and row, from the top left.
    Map(TileMap),
    Level(LevelOptions),
}

impl Survey {
    /// The extension tells the kind of file. The options count only for a level.
    pub fn read(
        name: &str,
        resolver: &dyn Resolver,
        options: &LevelOptions,
    ) -> Result<Self, Fault> {
        let blame = |invalid: Invalid| {
            Fault::new(&resolver.describe(name), invalid.cause(), invalid.remedy())
        };
        let (ground, warnings, axes) = match extension_of(name).as_str() {
            "map" => {
                let map = tile_map::read(&Source::open(name, resolver, LARGEST_FILE)?)?;
                (Ground::map(map.clone(), 1.0), Vec::new(), Axes::Map(map))
            }
            extension if level::EXTENSIONS.contains(&extension) => {
                let (level, doubts) = level::read(
                    &source::bytes_of(name, resolver, LARGEST_FILE)?,
                    name,
                    resolver,
                    options,
                )
                .map_err(blame)?;
                (
                    Ground::level(level),
                    doubts.into_iter().map(blame).collect(),
                    Axes::Level(options.clone()),
                )
            }
            _ => {
                let scene = Scene::read(name, resolver, None)?;
                return Ok(Self {
                    terrain: scene.world.terrain().clone(),
                    set: scene.set(),
                    warnings: Vec::new(),
                    axes: Axes::World,
                });
            }
        };
        Ok(Self {
            set: ShotInfo::on(&ground),
            terrain: Terrain::new(ground).map_err(blame)?,
            warnings,
            axes,
        })
    }

    /// The starts and goals in a `.scen` file or a table, each with 2 or 3 numbers.
    pub fn queries(name: &str, resolver: &dyn Resolver) -> Result<Vec<[Vec<f64>; 2]>, Fault> {
        queries::read(&Source::open(name, resolver, LARGEST_FILE)?)
    }

    /// The tile map, if the file is one.
    pub fn tile_map(&self) -> Option<&TileMap> {
        if let Axes::Map(map) = &self.axes { Some(map) } else { None }
    }

    /// Whether the file is a level, and not a scene that names one.
    pub fn is_level_file(&self) -> bool {
        matches!(self.axes, Axes::Level(_))
    }

    /// The point that these of the file's coordinates name. In a level, two are those along the ground.
    pub fn point(&self, numbers: &[f64]) -> Point {
        let [x, y, z] = [0, 1, 2].map(|axis| numbers.get(axis).copied().unwrap_or(0.0));
        let point = match &self.axes {
            Axes::World => DVec3::new(x, y, z),
            Axes::Map(map) => DVec3::new(x, map.rows() as f64 - y, z),
            Axes::Level(options) if numbers.len() < 3 && options.up != Some(Up::Z) => {
                options.inward(DVec3::new(x, 0.0, y))
            }
            Axes::Level(options) => options.inward(DVec3::new(x, y, z)),
        };
        Point::on(point.truncate(), (numbers.len() > 2).then_some(point.z))
    }

    /// A point in the file's coordinates.
    pub fn numbers(&self, point: Point) -> Vec<f64> {
        match &self.axes {
            Axes::World => point.into(),
            Axes::Map(map) => dvec2(point.x(), map.rows() as f64 - point.y()).to_array().into(),
            Axes::Level(options) => options.outward(point.xyz()).to_array().into(),
        }
    }
}

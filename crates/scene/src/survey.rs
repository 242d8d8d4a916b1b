//! A ground to search or bake, from a scene, a tile map or a level.

use muster::{Ground, Invalid, Point, TileMap};
use muster_geom::{DVec3, dvec2};
use muster_nav::Terrain;
use muster_shot::ShotInfo;

use crate::file_kind::Purpose;
use crate::limits::MAX_FILE_MEGABYTES;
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
    pub shot_info: ShotInfo,
    /// What looks amiss in the file.
    pub warnings: Vec<Fault>,
    coordinates: FileCoordinates,
}

#[derive(Debug)]
enum FileCoordinates {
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
        let (ground, warnings, coordinates) = match extension_of(name).as_str() {
            "map" => {
                let bytes = source::bytes_of(name, resolver, MAX_FILE_MEGABYTES)?;
                let map = Source::read((name, &bytes), resolver, Purpose::TileMap, tile_map::read)?;
                (Ground::map(map.clone(), 1.0), Vec::new(), FileCoordinates::Map(map))
            }
            extension if level::EXTENSIONS.contains(&extension) => {
                let (level, warnings) = level::read(
                    &source::bytes_of(name, resolver, MAX_FILE_MEGABYTES)?,
                    name,
                    resolver,
                    options,
                )
                .map_err(blame)?;
                (
                    Ground::level(level),
                    warnings.into_iter().map(blame).collect(),
                    FileCoordinates::Level(options.clone()),
                )
            }
            _ => {
                let scene = Scene::read_for(Purpose::Ground, name, resolver, None)?;
                return Ok(Self {
                    terrain: scene.world.terrain().clone(),
                    shot_info: scene.shot_info(),
                    warnings: Vec::new(),
                    coordinates: FileCoordinates::World,
                });
            }
        };
        Ok(Self {
            shot_info: ShotInfo::on(&ground),
            terrain: Terrain::new(ground).map_err(blame)?,
            warnings,
            coordinates,
        })
    }

    /// The starts and goals in a `.scen` file or a table, each with 2 or 3 numbers. A `.scen` file must be
    /// for a map of the size of `map`.
    pub fn queries(
        name: &str,
        resolver: &dyn Resolver,
        map: Option<&TileMap>,
    ) -> Result<Vec<[Vec<f64>; 2]>, Fault> {
        let bytes = source::bytes_of(name, resolver, MAX_FILE_MEGABYTES)?;
        Source::read((name, &bytes), resolver, Purpose::Table, |source| queries::read(source, map))
    }

    /// The tile map, if the file is one.
    pub fn tile_map(&self) -> Option<&TileMap> {
        if let FileCoordinates::Map(map) = &self.coordinates { Some(map) } else { None }
    }

    /// Whether the file is a level, and not a scene that names one.
    pub fn is_level_file(&self) -> bool {
        matches!(self.coordinates, FileCoordinates::Level(_))
    }

    /// Converts the file's coordinates to a point. In a level, two numbers are the horizontal axes.
    pub fn point(&self, numbers: &[f64]) -> Point {
        let [x, y, z] = [0, 1, 2].map(|axis| numbers.get(axis).copied().unwrap_or(0.0));
        let point = match &self.coordinates {
            FileCoordinates::World => DVec3::new(x, y, z),
            FileCoordinates::Map(map) => DVec3::new(x, map.rows() as f64 - y, z),
            FileCoordinates::Level(options) if numbers.len() < 3 && options.up != Some(Up::Z) => {
                options.inward(DVec3::new(x, 0.0, y))
            }
            FileCoordinates::Level(options) => options.inward(DVec3::new(x, y, z)),
        };
        Point::on(point.truncate(), (numbers.len() > 2).then_some(point.z))
    }

    /// A point in the file's coordinates.
    pub fn numbers(&self, point: Point) -> Vec<f64> {
        match &self.coordinates {
            FileCoordinates::World => [point.x(), point.y()].into_iter().chain(point.z()).collect(),
            FileCoordinates::Map(map) => {
                dvec2(point.x(), map.rows() as f64 - point.y()).to_array().into()
            }
            FileCoordinates::Level(options) => options.outward(point.xyz()).to_array().into(),
        }
    }
}

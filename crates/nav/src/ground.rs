use muster_geom::{Bounds, DVec2, Invalid, Point, check, plane};
use serde::{Deserialize, Serialize};

use crate::level::Geometry;
use crate::quantities::TILE_WIDTH;
use crate::solid::Solid;
use crate::{Level, TileMap};

/// The walkable ground, before obstacles are added.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ground {
    pub(crate) form: GroundForm,
    pub(crate) ceiling: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum GroundForm {
    #[default]
    Endless,
    Size(DVec2),
    Outline(Vec<Point>),
    /// Only a snapshot of version 1 holds a map in this form.
    Map(#[serde(deserialize_with = "TileMap::from_unpacked")] TileMap, f64),
    #[serde(skip)]
    Level(Level),
}

impl Ground {
    /// A plane without an edge.
    pub fn endless() -> Self {
        Self::of(GroundForm::Endless)
    }

    /// A rectangle centred on the origin, in metres.
    pub fn size(width: f64, depth: f64) -> Self {
        Self::of(GroundForm::Size(DVec2::new(width, depth)))
    }

    /// A polygon in either winding, which must not cross itself.
    pub fn outline(corners: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self::of(GroundForm::Outline(corners.into_iter().map(Into::into).collect()))
    }

    /// A tile map with its south-west corner at the origin, and tiles `tile` metres wide.
    pub fn map(map: TileMap, tile: f64) -> Self {
        Self::of(GroundForm::Map(map, tile))
    }

    /// The surfaces of a 3D level.
    pub fn level(level: Level) -> Self {
        Self::of(GroundForm::Level(level))
    }

    /// Keeps flyers below this z, in metres.
    #[must_use]
    pub fn ceiling(self, z: f64) -> Self {
        Self { ceiling: Some(z), ..self }
    }

    fn of(form: GroundForm) -> Self {
        Self { form, ceiling: None }
    }

    /// The z of the ceiling, which may be infinite.
    pub(crate) fn ceiling_z(&self) -> f64 {
        self.ceiling.unwrap_or(f64::INFINITY)
    }

    /// The width of a tile, if the ground is a tile map.
    #[doc(hidden)]
    pub fn tile(&self) -> Option<f64> {
        if let GroundForm::Map(_, tile) = self.form { Some(tile) } else { None }
    }

    /// Whether the point is within the ground's edge, and on no blocked tile.
    pub(crate) fn covers(&self, point: DVec2) -> bool {
        match &self.form {
            GroundForm::Endless | GroundForm::Level(_) => true,
            GroundForm::Size(size) => point.abs().cmple(*size / 2.0).all(),
            GroundForm::Outline(corners) => {
                let next = corners.iter().cycle().skip(1);
                plane::edges_enclose(corners.iter().zip(next).map(|(a, b)| (a.xy(), b.xy())), point)
            }
            GroundForm::Map(map, tile) => map
                .free_index((point / *tile).floor().to_array().map(|index| index as i32))
                .is_some(),
        }
    }

    /// The level, if the ground is one.
    pub fn as_level(&self) -> Option<&Level> {
        if let GroundForm::Level(level) = &self.form { Some(level) } else { None }
    }

    /// The z of the lowest floor at a point, or of the nearest floor.
    #[doc(hidden)]
    pub fn height_near(&self, point: DVec2) -> f64 {
        self.as_level().and_then(|level| Geometry::of(level).floor_near(point)).unwrap_or(0.0)
    }

    /// Whether there is any ground under a point, even if a wall stands on it.
    #[doc(hidden)]
    pub fn lies_under(&self, point: DVec2) -> bool {
        match self.as_level() {
            Some(level) => level.floor_at(point.into()).is_some(),
            None => self.outline_ring().is_none_or(|ring| plane::encloses(&ring, point)),
        }
    }

    pub(crate) fn check(&self) -> Result<(), Invalid> {
        let lowest = if self.as_level().is_some() {
            -check::MAX_LENGTH_METRES
        } else {
            check::MIN_LENGTH_METRES
        };
        self.ceiling.map_or(Ok(()), |z| {
            check::number("ceiling", z, lowest..=check::MAX_LENGTH_METRES, "m")
        })?;
        match &self.form {
            GroundForm::Endless | GroundForm::Level(_) => Ok(()),
            GroundForm::Size(size) => check::size("size", size.x).and(check::size("size", size.y)),
            GroundForm::Outline(corners) => check::polygon("outline", corners),
            GroundForm::Map(map, tile) => {
                let widest = (check::MAX_LENGTH_METRES / map.size().max_element()).floor();
                check::Quantity { max: widest, ..TILE_WIDTH }.check("tile", *tile)
            }
        }
    }

    /// The outer edge, anticlockwise; `None` for an endless plane or a level.
    pub(crate) fn outline_ring(&self) -> Option<Vec<DVec2>> {
        let rectangle = |min, max| Some(Bounds { min, max }.corners().into());
        match &self.form {
            GroundForm::Endless | GroundForm::Level(_) => None,
            GroundForm::Size(size) => rectangle(-*size / 2.0, *size / 2.0),
            GroundForm::Outline(corners) => {
                Some(plane::anticlockwise(corners.iter().map(|p| p.xy())))
            }
            GroundForm::Map(map, tile) => rectangle(DVec2::ZERO, map.size() * *tile),
        }
    }

    /// The solid outside the ground's edge, and a solid for each island of blocked tiles.
    pub(crate) fn solids(&self) -> Vec<Solid> {
        let islands = match &self.form {
            GroundForm::Map(map, tile) => map.solids(*tile),
            _ => Vec::new(),
        };
        self.outline_ring().map(Solid::outside).into_iter().chain(islands).collect()
    }

    /// Rings whose even-odd fill is the ground; none for an endless plane or a level.
    #[doc(hidden)]
    pub fn rings(&self) -> Vec<Vec<DVec2>> {
        self.solids().into_iter().flat_map(|solid| solid.walls).collect()
    }
}

use muster_geom::{Bounds, DVec2, Invalid, Point, check, plane};
use serde::{Deserialize, Serialize};

use crate::solid::Solid;
use crate::{Level, TileMap};

/// Where one could walk if there were no obstacles.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ground {
    pub(crate) form: Form,
    pub(crate) ceiling: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Form {
    #[default]
    Endless,
    Size(DVec2),
    Outline(Vec<Point>),
    Map(TileMap, f64),
    #[serde(skip)]
    Level(Level),
}

impl Ground {
    /// A plane without an edge.
    pub fn endless() -> Self {
        Self::of(Form::Endless)
    }

    /// A rectangle centred on the origin, in metres.
    pub fn size(width: f64, depth: f64) -> Self {
        Self::of(Form::Size(DVec2::new(width, depth)))
    }

    /// A polygon in either winding, which must not cross itself.
    pub fn outline(corners: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self::of(Form::Outline(corners.into_iter().map(Into::into).collect()))
    }

    /// A tile map with its south-west corner at the origin, and tiles `tile` metres wide.
    pub fn map(map: TileMap, tile: f64) -> Self {
        Self::of(Form::Map(map, tile))
    }

    /// The surfaces of a 3D level.
    pub fn level(level: Level) -> Self {
        Self::of(Form::Level(level))
    }

    /// Keeps flyers below this z, in metres.
    #[must_use]
    pub fn ceiling(self, z: f64) -> Self {
        Self { ceiling: Some(z), ..self }
    }

    fn of(form: Form) -> Self {
        Self { form, ceiling: None }
    }

    /// The z of its ceiling, which may be infinite.
    #[doc(hidden)]
    pub fn top(&self) -> f64 {
        self.ceiling.unwrap_or(f64::INFINITY)
    }

    /// The width of its tiles, if it is a tile map.
    #[doc(hidden)]
    pub fn tile(&self) -> Option<f64> {
        if let Form::Map(_, tile) = self.form { Some(tile) } else { None }
    }

    /// Whether the point is within its edge, and on no blocked tile.
    pub(crate) fn covers(&self, point: DVec2) -> bool {
        match &self.form {
            Form::Endless | Form::Level(_) => true,
            Form::Size(size) => point.abs().cmple(*size / 2.0).all(),
            Form::Outline(corners) => {
                let next = corners.iter().cycle().skip(1);
                plane::edges_enclose(corners.iter().zip(next).map(|(a, b)| (a.xy(), b.xy())), point)
            }
            Form::Map(map, tile) => map
                .free_index((point / *tile).floor().to_array().map(|index| index as i32))
                .is_some(),
        }
    }

    /// The level, if it is one.
    pub fn as_level(&self) -> Option<&Level> {
        if let Form::Level(level) = &self.form { Some(level) } else { None }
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
            Form::Endless | Form::Level(_) => Ok(()),
            Form::Size(size) => check::size("size", size.x).and(check::size("size", size.y)),
            Form::Outline(corners) => check::polygon("outline", corners),
            Form::Map(map, tile) => {
                let widest = (check::MAX_LENGTH_METRES / map.size().max_element()).floor();
                check::number("tile", *tile, 0.01..=widest, "m")
            }
        }
    }

    /// Its outer edge, anticlockwise, unless it is endless or a level.
    pub(crate) fn edge(&self) -> Option<Vec<DVec2>> {
        let rectangle = |min, max| Some(Bounds { min, max }.corners().into());
        match &self.form {
            Form::Endless | Form::Level(_) => None,
            Form::Size(size) => rectangle(-*size / 2.0, *size / 2.0),
            Form::Outline(corners) => Some(plane::anticlockwise(corners.iter().map(|p| p.xy()))),
            Form::Map(map, tile) => rectangle(DVec2::ZERO, map.size() * *tile),
        }
    }

    /// What lies beyond its edge, and its own islands of blocked tiles.
    pub(crate) fn solids(&self) -> Vec<Solid> {
        let islands = match &self.form {
            Form::Map(map, tile) => map.solids(*tile),
            _ => Vec::new(),
        };
        self.edge().map(Solid::beyond).into_iter().chain(islands).collect()
    }

    /// Rings whose even-odd fill is the ground; none if it is endless or a level.
    #[doc(hidden)]
    pub fn rings(&self) -> Vec<Vec<DVec2>> {
        self.solids().into_iter().flat_map(|solid| solid.walls).collect()
    }
}

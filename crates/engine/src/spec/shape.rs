use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use muster_geom::fill::Fill;
use muster_geom::{DVec2, Invalid, Point, check, plane};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::figure::{self, Figure};
use super::layouts::{disc, hollow_square, ranks};
use muster_geom::DiscGrid;

/// The least area for each member of a fill, in square radii.
const LEAST_ROOM: f64 = 5.5;

/// Where a formation's members stand, in its own frame: x forward and y left. The mean of the slots
/// is the formation's centre; an outline lies as it is given, and words and pictures are centred.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape(Kind);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
enum Kind {
    Block {
        files: Option<usize>,
    },
    Wedge {},
    Ring {},
    Points {
        points: Vec<Point>,
    },
    Line {
        ranks: Option<usize>,
    },
    Column {
        files: Option<usize>,
    },
    Disc {},
    Square {
        ranks: Option<usize>,
    },
    Outline {
        outline: Vec<Point>,
        #[serde(default)]
        holes: Vec<Vec<Point>>,
    },
    Text {
        text: String,
        font: Option<String>,
    },
    Svg {
        file: String,
    },
    Image {
        file: String,
    },
    #[serde(skip)]
    Drawn(Arc<Figure>),
}

/// A shape in a snapshot, which also holds the drawn ones that no scene file can spell out.
#[derive(Serialize, Deserialize)]
enum Stored {
    Worded(Kind),
    Drawn(#[serde(with = "muster_store::shared")] Arc<Figure>),
}

impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            kind if serializer.is_human_readable() => kind.serialize(serializer),
            Kind::Drawn(figure) => Stored::Drawn(Arc::clone(figure)).serialize(serializer),
            kind => Stored::Worded(kind.clone()).serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return Kind::deserialize(deserializer).map(Self);
        }
        Ok(Self(match Stored::deserialize(deserializer)? {
            Stored::Worded(kind) => kind,
            Stored::Drawn(figure) => Kind::Drawn(figure),
        }))
    }
}

/// A shape's slots, or the work that will give them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Slots {
    Known(Vec<DVec2>),
    Filling(Box<Fill>),
}

/// A file that a scene's shape names, for the scene's reader to open.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum ShapeFile<'a> {
    Font { text: &'a str },
    Svg,
    Image,
}

impl Default for Shape {
    /// A block that is as near to square as can be.
    fn default() -> Self {
        Self(Kind::Block { files: None })
    }
}

impl Shape {
    /// Ranks of `files` members, filled from the front. A short last rank is centred.
    pub fn block(files: usize) -> Self {
        Self(Kind::Block { files: Some(files) })
    }

    /// Ranks of 1, 2, 3, … members.
    pub fn wedge() -> Self {
        Self(Kind::Wedge {})
    }

    /// One circle, with a slot straight ahead.
    pub fn ring() -> Self {
        Self(Kind::Ring {})
    }

    /// These slots, in metres. A group with fewer members takes the first ones.
    pub fn points(points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self(Kind::Points { points: super::points(points) })
    }

    /// Abreast, this many deep.
    pub fn line(ranks: usize) -> Self {
        Self(Kind::Line { ranks: Some(ranks) })
    }

    /// One behind the other, this many abreast.
    pub fn column(files: usize) -> Self {
        Self(Kind::Column { files: Some(files) })
    }

    /// Rings within rings.
    pub fn disc() -> Self {
        Self(Kind::Disc {})
    }

    /// A hollow square, whose sides are this many deep.
    pub fn square(ranks: usize) -> Self {
        Self(Kind::Square { ranks: Some(ranks) })
    }

    /// A polygon in metres from the centre, filled evenly whatever the spacing.
    pub fn outline(corners: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self::outline_with_holes(corners, Vec::<Vec<Point>>::new())
    }

    /// As [`Shape::outline`], less these polygons.
    pub fn outline_with_holes(
        corners: impl IntoIterator<Item = impl Into<Point>>,
        holes: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Point>>>,
    ) -> Self {
        Self(Kind::Outline {
            outline: super::points(corners),
            holes: holes.into_iter().map(super::points).collect(),
        })
    }

    /// Words that read along x, in the font that is built in, as large as the members can fill.
    pub fn text(text: impl Into<String>) -> Self {
        Self(Kind::Text { text: text.into(), font: None })
    }

    /// As [`Shape::text`], in the font of a TrueType or OpenType file.
    pub fn text_in_font(text: &str, font: &[u8]) -> Result<Self, Invalid> {
        Ok(Self(Kind::Drawn(Arc::new(figure::lettered(text, Some(font))?))))
    }

    /// The pixels for which `is_inked(column, row)` holds, with row 0 at the top, as large as the
    /// members can fill.
    pub fn image(columns: u16, rows: u16, mut is_inked: impl FnMut(u16, u16) -> bool) -> Self {
        let runs = |row: u16| {
            let inked: Vec<u32> =
                (0..columns).filter(|&column| is_inked(column, row)).map(u32::from).collect();
            inked
                .chunk_by(|a, b| a + 1 == *b)
                .map(|run| [run[0], run[0] + run.len() as u32])
                .collect()
        };
        Self(Kind::Drawn(Arc::new(Figure::Rows((0..rows).rev().map(runs).collect()))))
    }

    #[doc(hidden)]
    pub fn file(&self) -> Option<ShapeFile<'_>> {
        match &self.0 {
            Kind::Text { text, font: Some(_) } => Some(ShapeFile::Font { text }),
            Kind::Svg { .. } => Some(ShapeFile::Svg),
            Kind::Image { .. } => Some(ShapeFile::Image),
            _ => None,
        }
    }

    /// The figure that it fills, if it is of that kind.
    fn figure(&self) -> Result<Option<Arc<Figure>>, Invalid> {
        let ring =
            |corners: &Vec<Point>| plane::anticlockwise(corners.iter().map(|corner| corner.xy()));
        Ok(match &self.0 {
            _ if self.file().is_some() => {
                return Err(Invalid::new(
                    "kind",
                    "only a scene can name a file",
                    "use `Shape::image` or `Shape::text_in_font`",
                ));
            }
            Kind::Outline { outline, holes } => {
                check::polygon("outline", outline)
                    .and(holes.iter().try_for_each(|hole| check::polygon("holes", hole)))?;
                let holes = holes.iter().map(|hole| ring(hole).into_iter().rev().collect());
                Some(Arc::new(Figure::Rings(holes.chain([ring(outline)]).collect())))
            }
            Kind::Text { text, .. } => Some(Arc::new(figure::lettered(text, None)?)),
            Kind::Drawn(figure) => Some(Arc::clone(figure)),
            _ => None,
        })
    }

    fn check_figure(&self, count: usize, radius: f64) -> Result<(), Invalid> {
        let Some(area) = self.figure()?.map(|figure| figure.area()) else { return Ok(()) };
        let room = (area / (LEAST_ROOM * radius * radius)).floor();
        match self.0 {
            _ if area <= 0.0 => Err(Invalid::new(
                "kind",
                "there is nothing to fill in this shape",
                "give it letters, or dark parts on a light or clear ground",
            )),
            Kind::Outline { .. } if room < count as f64 => Err(Invalid::new(
                "outline",
                format!("the outline has room for {room} of the {count} members"),
                "enlarge it",
            )),
            _ => Ok(()),
        }
    }

    /// The number of slots, if the shape lists them.
    pub(crate) fn capacity(&self) -> Option<usize> {
        match &self.0 {
            Kind::Points { points } => Some(points.len()),
            _ => None,
        }
    }

    pub(crate) fn check(&self, count: usize, radius: f64) -> Result<(), Invalid> {
        match &self.0 {
            Kind::Block { files: Some(files) } | Kind::Column { files: Some(files) } => {
                check_count("files", *files)
            }
            Kind::Line { ranks: Some(ranks) } | Kind::Square { ranks: Some(ranks) } => {
                check_count("ranks", *ranks)
            }
            Kind::Points { points } => check_points(points, count, radius),
            _ => self.check_figure(count, radius),
        }
        .map_err(|fault| fault.within("shape"))
    }

    pub(crate) fn slots(&self, count: usize, spacing: f64) -> Slots {
        let square = (count as f64).sqrt().ceil() as usize;
        let slots: Vec<DVec2> = match &self.0 {
            Kind::Block { files } => ranks(count, spacing, |_| files.unwrap_or(square)),
            Kind::Wedge {} => ranks(count, spacing, |rank| rank + 1),
            Kind::Ring {} => {
                let radius = spacing / 2.0 / libm::sin(PI / count.max(2) as f64);
                (0..count)
                    .map(|k| plane::direction(TAU * k as f64 / count as f64) * radius)
                    .collect()
            }
            Kind::Points { points } => points.iter().take(count).map(|p| p.xy()).collect(),
            Kind::Line { ranks: deep } => {
                ranks(count, spacing, |_| count.div_ceil(deep.unwrap_or(1)))
            }
            Kind::Column { files } => ranks(count, spacing, |_| files.unwrap_or(1)),
            Kind::Disc {} => disc(count, spacing),
            Kind::Square { ranks } => hollow_square(count, ranks.unwrap_or(1), spacing),
            kind => {
                let (figure, spacing) = (
                    self.figure().ok().flatten().filter(|_| count > 0),
                    Some(spacing).filter(|_| !matches!(kind, Kind::Outline { .. })),
                );
                return figure.map_or(Slots::Known(Vec::new()), |figure| {
                    Slots::Filling(Box::new(figure.fill(count, spacing)))
                });
            }
        };
        let centre = plane::mean(slots.iter().copied());
        Slots::Known(slots.into_iter().map(|slot| slot - centre).collect())
    }
}

fn check_count(key: &str, count: usize) -> Result<(), Invalid> {
    check::number(key, count as f64, 1.0..=crate::types::MOST_AGENTS as f64, "")
}

fn check_points(points: &[Point], count: usize, radius: f64) -> Result<(), Invalid> {
    check::points("points", points)?;
    if points.len() < count {
        let cause = format!("the shape has {} points for {count} members", points.len());
        return Err(Invalid::new("points", cause, "list a point for each member"));
    }
    let mut taken = DiscGrid::new(radius);
    for (index, point) in points.iter().enumerate() {
        if taken.gap(point.xy()) < -1e-9 {
            let cause = format!("a member at {} would overlap one at an earlier point", point.xy());
            let remedy = format!("keep the points {} m apart, or lower `radius`", 2.0 * radius);
            return Err(Invalid::new(&format!("points.{index}"), cause, remedy));
        }
        taken.add(point.xy(), radius);
    }
    Ok(())
}

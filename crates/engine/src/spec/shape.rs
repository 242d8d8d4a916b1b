use std::f64::consts::{PI, TAU};
use std::sync::{Arc, LazyLock};

use muster_geom::fill::Fill;
use muster_geom::{DVec2, DiscGrid, Invalid, Point, check, plane};
use muster_keys::{Key, KeyValue, Table, Tagged, ValueType};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::drawing::{self, Drawing};
use super::layouts::{disc, hollow_square, ranks};
use super::quantities::POSITIVE_AGENT_COUNT;

/// The least area that a filled outline needs for each member.
const MIN_AREA_SQUARE_RADII: f64 = 5.5;
/// The ranks of a line or a hollow square, and the files of a column.
const DEFAULT_THICKNESS: usize = 1;

/// Where a formation's members stand, in its own frame: x forward and y left. The mean of the slots
/// is the formation's centre; an outline lies as it is given, and text and pictures are centred.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape(Layout);

/// Declares the enum [`Layout`] and its description `LAYOUTS`. A variant's keys are as in `keys!`.
macro_rules! layouts {
    ($(
        $(#[doc = $doc:literal])*
        $variant:ident {$(
            $(#[doc = $key_doc:literal])*
            $(#[serde $serde:tt])?
            $key:ident: $type:ty [$($modifier:ident $arguments:tt),* $(,)?];
        )*}
    )*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
        enum Layout {
            $($variant { $($(#[serde $serde])? $key: $type,)* },)*
            #[serde(skip)]
            Drawn(Arc<Drawing>),
        }

        static LAYOUTS: LazyLock<Tagged> = LazyLock::new(|| Tagged {
            name: "Shape",
            noun: "a shape",
            doc: "Where a formation's members stand, in its own frame under any axes: x forward and y left.".into(),
            variants: vec![$(Table::new(stringify!($variant), "this shape", concat!($($doc),*), vec![$(
                Key::new::<$type>(stringify!($key), concat!($($key_doc),*))$(.$modifier $arguments)*
            ),*])),*],
        });

        impl Layout {
            fn check_ranges(&self) -> Result<(), Invalid> {
                let (kind, values): (&str, &[&dyn KeyValue]) = match self {
                    $(Self::$variant { $($key),* } => (stringify!($variant), &[$($key),*]),)*
                    Self::Drawn(_) => return Ok(()),
                };
                let keys = LAYOUTS.variant(kind).into_iter().flat_map(|table| &table.keys);
                keys.zip(values).try_for_each(|(key, value)| value.check_as(key))
            }
        }
    };
}

layouts! {
    /// Ranks, filled from the front.
    Block {
        /// How many members stand abreast.
        files: Option<usize> [quantity(POSITIVE_AGENT_COUNT), default_note("as many as there are ranks")];
    }
    /// Ranks of 1, 2, 3 and more members.
    Wedge {}
    /// One circle.
    Ring {}
    /// Members stand abreast.
    Line {
        /// How many members stand behind each other.
        ranks: Option<usize> [quantity(POSITIVE_AGENT_COUNT), default(DEFAULT_THICKNESS)];
    }
    /// Members stand one behind the other.
    Column {
        /// How many members stand abreast.
        files: Option<usize> [quantity(POSITIVE_AGENT_COUNT), default(DEFAULT_THICKNESS)];
    }
    /// Rings within rings.
    Disc {}
    /// A hollow square.
    Square {
        /// How many members deep its sides are.
        ranks: Option<usize> [quantity(POSITIVE_AGENT_COUNT), default(DEFAULT_THICKNESS)];
    }
    /// The slots as they are listed.
    Points {
        /// In metres, with x forward and y left.
        points: Vec<Point> [own_frame(), required("[[0, 0], [0, 2]]")];
    }
    /// A polygon less its holes, filled evenly.
    Outline {
        /// The corners, in metres from the centre.
        outline: Vec<Point> [written_as(ValueType::Polygon), own_frame(), required("[[0, 0], [9, 0], [0, 9]]")];
        /// The polygons that are left out.
        #[serde(default)]
        holes: Vec<Vec<Point>> [written_as(ValueType::List(Box::new(ValueType::Polygon))), own_frame()];
    }
    /// Letters, filled evenly.
    Text {
        /// The letters.
        text: String [required("\"HELLO\"")];
        /// A TrueType or OpenType file.
        font: Option<String> [];
    }
    /// What is drawn in an SVG file, filled evenly.
    Svg {
        /// The file's name.
        file: String [required("\"logo.svg\"")];
    }
    /// What is drawn in a PNG or JPEG file, filled evenly.
    Image {
        /// The file's name.
        file: String [required("\"logo.png\"")];
    }
}

#[doc(hidden)]
impl KeyValue for Shape {
    fn value_type() -> ValueType {
        ValueType::Tagged(&LAYOUTS)
    }

    fn check_as(&self, key: &Key) -> Result<(), Invalid> {
        self.0.check_ranges().map_err(|invalid| invalid.within(key.name))
    }
}

/// A shape in a snapshot, which can also be a drawing that no keys describe.
#[derive(Serialize, Deserialize)]
enum StoredShape {
    #[serde(rename = "Worded")]
    Declared(Layout),
    Drawn(#[serde(with = "muster_store::shared")] Arc<Drawing>),
}

impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            layout if serializer.is_human_readable() => layout.serialize(serializer),
            Layout::Drawn(drawing) => StoredShape::Drawn(Arc::clone(drawing)).serialize(serializer),
            layout => StoredShape::Declared(layout.clone()).serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return Layout::deserialize(deserializer).map(Self);
        }
        Ok(Self(match StoredShape::deserialize(deserializer)? {
            StoredShape::Declared(layout) => layout,
            StoredShape::Drawn(drawing) => Layout::Drawn(drawing),
        }))
    }
}

/// A shape's slots, or the unfinished fill that will give them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Slots {
    Known(Vec<DVec2>),
    Filling(Box<Fill>),
}

/// A file that a scene's shape names, for the scene's reader to open.
#[derive(Clone, Copy, Debug)]
pub enum ShapeFile<'a> {
    /// A TrueType or OpenType file.
    Font {
        /// What is to be set in the font.
        text: &'a str,
    },
    /// An SVG drawing.
    Svg,
    /// A PNG or JPEG image.
    Image,
}

impl Default for Shape {
    /// A block that is as near to square as can be.
    fn default() -> Self {
        Self(Layout::Block { files: None })
    }
}

impl Shape {
    /// Ranks of `files` members, filled from the front. A short last rank is centred.
    pub fn block(files: usize) -> Self {
        Self(Layout::Block { files: Some(files) })
    }

    /// Ranks of 1, 2, 3, … members.
    pub fn wedge() -> Self {
        Self(Layout::Wedge {})
    }

    /// One circle, with a slot straight ahead.
    pub fn ring() -> Self {
        Self(Layout::Ring {})
    }

    /// These slots, in metres. A group with fewer members takes the first ones.
    pub fn points(points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self(Layout::Points { points: super::points(points) })
    }

    /// Abreast, this many deep.
    pub fn line(ranks: usize) -> Self {
        Self(Layout::Line { ranks: Some(ranks) })
    }

    /// One behind the other, this many abreast.
    pub fn column(files: usize) -> Self {
        Self(Layout::Column { files: Some(files) })
    }

    /// Rings within rings.
    pub fn disc() -> Self {
        Self(Layout::Disc {})
    }

    /// A hollow square, whose sides are this many deep.
    pub fn square(ranks: usize) -> Self {
        Self(Layout::Square { ranks: Some(ranks) })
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
        Self(Layout::Outline {
            outline: super::points(corners),
            holes: holes.into_iter().map(super::points).collect(),
        })
    }

    /// Text that reads along x, in the font that is built in, as large as the members can fill.
    pub fn text(text: impl Into<String>) -> Self {
        Self(Layout::Text { text: text.into(), font: None })
    }

    /// As [`Shape::text`], in the font of a TrueType or OpenType file.
    pub fn text_in_font(text: &str, font: &[u8]) -> Result<Self, Invalid> {
        Ok(Self(Layout::Drawn(Arc::new(drawing::text_outlines(text, Some(font))?))))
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
        Self(Layout::Drawn(Arc::new(Drawing::Rows((0..rows).rev().map(runs).collect()))))
    }

    /// The file that the shape names, for the scene reader to open.
    #[doc(hidden)]
    pub fn file(&self) -> Option<ShapeFile<'_>> {
        match &self.0 {
            Layout::Text { text, font: Some(_) } => Some(ShapeFile::Font { text }),
            Layout::Svg { .. } => Some(ShapeFile::Svg),
            Layout::Image { .. } => Some(ShapeFile::Image),
            _ => None,
        }
    }

    /// The drawing that the shape fills, unless it has ranks, rings or points.
    fn drawing(&self) -> Result<Option<Arc<Drawing>>, Invalid> {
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
            Layout::Outline { outline, holes } => {
                check::polygon("outline", outline)
                    .and(holes.iter().try_for_each(|hole| check::polygon("holes", hole)))?;
                let holes = holes.iter().map(|hole| ring(hole).into_iter().rev().collect());
                Some(Arc::new(Drawing::Rings(holes.chain([ring(outline)]).collect())))
            }
            Layout::Text { text, .. } => Some(Arc::new(drawing::text_outlines(text, None)?)),
            Layout::Drawn(drawing) => Some(Arc::clone(drawing)),
            _ => None,
        })
    }

    fn check_drawing(&self, count: usize, radius: f64) -> Result<(), Invalid> {
        let Some(area) = self.drawing()?.map(|drawing| drawing.area()) else { return Ok(()) };
        let room = (area / (MIN_AREA_SQUARE_RADII * radius * radius)).floor();
        match self.0 {
            _ if area <= 0.0 => Err(Invalid::new(
                "kind",
                "there is nothing to fill in this shape",
                "give it letters, or dark parts on a light or clear ground",
            )),
            Layout::Outline { .. } if room < count as f64 => Err(Invalid::new(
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
            Layout::Points { points } => Some(points.len()),
            _ => None,
        }
    }

    pub(crate) fn check(&self, count: usize, radius: f64) -> Result<(), Invalid> {
        let checked = self.0.check_ranges().and_then(|()| match &self.0 {
            Layout::Points { points } => check_points(points, count, radius),
            _ => self.check_drawing(count, radius),
        });
        checked.map_err(|invalid| invalid.within("shape"))
    }

    /// Whether a shape that was read from a snapshot can be laid out. Quicker than `check`.
    pub(crate) fn is_sound(&self) -> bool {
        match &self.0 {
            Layout::Drawn(drawing) => drawing.is_sound(),
            layout => layout.check_ranges().is_ok(),
        }
    }

    pub(crate) fn slots(&self, count: usize, spacing: f64) -> Slots {
        let square = (count as f64).sqrt().ceil() as usize;
        let slots: Vec<DVec2> = match &self.0 {
            Layout::Block { files } => ranks(count, spacing, |_| files.unwrap_or(square)),
            Layout::Wedge {} => ranks(count, spacing, |rank| rank + 1),
            Layout::Ring {} => {
                let radius = spacing / 2.0 / libm::sin(PI / count.max(2) as f64);
                (0..count)
                    .map(|k| plane::direction(TAU * k as f64 / count as f64) * radius)
                    .collect()
            }
            Layout::Points { points } => points.iter().take(count).map(|p| p.xy()).collect(),
            Layout::Line { ranks: deep } => {
                ranks(count, spacing, |_| count.div_ceil(deep.unwrap_or(DEFAULT_THICKNESS)))
            }
            Layout::Column { files } => {
                ranks(count, spacing, |_| files.unwrap_or(DEFAULT_THICKNESS))
            }
            Layout::Disc {} => disc(count, spacing),
            Layout::Square { ranks } => {
                hollow_square(count, ranks.unwrap_or(DEFAULT_THICKNESS), spacing)
            }
            layout => {
                let (drawing, spacing) = (
                    self.drawing().ok().flatten().filter(|_| count > 0),
                    Some(spacing).filter(|_| !matches!(layout, Layout::Outline { .. })),
                );
                return drawing.map_or(Slots::Known(Vec::new()), |drawing| {
                    Slots::Filling(Box::new(drawing.fill(count, spacing)))
                });
            }
        };
        let centre = plane::mean(slots.iter().copied());
        Slots::Known(slots.into_iter().map(|slot| slot - centre).collect())
    }
}

fn check_points(points: &[Point], count: usize, radius: f64) -> Result<(), Invalid> {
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

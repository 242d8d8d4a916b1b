//! Between a program's axes and the engine's.

use std::str::FromStr;

use muster::Point;
use serde_json::Value;

use crate::Error;

/// The keys whose values are points or lists of them, and those whose values are angles.
const POINTS: &[&str] = &[
    "at",
    "each",
    "ends",
    "from",
    "outline",
    "points",
    "polygon",
    "positions",
    "steer",
    "to",
    "triangles",
    "via",
];
const ANGLES: &[&str] = &["angle", "facing"];

/// The axes of all that goes into a session and comes out of it. Scene files always have z up.
///
/// A point of two numbers lies on the ground: with y up it is `[x, z]`. An angle is a turn from +x
/// about the up axis, so it runs clockwise, seen from above, only for left-handed axes. A formation's
/// shape lies in its own frame under any axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Axes {
    /// `z_up`: right-handed, as in the scene file and Blender.
    #[default]
    ZUp,
    /// `y_up`: right-handed, as in three.js, Godot and glTF. North is -z.
    YUp,
    /// `y_up_left`: left-handed, as in Unity and Babylon.js. North is +z.
    YUpLeft,
}

impl FromStr for Axes {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "z_up" => Ok(Self::ZUp),
            "y_up" => Ok(Self::YUp),
            "y_up_left" => Ok(Self::YUpLeft),
            _ => Err(Error::new(
                format!("there are no axes `{name}`"),
                "use `z_up`, `y_up` or `y_up_left`",
            )),
        }
    }
}

impl Axes {
    /// One of the engine's points or vectors, in these axes.
    pub fn outward(self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        match self {
            Self::ZUp => [x, y, z],
            Self::YUp => [x, z, opposite(y)],
            Self::YUpLeft => [x, z, y],
        }
    }

    pub(crate) fn point(self, point: Point) -> [f64; 3] {
        self.outward([point.x(), point.y(), point.z().unwrap_or(0.0)])
    }

    /// An angle, in either direction.
    pub(crate) fn turn(self, degrees: f64) -> f64 {
        if self == Self::YUpLeft { opposite(degrees) } else { degrees }
    }

    /// Turns the points and angles in a table of words into the engine's.
    pub(crate) fn words_inward(self, words: &mut Value) {
        self.convert(words, &|numbers| match numbers {
            [_, north] => self.mirror(north),
            [_, up, north] => {
                self.mirror(north);
                std::mem::swap(up, north);
            }
            _ => {}
        });
    }

    /// The reverse of [`Axes::words_inward`].
    pub(crate) fn words_outward(self, words: &mut Value) {
        self.convert(words, &|numbers| match numbers {
            [_, north] => self.mirror(north),
            [_, north, up] => {
                self.mirror(north);
                std::mem::swap(north, up);
            }
            _ => {}
        });
    }

    fn convert(self, words: &mut Value, point: &dyn Fn(&mut [Value])) {
        let table = words.as_object_mut().filter(|_| self != Self::ZUp);
        for (key, value) in table.into_iter().flatten() {
            match (key.as_str(), value.as_f64()) {
                ("shape", _) => {}
                ("track", _) => each_point(value, &|key| {
                    key.get_mut(2).into_iter().for_each(|north| self.mirror(north));
                }),
                (key, Some(angle)) if ANGLES.contains(&key) => *value = self.turn(angle).into(),
                (key, _) if POINTS.contains(&key) && value.is_array() => each_point(value, point),
                _ => self.convert(value, point),
            }
        }
    }

    fn mirror(self, north: &mut Value) {
        if let (Self::YUp, Some(number)) = (self, north.as_f64()) {
            *north = opposite(number).into();
        }
    }
}

fn each_point(value: &mut Value, change: &dyn Fn(&mut [Value])) {
    match value.as_array_mut() {
        Some(numbers) if numbers.iter().all(Value::is_number) => change(numbers),
        list => list.into_iter().flatten().for_each(|item| each_point(item, change)),
    }
}

/// Never -0, whose bits would change the hash.
fn opposite(number: f64) -> f64 {
    0.0 - number
}

use std::str::FromStr;

use muster_geom::{Invalid, Point};

/// A game's axes. A world has z up, and the methods convert its points, vectors and angles to and
/// from the game's axes.
///
/// ```
/// use muster::Axes;
///
/// let north_and_up = [0.0, 5.0, 1.0];
/// assert_eq!(Axes::YUp.outward(north_and_up), [0.0, 1.0, -5.0]);
/// assert_eq!(Axes::YUp.inward([0.0, 1.0, -5.0]), north_and_up);
/// assert_eq!(Axes::YUp.on_ground([0.0, -5.0]), [0.0, 5.0]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Axes {
    /// `z_up`: right-handed, as in the scene file and Blender.
    #[default]
    ZUp,
    /// `y_up`: right-handed, as in Bevy, Godot, three.js and glTF. North is -z.
    YUp,
    /// `y_up_left`: left-handed, as in Unity and Babylon.js. North is +z.
    YUpLeft,
}

impl Axes {
    /// Converts a world's point or vector to these axes. A point without a height gets a height of
    /// 0.
    #[inline]
    pub fn outward(self, point: impl Into<Point>) -> [f64; 3] {
        let [x, y, z] = point.into().xyz().to_array();
        match self {
            Self::ZUp => [x, y, z],
            Self::YUp => [x, z, opposite(y)],
            Self::YUpLeft => [x, z, y],
        }
    }

    /// Converts a point or vector in these axes to a world's.
    pub fn inward(self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        if self == Self::YUp { [x, opposite(z), y] } else { self.outward([x, y, z]) }
    }

    /// Converts a ground point in these axes to a world's: with y up it is `[x, z]`. The point
    /// names no height, so it lies on the lowest storey, or for flyers at their own altitude.
    pub fn on_ground(self, [x, other]: [f64; 2]) -> [f64; 2] {
        [x, if self == Self::YUp { opposite(other) } else { other }]
    }

    /// A triangle of a game's mesh, for [`Level::new`](crate::Level::new). Its front stays its front,
    /// though left-handed axes wind it the other way.
    pub fn triangle(self, corners: [[f64; 3]; 3]) -> [[f64; 3]; 3] {
        let [a, b, c] = corners.map(|corner| self.inward(corner));
        if self == Self::YUpLeft { [a, c, b] } else { [a, b, c] }
    }

    /// Converts a heading, in degrees from +x about the up axis, to or from these axes.
    #[inline]
    pub fn turn(self, degrees: f64) -> f64 {
        if self == Self::YUpLeft { opposite(degrees) } else { degrees }
    }
}

impl FromStr for Axes {
    type Err = Invalid;

    fn from_str(name: &str) -> Result<Self, Invalid> {
        match name {
            "z_up" => Ok(Self::ZUp),
            "y_up" => Ok(Self::YUp),
            "y_up_left" => Ok(Self::YUpLeft),
            _ => Err(Invalid::new(
                "axes",
                format!("there are no axes `{name}`"),
                "use `z_up`, `y_up` or `y_up_left`",
            )),
        }
    }
}

/// Never -0, so that all axes give a world the same bits.
#[inline]
fn opposite(number: f64) -> f64 {
    0.0 - number
}

use glam::{DVec2, DVec3, dvec2};
use serde::{Deserialize, Serialize};

/// A place, in metres: `[x, y]` on the ground, or `[x, y, z]` with z up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<f64>", into = "Vec<f64>")]
pub struct Point {
    x: f64,
    y: f64,
    z: Option<f64>,
}

impl Point {
    /// Metres east.
    pub fn x(self) -> f64 {
        self.x
    }

    /// Metres north.
    pub fn y(self) -> f64 {
        self.y
    }

    /// Metres up, if the point names a height.
    pub fn z(self) -> Option<f64> {
        self.z
    }

    #[doc(hidden)]
    pub fn xy(self) -> DVec2 {
        dvec2(self.x, self.y)
    }

    #[doc(hidden)]
    pub fn xyz(self) -> DVec3 {
        self.xy().extend(self.z.unwrap_or(0.0))
    }

    #[doc(hidden)]
    pub fn on(point: DVec2, z: Option<f64>) -> Self {
        Self { x: point.x, y: point.y, z }
    }
}

impl From<[f64; 2]> for Point {
    fn from([x, y]: [f64; 2]) -> Self {
        Self { x, y, z: None }
    }
}

impl From<[f64; 3]> for Point {
    fn from([x, y, z]: [f64; 3]) -> Self {
        Self { x, y, z: Some(z) }
    }
}

#[doc(hidden)]
impl From<DVec2> for Point {
    fn from(point: DVec2) -> Self {
        point.to_array().into()
    }
}

impl TryFrom<Vec<f64>> for Point {
    type Error = String;

    fn try_from(numbers: Vec<f64>) -> Result<Self, String> {
        match numbers[..] {
            [x, y] => Ok([x, y].into()),
            [x, y, z] => Ok([x, y, z].into()),
            _ => Err(format!("a point has 2 or 3 numbers, not {}", numbers.len())),
        }
    }
}

impl From<Point> for Vec<f64> {
    fn from(point: Point) -> Self {
        [point.x, point.y].into_iter().chain(point.z).collect()
    }
}

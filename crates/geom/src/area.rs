use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::{Bounds, Invalid, Point, check, plane};

/// A part of the ground: a circle, a box or a polygon.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Area(AreaForm);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum AreaForm {
    Circle {
        at: Point,
        radius: f64,
    },
    Box {
        at: Point,
        size: [f64; 2],
        #[serde(default)]
        angle: f64,
    },
    Polygon(Vec<Point>),
}

impl Area {
    /// A disc centred on `at`, with its radius in metres.
    pub fn circle(at: impl Into<Point>, radius: f64) -> Self {
        Self(AreaForm::Circle { at: at.into(), radius })
    }

    /// A box centred on `at`: its size in metres, turned anticlockwise by `angle` degrees.
    pub fn rectangle(at: impl Into<Point>, size: [f64; 2], angle: f64) -> Self {
        Self(AreaForm::Box { at: at.into(), size, angle })
    }

    /// A polygon in either winding, which must not cross itself.
    pub fn polygon(corners: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self(AreaForm::Polygon(corners.into_iter().map(Into::into).collect()))
    }

    /// Whether the point lies in the area.
    pub fn contains(&self, point: impl Into<Point>) -> bool {
        self.depth(point.into().xy()) >= 0.0
    }

    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Invalid> {
        match &self.0 {
            AreaForm::Circle { at, radius } => check::point("at", *at)
                .and(check::size("radius", *radius))
                .map_err(|fault| fault.within("circle")),
            AreaForm::Box { at, size, angle } => check::point("at", *at)
                .and(size.iter().try_for_each(|side| check::size("size", *side)))
                .and(check::angle("angle", *angle))
                .map_err(|fault| fault.within("box")),
            AreaForm::Polygon(corners) => check::polygon("polygon", corners),
        }
    }

    /// The z of the centre or of the first corner, which picks a storey.
    #[doc(hidden)]
    pub fn z(&self) -> Option<f64> {
        match &self.0 {
            AreaForm::Circle { at, .. } | AreaForm::Box { at, .. } => at.z(),
            AreaForm::Polygon(corners) => corners.first()?.z(),
        }
    }

    #[doc(hidden)]
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.ring())
    }

    /// The centre and radius, if the area is a circle.
    #[doc(hidden)]
    pub fn as_circle(&self) -> Option<(DVec2, f64)> {
        match self.0 {
            AreaForm::Circle { at, radius } => Some((at.xy(), radius)),
            _ => None,
        }
    }

    /// The outline, anticlockwise. A circle gives a circumscribed polygon of 64 sides.
    #[doc(hidden)]
    pub fn ring(&self) -> Vec<DVec2> {
        match &self.0 {
            AreaForm::Circle { at, radius } => plane::circumscribed_polygon(at.xy(), *radius, 64),
            AreaForm::Box { at, size, angle } => {
                let half = DVec2::from(*size) / 2.0;
                let turn = plane::direction(angle.to_radians());
                Bounds { min: -half, max: half }.corners().map(|c| at.xy() + turn.rotate(c)).into()
            }
            AreaForm::Polygon(corners) => plane::anticlockwise(corners.iter().map(|p| p.xy())),
        }
    }

    /// The distance from the point to the outline: positive inside, and negative outside.
    #[doc(hidden)]
    pub fn depth(&self, point: DVec2) -> f64 {
        if let Some((centre, radius)) = self.as_circle() {
            return radius - centre.distance(point);
        }
        plane::depth(&self.ring(), point)
    }
}

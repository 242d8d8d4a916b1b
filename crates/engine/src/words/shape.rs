use std::f64::consts::{PI, TAU};

use muster_geom::{DVec2, Invalid, Point, check, dvec2, plane};
use serde::{Deserialize, Serialize};

use crate::placement::Taken;

/// Where a formation's members stand, in its own frame: x forward and y left. The mean of the slots
/// is the formation's centre.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Shape(Form);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
enum Form {
    Block { files: Option<usize> },
    Wedge {},
    Ring {},
    Points { points: Vec<Point> },
}

impl Default for Shape {
    /// A block that is as near to square as can be.
    fn default() -> Self {
        Self(Form::Block { files: None })
    }
}

impl Shape {
    /// Ranks of `files` members, filled from the front. A short last rank is centred.
    pub fn block(files: usize) -> Self {
        Self(Form::Block { files: Some(files) })
    }

    /// Ranks of 1, 2, 3, … members.
    pub fn wedge() -> Self {
        Self(Form::Wedge {})
    }

    /// One circle, with a slot straight ahead.
    pub fn ring() -> Self {
        Self(Form::Ring {})
    }

    /// These slots, in metres. A group with fewer members takes the first ones.
    pub fn points(points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self(Form::Points { points: super::points(points) })
    }

    /// The number of slots, if the shape lists them.
    pub(crate) fn capacity(&self) -> Option<usize> {
        match &self.0 {
            Form::Points { points } => Some(points.len()),
            _ => None,
        }
    }

    pub(crate) fn check(&self, count: usize, radius: f64) -> Result<(), Invalid> {
        match &self.0 {
            Form::Block { files: Some(files) } => {
                check::number("files", *files as f64, 1.0..=crate::MOST_AGENTS as f64, "")
            }
            Form::Points { points } => check_points(points, count, radius),
            _ => Ok(()),
        }
        .map_err(|fault| fault.within("shape"))
    }

    pub(crate) fn slots(&self, count: usize, spacing: f64) -> Vec<DVec2> {
        let square = (count as f64).sqrt().ceil() as usize;
        let slots: Vec<DVec2> = match &self.0 {
            Form::Block { files } => ranks(count, spacing, |_| files.unwrap_or(square)),
            Form::Wedge {} => ranks(count, spacing, |rank| rank + 1),
            Form::Ring {} => {
                let radius = spacing / 2.0 / libm::sin(PI / count.max(2) as f64);
                (0..count)
                    .map(|k| plane::direction(TAU * k as f64 / count as f64) * radius)
                    .collect()
            }
            Form::Points { points } => points.iter().take(count).map(|p| p.xy()).collect(),
        };
        let centre = plane::mean(slots.iter().copied());
        slots.into_iter().map(|slot| slot - centre).collect()
    }
}

fn ranks(count: usize, spacing: f64, files_in: impl Fn(usize) -> usize) -> Vec<DVec2> {
    let (mut slots, mut rank) = (Vec::with_capacity(count), 0);
    while slots.len() < count {
        let files = files_in(rank).min(count - slots.len());
        let across = |file: usize| file as f64 - (files - 1) as f64 / 2.0;
        slots.extend((0..files).map(|file| dvec2(-(rank as f64), across(file)) * spacing));
        rank += 1;
    }
    slots
}

fn check_points(points: &[Point], count: usize, radius: f64) -> Result<(), Invalid> {
    check::points("points", points)?;
    if points.len() < count {
        let cause = format!("the shape has {} points for {count} members", points.len());
        return Err(Invalid::new("points", cause, "list a point for each member"));
    }
    let mut taken = Taken::new(radius);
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

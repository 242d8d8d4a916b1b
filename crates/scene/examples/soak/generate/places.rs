//! Random points and areas.

use std::f64::consts::TAU;

use muster_geom::{DVec2, DVec3, dvec2, plane};

use super::{Generator, list_text, rectangle, xy_text};
use crate::geometry::{Footprint, STOREY_HEIGHT_METRES};

/// An area, and its text in a scene file.
pub type WrittenArea = (Footprint, String);

impl Generator {
    /// A random point, in the layout's coordinates.
    pub fn random_point(&mut self) -> DVec2 {
        self.half * dvec2(self.random.between(-1.0, 1.0), self.random.between(-1.0, 1.0))
    }

    /// A point of the world on either storey, and never on the ramp between them.
    pub fn on_a_storey(&mut self, point: DVec2) -> Option<DVec3> {
        let is_up = self.chance(0.6);
        let geometry = &self.generated.geometry;
        let Some(deck) = &geometry.deck else { return Some(point.extend(0.0)) };
        let rise = if is_up && deck.top.distance(point) < 0.0 { STOREY_HEIGHT_METRES } else { 0.0 };
        let is_off_the_ramp = deck.ramp.as_ref().is_none_or(|ramp| ramp.distance(point) > 0.5);
        is_off_the_ramp.then_some(point.extend(geometry.floor + rise))
    }

    /// A random point of the world with this clearance for a group at a time, or the most that is found.
    pub fn free_point(&mut self, group: usize, time: f64, mut room: f64) -> DVec3 {
        loop {
            let is_fenced = !self.yards.is_empty() && self.chance(0.12);
            let point =
                if is_fenced { self.pick(&self.yards.clone()) } else { self.random_point() };
            let has_room = |feet: &DVec3, generator: &Self| {
                generator.generated.geometry.clearance(*feet, group as u32, time, [9.0, 0.0])
                    >= room
            };
            if let Some(feet) =
                self.on_a_storey(self.to_world(point)).filter(|feet| has_room(feet, self))
            {
                return feet;
            }
            room -= 0.005;
        }
    }

    /// Most goals are in the open. The rest may be in a wall, or off the ground.
    pub fn goal(&mut self, group: usize) -> DVec3 {
        let (point, room) = (self.random_point() * 1.15, self.pick(&[0.4, 1.0, 2.0, 3.0]));
        let unchecked = self.on_a_storey(self.to_world(point)).filter(|_| self.chance(0.1));
        unchecked.unwrap_or_else(|| self.free_point(group, super::LAST_EDIT_SECONDS, room))
    }

    /// Only a level, or the air, needs a z.
    pub fn point_text(&self, point: DVec3) -> String {
        if self.generated.geometry.deck.is_some() || point.z != 0.0 {
            format!("[{}, {}, {}]", point.x, point.y, point.z)
        } else {
            xy_text(point.truncate())
        }
    }

    pub fn circle(&self, centre: DVec3, radius: f64) -> WrittenArea {
        let text = format!("circle = {{ at = {}, radius = {radius} }}", self.point_text(centre));
        (Footprint::new(vec![centre.truncate()], radius), text)
    }

    /// A box. The centre and the angle are in the layout's coordinates.
    pub fn box_area(&self, centre: DVec2, size: DVec2, degrees: f64) -> WrittenArea {
        let (at, size) = (self.to_world(centre), (size * 100.0).round() / 100.0);
        let angle = (self.angle + degrees) % 360.0;
        let text =
            format!("box = {{ at = {}, size = {}, angle = {angle} }}", xy_text(at), xy_text(size));
        (Footprint::new(rectangle(at, size, angle).into(), 0.0), text)
    }

    /// Corners all round the centre, at between `min_share` and 1 times `reach`, in either winding.
    pub fn star(&mut self, corners: usize, reach: DVec2, min_share: f64) -> Vec<DVec2> {
        let winding = self.pick(&[-TAU, TAU]) / corners as f64;
        let corner = |k: usize| {
            let direction = plane::direction((k as f64 + self.random.between(-0.2, 0.2)) * winding);
            direction * reach * self.random.between(min_share, 1.0)
        };
        (0..corners).map(corner).collect()
    }

    /// A circle, a box or a polygon, which extends up to `reach` from its centre.
    pub fn any_area(&mut self, reach: f64) -> WrittenArea {
        let (centre, reach) = (self.random_point(), self.number(0.15, reach));
        match self.random.below(3) {
            0 => self.circle(self.to_world(centre).extend(0.0), reach),
            1 => {
                let size = dvec2(2.0 * reach, self.random.between(0.05, 1.5 * reach));
                let degrees = self.random.between(0.0, 180.0).round();
                self.box_area(centre, size, degrees)
            }
            _ => {
                let corners = 3 + self.random.below(7);
                let star = self.star(corners, DVec2::splat(reach), 0.3);
                let footprint = self.polygon(star.into_iter().map(|corner| centre + corner));
                let text = format!(
                    "polygon = {}",
                    list_text(footprint.corners.iter().copied().map(xy_text))
                );
                (footprint, text)
            }
        }
    }
}

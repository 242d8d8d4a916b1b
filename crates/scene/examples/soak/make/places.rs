//! Random points and areas.

use std::f64::consts::TAU;

use muster_geom::{DVec2, DVec3, dvec2, plane};

use super::{Maker, list, pair, rectangle};
use crate::site::{Patch, STOREY};

/// An area, and its words in a scene.
pub type Area = (Patch, String);

impl Maker {
    /// On the stage, in its own frame.
    pub fn anywhere(&mut self) -> DVec2 {
        self.half * dvec2(self.dice.between(-1.0, 1.0), self.dice.between(-1.0, 1.0))
    }

    /// A point of the world on either storey, and never on the ramp between them.
    pub fn on_a_storey(&mut self, point: DVec2) -> Option<DVec3> {
        let is_up = self.chance(0.6);
        let site = &self.script.site;
        let Some(deck) = &site.deck else { return Some(point.extend(0.0)) };
        let rise = if is_up && deck.top.distance(point) < 0.0 { STOREY } else { 0.0 };
        let is_off_the_ramp = deck.ramp.as_ref().is_none_or(|ramp| ramp.distance(point) > 0.5);
        is_off_the_ramp.then_some(point.extend(site.floor + rise))
    }

    /// A point of the world with this much room for a group at that time, or as much as is found.
    pub fn spot(&mut self, group: usize, time: f64, mut room: f64) -> DVec3 {
        loop {
            let is_fenced = !self.yards.is_empty() && self.chance(0.12);
            let point = if is_fenced { self.pick(&self.yards.clone()) } else { self.anywhere() };
            let has_room = |feet: &DVec3, maker: &Self| {
                maker.script.site.room(*feet, group as u32, time, [9.0, 0.0]) >= room
            };
            if let Some(feet) = self.on_a_storey(self.placed(point)).filter(|it| has_room(it, self))
            {
                return feet;
            }
            room -= 0.005;
        }
    }

    /// Most are in the open. The rest may be in a wall, or off the ground.
    pub fn goal(&mut self, group: usize) -> DVec3 {
        let (point, room) = (self.anywhere() * 1.15, self.pick(&[0.4, 1.0, 2.0, 3.0]));
        let wild = self.on_a_storey(self.placed(point)).filter(|_| self.chance(0.1));
        wild.unwrap_or_else(|| self.spot(group, super::QUIET, room))
    }

    /// Only a level, or the air, needs a z.
    pub fn words(&self, point: DVec3) -> String {
        if self.script.site.deck.is_some() || point.z != 0.0 {
            format!("[{}, {}, {}]", point.x, point.y, point.z)
        } else {
            pair(point.truncate())
        }
    }

    pub fn circle(&self, centre: DVec3, radius: f64) -> Area {
        let words = format!("circle = {{ at = {}, radius = {radius} }}", self.words(centre));
        (Patch::new(vec![centre.truncate()], radius), words)
    }

    /// Its centre and its angle are the stage's.
    pub fn slab(&self, centre: DVec2, size: DVec2, degrees: f64) -> Area {
        let (at, size) = (self.placed(centre), (size * 100.0).round() / 100.0);
        let angle = (self.angle + degrees) % 360.0;
        let words =
            format!("box = {{ at = {}, size = {}, angle = {angle} }}", pair(at), pair(size));
        (Patch::new(rectangle(at, size, angle).into(), 0.0), words)
    }

    /// Corners all round the centre, at between `least` and 1 times `reach`, in either winding.
    pub fn star(&mut self, corners: usize, reach: DVec2, least: f64) -> Vec<DVec2> {
        let winding = self.pick(&[-TAU, TAU]) / corners as f64;
        let corner = |k: usize| {
            let way = plane::direction((k as f64 + self.dice.between(-0.2, 0.2)) * winding);
            way * reach * self.dice.between(least, 1.0)
        };
        (0..corners).map(corner).collect()
    }

    /// Of any form, and up to `reach` from its centre.
    pub fn any_area(&mut self, reach: f64) -> Area {
        let (centre, reach) = (self.anywhere(), self.number(0.15, reach));
        match self.dice.below(3) {
            0 => self.circle(self.placed(centre).extend(0.0), reach),
            1 => {
                let size = dvec2(2.0 * reach, self.dice.between(0.05, 1.5 * reach));
                let degrees = self.dice.between(0.0, 180.0).round();
                self.slab(centre, size, degrees)
            }
            _ => {
                let corners = 3 + self.dice.below(7);
                let star = self.star(corners, DVec2::splat(reach), 0.3);
                let patch = self.polygon(star.into_iter().map(|corner| centre + corner));
                let words = format!("polygon = {}", list(patch.corners.iter().copied().map(pair)));
                (patch, words)
            }
        }
    }
}

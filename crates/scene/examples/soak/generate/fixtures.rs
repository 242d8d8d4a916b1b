//! Obstacles, zones and links, and their edits.

use muster_geom::{DVec2, dvec2, plane};

use super::places::WrittenArea;
use super::{Generator, LAST_EDIT_SECONDS};
use crate::geometry::{ALWAYS, Prism, PrismKind, STOREY_HEIGHT_METRES};

impl Generator {
    pub fn add_fixtures(&mut self, groups: usize) {
        for _ in 0..self.random.below(4) {
            let time = self.random.between(1.0, LAST_EDIT_SECONDS - 2.0).round();
            self.generated.edits.push(time);
        }
        (0..self.random.below(9 * self.scale)).for_each(|_| self.obstacle());
        (0..self.pick(&[0, 0, 1, 1, 2])).for_each(|_| self.fence());
        (0..self.pick(&[0, 0, 1])).for_each(|_| self.yard());
        (0..self.pick(&[0, 0, 1, 3])).for_each(|_| self.zone(groups));
        for _ in 0..self.pick(&[0, 0, 1, 2]) {
            let point = self.random_point();
            self.link(point, DVec2::X);
        }
    }

    /// When a fixture is added and removed, and the keys for that. `chance` is that of an edit.
    fn lifetime(&mut self, chance: f64) -> ([f64; 2], String) {
        let edits = self.generated.edits.clone();
        if edits.is_empty() || !self.chance(chance) {
            return (ALWAYS, String::new());
        }
        match [self.pick(&edits), self.pick(&edits)] {
            [from, until] if from < until => {
                ([from, until], format!(", from = {from}, until = {until}"))
            }
            [from, _] if self.chance(0.5) => ([from, f64::INFINITY], format!(", from = {from}")),
            [until, _] => ([f64::NEG_INFINITY, until], format!(", until = {until}")),
        }
    }

    /// An obstacle's bottom and top above the floor. In a level, a storey is clearly blocked or free.
    fn height_range(&mut self, areas: &[WrittenArea]) -> [f64; 2] {
        match &self.generated.geometry.deck {
            Some(deck) if areas.iter().any(|area| deck.is_ramp_near(&area.0)) => [0.0, 8.0],
            Some(_) => self.pick(&[
                [0.0, 2.0],
                [0.0, 8.0],
                [0.0, 20.0],
                [STOREY_HEIGHT_METRES, STOREY_HEIGHT_METRES + 2.0],
            ]),
            None => self.pick(&[[0.0, 1.0], [0.0, 3.0], [0.0, 8.0], [0.0, 20.0], [2.5, 5.0]]),
        }
    }

    fn write_obstacle(
        &mut self,
        (footprint, text): WrittenArea,
        rises: [f64; 2],
        (lifetime, keys): ([f64; 2], String),
    ) {
        let span = rises.map(|rise| self.generated.geometry.floor + rise);
        let height = span[1] - span[0];
        self.write("obstacle", format!("{text}, base = {}, height = {height}{keys}", span[0]));
        self.generated.geometry.solids.push(Prism {
            footprint,
            kind: PrismKind::Exact,
            span,
            lifetime,
        });
    }

    fn obstacle(&mut self) {
        let areas = [self.any_area(3.5), self.any_area(3.5)];
        let (rises, [first, second]) = (self.height_range(&areas), areas);
        let Some(&time) = self.generated.edits.clone().first().filter(|_| self.chance(0.2)) else {
            let lifetime = self.lifetime(0.3);
            return self.write_obstacle(first, rises, lifetime);
        };
        let name = format!("\"o{}\"", self.generated.geometry.solids.len());
        self.write_obstacle(first, rises, ([f64::NEG_INFINITY, time], format!(", name = {name}")));
        self.write("edit", format!("time = {time}, obstacle = {name}, {}", second.1));
        let (span, lifetime) =
            (rises.map(|z| self.generated.geometry.floor + z), [time, f64::INFINITY]);
        self.generated.geometry.solids.push(Prism {
            footprint: second.0,
            kind: PrismKind::Exact,
            span,
            lifetime,
        });
    }

    fn fence(&mut self) {
        let (middle, degrees) =
            (self.random_point() * 0.5, self.random.between(0.0, 180.0).round());
        let length = self.number(1.0, 3.0) * self.half.x;
        let walls = self.wall_with_a_gate(middle, length, degrees);
        self.add_walls(&walls, middle, degrees);
    }

    fn yard(&mut self) {
        let (middle, side) = (self.random_point() * 0.6, self.number(5.0, 11.0));
        let degrees = self.random.between(0.0, 360.0).round();
        let wall_at = |turn: f64| {
            middle - plane::direction((degrees + turn).to_radians()).perp() * side / 2.0
        };
        let mut walls = self.wall_with_a_gate(wall_at(0.0), side, degrees);
        let size = dvec2(side + 0.3, 0.3);
        walls.extend(
            [90.0, 180.0, 270.0].map(|turn| self.box_area(wall_at(turn), size, degrees + turn)),
        );
        self.add_walls(&walls, wall_at(0.0), degrees);
        self.yards.push(middle);
    }

    /// The gate, and then the two wings of the wall.
    fn wall_with_a_gate(&mut self, middle: DVec2, length: f64, degrees: f64) -> Vec<WrittenArea> {
        let widest = self.pick(&[1.5, 4.0]) * self.scale as f64;
        let (gap, thickness) =
            (self.number(0.4, widest.min(0.8 * length)), self.pick(&[0.05, 0.3, 1.0]));
        self.generated.geometry.gate_widths.push(gap);
        let (along, wing) = (plane::direction(degrees.to_radians()), (length - gap) / 2.0);
        [(0.0, gap + 0.1), (-1.0, wing), (1.0, wing)]
            .map(|(side, length)| {
                let centre = middle + along * side * (gap + wing) / 2.0;
                self.box_area(centre, dvec2(length, thickness), degrees)
            })
            .into()
    }

    /// The gate may be missing, and a link may lead over the wall beside it.
    fn add_walls(&mut self, walls: &[WrittenArea], gate: DVec2, degrees: f64) {
        let (rises, lifetime) = (self.height_range(walls), self.lifetime(0.15));
        walls[1..]
            .iter()
            .for_each(|wall| self.write_obstacle(wall.clone(), rises, lifetime.clone()));
        if self.chance(0.5) {
            let lifetime = self.lifetime(0.8);
            self.write_obstacle(walls[0].clone(), rises, lifetime);
        }
        if self.chance(0.25) {
            let along = plane::direction(degrees.to_radians());
            self.link(gate + along * 1.5, along.perp());
        }
    }

    fn zone(&mut self, groups: usize) {
        let ((footprint, text), (lifetime, keys)) = (self.any_area(6.0), self.lifetime(0.3));
        // In a level a zone lies on one storey, which the checks do not follow.
        if self.generated.geometry.deck.is_some() || self.chance(0.6) {
            let cost = self.pick(&[0.5, 2.0, 10.0]);
            return self.write("zone", format!("{text}, cost = {cost}{keys}"));
        }
        let group = self.random.below(groups) as u32;
        self.write("zone", format!("{text}, closed_to = [\"g{group}\"]{keys}"));
        let kind = PrismKind::ClosedTo(group);
        self.generated.geometry.solids.push(Prism { footprint, kind, span: ALWAYS, lifetime });
    }

    /// Adds a link across a point of the layout, or in a level often a ladder to the deck.
    fn link(&mut self, middle: DVec2, across: DVec2) {
        let reach = self.pick(&[-1.0, 1.0]) * self.number(1.2, 2.5);
        let floor = self.generated.geometry.floor;
        let mut ends =
            [-reach, reach].map(|offset| self.to_world(middle + across * offset).extend(floor));
        if let Some(deck) = self.generated.geometry.deck.clone() {
            if self.chance(0.6) {
                let side = self.random.below(3);
                let [a, b] = [0, 1].map(|k| deck.top.corners[side + k]);
                let (at, inward) = (a.lerp(b, self.number(0.2, 0.8)), (b - a).normalize().perp());
                let foot = at + inward * self.pick(&[-1.0, 1.0]);
                ends = [foot.extend(floor), (at + inward).extend(floor + STOREY_HEIGHT_METRES)];
            } else if ends.iter().any(|end| self.on_a_storey(end.truncate()).is_none()) {
                return;
            }
        }
        let (is_one_way, (lifetime, keys)) = (self.chance(0.3), self.lifetime(0.3));
        let ([from, to], cost) =
            (ends.map(|end| self.point_text(end)), self.optional_key(0.3, "cost", [1.0, 4.0]));
        self.write("link", format!("ends = [{from}, {to}], one_way = {is_one_way}{cost}{keys}"));
        if lifetime[1] > LAST_EDIT_SECONDS {
            let directions = [ends, [ends[1], ends[0]]];
            self.generated.geometry.link_ends.extend(&directions[..if is_one_way { 1 } else { 2 }]);
        }
    }
}

//! Obstacles, zones and links, and their edits.

use muster_geom::{DVec2, dvec2, plane};

use super::places::Area;
use super::{Maker, QUIET};
use crate::site::{ALWAYS, STOREY, Solid, Stuff};

impl Maker {
    pub fn furnish(&mut self, groups: usize) {
        for _ in 0..self.dice.below(4) {
            let time = self.dice.between(1.0, QUIET - 2.0).round();
            self.script.edits.push(time);
        }
        (0..self.dice.below(9)).for_each(|_| self.obstacle());
        (0..self.pick(&[0, 0, 1, 1, 2])).for_each(|_| self.fence());
        (0..self.pick(&[0, 0, 1])).for_each(|_| self.yard());
        (0..self.pick(&[0, 0, 1, 3])).for_each(|_| self.zone(groups));
        for _ in 0..self.pick(&[0, 0, 1, 2]) {
            let point = self.anywhere();
            self.link(point, DVec2::X);
        }
    }

    /// When something is built and removed, and the keys for that. At this chance it is an edit.
    fn life(&mut self, chance: f64) -> ([f64; 2], String) {
        let edits = self.script.edits.clone();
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

    /// From the floor. In a level it clearly blocks each storey, or clearly does not.
    fn rises(&mut self, areas: &[Area]) -> [f64; 2] {
        match &self.script.site.deck {
            Some(deck) if areas.iter().any(|area| deck.is_ramp_near(&area.0)) => [0.0, 8.0],
            Some(_) => self.pick(&[[0.0, 2.0], [0.0, 8.0], [0.0, 20.0], [STOREY, STOREY + 2.0]]),
            None => self.pick(&[[0.0, 1.0], [0.0, 3.0], [0.0, 8.0], [0.0, 20.0], [2.5, 5.0]]),
        }
    }

    fn build(&mut self, (patch, words): Area, rises: [f64; 2], (life, keys): ([f64; 2], String)) {
        let span = rises.map(|rise| self.script.site.floor + rise);
        let height = span[1] - span[0];
        self.write("obstacle", format!("{words}, base = {}, height = {height}{keys}", span[0]));
        self.script.site.solids.push(Solid { patch, stuff: Stuff::Exact, span, life });
    }

    fn obstacle(&mut self) {
        let areas = [self.any_area(3.5), self.any_area(3.5)];
        let (rises, [first, second]) = (self.rises(&areas), areas);
        let Some(&time) = self.script.edits.clone().first().filter(|_| self.chance(0.2)) else {
            let life = self.life(0.3);
            return self.build(first, rises, life);
        };
        let name = format!("\"o{}\"", self.script.site.solids.len());
        self.build(first, rises, ([f64::NEG_INFINITY, time], format!(", name = {name}")));
        self.write("edit", format!("time = {time}, obstacle = {name}, {}", second.1));
        let (span, life) = (rises.map(|z| self.script.site.floor + z), [time, f64::INFINITY]);
        self.script.site.solids.push(Solid { patch: second.0, stuff: Stuff::Exact, span, life });
    }

    fn fence(&mut self) {
        let (middle, degrees) = (self.anywhere() * 0.5, self.dice.between(0.0, 180.0).round());
        let length = self.number(1.0, 3.0) * self.half.x;
        let walls = self.wall_with_a_gate(middle, length, degrees);
        self.put_up(&walls, middle, degrees);
    }

    fn yard(&mut self) {
        let (middle, side) = (self.anywhere() * 0.6, self.number(5.0, 11.0));
        let degrees = self.dice.between(0.0, 360.0).round();
        let wall_at = |turn: f64| {
            middle - plane::direction((degrees + turn).to_radians()).perp() * side / 2.0
        };
        let mut walls = self.wall_with_a_gate(wall_at(0.0), side, degrees);
        let size = dvec2(side + 0.3, 0.3);
        walls.extend(
            [90.0, 180.0, 270.0].map(|turn| self.slab(wall_at(turn), size, degrees + turn)),
        );
        self.put_up(&walls, wall_at(0.0), degrees);
        self.yards.push(middle);
    }

    /// The gate comes first.
    fn wall_with_a_gate(&mut self, middle: DVec2, length: f64, degrees: f64) -> Vec<Area> {
        let (gap, thickness) = (self.number(0.4, 4.0), self.pick(&[0.05, 0.3, 1.0]));
        let (along, wing) = (plane::direction(degrees.to_radians()), (length - gap) / 2.0);
        [(0.0, gap + 0.1), (-1.0, wing), (1.0, wing)]
            .map(|(side, length)| {
                let centre = middle + along * side * (gap + wing) / 2.0;
                self.slab(centre, dvec2(length, thickness), degrees)
            })
            .into()
    }

    /// The gate may be missing, and a link may lead over the wall beside it.
    fn put_up(&mut self, walls: &[Area], gate: DVec2, degrees: f64) {
        let (rises, life) = (self.rises(walls), self.life(0.15));
        walls[1..].iter().for_each(|wall| self.build(wall.clone(), rises, life.clone()));
        if self.chance(0.5) {
            let life = self.life(0.8);
            self.build(walls[0].clone(), rises, life);
        }
        if self.chance(0.25) {
            let along = plane::direction(degrees.to_radians());
            self.link(gate + along * 1.5, along.perp());
        }
    }

    fn zone(&mut self, groups: usize) {
        let ((patch, words), (life, keys)) = (self.any_area(6.0), self.life(0.3));
        // In a level a zone lies on one storey, which the checks do not follow.
        if self.script.site.deck.is_some() || self.chance(0.6) {
            let cost = self.pick(&[0.5, 2.0, 10.0]);
            return self.write("zone", format!("{words}, cost = {cost}{keys}"));
        }
        let group = self.dice.below(groups) as u32;
        self.write("zone", format!("{words}, closed_to = [\"g{group}\"]{keys}"));
        let stuff = Stuff::ClosedTo(group);
        self.script.site.solids.push(Solid { patch, stuff, span: ALWAYS, life });
    }

    /// Across a point of the stage, or in a level often a ladder to the deck.
    fn link(&mut self, middle: DVec2, across: DVec2) {
        let reach = self.pick(&[-1.0, 1.0]) * self.number(1.2, 2.5);
        let floor = self.script.site.floor;
        let mut ends = [-reach, reach].map(|it| self.placed(middle + across * it).extend(floor));
        if let Some(deck) = self.script.site.deck.clone() {
            if self.chance(0.6) {
                let side = self.dice.below(3);
                let [a, b] = [0, 1].map(|k| deck.top.corners[side + k]);
                let (at, inward) = (a.lerp(b, self.number(0.2, 0.8)), (b - a).normalize().perp());
                let foot = at + inward * self.pick(&[-1.0, 1.0]);
                ends = [foot.extend(floor), (at + inward).extend(floor + STOREY)];
            } else if ends.iter().any(|end| self.on_a_storey(end.truncate()).is_none()) {
                return;
            }
        }
        let (is_one_way, (life, keys)) = (self.chance(0.3), self.life(0.3));
        let ([from, to], cost) =
            (ends.map(|end| self.words(end)), self.maybe(0.3, "cost", [1.0, 4.0]));
        self.write("link", format!("ends = [{from}, {to}], one_way = {is_one_way}{cost}{keys}"));
        if life[1] > QUIET {
            let ways = [ends, [ends[1], ends[0]]];
            self.script.site.hops.extend(&ways[..if is_one_way { 1 } else { 2 }]);
        }
    }
}

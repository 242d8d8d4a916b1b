//! The ground: endless, sized, an outline, a tile map or a level.

use muster_geom::{Bounds, DVec2, dvec2};

use super::{Maker, list, pair, rectangle};
use crate::site::{ALWAYS, Patch, Solid, Stuff};

impl Maker {
    pub fn lay_ground(&mut self) {
        let mut keys = match self.dice.below(5) {
            0 => Vec::new(),
            1 => vec![self.sized()],
            2 => vec![self.outlined()],
            3 => vec![self.tile_map()],
            _ => vec![self.level()],
        };
        if self.chance(0.5) {
            let ceiling = self.script.site.floor + 16.0;
            self.script.site.ceiling = Some(ceiling);
            keys.push(format!("ceiling = {ceiling}"));
        }
        if !keys.is_empty() {
            self.script.head += &format!("ground = {{ {} }}\n", keys.join(", "));
        }
        let stage = self.polygon(rectangle(DVec2::ZERO, 2.0 * self.half, 0.0));
        self.script.site.stage = stage.corners;
    }

    /// It is centred on the origin, so a stage that is far off lies in one of its corners.
    fn sized(&mut self) -> String {
        let stage = self.polygon(rectangle(DVec2::ZERO, 2.0 * self.half, 0.0)).bounds;
        let half = stage.min.abs().max(stage.max.abs()).round();
        self.script.site.edge = Some(upright(-half, half));
        format!("size = {}", pair(2.0 * half))
    }

    fn outlined(&mut self) -> String {
        let corners = 6 + self.dice.below(12);
        let star = self.star(corners, 1.3 * self.half, 0.5);
        let edge = self.polygon(star);
        let words = format!("outline = {}", list(edge.corners.iter().copied().map(pair)));
        self.script.site.edge = Some(edge);
        words
    }

    /// A map starts at the origin, and is never turned.
    fn tile_map(&mut self) -> String {
        let tile = self.pick(&[0.5, 1.0, 1.0, 1.5, 2.0]);
        let tiles = (2.0 * self.half / tile).round();
        (self.half, self.origin, self.angle) = (tiles * tile / 2.0, tiles * tile / 2.0, 0.0);
        let mut blocked = Vec::new();
        for _ in 0..2 + self.dice.below(12) {
            let corner = ((self.anywhere() + self.half) / tile).floor();
            let [long, short] = [14.0, 2.5].map(|most| (self.dice.unit() * most / tile).ceil());
            let size = self.pick(&[dvec2(long, short), dvec2(short, long), DVec2::ONE]);
            blocked.push(Bounds { min: corner, max: corner + size });
        }
        let mut text = format!("type octile\nheight {}\nwidth {}\nmap\n", tiles.y, tiles.x);
        for row in (0..tiles.y as u32).rev() {
            for column in 0..tiles.x as u32 {
                let middle = dvec2(column.into(), row.into()) + 0.5;
                text.push(if blocked.iter().any(|it| it.contains(middle)) { '@' } else { '.' });
            }
            text.push('\n');
        }
        let site = &mut self.script.site;
        site.solids.extend(blocked.iter().map(|it| Solid {
            patch: upright(it.min * tile, it.max * tile),
            stuff: Stuff::Exact,
            span: ALWAYS,
            life: ALWAYS,
        }));
        (site.edge, site.tile) = (Some(upright(DVec2::ZERO, tiles * tile)), Some(tile));
        let name = format!("{}.map", self.script.seed);
        self.script.ground_file = Some((name.clone(), text));
        format!("map = \"{name}\", tile = {tile}")
    }
}

fn upright(min: DVec2, max: DVec2) -> Patch {
    Patch::new(Bounds { min, max }.corners().into(), 0.0)
}

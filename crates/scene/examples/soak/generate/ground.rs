//! The ground: endless, sized, an outline, a tile map or a level.

use muster_geom::{Bounds, DVec2, dvec2};

use super::{Generator, list_text, rectangle, xy_text};
use crate::geometry::{ALWAYS, Footprint, Prism, PrismKind};

impl Generator {
    pub fn add_ground(&mut self) {
        let mut keys = match self.random.below(5) {
            0 => Vec::new(),
            1 => vec![self.sized()],
            2 => vec![self.outlined()],
            3 => vec![self.tile_map()],
            _ => vec![self.level()],
        };
        if self.chance(0.5) {
            let ceiling = self.generated.geometry.floor + 16.0;
            self.generated.geometry.ceiling = Some(ceiling);
            keys.push(format!("ceiling = {ceiling}"));
        }
        if !keys.is_empty() {
            self.generated.head += &format!("ground = {{ {} }}\n", keys.join(", "));
        }
        let layout = self.polygon(rectangle(DVec2::ZERO, 2.0 * self.half, 0.0));
        self.generated.geometry.layout = layout.corners;
    }

    /// A sized ground is centred on the origin, so a far layout lies in a corner of the ground.
    fn sized(&mut self) -> String {
        let layout = self.polygon(rectangle(DVec2::ZERO, 2.0 * self.half, 0.0)).bounds;
        let half = layout.min.abs().max(layout.max.abs()).round();
        self.generated.geometry.edge = Some(aligned_box(-half, half));
        format!("size = {}", xy_text(2.0 * half))
    }

    fn outlined(&mut self) -> String {
        let corners = 6 + self.random.below(12);
        let star = self.star(corners, 1.3 * self.half, 0.5);
        let edge = self.polygon(star);
        let text = format!("outline = {}", list_text(edge.corners.iter().copied().map(xy_text)));
        self.generated.geometry.edge = Some(edge);
        text
    }

    /// A map starts at the origin, and is never turned.
    fn tile_map(&mut self) -> String {
        let tile = self.pick(&[0.5, 1.0, 1.0, 1.5, 2.0]);
        let tiles = (2.0 * self.half / tile).round();
        (self.half, self.origin, self.angle) = (tiles * tile / 2.0, tiles * tile / 2.0, 0.0);
        let mut blocked = Vec::new();
        for _ in 0..2 + self.random.below(12) {
            let corner = ((self.random_point() + self.half) / tile).floor();
            let [long, short] = [14.0, 2.5].map(|max| (self.random.unit() * max / tile).ceil());
            let size = self.pick(&[dvec2(long, short), dvec2(short, long), DVec2::ONE]);
            blocked.push(Bounds { min: corner, max: corner + size });
        }
        let mut text = format!("type octile\nheight {}\nwidth {}\nmap\n", tiles.y, tiles.x);
        for row in (0..tiles.y as u32).rev() {
            for column in 0..tiles.x as u32 {
                let middle = dvec2(column.into(), row.into()) + 0.5;
                text.push(if blocked.iter().any(|block| block.contains(middle)) {
                    '@'
                } else {
                    '.'
                });
            }
            text.push('\n');
        }
        let geometry = &mut self.generated.geometry;
        geometry.solids.extend(blocked.iter().map(|block| Prism {
            footprint: aligned_box(block.min * tile, block.max * tile),
            kind: PrismKind::Exact,
            span: ALWAYS,
            lifetime: ALWAYS,
        }));
        (geometry.edge, geometry.tile) = (Some(aligned_box(DVec2::ZERO, tiles * tile)), Some(tile));
        let name = format!("{}.map", self.generated.seed);
        self.generated.ground_file = Some((name.clone(), text));
        format!("map = \"{name}\", tile = {tile}")
    }
}

fn aligned_box(min: DVec2, max: DVec2) -> Footprint {
    Footprint::new(Bounds { min, max }.corners().into(), 0.0)
}

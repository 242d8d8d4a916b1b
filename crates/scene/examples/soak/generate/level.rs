//! A level of two storeys: a floor with walls and blocks, and a deck over it that may have a ramp.

use muster_geom::{DVec2, DVec3, dvec2};

use super::{Generator, rectangle};
use crate::geometry::{ALWAYS, Deck, Footprint, Prism, PrismKind, STOREY_HEIGHT_METRES};

const RAMP_LENGTH_METRES: f64 = 8.0;
const RAILING_WIDTH_METRES: f64 = 0.2;

/// Each face's corners, anticlockwise from outside.
type Faces = Vec<Vec<DVec3>>;

impl Generator {
    pub fn level(&mut self) -> String {
        let floor = self.pick(&[0.0, 0.0, -7.5, 120.0]);
        let edge = self.polygon(rectangle(DVec2::ZERO, 2.0 * self.half, 0.0));
        let mut faces = vec![flat(&edge, floor)];
        (self.generated.geometry.floor, self.generated.geometry.edge) = (floor, Some(edge));
        let deck = self.deck(&mut faces);
        for _ in 0..self.random.below(7) {
            let (size, height) = if self.chance(0.25) {
                // A hollow block, with the floor running on inside it.
                (dvec2(self.number(2.0, 7.0), self.number(2.0, 5.0)), 6.0)
            } else if self.chance(0.6) {
                (dvec2(self.number(2.0, 14.0), self.number(0.1, 0.35)), 6.0)
            } else {
                (dvec2(self.number(0.5, 5.0), self.number(0.5, 3.0)), 1.2)
            };
            let (centre, degrees) = (self.random_point(), self.number(0.0, 180.0));
            let footprint = self.polygon(rectangle(centre, size, degrees));
            if height > STOREY_HEIGHT_METRES || !deck.is_ramp_near(&footprint) {
                self.prism(footprint, [0.0, height], &mut faces);
            }
        }
        self.generated.geometry.deck = Some(deck);
        let (name, is_y_up) = (format!("{}.obj", self.generated.seed), self.chance(0.5));
        self.generated.ground_file = Some((name.clone(), obj(&faces, is_y_up)));
        format!("level = \"{name}\", up = \"{}\"", if is_y_up { 'y' } else { 'z' })
    }

    fn deck(&mut self, faces: &mut Faces) -> Deck {
        let (front, side) = (self.number(-1.0, 3.0), self.number(4.0, 8.0));
        let (back, half) = (front + self.number(6.0, 10.0), self.number(0.8, 2.5));
        let corners =
            [dvec2(front, -side), dvec2(back, -side), dvec2(back, side), dvec2(front, side)];
        let top = self.polygon(corners);
        self.prism(top.clone(), [STOREY_HEIGHT_METRES - 0.2, STOREY_HEIGHT_METRES], faces);
        if self.chance(0.2) {
            return Deck { outline: top.clone(), top, ramp: None };
        }
        let strip = |generator: &Self, length: f64, y: f64, width: f64| {
            generator.polygon(rectangle(dvec2(front - length / 2.0, y), dvec2(length, width), 0.0))
        };
        let (ramp, floor) =
            (strip(self, RAMP_LENGTH_METRES, 0.0, 2.0 * half), self.generated.geometry.floor);
        let rises = [0.0, STOREY_HEIGHT_METRES, STOREY_HEIGHT_METRES, 0.0];
        faces.push(
            ramp.corners.iter().zip(rises).map(|(corner, z)| corner.extend(floor + z)).collect(),
        );
        for y in [-1.0, 1.0].map(|side| side * (half + RAILING_WIDTH_METRES / 2.0)) {
            self.prism(
                strip(self, RAMP_LENGTH_METRES, y, RAILING_WIDTH_METRES),
                [0.0, STOREY_HEIGHT_METRES + 1.2],
                faces,
            );
        }
        // Two blocks fill the space under the ramp, and stay below its surface.
        for (length, span) in
            [(RAMP_LENGTH_METRES / 2.0, [0.0, 1.0]), (RAMP_LENGTH_METRES / 6.0, [1.0, 2.0])]
        {
            self.prism(strip(self, length, 0.0, 2.0 * half), span, faces);
        }
        let foot = front - RAMP_LENGTH_METRES;
        let stem = [dvec2(front, half), dvec2(foot, half), dvec2(foot, -half), dvec2(front, -half)];
        Deck { top, ramp: Some(ramp), outline: self.polygon(corners.into_iter().chain(stem)) }
    }

    fn prism(&mut self, footprint: Footprint, rises: [f64; 2], faces: &mut Faces) {
        let span @ [low, high] = rises.map(|rise| self.generated.geometry.floor + rise);
        faces.extend([flat(&footprint, high), flat(&footprint, low).into_iter().rev().collect()]);
        for (a, b) in footprint.corners.iter().zip(footprint.corners.iter().cycle().skip(1)) {
            faces.push(vec![a.extend(low), b.extend(low), b.extend(high), a.extend(high)]);
        }
        self.generated.geometry.solids.push(Prism {
            footprint,
            kind: PrismKind::Baked,
            span,
            lifetime: ALWAYS,
        });
    }
}

impl Deck {
    pub fn is_ramp_near(&self, footprint: &Footprint) -> bool {
        self.ramp.as_ref().is_some_and(|ramp| ramp.bounds.grown(1.5).touches(footprint.bounds))
    }
}

fn flat(footprint: &Footprint, z: f64) -> Vec<DVec3> {
    footprint.corners.iter().map(|corner| corner.extend(z)).collect()
}

fn obj(faces: &Faces, is_y_up: bool) -> String {
    let mut text = String::new();
    for (index, face) in faces.iter().enumerate() {
        for &DVec3 { x, y, z } in face {
            text +=
                &if is_y_up { format!("v {x} {z} {}\n", -y) } else { format!("v {x} {y} {z}\n") };
        }
        let [a, b, c, d] = [1, 2, 3, 4].map(|corner| 4 * index + corner);
        text += &format!("f {a} {b} {c} {d}\n");
    }
    text
}

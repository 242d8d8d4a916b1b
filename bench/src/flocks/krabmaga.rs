//! The flockers model on krabmaga's field, with its usual weights.

use std::fmt;
use std::hash::{Hash, Hasher};

use krabmaga::engine::fields::field::Field;
use krabmaga::engine::fields::field_2d::{
    Field2D, Location2D, toroidal_distance, toroidal_transform,
};
use krabmaga::engine::location::Real2D;
use muster_geom::{Random, Vec2, vec2};

/// How far a bird moves in a step.
pub const STEP_METRES: f32 = 0.7;

#[derive(Clone, Copy)]
struct Flocker {
    id: usize,
    at: Real2D,
    velocity: Vec2,
}

impl PartialEq for Flocker {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Flocker {}

impl Hash for Flocker {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.id.hash(hasher);
    }
}

impl fmt::Display for Flocker {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id.fmt(formatter)
    }
}

impl Location2D<Real2D> for Flocker {
    fn get_location(self) -> Real2D {
        self.at
    }

    fn set_location(&mut self, at: Real2D) {
        self.at = at;
    }
}

/// The flock is stepped in a plain loop, since krabmaga's scheduler would only add time.
pub struct Flockers {
    field: Field2D<Flocker>,
    birds: Vec<Flocker>,
    side: f32,
    radius: f32,
    random: Random,
}

impl Flockers {
    /// The points lie in a square of this `side` round the origin. `cell` is the field's cell size.
    pub fn new(points: &[[f64; 3]], side: f64, radius: f64, cell: f64) -> Self {
        let mut field = Field2D::new(side as f32, side as f32, cell as f32, true);
        let bird = |(id, &[x, y, _]): (usize, &[f64; 3])| {
            let at = Real2D { x: (x + side / 2.0) as f32, y: (y + side / 2.0) as f32 };
            Flocker { id, at, velocity: Vec2::X * STEP_METRES }
        };
        let birds: Vec<Flocker> = points.iter().enumerate().map(bird).collect();
        birds.iter().for_each(|&bird| field.set_object_location(bird, bird.at));
        field.lazy_update();
        Self { field, birds, side: side as f32, radius: radius as f32, random: Random::keyed(&[1]) }
    }

    /// Returns how many neighbours a bird had, on average.
    pub fn step(&mut self) -> f64 {
        let mut neighbour_count = 0;
        for bird in &mut self.birds {
            let near = self.field.get_neighbors_within_distance(bird.at, self.radius);
            let [mut avoidance, mut cohesion, mut consistency] = [Vec2::ZERO; 3];
            for other in near.iter().filter(|other| other.id != bird.id) {
                let [x, y] = [(bird.at.x, other.at.x), (bird.at.y, other.at.y)]
                    .map(|(own, theirs)| toroidal_distance(own, theirs, self.side));
                let (away, squared) = (vec2(x, y), x * x + y * y);
                avoidance += away / (squared * squared + 1.0);
                cohesion -= away;
                consistency += other.velocity;
            }
            let noise = vec2(self.random.unit() as f32, self.random.unit() as f32) - 0.5;
            let rules = (400.0 * avoidance + cohesion / 10.0 + consistency)
                / near.len().max(2).saturating_sub(1) as f32;
            bird.velocity = (bird.velocity + rules + 0.05 * noise.normalize_or_zero())
                .normalize_or_zero()
                * STEP_METRES;
            let [x, y] = [bird.at.x + bird.velocity.x, bird.at.y + bird.velocity.y]
                .map(|coordinate| toroidal_transform(coordinate, self.side));
            bird.at = Real2D { x, y };
            self.field.set_object_location(*bird, bird.at);
            neighbour_count += near.len().saturating_sub(1);
        }
        self.field.lazy_update();
        neighbour_count as f64 / self.birds.len() as f64
    }
}

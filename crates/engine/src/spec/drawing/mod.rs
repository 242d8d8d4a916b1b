//! Drawings that a formation can fill: outlines, text and pictures.

mod shaping;
mod text;

use muster_geom::fill::Fill;
use muster_geom::moderate::are_moderate;
use muster_geom::{Bounds, DVec2, dvec2, plane};
use serde::{Deserialize, Serialize};

pub(crate) use self::text::text_outlines;

const SAMPLES_PER_MEMBER: f64 = 24.0;
const MIN_SAMPLES: f64 = 30_000.0;
const AREA_SCANLINES: f64 = 1024.0;
/// The area of one cell of a honeycomb whose centres are 1 apart.
const HEXAGON_AREA: f64 = 0.866;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Drawing {
    /// The inside of these rings, by the non-zero winding rule.
    Rings(Vec<Vec<DVec2>>),
    /// The inked runs of each row of pixels, the lowest first.
    Rows(Vec<Vec<[u32; 2]>>),
}

impl Drawing {
    /// Whether a drawing that was read from a snapshot has an inside that can be sampled.
    pub fn is_sound(&self) -> bool {
        let is_in_range = match self {
            Self::Rings(rings) => are_moderate(&[rings]),
            Self::Rows(rows) => rows.iter().flatten().all(|[from, to]| from <= to),
        };
        is_in_range && self.area() > 0.0
    }

    pub fn area(&self) -> f64 {
        let step = self.bounds().size().y / AREA_SCANLINES;
        self.scanlines(step).flat_map(|(_, runs)| runs).map(|[from, to]| (to - from) * step).sum()
    }

    /// With a `spacing`, the drawing is centred, and scaled so that neighbours are that far apart.
    pub fn fill(&self, count: usize, spacing: Option<f64>) -> Fill {
        let area = self.area();
        let step = (area / (SAMPLES_PER_MEMBER * count as f64).max(MIN_SAMPLES)).sqrt();
        let scale =
            spacing.map_or(1.0, |spacing| spacing * (HEXAGON_AREA * count as f64 / area).sqrt());
        let centre = spacing.map_or(DVec2::ZERO, |_| self.bounds().centre());
        let mut samples = Vec::new();
        for (y, runs) in self.scanlines(step) {
            let columns = runs
                .into_iter()
                .flat_map(|[from, to]| (from / step).ceil() as i64..(to / step).ceil() as i64);
            samples.extend(columns.map(|column| (dvec2(column as f64 * step, y) - centre) * scale));
        }
        Fill::new(samples, area * scale * scale, count)
    }

    fn bounds(&self) -> Bounds {
        match self {
            Self::Rings(rings) => Bounds::of(rings.iter().flatten().copied()),
            Self::Rows(rows) => {
                let corners = (0..).zip(rows).flat_map(|(y, runs)| {
                    runs.iter().flat_map(move |&[from, to]| [[from, y], [to, y + 1]])
                });
                Bounds::of(corners.map(|corner| corner.map(f64::from).into()))
            }
        }
    }

    /// Scanlines that are `step` apart: each line's y, and its runs inside the drawing.
    fn scanlines(&self, step: f64) -> impl Iterator<Item = (f64, Vec<[f64; 2]>)> {
        let bounds = self.bounds();
        (0..(bounds.size().y / step).round() as u32).map(move |row| {
            let y = bounds.min.y + (f64::from(row) + 0.5) * step;
            let runs = match self {
                Self::Rings(rings) => inside_runs(rings, y),
                Self::Rows(rows) => rows
                    .get(y as usize)
                    .into_iter()
                    .flatten()
                    .map(|run| run.map(f64::from))
                    .collect(),
            };
            (y, runs)
        })
    }
}

fn inside_runs(rings: &[Vec<DVec2>], y: f64) -> Vec<[f64; 2]> {
    let crossing =
        rings.iter().flat_map(|ring| plane::edges(ring)).filter(|(a, b)| (a.y > y) != (b.y > y));
    let mut crossings: Vec<(f64, i32)> = crossing
        .map(|(a, b)| (a.lerp(b, (y - a.y) / (b.y - a.y)).x, if a.y > y { 1 } else { -1 }))
        .collect();
    crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut winding = 0;
    let inside = crossings.windows(2).filter(|pair| {
        winding += pair[0].1;
        winding != 0
    });
    inside.map(|pair| [pair[0].0, pair[1].0]).collect()
}

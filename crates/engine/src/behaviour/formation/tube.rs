//! A formation that flows along its centre line like a liquid: where the formation narrows it
//! lengthens, so that each member keeps the same area.
//!
//! A *flow distance* is a position along the centre line, in metres of the formation's length at
//! its full width. All members' flow distances advance together.

use muster_geom::moderate::are_moderate;
use muster_geom::{DVec2, line, plane};
use serde::{Deserialize, Serialize};

use super::centre_line::{CentreLine, MAX_NARROWING_SLOPE, Surroundings};

/// The gap between the outer files and a wall in a narrow passage.
const WALL_CLEARANCE_SPACINGS: f64 = 0.2;
/// The width that a single file counts for.
const SINGLE_FILE_WIDTH_SPACINGS: f64 = 0.6;
/// A tighter bend would crush the inner files.
const MIN_BEND_RADIUS_HALF_WIDTHS: f64 = 3.0;
/// In a narrow passage, each file is shifted along the tube by this much more than the last. The
/// golden ratio keeps any two members from being abreast, however close their files come.
const STAGGER_SPACINGS: f64 = 0.618_033_988_749_895;
/// The stagger starts, and is complete, at these shares of the formation's full width.
const STAGGER_START_WIDTH_SHARE: f64 = 0.97;
const STAGGER_FULL_WIDTH_SHARE: f64 = 0.72;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct TubeSection {
    flow_distance: f64,
    centre: DVec2,
    /// Points to the left. The length is the share of the full width that remains at this section.
    across: DVec2,
    stagger: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Tube {
    sections: Vec<TubeSection>,
    /// How many sections come before the centre line's first station.
    lead_in_sections: usize,
    spacing: f64,
    half_width: f64,
}

impl Tube {
    /// The tube goes on straight beyond both ends of the centre line. It narrows for a bend only at
    /// the stations for which `narrows_for_bend` holds.
    pub fn new(
        centre_line: &CentreLine,
        surroundings: Surroundings<'_>,
        half_width: f64,
        starts_in_shape: bool,
        narrows_for_bend: impl Fn(usize) -> bool,
    ) -> Self {
        let last = centre_line.stations.len() - 1;
        let lead_in_sections = (4.0 * surroundings.bounding_radius / centre_line.station_gap)
            .min(2000.0)
            .ceil() as usize;
        let mut spine: Vec<(DVec2, DVec2)> = Vec::new();
        let mut half_widths: Vec<f64> = Vec::new();
        for index in 0..=last + 2 * lead_in_sections {
            let station = index.saturating_sub(lead_in_sections).min(last);
            let (mesh_point, tangent) =
                (centre_line.stations[station], centre_line.tangent(station));
            let centre = mesh_point.point
                + tangent
                    * centre_line.station_gap
                    * (index as f64 - (lead_in_sections + station) as f64);
            let raycast = surroundings.mesh.raycast_from(mesh_point, centre);
            let [left, right] = surroundings.side_clearances(
                if raycast.is_clear() { raycast.end } else { mesh_point },
                tangent,
                true,
            );
            let turn = centre_line
                .tangent(station.saturating_sub(2))
                .distance(centre_line.tangent((station + 2).min(last)));
            let bend_half_width = if narrows_for_bend(station) {
                4.0 * centre_line.station_gap / (MIN_BEND_RADIUS_HALF_WIDTHS * turn)
            } else {
                f64::INFINITY
            };
            let half = (left.min(right) - WALL_CLEARANCE_SPACINGS * surroundings.spacing)
                .min(bend_half_width)
                .clamp(0.0, half_width);
            // Members behind the start already have room, and narrowing would send them backwards.
            half_widths.push(if index < lead_in_sections && starts_in_shape {
                half_width
            } else {
                half
            });
            spine.push((centre, tangent));
        }
        let window = ((surroundings.spacing / centre_line.station_gap).ceil() as usize).min(50);
        let tapered = line::tapered(half_widths, MAX_NARROWING_SLOPE * centre_line.station_gap);
        let half_widths = line::smoothed(&line::eroded(&tapered, window), window);
        let share = |half: f64| {
            (2.0 * half + SINGLE_FILE_WIDTH_SPACINGS * surroundings.spacing)
                / (2.0 * half_width + SINGLE_FILE_WIDTH_SPACINGS * surroundings.spacing)
        };
        let mut flow_distance = 0.0;
        let section = |((centre, tangent), half): ((DVec2, DVec2), f64)| {
            flow_distance += share(half) * centre_line.station_gap;
            let stagger = plane::ease(
                (STAGGER_START_WIDTH_SHARE - share(half))
                    / (STAGGER_START_WIDTH_SHARE - STAGGER_FULL_WIDTH_SHARE),
            );
            TubeSection {
                flow_distance,
                centre,
                across: tangent.perp() * if half_width > 0.0 { half / half_width } else { 1.0 },
                stagger,
            }
        };
        Self {
            sections: spine.into_iter().zip(half_widths).map(section).collect(),
            lead_in_sections,
            spacing: surroundings.spacing,
            half_width,
        }
    }

    /// Whether a tube that was read from a snapshot gives each slot a point.
    pub fn is_sound(&self) -> bool {
        let is_sound = |it: &TubeSection| {
            are_moderate(&[&it.flow_distance, &it.centre, &it.across, &it.stagger])
        };
        self.sections.len() >= 2
            && self.sections.is_sorted_by(|a, b| a.flow_distance < b.flow_distance)
            && self.sections.iter().all(is_sound)
            && are_moderate(&[&self.spacing, &self.spacing.recip(), &self.half_width])
    }

    pub fn flow_distance_at(&self, station: usize) -> f64 {
        self.sections[self.lead_in_sections + station].flow_distance
    }

    /// The least share of the full width between two flow distances.
    pub fn min_width_share(&self, [from, to]: [f64; 2]) -> f64 {
        let sections = &self.sections[self.index_at(from)..=self.index_at(to)];
        sections.iter().map(|section| section.across.length()).fold(1.0, f64::min)
    }

    /// The point of the world at which a slot lies when the formation's centre is at
    /// `flow_distance`.
    #[inline]
    pub fn to_world(&self, flow_distance: f64, slot: DVec2) -> DVec2 {
        let mut section = self.section(flow_distance + slot.x);
        if section.stagger > 0.0 {
            let file = ((slot.y + self.half_width) / self.spacing + 0.25).round();
            section = self.section(
                flow_distance
                    + slot.x
                    + section.stagger * self.spacing * ((file * STAGGER_SPACINGS).fract() - 0.5),
            );
        }
        section.centre + section.across * slot.y
    }

    fn index_at(&self, flow_distance: f64) -> usize {
        self.sections
            .partition_point(|section| section.flow_distance <= flow_distance)
            .clamp(1, self.sections.len() - 1)
            - 1
    }

    #[inline]
    fn section(&self, flow_distance: f64) -> TubeSection {
        let index = self.index_at(flow_distance);
        let (a, b) = (&self.sections[index], &self.sections[index + 1]);
        let share = (flow_distance - a.flow_distance) / (b.flow_distance - a.flow_distance);
        let within = share.clamp(0.0, 1.0);
        TubeSection {
            flow_distance,
            centre: a.centre.lerp(b.centre, share),
            across: a.across.lerp(b.across, within),
            stagger: a.stagger + (b.stagger - a.stagger) * within,
        }
    }
}

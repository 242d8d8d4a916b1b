//! A formation that flows along its lane like a liquid: where it narrows it lengthens, so that each
//! member keeps the same area.
//!
//! A *mark* is a place along the lane, counted in lengths of the formation at its full width. All
//! members' marks advance together.

use muster_geom::{DVec2, line, plane};
use serde::{Deserialize, Serialize};

use super::lane::{Lane, Site, TAPER};

/// The room between the outer files and a wall where it is narrow, in spacings.
const BERTH: f64 = 0.2;
/// The width that a single file counts for, in spacings.
const ONE_FILE: f64 = 0.6;
/// A bend's radius is at least this many half widths, or the inner files would be crushed.
const BEND: f64 = 3.0;
/// Files that close up are staggered by this share of a spacing each, the golden ratio's: however
/// close they come, no two members are then abreast.
const STAGGER: f64 = 0.618_033_988_749_895;
/// The stagger sets in between these shares of the full width.
const STAGGERING: [f64; 2] = [0.97, 0.72];

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Section {
    mark: f64,
    centre: DVec2,
    /// To the left, as long as the share of the full width that is left here.
    across: DVec2,
    stagger: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Tube {
    sections: Vec<Section>,
    /// The index of the section at the lane's first station.
    first: usize,
    spacing: f64,
    half_width: f64,
}

impl Tube {
    /// It goes on straight beyond both ends of the lane. It narrows for bends only at the stations
    /// for which `minds_bends` holds.
    pub fn new(
        lane: &Lane,
        site: Site<'_>,
        half_width: f64,
        starts_in_shape: bool,
        minds_bends: impl Fn(usize) -> bool,
    ) -> Self {
        let (last, first) =
            (lane.stations.len() - 1, (4.0 * site.reach / lane.stride).min(2000.0).ceil() as usize);
        let mut spine: Vec<(DVec2, DVec2)> = Vec::new();
        let mut halves: Vec<f64> = Vec::new();
        for index in 0..=last + 2 * first {
            let station = index.saturating_sub(first).min(last);
            let (place, ahead) = (lane.stations[station], lane.ahead(station));
            let centre =
                place.point + ahead * lane.stride * (index as f64 - (first + station) as f64);
            let sight = site.mesh.raycast_from(place, centre);
            let [left, right] =
                site.rooms(if sight.is_clear() { sight.end } else { place }, ahead, true);
            let turn =
                lane.ahead(station.saturating_sub(2)).distance(lane.ahead((station + 2).min(last)));
            let for_bend = if minds_bends(station) {
                4.0 * lane.stride / (BEND * turn)
            } else {
                f64::INFINITY
            };
            let half =
                (left.min(right) - BERTH * site.spacing).min(for_bend).clamp(0.0, half_width);
            // Those who stand behind the start have room, and narrowing would send them backwards.
            halves.push(if index < first && starts_in_shape { half_width } else { half });
            spine.push((centre, ahead));
        }
        let window = ((site.spacing / lane.stride).ceil() as usize).min(50);
        let halves = line::smoothed(
            &line::eroded(&line::tapered(halves, TAPER * lane.stride), window),
            window,
        );
        let share = |half: f64| {
            (2.0 * half + ONE_FILE * site.spacing) / (2.0 * half_width + ONE_FILE * site.spacing)
        };
        let mut mark = 0.0;
        let section = |((centre, ahead), half): ((DVec2, DVec2), f64)| {
            mark += share(half) * lane.stride;
            let stagger =
                plane::ease((STAGGERING[0] - share(half)) / (STAGGERING[0] - STAGGERING[1]));
            Section {
                mark,
                centre,
                across: ahead.perp() * if half_width > 0.0 { half / half_width } else { 1.0 },
                stagger,
            }
        };
        Self {
            sections: spine.into_iter().zip(halves).map(section).collect(),
            first,
            spacing: site.spacing,
            half_width,
        }
    }

    pub fn mark_of(&self, station: usize) -> f64 {
        self.sections[self.first + station].mark
    }

    /// The least share of the full width between two marks.
    pub fn narrowest(&self, [from, to]: [f64; 2]) -> f64 {
        let sections = &self.sections[self.index_at(from)..=self.index_at(to)];
        sections.iter().map(|section| section.across.length()).fold(1.0, f64::min)
    }

    /// Where a slot of the formation's frame lies when its centre is at a mark.
    #[inline]
    pub fn place(&self, mark: f64, slot: DVec2) -> DVec2 {
        let mut section = self.section(mark + slot.x);
        if section.stagger > 0.0 {
            let file = ((slot.y + self.half_width) / self.spacing + 0.25).round();
            section = self.section(
                mark + slot.x + section.stagger * self.spacing * ((file * STAGGER).fract() - 0.5),
            );
        }
        section.centre + section.across * slot.y
    }

    fn index_at(&self, mark: f64) -> usize {
        self.sections
            .partition_point(|section| section.mark <= mark)
            .clamp(1, self.sections.len() - 1)
            - 1
    }

    #[inline]
    fn section(&self, mark: f64) -> Section {
        let index = self.index_at(mark);
        let (a, b) = (&self.sections[index], &self.sections[index + 1]);
        let share = (mark - a.mark) / (b.mark - a.mark);
        let within = share.clamp(0.0, 1.0);
        Section {
            mark,
            centre: a.centre.lerp(b.centre, share),
            across: a.across.lerp(b.across, within),
            stagger: a.stagger + (b.stagger - a.stagger) * within,
        }
    }
}

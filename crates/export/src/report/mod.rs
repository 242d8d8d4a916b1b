//! What came of a shot: who arrived when, who is blocked and where, and the worst overlap.

mod json;
mod lines;
mod overlap;

use std::collections::BTreeMap;

use muster::EventKind;
use muster_shot::{AgentSample, Frame, ShotInfo};

use self::overlap::Grid;
use crate::roll::Roll;

/// Takes a shot frame by frame, and sums it up.
pub struct Report {
    set: ShotInfo,
    roll: Roll,
    /// By slot.
    fates: Vec<Fate>,
    cut_off: Vec<u32>,
    grid: Grid,
    /// As a share of the two radii, its time, and the two.
    overlap: Option<(f64, f64, [AgentSample; 2])>,
}

/// The times are those of the latest such event.
#[derive(Clone, Copy, Default)]
struct Fate {
    id: u64,
    group: u32,
    at: [f64; 3],
    arrived: Option<f64>,
    has_left: bool,
    blocked: Option<f64>,
}

impl Report {
    /// Before the first frame.
    pub fn new(set: &ShotInfo) -> Self {
        let (roll, fates, cut_off, grid) = Default::default();
        Self { set: set.clone(), roll, fates, cut_off, grid, overlap: None }
    }

    /// Takes the next frame.
    pub fn record(&mut self, frame: &Frame) {
        for news in &frame.events {
            let fate = self.fate(news.id, news.group);
            if news.kind == EventKind::Blocked {
                fate.blocked = Some(news.time);
            } else {
                (fate.arrived, fate.has_left, fate.blocked) =
                    (Some(news.time), news.kind == EventKind::Left, None);
            }
        }
        frame
            .agents
            .iter()
            .for_each(|figure| self.fate(figure.id, figure.group).at = figure.position);
        self.cut_off.clone_from(&frame.cut_off);
        let deepest = self.grid.deepest(&frame.agents, &self.set);
        if let Some((share, pair)) =
            deepest.filter(|now| self.overlap.is_none_or(|worst| now.0 > worst.0))
        {
            self.overlap = Some((share, frame.time, pair));
        }
    }

    /// How many have been in the shot.
    pub fn agents(&self) -> usize {
        self.fates.len()
    }

    fn fate(&mut self, id: u64, group: u32) -> &mut Fate {
        let slot = self.roll.slot(id);
        self.fates.extend((slot == self.fates.len()).then(|| Fate { id, ..Fate::default() }));
        self.fates[slot].group = group;
        &mut self.fates[slot]
    }

    /// The engine tells when a way closes, but not when one opens again.
    fn is_blocked(&self, fate: &Fate) -> bool {
        fate.blocked.is_some() && self.cut_off.contains(&fate.group)
    }

    /// Each agent counts with the group that it was in last.
    fn groups(&self) -> BTreeMap<u32, Vec<&Fate>> {
        let mut groups = BTreeMap::<u32, Vec<&Fate>>::new();
        self.fates.iter().for_each(|fate| groups.entry(fate.group).or_default().push(fate));
        groups
    }
}

/// The first arrival and the last.
fn span(fates: &[&Fate]) -> Option<[f64; 2]> {
    let times = fates.iter().filter_map(|fate| fate.arrived);
    Some([times.clone().reduce(f64::min)?, times.reduce(f64::max)?])
}

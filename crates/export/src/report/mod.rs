//! What came of a shot: who arrived when, who is blocked and where, and the worst overlap.

mod overlap;

use std::collections::BTreeMap;

use muster::EventKind;
use muster_geom::DVec3;
use muster_shot::{Figure, Frame, Set};
use serde_json::{Value, json};

use self::overlap::Grid;
use crate::roll::Roll;

/// Of the JSON's form.
const VERSION: u32 = 1;
/// The plain lines name no more groups.
const MOST_LINES: usize = 12;

/// Takes a shot frame by frame, and sums it up.
pub struct Report {
    set: Set,
    roll: Roll,
    /// By slot.
    fates: Vec<Fate>,
    cut_off: Vec<u32>,
    grid: Grid,
    /// As a share of the two radii, its time, and the two.
    overlap: Option<(f64, f64, [Figure; 2])>,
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

fn rounded(number: f64) -> f64 {
    (number * 1e3).round() / 1e3 + 0.0
}

fn place(point: DVec3) -> String {
    let point = (point * 10.0).round() / 10.0 + 0.0;
    format!("({:.1}, {:.1})", point.x, point.y)
}

impl Report {
    /// Before the first frame.
    pub fn new(set: &Set) -> Self {
        let (roll, fates, cut_off, grid) = Default::default();
        Self { set: set.clone(), roll, fates, cut_off, grid, overlap: None }
    }

    /// Takes the next frame.
    pub fn record(&mut self, frame: &Frame) {
        for news in &frame.news {
            let fate = self.fate(news.id, news.group);
            if news.kind == EventKind::Blocked {
                fate.blocked = Some(news.time);
            } else {
                (fate.arrived, fate.has_left, fate.blocked) =
                    (Some(news.time), news.kind == EventKind::Left, None);
            }
        }
        frame
            .figures
            .iter()
            .for_each(|figure| self.fate(figure.id, figure.group).at = figure.position);
        self.cut_off.clone_from(&frame.cut_off);
        let deepest = self.grid.deepest(&frame.figures, &self.set);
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

    /// All that it knows, in metres and seconds with z up.
    pub fn json(&self) -> Value {
        let name = |fate: &Fate| self.set.name_of(fate.group);
        let groups = self.groups().into_iter().map(|(group, fates)| {
            let times = span(&fates).map(|times| times.map(rounded));
            json!({
                "name": self.set.name_of(group),
                "agents": fates.len(),
                "arrived": fates.iter().filter(|fate| fate.arrived.is_some()).count(),
                "left": fates.iter().filter(|fate| fate.has_left).count(),
                "blocked": fates.iter().filter(|fate| self.is_blocked(fate)).count(),
                "first_arrival": times.map(|times| times[0]),
                "last_arrival": times.map(|times| times[1]),
            })
        });
        let mut fates: Vec<&Fate> = self.fates.iter().collect();
        fates.sort_by_key(|fate| fate.id);
        let arrivals = fates.iter().filter_map(|fate| {
            Some(json!({ "id": fate.id, "group": name(fate), "time": rounded(fate.arrived?), "left": fate.has_left }))
        });
        let blocked = fates.iter().filter(|fate| self.is_blocked(fate)).map(|fate| {
            json!({ "id": fate.id, "group": name(fate), "since": fate.blocked.map(rounded), "at": fate.at.map(rounded) })
        });
        let overlap = self.overlap.map(|(share, time, [a, b])| {
            let (percent, at) = (rounded(100.0 * share), a.position.map(rounded));
            json!({ "percent": percent, "time": rounded(time), "ids": [a.id, b.id], "at": at })
        });
        json!({
            "version": VERSION,
            "fps": self.set.fps,
            "frames": [self.set.first_frame, self.set.last_frame()],
            "agents": self.agents(),
            "groups": Value::from_iter(groups),
            "arrivals": Value::from_iter(arrivals),
            "blocked": Value::from_iter(blocked),
            "worst_overlap": overlap,
        })
    }

    /// The gist, in a few plain lines.
    pub fn lines(&self) -> Vec<String> {
        let mut groups = Vec::from_iter(self.groups());
        let others = groups.len().saturating_sub(MOST_LINES);
        if others > 0 {
            groups.sort_by_key(|(_, fates)| !fates.iter().any(|fate| self.is_blocked(fate)));
        }
        let mut lines: Vec<String> =
            groups.iter().take(MOST_LINES).map(|(group, fates)| self.line(*group, fates)).collect();
        lines.extend((others > 0).then(|| format!("and {others} more, which --report lists")));
        lines.push(match self.overlap.filter(|worst| worst.0 >= 0.0005) {
            Some((share, time, [a, b])) => {
                let (percent, near, [a, b]) =
                    (100.0 * share, place(a.position.into()), [a.id, b.id]);
                format!("worst overlap: {percent:.1} %, of {a} and {b} near {near} at {time:.1} s")
            }
            None => "worst overlap: none".into(),
        });
        lines
    }

    fn line(&self, group: u32, fates: &[&Fate]) -> String {
        let arrived = fates.iter().filter(|fate| fate.arrived.is_some()).count();
        let name = self.set.name_of(group).replace(char::is_control, " ");
        let mut line = format!("{name}: {arrived} of {} arrived", fates.len());
        match span(fates).map(|times| times.map(|time| format!("{time:.1}"))) {
            Some([first, last]) if first == last => line += &format!(" at {last} s"),
            Some([first, last]) => line += &format!(" from {first} to {last} s"),
            None => {}
        }
        let left = fates.iter().filter(|fate| fate.has_left).count();
        line.extend((left > 0).then(|| format!(", and {left} left")));
        let blocked: Vec<DVec3> =
            fates.iter().filter(|fate| self.is_blocked(fate)).map(|fate| fate.at.into()).collect();
        let middle = blocked.iter().sum::<DVec3>() / blocked.len() as f64;
        let typical =
            blocked.iter().min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
        line.extend(typical.map(|at| format!("; {} blocked near {}", blocked.len(), place(*at))));
        line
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

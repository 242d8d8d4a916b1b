//! The report as JSON.

use serde_json::{Value, json};

use super::{Fate, Report, span};

/// Of the JSON's form.
const VERSION: u32 = 1;

impl Report {
    /// All that it knows, in metres and seconds with z up.
    pub fn json(&self) -> Value {
        let name = |fate: &Fate| self.set.group_name(fate.group);
        let groups = self.groups().into_iter().map(|(group, fates)| {
            let times = span(&fates).map(|times| times.map(rounded));
            json!({
                "name": self.set.group_name(group),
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
}

fn rounded(number: f64) -> f64 {
    (number * 1e3).round() / 1e3 + 0.0
}

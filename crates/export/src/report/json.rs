//! The report as JSON.

use serde_json::{Value, json};

use super::{AgentOutcome, Report, arrival_range};

const JSON_VERSION: u32 = 1;

impl Report {
    /// The full report, in metres and seconds with z up.
    pub fn json(&self) -> Value {
        let name = |outcome: &AgentOutcome| self.shot.group_name(outcome.group);
        let groups = self.groups().into_iter().map(|(group, outcomes)| {
            let times = arrival_range(&outcomes).map(|times| times.map(rounded));
            json!({
                "name": self.shot.group_name(group),
                "agents": outcomes.len(),
                "arrived": outcomes.iter().filter(|outcome| outcome.arrived_at.is_some()).count(),
                "left": outcomes.iter().filter(|outcome| outcome.has_left).count(),
                "blocked": outcomes.iter().filter(|outcome| self.is_blocked(outcome)).count(),
                "under_way": self.under_way(group, &outcomes),
                "first_arrival": times.map(|times| times[0]),
                "last_arrival": times.map(|times| times[1]),
            })
        });
        let mut outcomes: Vec<&AgentOutcome> = self.outcomes.iter().collect();
        outcomes.sort_by_key(|outcome| outcome.id);
        let arrivals = outcomes.iter().filter_map(|outcome| {
            Some(json!({ "id": outcome.id, "group": name(outcome), "time": rounded(outcome.arrived_at?), "left": outcome.has_left }))
        });
        let blocked = outcomes.iter().filter(|outcome| self.is_blocked(outcome)).map(|outcome| {
            json!({ "id": outcome.id, "group": name(outcome), "since": outcome.blocked_at.map(rounded), "at": outcome.position.map(rounded) })
        });
        let overlap = self.worst_overlap.map(|(fraction, time, [a, b])| {
            let (percent, at) = (rounded(100.0 * fraction), a.position.map(rounded));
            json!({ "percent": percent, "time": rounded(time), "ids": [a.id, b.id], "at": at })
        });
        json!({
            "version": JSON_VERSION,
            "fps": self.shot.fps,
            "frames": [self.shot.first_frame, self.shot.last_frame()],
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

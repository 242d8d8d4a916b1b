//! The report as a few plain lines.

use muster_geom::DVec3;

use super::{AgentOutcome, Report, arrival_range};

/// The summary names at most this many groups.
const MAX_GROUP_LINES: usize = 12;

impl Report {
    /// A summary for the terminal: a line for each group, and the worst overlap.
    pub fn lines(&self) -> Vec<String> {
        let mut groups = Vec::from_iter(self.groups());
        let others = groups.len().saturating_sub(MAX_GROUP_LINES);
        if others > 0 {
            groups.sort_by_key(|(_, outcomes)| {
                !outcomes.iter().any(|outcome| self.is_blocked(outcome))
            });
        }
        let mut lines: Vec<String> = groups
            .iter()
            .take(MAX_GROUP_LINES)
            .map(|(group, outcomes)| self.line(*group, outcomes))
            .collect();
        lines.extend((others > 0).then(|| format!("and {others} more, which --report lists")));
        lines.push(match self.worst_overlap.filter(|worst| worst.0 >= 0.0005) {
            Some((fraction, time, [a, b])) => {
                let (percent, near, [a, b]) =
                    (100.0 * fraction, format_position(a.position.into()), [a.id, b.id]);
                format!("worst overlap: {percent:.1} %, of {a} and {b} near {near} at {time:.1} s")
            }
            None => "worst overlap: none".into(),
        });
        lines
    }

    fn line(&self, group: u32, outcomes: &[&AgentOutcome]) -> String {
        let (under_way, blockage) = (self.under_way(group, outcomes), self.blockage(outcomes));
        let has_outcome = blockage.is_some() || outcomes.iter().any(|it| it.arrived_at.is_some());
        let activity = self.status(group).activity.unwrap_or("moving");
        let parts = [
            has_outcome.then(|| arrivals(outcomes)),
            (under_way > 0).then(|| format!("{under_way} {activity}")),
            blockage,
            (!has_outcome && under_way == 0).then(|| format!("{} idle", outcomes.len())),
        ];
        let name = self.shot.group_name(group).replace(char::is_control, " ");
        format!("{name}: {}", Vec::from_iter(parts.into_iter().flatten()).join("; "))
    }

    fn blockage(&self, outcomes: &[&AgentOutcome]) -> Option<String> {
        let blocked: Vec<DVec3> = outcomes
            .iter()
            .filter(|outcome| self.is_blocked(outcome))
            .map(|outcome| outcome.position.into())
            .collect();
        let centroid = blocked.iter().sum::<DVec3>() / blocked.len() as f64;
        let typical =
            blocked.iter().min_by(|a, b| a.distance(centroid).total_cmp(&b.distance(centroid)))?;
        Some(format!("{} blocked near {}", blocked.len(), format_position(*typical)))
    }
}

fn arrivals(outcomes: &[&AgentOutcome]) -> String {
    let arrived = outcomes.iter().filter(|outcome| outcome.arrived_at.is_some()).count();
    let mut text = format!("{arrived} of {} arrived", outcomes.len());
    match arrival_range(outcomes).map(|times| times.map(|time| format!("{time:.1}"))) {
        Some([first, last]) if first == last => text += &format!(" at {last} s"),
        Some([first, last]) => text += &format!(" from {first} to {last} s"),
        None => {}
    }
    let left = outcomes.iter().filter(|outcome| outcome.has_left).count();
    text.extend((left > 0).then(|| format!(", and {left} left")));
    text
}

fn format_position(point: DVec3) -> String {
    let point = (point * 10.0).round() / 10.0 + 0.0;
    format!("({:.1}, {:.1})", point.x, point.y)
}

//! The report as a few plain lines.

use muster_geom::DVec3;

use super::{Fate, Report, span};

/// The plain lines name no more groups.
const MOST_LINES: usize = 12;

impl Report {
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
        let name = self.set.group_name(group).replace(char::is_control, " ");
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
}

fn place(point: DVec3) -> String {
    let point = (point * 10.0).round() / 10.0 + 0.0;
    format!("({:.1}, {:.1})", point.x, point.y)
}

//! A scene's `# expect: METRIC(GROUP) <= NUMBER from SECONDS` lines. The group `*` is each in turn.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::motion::{Motion, Sample};
use crate::recording::example;
use crate::statistics::{max, min};

/// These hold for each scene that does not name the same metric itself.
const IMPLIED: [&str; 2] = ["overlap <= 1", "wall <= 1"];

struct Expectation<'a> {
    line: &'a str,
    metric: &'a str,
    group: Option<&'a str>,
    is_upper_bound: bool,
    bound: f64,
    from_seconds: Option<f64>,
}

impl<'a> Expectation<'a> {
    fn parse(line: &'a str) -> Self {
        let (subject, relation, bound, from) = match line.split(' ').collect::<Vec<_>>()[..] {
            [subject, relation @ ("<=" | ">="), bound] => (subject, relation, bound, None),
            [subject, relation @ ("<=" | ">="), bound, "from", from] => {
                (subject, relation, bound, Some(from))
            }
            _ => panic!("`{line}` is no expectation"),
        };
        let mut names = subject.split(['(', ')']);
        Self {
            line,
            metric: names.next().unwrap(),
            group: names.next(),
            is_upper_bound: relation == "<=",
            bound: bound.parse().unwrap(),
            from_seconds: from.map(|from| from.parse().unwrap()),
        }
    }

    fn miss(&self, motion: &Motion, slack_seconds: f64) -> Option<String> {
        let from = self.from_seconds.map_or(0.0, |from| from + slack_seconds);
        let groups = match self.group {
            Some("*") => motion.info.groups.iter().map(|name| Some(name.as_str())).collect(),
            group => vec![group],
        };
        let values = groups.into_iter().map(|group| motion.select(group, from).metric(self.metric));
        let value = if self.is_upper_bound { max(values) } else { min(values) };
        let bound = if self.metric == "done" { self.bound + slack_seconds } else { self.bound };
        let holds = if self.is_upper_bound { value <= bound } else { value >= bound };
        (!holds).then(|| format!("{}, but it is {value}", self.line))
    }
}

/// The expectations that do not hold, with each `done` and each `from` later by `slack_seconds`.
pub fn misses(text: &str, motion: &Motion, slack_seconds: f64) -> Vec<String> {
    let lines = text.lines().filter_map(|line| line.strip_prefix("# expect: "));
    let own: Vec<_> = lines.map(Expectation::parse).collect();
    assert!(!own.is_empty(), "the scene expects nothing");
    let implied = IMPLIED.map(Expectation::parse);
    let implied =
        implied.iter().filter(|implied| own.iter().all(|own| own.metric != implied.metric));
    own.iter()
        .chain(implied)
        .filter_map(|expectation| expectation.miss(motion, slack_seconds))
        .collect()
}

const PAIR: &str = "duration = 3
fps = 1
group = [
    { name = 'pair', kind = 'crowd', positions = [[0, 0], [0, 1]] },
    { name = 'nobody', kind = 'crowd', count = 1, at = [9, 9], from = 50 },
]";

fn panics<T>(action: impl FnOnce() -> T) -> bool {
    catch_unwind(AssertUnwindSafe(action)).is_err()
}

#[test]
fn a_scene_that_is_cut_short_misses_its_expectations() {
    let text = example("formations/tower.toml").replace("duration = 50", "duration = 20");
    assert_eq!(misses(&text, &Motion::of(&text), 0.0).len(), 2, "it is not done, and not at rest");
}

#[test]
fn a_fault_in_one_step_between_two_frames_is_a_miss() {
    let (text, mut motion) = (format!("# expect: shake <= 1\n{PAIR}"), Motion::of(PAIR));
    assert_eq!(misses(&text, &motion, 0.0), [""; 0]);
    motion.steps[7][0].position.y += 0.5;
    let misses = misses(&text, &motion, 0.0);
    assert!(
        matches!(&misses[..], [a, b] if a.starts_with("shake") && b.starts_with("overlap")),
        "{misses:?}"
    );
}

#[test]
fn an_expectation_that_measures_nothing_or_is_malformed_fails() {
    let mut motion = Motion::of(PAIR);
    let fails = |line: &str| panics(|| misses(&format!("# expect: {line}"), &motion, 0.0));
    assert!(!fails("overlap(pair) <= 1 from 2"));
    for line in [
        "overlap(nobody) <= 1",
        "overlap(*) <= 1",
        "wall(nobody) <= 1",
        "overlap(pair) <= 1 from 4",
        "walked(pair) <= 1 from 3",
        "slowest(pair) >= 1 from 3",
        "aligned(pair) <= 1",
        "overlap(pair) < 1",
        "overlap(pair) <= 1 until 2",
        "overlay(pair) <= 1",
    ] {
        assert!(fails(line), "{line}");
    }
    let lost = Sample { position: [f64::NAN; 3].into(), ..motion.steps[0][0] };
    assert!(panics(|| motion.push_step(vec![lost])));
}

//! Orders: any at first, and in the end one whose outcome can be checked.

use muster_geom::DVec3;

use super::{Errand, Kind, LAST_ORDERS, Maker, Troop, list};

const PARTS: [&str; 7] = ["front", "rear", "left", "right", "flanks", "centre", "edge"];

impl Maker {
    pub fn direct(&mut self) {
        let groups = self.script.troops.len();
        let regrouping = self.regrouping();
        for group in 0..groups {
            let mut time = self.script.troops[group].enters;
            for index in 0..self.dice.below(4) {
                time = (time + self.dice.below(4) as f64).min(LAST_ORDERS - 1.0);
                let (cue, verb) = (self.cue(group, index, time), self.any_order(group, groups));
                self.script.troops[group].has_cues |= !cue.contains("time");
                self.order(group, &cue, &verb);
            }
        }
        regrouping.into_iter().for_each(|row| self.write("order", row));
        let shepherds = self.drive();
        for group in (0..self.script.troops.len()).filter(|&group| Some(group) != shepherds) {
            self.send(group);
        }
    }

    fn order(&mut self, group: usize, cue: &str, verb: &str) {
        self.write("order", format!("group = \"g{group}\"{cue}, {verb}"));
    }

    fn last_order(&mut self, group: usize, verb: &str) {
        self.order(group, &format!(", time = {LAST_ORDERS}"), verb);
    }

    fn cue(&mut self, group: usize, index: usize, time: f64) -> String {
        let name = format!(", name = \"g{group} {index}\"");
        let earlier = format!("name = \"g{} 0\"", self.dice.below(group.max(1)));
        let is_given = |row: &String| group > 0 && row.contains(&earlier);
        let can_wait = self.script.tables.get("order").is_some_and(|all| all.iter().any(is_given));
        match self.dice.below(6) {
            0 => name,
            1 => format!("{name}, wait = 1"),
            2 if can_wait => format!("{name}, {}", earlier.replace("name", "after")),
            _ => format!("{name}, time = {time}"),
        }
    }

    fn any_order(&mut self, group: usize, groups: usize) -> String {
        let troop = self.script.troops[group].clone();
        let other = (group + 1 + self.dice.below((groups - 1).max(1))) % groups;
        let is_whole = !troop.is_regrouped && !troop.is_stream;
        match self.dice.below(if troop.kind == Kind::Formation { 14 } else { 10 }) {
            0 => "halt = true".into(),
            1 => {
                let (count, tiles) = (2 + self.dice.below(3), self.chance(0.3));
                let tiles = tiles && troop.kind != Kind::Flyers;
                let points = self.goals(group, count);
                let keys = format!("tiles = {tiles}, normalised = {}", self.chance(0.3));
                let nudged = points.iter().zip(0..).map(|(it, k)| *it + DVec3::X * f64::from(k));
                format!(
                    "patrol = {{ points = {}, {keys} }}",
                    self.points(&nudged.collect::<Vec<_>>())
                )
            }
            2 => {
                let (centre, radius) = (self.goal(group), self.number(2.0, 9.0));
                format!("wander = {{ {} }}", self.circle(centre, radius).1)
            }
            3 if other != group => format!("chase = \"g{other}\""),
            4 if other != group => {
                format!(
                    "follow = {{ group = \"g{other}\"{} }}",
                    self.maybe(0.5, "distance", [0.0, 5.0])
                )
            }
            5 => {
                let keys = self.goals(group, 3).into_iter().zip([4, 9, 20]);
                format!(
                    "track = {}",
                    list(keys.map(|(it, time)| format!("[{time}, {}, {}]", it.x, it.y)))
                )
            }
            6 => self.change_of_settings(group),
            10..=12 => {
                let mut troop = troop;
                let shape = self.shape(&mut troop);
                self.script.troops[group] = troop;
                let keys = match self.dice.below(3) {
                    0 => ", marching = true".into(),
                    1 => self.maybe(1.0, "duration", [1.0, 8.0]),
                    _ => self.maybe(0.7, "facing", [-180.0, 180.0]),
                };
                format!("form = {{ shape = {shape}{keys} }}")
            }
            13 if is_whole => {
                let count = 1 + self.dice.below(troop.count.min(5));
                format!("role = {{ part = \"{}\", count = {count} }}", self.pick(&PARTS))
            }
            _ => self.go(group, false).0,
        }
    }

    fn change_of_settings(&mut self, group: usize) -> String {
        let (factor, choice) = (self.number(1.0, 1.3), self.dice.below(3));
        let troop = &mut self.script.troops[group];
        if choice == 0 && troop.radius < 0.4 {
            troop.radius = (troop.radius * factor * 100.0).ceil() / 100.0;
            return format!("set = {{ radius = {} }}", troop.radius);
        } else if choice == 1 {
            troop.speed[1] = (troop.speed[1] * factor).min(10.0);
            return format!("set = {{ speed = {:.2} }}", troop.speed[1]);
        }
        format!("set = {{ priority = {} }}", self.number(-3.0, 3.0))
    }

    /// A split or a merge.
    fn regrouping(&mut self) -> Option<String> {
        let groups = self.script.troops.len();
        let (from, into) = (self.dice.below(groups), self.dice.below(groups));
        let [source, target] = [from, into].map(|group| self.script.troops[group].clone());
        let time = self.dice.between(source.enters + 1.0, LAST_ORDERS - 1.0).round();
        let are_alike = (source.kind == Kind::Flyers) == (target.kind == Kind::Flyers);
        if !self.chance(0.4) || !are_alike || !source.yields || !target.yields || source.is_stream {
            return None;
        }
        let into = if from == into { groups } else { into };
        let count = 1 + self.dice.below(source.count);
        let verb = if into == groups || self.chance(0.5) {
            let part = self.pick(&PARTS);
            format!("split = {{ into = \"g{into}\", count = {count}, part = \"{part}\" }}")
        } else {
            format!("merge = {{ into = \"g{into}\" }}")
        };
        self.script.troops[from].is_regrouped = true;
        self.script.troops.resize(groups.max(into + 1), Troop { count: 0, ..source.clone() });
        let target = &mut self.script.troops[into];
        (target.is_regrouped, target.count) = (true, target.count + source.count);
        target.is_on_tiles |= source.is_on_tiles;
        target.speed = [target.speed[0].min(source.speed[0]), target.speed[1].max(source.speed[1])];
        Some(format!("group = \"g{from}\", time = {time}, {verb}"))
    }

    /// Perhaps has a small crowd drive a herd. Returns the number of that crowd.
    fn drive(&mut self) -> Option<usize> {
        let find = |is_fit: fn(&Troop) -> bool| self.script.troops.iter().position(is_fit);
        let dogs = find(|it| it.kind == Kind::Crowd && it.count <= 3 && !it.is_regrouped)?;
        let herd = find(|it| it.kind == Kind::Herd).or(find(|it| it.kind == Kind::Runners))?;
        let radius = self.number(4.0, 6.0);
        let middle = self.spot(herd, super::QUIET, radius);
        let pace = 2.0 * self.script.troops[herd].speed[1].max(2.0);
        let pen = self.circle(middle, radius).1;
        if self.script.troops[herd].has_cues {
            self.last_order(herd, "halt = true");
        }
        self.last_order(
            dogs,
            &format!("drive = {{ herd = \"g{herd}\", into = {{ {pen} }} }}, speed = {pace}"),
        );
        self.script.troops[herd].errand =
            Some(Errand::Penned { middle, radius, shepherds: dogs as u32 });
        Some(dogs)
    }

    /// Some are left to go on with what they do.
    fn send(&mut self, group: usize) {
        if self.script.troops[group].has_fears {
            // No one goes to a goal at which something stands that it fears.
            self.last_order(group, "set = { fears = [] }");
        }
        if self.script.troops[group].errand.is_none() && self.chance(0.85) {
            let (verb, errand) = self.go(group, true);
            self.last_order(group, &verb);
            self.script.troops[group].errand = Some(errand);
        }
    }

    fn go(&mut self, group: usize, may_leave: bool) -> (String, Errand) {
        let troop = self.script.troops[group].clone();
        let form = self.dice.below(8);
        let is_each = form == 0 && !troop.is_regrouped && !troop.is_stream;
        let count = if is_each { troop.count } else { 1 + usize::from(form == 1) * 2 };
        let (goals, stops) = (self.goals(group, count), self.goals(group, 2));
        let mut keys = match form {
            _ if is_each => format!("each = {}", self.points(&goals)),
            1 => format!("nearest = {}", self.points(&goals)),
            2 => format!("along = {}", self.points(&[&stops[..], &goals].concat())),
            3 => format!("to = {}, via = {}", self.words(goals[0]), self.points(&stops)),
            _ => format!("to = {}", self.words(goals[0])),
        };
        let leave = (may_leave && !is_each && self.chance(0.25)).then(|| self.number(0.5, 3.0));
        keys += &leave.map_or(String::new(), |distance| format!(", leave = {distance}"));
        keys += &self.maybe(0.2, "facing", [-180.0, 180.0]);
        let pace = self.maybe(0.15, "speed", troop.speed);
        let errand = if is_each { Errand::Each(goals) } else { Errand::Go(goals, leave) };
        (format!("go = {{ {keys} }}{pace}"), errand)
    }

    fn goals(&mut self, group: usize, count: usize) -> Vec<DVec3> {
        let flies = self.script.troops[group].kind == Kind::Flyers;
        let goal =
            |_| self.goal(group) + DVec3::Z * if flies { self.number(2.0, 10.0) } else { 0.0 };
        (0..count).map(goal).collect()
    }

    fn points(&self, points: &[DVec3]) -> String {
        list(points.iter().map(|&point| self.words(point)))
    }
}

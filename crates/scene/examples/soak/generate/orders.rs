//! Orders: random orders at first, and then a last order whose outcome can be checked.

use muster_geom::DVec3;

use super::{Archetype, Generator, GroupFacts, LAST_ORDERS_SECONDS, LastOrder, list_text};

/// A pen for one animal has at least this radius. Animals are long, and need room to turn.
const PEN_RADII: f64 = 2.0;
const PARTS: [&str; 7] = ["front", "rear", "left", "right", "flanks", "centre", "edge"];

impl Generator {
    pub fn add_orders(&mut self) {
        let groups = self.generated.groups.len();
        let regrouping = self.regrouping();
        for group in 0..groups {
            let mut time = self.generated.groups[group].spawn_time;
            for index in 0..self.random.below(4) {
                time = (time + self.random.below(4) as f64).min(LAST_ORDERS_SECONDS - 1.0);
                let (timing_keys, verb) =
                    (self.timing_keys(group, index, time), self.any_order(group, groups));
                self.generated.groups[group].has_untimed_orders |= !timing_keys.contains("time");
                self.order(group, &timing_keys, &verb);
            }
        }
        regrouping.into_iter().for_each(|row| self.write("order", row));
        let shepherds = self.drive();
        self.meeting_place =
            self.chance(0.3).then(|| self.free_point(0, super::LAST_EDIT_SECONDS, 3.0));
        for group in (0..self.generated.groups.len()).filter(|&group| Some(group) != shepherds) {
            self.send(group);
        }
    }

    fn order(&mut self, group: usize, timing_keys: &str, verb: &str) {
        self.write("order", format!("group = \"g{group}\"{timing_keys}, {verb}"));
    }

    fn last_order(&mut self, group: usize, verb: &str) {
        self.order(group, &format!(", time = {LAST_ORDERS_SECONDS}"), verb);
    }

    fn timing_keys(&mut self, group: usize, index: usize, time: f64) -> String {
        let name = format!(", name = \"g{group} {index}\"");
        let earlier = format!("name = \"g{} 0\"", self.random.below(group.max(1)));
        let is_given = |row: &String| group > 0 && row.contains(&earlier);
        let can_wait =
            self.generated.tables.get("order").is_some_and(|all| all.iter().any(is_given));
        match self.random.below(6) {
            0 => name,
            1 => format!("{name}, wait = 1"),
            2 if can_wait => format!("{name}, {}", earlier.replace("name", "after")),
            _ => format!("{name}, time = {time}"),
        }
    }

    fn any_order(&mut self, group: usize, groups: usize) -> String {
        let facts = self.generated.groups[group].clone();
        let other = (group + 1 + self.random.below((groups - 1).max(1))) % groups;
        let is_whole = !facts.is_regrouped && !facts.is_stream;
        match self.random.below(if facts.kind == Archetype::Formation { 14 } else { 10 }) {
            0 => "halt = true".into(),
            1 => {
                let (count, tiles) = (2 + self.random.below(3), self.chance(0.3));
                let tiles = tiles && facts.kind != Archetype::Flyers;
                let points = self.goals(group, count);
                let keys = format!("tiles = {tiles}, normalised = {}", self.chance(0.3));
                let nudged =
                    points.iter().zip(0..).map(|(point, k)| *point + DVec3::X * f64::from(k));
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
                    self.optional_key(0.5, "distance", [0.0, 5.0])
                )
            }
            5 => {
                let keys = self.goals(group, 3).into_iter().zip([4, 9, 20]);
                format!(
                    "track = {}",
                    list_text(
                        keys.map(|(point, time)| format!("[{time}, {}, {}]", point.x, point.y))
                    )
                )
            }
            6 => self.change_of_settings(group),
            10..=12 => {
                let mut facts = facts;
                let shape = self.shape(&mut facts);
                self.generated.groups[group] = facts;
                let keys = match self.random.below(3) {
                    0 => ", marching = true".into(),
                    1 => self.optional_key(1.0, "duration", [1.0, 8.0]),
                    _ => self.optional_key(0.7, "facing", [-180.0, 180.0]),
                };
                format!("form = {{ shape = {shape}{keys} }}")
            }
            13 if is_whole => {
                let count = 1 + self.random.below(facts.count.min(5));
                format!("role = {{ part = \"{}\", count = {count} }}", self.pick(&PARTS))
            }
            _ => self.go(group, false).0,
        }
    }

    fn change_of_settings(&mut self, group: usize) -> String {
        let (factor, choice) = (self.number(1.0, 1.3), self.random.below(3));
        let facts = &mut self.generated.groups[group];
        if choice == 0 && facts.radius < 0.4 {
            facts.radius = (facts.radius * factor * 100.0).ceil() / 100.0;
            return format!("set = {{ radius = {} }}", facts.radius);
        } else if choice == 1 {
            facts.speed[1] = (facts.speed[1] * factor).min(10.0);
            return format!("set = {{ speed = {:.2} }}", facts.speed[1]);
        }
        format!("set = {{ priority = {} }}", self.number(-3.0, 3.0))
    }

    /// A split or a merge.
    fn regrouping(&mut self) -> Option<String> {
        let groups = self.generated.groups.len();
        let (from, into) = (self.random.below(groups), self.random.below(groups));
        let [source, target] = [from, into].map(|group| self.generated.groups[group].clone());
        let time = self.random.between(source.spawn_time + 1.0, LAST_ORDERS_SECONDS - 1.0).round();
        let are_alike = (source.kind == Archetype::Flyers) == (target.kind == Archetype::Flyers);
        if !self.chance(0.4) || !are_alike || !source.yields || !target.yields || source.is_stream {
            return None;
        }
        let into = if from == into { groups } else { into };
        let count = 1 + self.random.below(source.count);
        let verb = if into == groups || self.chance(0.5) {
            let part = self.pick(&PARTS);
            format!("split = {{ into = \"g{into}\", count = {count}, part = \"{part}\" }}")
        } else {
            format!("merge = {{ into = \"g{into}\" }}")
        };
        self.generated.groups[from].is_regrouped = true;
        self.generated
            .groups
            .resize(groups.max(into + 1), GroupFacts { count: 0, ..source.clone() });
        let target = &mut self.generated.groups[into];
        (target.is_regrouped, target.count) = (true, target.count + source.count);
        target.is_on_tiles |= source.is_on_tiles;
        target.speed = [target.speed[0].min(source.speed[0]), target.speed[1].max(source.speed[1])];
        Some(format!("group = \"g{from}\", time = {time}, {verb}"))
    }

    /// Perhaps has a small crowd drive a herd. Returns the number of that crowd.
    fn drive(&mut self) -> Option<usize> {
        let find = |is_fit: fn(&GroupFacts) -> bool| self.generated.groups.iter().position(is_fit);
        let dogs = find(|group| {
            group.kind == Archetype::Crowd && group.count <= 3 && !group.is_regrouped
        })?;
        let herd = find(|group| group.kind == Archetype::Herd)
            .or(find(|group| group.kind == Archetype::Runners))?;
        let GroupFacts { count, radius: half_width, .. } = self.generated.groups[herd];
        let radius =
            self.number(4.0, 6.0).max((PEN_RADII * half_width * (count as f64).sqrt()).ceil());
        let middle = self.free_point(herd, super::LAST_EDIT_SECONDS, radius);
        let pace = 2.0 * self.generated.groups[herd].speed[1].max(2.0);
        let pen = self.circle(middle, radius).1;
        if self.generated.groups[herd].has_untimed_orders {
            self.last_order(herd, "halt = true");
        }
        self.last_order(
            dogs,
            &format!("drive = {{ herd = \"g{herd}\", into = {{ {pen} }} }}, speed = {pace}"),
        );
        self.generated.groups[herd].last_order =
            Some(LastOrder::Penned { middle, radius, shepherds: dogs as u32 });
        Some(dogs)
    }

    /// Sends most groups to a goal. The others keep their orders.
    fn send(&mut self, group: usize) {
        if self.generated.groups[group].has_fears {
            // An agent would not go to a goal at which a feared group stands.
            self.last_order(group, "set = { fears = [] }");
        }
        if self.generated.groups[group].last_order.is_none() && self.chance(0.9) {
            let (verb, last_order) =
                self.endless_order(group).unwrap_or_else(|| self.go(group, true));
            self.last_order(group, &verb);
            self.generated.groups[group].last_order = Some(last_order);
        }
    }

    /// Sometimes a patrol, or the pursuit of an earlier group that comes to rest at a goal.
    fn endless_order(&mut self, group: usize) -> Option<(String, LastOrder)> {
        let (choice, other) = (self.random.below(12), self.random.below(group.max(1)));
        let [own, target] = [group, other].map(|group| &self.generated.groups[group]);
        let rests = matches!(target.last_order, Some(LastOrder::Go(_, None)))
            && target.kind != Archetype::Flyers;
        let pursuit = LastOrder::Pursue(other as u32);
        match choice {
            _ if own.kind == Archetype::Flyers => None,
            0 => {
                let points = [self.goal(group), self.goal(group)];
                let order = format!("patrol = {{ points = {} }}", self.points(&points));
                (points[0] != points[1]).then_some((order, LastOrder::Patrol(points)))
            }
            1 | 2 if rests => Some((format!("follow = {{ group = \"g{other}\" }}"), pursuit)),
            3 if rests => Some((format!("chase = \"g{other}\""), pursuit)),
            _ => None,
        }
    }

    fn go(&mut self, group: usize, may_leave: bool) -> (String, LastOrder) {
        let facts = self.generated.groups[group].clone();
        let form = self.random.below(8);
        let is_each = form == 0 && !facts.is_regrouped && !facts.is_stream;
        let count = if is_each { facts.count } else { 1 + usize::from(form == 1) * 2 };
        let (mut goals, stops) = (self.goals(group, count), self.goals(group, 2));
        if let Some(place) =
            self.meeting_place.filter(|_| count == 1 && facts.kind != Archetype::Flyers)
        {
            goals[0] = place;
        }
        self.generated.groups[group].stops =
            if matches!(form, 2 | 3) { stops.clone() } else { Vec::new() };
        let mut keys = match form {
            _ if is_each => format!("each = {}", self.points(&goals)),
            1 => format!("nearest = {}", self.points(&goals)),
            2 => format!("along = {}", self.points(&[&stops[..], &goals].concat())),
            3 => format!("to = {}, via = {}", self.point_text(goals[0]), self.points(&stops)),
            _ => format!("to = {}", self.point_text(goals[0])),
        };
        let leave = (may_leave && !is_each && self.chance(0.25)).then(|| self.number(0.5, 3.0));
        keys += &leave.map_or(String::new(), |distance| format!(", leave = {distance}"));
        keys += &self.optional_key(0.2, "facing", [-180.0, 180.0]);
        let pace = self.optional_key(0.15, "speed", facts.speed);
        let last_order = if is_each { LastOrder::Each(goals) } else { LastOrder::Go(goals, leave) };
        (format!("go = {{ {keys} }}{pace}"), last_order)
    }

    fn goals(&mut self, group: usize, count: usize) -> Vec<DVec3> {
        let flies = self.generated.groups[group].kind == Archetype::Flyers;
        let goal =
            |_| self.goal(group) + DVec3::Z * if flies { self.number(2.0, 10.0) } else { 0.0 };
        (0..count).map(goal).collect()
    }

    fn points(&self, points: &[DVec3]) -> String {
        list_text(points.iter().map(|&point| self.point_text(point)))
    }
}

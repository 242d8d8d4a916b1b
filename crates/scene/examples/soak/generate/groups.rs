//! Groups of each kind, and how they spawn.

use muster_geom::{DVec2, dvec2};

use super::{
    Archetype, Generator, GroupFacts, LAST_ORDERS_SECONDS, MAX_AGENTS, list_text, xy_text,
};

impl GroupFacts {
    fn new(kind: Archetype, count: usize, radius: f64, speed: f64) -> Self {
        Self {
            kind,
            count,
            radius,
            speed: [speed; 2],
            yields: kind != Archetype::Cart,
            is_on_tiles: false,
            is_vehicle: false,
            has_long_shape: false,
            last_order: None,
            stops: Vec::new(),
            spawn_time: 0.0,
            is_stream: false,
            is_regrouped: false,
            has_fears: false,
            has_untimed_orders: false,
        }
    }
}

impl Generator {
    /// `groups` is the number of groups that the scene will have.
    pub fn add_group(&mut self, groups: usize) {
        use Archetype::{Cart, Crowd, Flyers, Formation, Herd, Runners};
        let kind = self
            .pick(&[Crowd, Crowd, Crowd, Cart, Formation, Formation, Runners, Flyers, Herd, Herd]);
        let (name, max_count, [small, large], [slow, fast]) = match kind {
            Crowd => ("crowd", self.pick(&[3, 30]), [0.2, 0.45], [1.0, 4.0]),
            Cart => ("crowd", 2, [0.4, 0.9], [1.0, 3.0]),
            Formation => ("formation", 30, [0.2, 0.4], [1.0, 3.0]),
            Runners => ("flock", 20, [0.2, 0.4], [2.0, 10.0]),
            Flyers => ("flock", 20, [0.15, 0.5], [3.0, 9.0]),
            Herd => ("herd", 20, [0.25, 0.5], [1.0, 2.5]),
        };
        let walks_alone = matches!(kind, Crowd | Formation | Herd);
        let size = if walks_alone && self.chance(0.12) { self.number(1.5, 3.0) } else { 1.0 };
        let pace = if walks_alone && self.chance(0.12) { self.number(0.3, 0.7) } else { 1.0 };
        let throng = if max_count > 3 { (self.scale * self.scale) as f64 } else { 1.0 };
        let max_count = (max_count as f64 * throng / (size * size)).ceil() as usize;
        let (count, number) = (1 + self.random.below(max_count), self.generated.groups.len());
        let so_far: usize = self.generated.groups.iter().map(|group| group.count).sum();
        let count = count.min(MAX_AGENTS - so_far - (groups - number));
        let (radius, speed) =
            (self.number(small * size, large * size), self.number(slow * pace, fast * pace));
        let mut facts = GroupFacts::new(kind, count, radius, speed);
        let mut row = format!("name = \"g{number}\", kind = \"{name}\"");
        row += &self.body_keys(&mut facts);
        row += &self.behaviour_keys(&mut facts, groups);
        row += &self.vehicle_keys(&mut facts);
        row += &self.spawn_keys(&mut facts);
        row += &self.placement_keys(&facts, number);
        self.write("group", row);
        self.generated.groups.push(facts);
    }

    /// An agent at the origin, far from the layout, tests the precision of a wide world.
    pub fn add_far_agent(&mut self) {
        let is_open = self
            .generated
            .geometry
            .edge
            .as_ref()
            .is_none_or(|edge| edge.distance(DVec2::ZERO) < -1.0);
        let has_split = self.generated.tables["group"].len() < self.generated.groups.len();
        if is_open && !has_split && self.origin.length() > 100.0 && self.chance(0.5) {
            self.write("group", "name = \"far\", kind = \"crowd\", positions = [[0, 0]]".into());
            self.generated.groups.push(GroupFacts::new(Archetype::Crowd, 1, 0.3, 1.4));
        }
    }

    fn body_keys(&mut self, facts: &mut GroupFacts) -> String {
        let (radius, speed) = (facts.radius, facts.speed[1]);
        let mut keys = if self.chance(0.25) {
            facts.speed[0] = 0.8 * speed;
            format!(", radius = [{:.2}, {radius}], speed = {:?}", 0.8 * radius, facts.speed)
        } else {
            format!(", radius = {radius}, speed = {speed}")
        };
        keys += &self.optional_key(0.2, "height", [crate::geometry::MIN_WALKER_HEIGHT_METRES, 2.0]);
        keys += &self.optional_key(0.15, "acceleration", [1.5 * speed, 6.0 * speed]);
        keys += &self.optional_key(0.15, "turn_rate", [100.0, 700.0]);
        keys + &self.optional_key(0.25, "priority", [-3.0, 3.0])
    }

    fn behaviour_keys(&mut self, facts: &mut GroupFacts, groups: usize) -> String {
        let mut keys = String::new();
        match facts.kind {
            Archetype::Crowd => {}
            Archetype::Cart => keys += ", yields = false",
            Archetype::Formation => {
                keys += &format!(", shape = {}", self.shape(facts));
                keys += &self.optional_key(
                    0.3,
                    "spacing",
                    [1.1, 1.6].map(|metres| metres * (facts.radius / 0.4).max(1.0)),
                );
                keys += &self.optional_key(0.2, "looseness", [0.0, 1.0]);
                keys += &self.optional_key(0.2, "stiffness", [0.0, 5.0]);
                keys += if self.chance(0.1) { ", recovery = \"slots\"" } else { "" };
            }
            Archetype::Runners | Archetype::Flyers => {
                keys += &self.optional_key(0.3, "view", [45.0, 360.0]);
                keys += &self.optional_key(0.2, "mass", [0.5, 2.0]);
                keys += &self.optional_key(0.2, "think", [0.0, 0.4]);
                keys += if self.chance(0.25) { ", leader = true" } else { "" };
            }
            Archetype::Herd => keys += &self.optional_key(0.3, "jostle", [0.0, 2.0]),
        }
        if facts.kind == Archetype::Flyers {
            let floor = self.generated.geometry.floor;
            keys += &format!(
                ", altitude = {:?}",
                self.pick(&[[3.0, 7.0], [5.0, 12.0]]).map(|z| floor + z)
            );
        }
        facts.is_on_tiles =
            matches!(facts.kind, Archetype::Crowd | Archetype::Runners | Archetype::Herd)
                && self.chance(0.06);
        keys += if facts.is_on_tiles { ", tiles = true" } else { "" };
        facts.has_fears =
            matches!(facts.kind, Archetype::Runners | Archetype::Flyers | Archetype::Herd)
                && self.chance(0.3);
        let feared = self.random.below(groups);
        if facts.has_fears && feared != self.generated.groups.len() {
            keys += &format!(", fears = [\"g{feared}\"]");
        }
        keys
    }

    fn vehicle_keys(&mut self, facts: &mut GroupFacts) -> String {
        facts.is_vehicle =
            matches!(facts.kind, Archetype::Crowd | Archetype::Cart | Archetype::Herd)
                && !facts.is_on_tiles
                && facts.count <= 12
                && self.chance(0.3);
        if !facts.is_vehicle {
            return String::new();
        }
        let length = self.number(2.5 * facts.radius, 5.0 * facts.radius);
        let chance_of_wheels = if facts.kind == Archetype::Herd { 0.0 } else { 0.5 };
        format!(", length = {length}, sidestep = 0")
            + &self.optional_key(chance_of_wheels, "turn_radius", [0.5 * length, 1.5 * length])
    }

    /// Each shape has room for every agent that could join the formation.
    pub fn shape(&mut self, facts: &mut GroupFacts) -> String {
        // In a large scene, only the shapes that stay compact have room.
        let first_kind = if self.scale > 1 { 7 } else { 0 };
        let (depth, kind) =
            (1 + self.random.below(4), first_kind + self.random.below(12 - first_kind));
        let pitch = 1.5f64.max(3.0 * facts.radius);
        let lattice =
            |k: u32| xy_text(dvec2((k % 3 + k / 24 * 3).into(), (k / 3 % 8).into()) * pitch);
        let keys = match kind {
            0 => format!("\"line\", ranks = {depth}"),
            1 => format!("\"column\", files = {depth}"),
            2 => format!("\"text\", text = \"{}\"", self.pick(&["I", "O", "HI"])),
            3 => format!("\"block\", files = {}", 2 + depth),
            4 => "\"ring\"".into(),
            5 => "\"square\"".into(),
            6 => format!("\"points\", points = {}", list_text((0..60).map(lattice))),
            7 => "\"wedge\"".into(),
            8 => "\"disc\"".into(),
            9 => {
                let size = self.scale as f64 * (facts.radius / 0.4).max(1.0);
                let corners = [[6.0, 0.0], [-4.0, 6.0], [-2.0, 0.0], [-4.0, -6.0]];
                format!(
                    "\"outline\", outline = {}",
                    list_text(corners.map(|corner| xy_text(DVec2::from(corner) * size)))
                )
            }
            _ => "\"block\"".into(),
        };
        facts.has_long_shape |= kind <= 6;
        format!("{{ kind = {keys} }}")
    }

    fn spawn_keys(&mut self, facts: &mut GroupFacts) -> String {
        let mut keys = String::new();
        if self.chance(0.2) {
            facts.spawn_time = self.random.between(1.0, LAST_ORDERS_SECONDS - 4.0).round();
            keys += &format!(", from = {}", facts.spawn_time);
        }
        facts.is_stream =
            facts.kind != Archetype::Formation && facts.count <= 30 && self.chance(0.15);
        if facts.is_stream {
            keys += &format!(
                ", rate = {}, until = {}",
                self.number(1.0, 6.0),
                LAST_ORDERS_SECONDS + 6.0
            );
        }
        keys
    }

    fn placement_keys(&mut self, facts: &GroupFacts, number: usize) -> String {
        let reach = (1.0 + facts.radius * (facts.count as f64 / 0.08).sqrt()).ceil();
        let free_point = |generator: &mut Self, room: f64| {
            let feet = generator.free_point(number, facts.spawn_time, room);
            let room = generator.generated.geometry.clearance(
                feet,
                number as u32,
                facts.spawn_time,
                [9.0, 0.0],
            );
            (feet, room)
        };
        let (centre, room) = free_point(self, 0.7 * reach);
        let point_text = |generator: &Self, feet| match facts.kind {
            Archetype::Flyers => xy_text(muster_geom::DVec3::truncate(feet)),
            _ => generator.point_text(feet),
        };
        let place = match self.random.below(5) {
            0 | 1 if room > 0.5 * reach && facts.kind != Archetype::Flyers => {
                format!("area = {{ {} }}", self.circle(centre, reach + 1.0).1)
            }
            0 => {
                let (at, radius) = (point_text(self, centre), 9f64.max(1.5 * reach));
                format!("area = {{ circle = {{ at = {at}, radius = {radius} }} }}")
            }
            2 => {
                let spots: Vec<_> =
                    (0..facts.count).map(|_| free_point(self, facts.radius).0).collect();
                format!(
                    "positions = {}",
                    list_text(spots.into_iter().map(|feet| point_text(self, feet)))
                )
            }
            _ => format!("at = {}", point_text(self, centre)),
        };
        format!(", count = {}, {place}, facing = {}", facts.count, self.number(-180.0, 180.0))
    }
}

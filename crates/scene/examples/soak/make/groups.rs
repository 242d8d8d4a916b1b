//! Groups of each kind, and how they enter.

use muster_geom::{DVec2, dvec2};

use super::{Kind, LAST_ORDERS, Maker, Troop, list, pair};

impl Troop {
    fn new(kind: Kind, count: usize, radius: f64, speed: f64) -> Self {
        Self {
            kind,
            count,
            radius,
            speed: [speed; 2],
            yields: kind != Kind::Cart,
            is_on_tiles: false,
            is_strung_out: false,
            errand: None,
            enters: 0.0,
            is_stream: false,
            is_regrouped: false,
            has_fears: false,
            has_cues: false,
        }
    }
}

impl Maker {
    /// There will be this many `groups`.
    pub fn add_group(&mut self, groups: usize) {
        use Kind::{Cart, Crowd, Flyers, Formation, Herd, Runners};
        let kind = self
            .pick(&[Crowd, Crowd, Crowd, Cart, Formation, Formation, Runners, Flyers, Herd, Herd]);
        let (name, most, [small, large], [slow, fast]) = match kind {
            Crowd => ("crowd", self.pick(&[3, 30]), [0.2, 0.45], [1.0, 4.0]),
            Cart => ("crowd", 2, [0.4, 0.9], [1.0, 3.0]),
            Formation => ("formation", 30, [0.2, 0.4], [1.0, 3.0]),
            Runners => ("flock", 20, [0.2, 0.4], [2.0, 10.0]),
            Flyers => ("flock", 20, [0.15, 0.5], [3.0, 9.0]),
            Herd => ("herd", 20, [0.25, 0.5], [1.0, 2.5]),
        };
        let (count, number) = (1 + self.dice.below(most), self.script.troops.len());
        let mut troop = Troop::new(kind, count, self.number(small, large), self.number(slow, fast));
        let mut row = format!("name = \"g{number}\", kind = \"{name}\"");
        row += &self.bodies(&mut troop);
        row += &self.manners(&mut troop, groups);
        row += &self.entrance(&mut troop);
        row += &self.start(&troop, number);
        self.write("group", row);
        self.script.troops.push(troop);
    }

    /// One who stands at the origin makes the world as wide as the stage is far.
    pub fn add_outsider(&mut self) {
        let is_open =
            self.script.site.edge.as_ref().is_none_or(|it| it.distance(DVec2::ZERO) < -1.0);
        let has_split = self.script.tables["group"].len() < self.script.troops.len();
        if is_open && !has_split && self.origin.length() > 100.0 && self.chance(0.5) {
            self.write("group", "name = \"far\", kind = \"crowd\", positions = [[0, 0]]".into());
            self.script.troops.push(Troop::new(Kind::Crowd, 1, 0.3, 1.4));
        }
    }

    fn bodies(&mut self, troop: &mut Troop) -> String {
        let (radius, speed) = (troop.radius, troop.speed[1]);
        let mut keys = if self.chance(0.25) {
            troop.speed[0] = (0.8 * speed).max(1.0);
            format!(", radius = [{:.2}, {radius}], speed = {:?}", 0.8 * radius, troop.speed)
        } else {
            format!(", radius = {radius}, speed = {speed}")
        };
        keys += &self.maybe(0.2, "height", [crate::site::SHORTEST, 2.0]);
        keys += &self.maybe(0.15, "acceleration", [1.5 * speed, 6.0 * speed]);
        keys += &self.maybe(0.15, "turn_rate", [100.0, 700.0]);
        keys + &self.maybe(0.25, "priority", [-3.0, 3.0])
    }

    fn manners(&mut self, troop: &mut Troop, groups: usize) -> String {
        let mut keys = String::new();
        match troop.kind {
            Kind::Crowd => {}
            Kind::Cart => keys += ", yields = false",
            Kind::Formation => {
                keys += &format!(", shape = {}", self.shape(troop));
                keys += &self.maybe(0.3, "spacing", [1.1, 1.6]);
                keys += &self.maybe(0.2, "looseness", [0.0, 1.0]);
                keys += &self.maybe(0.2, "stiffness", [0.0, 5.0]);
                keys += if self.chance(0.1) { ", recovery = \"slots\"" } else { "" };
            }
            Kind::Runners | Kind::Flyers => {
                keys += &self.maybe(0.3, "view", [45.0, 360.0]);
                keys += &self.maybe(0.2, "mass", [0.5, 2.0]);
                keys += &self.maybe(0.2, "think", [0.0, 0.4]);
                keys += if self.chance(0.25) { ", leader = true" } else { "" };
            }
            Kind::Herd => keys += &self.maybe(0.3, "jostle", [0.0, 2.0]),
        }
        if troop.kind == Kind::Flyers {
            let floor = self.script.site.floor;
            keys += &format!(
                ", altitude = {:?}",
                self.pick(&[[3.0, 7.0], [5.0, 12.0]]).map(|z| floor + z)
            );
        }
        troop.is_on_tiles =
            matches!(troop.kind, Kind::Crowd | Kind::Runners | Kind::Herd) && self.chance(0.06);
        keys += if troop.is_on_tiles { ", tiles = true" } else { "" };
        troop.has_fears =
            matches!(troop.kind, Kind::Runners | Kind::Flyers | Kind::Herd) && self.chance(0.3);
        let feared = self.dice.below(groups);
        if troop.has_fears && feared != self.script.troops.len() {
            keys += &format!(", fears = [\"g{feared}\"]");
        }
        keys
    }

    /// Any shape holds all who could join the formation.
    pub fn shape(&mut self, troop: &mut Troop) -> String {
        let (some, kind) = (1 + self.dice.below(4), self.dice.below(12));
        let lattice = |k: u32| pair(dvec2((k % 3 + k / 24 * 3).into(), (k / 3 % 8).into()) * 1.5);
        let keys = match kind {
            0 => format!("\"line\", ranks = {some}"),
            1 => format!("\"column\", files = {some}"),
            2 => format!("\"text\", text = \"{}\"", self.pick(&["I", "O", "HI"])),
            3 => format!("\"block\", files = {}", 2 + some),
            4 => "\"ring\"".into(),
            5 => "\"square\"".into(),
            6 => format!("\"points\", points = {}", list((0..60).map(lattice))),
            7 => "\"wedge\"".into(),
            8 => "\"disc\"".into(),
            9 => "\"outline\", outline = [[6, 0], [-4, 6], [-2, 0], [-4, -6]]".into(),
            _ => "\"block\"".into(),
        };
        troop.is_strung_out |= kind <= 6;
        format!("{{ kind = {keys} }}")
    }

    fn entrance(&mut self, troop: &mut Troop) -> String {
        let mut keys = String::new();
        if self.chance(0.2) {
            troop.enters = self.dice.between(1.0, LAST_ORDERS - 4.0).round();
            keys += &format!(", from = {}", troop.enters);
        }
        troop.is_stream = troop.kind != Kind::Formation && self.chance(0.15);
        if troop.is_stream {
            keys += &format!(", rate = {}, until = {}", self.number(1.0, 6.0), LAST_ORDERS + 6.0);
        }
        keys
    }

    fn start(&mut self, troop: &Troop, number: usize) -> String {
        let reach = (1.0 + troop.radius * (troop.count as f64 / 0.08).sqrt()).ceil();
        let spot = |maker: &mut Self, room: f64| {
            let feet = maker.spot(number, troop.enters, room);
            let room = maker.script.site.room(feet, number as u32, troop.enters, [9.0, 0.0]);
            (feet, room)
        };
        let (centre, room) = spot(self, 0.7 * reach);
        let words = |maker: &Self, feet| match troop.kind {
            Kind::Flyers => pair(muster_geom::DVec3::truncate(feet)),
            _ => maker.words(feet),
        };
        let place = match self.dice.below(5) {
            0 | 1 if room > 0.5 * reach && troop.kind != Kind::Flyers => {
                format!("area = {{ {} }}", self.circle(centre, reach + 1.0).1)
            }
            0 => format!("area = {{ circle = {{ at = {}, radius = 9 }} }}", words(self, centre)),
            2 => {
                let spots: Vec<_> = (0..troop.count).map(|_| spot(self, troop.radius).0).collect();
                format!("positions = {}", list(spots.into_iter().map(|feet| words(self, feet))))
            }
            _ => format!("at = {}", words(self, centre)),
        };
        format!(", count = {}, {place}, facing = {}", troop.count, self.number(-180.0, 180.0))
    }
}

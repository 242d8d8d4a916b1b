//! Reads the JSON of a program's calls, which has the scene file's keys in the program's axes.

use std::collections::BTreeMap;
use std::ops::Range;

use muster::{Area, Axes, Ground, Group, GroupId, Link, Obstacle, Order, OrderKeys, World, Zone};
use muster_keys::{Key, Keys, Table, area_table, keys};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::axes::AxesConversion;
use super::check::Origin;
use super::deserialize::NameScope;
use super::entry::Entry;
use super::ground::GroundKeys;
use super::node::{Node, NodeValue};
use super::props::{LifetimeKeys, LinkKeys, ObstacleKeys, ZoneKeys};
use super::{SceneKeys, ground, groups, names, orders, props};
use crate::source::Source;
use crate::{Fault, Resolver, Scene};

/// JSON comes from no file, so its faults have an empty file name.
static NO_FILE: Source = Source { name: String::new(), text: String::new() };

keys! {
    /// A group to be added to a world: its members and where they start.
    #[derive(Deserialize)]
    struct GroupKeys as "a group" [extends(Group::table())] {
        /// By which calls can name it.
        name: Option<String>;
    }
}

/// Reads the JSON of calls. Keys whose value is null must have been dropped.
#[derive(Clone, Copy)]
pub struct JsonReader<'a> {
    axes: Axes,
    resolver: &'a dyn Resolver,
    groups: Option<(&'a World, &'a BTreeMap<String, GroupId>)>,
}

impl<'a> JsonReader<'a> {
    /// A reader that knows no groups.
    pub fn new(axes: Axes, resolver: &'a dyn Resolver) -> Self {
        Self { axes, resolver, groups: None }
    }

    /// Lets values name this world's groups, by their ids or by these names.
    #[must_use]
    pub fn with_groups(self, world: &'a World, names: &'a BTreeMap<String, GroupId>) -> Self {
        Self { groups: Some((world, names)), ..self }
    }

    /// The tables that calls take.
    pub fn call_tables() -> [&'static Table; 6] {
        [
            GroundKeys::table(),
            ObstacleKeys::table(),
            ZoneKeys::table(),
            LinkKeys::table(),
            GroupKeys::table(),
            OrderKeys::table(),
        ]
    }

    /// The table of a whole scene.
    pub fn scene_table() -> &'static Table {
        SceneKeys::table()
    }

    /// A whole scene, which like a file has z up. `seed` replaces its own.
    pub fn scene(self, json: Value, seed: Option<u64>) -> Result<Scene, Fault> {
        // This text is never parsed. Snapshots know their scene by its hash, so it must not change.
        let text = toml::to_string(&json).unwrap_or_else(|_| json.to_string());
        super::scene_of(&Source { name: String::new(), text }, json.into(), self.resolver, seed)
    }

    /// The value of one key.
    pub fn value<T: DeserializeOwned>(self, key: &Key, mut json: Value) -> Result<T, Fault> {
        AxesConversion::ToEngine(self.axes).convert_value(&mut json, key);
        let entry = Entry { source: &NO_FILE, node: &json.into(), key: key.name };
        Origin::Call.check_value(entry, key)?;
        self.in_scope(|scope| entry.parse_as(&key.value_type, Some(scope)))
    }

    /// As `[ground]`. What is doubtful about a level joins the warnings.
    pub fn ground(self, json: Value, warnings: &mut Vec<Fault>) -> Result<Ground, Fault> {
        self.table::<GroundKeys, _>(json, |table, _| ground::read(table, self.resolver, warnings))
    }

    /// As `[[group]]`, with its name if it has one.
    pub fn group(self, json: Value) -> Result<(Option<String>, Group), Fault> {
        self.table::<GroupKeys, _>(json, |table, scope| {
            Ok((table.parse::<GroupKeys>()?.name, groups::group(table, scope)?))
        })
    }

    /// As `[[obstacle]]`.
    pub fn obstacle(self, json: Value) -> Result<Obstacle, Fault> {
        self.table::<ObstacleKeys, _>(without_times(json)?, |table, _| props::obstacle(table))
    }

    /// As `[[zone]]`.
    pub fn zone(self, json: Value) -> Result<Zone, Fault> {
        self.table::<ZoneKeys, _>(without_times(json)?, props::zone)
    }

    /// As `[[link]]`.
    pub fn link(self, json: Value) -> Result<Link, Fault> {
        self.table::<LinkKeys, _>(without_times(json)?, |table, _| props::link(table))
    }

    /// As `[[order]]`, without its group and time. Also gives the indices of the members that the
    /// order is for, unless it is for all.
    pub fn order(self, json: Value) -> Result<(Order, Option<Range<usize>>), Fault> {
        self.table::<OrderKeys, _>(json, orders::order)
    }

    /// An area as a call would give it in these axes.
    pub fn area_to_json(area: &Area, axes: Axes) -> Value {
        let mut json = json!(area);
        AxesConversion::FromEngine(axes).convert_table(&mut json, area_table());
        json
    }

    fn table<K: Keys, T>(
        self,
        mut json: Value,
        read: impl FnOnce(Entry<'_>, NameScope<'_>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        AxesConversion::ToEngine(self.axes).convert_table(&mut json, K::table());
        let table = Entry { source: &NO_FILE, node: &Node::from(json), key: "" };
        Origin::Call.check_table(table, K::table())?;
        self.in_scope(|scope| read(table, scope))
    }

    fn in_scope<T>(self, read: impl FnOnce(NameScope<'_>) -> T) -> T {
        read(NameScope {
            resolver: self.resolver,
            find_group: Some(&|entry| self.find_group(entry)),
        })
    }

    fn find_group(self, entry: Entry<'_>) -> Result<u32, Fault> {
        let (world, known) = self.groups.unzip();
        let &NodeValue::Integer(id) = entry.value() else {
            return names::find(entry, "group", known.unwrap_or(&BTreeMap::new()))
                .map(GroupId::number);
        };
        let mut numbers = world.into_iter().flat_map(World::groups).map(GroupId::number);
        numbers.find(|&number| i128::from(number) == id).ok_or_else(|| {
            let cause = format!("group {id} is no longer in the world");
            Fault::new("", cause, "take its id from `groups`")
        })
    }
}

fn without_times(json: Value) -> Result<Value, Fault> {
    let Some(key) = LifetimeKeys::table().all_keys().find(|key| json.get(key.name).is_some())
    else {
        return Ok(json);
    };
    let cause = format!("`{}`: only a scene has times", key.name);
    Err(Fault::new("", cause, "add and remove it when the time comes"))
}

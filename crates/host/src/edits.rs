//! The calls that change the world.

use muster::{AgentId, GroupId, Order, Point, Who};
use muster_scene::Resolver;
use muster_shot::Fixture;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::words::Words;
use crate::{Error, Session};

/// The keys that name a group, or list some.
const NAMING: [&str; 5] = ["into", "herd", "group", "chase", "fears"];

#[derive(Deserialize)]
#[serde(untagged, expecting = "a group's id or name")]
pub(crate) enum GroupName {
    Id(GroupId),
    Name(String),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a group's id or name, or a list of agents' ids")]
pub(crate) enum Whom {
    Group(GroupName),
    Agents(Vec<AgentId>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Follow {
    agent: AgentId,
    distance: f64,
}

impl Session {
    pub(crate) fn edit(
        &mut self,
        method: &str,
        mut words: Words,
        files: &dyn Resolver,
    ) -> Result<Value, Error> {
        match method {
            "add_group" => return self.add_group(words, files),
            "add_obstacle" | "add_zone" | "add_link" => {
                return self.add_fixture(method.trim_start_matches("add_"), words, files);
            }
            "add_agent" => {
                let (group, at) = (self.group(&words.take("group")?)?, words.last::<Point>("at")?);
                return Ok(json!(self.world_mut().add_agent(group, at)?));
            }
            "replace_obstacle" => {
                let id = words.take("id")?;
                if let Fixture::Obstacle(obstacle) = words.phrase(files)?.fixture("obstacle")? {
                    self.world_mut().replace_obstacle(id, obstacle)?;
                }
            }
            "remove_group" => {
                let group = self.group(&words.last("group")?)?;
                self.world_mut().remove_group(group)?;
            }
            "remove_agents" => self.world_mut().remove_agents(&words.last::<Vec<_>>("agents")?)?,
            "remove_obstacle" => self.world_mut().remove_obstacle(words.last("id")?)?,
            "remove_zone" => self.world_mut().remove_zone(words.last("id")?)?,
            "remove_link" => self.world_mut().remove_link(words.last("id")?)?,
            "teleport" => {
                self.world_mut().teleport(words.take("agent")?, words.last::<Point>("to")?)?;
            }
            "order" => self.order(words, files)?,
            _ => return Err(unknown(method)),
        }
        Ok(Value::Null)
    }

    pub(crate) fn group(&self, name: &GroupName) -> Result<GroupId, Error> {
        match name {
            GroupName::Id(id) => Ok(*id),
            GroupName::Name(name) => self.names.get(name).copied().ok_or_else(|| {
                Error::new(format!("no group is named `{name}`"), "take its name from `groups`")
            }),
        }
    }

    pub(crate) fn who<'a>(&self, whom: &'a Whom) -> Result<Who<'a>, Error> {
        Ok(match whom {
            Whom::Group(name) => self.group(name)?.into(),
            Whom::Agents(agents) if agents.len() == 1 => agents[0].into(),
            Whom::Agents(agents) => agents.into(),
        })
    }

    fn add_group(&mut self, mut words: Words, files: &dyn Resolver) -> Result<Value, Error> {
        let name: Option<String> = words.optional("name")?;
        let namesake = name.as_ref().and_then(|name| self.names.get(name));
        if self.world().groups().any(|group| Some(&group) == namesake) {
            return Err(Error::new("an earlier group has this name", "give each its own"));
        }
        let groups = self.name_all(&mut words);
        let id = self.world_mut().add_group(words.phrase(files)?.group(groups)?)?;
        // After a rollback, the id may have had another name.
        self.names.retain(|_, named| *named != id);
        self.names.extend(name.map(|name| (name, id)));
        Ok(json!(id))
    }

    fn add_fixture(
        &mut self,
        kind: &str,
        mut words: Words,
        files: &dyn Resolver,
    ) -> Result<Value, Error> {
        let mut barred = Vec::new();
        if let Some(list) = words.get_mut("closed_to").and_then(Value::as_array_mut) {
            for name in list.drain(..) {
                barred.push(self.group(&Words::value("closed_to", name)?)?);
            }
        }
        let (fixture, world) = (words.phrase(files)?.fixture(kind)?, self.world_mut());
        Ok(match fixture {
            Fixture::Obstacle(obstacle) => json!(world.add_obstacle(obstacle)?),
            Fixture::Link(link) => json!(world.add_link(link)?),
            Fixture::Zone(zone) => {
                json!(world.add_zone(barred.into_iter().fold(zone, muster::Zone::closed_to))?)
            }
        })
    }

    fn order(&mut self, mut words: Words, files: &dyn Resolver) -> Result<(), Error> {
        let whom = words.take("who")?;
        let who = self.who(&whom)?;
        let (order, part) = if words.get_mut("steer").is_some() {
            let velocity: Point = words.last("steer")?;
            (Order::steer([velocity.x(), velocity.y()]), None)
        } else if words.get_mut("follow").is_some_and(|follow| follow.get("group").is_none()) {
            let Follow { agent, distance } = words.last("follow")?;
            (Order::follow(agent, distance), None)
        } else {
            let groups = self.name_all(&mut words);
            words.phrase(files)?.order(groups)?
        };
        let Some(part) = part else { return Ok(self.world_mut().order(who, order)?) };
        let members = match &whom {
            Whom::Group(name) => self.world().members(self.group(name)?)?,
            Whom::Agents(agents) => agents.clone(),
        };
        let too_many = || {
            let cause = format!("there are only {} members", members.len());
            Error::new(cause, "lower `first` or `count`")
        };
        Ok(self.world_mut().order(members.get(part).ok_or_else(too_many)?, order)?)
    }

    /// The scene's reader knows groups by name, so an id in a verb becomes the name `#id`.
    fn name_all(&self, words: &mut Words) -> Vec<(String, GroupId)> {
        fn name(key: &str, value: &mut Value) {
            match value {
                Value::Number(id) if NAMING.contains(&key) => *value = format!("#{id}").into(),
                Value::Array(ids) if key == "fears" => ids.iter_mut().for_each(|id| name(key, id)),
                Value::Object(table) => table.iter_mut().for_each(|(key, value)| name(key, value)),
                _ => {}
            }
        }
        words.iter_mut().for_each(|(key, value)| name(key, value));
        let numbered = self.world().groups().map(|group| (format!("#{}", group.number()), group));
        self.names.clone().into_iter().chain(numbered).collect()
    }
}

pub(crate) fn unknown(method: &str) -> Error {
    Error::new(format!("there is no method `{method}`"), "check its name")
}

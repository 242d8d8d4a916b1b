//! The calls that change the world.

use std::ops::Range;

use muster::{AgentId, Group, GroupId, Order};
use muster_scene::Resolver;
use serde_json::{Value, json};

use crate::arguments::Recipients;
use crate::{Error, Session};

type Triangles = Vec<[[f64; 3]; 3]>;

impl Session {
    /// Each method reads all its arguments before it changes anything.
    pub(crate) fn edit(
        &mut self,
        method: &str,
        json: &str,
        files: &dyn Resolver,
    ) -> Result<Value, Error> {
        let mut arguments = self.arguments(json, files)?;
        let reader = arguments.reader;
        Ok(match method {
            "add_group" => {
                let (name, group) = reader.group(arguments.rest())?;
                json!(self.add_group(name, group)?)
            }
            "prepare" => {
                let (_, group) = reader.group(arguments.rest())?;
                json!(self.world_mut().prepare(&group)?)
            }
            "set_path_budget" => {
                let polygons: Option<u64> =
                    arguments.optional("polygons").and_then(|it| arguments.finish(it))?;
                json!(
                    self.world_mut()
                        .set_path_budget(polygons.map(|it| it.try_into().unwrap_or(u32::MAX)))
                )
            }
            "add_obstacle" => {
                let obstacle = reader.obstacle(arguments.rest())?;
                json!(self.world_mut().add_obstacle(obstacle)?)
            }
            "add_zone" => {
                let zone = reader.zone(arguments.rest())?;
                json!(self.world_mut().add_zone(zone)?)
            }
            "add_link" => {
                let link = reader.link(arguments.rest())?;
                json!(self.world_mut().add_link(link)?)
            }
            "add_agent" => {
                let (at, group) = (arguments.point("at")?, arguments.last("group")?);
                json!(self.world_mut().add_agent(group, at)?)
            }
            "replace_obstacle" => {
                let (id, obstacle) = (arguments.id()?, reader.obstacle(arguments.rest())?);
                json!(self.world_mut().replace_obstacle(id, obstacle)?)
            }
            "remove_group" => {
                let group = arguments.last("group")?;
                json!(self.world_mut().remove_group(group)?)
            }
            "remove_agents" => {
                let agents: Vec<AgentId> = arguments.last("agents")?;
                json!(self.world_mut().remove_agents(&agents)?)
            }
            "remove_obstacle" => {
                let id = arguments.id().and_then(|id| arguments.finish(id))?;
                json!(self.world_mut().remove_obstacle(id)?)
            }
            "remove_zone" => {
                let id = arguments.id().and_then(|id| arguments.finish(id))?;
                json!(self.world_mut().remove_zone(id)?)
            }
            "remove_link" => {
                let id = arguments.id().and_then(|id| arguments.finish(id))?;
                json!(self.world_mut().remove_link(id)?)
            }
            "teleport" => {
                let (to, agent) = (arguments.point("to")?, arguments.last("agent")?);
                json!(self.world_mut().teleport(agent, to)?)
            }
            "pause" | "resume" => {
                let recipients = arguments.recipients().and_then(|who| arguments.finish(who))?;
                let (world, who) = (self.world_mut(), recipients.who());
                json!(if method == "pause" { world.pause(who) } else { world.resume(who) }?)
            }
            "lift" => {
                let (to, agent) = (arguments.point("to")?, arguments.last("agent")?);
                json!(self.world_mut().lift(agent, to)?)
            }
            "set_down" => {
                let (at, agent) = (arguments.point("at")?, arguments.last("agent")?);
                json!(self.world_mut().set_down(agent, at)?)
            }
            "set_tag" => {
                let (digits, agent): (String, _) =
                    (arguments.take("tag")?, arguments.last("agent")?);
                let tag = digits.parse().map_err(|_| {
                    Error::new(
                        format!("{digits} cannot be a tag"),
                        "give a whole number from 0 to 2^64 - 1",
                    )
                })?;
                json!(self.world_mut().set_tag(agent, tag)?)
            }
            "add_piece" => {
                let triangles: Triangles = arguments.last("triangles")?;
                json!(self.world_mut().add_piece(triangles)?)
            }
            "replace_piece" => {
                let (id, triangles): (_, Triangles) =
                    (arguments.id()?, arguments.last("triangles")?);
                json!(self.world_mut().replace_piece(id, triangles)?)
            }
            "remove_piece" => {
                let id = arguments.id().and_then(|id| arguments.finish(id))?;
                json!(self.world_mut().remove_piece(id)?)
            }
            "finish_baking" => {
                arguments.finish(())?;
                json!(self.world_mut().finish_baking())
            }
            "order" => {
                let recipients = arguments.recipients()?;
                let (order, members) = reader.order(arguments.rest())?;
                json!(self.order(recipients, order, members)?)
            }
            _ => return Err(unknown_method(method)),
        })
    }

    fn add_group(&mut self, name: Option<String>, group: Group) -> Result<GroupId, Error> {
        let namesake = name.as_ref().and_then(|name| self.names.get(name));
        if self.world().groups().any(|group| Some(&group) == namesake) {
            return Err(Error::new("an earlier group has this name", "give each its own"));
        }
        let id = self.world_mut().add_group(group)?;
        // After a rollback, the id may have had another name.
        self.names.retain(|_, named| *named != id);
        self.names.extend(name.map(|name| (name, id)));
        Ok(id)
    }

    /// `indices` picks some of the recipients.
    fn order(
        &mut self,
        recipients: Recipients,
        order: Order,
        indices: Option<Range<usize>>,
    ) -> Result<(), Error> {
        let Some(indices) = indices else {
            return Ok(self.world_mut().order(recipients.who(), order)?);
        };
        let members = match recipients {
            Recipients::Group(group) => self.world().members(group)?,
            Recipients::Agents(agents) => agents,
        };
        let too_many = || {
            let cause = format!("there are only {} members", members.len());
            Error::new(cause, "lower `first` or `count`")
        };
        Ok(self.world_mut().order(members.get(indices).ok_or_else(too_many)?, order)?)
    }
}

pub(crate) fn unknown_method(method: &str) -> Error {
    Error::new(format!("there is no method `{method}`"), "check its name")
}

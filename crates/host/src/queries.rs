//! The calls that change nothing.

use muster::{Event, EventKind, GroupId, Mesh, Method, Route};
use muster_scene::{JsonReader, Resolver};
use serde_json::{Value, json};

use crate::arguments::Arguments;
use crate::edits::unknown_method;
use crate::query_world::{MeshUser, QueryWorld};
use crate::{Error, Session};

impl Session {
    pub(crate) fn query(
        &mut self,
        method: &str,
        json: &str,
        files: &dyn Resolver,
    ) -> Result<Value, Error> {
        let (world, axes, mut arguments) = (self.world(), self.axes, self.arguments(json, files)?);
        let route_json = |route: Route| {
            let points: Vec<_> = route.points().map(|point| axes.outward(point)).collect();
            json!({ "points": points, "length": route.length() })
        };
        Ok(match method {
            "is_done" => {
                let recipients = arguments.recipients().and_then(|who| arguments.finish(who))?;
                json!(world.is_done(recipients.who())?)
            }
            "group" => {
                let id = arguments.last("group")?;
                let found = world.groups().find(|&group| group == id);
                self.group_json(found.ok_or(muster::Error::StaleGroup(id))?)
            }
            "members" => json!(world.members(arguments.last("group")?)?),
            "index_of" => json!(world.index_of(arguments.last("agent")?)?),
            "is_path_pending" => json!(world.is_path_pending(arguments.last("agent")?)?),
            "is_paused" => json!(world.is_paused(arguments.last("agent")?)?),
            "is_lifted" => json!(world.is_lifted(arguments.last("agent")?)?),
            "queue_length" => json!(world.queue_length(arguments.last("agent")?)?),
            "agents_near" => {
                json!(world.agents_near(arguments.point("at")?, arguments.last("distance")?))
            }
            "route" => route_json(world.route(arguments.last("agent")?)?),
            "crossing" => json!(world.crossing(arguments.last("agent")?)?.map(|crossing| json!({
                "link": crossing.link(),
                "ends": crossing.ends().map(|end| axes.outward(end)),
                "progress": crossing.progress(),
            }))),
            "path" => {
                let (from, to) = (arguments.point("from")?, arguments.point("to")?);
                let mesh_user = mesh_user(&mut arguments)?;
                json!(self.mesh(mesh_user)?.route(from, to, Method::Shortest).map(route_json))
            }
            "nearest" => {
                let (at, mesh_user) = (arguments.point("at")?, mesh_user(&mut arguments)?);
                json!(self.mesh(mesh_user)?.nearest(at).map(|point| axes.outward(point)))
            }
            "raycast" => {
                let (from, to) = (arguments.point("from")?, arguments.point("to")?);
                let mesh_user = mesh_user(&mut arguments)?;
                json!(self.mesh(mesh_user)?.raycast(from, to).map(|hit| json!({
                    "at": axes.outward(hit.point),
                    "normal": axes.outward(hit.normal),
                })))
            }
            _ => arguments.finish(self.list(method)?)?,
        })
    }

    fn list(&self, method: &str) -> Result<Value, Error> {
        let world = self.world();
        Ok(match method {
            "events" => world.events().iter().map(|event| self.event_json(event)).collect(),
            "warnings" => self.warnings().iter().map(|it| json!(Error::from(it.clone()))).collect(),
            "is_baking" => json!(world.is_baking()),
            "action_names" => world.action_names().collect(),
            "groups" => world.groups().map(|id| self.group_json(id)).collect(),
            "obstacles" => (world.obstacles())
                .map(|(id, obstacle)| {
                    let [base, top] = obstacle.span();
                    let mut keys = JsonReader::area_to_json(obstacle.area(), self.axes);
                    (keys["id"], keys["base"]) = (json!(id), json!(base));
                    keys["height"] = json!(top - base);
                    keys
                })
                .collect(),
            "scene" => json!(self.player().map(|player| {
                let (set, step) = (player.scene().shot_info(), player.scene().step());
                json!({ "fps": set.fps, "frames": set.frames, "step": step })
            })),
            _ => return Err(unknown_method(method)),
        })
    }

    fn group_json(&self, id: GroupId) -> Value {
        let name = self.names.iter().find(|named| *named.1 == id).map(|named| named.0);
        json!({ "id": id, "name": name })
    }

    fn event_json(&self, event: &Event) -> Value {
        json!({
            "kind": snake_case_name(event.kind),
            "agent": event.agent,
            "group": event.group,
            "at": self.axes.outward(event.at),
            "link": event.link,
            "seconds": event.seconds,
            "other": event.other,
        })
    }

    fn mesh(&mut self, mesh_user: MeshUser) -> Result<&Mesh, Error> {
        let query_world = self.query_world.take().unwrap_or_else(|| QueryWorld::of(self.world()));
        Ok(self.query_world.insert(query_world).mesh(mesh_user)?)
    }
}

/// Takes the last keys of a call: a `group`, or else perhaps a `radius`.
fn mesh_user(arguments: &mut Arguments<'_>) -> Result<MeshUser, Error> {
    let mesh_user = match arguments.optional("group")? {
        Some(group) => MeshUser::Member(group),
        None => MeshUser::Radius(arguments.optional("radius")?),
    };
    arguments.finish(mesh_user)
}

/// `EnteredLink` becomes `entered_link`.
fn snake_case_name(kind: EventKind) -> String {
    let mut name = String::new();
    for letter in format!("{kind:?}").chars() {
        name.extend((letter.is_uppercase() && !name.is_empty()).then_some('_'));
        name.push(letter.to_ascii_lowercase());
    }
    name
}

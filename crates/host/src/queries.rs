//! The calls that change nothing.

use muster::{Event, EventKind, GroupId, Mesh, Method, Point, Route};
use serde_json::{Value, json};

use crate::edits::unknown;
use crate::survey::Survey;
use crate::words::Words;
use crate::{Error, Session};

impl Session {
    pub(crate) fn query(&mut self, method: &str, mut words: Words) -> Result<Value, Error> {
        let (world, axes) = (self.world(), self.axes);
        let way = |route: Route| {
            let points: Vec<_> = route.points().map(|point| axes.outward(point)).collect();
            json!({ "points": points, "length": route.length() })
        };
        Ok(match method {
            "is_done" => json!(world.is_done(self.who(&words.last("who")?)?)?),
            "group" => {
                let id = self.group(&words.last("group")?)?;
                let found = world.groups().find(|&group| group == id);
                self.named(found.ok_or(muster::Error::StaleGroup(id))?)
            }
            "members" => json!(world.members(self.group(&words.last("group")?)?)?),
            "index_of" => json!(world.index_of(words.last("agent")?)?),
            "agents_near" => {
                json!(world.agents_near(words.take::<Point>("at")?, words.last("distance")?))
            }
            "route" => way(world.route(words.last("agent")?)?),
            "crossing" => json!(world.crossing(words.last("agent")?)?.map(|crossing| json!({
                "link": crossing.link(),
                "ends": crossing.ends().map(|end| axes.outward(end)),
                "progress": crossing.progress(),
            }))),
            "path" => {
                let [from, to]: [Point; 2] = [words.take("from")?, words.take("to")?];
                json!(self.mesh(words)?.route(from, to, Method::Shortest).map(way))
            }
            "nearest" => {
                let at: Point = words.take("at")?;
                json!(self.mesh(words)?.nearest(at).map(|point| axes.outward(point)))
            }
            "raycast" => {
                let [from, to]: [Point; 2] = [words.take("from")?, words.take("to")?];
                json!(self.mesh(words)?.raycast(from, to).map(|hit| json!({
                    "at": axes.outward(hit.point),
                    "normal": axes.outward(hit.normal),
                })))
            }
            _ => self.list(method).and_then(|list| words.end().map(|()| list))?,
        })
    }

    fn list(&self, method: &str) -> Result<Value, Error> {
        let world = self.world();
        Ok(match method {
            "events" => world.events().iter().map(|event| self.event(event)).collect(),
            "warnings" => self.warnings().iter().map(|it| json!(Error::from(it.clone()))).collect(),
            "groups" => world.groups().map(|id| self.named(id)).collect(),
            "obstacles" => (world.obstacles())
                .map(|(id, obstacle)| {
                    let [base, top] = obstacle.span();
                    let mut words = json!(obstacle.area());
                    crate::axes::words_outward(self.axes, &mut words);
                    (words["id"], words["base"]) = (json!(id), json!(base));
                    words["height"] = json!(top - base);
                    words
                })
                .collect(),
            "scene" => json!(self.player().map(|player| {
                let (set, step) = (player.scene().shot_info(), player.scene().step());
                json!({ "fps": set.fps, "frames": set.frames, "step": step })
            })),
            _ => return Err(unknown(method)),
        })
    }

    fn named(&self, id: GroupId) -> Value {
        let name = self.names.iter().find(|named| *named.1 == id).map(|named| named.0);
        json!({ "id": id, "name": name })
    }

    fn event(&self, event: &Event) -> Value {
        json!({
            "kind": name_of(event.kind),
            "agent": event.agent,
            "group": event.group,
            "at": self.axes.outward(event.at),
            "link": event.link,
            "seconds": event.seconds,
        })
    }

    /// The mesh of the words' `group`, or else of a body of their `radius`.
    fn mesh(&mut self, mut words: Words) -> Result<&Mesh, Error> {
        let group = words.optional("group")?.map(|name| self.group(&name)).transpose()?;
        let radius: Option<f64> = if group.is_some() { None } else { words.optional("radius")? };
        words.end()?;
        let survey = self.survey.take().unwrap_or_else(|| Survey::of(self.world()));
        Ok(self.survey.insert(survey).mesh(group, radius)?)
    }
}

/// `EnteredLink` becomes `entered_link`.
fn name_of(kind: EventKind) -> String {
    let mut name = String::new();
    for letter in format!("{kind:?}").chars() {
        name.extend((letter.is_uppercase() && !name.is_empty()).then_some('_'));
        name.push(letter.to_ascii_lowercase());
    }
    name
}

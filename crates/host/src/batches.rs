//! The calls whose numbers are too many for JSON.

use muster::{AgentId, PieceId, Point};
use serde::de::DeserializeOwned;

use crate::edits::unknown_method;
use crate::{Error, Session};

fn id_of<T: DeserializeOwned>(number: u64) -> Result<T, Error> {
    serde_json::from_value(number.into())
        .map_err(|error| Error::new(error.to_string(), "give an id from this world"))
}

impl Session {
    /// Calls `push`, `set_desired_velocities` or `add_desired_velocities`. `numbers` holds a vector for
    /// each agent: of three numbers, or of two on the ground.
    pub fn apply_vectors(
        &mut self,
        method: &str,
        agents: &[u64],
        numbers: &[f64],
    ) -> Result<(), Error> {
        let axes = self.axes;
        let vectors: Vec<Point> = if numbers.len() == 3 * agents.len() {
            numbers.as_chunks().0.iter().map(|&vector| axes.inward(vector).into()).collect()
        } else if numbers.len() == 2 * agents.len() {
            numbers.as_chunks().0.iter().map(|&vector| axes.on_ground(vector).into()).collect()
        } else {
            let cause = format!("there are {} numbers for {} agents", numbers.len(), agents.len());
            return Err(Error::new(cause, "give two or three numbers for each agent"));
        };
        let agents =
            agents.iter().map(|&number| id_of(number)).collect::<Result<Vec<AgentId>, _>>()?;
        let (world, pairs) = (self.edited_world(), agents.into_iter().zip(vectors));
        match method {
            "push" => Ok(world.push(pairs)?),
            "set_desired_velocities" => Ok(world.set_desired_velocities(pairs)?),
            "add_desired_velocities" => Ok(world.add_desired_velocities(pairs)?),
            _ => Err(unknown_method(method)),
        }
    }

    /// As the method `add_piece`.
    pub fn add_piece(&mut self, triangles: &[[[f64; 3]; 3]]) -> Result<PieceId, Error> {
        let axes = self.axes;
        self.query_world = None;
        Ok(self
            .edited_world()
            .add_piece(triangles.iter().map(|&corners| axes.triangle(corners)))?)
    }

    /// As the method `replace_piece`.
    pub fn replace_piece(&mut self, piece: u64, triangles: &[[[f64; 3]; 3]]) -> Result<(), Error> {
        let (axes, piece) = (self.axes, id_of(piece)?);
        self.query_world = None;
        let triangles = triangles.iter().map(|&corners| axes.triangle(corners));
        Ok(self.edited_world().replace_piece(piece, triangles)?)
    }
}

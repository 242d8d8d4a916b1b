//! A world, built by calls or played from a scene.

use std::collections::BTreeMap;
use std::sync::Arc;

use muster::{Ground, GroupId, Level, World};
use muster_scene::{Fault, JsonReader, Player, Resolver, Scene};

use crate::arguments::Arguments;
use crate::columns::Rows;
use crate::query_world::QueryWorld;
use crate::{Axes, Column, Error};

/// For a world that was built by calls. A scene has its own step.
const DEFAULT_STEP_SECONDS: f64 = 1.0 / 30.0;

/// How the names of the methods that change the world begin.
const EDITING_PREFIXES: [&str; 11] = [
    "add_", "finish_", "lift", "order", "pause", "prepare", "remove_", "replace_", "resume",
    "set_", "teleport",
];
/// The edits that change no answer about paths.
const AGENTS_ONLY_METHODS: [&str; 7] =
    ["add_agent", "lift", "pause", "resume", "set_down", "set_tag", "teleport"];

/// All that a binding holds of one world.
#[derive(Clone, Debug)]
pub struct Session {
    run: Run,
    pub(crate) axes: Axes,
    pub(crate) names: BTreeMap<String, GroupId>,
    pub(crate) query_world: Option<QueryWorld>,
    /// Whether the columns show a scene's last frame, and not the world.
    shows_frame: bool,
    /// Holds the last column that had to be copied.
    column_buffer: Vec<f64>,
}

#[derive(Clone, Debug)]
enum Run {
    Built(Box<World>, Vec<Fault>),
    Played(Box<Player>),
}

impl Session {
    /// An empty world. The JSON object may have a `seed`, and a `ground` as in the scene file or with
    /// a level's `triangles`.
    pub fn new(json: &str, axes: Axes, files: &dyn Resolver) -> Result<Self, Error> {
        let mut arguments = Arguments::parse(json, JsonReader::new(axes, files))?;
        let (seed, ground) = (arguments.optional("seed")?, arguments.json("ground"));
        let mut warnings = Vec::new();
        let ground =
            arguments.finish(ground)?.map(|json| arguments.reader.ground(json, &mut warnings));
        Self::on(ground.transpose()?.unwrap_or_default(), warnings, seed, axes)
    }

    /// As [`Session::new`] with `triangles`, which may be too many for JSON.
    pub fn on_level(
        triangles: &[[[f64; 3]; 3]],
        seed: Option<u64>,
        axes: Axes,
    ) -> Result<Self, Error> {
        let triangles = triangles.iter().map(|&corners| axes.triangle(corners));
        Self::on(Ground::level(Level::new(triangles)?), Vec::new(), seed, axes)
    }

    fn on(
        ground: Ground,
        warnings: Vec<Fault>,
        seed: Option<u64>,
        axes: Axes,
    ) -> Result<Self, Error> {
        let world = World::new(ground)?.with_seed(seed.unwrap_or(0));
        Ok(Self::of(Run::Built(Box::new(world), warnings), axes, BTreeMap::new()))
    }

    /// The scene file of this name, at its start. `seed` replaces its own.
    pub fn load(
        name: &str,
        files: &dyn Resolver,
        seed: Option<u64>,
        axes: Axes,
    ) -> Result<Self, Error> {
        Ok(Self::playing(Scene::read(name, files, seed)?, axes))
    }

    /// The scene that this JSON object spells out, at its start. Like a file, it has z up.
    pub fn of_scene(
        json: &str,
        files: &dyn Resolver,
        seed: Option<u64>,
        axes: Axes,
    ) -> Result<Self, Error> {
        let reader = JsonReader::new(Axes::ZUp, files);
        Ok(Self::playing(reader.scene(Arguments::parse(json, reader)?.rest(), seed)?, axes))
    }

    fn playing(scene: Scene, axes: Axes) -> Self {
        let names = scene.shot_info().groups.into_iter().zip(scene.world().groups()).collect();
        Self::of(Run::Played(Box::new(scene.play())), axes, names)
    }

    fn of(run: Run, axes: Axes, names: BTreeMap<String, GroupId>) -> Self {
        Self { run, axes, names, query_world: None, shows_frame: false, column_buffer: Vec::new() }
    }

    /// Edits or asks the world. The [crate's front page](crate) lists the methods.
    pub fn call(
        &mut self,
        method: &str,
        json: &str,
        files: &dyn Resolver,
    ) -> Result<String, Error> {
        let answer = if EDITING_PREFIXES.iter().any(|prefix| method.starts_with(prefix)) {
            self.shows_frame = false;
            self.query_world.take_if(|_| !AGENTS_ONLY_METHODS.contains(&method));
            self.edit(method, json, files)
        } else {
            self.query(method, json, files)
        };
        Ok(answer?.to_string())
    }

    /// Advances by `dt` seconds, or by 1/30. A scene gives the orders that are due, and keeps to its
    /// own step.
    pub fn step(&mut self, dt: Option<f64>) -> Result<(), Error> {
        self.shows_frame = false;
        match &mut self.run {
            Run::Built(world, _) => world.step(dt.unwrap_or(DEFAULT_STEP_SECONDS)),
            Run::Played(player) => {
                let own = player.scene().step();
                if let Some(dt) = dt.filter(|dt| !(-1e-6..1e-6).contains(&(dt - own))) {
                    let cause = format!("the scene takes steps of {own} s, and not of {dt} s");
                    return Err(Error::new(cause, "give no step, or change the scene's `step`"));
                }
                self.query_world = None;
                player.advance()?;
            }
        }
        Ok(())
    }

    /// Plays a scene on to its next frame, which the columns then show. False after the last.
    pub fn next_frame(&mut self) -> Result<bool, Error> {
        let Run::Played(player) = &mut self.run else {
            return Err(Error::new("only a scene has frames", "step the world instead"));
        };
        self.query_world = None;
        let has_frame = player.next_frame()?.is_some();
        self.shows_frame |= has_frame;
        Ok(has_frame)
    }

    /// The time that the columns show, in seconds.
    pub fn time(&self) -> f64 {
        let shown = self.player().filter(|_| self.shows_frame);
        shown.map_or(self.world().time(), |player| player.frame().time)
    }

    /// How many agents the columns hold.
    pub fn count(&self) -> usize {
        self.run.rows(self.shows_frame).count()
    }

    /// [`Column::width`] numbers for each agent. Where possible, these are the engine's own.
    pub fn column(&mut self, column: Column) -> &[f64] {
        let rows = self.run.rows(self.shows_frame);
        rows.lend(column, self.axes).unwrap_or_else(|| {
            rows.copy(column, self.axes, &mut self.column_buffer, |number| number);
            &self.column_buffer
        })
    }

    /// As [`Session::column`], cast into a buffer of the caller's.
    pub fn copy_column<T>(&self, column: Column, into: &mut Vec<T>, cast: impl Fn(f64) -> T) {
        self.run.rows(self.shows_frame).copy(column, self.axes, into, cast);
    }

    /// The tag of each agent in the columns, whose numbers cannot hold all of its bits.
    pub fn tags(&self) -> Vec<u64> {
        let world = self.world();
        let Rows::Frame(samples) = self.run.rows(self.shows_frame) else {
            return world.tags().to_vec();
        };
        let row_of = |id: u64| world.ids().binary_search_by_key(&id, |id| id.number());
        samples.iter().map(|agent| row_of(agent.id).map_or(0, |row| world.tags()[row])).collect()
    }

    /// The world's state, and for a scene how far its orders have come.
    pub fn snapshot(&self) -> Vec<u8> {
        match &self.run {
            Run::Built(world, _) => world.snapshot(),
            Run::Played(player) => player.snapshot(),
        }
    }

    /// Goes back, or on, to a snapshot. A scene's snapshot needs a session of the same scene.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<(), Error> {
        match &mut self.run {
            Run::Built(world, _) => world.restore(snapshot)?,
            Run::Played(player) => player.restore(snapshot)?,
        }
        (self.shows_frame, self.query_world) = (false, None);
        Ok(())
    }

    /// A hash that is equal for equal states, in every language and on every platform.
    pub fn hash(&self) -> u64 {
        self.world().state_hash()
    }

    /// A copy of this run that plays the other session's scene, if that scene would have run
    /// identically so far.
    pub fn revised(&self, edited: &Self) -> Option<Self> {
        let player = self.player()?.revised(Arc::clone(edited.player()?.scene()))?;
        let run = Run::Played(Box::new(player));
        Some(Self {
            shows_frame: self.shows_frame,
            ..Self::of(run, self.axes, edited.names.clone())
        })
    }

    /// The axes that the session was made with.
    pub fn axes(&self) -> Axes {
        self.axes
    }

    /// The scene's player, unless the world was built by calls.
    pub fn player(&self) -> Option<&Player> {
        if let Run::Played(player) = &self.run { Some(player) } else { None }
    }

    /// The world, in the engine's axes.
    pub fn world(&self) -> &World {
        self.run.world()
    }

    pub(crate) fn arguments<'a>(
        &'a self,
        json: &str,
        files: &'a dyn Resolver,
    ) -> Result<Arguments<'a>, Error> {
        Arguments::parse(
            json,
            JsonReader::new(self.axes, files).with_groups(self.world(), &self.names),
        )
    }

    pub(crate) fn world_mut(&mut self) -> &mut World {
        match &mut self.run {
            Run::Built(world, _) => world,
            Run::Played(player) => player.world_mut(),
        }
    }

    /// As [`Session::world_mut`], and the columns then show the world.
    pub(crate) fn edited_world(&mut self) -> &mut World {
        self.shows_frame = false;
        self.world_mut()
    }

    pub(crate) fn warnings(&self) -> &[Fault] {
        match &self.run {
            Run::Built(_, warnings) => warnings,
            Run::Played(player) => player.warnings(),
        }
    }
}

impl Run {
    fn rows(&self, shows_frame: bool) -> Rows<'_> {
        match self {
            Self::Played(player) if shows_frame => Rows::Frame(&player.frame().agents),
            _ => Rows::World(self.world()),
        }
    }

    fn world(&self) -> &World {
        match self {
            Self::Built(world, _) => world,
            Self::Played(player) => player.world(),
        }
    }
}

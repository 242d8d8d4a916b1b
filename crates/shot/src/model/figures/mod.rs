//! The built-in figures: a walker, a soldier, a four-legged animal, a bird and a fish.

mod animal;
mod bird;
mod fish;
mod gestures;
mod limbs;
mod walker;

use glam::DVec3;

use self::limbs::{IDLE_CYCLE, WalkCycle};
use super::morph_mesh::{POSES_PER_ACTION, TubeModel};
use super::{ClipTiming, Locomotion, Repertoire};

/// A figure that needs no file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltinFigure {
    /// A biped.
    Walker,
    /// A biped with a sword and a shield.
    Soldier,
    /// A quadruped.
    Animal,
    /// A bird.
    Bird,
    /// A fish.
    Fish,
}

/// What a scene asks of a model. A figure has poses only for that, since each costs room in glTF.
#[derive(Clone, Copy, Debug, Default)]
pub struct Role<'a> {
    /// Whether its agents fly.
    pub flies: bool,
    /// The scene's actions.
    pub actions: &'a [String],
    /// Whether the ground is a level, which has slopes and stairs.
    pub is_on_level: bool,
    /// Whether it sits on a mount.
    pub rides: bool,
    /// Whether a rider sits on it, who then does all that is not held.
    pub is_ridden: bool,
    /// The length over the height to which the animal is stretched.
    pub length: Option<f64>,
    /// For a flyer that may perch, how far below its centre the perch is, in units of its size.
    pub perch_depth: Option<f64>,
}

/// All that a figure can do.
pub(super) struct FigurePoses {
    pub locomotion: Locomotion,
    pub repertoire: Repertoire,
    /// As [`MorphMesh::poses`](super::MorphMesh::poses) lists them.
    pub tubes: Vec<TubeModel>,
    /// For the rest pose and each pose of a gait, the soles. Empty unless the feet meet a level.
    pub soles: Vec<Vec<DVec3>>,
}

/// A clip's length in seconds, and its poses at even intervals.
type FigureClip<Stance> = (f64, [Stance; POSES_PER_ACTION]);

impl BuiltinFigure {
    /// Every built-in figure.
    pub const ALL: [Self; 5] = [Self::Walker, Self::Soldier, Self::Animal, Self::Bird, Self::Fish];
    /// The animal's length over its height, unless it is stretched.
    pub const ANIMAL_LENGTH: f64 = animal::LENGTH;

    /// The figure's name in a scene file.
    pub fn name(self) -> &'static str {
        ["walker", "soldier", "animal", "bird", "fish"][self as usize]
    }

    /// The actions that the figure can show.
    pub fn actions(self) -> &'static [&'static str] {
        match self {
            Self::Walker | Self::Soldier => &["fight", "fall", "cheer", "wave", "talk", "sit"],
            Self::Animal => &["fight", "fall", "cheer", "sit"],
            Self::Bird => &["sit"],
            Self::Fish => &[],
        }
    }

    pub(super) fn poses(self, role: Role<'_>) -> FigurePoses {
        match self {
            Self::Walker | Self::Soldier => walker::poses(role, self == Self::Soldier),
            Self::Animal => animal::poses(role),
            Self::Bird => bird::poses(role),
            Self::Fish => fish::poses(role).with_actions(role, |_| Vec::new(), |tubes| tubes),
        }
    }
}

impl FigurePoses {
    fn new(locomotion: Locomotion, gaits: Vec<TubeModel>) -> Self {
        let repertoire = Repertoire { has_cycles: true, ..Repertoire::default() };
        Self { locomotion, repertoire, tubes: gaits, soles: Vec::new() }
    }

    fn on_legs([walk, run]: [WalkCycle; 2], gaits: Vec<TubeModel>) -> Self {
        let clips = [("stand", IDLE_CYCLE), ("walk", walk), ("run", run)];
        let timings = clips.map(|(name, cycle)| ClipTiming::new(name, cycle.seconds));
        let strides = clips.map(|(_, cycle)| cycle.stride_length);
        Self::new(Locomotion::new(timings.into(), strides.into()), gaits)
    }

    fn with_actions<Stance>(
        mut self,
        role: Role<'_>,
        clips_of: impl Fn(&str) -> Vec<FigureClip<Stance>>,
        model: impl Fn(Stance) -> TubeModel,
    ) -> Self {
        for action in role.actions {
            let clips = if role.shows(action) { clips_of(action) } else { Vec::new() };
            self.repertoire.push(action, clips.iter().map(|clip| ClipTiming::new(action, clip.0)));
            self.tubes.extend(clips.into_iter().flat_map(|clip| clip.1).map(&model));
        }
        self
    }
}

impl Role<'_> {
    /// Whether the model should show an action, unless the scene names a clip for it. A mount leaves
    /// gestures to its rider, and a rider leaves sitting down to its mount.
    pub fn shows(self, action: &str) -> bool {
        (!self.is_ridden || super::is_held(action)) && !(self.rides && action == "sit")
    }

    fn needs_footing(self) -> bool {
        self.is_on_level && !self.flies && !self.rides
    }
}

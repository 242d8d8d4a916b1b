use serde::{Deserialize, Serialize};

/// Which animation suits an agent's speed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[repr(u8)]
pub enum Gait {
    /// At rest.
    #[default]
    Stand,
    /// Walking.
    Walk,
    /// Running.
    Run,
    /// Beating its wings.
    Flap,
    /// On still wings.
    Glide,
}

impl Gait {
    /// The gait's name in exports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stand => "stand",
            Self::Walk => "walk",
            Self::Run => "run",
            Self::Flap => "flap",
            Self::Glide => "glide",
        }
    }
}

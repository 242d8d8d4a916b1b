//! What a flyer does on its own to perch: it chooses a spot, flies to it, sits, and takes off again.

mod choice;
mod perch;
mod surroundings;
mod wave;

pub(super) use self::choice::Chooser;
pub(super) use self::perch::{Perch, Phase};
pub(super) use self::surroundings::Surroundings;
pub(super) use self::wave::{send_off, take_fright};

/// A flyer looks for threats, and checks that its spot is still one, once in this many steps.
const STEPS_PER_CHECK: u64 = 2;

//! The scene file as a JSON Schema, for editors. A test holds each key, choice and range against
//! the reader.

mod forms;
mod groups;
mod looks;
mod orders;
mod set;

use serde_json::{Value, json};

use self::forms::{coordinate, list, list_of, number, table, time, whole};
use crate::limits::FRAME_RATES;
use crate::read::VERSION;

/// What a scene file may hold, in draft 7 of JSON Schema.
pub fn schema() -> Value {
    let version = json!({ "type": "integer", "enum": Vec::from_iter(1..=VERSION) });
    let mut scene = table(
        &["duration"],
        [
            ("version", version, "The format's version."),
            ("duration", time(), "The shot's length, in seconds."),
            ("fps", number(FRAME_RATES), "Frames written a second (30)."),
            ("preroll", time(), "Seconds that are simulated before the first frame (0)."),
            ("step", number(0.001..=1.0), "The simulation's step, in seconds (1/30)."),
            ("seed", whole(), "Decides all that is random (0)."),
            ("ground", set::ground(), "Where one can walk (an endless plane)."),
            ("obstacle", list(set::obstacle()), "What stands in the way."),
            ("edit", list(set::edit()), "Moves, turns or resizes an obstacle."),
            ("zone", list(set::zone()), "An area that ways avoid, prefer or may not enter."),
            ("link", list(set::link()), "Joins two points that the ground does not."),
            ("group", list(groups::group()), "Agents who are directed together."),
            ("order", list(orders::order()), "What a group is told to do."),
            ("camera", list(looks::camera()), "Where the shot is seen from."),
        ],
    );
    scene["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    scene["title"] = "Muster scene".into();
    scene["description"] =
        "Metres, seconds and degrees, with z up. Defaults are in brackets.".into();
    scene["definitions"] = json!({
        "point": list_of(2..=3, coordinate()),
        "area": set::with_area(&[], []),
        "circle": set::circle(),
        "box": set::rectangle(),
        "shape": groups::shape(),
        "rule": groups::rule(),
        "model": looks::model(),
    });
    scene
}

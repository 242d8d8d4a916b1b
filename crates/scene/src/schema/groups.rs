//! A group, its settings and its shapes.

use serde_json::Value;

use super::forms::*;
use super::looks;
use super::set::polygon;

pub fn group() -> Value {
    let late = || number(0.0..=1e9);
    let keys = [
        ("name", text(), "For its orders, and in the shot."),
        (
            "kind",
            choice(&["crowd", "formation", "flock", "herd"]),
            "How its members move together.",
        ),
        ("count", count(0), "Its members (the number of positions)."),
        ("positions", either([points(), text()]), "Starting points, or a table of x and y."),
        ("area", named("area"), "Its members start at random in it."),
        ("at", point(), "Its centre."),
        ("facing", angle(), "Where it faces at the start (0)."),
        ("shape", named("shape"), "Where a formation's members stand (a square block)."),
        ("seed", whole(), "With the scene's, decides all that is random about it."),
        ("from", late(), "When it enters (the start)."),
        ("rate", number(0.001..=100_000.0), "It streams in, this many a second."),
        ("until", late(), "When its stream ends."),
    ];
    table(&["name", "kind"], keys.into_iter().chain(settings()).chain(looks::of_a_group()))
}

pub fn spacing() -> Value {
    number(0.02..=1000.0)
}

/// The keys that `set` can change.
pub fn settings() -> [Key; 27] {
    [
        ("radius", spread(0.01..=100.0), "Of each body, or [low, high] (0.3)."),
        ("height", number(0.01..=1000.0), "Of each body (1.8)."),
        ("climb", number(0.0..=1000.0), "The highest step that it takes in a level (0.4)."),
        ("slope", number(1.0..=85.0), "The steepest ground (45), or a flyer's climb (30)."),
        ("speed", spread(0.01..=100.0), "The pace that it keeps, or [low, high] (1.4)."),
        ("max_speed", number(0.01..=200.0), "The most that it hurries (1.6 times speed)."),
        ("acceleration", number(0.01..=10_000.0), "In m/s² (3 times speed, and at least 3)."),
        ("turn_rate", number(1.0..=100_000.0), "Degrees a second (360; flock or herd 150)."),
        ("priority", number(-10.0..=10.0), "The lower gives more of the way (0)."),
        ("yields", flag(), "If false, it keeps its course and others make way (true)."),
        ("tiles", flag(), "It walks from tile to tile (false)."),
        ("spacing", spacing(), "Between neighbours in a formation (1.2) or a herd (3 radii)."),
        ("stiffness", number(0.0..=10.0), "How firmly a formation's springs hold (1)."),
        ("looseness", number(0.0..=1.0), "A formation, from a parade (0) to a mob."),
        ("recovery", choice(&["lloyd", "slots"]), "How a formation regains its shape (lloyd)."),
        ("altitude", list_of(2..=2, coordinate()), "A flock flies, between [low, high]."),
        ("view", number(0.0..=360.0), "A flock's field of view (270)."),
        ("separation", named("rule"), "How a flock's members keep apart (within 3)."),
        ("alignment", named("rule"), "How they match velocities (within 6)."),
        ("cohesion", named("rule"), "How they keep together (within 6)."),
        ("neighbours", count(1), "The most that a flock's member minds (32)."),
        ("mass", number(0.1..=100.0), "The more, the more sluggish a flock is (1)."),
        ("think", number(0.0..=60.0), "Seconds between a flock's looks at neighbours (0.1)."),
        ("leader", flag(), "One of a flock takes the orders, and the rest follow (false)."),
        ("jostle", number(0.0..=10.0), "How restless a herd is (1)."),
        ("fears", one_or_many(text()), "The groups from which a flock or a herd runs."),
        ("fear", number(0.0..=10_000.0), "It runs from them within this distance (10)."),
    ]
}

pub fn rule() -> Value {
    table(
        &[],
        [
            ("radius", number(0.0..=1000.0), "It minds those within this distance."),
            ("weight", number(0.0..=10.0), "0 switches it off (1)."),
        ],
    )
}

pub fn shape() -> Value {
    let of = |kind: &str, meaning, required: &[&str], keys: &[Key]| {
        let kind = ("kind", choice(&[kind]), meaning);
        table(&[&["kind"], required].concat(), keys.iter().cloned().chain([kind]))
    };
    let files = [("files", count(1), "How many stand abreast.")];
    let ranks = [("ranks", count(1), "How many stand behind each other (1).")];
    let file = [("file", text(), "Its name.")];
    let outline = [
        ("outline", polygon(), "In metres from the centre."),
        ("holes", list(polygon()), "The polygons that are left out."),
    ];
    let words =
        [("text", text(), "The letters."), ("font", text(), "A TrueType or OpenType file.")];
    either([
        of("block", "Ranks, filled from the front.", &[], &files),
        of("wedge", "Ranks of 1, 2, 3, … members.", &[], &[]),
        of("ring", "One circle.", &[], &[]),
        of("line", "Abreast.", &[], &ranks),
        of("column", "One behind the other.", &[], &files),
        of("disc", "Rings within rings.", &[], &[]),
        of("square", "A hollow square.", &[], &ranks),
        of("points", "As listed.", &["points"], &[("points", points(), "x forward and y left.")]),
        of("outline", "A polygon, filled evenly.", &["outline"], &outline),
        of("text", "Letters, filled evenly.", &["text"], &words),
        of("svg", "A drawing, filled evenly.", &["file"], &file),
        of("image", "A PNG or JPEG, filled evenly.", &["file"], &file),
    ])
}

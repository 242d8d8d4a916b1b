//! Models and cameras.

use muster_shot::model::BuiltinFigure;
use serde_json::{Value, json};

use super::forms::*;

pub fn of_a_group() -> [Key; 4] {
    let colour = || json!({ "type": "string", "pattern": "^#?[0-9A-Fa-f]{6}$" });
    [
        ("model", one_or_many(named("model")), "One model, or a list from which each gets one."),
        ("scale", spread(0.01..=100.0), "A factor on the model's size, or [low, high] (1)."),
        ("colour", colour(), "As in \"#C8402B\"."),
        ("color", colour(), "The same as `colour`."),
    ]
}

pub fn model() -> Value {
    let asset = [
        ("file", text(), "Its name."),
        ("prim", text(), "As in \"/World/Soldier\" (the default prim)."),
        ("size", number(1e-6..=1e6), "Its height or wingspan, in its own units (1.8)."),
        ("up", choice(&["y", "z"]), "The axis that is up (y)."),
        ("forward", text(), "The axis that it faces (\"+z\", or \"-y\" with z up)."),
    ];
    let keys = [
        (
            "figure",
            choice(&BuiltinFigure::ALL.map(BuiltinFigure::name)),
            "One of Muster's own figures.",
        ),
        ("file", text(), "A character in glTF."),
        ("usd", either([text(), table(&["file"], asset)]), "An asset for USD shots."),
        ("forward", text(), "The axis of the file that it faces, as in \"+z\"."),
        ("size", number(0.001..=1000.0), "Its height, or a flyer's wingspan."),
        ("share", number(0.001..=1000.0), "How often it comes, among a list's models (1)."),
    ];
    let clips = ["stand", "walk", "run", "glide", "fly"];
    let clips = clips.map(|clip| (clip, text(), "The name of the clip for this."));
    either([text(), table(&[], keys.into_iter().chain(clips))])
}

pub fn camera() -> Value {
    let keys = [
        ("name", text(), "For --camera (camera1, camera2, …)."),
        ("at", point(), "Where it stands; without a z, 1.7 m up."),
        ("follow", text(), "The group that it goes with."),
        ("offset", point(), "From that group's centre to the camera ([0, -25, 12])."),
        ("look_at", either([point(), text()]), "A point, or a group (the one that it follows)."),
        ("lens", number(4.0..=2000.0), "The focal length in millimetres (35)."),
        ("aspect", number(0.25..=4.0), "The picture's width over its height (16/9)."),
        ("lag", number(0.0..=60.0), "The seconds by which it trails a group (0.5)."),
    ];
    with_one_of(&["at", "follow"], table(&[], keys))
}

//! An order and its verbs.

use serde_json::{Value, json};

use super::forms::*;
use super::groups::{settings, spacing};

pub fn order() -> Value {
    let keys = [
        ("group", text(), "The name of the group that it is for."),
        ("time", time(), "It replaces what the group does then (when the last is done)."),
        ("name", text(), "For another order's `after`."),
        ("after", text(), "It also waits for this order, or for this group's."),
        ("wait", time(), "Then it waits this many seconds. Without a verb it is a pause."),
        ("speed", number(0.01..=100.0), "The pace for this order alone."),
    ];
    let mut order = table(&["group"], keys.into_iter().chain(verbs()));
    let has = verbs().map(|verb| json!({ "required": [verb.0] }));
    let pause = json!({ "required": ["wait"], "not": { "anyOf": has } });
    order["oneOf"] = has.into_iter().chain([pause]).collect();
    order
}

fn verbs() -> [Key; 13] {
    let keys = list(list_of(3..=3, json!({ "type": "number" })));
    let into = || ("into", text(), "The group that they join.");
    let part = || {
        let parts = ["front", "rear", "left", "right", "flanks", "centre", "edge"];
        ("part", choice(&parts), "Of the shape.")
    };
    let role = [
        part(),
        ("count", whole(), "How many members."),
        ("first", whole(), "The first of them, counted by id (0)."),
    ];
    let split = [into(), part(), ("count", count(0), "How many go.")];
    let drive = [("herd", text(), "Its name."), ("into", named("area"), "The pen.")];
    let follow = [
        ("group", text(), "The group of the one who leads."),
        ("member", whole(), "Which of its members (0)."),
        ("distance", distance(), "How far behind (2)."),
    ];
    [
        ("go", go(), "Go somewhere."),
        ("patrol", patrol(), "Go round a pattern, again and again."),
        ("wander", named("area"), "Stroll about in an area."),
        ("follow", table(&["group"], follow), "Follow a member of another group."),
        ("chase", text(), "Each goes after the nearest member of this group."),
        ("drive", table(&["herd", "into"], drive), "As shepherds, bring a herd in."),
        ("form", form(), "Change a formation's shape or front."),
        ("role", table(&["count"], role), "Some members keep to a part of any shape."),
        (
            "split",
            table(&["into", "count", "part"], split),
            "Some join another group, or a new one.",
        ),
        ("merge", table(&["into"], [into()]), "All join another group."),
        ("track", either([keys, text()]), "Be at each [time, x, y], or at those of a table."),
        ("set", table(&[], settings()), "Change the group's keys. This interrupts nothing."),
        ("halt", json!({ "type": "boolean", "const": true }), "Stop."),
    ]
}

fn go() -> Value {
    table(
        &[],
        [
            ("to", point(), "The goal."),
            ("each", points(), "One goal for each member."),
            ("nearest", points(), "Each takes the goal with the shortest way."),
            ("along", either([points(), text()]), "A smooth curve's points, or a table of them."),
            ("width", distance(), "Of a crowd on a curve."),
            ("via", points(), "Points to pass first."),
            ("facing", angle(), "Where to face at the end (the way that it came)."),
            ("leave", distance(), "Each leaves the scene once it is this close."),
        ],
    )
}

fn patrol() -> Value {
    table(
        &["points"],
        [
            ("points", points(), "The pattern's corners."),
            ("tiles", flag(), "In steps from tile to tile (false)."),
            ("normalised", flag(), "The pattern starts where each stands (false)."),
            ("normalized", flag(), "The same as `normalised`."),
        ],
    )
}

fn form() -> Value {
    table(
        &[],
        [
            ("shape", named("shape"), "The new shape."),
            ("spacing", spacing(), "The new distance between neighbours."),
            ("facing", angle(), "The new front."),
            ("duration", time(), "All arrive together, after this many seconds."),
            ("marching", flag(), "It marches on meanwhile (false)."),
        ],
    )
}

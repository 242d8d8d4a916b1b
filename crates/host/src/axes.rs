//! Between a program's axes and the engine's, in a table of words. Scene files always have z up.
//!
//! A point of two numbers lies on the ground: with y up it is `[x, z]`. A formation's shape lies in
//! its own frame under any axes.

use muster::Axes;
use serde_json::Value;

/// The keys whose values are points or lists of them, and those whose values are angles.
const POINTS: &[&str] = &[
    "along",
    "at",
    "each",
    "ends",
    "from",
    "nearest",
    "outline",
    "points",
    "polygon",
    "positions",
    "steer",
    "to",
    "via",
];
const ANGLES: &[&str] = &["angle", "facing"];

/// Turns the points and angles in a table of words into the engine's.
pub(crate) fn words_inward(axes: Axes, words: &mut Value) {
    convert(axes, words, &|numbers| match numbers {
        [_, north] => mirror(axes, north),
        [_, up, north] => {
            mirror(axes, north);
            std::mem::swap(up, north);
        }
        _ => {}
    });
}

/// The reverse of [`words_inward`].
pub(crate) fn words_outward(axes: Axes, words: &mut Value) {
    convert(axes, words, &|numbers| match numbers {
        [_, north] => mirror(axes, north),
        [_, north, up] => {
            mirror(axes, north);
            std::mem::swap(north, up);
        }
        _ => {}
    });
}

fn convert(axes: Axes, words: &mut Value, point: &dyn Fn(&mut [Value])) {
    let table = words.as_object_mut().filter(|_| axes != Axes::ZUp);
    for (key, value) in table.into_iter().flatten() {
        match (key.as_str(), value.as_f64()) {
            ("shape", _) => {}
            ("track", _) => each_point(value, &|key| {
                key.get_mut(2).into_iter().for_each(|north| mirror(axes, north));
            }),
            (key, Some(angle)) if ANGLES.contains(&key) => *value = axes.turn(angle).into(),
            (key, _) if POINTS.contains(&key) && value.is_array() => each_point(value, point),
            _ => convert(axes, value, point),
        }
    }
}

fn mirror(axes: Axes, north: &mut Value) {
    if let (Axes::YUp, Some(number)) = (axes, north.as_f64()) {
        *north = axes.outward([0.0, number])[2].into();
    }
}

fn each_point(value: &mut Value, change: &dyn Fn(&mut [Value])) {
    match value.as_array_mut() {
        Some(numbers) if numbers.iter().all(Value::is_number) => change(numbers),
        list => list.into_iter().flatten().for_each(|item| each_point(item, change)),
    }
}

//! Converts the points and headings in JSON between a program's axes and the engine's. The declared
//! type of each value tells which they are.
//!
//! A point of two numbers lies on the ground: with y up it is `[x, z]`.

use muster::Axes;
use muster_keys::{Key, Table, Tagged, ValueType};
use serde_json::Value;

#[derive(Clone, Copy)]
pub(super) enum AxesConversion {
    ToEngine(Axes),
    FromEngine(Axes),
}

impl AxesConversion {
    /// A value of the wrong type is left for the check against the keys to refuse.
    pub fn convert_table(self, json: &mut Value, table: &Table) {
        for (name, value) in json.as_object_mut().into_iter().flatten() {
            if let Some(key) = table.key(name) {
                self.convert_value(value, key);
            }
        }
    }

    pub fn convert_value(self, json: &mut Value, key: &Key) {
        match json.as_f64() {
            _ if key.is_in_own_frame || self.axes() == Axes::ZUp => {}
            Some(degrees) if key.is_heading => *json = self.axes().turn(degrees).into(),
            _ => self.convert_as(json, &key.value_type),
        }
    }

    fn axes(self) -> Axes {
        let (Self::ToEngine(axes) | Self::FromEngine(axes)) = self;
        axes
    }

    fn convert_as(self, json: &mut Value, value_type: &ValueType) {
        let axes = self.axes();
        match value_type {
            ValueType::Table(table) => self.convert_table(json, table),
            ValueType::Tagged(tagged) => {
                let variant = json[Tagged::TAG].as_str().and_then(|kind| tagged.variant(kind));
                variant.into_iter().for_each(|table| self.convert_table(json, table));
            }
            ValueType::Either(types) => types.iter().for_each(|it| self.convert_as(json, it)),
            ValueType::Point => match (numbers(json), numbers(json), self) {
                (Some(ground), _, _) => *json = axes.on_ground(ground).into(),
                (_, Some(point), Self::ToEngine(_)) => *json = axes.inward(point).into(),
                (_, Some::<[f64; 3]>(point), _) => *json = axes.outward(point).into(),
                _ => {}
            },
            ValueType::Keyframe => {
                if let Some([time, x, other]) = numbers(json) {
                    let [x, other] = axes.on_ground([x, other]);
                    *json = [time, x, other].into();
                }
            }
            ValueType::Triangle => {
                if let Ok(corners) = serde::Deserialize::deserialize(&*json) {
                    *json = axes.triangle(corners).into();
                }
            }
            ValueType::OneOrMany(item) if !json.is_array() => self.convert_as(json, item),
            _ => {
                if let (Some(item_type), Some(items)) = (value_type.item(), json.as_array_mut()) {
                    items.iter_mut().for_each(|item| self.convert_as(item, item_type));
                }
            }
        }
    }
}

fn numbers<const N: usize>(json: &Value) -> Option<[f64; N]> {
    let items: &[Value; N] = json.as_array()?.as_slice().try_into().ok()?;
    items
        .iter()
        .all(Value::is_number)
        .then(|| items.each_ref().map(|it| it.as_f64().unwrap_or(0.0)))
}

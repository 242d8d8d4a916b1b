//! What a group looks like: its `model`, `scale` and `colour`.

use std::collections::BTreeMap;
use std::sync::Arc;

use muster_shot::model::{BuiltinFigure, Model};

use super::entry::Entry;
use super::models;
use crate::looks::{GroupLook, Looks, ModelChoice, ModelSize};
use crate::{Fault, Resolver};

pub(super) const KEYS: &[&str] = &["model", "scale", "colour", "color"];

const WALKERS_HEIGHT: f64 = 1.8;
/// In radii.
const ANIMALS_HEIGHT: f64 = 2.0;
const WINGSPAN: f64 = 3.0;

pub(super) fn read(top: Entry<'_>, resolver: &dyn Resolver) -> Result<Looks, Fault> {
    let mut wardrobe = Looks::new();
    // Groups often share a character, which a shot then holds once.
    let mut known = BTreeMap::new();
    for table in top.tables("group")? {
        let kind: String = table.required("kind", "\"crowd\"")?.parse()?;
        let flies = kind == "flock" && table.get("altitude").is_some();
        let usual = match kind.as_str() {
            _ if flies => BuiltinFigure::Bird,
            "flock" | "herd" => BuiltinFigure::Animal,
            _ => BuiltinFigure::Walker,
        };
        let entries = table.get("model").map_or(Vec::new(), Entry::one_or_many);
        let mut choices = Vec::new();
        for entry in entries.iter().map(Some).chain(entries.is_empty().then_some(None)) {
            let words: toml::Value =
                entry.map_or(Ok(usual.name().into()), |entry| entry.parse())?;
            let key = (words.to_string(), usual.name(), flies);
            let model = *known.entry(key).or_insert(wardrobe.models.len() as u32);
            if model as usize == wardrobe.models.len() {
                let read = |entry: &Entry<'_>| models::read(*entry, usual, flies, resolver);
                wardrobe
                    .models
                    .push(Arc::new(entry.map_or(Ok(Model::builtin(usual, flies)), read)?));
            }
            let number =
                |key, unit| entry.map_or(Ok(None), |entry| entry.number(key, 0.001..=1000.0, unit));
            let size = match number("size", "m")? {
                Some(metres) => ModelSize::Metres(metres),
                None => usual_size(table, &wardrobe.models[model as usize]),
            };
            choices.push(ModelChoice { model, size, share: number("share", "")?.unwrap_or(1.0) });
        }
        wardrobe.groups.push(GroupLook { choices, scale: scale(table)?, colour: colour(table)? });
    }
    Ok(wardrobe)
}

fn usual_size(group: Entry<'_>, model: &Model) -> ModelSize {
    let height = group.get("height").and_then(|height| height.parse().ok());
    match (model.figure, height) {
        (BuiltinFigure::Bird, _) if model.locomotion.flies => ModelSize::Radii(WINGSPAN),
        (_, Some(metres)) => ModelSize::Metres(metres),
        (BuiltinFigure::Walker, None) => ModelSize::Metres(WALKERS_HEIGHT),
        (BuiltinFigure::Animal | BuiltinFigure::Bird, None) => ModelSize::Radii(ANIMALS_HEIGHT),
    }
}

fn scale(group: Entry<'_>) -> Result<[f64; 2], Fault> {
    let Some(entry) = group.get("scale") else { return Ok([1.0; 2]) };
    let ends = match entry.value.get_ref().is_array() {
        true => entry.parse::<Vec<f64>>()?,
        false => vec![entry.parse()?; 2],
    };
    match ends[..] {
        [least, most] if 0.01 <= least && least <= most && most <= 100.0 => Ok([least, most]),
        _ => Err(entry.fault(
            "this cannot be a `scale`",
            "give a number from 0.01 to 100, or two with the less first, as in `scale = [0.9, 1.1]`",
        )),
    }
}

fn colour(group: Entry<'_>) -> Result<Option<u32>, Fault> {
    let Some((_, entry)) = group.one_of(&["colour", "color"])? else { return Ok(None) };
    let text: String = entry.parse()?;
    let digits = text.strip_prefix('#').unwrap_or(&text);
    let is_sound = digits.len() == 6 && !digits.starts_with('+');
    let colour = u32::from_str_radix(digits, 16).ok().filter(|_| is_sound);
    colour
        .map(Some)
        .ok_or_else(|| entry.fault("this is not a colour", "write it as in \"#C8402B\""))
}

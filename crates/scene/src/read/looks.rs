//! What a group looks like: its `model`, `scale` and `colour`.

use std::collections::BTreeMap;
use std::sync::Arc;

use muster::Kind;
use muster_keys::{Raw, ValueType, keys};
use muster_shot::model::{BuiltinFigure, Model};
use serde::Deserialize;

use super::entry::Entry;
use super::models::{self, ModelKeys};
use crate::looks::{GroupLook, Looks, ModelChoice, ModelSize};
use crate::{Fault, Resolver};

const WALKER_HEIGHT_METRES: f64 = 1.8;
const ANIMAL_HEIGHT_RADII: f64 = 2.0;
const WINGSPAN_RADII: f64 = 3.0;

keys! {
    #[derive(Deserialize)]
    pub(super) struct LookKeys as "a group" {
        /// One model, or a list from which each member gets one.
        model: Option<Raw> [written_as(models::value_type()), one_or_many()];
        /// A factor on the model's size, or `[low, high]` from which each member draws its own.
        scale: Option<[f64; 2]> [written_as(ValueType::Spread), range(0.01, 100.0, "")]
            scale_or_default = [1.0; 2];
        /// As in "#C8402B".
        colour: Option<Raw> [written_as(ValueType::Colour), alias("color")];
    }
}

pub(super) fn read(
    root: Entry<'_>,
    resolver: &dyn Resolver,
    warnings: &mut Vec<Fault>,
) -> Result<Looks, Fault> {
    let mut looks = Looks::new();
    // Groups often share a character, which a shot then holds once.
    let mut model_indices = BTreeMap::new();
    for table in root.items_of("group") {
        let kind = table.get("kind").map(Entry::parse::<Kind>).transpose()?;
        let flies = kind == Some(Kind::Flock) && table.get("altitude").is_some();
        let default_figure = match kind {
            _ if flies => BuiltinFigure::Bird,
            Some(Kind::Flock | Kind::Herd) => BuiltinFigure::Animal,
            _ => BuiltinFigure::Walker,
        };
        let entries = table.items_of("model");
        let mut choices = Vec::new();
        for entry in entries.iter().copied().map(Some).chain(entries.is_empty().then_some(None)) {
            let written: serde_json::Value = match entry {
                Some(entry) => entry.parse_as(&models::value_type(), None)?,
                None => default_figure.name().into(),
            };
            let identity = (written.to_string(), default_figure.name(), flies);
            let model = *model_indices.entry(identity).or_insert(looks.models.len() as u32);
            if model as usize == looks.models.len() {
                looks.models.push(Arc::new(match entry {
                    Some(entry) => models::read(entry, default_figure, flies, resolver, warnings)?,
                    None => Model::builtin(default_figure, flies),
                }));
            }
            let model_table = entry.filter(|entry| entry.as_text().is_none());
            let keys: ModelKeys = model_table.map(Entry::parse).transpose()?.unwrap_or_default();
            let default_size = default_size(table, &looks.models[model as usize]);
            let size = keys.size.map_or(default_size, ModelSize::Metres);
            choices.push(ModelChoice { model, size, share: keys.share_or_default() });
        }
        let scale = table.parse::<LookKeys>()?.scale_or_default();
        looks.groups.push(GroupLook { choices, scale, colour: colour(table)? });
    }
    Ok(looks)
}

fn default_size(group: Entry<'_>, model: &Model) -> ModelSize {
    let height = group.get("height").and_then(|height| height.value().as_number());
    match (model.figure, height) {
        (BuiltinFigure::Bird, _) if model.locomotion.flies => ModelSize::Radii(WINGSPAN_RADII),
        (_, Some(metres)) => ModelSize::Metres(metres),
        (BuiltinFigure::Walker, None) => ModelSize::Metres(WALKER_HEIGHT_METRES),
        (BuiltinFigure::Animal | BuiltinFigure::Bird, None) => {
            ModelSize::Radii(ANIMAL_HEIGHT_RADII)
        }
    }
}

fn colour(group: Entry<'_>) -> Result<Option<u32>, Fault> {
    let Some(entry) = group.get("colour").or(group.get("color")) else { return Ok(None) };
    let digits = entry.text().strip_prefix('#').unwrap_or(entry.text());
    let is_six_digits = digits.len() == 6 && !digits.starts_with('+');
    match u32::from_str_radix(digits, 16) {
        Ok(colour) if is_six_digits => Ok(Some(colour)),
        _ => Err(entry.fault("this is not a colour", "write it as in \"#C8402B\"")),
    }
}

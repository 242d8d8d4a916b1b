//! What a group looks like: its `model`, `scale` and `colour`.

pub(super) mod actions;
mod bodies;
mod colours;
pub(super) mod retouches;

use std::collections::BTreeMap;
use std::sync::Arc;

use muster::{Colour, Kind, World};
use muster_keys::{KeyValue, Keys, Raw, ValueType, keys};
use muster_shot::default_colour;
use muster_shot::model::{BuiltinFigure, Model, Role};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use self::bodies::MeanBody;
use super::entry::Entry;
use super::models::{self, ModelKeys};
use crate::looks::{GroupLook, Looks, ModelChoice, ModelSize};
use crate::{Fault, Resolver};

const WALKER_HEIGHT_METRES: f64 = 1.8;
const ANIMAL_HEIGHT_RADII: f64 = 2.0;
/// The factors between which the animal is stretched to the length of its body.
const ANIMAL_STRETCH: [f64; 2] = [0.7, 1.6];
const MOUNT_HEIGHT_METRES: f64 = 1.6;
const WINGSPAN_RADII: f64 = 3.0;
const FISH_LENGTH_RADII: f64 = 3.0;

keys! {
    #[derive(Deserialize)]
    pub(super) struct LookKeys as "a group" {
        /// One model, or a list from which each member gets one.
        model: Option<Raw> [written_as(model_type()), one_or_many()];
        /// A factor on the model's size, or `[low, high]` from which each member draws its own.
        scale: Option<[f64; 2]> [written_as(ValueType::Spread), range(0.01, 100.0, "")]
            scale_or_default = [1.0; 2];
        /// A formation's members take the colours of the drawing or the picture that it fills.
        colour_from_drawing: Option<bool> [] colour_from_drawing_or_default = false;
    }
}

keys! {
    /// A group's model has the keys that a rider has, and these.
    #[derive(Default, Deserialize)]
    struct MountKeys as "a model" [extends(ModelKeys::table())] {
        /// How often members get this model, against the others of its list.
        share: Option<f64> [range(0.001, 1000.0, "")] share_or_default = 1.0;
        /// The name of a flyer's clip for gliding.
        glide: Option<Raw>;
        /// The name of a flyer's clip for beating its wings.
        fly: Option<Raw>;
        /// Another model, which sits on this one.
        rider: Option<Raw> [written_as(models::value_type())];
    }
}

fn model_type() -> ValueType {
    ValueType::Table(MountKeys::table()).or_text()
}

/// The scene's models so far. Groups often share a character, which a shot then holds once.
struct ModelLibrary<'a> {
    models: Vec<Arc<Model>>,
    /// By all that a model is made from, its index.
    indices: BTreeMap<String, u32>,
    resolver: &'a dyn Resolver,
    warnings: &'a mut Vec<Fault>,
}

pub(super) fn read(
    root: Entry<'_>,
    resolver: &dyn Resolver,
    world: &World,
    step: f64,
    warnings: &mut Vec<Fault>,
) -> Result<Looks, Fault> {
    let actions = actions::in_use(root)?;
    let role = Role {
        actions: &actions,
        is_on_level: world.ground().as_level().is_some(),
        ..Role::default()
    };
    let models = vec![Arc::new(Model::builtin(BuiltinFigure::Walker, role))];
    let mut library = ModelLibrary { models, indices: BTreeMap::new(), resolver, warnings };
    let (tables, mut groups) = (root.items_of("group"), Vec::new());
    let (bodies, mut counts) = (bodies::mean_bodies(world, &tables), Vec::new());
    for (((index, &table), body), id) in (0..).zip(&tables).zip(bodies).zip(world.groups()) {
        let count = table.get("count").and_then(|count| count.value().as_number());
        let placed = || world.members(id).ok().map(|all| all.len()).filter(|&count| count > 0);
        counts.push(count.map(|count| count as usize).or_else(placed));
        let choices = library.choices(root, (table, body), role)?;
        let keys: LookKeys = table.parse()?;
        let colours = colours::listed(table)?.unwrap_or(vec![Colour::new(default_colour(index))]);
        let shapes = match keys.colour_from_drawing_or_default() {
            true => colours::filled_shapes(root, table, resolver)?,
            false => Vec::new(),
        };
        groups.push(GroupLook { choices, scale: keys.scale_or_default(), colours, shapes });
    }
    let ModelLibrary { models, warnings, .. } = library;
    let models_of = |name: &str| {
        let named = tables.iter().zip(&groups).filter(|(table, _)| name_of(**table) == name);
        let own = named.flat_map(|(_, look)| &look.choices).map(|it| &*models[it.model as usize]);
        let riders = own.clone().filter_map(|it| Some(&*models[it.rider.as_ref()?.model as usize]));
        riders.chain(own).collect()
    };
    actions::warn_of_missing(root, models_of, warnings);
    let retouches = retouches::read(root, resolver, &counts, step)?;
    Ok(Looks { models, groups, actions, retouches, ordered_colours: colours::ordered(root) })
}

impl ModelLibrary<'_> {
    fn choices(
        &mut self,
        root: Entry<'_>,
        (group, body): (Entry<'_>, MeanBody),
        role: Role<'_>,
    ) -> Result<Vec<ModelChoice>, Fault> {
        let kind = group.get("kind").map(Entry::parse::<Kind>).transpose()?;
        let flies = kind == Some(Kind::Flock) && group.get("altitude").is_some();
        let figure = match kind {
            _ if flies => BuiltinFigure::Bird,
            Some(Kind::Flock | Kind::Herd) => BuiltinFigure::Animal,
            Some(Kind::Formation) if fights(root, name_of(group)) => BuiltinFigure::Soldier,
            _ => BuiltinFigure::Walker,
        };
        let entries = group.items_of("model");
        let entries = entries.iter().copied().map(Some).chain(entries.is_empty().then_some(None));
        entries
            .map(|entry| self.choice((group, body), entry, figure, Role { flies, ..role }))
            .collect()
    }

    fn choice(
        &mut self,
        (group, body): (Entry<'_>, MeanBody),
        entry: Option<Entry<'_>>,
        default_figure: BuiltinFigure,
        role: Role<'_>,
    ) -> Result<ModelChoice, Fault> {
        let rider = entry.and_then(|entry| entry.get("rider"));
        let is_armed = default_figure == BuiltinFigure::Soldier;
        let rider_figure = if is_armed { default_figure } else { BuiltinFigure::Walker };
        let default_figure =
            if rider.is_some() && !role.flies { BuiltinFigure::Animal } else { default_figure };
        let figure = entry.map_or(Ok(None), models::figure_of)?.unwrap_or(default_figure);
        let keys: ModelKeys = keys_of(entry)?;
        let is_animal_figure =
            figure == BuiltinFigure::Animal && entry.is_none_or(models::is_figure);
        let is_disc = body.length < 2.01 * body.radius;
        let size = match default_size(
            group,
            figure,
            Role { is_ridden: rider.is_some(), ..role },
            is_animal_figure,
        ) {
            _ if let Some(metres) = keys.size => ModelSize::Metres(metres),
            ModelSize::Radii(_) | ModelSize::Lengths(_)
                if rider.is_some() && !role.flies && (is_disc || !is_animal_figure) =>
            {
                ModelSize::Metres(MOUNT_HEIGHT_METRES)
            }
            size => size,
        };
        let metres = size.metres([body.radius, body.length]);
        // A disc says nothing of an animal's length, and one that has its own size is not the body.
        let is_stretched = is_animal_figure && keys.size.is_none() && !is_disc;
        let [shortest, longest] = ANIMAL_STRETCH.map(|it| it * BuiltinFigure::ANIMAL_LENGTH);
        let length = (100.0 * (body.length / metres).clamp(shortest, longest)).round() / 100.0;
        let rider = rider.map(|rider| {
            let role = Role { rides: true, flies: false, ..role };
            let figure = models::figure_of(rider)?.unwrap_or(rider_figure);
            let model = self.index(Some(rider), figure, role, None)?;
            let height = keys_of::<ModelKeys>(Some(rider))?.size.unwrap_or(WALKER_HEIGHT_METRES);
            Ok::<_, Fault>((model, height / metres))
        });
        let rider = rider.transpose()?;
        let [low, high] = group.parse::<LookKeys>()?.scale_or_default();
        let perch_depth = (100.0 * body.radius / (metres * low.midpoint(high))).round() / 100.0;
        let may_perch = role.flies && role.actions.iter().any(|action| action == "sit");
        let role = Role {
            is_ridden: rider.is_some(),
            length: is_stretched.then_some(length),
            perch_depth: may_perch.then_some(perch_depth),
            ..role
        };
        let model = self.index(entry, figure, role, rider)?;
        let blamed = entry.or(group.get("height")).unwrap_or(group);
        let drawn = &self.models[model as usize];
        self.warnings.extend(bodies::overhang(blamed, drawn, metres * low.midpoint(high), body));
        Ok(ModelChoice { model, size, share: keys_of::<MountKeys>(entry)?.share_or_default() })
    }

    /// `rider` is a model's index, and its size over its mount's.
    fn index(
        &mut self,
        entry: Option<Entry<'_>>,
        figure: BuiltinFigure,
        role: Role<'_>,
        rider: Option<(u32, f64)>,
    ) -> Result<u32, Fault> {
        let written: serde_json::Value = match entry {
            Some(entry) => entry.parse_as(&model_type(), None)?,
            None => figure.name().into(),
        };
        let identity = format!("{written} {figure:?} {role:?} {rider:?}");
        let index = *self.indices.entry(identity).or_insert(self.models.len() as u32);
        if index as usize == self.models.len() {
            let model = match entry {
                Some(entry) => models::read(entry, figure, role, self.resolver, self.warnings)?,
                None => Model::builtin(figure, role),
            };
            let model = if role.flies { model.fitted_to_flight(role) } else { model };
            self.models.push(Arc::new(match rider {
                Some((rider, scale)) => model.with_rider(rider, scale),
                None if role.rides => model.seated(),
                None => model,
            }));
        }
        Ok(index)
    }
}

fn keys_of<T: KeyValue + DeserializeOwned + Default>(model: Option<Entry<'_>>) -> Result<T, Fault> {
    let table = model.filter(|entry| entry.as_text().is_none());
    Ok(table.map(Entry::parse).transpose()?.unwrap_or_default())
}

fn name_of(group: Entry<'_>) -> &str {
    group.get("name").map_or("", Entry::text)
}

/// Whether a group is on either side of an order to fight.
fn fights(root: Entry<'_>, name: &str) -> bool {
    root.items_of("order").into_iter().any(|order| {
        let sides = order.get("fight").map(|fight| [order.get("group"), fight.get("group")]);
        sides.into_iter().flatten().flatten().any(|side| side.text() == name)
    })
}

fn default_size(
    group: Entry<'_>,
    figure: BuiltinFigure,
    role: Role<'_>,
    is_animal_figure: bool,
) -> ModelSize {
    let height = group.get("height").and_then(|height| height.value().as_number());
    // A body's height includes its rider.
    let height = height.filter(|_| !(role.is_ridden && is_animal_figure));
    match (figure, height) {
        (BuiltinFigure::Bird, _) if role.flies => ModelSize::Radii(WINGSPAN_RADII),
        (BuiltinFigure::Fish, _) => ModelSize::Radii(FISH_LENGTH_RADII),
        (_, Some(metres)) => ModelSize::Metres(metres),
        _ if is_animal_figure => ModelSize::Lengths(1.0 / BuiltinFigure::ANIMAL_LENGTH),
        (BuiltinFigure::Walker | BuiltinFigure::Soldier, None) => {
            ModelSize::Metres(WALKER_HEIGHT_METRES)
        }
        (BuiltinFigure::Animal | BuiltinFigure::Bird, None) => {
            ModelSize::Radii(ANIMAL_HEIGHT_RADII)
        }
    }
}

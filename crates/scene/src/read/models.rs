//! One of a group's `model`s: a built-in figure, a glTF character, a USD asset, or the last two at once.

use std::sync::LazyLock;

use glam::DVec3;
use muster_keys::{Choices, Keys, Raw, ValueType, keys};
use muster_shot::model::{BuiltinFigure, ClipTiming, Model};
use serde::Deserialize;

use super::character::Rig;
use super::entry::Entry;
use super::usd_asset::{self, UsdAssetKeys};
use crate::fault::suggest;
use crate::limits::MAX_FILE_MEGABYTES;
use crate::resolver::extension_of;
use crate::{Fault, Resolver};

const USD_EXTENSIONS: [&str; 4] = ["usd", "usda", "usdc", "usdz"];

/// The key for a clip, and the words by which to find the clip in a file if none is named.
type ClipRole = (&'static str, &'static [&'static str]);
const WALKER_CLIPS: &[ClipRole] =
    &[("stand", &["idle", "stand"]), ("walk", &["walk"]), ("run", &["run", "gallop", "jog"])];
const FLYER_CLIPS: &[ClipRole] =
    &[("glide", &["glid", "soar"]), ("fly", &["fly", "flap", "flight"])];

static FIGURES: LazyLock<Choices> = LazyLock::new(|| {
    Choices::new("Figure", "", BuiltinFigure::ALL.map(|figure| (figure.name(), "")))
});

keys! {
    #[derive(Default, Deserialize)]
    pub(super) struct ModelKeys as "a model" {
        /// One of Muster's own figures.
        figure: Option<Raw> [written_as(ValueType::Choice(&FIGURES))];
        /// A character in glTF.
        file: Option<Raw>;
        /// An asset for USD shots.
        usd: Option<Raw> [written_as(ValueType::Table(UsdAssetKeys::table()).or_text())];
        /// The axis of the file that the character faces, as in "+z".
        forward: Option<Raw>;
        /// The model's height, or a flyer's wingspan.
        size: Option<f64> [range(0.001, 1000.0, "m")];
        /// How often members get this model, against the others of its list.
        share: Option<f64> [range(0.001, 1000.0, "")] share_or_default = 1.0;
        /// The name of a walker's clip for standing.
        stand: Option<Raw>;
        /// The name of a walker's clip for walking.
        walk: Option<Raw>;
        /// The name of a walker's clip for running.
        run: Option<Raw>;
        /// The name of a flyer's clip for gliding.
        glide: Option<Raw>;
        /// The name of a flyer's clip for beating its wings.
        fly: Option<Raw>;
    }
}

/// A model is a table, or the name of a figure or a file.
pub(super) fn value_type() -> ValueType {
    ValueType::Table(ModelKeys::table()).or_text()
}

pub(super) fn read(
    entry: Entry<'_>,
    default_figure: BuiltinFigure,
    flies: bool,
    resolver: &dyn Resolver,
) -> Result<Model, Fault> {
    let roles = if flies { FLYER_CLIPS } else { WALKER_CLIPS };
    let (mut figure, mut file, mut usd) =
        (entry.get("figure"), entry.get("file"), entry.get("usd"));
    match entry.as_text().map(extension_of).as_deref() {
        Some("") => figure = Some(entry),
        Some(extension) if USD_EXTENSIONS.contains(&extension) => usd = Some(entry),
        Some(_) => file = Some(entry),
        None => refuse_foreign_clips(entry, flies)?,
    }
    let mut model = Model::builtin(figure.map_or(Ok(default_figure), builtin_figure)?, flies);
    if let Some(usd) = usd {
        let asset = usd_asset::read(usd, resolver)?;
        (model.name, model.asset) = (stem(&asset.file), Some(asset));
    }
    if let Some(file) = file {
        return character(model, entry, file, roles, resolver);
    }
    if let Some(forward) = entry.get("forward") {
        return Err(forward.fault(
            "only a model with a `file` has `forward`",
            "for a USD asset, give it in `usd = { file, forward }`",
        ));
    }
    for (timing, (key, _)) in model.locomotion.clips.iter_mut().zip(roles) {
        if let Some(name) = entry.get(key) {
            timing.name = name.text().into();
        }
    }
    Ok(model)
}

/// Refuses a flyer's clip for a walker, and a walker's for a flyer.
fn refuse_foreign_clips(table: Entry<'_>, flies: bool) -> Result<(), Fault> {
    let (noun, own, foreign) = match flies {
        true => ("a flyer's model", FLYER_CLIPS, WALKER_CLIPS),
        false => ("a walker's model", WALKER_CLIPS, FLYER_CLIPS),
    };
    foreign.iter().find_map(|(key, _)| table.get(key)).map_or(Ok(()), |clip| {
        let own_keys: Vec<&str> = own.iter().map(|(key, _)| *key).collect();
        Err(clip.fault(format!("{noun} has no key `{}`", clip.key), suggest(clip.key, &own_keys)))
    })
}

fn builtin_figure(entry: Entry<'_>) -> Result<BuiltinFigure, Fault> {
    let name = entry.text();
    let found =
        BuiltinFigure::ALL.into_iter().find(|figure| figure.name().eq_ignore_ascii_case(name));
    found.ok_or_else(|| {
        let remedy = suggest(name, &BuiltinFigure::ALL.map(BuiltinFigure::name));
        entry.fault(format!("Muster has no figure `{name}`"), remedy)
    })
}

fn stem(file: &str) -> String {
    let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).into()
}

fn character(
    model: Model,
    table: Entry<'_>,
    file: Entry<'_>,
    roles: &[ClipRole],
    resolver: &dyn Resolver,
) -> Result<Model, Fault> {
    let name = file.text();
    let refusal = |cause: &str| {
        file.fault(
            format!("`{name}` cannot be a model: {cause}"),
            "export it as glTF (.glb), without compression",
        )
    };
    let rig = Rig::read(&file.bytes(resolver, MAX_FILE_MEGABYTES)?, name, resolver)
        .map_err(|cause| refusal(&cause))?;
    let (mut clips, mut timings) = (Vec::new(), Vec::new());
    for (role, choice) in
        choose_clips(table, file, roles, &rig.clip_names())?.into_iter().enumerate()
    {
        let (clip, timing) = match choice {
            Some(number) => rig.clip(number).map_err(|cause| refusal(&cause))?,
            None if role == 0 => (Vec::new(), ClipTiming::new(roles[0].0, 1.0)),
            None => continue,
        };
        clips.push(clip);
        timings.push(timing);
    }
    if clips.iter().all(Vec::is_empty) {
        clips[0].push(rig.rest);
    }
    let forward =
        table.get("forward").map(|entry| usd_asset::forward_axis(entry, DVec3::Y)).transpose()?;
    let character = muster_shot::model::Character { clips, ..rig.character };
    let model = Model { name: stem(name), ..model }.with_character(character, timings, forward);
    model.ok_or_else(|| refusal("it has no size"))
}

/// For each role, an index into the file's clips.
fn choose_clips(
    table: Entry<'_>,
    file: Entry<'_>,
    roles: &[ClipRole],
    names: &[String],
) -> Result<Vec<Option<usize>>, Fault> {
    let quoted: Vec<String> = names.iter().map(|name| format!("`{name}`")).collect();
    let listing = match names {
        [] => "the file has no clips; export it with its animations".to_owned(),
        _ => format!("the file has the clips {}", quoted.join(", ")),
    };
    if roles.iter().any(|(key, _)| table.get(key).is_some()) {
        let named = |entry: Entry<'_>| {
            let name = entry.text();
            let found = names.iter().position(|other| other == name);
            found.ok_or_else(|| entry.fault(format!("the model has no clip `{name}`"), &listing))
        };
        return roles.iter().map(|(key, _)| table.get(key).map(named).transpose()).collect();
    }
    let guess = |(_, words): &ClipRole| {
        let fits = |&k: &usize| words.iter().any(|word| names[k].to_lowercase().contains(word));
        (0..names.len()).filter(fits).min_by_key(|&k| names[k].len())
    };
    let guesses: Vec<Option<usize>> = roles.iter().map(guess).collect();
    if !names.is_empty() && guesses.iter().all(Option::is_none) {
        let remedy = format!(
            "name it, as in `model = {{ file = …, {} = \"{}\" }}`; {listing}",
            roles[1].0, names[0]
        );
        return Err(file.fault(
            format!("no clip's name tells that it is the one to {} with", roles[1].0),
            remedy,
        ));
    }
    Ok(guesses)
}

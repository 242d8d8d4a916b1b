//! One of a group's `model`s: a built-in figure, a character, a USD asset, or the last two at once.

use std::sync::LazyLock;

use glam::DVec3;
use muster_keys::{Choices, Keys, Raw, ValueType, keys};
use muster_shot::model::{BuiltinFigure, Character, ClipTiming, Model, RIDING_POSE, Role};
use serde::Deserialize;

use super::character::{ClipRole, FLYER_CLIPS, Rig, WALKER_CLIPS};
use super::clip_files;
use super::entry::Entry;
use super::looks::actions;
use super::names::check_left_out;
use super::usd_asset::{self, UsdAssetKeys};
use crate::fault::suggest;
use crate::file_kind::{self, Purpose};
use crate::limits::MAX_FILE_MEGABYTES;
use crate::resolver::extension_of;
use crate::{Fault, Resolver};

const USD_EXTENSIONS: [&str; 4] = ["usd", "usda", "usdc", "usdz"];

static FIGURES: LazyLock<Choices> = LazyLock::new(|| {
    Choices::new("Figure", "", BuiltinFigure::ALL.map(|figure| (figure.name(), "")))
});

keys! {
    #[derive(Default, Deserialize)]
    pub(super) struct ModelKeys as "a model" {
        /// One of Muster's own figures.
        figure: Option<Raw> [written_as(ValueType::Choice(&FIGURES))];
        /// A character in glTF or FBX.
        file: Option<Raw>;
        /// More files with clips for the character's skeleton.
        clips: Option<Vec<String>> [needs("file")];
        /// An asset for USD shots.
        usd: Option<Raw> [written_as(ValueType::Table(UsdAssetKeys::table()).or_text())];
        /// The axis of the file that the character faces, as in "+z".
        forward: Option<Raw>;
        /// The nodes of the file that are no part of the character.
        leave_out: Option<Vec<String>> [needs("file")];
        /// The model's height, or a flyer's wingspan.
        size: Option<f64> [range(0.001, 1000.0, "m")];
        /// The name of a walker's clip for standing.
        stand: Option<Raw>;
        /// The name of a walker's clip for walking.
        walk: Option<Raw>;
        /// The name of a walker's clip for running.
        run: Option<Raw>;
        /// For each action, the name of its clip, or a list of clips.
        actions: Option<Raw> [written_as(actions::value_type())];
    }
}

/// A model is a table, or the name of a figure or a file.
pub(super) fn value_type() -> ValueType {
    ValueType::Table(ModelKeys::table()).or_text()
}

/// A model's `figure`, `file` and `usd`. A string stands for one of them.
fn parts_of(entry: Entry<'_>) -> [Option<Entry<'_>>; 3] {
    match entry.as_text().map(extension_of).as_deref() {
        Some("") => [Some(entry), None, None],
        Some(extension) if USD_EXTENSIONS.contains(&extension) => [None, None, Some(entry)],
        Some(_) => [None, Some(entry), None],
        None => ["figure", "file", "usd"].map(|key| entry.get(key)),
    }
}

/// The figure that a model names.
pub(super) fn figure_of(entry: Entry<'_>) -> Result<Option<BuiltinFigure>, Fault> {
    parts_of(entry)[0].map(builtin_figure).transpose()
}

/// Whether a model is no more than one of Muster's figures.
pub(super) fn is_figure(entry: Entry<'_>) -> bool {
    matches!(parts_of(entry), [_, None, None])
}

pub(super) fn read(
    entry: Entry<'_>,
    figure: BuiltinFigure,
    role: Role<'_>,
    resolver: &dyn Resolver,
    warnings: &mut Vec<Fault>,
) -> Result<Model, Fault> {
    let ([_, file, usd], flies) = (parts_of(entry), role.flies);
    refuse_foreign_clips(entry, flies)?;
    let mut model = Model::builtin(figure, role);
    if let Some(usd) = usd {
        let asset = usd_asset::read(usd, resolver)?;
        (model.name, model.asset) = (stem(&asset.file), Some(asset));
    }
    if let Some(file) = file {
        return character(model, [entry, file], role, resolver, warnings);
    }
    if let Some(forward) = entry.get("forward") {
        return Err(forward.fault(
            "only a model with a `file` has `forward`",
            "for a USD asset, give it in `usd = { file, forward }`",
        ));
    }
    for (timing, (key, _)) in model.locomotion.clips.iter_mut().zip(roles_of(flies)) {
        if let Some(name) = entry.get(key) {
            timing.name = name.text().into();
        }
    }
    actions::rename_clips(entry, &mut model.repertoire);
    Ok(model)
}

fn roles_of(flies: bool) -> &'static [ClipRole] {
    if flies { FLYER_CLIPS } else { WALKER_CLIPS }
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

pub(super) fn stem(file: &str) -> String {
    let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).into()
}

fn character(
    mut model: Model,
    [table, file]: [Entry<'_>; 2],
    role: Role<'_>,
    resolver: &dyn Resolver,
    warnings: &mut Vec<Fault>,
) -> Result<Model, Fault> {
    let (name, bytes) = (file.text(), file.bytes(resolver, MAX_FILE_MEGABYTES)?);
    let refusal = |cause: String| match file_kind::mismatch(name, &bytes, Purpose::Character) {
        Some(mismatch) => file.refuse(mismatch),
        None => file.fault(
            format!("`{name}` cannot be a model: {cause}"),
            "export it as plain glTF (.glb), without compression",
        ),
    };
    let leave_out = table.items_of("leave_out").into_iter().map(Entry::text).collect();
    let mut rig = Rig::read(&bytes, name, resolver, &leave_out).map_err(refusal)?;
    check_left_out(&leave_out, &rig.part_names, "model").map_err(|invalid| table.blame(invalid))?;
    clip_files::add_all(table, &mut rig, resolver)?;
    warnings.extend(rig.warnings.iter().map(|clause| {
        let cause = format!("`{name}` may not look as it is meant to: {clause}");
        file.fault(cause, "look at the shot, or export the model without that")
    }));
    let forward =
        table.get("forward").map(|entry| usd_asset::forward_axis(entry, DVec3::Y)).transpose()?;
    let flies = model.locomotion.flies;
    let mut choices = choose_clips([table, file], &mut rig, flies, forward)?;
    // A rider is measured, and its legs are found, on foot.
    let riding = choices[0].filter(|_| role.rides && table.get("stand").is_some());
    if riding.is_some() {
        let found = rig.find_clips(false, forward);
        choices = vec![found[0], choices[1].or(found[1]), choices[2].or(found[2])];
    }
    let (mut clips, mut timings, mut clip_names) = (Vec::new(), Vec::new(), Vec::new());
    for (choice, &(key, _)) in choices.into_iter().zip(roles_of(flies)) {
        let (clip, timing) = match choice {
            Some(number) => rig.clip(number).map_err(refusal)?,
            None if clips.is_empty() => (Vec::new(), ClipTiming::new(key, 1.0)),
            None => continue,
        };
        clip_names.extend(choice.map(|_| (key, timing.name.clone())));
        clips.push(clip);
        timings.push(timing);
    }
    let names = rig.clip_names();
    let find_named = |entry: Entry<'_>| named_clip(entry, &names);
    let (mut action_clips, mut repertoire) =
        actions::of_character(table, &rig, role, find_named, refusal)?;
    if let Some(number) = riding {
        let (clip, timing) = rig.clip(number).map_err(refusal)?;
        action_clips.push(clip);
        repertoire.push(RIDING_POSE, [timing]);
    }
    if clips.iter().all(Vec::is_empty) {
        clips[0].push(rig.rest);
    }
    let character = Character { clips, action_clips, clip_names, ..rig.character };
    model.name = stem(name);
    let model = model.with_character(character, timings, repertoire, forward);
    model.ok_or_else(|| refusal("it has no size".into()))
}

/// For each role, an index into the file's clips.
fn choose_clips(
    [table, file]: [Entry<'_>; 2],
    rig: &mut Rig<'_>,
    flies: bool,
    forward: Option<DVec3>,
) -> Result<Vec<Option<usize>>, Fault> {
    let (roles, names) = (roles_of(flies), rig.clip_names());
    if roles.iter().any(|(key, _)| table.get(key).is_some()) {
        let named = |entry: Entry<'_>| named_clip(entry, &names);
        return roles.iter().map(|(key, _)| table.get(key).map(named).transpose()).collect();
    }
    let found = rig.find_clips(flies, forward);
    if !names.is_empty() && found.iter().all(Option::is_none) {
        let remedy = format!(
            "name it, as in `model = {{ file = …, {} = \"{}\" }}`; {}",
            roles[1].0,
            names[0],
            listing(&names)
        );
        return Err(file.fault(
            format!("no clip's name tells that it is the one to {} with", roles[1].0),
            remedy,
        ));
    }
    Ok(found)
}

fn named_clip(entry: Entry<'_>, names: &[String]) -> Result<usize, Fault> {
    let name = entry.text();
    let found = names.iter().position(|other| other == name);
    found.ok_or_else(|| entry.fault(format!("the model has no clip `{name}`"), listing(names)))
}

fn listing(names: &[String]) -> String {
    let quoted: Vec<String> = names.iter().map(|name| format!("`{name}`")).collect();
    match names {
        [] => "the file has no clips; export it with its animations".to_owned(),
        _ => format!("the file has the clips {}", quoted.join(", ")),
    }
}

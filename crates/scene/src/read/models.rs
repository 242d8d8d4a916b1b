//! One of a group's `model`s: a stock figure, a glTF character, a USD asset, or the last two at once.

use glam::DVec3;
use muster_shot::model::{BuiltinFigure, ClipTiming, Model};

use super::assets;
use super::character::Rig;
use super::entry::Entry;
use crate::fault::suggest;
use crate::limits::MAX_FILE_MEGABYTES;
use crate::resolver::extension_of;
use crate::{Fault, Resolver};

const KEYS: &[&str] = &["figure", "file", "usd", "forward", "size", "share"];
const USD_EXTENSIONS: [&str; 4] = ["usd", "usda", "usdc", "usdz"];

/// The key for a clip, and the words by which to find it in a file if no clip is named.
type Role = (&'static str, &'static [&'static str]);
const ON_FOOT: &[Role] =
    &[("stand", &["idle", "stand"]), ("walk", &["walk"]), ("run", &["run", "gallop", "jog"])];
const IN_FLIGHT: &[Role] = &[("glide", &["glid", "soar"]), ("fly", &["fly", "flap", "flight"])];

/// `usual` is the figure that suits the group.
pub(super) fn read(
    entry: Entry<'_>,
    usual: BuiltinFigure,
    flies: bool,
    resolver: &dyn Resolver,
) -> Result<Model, Fault> {
    let roles = if flies { IN_FLIGHT } else { ON_FOOT };
    let (mut figure, mut file, mut usd) =
        (entry.get("figure"), entry.get("file"), entry.get("usd"));
    match entry.value.get_ref().as_str().map(extension_of).as_deref() {
        Some("") => figure = Some(entry),
        Some(extension) if USD_EXTENSIONS.contains(&extension) => usd = Some(entry),
        Some(_) => file = Some(entry),
        None => {
            let what = if flies { "a flyer's model" } else { "a walker's model" };
            entry.allow(what, &[KEYS, &roles.iter().map(|role| role.0).collect::<Vec<_>>()])?;
        }
    }
    let mut model = Model::builtin(figure.map_or(Ok(usual), stock)?, flies);
    if let Some(usd) = usd {
        let asset = assets::read(usd, resolver)?;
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
        timing.name = entry.get(key).map_or(Ok(timing.name.clone()), Entry::parse)?;
    }
    Ok(model)
}

fn stock(entry: Entry<'_>) -> Result<BuiltinFigure, Fault> {
    let name: String = entry.parse()?;
    BuiltinFigure::ALL
        .into_iter()
        .find(|stock| stock.name().eq_ignore_ascii_case(&name))
        .ok_or_else(|| {
            entry.fault(
                format!("Muster has no figure `{name}`"),
                suggest(&name, &BuiltinFigure::ALL.map(BuiltinFigure::name)),
            )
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
    roles: &[Role],
    resolver: &dyn Resolver,
) -> Result<Model, Fault> {
    let name: String = file.parse()?;
    let unfit = |cause: &str| {
        file.fault(
            format!("`{name}` cannot be a model: {cause}"),
            "export it as glTF (.glb), without compression",
        )
    };
    let rig = Rig::read(&file.bytes(resolver, MAX_FILE_MEGABYTES)?, &name, resolver)
        .map_err(|cause| unfit(&cause))?;
    let (mut clips, mut timings) = (Vec::new(), Vec::new());
    for (role, choice) in
        choose_clips(table, file, roles, &rig.clip_names())?.into_iter().enumerate()
    {
        let (clip, timing) = match choice {
            Some(number) => rig.clip(number).map_err(|cause| unfit(&cause))?,
            None if role == 0 => (Vec::new(), ClipTiming::new(roles[0].0, 1.0)),
            None => continue,
        };
        clips.push(clip);
        timings.push(timing);
    }
    if clips.iter().all(Vec::is_empty) {
        clips[0].push(rig.rest);
    }
    let forward = table.get("forward").map(|entry| assets::axis(entry, DVec3::Y)).transpose()?;
    let character = muster_shot::model::Character { clips, ..rig.character };
    let model = Model { name: stem(&name), ..model }.with_character(character, timings, forward);
    model.ok_or_else(|| unfit("it has no size"))
}

/// For each role, an index into the file's clips.
fn choose_clips(
    table: Entry<'_>,
    file: Entry<'_>,
    roles: &[Role],
    names: &[String],
) -> Result<Vec<Option<usize>>, Fault> {
    let quoted: Vec<String> = names.iter().map(|name| format!("`{name}`")).collect();
    let listing = match names {
        [] => "the file has no clips; export it with its animations".to_owned(),
        _ => format!("the file has the clips {}", quoted.join(", ")),
    };
    if roles.iter().any(|(key, _)| table.get(key).is_some()) {
        let named = |entry: Entry<'_>| {
            let name: String = entry.parse()?;
            let found = names.iter().position(|other| *other == name);
            found.ok_or_else(|| entry.fault(format!("the model has no clip `{name}`"), &listing))
        };
        return roles.iter().map(|(key, _)| table.get(key).map(named).transpose()).collect();
    }
    let guess = |(_, words): &Role| {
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

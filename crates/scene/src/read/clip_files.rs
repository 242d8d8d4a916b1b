//! The files beside a character's own from which a model takes clips.

use std::collections::BTreeSet;

use super::character::Rig;
use super::entry::Entry;
use super::models::stem;
use crate::file_kind::{self, Purpose};
use crate::limits::MAX_FILE_MEGABYTES;
use crate::resolver::extension_of;
use crate::{Fault, Resolver};

const EXTENSIONS: [&str; 3] = ["fbx", "glb", "gltf"];
/// The keys of a model whose values are the name of a clip, or a table of such names.
const CLIP_KEYS: [&str; 6] = ["stand", "walk", "run", "glide", "fly", "actions"];

/// Adds the clips of the files in a model's `clips`, and of the files that stand in place of a clip's
/// name. The clip of such a file is called just as the scene spells the file.
pub(super) fn add_all<'a>(
    model: Entry<'a>,
    rig: &mut Rig<'a>,
    resolver: &'a dyn Resolver,
) -> Result<(), Fault> {
    for file in model.items_of("clips") {
        let (source, names) = open(file, rig, resolver)?;
        // A file's only clip tells nothing by its own name, such as "mixamo.com" or "Take 001".
        let names = if names.len() == 1 { vec![stem(file.text())] } else { names };
        names.into_iter().enumerate().for_each(|(k, name)| rig.list_clip(name, source, k));
    }
    let mut known: BTreeSet<String> = rig.clip_names().into_iter().collect();
    let values = CLIP_KEYS.into_iter().filter_map(|key| model.get(key));
    let values = values.flat_map(|it| it.pairs().map(|(_, inner)| inner).chain([it]));
    for file in values.flat_map(Entry::items) {
        if EXTENSIONS.contains(&extension_of(file.text()).as_str())
            && known.insert(file.text().into())
        {
            let (source, names) = open(file, rig, resolver)?;
            rig.list_clip(file.text().into(), source, only_clip(file, &names)?);
        }
    }
    Ok(())
}

/// Returns the file's index among the rig's sources, and its clips' names.
fn open<'a>(
    file: Entry<'a>,
    rig: &mut Rig<'a>,
    resolver: &'a dyn Resolver,
) -> Result<(usize, Vec<String>), Fault> {
    let (name, bytes) = (file.text(), file.bytes(resolver, MAX_FILE_MEGABYTES)?);
    rig.add_source(&bytes, name, resolver).map_err(|cause| {
        match file_kind::mismatch(name, &bytes, Purpose::Character) {
            Some(mismatch) => file.refuse(mismatch),
            None => file.fault(
                format!("`{name}` cannot give clips: {cause}"),
                "export the animation from the character's own skeleton, as .glb",
            ),
        }
    })
}

/// The file's only clip, or else the one that is named as the file is.
fn only_clip(file: Entry<'_>, names: &[String]) -> Result<usize, Fault> {
    let (name, stem) = (file.text(), stem(file.text()));
    // Blender writes the take of an action as `Armature|Walk`.
    let is_namesake = |clip: &String| clip.split('|').any(|it| it.eq_ignore_ascii_case(&stem));
    names.iter().position(|clip| names.len() == 1 || is_namesake(clip)).ok_or_else(|| {
        file.fault(
            format!("`{name}` has several clips: `{}`", names.join("`, `")),
            format!("add `clips = [\"{name}\"]` to the model, and name one of them here"),
        )
    })
}

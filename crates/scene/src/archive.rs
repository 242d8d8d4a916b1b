//! A `.zip` that holds a scene and the files that it names, as the studio saves it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use crate::limits::MAX_FILE_MEGABYTES;
use crate::resolver::{check_size, extension_of};
use crate::source::bytes_of;
use crate::{Fault, Resolver, Scene};

/// Finds files relative to the scene in an archive. Nothing is unpacked onto the disk.
struct Archive {
    /// How messages name the archive.
    name: String,
    zip: RefCell<ZipArchive<Cursor<Vec<u8>>>>,
    /// Each file's index, by the parts of its path.
    indices: BTreeMap<Vec<String>, usize>,
    scene_folder: Vec<String>,
}

pub(crate) fn read_scene(
    name: &str,
    resolver: &dyn Resolver,
    seed: Option<u64>,
) -> Result<Scene, Fault> {
    let (bytes, name) = (bytes_of(name, resolver, MAX_FILE_MEGABYTES)?, resolver.describe(name));
    let zip = ZipArchive::new(Cursor::new(bytes)).map_err(|error| {
        Fault::new(&name, format!("the archive cannot be read: {error}"), "save it again")
    })?;
    let indices = zip.file_names().map(|path| resolved(&[], path)).zip(0..).collect();
    let (scene_name, scene_folder) = only_scene(&name, &indices)?;
    let archive = Archive { name, zip: zip.into(), indices, scene_folder };
    let mut scene = Scene::read(&scene_name, &archive, seed)?;
    if let Some(asset) = scene.looks.models.iter().find_map(|model| model.asset.as_ref()) {
        let cause = format!("a USD shot cannot refer to `{}` inside an archive", asset.file);
        scene.warnings.push(Fault::new(
            &archive.name,
            cause,
            "unpack the archive, and run its scene",
        ));
    }
    Ok(scene)
}

/// The name and the folder of the outermost scene.
fn only_scene(
    archive: &str,
    indices: &BTreeMap<Vec<String>, usize>,
) -> Result<(String, Vec<String>), Fault> {
    // macOS adds a file `._NAME` for each file.
    let is_scene = |name: &str| extension_of(name) == "toml" && !name.starts_with("._");
    let scenes = indices.keys().filter_map(|path| path.split_last()).filter(|it| is_scene(it.0));
    let mut scenes: Vec<_> = scenes.collect();
    scenes.sort_by_key(|(_, folder)| folder.len());
    match scenes[..] {
        [] => {
            Err(Fault::new(archive, "the archive holds no scene", "add a .toml file, or unpack it"))
        }
        [(first, folder), (second, other), ..] if folder.len() == other.len() => {
            let cause =
                format!("the archive holds several scenes, such as `{first}` and `{second}`");
            Err(Fault::new(archive, cause, "unpack it, and name one"))
        }
        [(name, folder), ..] => Ok((name.clone(), folder.into())),
    }
}

/// The parts of a path from a folder, with `/` or `\` between them.
fn resolved(folder: &[String], path: &str) -> Vec<String> {
    let mut parts = folder.to_vec();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| last != "..") => drop(parts.pop()),
            _ => parts.push(part.into()),
        }
    }
    parts
}

impl Resolver for Archive {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let missing = || io::Error::new(io::ErrorKind::NotFound, "the archive has no such file");
        let index = *self.indices.get(&resolved(&self.scene_folder, name)).ok_or_else(missing)?;
        let (mut zip, mut bytes) = (self.zip.borrow_mut(), Vec::new());
        let file = zip.by_index(index)?;
        let size = file.size();
        check_size(size, MAX_FILE_MEGABYTES)?;
        // One byte more reaches the file's end, where its checksum is compared.
        file.take(size + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn describe(&self, name: &str) -> String {
        format!("{}/{}", self.name, resolved(&self.scene_folder, name).join("/"))
    }
}

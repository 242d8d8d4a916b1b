//! Checks of the output files' names, made before anything is written.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use muster_scene::Fault;

/// The format that a file's extension names, in any letter case.
pub fn format_of<T: Copy>(path: &Path, formats: &[(T, &str)]) -> Result<T, Fault> {
    let found = formats.iter().find(|(_, known)| {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(known))
    });
    found.map(|&(format, _)| format).ok_or_else(|| {
        let known: Vec<String> =
            formats.iter().map(|(_, extension)| format!(".{extension}")).collect();
        Fault::new(
            &path.display().to_string(),
            "the extension names no format that can be written here",
            format!("end the name in {}", known.join(" or ")),
        )
    })
}

/// Fails if two paths name the same file.
pub fn check_distinct<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Result<(), Fault> {
    let mut seen = BTreeSet::new();
    for path in paths {
        let resolve_missing = |_| folder_of(path).join(path.file_name().unwrap_or_default());
        if !seen.insert(path.canonicalize().unwrap_or_else(resolve_missing)) {
            let name = path.display().to_string();
            return Err(Fault::new(
                &name,
                "this file is named twice",
                "give each output its own name",
            ));
        }
    }
    Ok(())
}

pub fn folder_of(file: &Path) -> PathBuf {
    let folder = Path::new(".").join(file.parent().unwrap_or(Path::new("")));
    folder.canonicalize().unwrap_or(folder)
}

//! Opens a file that is named on the command line.

use std::path::{Path, PathBuf};

use muster_scene::{Fault, Folder};

/// Returns the result of `read`, and the paths of all files that `read` opened.
pub fn open<T>(
    path: &Path,
    read: impl FnOnce(&str, &Folder) -> Result<T, Fault>,
) -> Result<(T, Vec<PathBuf>), Fault> {
    let folder = Folder::new(path.parent().unwrap_or(Path::new("")));
    let value = read(&path.file_name().unwrap_or_default().to_string_lossy(), &folder)?;
    Ok((value, folder.into_files_read()))
}

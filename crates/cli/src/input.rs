//! A file that is named on the command line.

use std::path::{Path, PathBuf};

use muster_scene::{Fault, Folder};

/// What `read` makes of a file, and all the files that it was read from.
pub fn open<T>(
    path: &Path,
    read: impl FnOnce(&str, &Folder) -> Result<T, Fault>,
) -> Result<(T, Vec<PathBuf>), Fault> {
    let folder = Folder::new(path.parent().unwrap_or(Path::new("")));
    let made = read(&path.file_name().unwrap_or_default().to_string_lossy(), &folder)?;
    Ok((made, folder.into_files_read()))
}

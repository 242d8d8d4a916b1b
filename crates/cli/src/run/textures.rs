//! The folder of images beside a USD shot with skeletons.

use std::path::{Path, PathBuf};

use muster_export::usd_textures;
use muster_shot::ShotInfo;

use crate::error::CliError;
use crate::file_names::folder_of;
use crate::output::OutputFile;

pub fn folder_name(usd: &Path) -> String {
    format!("{}_textures", usd.file_stem().unwrap_or_default().to_string_lossy())
}

/// The textures, ready to be committed with the shot. The folder is made only if there are any.
pub fn write(usd: &Path, shot: &ShotInfo, inputs: &[PathBuf]) -> Result<Vec<OutputFile>, CliError> {
    let resolved = usd.canonicalize().unwrap_or_else(|_| usd.into());
    let folder = folder_of(&resolved).join(folder_name(usd));
    let write_one = |(name, image): (String, &[u8])| {
        std::fs::create_dir_all(&folder)
            .map_err(|error| CliError::cannot_write(&folder, &error))?;
        let mut output = OutputFile::create(&folder.join(name), inputs)?;
        output.write(|sink| sink.write_all(image)).map(|()| output)
    };
    usd_textures(shot).map(write_one).collect()
}

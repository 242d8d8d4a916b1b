//! Atomic output: a temporary file beside the target, renamed over the target once it is complete.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use muster_export::SpoolFactory;
use muster_scene::Fault;
use tempfile::{NamedTempFile, TempPath};

use crate::cleanup;
use crate::error::CliError;
use crate::ffmpeg::{Ffmpeg, INSTALL_HINT};
use crate::file_names::folder_of;

pub struct OutputFile {
    target: PathBuf,
    /// Encodes the bytes, for a video. Declared first, so that ffmpeg is killed before the
    /// temporary file is deleted.
    ffmpeg: Option<Ffmpeg>,
    temp_file: BufWriter<File>,
    temp_path: TempPath,
}

impl OutputFile {
    /// `inputs` are the files that were read, which must not be overwritten.
    pub fn create(path: &Path, inputs: &[PathBuf]) -> Result<Self, CliError> {
        let refuse = |cause: &str, remedy: &str| {
            CliError::Input(Fault::new(&path.display().to_string(), cause, remedy))
        };
        // For a symbolic link, the linked file is replaced and not the link.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == target)) {
            return Err(refuse(
                "this file is an input, and would be replaced",
                "choose another name",
            ));
        }
        let existing = target.metadata().ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Err(refuse("this is not a plain file", "choose another name"));
        }
        // A rename would replace even a file that cannot be written to.
        if existing.as_ref().is_some_and(|existing| is_read_only(&target, existing)) {
            return Err(refuse(
                "this file is read-only",
                "choose another name, or allow writing to it",
            ));
        }
        let temp_file =
            temp_file_beside(&target, existing).map_err(|error| match error.kind() {
                ErrorKind::NotFound | ErrorKind::NotADirectory => {
                    refuse("its folder does not exist", "create the folder first")
                }
                _ => CliError::cannot_write(path, &error),
            })?;
        let (file, temp_path) = temp_file.into_parts();
        Ok(Self {
            target,
            ffmpeg: None,
            temp_file: BufWriter::with_capacity(1 << 18, file),
            temp_path,
        })
    }

    /// Pipes all further writes, which must be YUV4MPEG2, through ffmpeg.
    pub fn through_ffmpeg(mut self) -> Result<Self, CliError> {
        let ffmpeg = Ffmpeg::start(&self.temp_path).map_err(|error| {
            let cause = match error.kind() {
                ErrorKind::NotFound => "a video needs the program ffmpeg, which is missing".into(),
                _ => format!("a video needs the program ffmpeg, which does not start: {error}"),
            };
            CliError::Other(Fault::new(&self.target.display().to_string(), cause, INSTALL_HINT))
        })?;
        self.ffmpeg = Some(ffmpeg);
        Ok(self)
    }

    /// Makes unnamed temporary files on the target's disk, since the system's temporary folder is
    /// often in memory.
    pub fn spool_factory(&self) -> SpoolFactory {
        let folder = self.folder();
        Arc::new(move || Ok(Box::new(tempfile::tempfile_in(&folder)?)))
    }

    /// The relative path from the target's folder to the folder of `file`, with a `/` after each
    /// name.
    pub fn relative_folder_of(&self, file: &Path) -> String {
        let (from, to) = (self.folder(), folder_of(file));
        let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
        let parents = "../".repeat(if shared > 0 { from.iter().count() - shared } else { 0 });
        to.iter().skip(shared).fold(parents, |path, name| path + &name.to_string_lossy() + "/")
    }

    fn folder(&self) -> PathBuf {
        folder_of(&self.target)
    }

    pub fn write(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), CliError> {
        match &mut self.ffmpeg {
            Some(ffmpeg) => {
                ffmpeg.write(write).map_err(|error| CliError::cannot_encode(&self.target, &error))
            }
            None => write(&mut self.temp_file)
                .map_err(|error| CliError::cannot_write(&self.target, &error)),
        }
    }

    /// Waits for ffmpeg, if any, and flushes the temporary file.
    pub fn flush(&mut self) -> Result<(), CliError> {
        let encoded = self.ffmpeg.take().map_or(Ok(()), Ffmpeg::finish);
        encoded.map_err(|error| CliError::cannot_encode(&self.target, &error))?;
        self.temp_file.flush().map_err(|error| CliError::cannot_write(&self.target, &error))
    }

    /// Renames the temporary files over their targets, but only once all of them are on disk.
    pub fn commit_all(outputs: impl IntoIterator<Item = Self>) -> Result<(), CliError> {
        let temp_files = outputs.into_iter().map(Self::sync).collect::<Result<Vec<_>, _>>()?;
        let _uninterrupted = cleanup::lock();
        for (temp_file, target) in temp_files {
            temp_file
                .persist(&target)
                .map_err(|failed| CliError::cannot_write(&target, &failed.error))?;
        }
        Ok(())
    }

    /// Renames the temporary file to its target, and fails if the target exists by now.
    pub fn commit_new(self) -> Result<(), CliError> {
        let (temp_file, target) = self.sync()?;
        temp_file
            .persist_noclobber(&target)
            .map_err(|failed| CliError::cannot_write(&target, &failed.error))
    }

    /// Syncs the temporary file to disk, and returns its path and the target's.
    fn sync(mut self) -> Result<(TempPath, PathBuf), CliError> {
        self.flush()?;
        // Some file systems report a full disk only at the sync.
        let synced = self.temp_file.get_ref().sync_data();
        synced.map_err(|error| CliError::cannot_write(&self.target, &error))?;
        Ok((self.temp_path, self.target))
    }
}

fn is_read_only(path: &Path, metadata: &std::fs::Metadata) -> bool {
    let is_denied = |error: io::Error| error.kind() == ErrorKind::PermissionDenied;
    metadata.permissions().readonly()
        || File::options().write(true).open(path).is_err_and(is_denied)
}

/// Creates a temporary file with the permissions of the `existing` target, or else the default
/// ones.
fn temp_file_beside(
    target: &Path,
    existing: Option<std::fs::Metadata>,
) -> io::Result<NamedTempFile> {
    let create_new = |path: &Path| File::create_new(path);
    let folder = target.parent().unwrap_or(Path::new(""));
    let mut cleanup = cleanup::lock();
    let temp_file =
        tempfile::Builder::new().prefix(".muster-").suffix(".part").make_in(folder, create_new)?;
    cleanup.temp_files.push(temp_file.path().into());
    existing
        .map_or(Ok(()), |existing| temp_file.as_file().set_permissions(existing.permissions()))?;
    Ok(temp_file)
}

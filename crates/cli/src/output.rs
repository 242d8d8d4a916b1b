//! A file that is written beside its target, and takes its place only when whole.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use muster_export::ScratchMaker;
use muster_scene::Fault;
use tempfile::{NamedTempFile, TempPath};

use crate::failure::Failure;
use crate::ffmpeg::{Ffmpeg, HOW_TO_GET_IT};
use crate::leftovers;
use crate::names::folder_of;

pub struct Output {
    target: PathBuf,
    /// What stands between the bytes and the draft. It comes first, to end before the draft goes.
    ffmpeg: Option<Ffmpeg>,
    draft: BufWriter<File>,
    draft_path: TempPath,
}

impl Output {
    /// `inputs` are the files that were read, which must not be overwritten.
    pub fn start(path: &Path, inputs: &[PathBuf]) -> Result<Self, Failure> {
        let refuse = |cause: &str, remedy: &str| {
            Failure::Input(Fault::new(&path.display().to_string(), cause, remedy))
        };
        // Through a link, it is the file that is replaced and not the link.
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
        let draft = draft_beside(&target, existing).map_err(|error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => {
                refuse("its folder does not exist", "create the folder first")
            }
            _ => Failure::cannot_write(path, &error),
        })?;
        let (file, draft_path) = draft.into_parts();
        Ok(Self {
            target,
            ffmpeg: None,
            draft: BufWriter::with_capacity(1 << 18, file),
            draft_path,
        })
    }

    /// From here on it takes YUV4MPEG2, and the file becomes a video of that.
    pub fn through_ffmpeg(mut self) -> Result<Self, Failure> {
        let ffmpeg = Ffmpeg::start(&self.draft_path).map_err(|error| {
            let cause = match error.kind() {
                ErrorKind::NotFound => "a video needs the program ffmpeg, which is missing".into(),
                _ => format!("a video needs the program ffmpeg, which does not start: {error}"),
            };
            Failure::Other(Fault::new(&self.target.display().to_string(), cause, HOW_TO_GET_IT))
        })?;
        self.ffmpeg = Some(ffmpeg);
        Ok(self)
    }

    /// Nameless files on the target's disk: the system's own temporary folder is often in memory.
    pub fn scratch(&self) -> ScratchMaker {
        let folder = self.folder();
        Arc::new(move || Ok(Box::new(tempfile::tempfile_in(&folder)?)))
    }

    /// From the target's folder to that of a file, with a `/` after each name.
    pub fn way_to_folder_of(&self, file: &Path) -> String {
        let (from, to) = (self.folder(), folder_of(file));
        let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
        let ups = "../".repeat(if shared > 0 { from.iter().count() - shared } else { 0 });
        to.iter().skip(shared).fold(ups, |way, name| way + &name.to_string_lossy() + "/")
    }

    fn folder(&self) -> PathBuf {
        folder_of(&self.target)
    }

    pub fn write(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let outcome = match &mut self.ffmpeg {
            Some(ffmpeg) => ffmpeg.write(write),
            None => write(&mut self.draft),
        };
        outcome.map_err(|error| Failure::cannot_write(&self.target, &error))
    }

    /// Hands over all that is still on its way to the draft.
    pub fn complete(&mut self) -> Result<(), Failure> {
        let encoded = self.ffmpeg.take().map_or(Ok(()), Ffmpeg::finish);
        encoded
            .and_then(|()| self.draft.flush())
            .map_err(|error| Failure::cannot_write(&self.target, &error))
    }

    /// Replaces no target until all drafts are whole.
    pub fn put_in_place(outputs: impl IntoIterator<Item = Self>) -> Result<(), Failure> {
        let drafts = outputs.into_iter().map(Self::whole).collect::<Result<Vec<_>, _>>()?;
        let _uninterrupted = leftovers::lock();
        for (draft, target) in drafts {
            draft
                .persist(&target)
                .map_err(|failed| Failure::cannot_write(&target, &failed.error))?;
        }
        Ok(())
    }

    /// Replaces nothing, not even a file that has come since the start.
    pub fn put_in_new_place(self) -> Result<(), Failure> {
        let (draft, target) = self.whole()?;
        draft
            .persist_noclobber(&target)
            .map_err(|failed| Failure::cannot_write(&target, &failed.error))
    }

    /// The draft on its disk, and the target.
    fn whole(mut self) -> Result<(TempPath, PathBuf), Failure> {
        self.complete()?;
        // Some file systems tell only now that they are full.
        let synced = self.draft.get_ref().sync_data();
        synced.map_err(|error| Failure::cannot_write(&self.target, &error))?;
        Ok((self.draft_path, self.target))
    }
}

/// With the permissions of the file that it is to replace, or else those of any new file.
fn draft_beside(target: &Path, existing: Option<std::fs::Metadata>) -> io::Result<NamedTempFile> {
    let create = |path: &Path| File::create_new(path);
    let folder = target.parent().unwrap_or(Path::new(""));
    let mut leftovers = leftovers::lock();
    let draft =
        tempfile::Builder::new().prefix(".muster-").suffix(".part").make_in(folder, create)?;
    leftovers.drafts.push(draft.path().into());
    existing.map_or(Ok(()), |existing| draft.as_file().set_permissions(existing.permissions()))?;
    Ok(draft)
}

//! A file that is written beside its target, and takes its place only when whole.

use std::io::{self, BufWriter, ErrorKind};
use std::path::{Path, PathBuf};

use muster_export::{Exporter, Format, Look};
use muster_scene::Fault;
use muster_shot::{Frame, Set};
use tempfile::NamedTempFile;

use crate::failure::Failure;

pub struct Output {
    target: PathBuf,
    exporter: Box<dyn Exporter>,
    draft: BufWriter<NamedTempFile>,
}

pub struct Finished {
    target: PathBuf,
    draft: NamedTempFile,
}

impl Output {
    /// `inputs` are the files that the scene was read from, which must not be overwritten.
    pub fn start(path: &Path, inputs: &[PathBuf], set: &Set, look: Look) -> Result<Self, Failure> {
        let refuse = |cause: &str, remedy: &str| {
            Failure::Input(Fault::new(&path.display().to_string(), cause, remedy))
        };
        let format = Format::of_extension(&path.extension().unwrap_or_default().to_string_lossy())
            .ok_or_else(|| {
                let known = Format::ALL.map(|(_, extension)| format!(".{extension}")).join(", ");
                refuse(
                    "the extension names no format that Muster writes",
                    &format!("end the name in one of {known}"),
                )
            })?;
        // Through a link, it is the file that is replaced and not the link.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == target)) {
            return Err(refuse(
                "the scene reads this file, and the shot would replace it",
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
            _ => cannot_write(path, &error),
        })?;
        Ok(Self {
            target,
            exporter: format.exporter(set, look),
            draft: BufWriter::with_capacity(1 << 18, draft),
        })
    }

    pub fn frame(&mut self, frame: &Frame) -> Result<(), Failure> {
        self.exporter
            .frame(frame, &mut self.draft)
            .map_err(|error| cannot_write(&self.target, &error))
    }

    pub fn finish(self) -> Result<Finished, Failure> {
        let Self { target, exporter, mut draft } = self;
        let written =
            exporter.finish(&mut draft).and_then(|()| draft.into_inner().map_err(io::Error::from));
        Ok(Finished { draft: written.map_err(|error| cannot_write(&target, &error))?, target })
    }
}

impl Finished {
    pub fn put_in_place(self) -> Result<(), Failure> {
        self.draft
            .persist(&self.target)
            .map(drop)
            .map_err(|failed| cannot_write(&self.target, &failed.error))
    }
}

/// With the permissions of the file that it is to replace, or else those of any new file.
fn draft_beside(target: &Path, existing: Option<std::fs::Metadata>) -> io::Result<NamedTempFile> {
    let create = |path: &Path| std::fs::File::create_new(path);
    let folder = target.parent().unwrap_or(Path::new(""));
    let draft =
        tempfile::Builder::new().prefix(".muster-").suffix(".part").make_in(folder, create)?;
    existing.map_or(Ok(()), |existing| draft.as_file().set_permissions(existing.permissions()))?;
    Ok(draft)
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    let remedy = "check that the folder can be written to and that its disk has room";
    Failure::Other(Fault::new(
        &path.display().to_string(),
        format!("the file cannot be written: {error}"),
        remedy,
    ))
}

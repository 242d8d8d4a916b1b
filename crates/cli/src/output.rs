//! A file that is written beside its target, and takes its place only when whole.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use muster_scene::Fault;
use tempfile::NamedTempFile;

use crate::failure::Failure;

pub struct Output {
    target: PathBuf,
    draft: BufWriter<NamedTempFile>,
}

/// The format that a file's extension names, in any letter case.
pub fn format_of<T: Copy>(path: &Path, formats: &[(T, &str)]) -> Result<T, Fault> {
    let found = formats
        .iter()
        .find(|(_, known)| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(known)));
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
            _ => cannot_write(path, &error),
        })?;
        Ok(Self { target, draft: BufWriter::with_capacity(1 << 18, draft) })
    }

    pub fn write(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Failure> {
        write(&mut self.draft).map_err(|error| cannot_write(&self.target, &error))
    }

    /// Replaces no target until all drafts are whole.
    pub fn put_in_place(outputs: impl IntoIterator<Item = Self>) -> Result<(), Failure> {
        let flushed = |Self { target, draft }| match draft.into_inner() {
            Ok(draft) => Ok((draft, target)),
            Err(failed) => Err(cannot_write(&target, failed.error())),
        };
        for (draft, target) in outputs.into_iter().map(flushed).collect::<Result<Vec<_>, _>>()? {
            draft.persist(&target).map_err(|failed| cannot_write(&target, &failed.error))?;
        }
        Ok(())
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

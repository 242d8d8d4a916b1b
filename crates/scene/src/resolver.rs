//! Where a scene's files come from.

use std::cell::RefCell;
use std::io::{self, Read};
use std::path::PathBuf;

use crate::limits::MAX_FILE_MEGABYTES;

/// Gives readers their bytes, so that they run where there are no files.
pub trait Resolver {
    /// The content of the file with this name, which is relative to the scene.
    fn read(&self, name: &str) -> io::Result<Vec<u8>>;

    /// How messages name that file.
    fn describe(&self, name: &str) -> String {
        name.to_owned()
    }

    /// Lets an editor swap a level that was just read for an equal level that is already baked.
    #[doc(hidden)]
    fn baked(&self, level: muster::Level) -> muster::Level {
        level
    }
}

/// Finds files relative to a folder.
#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
    files_read: RefCell<Vec<PathBuf>>,
}

impl Folder {
    /// A resolver for this folder. No file is opened yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), files_read: RefCell::default() }
    }

    /// The paths of the files that this resolver has read.
    #[doc(hidden)]
    pub fn into_files_read(self) -> Vec<PathBuf> {
        self.files_read.into_inner()
    }

    /// A scene from Windows may have `\` between its folders.
    fn locate(&self, name: &str) -> PathBuf {
        let plain = self.path.join(name);
        if plain.exists() { plain } else { self.path.join(name.replace('\\', "/")) }
    }
}

impl Resolver for Folder {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let (path, mut bytes) = (self.locate(name), Vec::new());
        let file = std::fs::File::open(&path)?;
        check_size(file.metadata()?.len(), MAX_FILE_MEGABYTES)?;
        // A pipe or a device tells no length.
        file.take(((MAX_FILE_MEGABYTES as u64) << 20) + 1).read_to_end(&mut bytes)?;
        self.files_read.borrow_mut().push(path);
        Ok(bytes)
    }

    fn describe(&self, name: &str) -> String {
        self.locate(name).display().to_string()
    }
}

/// Reads a file within a size limit. Every reader gets its bytes from here.
pub(crate) fn fetch(
    name: &str,
    resolver: &dyn Resolver,
    max_megabytes: usize,
) -> io::Result<Vec<u8>> {
    let bytes = resolver.read(name)?;
    check_size(bytes.len() as u64, max_megabytes).map(|()| bytes)
}

/// What to do about an error of [`fetch`].
pub(crate) fn remedy(error: &io::Error, otherwise: &'static str) -> &'static str {
    match error.kind() {
        io::ErrorKind::FileTooLarge => "make it smaller; docs/limits.md has the limits",
        _ => otherwise,
    }
}

pub(crate) fn check_size(bytes: u64, megabytes: usize) -> io::Result<()> {
    if bytes > (megabytes as u64) << 20 {
        let cause = format!("it is larger than {megabytes} MB");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    Ok(())
}

/// A file name's extension in lower case, or an empty string.
pub(crate) fn extension_of(name: &str) -> String {
    name.rsplit_once('.').map_or("", |(_, extension)| extension).to_lowercase()
}

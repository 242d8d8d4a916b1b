//! Where a scene's files come from.

use std::cell::RefCell;
use std::io::{self, Read};
use std::path::PathBuf;

use crate::limits::LARGEST_FILE;

/// Gives readers their bytes, so that they run where there are no files.
pub trait Resolver {
    /// The content of the file with this name, which is relative to the scene.
    fn read(&self, name: &str) -> io::Result<Vec<u8>>;

    /// How messages name that file.
    fn describe(&self, name: &str) -> String {
        name.to_owned()
    }

    /// Lets an editor put, in the place of a level that was just read, an equal one that is baked.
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
    /// Reads nothing yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), files_read: RefCell::default() }
    }

    /// The files that were read through it.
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
        check_size(file.metadata()?.len(), LARGEST_FILE)?;
        // A pipe or a device tells no length.
        file.take(((LARGEST_FILE as u64) << 20) + 1).read_to_end(&mut bytes)?;
        self.files_read.borrow_mut().push(path);
        Ok(bytes)
    }

    fn describe(&self, name: &str) -> String {
        self.locate(name).display().to_string()
    }
}

/// Every reader gets its bytes from here, if they are at most this many megabytes.
pub(crate) fn fetch(name: &str, resolver: &dyn Resolver, largest: usize) -> io::Result<Vec<u8>> {
    let bytes = resolver.read(name)?;
    check_size(bytes.len() as u64, largest).map(|()| bytes)
}

/// What to do about an error of [`fetch`].
pub(crate) fn remedy(error: &io::Error, otherwise: &'static str) -> &'static str {
    match error.kind() {
        io::ErrorKind::FileTooLarge => "make it smaller; docs/limits.md has the limits",
        _ => otherwise,
    }
}

fn check_size(bytes: u64, megabytes: usize) -> io::Result<()> {
    if bytes > (megabytes as u64) << 20 {
        let cause = format!("it is larger than {megabytes} MB");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, cause));
    }
    Ok(())
}

/// In lower case, and empty if there is none.
pub(crate) fn extension_of(name: &str) -> String {
    name.rsplit_once('.').map_or("", |(_, extension)| extension).to_lowercase()
}

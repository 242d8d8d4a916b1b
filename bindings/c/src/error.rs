//! Refusals and panics, as a result of false and a record on the side.

use std::cell::RefCell;
use std::ffi::{CString, c_char};

use muster_host::{Error, native};

/// An error or a warning. No text is null.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MusterError {
    /// All that follows, in one line.
    message: *const c_char,
    /// What is wrong.
    cause: *const c_char,
    /// What to do about it.
    remedy: *const c_char,
    /// The file at fault, or an empty text.
    file: *const c_char,
    /// The line in that file, from 1, or 0.
    line: usize,
}

impl MusterError {
    fn new([message, cause, remedy, file]: [*const c_char; 4], line: usize) -> Self {
        Self { message, cause, remedy, file, line }
    }
}

/// Owns the texts that a [`MusterError`] points at.
#[derive(Default)]
pub struct ErrorTexts([CString; 4], usize);

impl ErrorTexts {
    pub fn of(error: &Error) -> Self {
        let file = error.file.as_deref().unwrap_or("");
        Self(
            [&error.to_string(), &error.cause, &error.remedy, file].map(c_text),
            error.line.unwrap_or(0),
        )
    }

    pub fn view(&self) -> MusterError {
        MusterError::new(self.0.each_ref().map(|text| text.as_ptr()), self.1)
    }
}

pub fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

thread_local! {
    static LAST: RefCell<ErrorTexts> = RefCell::default();
}

/// Tells whether the work succeeded.
pub fn attempt(work: impl FnOnce() -> Result<(), Error>) -> bool {
    let Err(error) = native::guarded(work) else { return true };
    // A call from a destructor may come after this thread's record is gone.
    let _ = LAST.try_with(|last| last.replace(ErrorTexts::of(&error)));
    false
}

/// Why this thread's last failed call failed. The texts are good until its next failure.
#[unsafe(no_mangle)]
pub extern "C" fn muster_error() -> MusterError {
    let none = || MusterError::new([c"".as_ptr(); 4], 0);
    LAST.try_with(|last| last.borrow().view()).unwrap_or_else(|_| none())
}

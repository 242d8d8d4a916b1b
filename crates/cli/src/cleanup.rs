//! Removes temporary files and kills child processes when a run is interrupted.

use std::io::Write;
use std::path::PathBuf;
use std::process::Child;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

/// The status that a shell reports for a program ended by Ctrl-C.
const INTERRUPTED_EXIT_CODE: i32 = 130;

pub struct PendingCleanup {
    pub temp_files: Vec<PathBuf>,
    pub children: Vec<Child>,
}

/// The interrupt handler waits while this lock is held.
pub fn lock() -> MutexGuard<'static, PendingCleanup> {
    static PENDING: Mutex<PendingCleanup> =
        Mutex::new(PendingCleanup { temp_files: Vec::new(), children: Vec::new() });
    static INSTALL_HANDLER: Once = Once::new();
    // If the handler cannot be set, a temporary file may be left behind, but no output is harmed.
    INSTALL_HANDLER.call_once(|| drop(ctrlc::set_handler(clean_up_and_exit)));
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Call before any thread starts. Blocking SIGXFSZ makes a file size limit fail a write instead of
/// killing the program. Blocking SIGHUP lets a run under `nohup` outlive its terminal.
#[cfg(unix)]
pub fn block_signals() {
    use nix::sys::signal::{SigSet, Signal};
    let is_detached = !std::io::IsTerminal::is_terminal(&std::io::stderr());
    let signals = [Signal::SIGXFSZ].into_iter().chain(is_detached.then_some(Signal::SIGHUP));
    signals.collect::<SigSet>().thread_block().ok();
}

impl PendingCleanup {
    /// Kills the child process with this id, if it is still running.
    pub fn kill_child(&mut self, id: u32) {
        for child in self.children.iter_mut().filter(|child| child.id() == id) {
            child.kill().and_then(|()| child.wait()).ok();
        }
    }
}

fn clean_up_and_exit() {
    let mut cleanup = lock();
    let ids: Vec<u32> = cleanup.children.iter().map(Child::id).collect();
    ids.into_iter().for_each(|id| cleanup.kill_child(id));
    let removed = cleanup.temp_files.iter().filter(|path| std::fs::remove_file(path).is_ok());
    if removed.count() > 0 {
        writeln!(std::io::stderr(), "\ninterrupted: no file was changed").ok();
    }
    std::process::exit(INTERRUPTED_EXIT_CODE);
}

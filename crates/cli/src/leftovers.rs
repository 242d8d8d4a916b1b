//! What must not outlive a run that is interrupted: its drafts, and the programs that write them.

use std::io::Write;
use std::path::PathBuf;
use std::process::Child;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

/// What a shell reports of a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

pub struct Leftovers {
    pub drafts: Vec<PathBuf>,
    pub children: Vec<Child>,
}

/// An interruption waits for as long as this is held.
pub fn lock() -> MutexGuard<'static, Leftovers> {
    static ALL: Mutex<Leftovers> =
        Mutex::new(Leftovers { drafts: Vec::new(), children: Vec::new() });
    static WATCH: Once = Once::new();
    // Where no handler can be set, a draft may stay behind, but no target is harmed.
    WATCH.call_once(|| drop(ctrlc::set_handler(clear_up_and_exit)));
    ALL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Before any thread starts. A limit on a file's size then fails a write, as a full disk does,
/// instead of killing the program; and a run under `nohup` outlives its terminal.
#[cfg(unix)]
pub fn hold_back_signals() {
    use nix::sys::signal::{SigSet, Signal};
    let is_detached = !std::io::IsTerminal::is_terminal(&std::io::stderr());
    let signals = [Signal::SIGXFSZ].into_iter().chain(is_detached.then_some(Signal::SIGHUP));
    signals.collect::<SigSet>().thread_block().ok();
}

impl Leftovers {
    /// Ends the child with this id, unless it has ended.
    pub fn end(&mut self, id: u32) {
        for child in self.children.iter_mut().filter(|child| child.id() == id) {
            child.kill().and_then(|()| child.wait()).ok();
        }
    }
}

fn clear_up_and_exit() {
    let mut leftovers = lock();
    let ids: Vec<u32> = leftovers.children.iter().map(Child::id).collect();
    ids.into_iter().for_each(|id| leftovers.end(id));
    let removed = leftovers.drafts.iter().filter(|draft| std::fs::remove_file(draft).is_ok());
    if removed.count() > 0 {
        writeln!(std::io::stderr(), "\ninterrupted: no file was changed").ok();
    }
    std::process::exit(INTERRUPTED);
}

//! The threads that share a step or a bake. Rayon's global pool could not be resized, and would hang a process
//! that is forked, as Python's often are.

use std::sync::{Arc, Mutex, PoisonError};

use muster_avoid::parallel;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Error;

/// A world with fewer agents gains nothing from other threads.
const MIN_AGENTS_FOR_THREADS: usize = 1000;
const MAX_THREADS: usize = 1024;

struct ProcessPool {
    /// The id of the process that started the threads.
    process: u32,
    /// None if there is one thread, or no more can be started.
    pool: Option<Arc<ThreadPool>>,
}

/// How many threads are wanted, and the pool once a step has needed it.
static THREADS: Mutex<(usize, Option<ProcessPool>)> = Mutex::new((0, None));

/// Sets how many threads share a step, in all worlds. 0 takes `RAYON_NUM_THREADS`, or else one for
/// each core.
pub fn set_threads(count: usize) -> Result<(), Error> {
    if count > MAX_THREADS {
        let remedy = format!("give {MAX_THREADS} at most, or 0 for one on each core");
        return Err(Error::new(format!("{count} threads are too many"), remedy));
    }
    with_state(|wanted, process_pool| (*wanted, *process_pool) = (count, None));
    Ok(())
}

pub(super) fn run<T: Send>(agents: usize, work: impl FnOnce() -> T + Send) -> T {
    run_if(agents >= MIN_AGENTS_FOR_THREADS, work)
}

pub(super) fn run_if<T: Send>(gains_from_threads: bool, work: impl FnOnce() -> T + Send) -> T {
    match gains_from_threads.then(pool).flatten() {
        Some(pool) => pool.install(work),
        None => parallel::single_threaded(work),
    }
}

fn pool() -> Option<Arc<ThreadPool>> {
    with_state(|&mut wanted, process_pool| {
        let start = || {
            let pool = ThreadPoolBuilder::new().num_threads(wanted).build().ok();
            let pool = pool.filter(|pool| pool.current_num_threads() > 1).map(Arc::new);
            ProcessPool { process: std::process::id(), pool }
        };
        process_pool.get_or_insert_with(start).pool.clone()
    })
}

fn with_state<T>(work: impl FnOnce(&mut usize, &mut Option<ProcessPool>) -> T) -> T {
    let (wanted, process_pool) = &mut *THREADS.lock().unwrap_or_else(PoisonError::into_inner);
    // After a fork the pool's threads are gone, and even dropping the pool could wait for them.
    std::mem::forget(
        process_pool.take_if(|process_pool| process_pool.process != std::process::id()),
    );
    work(wanted, process_pool)
}

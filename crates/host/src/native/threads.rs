//! The threads that share a step. Rayon's global pool could not be resized, and would hang a process
//! that is forked, as Python's often are.

use std::sync::{Arc, Mutex, PoisonError};

use muster_avoid::parallel;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Error;

/// A world with fewer agents gains nothing from other threads.
const FEWEST_AGENTS: usize = 1000;
const MOST_THREADS: usize = 1024;

struct Crew {
    process: u32,
    /// None if there is one thread, or no more can be started.
    pool: Option<Arc<ThreadPool>>,
}

/// How many threads are wanted, and the crew once it has been needed.
static THREADS: Mutex<(usize, Option<Crew>)> = Mutex::new((0, None));

/// Sets how many threads share a step, in all worlds. 0 takes `RAYON_NUM_THREADS`, or else one for
/// each core.
pub fn set_threads(count: usize) -> Result<(), Error> {
    if count > MOST_THREADS {
        let remedy = format!("give {MOST_THREADS} at most, or 0 for one on each core");
        return Err(Error::new(format!("{count} threads are too many"), remedy));
    }
    with_crew(|wanted, crew| (*wanted, *crew) = (count, None));
    Ok(())
}

pub(super) fn run<T: Send>(agents: usize, work: impl FnOnce() -> T + Send) -> T {
    match (agents >= FEWEST_AGENTS).then(pool).flatten() {
        Some(pool) => pool.install(work),
        None => parallel::single_threaded(work),
    }
}

fn pool() -> Option<Arc<ThreadPool>> {
    with_crew(|&mut wanted, crew| {
        let hire = || {
            let pool = ThreadPoolBuilder::new().num_threads(wanted).build().ok();
            let pool = pool.filter(|pool| pool.current_num_threads() > 1).map(Arc::new);
            Crew { process: std::process::id(), pool }
        };
        crew.get_or_insert_with(hire).pool.clone()
    })
}

fn with_crew<T>(work: impl FnOnce(&mut usize, &mut Option<Crew>) -> T) -> T {
    let (wanted, crew) = &mut *THREADS.lock().unwrap_or_else(PoisonError::into_inner);
    // After a fork its threads are gone, and even dropping it could wait for them.
    std::mem::forget(crew.take_if(|crew| crew.process != std::process::id()));
    work(wanted, crew)
}

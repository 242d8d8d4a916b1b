//! Muster and its peers on the same work, in the same run. `bench/run` builds the peers and calls this.

mod avoidance;

use std::path::PathBuf;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Outcome<()> {
    let mut arguments = std::env::args().skip(1);
    let rvo2 = PathBuf::from(arguments.next().ok_or("run this through bench/run")?);
    let sizes: Vec<usize> = arguments.map(|size| size.parse()).collect::<Result<_, _>>()?;
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    avoidance::print(&rvo2, if sizes.is_empty() { &[1_000, 10_000, 100_000] } else { &sizes })
}

//! `muster run`.

use std::time::Instant;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use muster_scene::{Fault, Player};

use crate::arguments::Run;
use crate::failure::Failure;
use crate::output::{Finished, Output};
use crate::{counted, open, say, warn};

pub fn run(arguments: &Run) -> Result<(), Failure> {
    let threads =
        rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.unwrap_or(0).into());
    let pool = threads.build().map_err(|error| {
        Failure::Other(Fault::new(
            "--threads",
            format!("the threads cannot start: {error}"),
            "ask for fewer",
        ))
    })?;
    pool.install(|| shoot(arguments))
}

fn shoot(arguments: &Run) -> Result<(), Failure> {
    let started = Instant::now();
    let (scene, inputs) = open(&arguments.scene, arguments.seed)?;
    let (set, look) = (scene.set(), arguments.look());
    let outputs = arguments.outputs.iter().map(|path| Output::start(path, &inputs, &set, look));
    let mut outputs: Vec<Output> = outputs.collect::<Result<_, _>>()?;
    let mut player = Player::new(&scene, arguments.lanes(), look.overlays);
    let (progress, mut warned) = (progress_bar(set.frames), 0);
    while let Some(frame) = player.next_frame()? {
        outputs.iter_mut().try_for_each(|output| output.frame(frame))?;
        player.warnings()[warned..].iter().for_each(|warning| progress.suspend(|| warn(warning)));
        warned = player.warnings().len();
        progress.inc(1);
    }
    progress.set_message("writing");
    let finished: Vec<Finished> =
        outputs.into_iter().map(Output::finish).collect::<Result<_, _>>()?;
    finished.into_iter().try_for_each(Finished::put_in_place)?;
    progress.finish_and_clear();

    let names: Vec<String> =
        arguments.outputs.iter().map(|path| path.display().to_string()).collect();
    let (agents, frames) =
        (counted(scene.world().ids().len() as u64, "agent"), counted(set.frames, "frame"));
    say(&format!(
        "wrote {}: {agents}, {frames}, in {:.2} s",
        names.join(", "),
        started.elapsed().as_secs_f64()
    ));
    Ok(())
}

/// It shows only on a terminal.
fn progress_bar(frames: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{msg:10} {wide_bar} frame {pos} of {len}, {eta} left");
    let bar =
        ProgressBar::new(frames).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.with_message("simulating").with_finish(ProgressFinish::AndClear)
}

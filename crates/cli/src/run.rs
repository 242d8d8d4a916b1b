//! `muster run`.

use std::time::Instant;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use muster_export::Format;
use muster_scene::{Fault, Player, Scene};

use crate::arguments::Run;
use crate::failure::Failure;
use crate::output::{Output, format_of};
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
    let (scene, inputs) =
        open(&arguments.scene, |name, folder| Scene::read(name, folder, arguments.seed))?;
    let (set, look) = (scene.set(), arguments.look());
    let (mut outputs, mut exporters) = (Vec::new(), Vec::new());
    for path in &arguments.outputs {
        exporters.push(format_of(path, &Format::ALL)?.exporter(&set, look));
        outputs.push(Output::start(path, &inputs)?);
    }
    let mut player = Player::new(&scene, arguments.lanes(), look.overlays);
    let (progress, mut warned) = (progress_bar(set.frames), 0);
    while let Some(frame) = player.next_frame()? {
        for (output, exporter) in outputs.iter_mut().zip(&mut exporters) {
            output.write(|sink| exporter.frame(frame, sink))?;
        }
        player.warnings()[warned..].iter().for_each(|warning| progress.suspend(|| warn(warning)));
        warned = player.warnings().len();
        progress.inc(1);
    }
    progress.set_message("writing");
    for (output, exporter) in outputs.iter_mut().zip(exporters) {
        output.write(|sink| exporter.finish(sink))?;
    }
    Output::put_in_place(outputs)?;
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

//! `muster run`.

mod arguments;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use muster_export::{ExportFormat, ExportOptions, Exporter, Report};
use muster_scene::{Fault, Player, Scene};
use muster_shot::{Frame, Overlays, ShotInfo};
use serde_json::json;

pub use self::arguments::Arguments;
use crate::failure::Failure;
use crate::input::open;
use crate::names::{check_apart, format_of};
use crate::output::Output;
use crate::terminal::{counted, progress_bar, say, warn};

/// One file in the making.
struct Take<'a> {
    path: &'a Path,
    output: Output,
    exporter: Box<dyn Exporter>,
    has_warned: bool,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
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

fn shoot(arguments: &Arguments) -> Result<(), Failure> {
    let started = Instant::now();
    let formats = arguments.outputs.iter().map(|path| format_of(path, ExportFormat::ALL));
    let formats: Vec<ExportFormat> = formats.collect::<Result<_, _>>()?;
    check_apart(arguments.outputs.iter().chain(&arguments.report))?;
    let (mut scene, inputs) =
        open(&arguments.scene, |name, folder| Scene::read(name, folder, arguments.seed))?;
    arguments.cut(&mut scene)?;
    let set = scene.set();
    let mut report_file =
        arguments.report.as_ref().map(|path| Output::start(path, &inputs)).transpose()?;
    let mut takes = start(arguments, &formats, &scene, &set, &inputs)?;

    let ready = Instant::now();
    let mut player = Player::new(&scene, arguments.lanes(), arguments.overlays());
    let (progress, mut report) = (progress_bar("simulating", set.frames), Report::new(&set));
    let (mut warned, mut writing) = (0, Duration::ZERO);
    while let Some(frame) = player.next_frame()? {
        report.record(frame);
        let taken = Instant::now();
        takes.iter_mut().try_for_each(|take| take.add(frame, &progress))?;
        writing += taken.elapsed();
        player.warnings()[warned..].iter().for_each(|warning| progress.suspend(|| warn(warning)));
        warned = player.warnings().len();
        progress.inc(1);
    }
    progress.set_message("writing");
    let (played, mut outputs) = (Instant::now(), Vec::new());
    for Take { mut output, exporter, .. } in takes {
        output.write(|sink| exporter.finish(sink))?;
        output.complete()?;
        outputs.push(output);
    }
    let times = [played - ready - writing, writing + played.elapsed(), started.elapsed()];
    let [simulating, writing, total] = times.map(|time| time.as_secs_f64());
    let hash = format!("{:016x}", player.world().state_hash());
    if let Some(output) = &mut report_file {
        let mut json = report.json();
        json["hash"] = hash.as_str().into();
        json["seconds"] = json!({ "simulating": simulating, "writing": writing, "total": total });
        json["warnings"] = player.warnings().iter().map(Fault::to_string).collect();
        output.write(|sink| writeln!(sink, "{json:#}"))?;
    }
    Output::put_in_place(outputs.into_iter().chain(report_file))?;
    progress.finish_and_clear();

    report.lines().iter().for_each(|line| say(line));
    say(&format!("state hash: {hash}"));
    let paths = arguments.outputs.iter().chain(&arguments.report);
    let names: Vec<String> = paths.map(|path| path.display().to_string()).collect();
    let (agents, frames) = (counted(report.agents() as u64, "agent"), counted(set.frames, "frame"));
    say(&format!("wrote {}: {agents}, {frames}, in {total:.2} s", names.join(", ")));
    Ok(())
}

/// Whatever can be refused is, before anything is simulated.
fn start<'a>(
    arguments: &'a Arguments,
    formats: &[ExportFormat],
    scene: &Scene,
    set: &ShotInfo,
    inputs: &[PathBuf],
) -> Result<Vec<Take<'a>>, Failure> {
    let (mut options, mut outputs) = (arguments.options(set)?, Vec::new());
    for (path, &format) in arguments.outputs.iter().zip(formats) {
        let output = Output::start(path, inputs)?;
        outputs.push(if format == ExportFormat::Video { output.through_ffmpeg()? } else { output });
        if format == ExportFormat::Glb && arguments.asks_what_gltf_cannot() {
            let cause = "glTF is always in metres with y up, whatever --units and --up say";
            warn(&Fault::new(
                &path.display().to_string(),
                cause,
                "programs convert it as they import it",
            ));
        }
    }
    if formats.contains(&ExportFormat::Video) && options.camera.is_none() {
        // To know the action beforehand costs a second simulation, but no memory.
        let mut player = Player::new(scene, arguments.lanes(), Overlays::default());
        let progress = progress_bar("framing", set.frames);
        while let Some(frame) = player.next_frame()? {
            options.action = options.action.union(frame.bounds());
            progress.inc(1);
        }
    }
    let takes =
        arguments.outputs.iter().zip(formats).zip(outputs).map(|((path, format), output)| {
            let scene_folder = output.way_to_folder_of(&arguments.scene);
            let own =
                ExportOptions { scene_folder, scratch: Some(output.scratch()), ..options.clone() };
            Take { path, exporter: format.exporter(set, &own), output, has_warned: false }
        });
    Ok(takes.collect())
}

impl Take<'_> {
    fn add(&mut self, frame: &Frame, progress: &ProgressBar) -> Result<(), Failure> {
        self.output.write(|sink| self.exporter.frame(frame, sink))?;
        if let Some((cause, remedy)) = self.exporter.warning().filter(|_| !self.has_warned) {
            progress.suspend(|| warn(&Fault::new(&self.path.display().to_string(), cause, remedy)));
            self.has_warned = true;
        }
        Ok(())
    }
}

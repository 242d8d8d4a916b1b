//! `muster run`.

mod args;
mod textures;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use muster_export::{ExportFormat, ExportOptions, Exporter, Report};
use muster_scene::{Fault, Player, Scene};
use muster_shot::{Frame, Overlays, ShotInfo};
use serde_json::json;

pub use self::args::RunArgs;
use crate::error::CliError;
use crate::file_names::{check_distinct, format_of};
use crate::input::open;
use crate::output::OutputFile;
use crate::terminal::{pluralise, print_clips, print_status, progress_bar, warn};

/// A smaller frame is recorded in less time than it takes to wake a thread.
const MIN_AGENTS_TO_RECORD_IN_PARALLEL: usize = 2048;

/// One output file, and the exporter that writes it.
struct ExportJob<'a> {
    path: &'a Path,
    output: OutputFile,
    exporter: Box<dyn Exporter>,
    has_warned: bool,
}

pub fn run(args: &RunArgs) -> Result<(), CliError> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(args.threads.unwrap_or(0).into());
    let pool = threads.build().map_err(|error| {
        CliError::Other(Fault::new(
            "--threads",
            format!("the threads cannot start: {error}"),
            "ask for fewer",
        ))
    })?;
    pool.install(|| simulate_and_export(args))
}

fn simulate_and_export(args: &RunArgs) -> Result<(), CliError> {
    let started = Instant::now();
    let formats = args.outputs.iter().map(|path| format_of(path, ExportFormat::ALL));
    let formats: Vec<ExportFormat> = formats.collect::<Result<_, _>>()?;
    check_distinct(args.outputs.iter().chain(&args.report))?;
    let (mut scene, inputs) =
        open(&args.scene, |name, folder| Scene::read(name, folder, args.seed))?;
    args.apply_frame_flags(&mut scene)?;
    let shot = scene.shot_info();
    let mut report_file =
        args.report.as_ref().map(|path| OutputFile::create(path, &inputs)).transpose()?;
    let mut jobs = start_exports(args, &formats, &scene, &shot, &inputs)?;

    let ready = Instant::now();
    let animates = formats.iter().any(|format| format.shows_animation());
    let mut player = Player::new(&scene, args.lanes(), args.overlays()).with_animation(animates);
    let (progress, mut report) = (progress_bar("simulating", shot.frames), Report::new(&shot));
    let mut writing = Duration::ZERO;
    scene.warnings().iter().for_each(|warning| progress.suspend(|| warn(warning)));
    while let Some(frame) = player.next_frame()? {
        writing += record_while(&mut report, frame, || {
            let write_started = Instant::now();
            jobs.iter_mut().try_for_each(|job| job.write_frame(frame, &progress))?;
            Ok::<_, CliError>(write_started.elapsed())
        })?;
        progress.inc(1);
    }
    // Playing may withdraw a warning that it gave, so those wait for the end.
    let from_playing = player.warnings().iter().skip(scene.warnings().len());
    from_playing.for_each(|warning| progress.suspend(|| warn(warning)));
    progress.set_message("writing");
    let (played, mut outputs) = (Instant::now(), Vec::new());
    for ExportJob { mut output, exporter, .. } in jobs {
        output.write(|sink| exporter.finish(sink))?;
        output.flush()?;
        outputs.push(output);
    }
    for (path, &format) in args.outputs.iter().zip(&formats) {
        if args.skeletons && format == ExportFormat::Usda {
            outputs.extend(textures::write(path, &shot, &inputs)?);
        }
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
    OutputFile::commit_all(outputs.into_iter().chain(report_file))?;
    progress.finish_and_clear();

    report.lines().iter().for_each(|line| print_status(line));
    print_clips(&shot);
    print_status(&format!("state hash: {hash}"));
    let paths = args.outputs.iter().chain(&args.report);
    let names: Vec<String> = paths.map(|path| path.display().to_string()).collect();
    let (agents, frames) =
        (pluralise(report.agents() as u64, "agent"), pluralise(shot.frames, "frame"));
    print_status(&format!("wrote {}: {agents}, {frames}, in {total:.2} s", names.join(", ")));
    Ok(())
}

/// Adds a frame to the report, on another thread if one is free while `write` runs.
fn record_while<T>(report: &mut Report, frame: &Frame, write: impl FnOnce() -> T) -> T {
    if frame.agents.len() < MIN_AGENTS_TO_RECORD_IN_PARALLEL || rayon::current_num_threads() == 1 {
        report.record(frame);
        return write();
    }
    rayon::in_place_scope(|scope| {
        scope.spawn(|_| report.record(frame));
        write()
    })
}

/// Opens all outputs, so that any fault shows before the simulation starts.
fn start_exports<'a>(
    args: &'a RunArgs,
    formats: &[ExportFormat],
    scene: &Scene,
    shot: &ShotInfo,
    inputs: &[PathBuf],
) -> Result<Vec<ExportJob<'a>>, CliError> {
    let (mut options, mut outputs) = (args.options(shot)?, Vec::new());
    for (path, &format) in args.outputs.iter().zip(formats) {
        let output = OutputFile::create(path, inputs)?;
        outputs.push(if format == ExportFormat::Video { output.through_ffmpeg()? } else { output });
        if format == ExportFormat::Glb && args.conflicts_with_gltf_axes() {
            let cause = "glTF is always in metres with y up, whatever --units and --up say";
            warn(&Fault::new(
                &path.display().to_string(),
                cause,
                "programs convert it as they import it",
            ));
        }
    }
    if args.skeletons && !formats.contains(&ExportFormat::Usda) {
        warn(&Fault::new(
            "--skeletons",
            "this changes only USD",
            "add an output that ends in .usda",
        ));
    }
    if formats.contains(&ExportFormat::Video) && options.camera.is_none() {
        // A top-down video needs the agents' bounds first. Simulating twice finds them without
        // caching frames.
        let mut player =
            Player::new(scene, args.lanes(), Overlays::default()).with_animation(false);
        let progress = progress_bar("framing", shot.frames);
        while let Some(frame) = player.next_frame()? {
            options.agent_bounds = options.agent_bounds.union(frame.bounds());
            progress.inc(1);
        }
    }
    let jobs = args.outputs.iter().zip(formats).zip(outputs).map(|((path, format), output)| {
        let scene_folder = output.relative_folder_of(&args.scene);
        let job_options = ExportOptions {
            scene_folder,
            texture_folder: textures::folder_name(path),
            spool_factory: Some(output.spool_factory()),
            ..options.clone()
        };
        ExportJob { path, exporter: format.exporter(shot, &job_options), output, has_warned: false }
    });
    Ok(jobs.collect())
}

impl ExportJob<'_> {
    fn write_frame(&mut self, frame: &Frame, progress: &ProgressBar) -> Result<(), CliError> {
        self.output.write(|sink| self.exporter.frame(frame, sink))?;
        if let Some((cause, remedy)) = self.exporter.warning().filter(|_| !self.has_warned) {
            progress.suspend(|| warn(&Fault::new(&self.path.display().to_string(), cause, remedy)));
            self.has_warned = true;
        }
        Ok(())
    }
}

//! Turns pictures into a video, through ffmpeg.

use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command, Stdio};
use std::thread::JoinHandle;

use crate::cleanup;

/// The environment variable that names the program, if it is not `ffmpeg` on the PATH.
const PROGRAM_ENV_VAR: &str = "MUSTER_FFMPEG";
pub const INSTALL_HINT: &str = "install it (`apt install ffmpeg`, `brew install ffmpeg` or \
    `winget install ffmpeg`), name it in MUSTER_FFMPEG, or write a .gif instead";
const INPUT_FLAGS: &str = "-v error -xerror -f yuv4mpegpipe -i -";
/// ffmpeg picks the codec, H.264 if available. `-qp` sets H.264's quality, and `-q` that of other
/// codecs.
const OUTPUT_FLAGS: &str = "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv \
    -preset ultrafast -qp 25 -q:v 2 -movflags +faststart -f mp4 -y";
const FULL_DISK_WORDS: [&str; 4] = ["No space left", "quota exceeded", "File too large", "SIGXFSZ"];

/// A running ffmpeg, which takes YUV4MPEG2.
pub struct Ffmpeg {
    process_id: u32,
    video: PathBuf,
    input: Option<BufWriter<ChildStdin>>,
    /// Returns ffmpeg's standard error once ffmpeg has exited.
    stderr_reader: Option<JoinHandle<Vec<u8>>>,
}

impl Ffmpeg {
    pub fn start(video: &Path) -> io::Result<Self> {
        let mut command =
            Command::new(std::env::var_os(PROGRAM_ENV_VAR).unwrap_or("ffmpeg".into()));
        command.args(INPUT_FLAGS.split(' '));
        command.args(OUTPUT_FLAGS.split(' ')).arg(std::path::absolute(video)?);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        // In its own process group ffmpeg misses Ctrl-C, and is killed by this program's handler
        // instead.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut cleanup = cleanup::lock();
        let child = cleanup.children.push_mut(command.spawn()?);
        let input = child.stdin.take().map(|input| BufWriter::with_capacity(1 << 18, input));
        let (mut errors, mut messages) = (child.stderr.take(), Vec::new());
        let stderr_reader = Some(std::thread::Builder::new().spawn(move || {
            errors.as_mut().map(|errors| errors.read_to_end(&mut messages));
            messages
        })?);
        Ok(Self { process_id: child.id(), video: video.into(), input, stderr_reader })
    }

    pub fn write(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        match self.input.as_mut().map_or(Ok(()), |input| write(input)) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {
                self.wait().and(Err(io::Error::other("ffmpeg ended before the last frame")))
            }
            result => result,
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.write(|input| input.flush()).and_then(|()| self.wait())?;
        match self.video.metadata()?.len() {
            0 => Err(io::Error::other("ffmpeg ended without an error, but wrote nothing")),
            _ => Ok(()),
        }
    }

    fn wait(&mut self) -> io::Result<()> {
        self.input = None;
        let messages =
            self.stderr_reader.take().and_then(|reader| reader.join().ok()).unwrap_or_default();
        let mut cleanup = cleanup::lock();
        let child = cleanup.children.iter_mut().find(|child| child.id() == self.process_id);
        let status = child.ok_or(ErrorKind::NotFound)?.wait()?;
        // Some versions of ffmpeg report a full disk at the very end, and still exit with success.
        let cause = match String::from_utf8_lossy(&messages).lines().next() {
            None if status.success() => return Ok(()),
            None => format!("ffmpeg ended with {status}"),
            Some(line) => format!("ffmpeg says: {line}"),
        };
        let is_disk_full = FULL_DISK_WORDS.iter().any(|words| cause.contains(words));
        Err(io::Error::new(
            if is_disk_full { ErrorKind::StorageFull } else { ErrorKind::Other },
            cause,
        ))
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        cleanup::lock().kill_child(self.process_id);
    }
}

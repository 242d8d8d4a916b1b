//! Turns pictures into a video, through ffmpeg.

use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::Path;
use std::process::{ChildStdin, Command, Stdio};
use std::thread::JoinHandle;

use crate::leftovers;

/// Names the program, if it is not `ffmpeg` on the path.
const VARIABLE: &str = "MUSTER_FFMPEG";
pub const HOW_TO_GET_IT: &str = "install it (`apt install ffmpeg`, `brew install ffmpeg` or \
    `winget install ffmpeg`), name it in MUSTER_FFMPEG, or write a .gif instead";
const DECODING: &str = "-v error -xerror -f yuv4mpegpipe -i -";
/// ffmpeg picks the codec: H.264 if it has that. `-crf` is the quality for it, `-q` for the others.
const ENCODING: &str = "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv \
    -preset veryfast -crf 18 -q:v 2 -movflags +faststart -f mp4 -y";

/// A running ffmpeg, which takes YUV4MPEG2.
pub struct Ffmpeg {
    id: u32,
    input: Option<BufWriter<ChildStdin>>,
    /// Gives all that it has said, once it has ended.
    complaints: Option<JoinHandle<Vec<u8>>>,
}

impl Ffmpeg {
    pub fn start(video: &Path) -> io::Result<Self> {
        let mut command = Command::new(std::env::var_os(VARIABLE).unwrap_or("ffmpeg".into()));
        command.args(DECODING.split(' '));
        command.args(ENCODING.split(' ')).arg(std::path::absolute(video)?);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        // Ctrl-C is to reach only this program, which then ends ffmpeg.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut leftovers = leftovers::lock();
        let child = leftovers.children.push_mut(command.spawn()?);
        let input = child.stdin.take().map(|input| BufWriter::with_capacity(1 << 18, input));
        let (mut errors, mut said) = (child.stderr.take(), Vec::new());
        let complaints = Some(std::thread::Builder::new().spawn(move || {
            errors.as_mut().map(|errors| errors.read_to_end(&mut said));
            said
        })?);
        Ok(Self { id: child.id(), input, complaints })
    }

    pub fn write(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        match self.input.as_mut().map_or(Ok(()), |input| write(input)) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => self.wait().and(Err(error)),
            outcome => outcome,
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.write(|input| input.flush()).and_then(|()| self.wait())
    }

    fn wait(&mut self) -> io::Result<()> {
        self.input = None;
        let said = self.complaints.take().and_then(|reader| reader.join().ok()).unwrap_or_default();
        let mut leftovers = leftovers::lock();
        let child = leftovers.children.iter_mut().find(|child| child.id() == self.id);
        let status = child.ok_or(ErrorKind::NotFound)?.wait()?;
        // Some versions complain of a full disk at the very end, and still report success.
        match String::from_utf8_lossy(&said).lines().next() {
            None if status.success() => Ok(()),
            None => Err(io::Error::other(format!("ffmpeg ended with {status}"))),
            Some(line) => Err(io::Error::other(format!("ffmpeg says: {line}"))),
        }
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        leftovers::lock().end(self.id);
    }
}

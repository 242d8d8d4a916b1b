//! Writes a shot a frame at a time, so that the caller can show progress and give up.

use muster_export::{ExportFormat, ExportOptions, Exporter};
use muster_host::{Error, Session};

use crate::scene_info::player;

pub struct Export(Option<Box<dyn Exporter>>);

impl Export {
    pub fn new(session: &Session, extension: &str) -> Result<Self, Error> {
        let found = ExportFormat::ALL.iter().find(|(_, known)| *known == extension);
        let (format, _) = found.ok_or_else(|| {
            let known: Vec<_> = ExportFormat::ALL.iter().map(|(_, known)| *known).collect();
            let remedy = format!("use one of {}", known.join(", "));
            Error::new(format!("there is no format `{extension}`"), remedy)
        })?;
        Ok(Self(Some(
            format.exporter(&player(session)?.scene().shot_info(), &ExportOptions::default()),
        )))
    }

    /// Why the frames so far do not suit the format.
    pub fn warning(&self) -> Option<Error> {
        self.0.as_ref()?.warning().map(|(cause, remedy)| Error::new(cause, remedy))
    }

    /// The bytes of the next frame, then those of the file's end, and then none.
    pub fn next_bytes(&mut self, session: &mut Session) -> Result<Option<Vec<u8>>, Error> {
        let (Some(mut exporter), mut bytes) = (self.0.take(), Vec::new()) else { return Ok(None) };
        let written = if session.next_frame()? {
            let written = exporter.frame(player(session)?.frame(), &mut bytes);
            self.0 = Some(exporter);
            written
        } else {
            exporter.finish(&mut bytes)
        };
        let refusal = |error: std::io::Error| Error::new(error.to_string(), "try another format");
        written.map(|()| Some(bytes)).map_err(refusal)
    }
}

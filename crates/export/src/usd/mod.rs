//! USD as text: the set, the cameras, and all agents as one point instancer.

mod cameras;
mod column;
mod crowd;
mod materials;
mod prototypes;
mod scenery;
mod text;

use std::io::{self, Write};

use muster_shot::{Frame, ShotInfo};

use self::cameras::Cameras;
use self::crowd::Crowd;
use crate::action::Action;
use crate::{ExportOptions, Exporter};

const INDENT: &str = "            ";

pub(crate) struct Stage {
    set: ShotInfo,
    options: ExportOptions,
    action: Action,
    crowd: Crowd,
    cameras: Cameras,
}

impl Stage {
    pub fn new(set: &ShotInfo, options: &ExportOptions) -> Self {
        let (crowd, cameras) = (Crowd::new(set), Cameras::new(set));
        Self { set: set.clone(), options: options.clone(), action: Action::NONE, crowd, cameras }
    }

    fn write_head(&self, sink: &mut dyn Write) -> io::Result<()> {
        let (ShotInfo { fps, first_frame, .. }, space) = (&self.set, self.options.space);
        let (last_frame, unit, up) =
            (self.set.last_frame(), space.metres_per_unit, if space.is_y_up { "Y" } else { "Z" });
        let [x, y, z] = (space.point(self.action.origin()) + 0.0).to_array();
        let version = env!("CARGO_PKG_VERSION");
        writeln!(
            sink,
            r#"#usda 1.0
(
    doc = "Written by Muster {version}"
    defaultPrim = "Shot"
    upAxis = "{up}"
    metersPerUnit = {unit}
    framesPerSecond = {fps}
    timeCodesPerSecond = {fps}
    startTimeCode = {first_frame}
    endTimeCode = {last_frame}
)

def Xform "Shot"
{{
    double3 xformOp:translate = ({x}, {y}, {z})
    uniform token[] xformOpOrder = ["xformOp:translate"]"#
        )
    }
}

impl Exporter for Stage {
    fn frame(&mut self, frame: &Frame, _: &mut dyn Write) -> io::Result<()> {
        self.action.record(frame);
        self.cameras.record(frame, &self.options)?;
        self.crowd.record(frame, &self.set, &self.options, self.action.origin())
    }

    fn finish(self: Box<Self>, sink: &mut dyn Write) -> io::Result<()> {
        self.write_head(sink)?;
        let Self { set, options, action, crowd, cameras } = *self;
        materials::write(&set, crowd.prototypes.groups(), sink)?;
        scenery::write(&set, action, options.space, sink)?;
        cameras.write(&set, options.space, action.origin(), sink)?;
        crowd.prototypes.write_poses(&set, options.space, sink)?;
        crowd.write(&set, &options, sink)?;
        writeln!(sink, "}}")
    }
}

//! USD as text: the scenery, the cameras, and all agents as one point instancer or as skeletons.

mod attribute;
mod cameras;
mod instancer;
mod materials;
mod prototypes;
mod scenery;
mod skeletons;
mod text;

use std::io::{self, Write};

use muster_shot::{Frame, ShotInfo};

use self::cameras::CameraTracks;
use self::instancer::PointInstancer;
use self::skeletons::SkeletonCrowd;
pub use self::skeletons::usd_textures;
use crate::bounds::ShotBounds;
use crate::{ExportOptions, Exporter};

const INDENT: &str = "            ";

pub(crate) struct UsdExporter {
    shot: ShotInfo,
    options: ExportOptions,
    extent: ShotBounds,
    crowd: Crowd,
    cameras: CameraTracks,
}

enum Crowd {
    Instancer(Box<PointInstancer>),
    Skeletons(SkeletonCrowd),
}

impl UsdExporter {
    pub fn new(shot: &ShotInfo, options: &ExportOptions) -> Self {
        let crowd = match options.skeletons {
            true => Crowd::Skeletons(SkeletonCrowd::default()),
            false => Crowd::Instancer(Box::new(PointInstancer::new(shot))),
        };
        Self {
            shot: shot.clone(),
            options: options.clone(),
            extent: ShotBounds::EMPTY,
            crowd,
            cameras: CameraTracks::new(shot),
        }
    }

    fn write_header(&self, sink: &mut dyn Write) -> io::Result<()> {
        let (ShotInfo { fps, first_frame, .. }, space) = (&self.shot, self.options.space);
        let (last_frame, unit, up) =
            (self.shot.last_frame(), space.metres_per_unit, if space.is_y_up { "Y" } else { "Z" });
        let [x, y, z] = (space.point(self.extent.origin()) + 0.0).to_array();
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

impl Exporter for UsdExporter {
    fn frame(&mut self, frame: &Frame, _: &mut dyn Write) -> io::Result<()> {
        self.extent.record(frame);
        self.cameras.record(frame, &self.options)?;
        let (shot, origin) = (&self.shot, self.extent.origin());
        match &mut self.crowd {
            Crowd::Instancer(instancer) => instancer.record(frame, shot, &self.options, origin)?,
            Crowd::Skeletons(skeletons) => skeletons.record(frame, shot, origin),
        }
        Ok(())
    }

    fn finish(self: Box<Self>, sink: &mut dyn Write) -> io::Result<()> {
        self.write_header(sink)?;
        let Self { shot, options, extent, crowd, cameras } = *self;
        match &crowd {
            Crowd::Instancer(it) => materials::write(&shot, it.prototypes.materials(), sink)?,
            Crowd::Skeletons(it) => materials::write(&shot, it.materials(&shot), sink)?,
        }
        scenery::write(&shot, extent, options.space, sink)?;
        cameras.write(&shot, options.space, extent.origin(), sink)?;
        match crowd {
            Crowd::Instancer(instancer) => {
                instancer.prototypes.write_poses(&shot, options.space, sink)?;
                instancer.write(&shot, &options, sink)?;
            }
            Crowd::Skeletons(skeletons) => skeletons.write(&shot, &options, sink)?,
        }
        writeln!(sink, "}}")
    }

    fn warning(&self) -> Option<(String, &'static str)> {
        if let Crowd::Skeletons(skeletons) = &self.crowd { skeletons.warning() } else { None }
    }
}

//! The scene's cameras, and their animation.

use std::io::{self, Write};

use glam::DVec3;
use muster_shot::{Camera, Frame, ShotInfo};

use super::INDENT;
use super::attribute::SampledAttribute;
use super::text::{PrimNames, ValueFormat, quoted, wxyz};
use crate::{CoordinateSystem, ExportOptions};

/// Each camera's position and rotation. Positions are relative to the world's origin, not to the
/// shot's local origin.
pub(super) struct CameraTracks(Vec<[SampledAttribute; 2]>);

impl CameraTracks {
    pub fn new(shot: &ShotInfo) -> Self {
        let single_value = |width, decimals| ValueFormat { width, decimals, is_array: false };
        let attributes = |_| {
            let position = SampledAttribute::new("double3 xformOp:translate", single_value(3, 4));
            [position, SampledAttribute::new("quatf xformOp:orient", single_value(4, 7))]
        };
        Self(shot.cameras.iter().map(attributes).collect())
    }

    pub fn record(&mut self, frame: &Frame, options: &ExportOptions) -> io::Result<()> {
        for ([position, rotation], pose) in self.0.iter_mut().zip(&frame.cameras) {
            position.set(0, options.space.point(pose.eye).into());
            rotation.set_rotation(0, wxyz(options.space.rotation() * pose.rotation()));
            position.sample(frame.index, options.spool_factory.as_ref())?;
            rotation.sample(frame.index, options.spool_factory.as_ref())?;
        }
        Ok(())
    }

    pub fn write(
        self,
        shot: &ShotInfo,
        space: CoordinateSystem,
        origin: DVec3,
        sink: &mut dyn Write,
    ) -> io::Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let ([x, y, z], mut names) =
            ((space.point(-origin) + 0.0).to_array(), PrimNames::default());
        writeln!(sink, "    def Xform \"Cameras\"\n    {{")?;
        writeln!(sink, "        double3 xformOp:translate = ({x}, {y}, {z})")?;
        writeln!(sink, "        uniform token[] xformOpOrder = [\"xformOp:translate\"]")?;
        for (camera, attributes) in shot.cameras.iter().zip(self.0) {
            let (name, label) = (names.unique(&camera.name), quoted(&camera.name));
            writeln!(sink, "        def Camera \"{name}\" (displayName = {label})\n        {{")?;
            write_optics(camera, space.metres_per_unit, sink)?;
            let op_order = r#"["xformOp:translate", "xformOp:orient"]"#;
            writeln!(sink, "{INDENT}uniform token[] xformOpOrder = {op_order}")?;
            attributes.into_iter().try_for_each(|attribute| attribute.write(INDENT, sink))?;
            writeln!(sink, "        }}")?;
        }
        writeln!(sink, "    }}")
    }
}

fn write_optics(camera: &Camera, unit: f64, sink: &mut dyn Write) -> io::Result<()> {
    let lengths = [
        ("focalLength", camera.lens),
        ("horizontalAperture", Camera::FILM_WIDTH_MM),
        ("verticalAperture", Camera::FILM_WIDTH_MM / camera.aspect),
    ];
    for (attribute, millimetres) in lengths {
        // USD measures a lens and a film in tenths of the stage's unit.
        writeln!(sink, "{INDENT}float {attribute} = {}", (millimetres / 100.0 / unit) as f32)?;
    }
    let [near, far] = Camera::CLIP_RANGE_METRES.map(|metres| (metres / unit) as f32);
    writeln!(sink, "{INDENT}float2 clippingRange = ({near}, {far})")
}

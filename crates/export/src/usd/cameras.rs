//! The scene's cameras, and their moves.

use std::io::{self, Write};

use glam::DVec3;
use muster_shot::{Camera, Frame, ShotInfo};

use super::INDENT;
use super::column::Column;
use super::text::{Form, Names, quoted, w_first};
use crate::{ExportOptions, Space};

/// Each one's place and rotation. The place is from the world's origin, not the shot's.
pub(super) struct Cameras(Vec<[Column; 2]>);

impl Cameras {
    pub fn new(set: &ShotInfo) -> Self {
        let one = |width, decimals| Form { width, decimals, is_array: false };
        let columns = |_| {
            let place = Column::new("double3 xformOp:translate", one(3, 4));
            [place, Column::new("quatf xformOp:orient", one(4, 7))]
        };
        Self(set.cameras.iter().map(columns).collect())
    }

    pub fn record(&mut self, frame: &Frame, options: &ExportOptions) -> io::Result<()> {
        for ([place, rotation], view) in self.0.iter_mut().zip(&frame.cameras) {
            place.set(0, options.space.point(view.eye).into());
            rotation.set_rotation(0, w_first(options.space.turn() * view.rotation()));
            place.sample(frame.index, options.scratch.as_ref())?;
            rotation.sample(frame.index, options.scratch.as_ref())?;
        }
        Ok(())
    }

    pub fn write(
        self,
        set: &ShotInfo,
        space: Space,
        origin: DVec3,
        sink: &mut dyn Write,
    ) -> io::Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let ([x, y, z], mut names) = ((space.point(-origin) + 0.0).to_array(), Names::default());
        writeln!(sink, "    def Xform \"Cameras\"\n    {{")?;
        writeln!(sink, "        double3 xformOp:translate = ({x}, {y}, {z})")?;
        writeln!(sink, "        uniform token[] xformOpOrder = [\"xformOp:translate\"]")?;
        for (camera, columns) in set.cameras.iter().zip(self.0) {
            let (name, label) = (names.of(&camera.name), quoted(&camera.name));
            writeln!(sink, "        def Camera \"{name}\" (displayName = {label})\n        {{")?;
            write_optics(camera, space.metres_per_unit, sink)?;
            let moves = r#"["xformOp:translate", "xformOp:orient"]"#;
            writeln!(sink, "{INDENT}uniform token[] xformOpOrder = {moves}")?;
            columns.into_iter().try_for_each(|column| column.write(INDENT, sink))?;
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

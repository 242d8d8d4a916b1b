//! USD as text: the set, the cameras, and all agents as one point instancer.

mod column;
mod crowd;
mod prototypes;
mod scenery;
mod text;

use std::collections::BTreeSet;
use std::io::{self, Write};

use glam::DVec3;
use muster_geom::Bounds;
use muster_shot::{Camera, Frame, Set};

use self::column::Column;
use self::crowd::Crowd;
use self::text::{Form, Names, quoted, w_first};
use crate::solids::{self, linear};
use crate::{Exporter, Options};

const INDENT: &str = "            ";

pub(crate) struct Stage {
    set: Set,
    options: Options,
    origin: Option<DVec3>,
    action: Bounds,
    crowd: Crowd,
    /// Each camera's place and rotation. The place is from the world's origin, not the shot's.
    cameras: Vec<[Column; 2]>,
}

/// One of the stage's materials.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Paint {
    Ground,
    Obstacle,
    Trim,
    Group(u32),
}

impl Paint {
    fn name_and_colour(self, set: &Set) -> (String, String) {
        let (name, colour) = match self {
            Self::Ground => ("ground".into(), solids::GROUND),
            Self::Obstacle => ("obstacle".into(), solids::OBSTACLE),
            Self::Trim => ("trim".into(), solids::TRIM),
            Self::Group(group) => (
                Names::default().of(&format!("group{group} {}", set.name_of(group))),
                set.colour_of(group),
            ),
        };
        let [red, green, blue] = linear(colour);
        (name, format!("({red:.4}, {green:.4}, {blue:.4})"))
    }
}

/// Gives a mesh its material, and its colour for viewers that show none.
fn paint(indent: &str, paint: Paint, set: &Set, sink: &mut dyn Write) -> io::Result<()> {
    let (name, colour) = paint.name_and_colour(set);
    writeln!(sink, "{indent}rel material:binding = </Shot/Materials/{name}>")?;
    writeln!(sink, "{indent}color3f[] primvars:displayColor = [{colour}]")
}

impl Stage {
    pub fn new(set: &Set, options: &Options) -> Self {
        let one = |width, decimals| Form { width, decimals, is_array: false };
        let camera = |_| {
            [
                Column::new("double3 xformOp:translate", one(3, 4)),
                Column::new("quatf xformOp:orient", one(4, 7)),
            ]
        };
        let (crowd, cameras) = (Crowd::new(set), set.cameras.iter().map(camera).collect());
        Self {
            set: set.clone(),
            options: options.clone(),
            origin: None,
            action: Bounds::EMPTY,
            crowd,
            cameras,
        }
    }

    fn write_head(&self, sink: &mut dyn Write) -> io::Result<()> {
        let (Set { fps, first_frame, .. }, space) = (&self.set, self.options.space);
        let (last_frame, unit, up) =
            (self.set.last_frame(), space.metres_per_unit, if space.is_y_up { "Y" } else { "Z" });
        let [x, y, z] = (space.point(self.origin.unwrap_or_default()) + 0.0).to_array();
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

    fn write_materials(&self, sink: &mut dyn Write) -> io::Result<()> {
        let groups: BTreeSet<Paint> = self.crowd.prototypes.groups().map(Paint::Group).collect();
        writeln!(sink, "    def Scope \"Materials\"\n    {{")?;
        for paint in [Paint::Ground, Paint::Obstacle, Paint::Trim].into_iter().chain(groups) {
            let (name, colour) = paint.name_and_colour(&self.set);
            writeln!(
                sink,
                r#"        def Material "{name}"
        {{
            token outputs:surface.connect = </Shot/Materials/{name}/surface.outputs:surface>
            def Shader "surface"
            {{
                uniform token info:id = "UsdPreviewSurface"
                color3f inputs:diffuseColor = {colour}
                float inputs:roughness = 0.85
                token outputs:surface
            }}
        }}"#
            )?;
        }
        writeln!(sink, "    }}")
    }

    fn write_cameras(&mut self, sink: &mut dyn Write) -> io::Result<()> {
        let (unit, mut names) = (self.options.space.metres_per_unit, Names::default());
        let [x, y, z] =
            (self.options.space.point(-self.origin.unwrap_or_default()) + 0.0).to_array();
        writeln!(
            sink,
            "    def Xform \"Cameras\"\n    {{\n        double3 xformOp:translate = ({x}, {y}, {z})"
        )?;
        writeln!(sink, "        uniform token[] xformOpOrder = [\"xformOp:translate\"]")?;
        for (Camera { name, lens, aspect }, columns) in
            self.set.cameras.iter().zip(self.cameras.drain(..))
        {
            writeln!(
                sink,
                "        def Camera \"{}\" (displayName = {})\n        {{",
                names.of(name),
                quoted(name)
            )?;
            // USD measures a lens and a film in tenths of the stage's unit.
            let optics = [
                ("focalLength", *lens),
                ("horizontalAperture", Camera::FILM_WIDTH),
                ("verticalAperture", Camera::FILM_WIDTH / aspect),
            ];
            for (attribute, millimetres) in optics {
                writeln!(
                    sink,
                    "{INDENT}float {attribute} = {}",
                    (millimetres / 100.0 / unit) as f32
                )?;
            }
            let [near, far] = Camera::RANGE.map(|metres| (metres / unit) as f32);
            writeln!(sink, "{INDENT}float2 clippingRange = ({near}, {far})")?;
            writeln!(
                sink,
                "{INDENT}uniform token[] xformOpOrder = [\"xformOp:translate\", \"xformOp:orient\"]"
            )?;
            columns.into_iter().try_for_each(|column| column.write(INDENT, sink))?;
            writeln!(sink, "        }}")?;
        }
        writeln!(sink, "    }}")
    }
}

impl Exporter for Stage {
    fn frame(&mut self, frame: &Frame, _: &mut dyn Write) -> io::Result<()> {
        self.origin = self.origin.or_else(|| solids::origin(frame));
        self.action = self.action.union(frame.bounds());
        for (columns, view) in self.cameras.iter_mut().zip(&frame.views) {
            columns[0].set(0, self.options.space.point(view.eye).into());
            columns[1].set_rotation(0, w_first(self.options.space.turn() * view.rotation()));
            columns
                .iter_mut()
                .try_for_each(|column| column.sample(frame.index, self.options.scratch.as_ref()))?;
        }
        self.crowd.record(frame, &self.set, &self.options, self.origin.unwrap_or_default())
    }

    fn finish(mut self: Box<Self>, sink: &mut dyn Write) -> io::Result<()> {
        self.write_head(sink)?;
        self.write_materials(sink)?;
        scenery::write(
            &self.set,
            self.action,
            self.options.space,
            self.origin.unwrap_or_default(),
            sink,
        )?;
        if !self.cameras.is_empty() {
            self.write_cameras(sink)?;
        }
        self.crowd.prototypes.write_poses(&self.set, self.options.space, sink)?;
        self.crowd.write(&self.set, &self.options, sink)?;
        writeln!(sink, "}}")
    }
}

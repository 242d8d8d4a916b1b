//! FBX as text, as Maya writes it. `bindings/blender/tests` has binary files from a real exporter.

use muster_scene::{LevelOptions, Survey};

use super::assert_says;
use crate::recording::Files;

/// In centimetres with z up: a slab of 6 by 4 m at a height of 1 m, skinned to a bone that rises.
pub const SLAB: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: {
  P: "UpAxis", "int", "Integer", "",2
  P: "FrontAxis", "int", "Integer", "",1
  P: "FrontAxisSign", "int", "Integer", "",-1
  P: "CoordAxis", "int", "Integer", "",0
  P: "UnitScaleFactor", "double", "Number", "",1
} }
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *15 { a: 0,0,0, 600,0,0, 600,400,0, 0,400,0, 0,400,180 }
    PolygonVertexIndex: *7 { a: 0,1,2,-4, 2,3,-5 }
  }
  Model: 2, "Model::slab", "Mesh" { Properties70: {
    P: "Lcl Translation", "Lcl Translation", "", "A",0,0,100
  } }
  Model: 3, "Model::rig:root", "LimbNode" { Properties70: {
    P: "Lcl Translation", "Lcl Translation", "", "A",0,0,100
  } }
  Deformer: 4, "Deformer::", "Skin" { }
  Deformer: 5, "SubDeformer::", "Cluster" {
    Indexes: *4 { a: 0,1,2,3 }
    Weights: *4 { a: 1,1,1,1 }
    Transform: *16 { a: 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1 }
    TransformLink: *16 { a: 1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,100,1 }
  }
  Material: 6, "Material::paint", "" { }
  Texture: 7, "Texture::", "" { RelativeFilename: "C:\art\paint.png" }
  AnimationStack: 10, "AnimStack::Take 001", "" { }
  AnimationStack: 11, "AnimStack::mixamo.com", "" { }
  AnimationLayer: 12, "AnimLayer::", "" { }
  AnimationCurveNode: 13, "AnimCurveNode::T", "" { }
  AnimationCurve: 14, "AnimCurve::", "" {
    KeyTime: *2 { a: 0,92372316000 }
    KeyValueFloat: *2 { a: 100,150 }
    KeyAttrFlags: *1 { a: 4 }
    KeyAttrDataFloat: *4 { a: 0,0,0,0 }
    KeyAttrRefCount: *1 { a: 2 }
  }
}
Connections: {
  C: "OO",2,0
  C: "OO",3,0
  C: "OO",1,2
  C: "OO",4,1
  C: "OO",5,4
  C: "OO",3,5
  C: "OO",6,2
  C: "OP",7,6, "DiffuseColor"
  C: "OO",12,11
  C: "OO",13,12
  C: "OP",13,3, "Lcl Translation"
  C: "OP",14,13, "d|Z"
}
"#;

#[test]
fn a_level_is_turned_and_scaled_as_its_file_tells() {
    let windows = format!("\u{feff}{}", SLAB.replace('\n', "\r\n"));
    for text in [SLAB, &windows] {
        let files = Files(&[("a.FBX", text.as_bytes())]);
        let level =
            Survey::read("a.FBX", &files, &LevelOptions::default()).unwrap().shot_info.level;
        let corners = level.unwrap().triangles().flatten().collect::<Vec<_>>();
        let far = [0, 1, 2].map(|axis| corners.iter().map(|it| it[axis]).fold(0.0, f64::max));
        assert!(far.iter().zip([6.0, 4.0, 2.8]).all(|(a, b)| (a - b).abs() < 1e-4), "{far:?}");
    }
}

#[test]
fn a_clip_is_named_after_its_file_and_a_texture_is_found_beside_it() {
    let text = "duration = 0\n[[group]]\nname = 'a'\nkind = 'crowd'\npositions = [[0, 0]]
        model = { file = 'art/a.fbx', clips = ['art/Happy Idle.fbx'], size = 0.2 }";
    let (clips, png) =
        (SLAB.replace("rig:", "rig2:"), super::samples::picture(image::ImageFormat::Png));
    let files = [
        ("scene.toml", text.as_bytes()),
        ("art/a.fbx", SLAB.as_bytes()),
        ("art/Happy Idle.fbx", clips.as_bytes()),
        ("art/paint.png", &png),
    ];
    let scene = Files(&files).scene(None).unwrap();
    let model = scene.shot_info().models.pop().unwrap();
    let (clip, character) = (&model.locomotion.clips[0], model.character.as_ref().unwrap());
    assert_eq!((&*clip.name, clip.duration), ("Happy Idle", 2.0));
    assert_eq!((&character.textures[0].image, scene.warnings()), (&png, &[][..]));
    let warnings = Files(&files[..3]).scene(None).unwrap().warnings().to_vec();
    assert!(warnings[0].cause().contains("`paint.png` is neither in the file nor beside it"));
}

#[test]
fn a_damaged_file_is_refused() {
    for bytes in [&SLAB.as_bytes()[..400], b"Kaydara FBX Binary  \0\x1A\0\xE8\x1C\0\0", b"duration"]
    {
        let survey = Survey::read("a.fbx", &Files(&[("a.fbx", bytes)]), &LevelOptions::default());
        assert_says(survey, "`a.fbx` cannot be read: it is ");
    }
}

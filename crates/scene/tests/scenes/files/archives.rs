//! A scene in a `.zip`.

use std::io::{Cursor, Write};

use muster_scene::{Fault, Scene};
use zip::write::{SimpleFileOptions, ZipWriter};

use super::assert_says;
use super::samples::{MAP, TABLE};
use crate::recording::Files;

const SCENE: &[u8] = br"duration = 0
ground = { map = 'maps\a.map' }
group = [{ name = 'a', kind = 'crowd', positions = '../a.csv' }]";
const TABLE_ON_MAP: &[u8] = b"x,y\n0.5,0.5\n2.5,1.5\n";

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for &(name, bytes) in files {
        writer.start_file(name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// The studio stores each file under the very name that the scene gives it.
pub const AS_SAVED: [(&str, &[u8]); 3] =
    [("town.toml", SCENE), ("maps\\a.map", MAP.as_bytes()), ("../a.csv", TABLE_ON_MAP)];

pub fn read(archive: &[u8]) -> Result<Scene, Fault> {
    Files(&[("town.ZIP", archive)]).scene(None)
}

#[test]
fn an_archive_is_the_same_scene_as_its_files() {
    let zipped_folder = [
        ("__MACOSX/._town.toml", b"\0\x05".as_slice()),
        ("work/a.csv", TABLE_ON_MAP),
        ("work/town/maps/a.map", MAP.as_bytes()),
        ("work/town/town.toml", SCENE),
    ];
    let expected = Files(&AS_SAVED).scene(None).unwrap().world().state_hash();
    for files in [&AS_SAVED[..], &zipped_folder] {
        assert_eq!(read(&zipped(files)).unwrap().world().state_hash(), expected);
    }
}

#[test]
fn what_an_archive_lacks_is_named() {
    assert_says(read(&zipped(&AS_SAVED[..2])), "town.ZIP/../a.csv cannot be read");
    assert_says(read(&zipped(&[("a.csv", TABLE.as_bytes())])), "holds no scene");
    assert_says(read(&zipped(&[("a.toml", SCENE), ("b.toml", SCENE)])), "several scenes");
    assert_says(read(&zipped(&AS_SAVED)[..90]), "the archive cannot be read");
    let scene = b"duration = 0\ngroup = [{ name = 'a', kind = 'crowd', positions = [[0, 0]], model = 'a.usd' }]";
    let scene = read(&zipped(&[("a.toml", scene), ("a.usd", b"")])).unwrap();
    assert!(scene.warnings()[0].cause().contains("cannot refer to `a.usd`"));
}

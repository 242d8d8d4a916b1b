//! Wavefront OBJ.

use std::cell::Cell;
use std::io::{self, BufRead, Read};

use muster_geom::DVec3;

use super::Contents;
use crate::source::Source;

pub(super) fn read(bytes: &[u8], leave_out: &[String]) -> Result<Contents, String> {
    let text = Source::decode(String::new(), bytes).text;
    let options = tobj::LoadOptions {
        triangulate: true,
        ignore_points: true,
        ignore_lines: true,
        ..Default::default()
    };
    let taken = Cell::new(0);
    let loaded = tobj::load_obj_buf(&mut Counting(text.as_bytes(), &taken), &options, |_| {
        Ok(Default::default())
    });
    let (models, _) = loaded.map_err(|error| {
        let read = text[..text.floor_char_boundary(taken.get())].trim_end();
        let line: String = read.lines().next_back().unwrap_or("").chars().take(60).collect();
        format!("{error}, at or before line {}: `{line}`", read.lines().count())
    })?;
    let mut contents = Contents::default();
    for tobj::Model { mesh, name } in models {
        let corner = |index: u32| {
            mesh.positions
                .as_chunks()
                .0
                .get(index as usize)
                .map_or(DVec3::NAN, |&corner| corner.into())
        };
        let triangles = mesh.indices.as_chunks::<3>().0.iter().map(|indices| indices.map(corner));
        contents.triangles.extend(triangles.filter(|_| !leave_out.contains(&name)));
        contents.names.push(name);
    }
    Ok(contents)
}

/// Counts the bytes that are taken, as the library's errors name no line.
struct Counting<'a>(&'a [u8], &'a Cell<usize>);

impl Read for Counting<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl BufRead for Counting<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        Ok(self.0.get(self.1.get()..).unwrap_or(&[]))
    }

    fn consume(&mut self, count: usize) {
        self.1.set(self.1.get() + count);
    }
}

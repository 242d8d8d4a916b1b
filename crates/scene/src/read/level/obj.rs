//! A level in Wavefront OBJ.

use std::collections::BTreeSet;

use muster_geom::{DVec3, check};

use super::{Contents, faces};
use crate::source::text_of;

pub(super) fn read(bytes: &[u8], leave_out: &BTreeSet<&str>) -> Result<Contents, String> {
    let mut contents = Contents::default();
    let text = tidied(&text_of(bytes), &mut contents)?;
    let options =
        tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    // The library's errors name no line, so what it has left tells how far it came.
    let mut rest = text.as_bytes();
    let loaded = tobj::load_obj_buf(&mut rest, &options, |_| Ok(Default::default()));
    let (models, _) = loaded.map_err(|error| {
        let read = text[..text.floor_char_boundary(text.len() - rest.len())].trim_end();
        let line: String = read.lines().next_back().unwrap_or("").chars().take(60).collect();
        format!("{error}, at or before line {}: `{line}`", read.lines().count())
    })?;
    for tobj::Model { mesh, name } in models {
        let (vertices, mut indices) = (mesh.positions.as_chunks().0, &mesh.indices[..]);
        let corner =
            |&index: &u32| vertices.get(index as usize).map_or(DVec3::NAN, |&it| it.into());
        // The library lists no sizes if all faces are triangles.
        let mut sizes = mesh.face_arities.iter().map(|&size| size as usize);
        while let Some(face) = indices.split_off(..sizes.next().unwrap_or(3))
            && !leave_out.contains(&*name)
        {
            faces::cut(&face.iter().map(corner).collect::<Vec<_>>(), &mut contents.triangles);
        }
        contents.names.push(name);
    }
    Ok(contents)
}

/// The lines of vertices, faces and names as the library takes them, each at its own number, and
/// the others empty. Counts the triangles before any is made.
fn tidied(text: &str, contents: &mut Contents) -> Result<String, String> {
    let (mut tidy, mut statement) = (String::with_capacity(text.len()), String::new());
    for line in text.lines().map(str::trim) {
        if let Some(start) = line.strip_suffix('\\').filter(|_| !line.starts_with('#')) {
            statement.extend([start, " "]);
            tidy.push('\n');
            continue;
        }
        statement += line;
        let (word, rest) = statement.split_once(char::is_whitespace).unwrap_or((&statement, ""));
        let words = rest.split_whitespace().take_while(|word| !word.starts_with('#'));
        match word {
            "v" | "V" => {
                tidy.push('v');
                // Some exporters follow their system's decimal comma.
                words.take(3).for_each(|number| tidy.extend([" ", &number.replace(',', ".")]));
            }
            "f" | "F" => {
                let corners = words.clone().count();
                if corners > check::MAX_POLYGON_CORNERS {
                    return Err(format!(
                        "a face has more than {} corners",
                        check::MAX_POLYGON_CORNERS
                    ));
                }
                contents.expect(corners.saturating_sub(2).max(1))?;
                tidy.push('f');
                words.for_each(|it| tidy.extend([" ", it.split('/').next().unwrap_or(it)]));
            }
            "o" | "O" | "g" | "G" => tidy.extend(["o ", rest]),
            _ => {}
        }
        statement.clear();
        tidy.push('\n');
    }
    Ok(tidy)
}

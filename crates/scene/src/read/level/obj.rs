//! A level in Wavefront OBJ.

use std::collections::BTreeSet;

use muster_geom::{DVec3, check};

use super::{LevelContents, faces};
use crate::source::text_of;

pub(super) fn read(bytes: &[u8], leave_out: &BTreeSet<&str>) -> Result<LevelContents, String> {
    let mut contents = LevelContents::default();
    let text = normalised(&text_of(bytes), &mut contents)?;
    let options =
        tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    // The library's errors name no line, so the line is found from the text that is left unread.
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
            faces::triangulate(
                &face.iter().map(corner).collect::<Vec<_>>(),
                &mut contents.triangles,
            );
        }
        contents.names.push(name);
    }
    Ok(contents)
}

/// Rewrites the lines of vertices, faces and names as the library takes them, and empties the other
/// lines, so that line numbers stay. Counts the triangles before any is made.
fn normalised(text: &str, contents: &mut LevelContents) -> Result<String, String> {
    let (mut output, mut statement) = (String::with_capacity(text.len()), String::new());
    for line in text.lines().map(str::trim) {
        if let Some(start) = line.strip_suffix('\\').filter(|_| !line.starts_with('#')) {
            statement.extend([start, " "]);
            output.push('\n');
            continue;
        }
        statement += line;
        let (word, rest) = statement.split_once(char::is_whitespace).unwrap_or((&statement, ""));
        let words = rest.split_whitespace().take_while(|word| !word.starts_with('#'));
        match word {
            "v" | "V" => {
                output.push('v');
                // Some exporters follow their system's decimal comma.
                words.take(3).for_each(|number| output.extend([" ", &number.replace(',', ".")]));
            }
            "f" | "F" => {
                let corners = words.clone().count();
                if corners > check::MAX_POLYGON_CORNERS {
                    return Err(format!(
                        "a face has more than {} corners",
                        check::MAX_POLYGON_CORNERS
                    ));
                }
                contents.reserve(corners.saturating_sub(2).max(1))?;
                output.push('f');
                words.for_each(|it| output.extend([" ", it.split('/').next().unwrap_or(it)]));
            }
            "o" | "O" | "g" | "G" => output.extend(["o ", rest]),
            _ => {}
        }
        statement.clear();
        output.push('\n');
    }
    Ok(output)
}

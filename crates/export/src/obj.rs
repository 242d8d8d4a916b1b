//! Polygons as a Wavefront OBJ file.

use std::collections::HashMap;
use std::io::{self, Write};

/// Writes one object, with equal vertices merged.
pub fn write_obj(
    name: &str,
    polygons: impl Iterator<Item = Vec<[f64; 3]>>,
    sink: &mut dyn Write,
) -> io::Result<()> {
    writeln!(sink, "o {name}")?;
    let mut indices: HashMap<String, usize> = HashMap::new();
    for polygon in polygons {
        let mut face = String::from("f");
        for [x, y, z] in polygon.into_iter().map(|corner| corner.map(|coordinate| coordinate + 0.0))
        {
            let (line, next) = (format!("v {x:.4} {y:.4} {z:.4}"), indices.len() + 1);
            let index = *indices.entry(line.clone()).or_insert(next);
            if index == next {
                writeln!(sink, "{line}")?;
            }
            face += &format!(" {index}");
        }
        writeln!(sink, "{face}")?;
    }
    Ok(())
}

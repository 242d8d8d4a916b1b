//! Polygons as a Wavefront OBJ file.

use std::collections::HashMap;
use std::io::{self, Write};

/// Writes one object. Polygons share the corners that they have in common.
pub fn write_obj(
    name: &str,
    polygons: impl Iterator<Item = Vec<[f64; 3]>>,
    sink: &mut dyn Write,
) -> io::Result<()> {
    writeln!(sink, "o {name}")?;
    let mut numbers: HashMap<String, usize> = HashMap::new();
    for polygon in polygons {
        let mut face = String::from("f");
        for [x, y, z] in polygon.into_iter().map(|corner| corner.map(|length| length + 0.0)) {
            let (line, next) = (format!("v {x:.4} {y:.4} {z:.4}"), numbers.len() + 1);
            let number = *numbers.entry(line.clone()).or_insert(next);
            if number == next {
                writeln!(sink, "{line}")?;
            }
            face += &format!(" {number}");
        }
        writeln!(sink, "{face}")?;
    }
    Ok(())
}

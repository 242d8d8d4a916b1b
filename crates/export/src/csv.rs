//! A row for each agent and frame.

use std::io::{self, Write};

use muster_shot::{Frame, ShotInfo};

use crate::digits::push_fixed;
use crate::{Exporter, Space};

const HEADER: &str = "frame,time,id,group,x,y,z,vx,vy,vz,heading,pitch,roll,state,phase\n";

pub(crate) struct Table {
    set: ShotInfo,
    space: Space,
    row: Vec<u8>,
}

/// A name as a cell that spreadsheets show as text, and never run as a formula.
fn cell(name: &String) -> String {
    let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    match name.contains([',', ';', '"', '\t', '\n', '\r']) {
        true => format!("\"{guard}{}\"", name.replace('"', "\"\"")),
        false => format!("{guard}{name}"),
    }
}

impl Table {
    pub fn new(set: &ShotInfo, space: Space) -> Self {
        let set = ShotInfo { groups: set.groups.iter().map(cell).collect(), ..set.clone() };
        Self { set, space, row: Vec::new() }
    }
}

impl Exporter for Table {
    fn frame(&mut self, frame: &Frame, sink: &mut dyn Write) -> io::Result<()> {
        if frame.index == self.set.first_frame {
            sink.write_all(HEADER.as_bytes())?;
        }
        let row = &mut self.row;
        row.clear();
        push::<0>(row, frame.index as f64);
        push::<6>(row, frame.time);
        let common = row.len();
        for figure in &frame.agents {
            row.truncate(common);
            push::<0>(row, figure.id as f64);
            row.extend(self.set.group_name(figure.group).as_bytes());
            row.push(b',');
            let lengths =
                [figure.position, figure.velocity].map(|it| self.space.point(it).to_array());
            lengths.as_flattened().iter().for_each(|&length| push::<4>(row, length));
            figure.attitude.iter().for_each(|&angle| push::<2>(row, angle));
            row.extend(figure.gait.name().as_bytes());
            row.push(b',');
            push_fixed(row, figure.phase.min(0.9999), 4);
            row.push(b'\n');
            sink.write_all(row)?;
        }
        Ok(())
    }

    fn finish(self: Box<Self>, _: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}

/// Adds a number and a comma.
fn push<const DECIMALS: u32>(row: &mut Vec<u8>, number: f64) {
    push_fixed(row, number, DECIMALS);
    row.push(b',');
}

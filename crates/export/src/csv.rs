//! A row for each agent and frame.

use std::io::{self, Write};

use muster_shot::{Frame, Set};

use crate::Exporter;

const HEADER: &str = "frame,time,id,group,x,y,z,vx,vy,vz,heading,pitch,roll,state,phase\n";

pub(crate) struct Table {
    /// Quoted where they need to be.
    groups: Vec<String>,
    row: Vec<u8>,
}

impl Table {
    pub fn new(set: &Set) -> Self {
        let quoted = |name: &String| match name.contains([',', '"', '\n', '\r']) {
            true => format!("\"{}\"", name.replace('"', "\"\"")),
            false => name.clone(),
        };
        Self { groups: set.groups.iter().map(quoted).collect(), row: Vec::new() }
    }
}

impl Exporter for Table {
    fn frame(&mut self, frame: &Frame, sink: &mut dyn Write) -> io::Result<()> {
        if frame.index == 0 {
            sink.write_all(HEADER.as_bytes())?;
        }
        let row = &mut self.row;
        row.clear();
        push_fixed::<0>(row, frame.index as f64);
        push_fixed::<6>(row, frame.time);
        let common = row.len();
        for figure in &frame.figures {
            row.truncate(common);
            push_fixed::<0>(row, figure.id as f64);
            row.extend(self.groups[figure.group as usize].as_bytes());
            row.push(b',');
            figure.position.iter().chain(&figure.velocity).for_each(|&n| push_fixed::<4>(row, n));
            figure.attitude.iter().for_each(|&angle| push_fixed::<2>(row, angle));
            row.extend(figure.gait.name().as_bytes());
            row.push(b',');
            push_fixed::<4>(row, figure.phase.min(0.9999));
            row.pop();
            row.push(b'\n');
            sink.write_all(row)?;
        }
        Ok(())
    }

    fn finish(self: Box<Self>, _: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}

/// Adds a number and a comma. The standard formatting would take longer than the simulation.
fn push_fixed<const DECIMALS: u32>(row: &mut Vec<u8>, number: f64) {
    let mut units = (number.abs() * f64::from(10u32.pow(DECIMALS)) + 0.5) as u64;
    if number < 0.0 && units > 0 {
        row.push(b'-');
    }
    let (start, mut digits) = (row.len(), 0);
    while units > 0 || digits <= DECIMALS {
        if digits == DECIMALS && digits > 0 {
            row.push(b'.');
        }
        row.push(b'0' + (units % 10) as u8);
        (units, digits) = (units / 10, digits + 1);
    }
    row[start..].reverse();
    row.push(b',');
}

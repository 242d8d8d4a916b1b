//! CSV, with a row for each agent and frame.

use std::io::{self, Write};

use muster_shot::{Frame, ShotInfo};

use crate::digits::push_fixed;
use crate::{CoordinateSystem, Exporter};

const HEADER: &str =
    "frame,time,id,group,x,y,z,vx,vy,vz,heading,pitch,roll,state,phase,action,action_time\n";

pub(crate) struct CsvExporter {
    shot: ShotInfo,
    space: CoordinateSystem,
    row: Vec<u8>,
}

/// Quotes a name if needed, and keeps spreadsheets from running it as a formula.
fn escape_cell(name: &String) -> String {
    let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    match name.contains([',', ';', '"', '\t', '\n', '\r']) {
        true => format!("\"{guard}{}\"", name.replace('"', "\"\"")),
        false => format!("{guard}{name}"),
    }
}

impl CsvExporter {
    pub fn new(shot: &ShotInfo, space: CoordinateSystem) -> Self {
        let shot =
            ShotInfo { groups: shot.groups.iter().map(escape_cell).collect(), ..shot.clone() };
        Self { shot, space, row: Vec::new() }
    }
}

impl Exporter for CsvExporter {
    fn frame(&mut self, frame: &Frame, sink: &mut dyn Write) -> io::Result<()> {
        if frame.index == self.shot.first_frame {
            sink.write_all(HEADER.as_bytes())?;
        }
        let actions: Vec<String> = frame.action_names.iter().map(escape_cell).collect();
        let row = &mut self.row;
        row.clear();
        push_field::<0>(row, frame.index as f64);
        push_field::<6>(row, frame.time);
        let prefix_length = row.len();
        for agent in &frame.agents {
            row.truncate(prefix_length);
            push_field::<0>(row, agent.id as f64);
            row.extend(self.shot.group_name(agent.group).as_bytes());
            row.push(b',');
            let lengths =
                [agent.position, agent.velocity].map(|vector| self.space.point(vector).to_array());
            lengths.as_flattened().iter().for_each(|&length| push_field::<4>(row, length));
            agent.attitude.iter().for_each(|&angle| push_field::<2>(row, angle));
            row.extend(agent.gait.name().as_bytes());
            row.push(b',');
            push_field::<4>(row, agent.phase.min(0.9999));
            match actions.get(agent.action.number() as usize).filter(|name| !name.is_empty()) {
                Some(name) => {
                    row.extend(name.as_bytes());
                    row.push(b',');
                    push_fixed(row, agent.action_time, 4);
                    row.push(b'\n');
                }
                None => row.extend(b",0\n"),
            }
            sink.write_all(row)?;
        }
        Ok(())
    }

    fn finish(self: Box<Self>, _: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}

/// Appends a number and a comma.
fn push_field<const DECIMALS: u32>(row: &mut Vec<u8>, number: f64) {
    push_fixed(row, number, DECIMALS);
    row.push(b',');
}

//! Parquet, with the CSV's columns.

use std::io::{self, Write};
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType, FloatType, Int64Type};
use parquet::errors::Result;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;

use muster_shot::{Frame, ShotInfo};

use crate::{CoordinateSystem, Exporter};

const SCHEMA: &str = "message shot {
    required int64 frame; required double time; required int64 id; required binary group (STRING);
    required double x; required double y; required double z;
    required float vx; required float vy; required float vz;
    required float heading; required float pitch; required float roll;
    required binary state (STRING); required float phase;
    required binary action (STRING); required float action_time;
}";
/// The columns with few distinct values, which get dictionary encoding.
const DICTIONARY_COLUMNS: [&str; 6] = ["frame", "time", "id", "group", "state", "action"];
/// The size of a row group, which bounds the rows held in memory.
const ROWS_PER_GROUP: usize = 1 << 18;
const ROWS_PER_BATCH: usize = 1 << 12;

pub(crate) struct ParquetExporter {
    shot: ShotInfo,
    space: CoordinateSystem,
    rows: Vec<ParquetRow>,
    action_names: Vec<String>,
    /// The writer's buffer is drained into the sink after each row group.
    writer: Option<SerializedFileWriter<Vec<u8>>>,
}

struct ParquetRow {
    frame: u64,
    time: f64,
    id: u64,
    group: u32,
    position: [f64; 3],
    /// Velocity and attitude.
    motion: [f32; 6],
    gait: muster::Gait,
    phase: f32,
    action: u32,
    action_time: f32,
}

fn open() -> Result<SerializedFileWriter<Vec<u8>>> {
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_offset_index_disabled(true)
        .set_dictionary_enabled(false);
    let properties = DICTIONARY_COLUMNS
        .iter()
        .fold(properties, |all, &name| all.set_column_dictionary_enabled(name.into(), true));
    SerializedFileWriter::new(
        Vec::new(),
        Arc::new(parse_message_type(SCHEMA)?),
        Arc::new(properties.build()),
    )
}

/// Writes the next column.
fn write_column<T: DataType>(
    group: &mut SerializedRowGroupWriter<'_, Vec<u8>>,
    rows: &[ParquetRow],
    mut value: impl FnMut(&ParquetRow) -> T::T,
) -> Result<()> {
    let Some(mut column) = group.next_column()? else { return Ok(()) };
    for batch in rows.chunks(ROWS_PER_BATCH) {
        column.typed::<T>().write_batch(
            &batch.iter().map(&mut value).collect::<Vec<_>>(),
            None,
            None,
        )?;
    }
    column.close()
}

/// Converts strings to byte arrays, and reuses the arrays of the latest few strings.
fn string_interner<'a>() -> impl FnMut(&'a str) -> ByteArray {
    let mut known: Vec<(&str, ByteArray)> = Vec::new();
    move |text| match known.iter().rev().take(8).find(|other| std::ptr::eq(other.0, text)) {
        Some((_, bytes)) => bytes.clone(),
        None => known.push_mut((text, text.into())).1.clone(),
    }
}

impl ParquetExporter {
    pub fn new(shot: &ShotInfo, space: CoordinateSystem) -> Self {
        Self { shot: shot.clone(), space, rows: Vec::new(), action_names: Vec::new(), writer: None }
    }

    /// Writes the buffered rows as a row group, and returns the writer.
    fn flush(&mut self) -> Result<SerializedFileWriter<Vec<u8>>> {
        let (mut writer, rows) = (self.writer.take().map_or_else(open, Ok)?, &self.rows[..]);
        if rows.is_empty() {
            return Ok(writer);
        }
        let (mut group, mut text) = (writer.next_row_group()?, string_interner());
        write_column::<Int64Type>(&mut group, rows, |row| row.frame as i64)?;
        write_column::<DoubleType>(&mut group, rows, |row| row.time)?;
        write_column::<Int64Type>(&mut group, rows, |row| row.id as i64)?;
        write_column::<ByteArrayType>(&mut group, rows, |row| {
            text(self.shot.group_name(row.group))
        })?;
        (0..3).try_for_each(|axis| {
            write_column::<DoubleType>(&mut group, rows, |row| row.position[axis])
        })?;
        (0..6)
            .try_for_each(|k| write_column::<FloatType>(&mut group, rows, |row| row.motion[k]))?;
        write_column::<ByteArrayType>(&mut group, rows, |row| text(row.gait.name()))?;
        write_column::<FloatType>(&mut group, rows, |row| row.phase)?;
        write_column::<ByteArrayType>(&mut group, rows, |row| {
            text(self.action_names.get(row.action as usize).map_or("", String::as_str))
        })?;
        write_column::<FloatType>(&mut group, rows, |row| row.action_time)?;
        group.close()?;
        self.rows.clear();
        Ok(writer)
    }
}

impl Exporter for ParquetExporter {
    fn frame(&mut self, frame: &Frame, sink: &mut dyn Write) -> io::Result<()> {
        self.action_names.clone_from(&frame.action_names);
        for agent in &frame.agents {
            let ([vx, vy, vz], [heading, pitch, roll]) =
                (self.space.point(agent.velocity).to_array(), agent.attitude);
            self.rows.push(ParquetRow {
                frame: frame.index,
                time: frame.time,
                id: agent.id,
                group: agent.group,
                position: self.space.point(agent.position).into(),
                motion: [vx, vy, vz, heading, pitch, roll].map(|number| number as f32),
                gait: agent.gait,
                phase: (agent.phase as f32).min(1.0f32.next_down()),
                action: agent.action.number(),
                action_time: agent.action_time as f32,
            });
            if self.rows.len() == ROWS_PER_GROUP {
                let mut writer = self.flush()?;
                sink.write_all(writer.inner_mut())?;
                writer.inner_mut().clear();
                self.writer = Some(writer);
            }
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>, sink: &mut dyn Write) -> io::Result<()> {
        sink.write_all(&self.flush()?.into_inner()?)
    }
}

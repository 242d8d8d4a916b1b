//! A time-sampled attribute. USD wants an attribute's samples together, so they are spooled until
//! the last frame.

use std::io::{self, BufReader, BufWriter, Cursor, Read, Write};

use super::text::ValueFormat;
use crate::{Spool, SpoolFactory};

pub(super) struct SampledAttribute {
    declaration: &'static str,
    value_format: ValueFormat,
    current: Vec<f32>,
    /// Each element's first value, which also fills the frames before the element appears.
    first: Vec<f32>,
    has_changed: bool,
    sample_count: u64,
    spool: Option<BufWriter<Box<dyn Spool>>>,
}

impl SampledAttribute {
    pub fn new(declaration: &'static str, value_format: ValueFormat) -> Self {
        Self {
            declaration,
            value_format,
            current: Vec::new(),
            first: Vec::new(),
            has_changed: true,
            sample_count: 0,
            spool: None,
        }
    }

    pub fn get(&self, index: usize) -> Option<&[f32]> {
        self.current.get(index * self.value_format.width..(index + 1) * self.value_format.width)
    }

    /// Sets an element, or appends it if `index` is the next.
    pub fn set<const N: usize>(&mut self, index: usize, value: [f64; N]) {
        let value = value.map(|number| number as f32);
        match self.current.as_chunks_mut().0.get_mut(index) {
            Some(current) => self.has_changed |= std::mem::replace(current, value) != value,
            None => [&mut self.current, &mut self.first]
                .into_iter()
                .for_each(|values| values.extend(value)),
        }
    }

    /// Records a time sample. USD does not interpolate integers, so unchanged integers need no
    /// sample.
    pub fn sample(&mut self, frame: u64, spool_factory: Option<&SpoolFactory>) -> io::Result<()> {
        if !std::mem::take(&mut self.has_changed) && self.value_format.decimals == 0 {
            return Ok(());
        }
        let in_memory = || Ok(Box::new(Cursor::new(Vec::new())) as Box<dyn Spool>);
        let spool = match &mut self.spool {
            Some(spool) => spool,
            none => {
                none.insert(BufWriter::new(spool_factory.map_or_else(in_memory, |make| make())?))
            }
        };
        self.sample_count += 1;
        spool.write_all([frame, self.current.len() as u64].map(u64::to_le_bytes).as_flattened())?;
        spool.write_all(
            self.current
                .iter()
                .map(|number| number.to_le_bytes())
                .collect::<Vec<_>>()
                .as_flattened(),
        )
    }

    /// `indent` starts each line.
    pub fn write(self, indent: &str, sink: &mut dyn Write) -> io::Result<()> {
        let prefix = format!("{indent}{}", self.declaration);
        let Some(spool) =
            self.spool.filter(|_| self.sample_count > 1 || self.value_format.decimals > 0)
        else {
            return self.value_format.assign(
                &prefix,
                self.first.iter().map(|&number| number.into()),
                sink,
            );
        };
        let mut spool = spool.into_inner().map_err(io::IntoInnerError::into_error)?;
        spool.rewind()?;
        let (mut spool, mut header, mut numbers) = (BufReader::new(spool), [[0; 8]; 2], Vec::new());
        writeln!(sink, "{prefix}.timeSamples = {{")?;
        for _ in 0..self.sample_count {
            spool.read_exact(header.as_flattened_mut())?;
            let [frame, count] = header.map(u64::from_le_bytes);
            numbers.resize(count as usize, [0; 4]);
            spool.read_exact(numbers.as_flattened_mut())?;
            let not_yet_spawned = self.first[numbers.len()..].iter().copied();
            write!(sink, "{indent}    {frame}: ")?;
            let values =
                numbers.iter().map(|&bytes| f32::from_le_bytes(bytes)).chain(not_yet_spawned);
            self.value_format.write(values.map(f64::from), sink)?;
            writeln!(sink, ",")?;
        }
        writeln!(sink, "{indent}}}")
    }

    /// Sets an element to the quaternion or its negation, whichever is nearer to the previous
    /// value, so that interpolation takes the short arc.
    pub fn set_rotation(&mut self, index: usize, wxyz: [f64; 4]) {
        let before = self.get(index).unwrap_or(&[]).iter();
        let dot_product: f64 =
            before.zip(wxyz).map(|(&before, current)| f64::from(before) * current).sum();
        self.set(index, wxyz.map(|number| if dot_product < 0.0 { -number } else { number }));
    }
}

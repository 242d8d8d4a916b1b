//! One attribute over time. USD wants all its samples together, so they wait in scratch space.

use std::io::{self, BufReader, BufWriter, Cursor, Read, Write};

use super::text::Form;
use crate::{Scratch, ScratchMaker};

pub(super) struct Column {
    declaration: &'static str,
    form: Form,
    now: Vec<f32>,
    /// Each element's first value, which it also has in the frames before it appeared.
    first: Vec<f32>,
    has_changed: bool,
    samples: u64,
    spool: Option<BufWriter<Box<dyn Scratch>>>,
}

impl Column {
    pub fn new(declaration: &'static str, form: Form) -> Self {
        Self {
            declaration,
            form,
            now: Vec::new(),
            first: Vec::new(),
            has_changed: true,
            samples: 0,
            spool: None,
        }
    }

    pub fn get(&self, slot: usize) -> Option<&[f32]> {
        self.now.get(slot * self.form.width..(slot + 1) * self.form.width)
    }

    /// Sets an element, or adds the next.
    pub fn set<const N: usize>(&mut self, slot: usize, value: [f64; N]) {
        let value = value.map(|number| number as f32);
        match self.now.as_chunks_mut().0.get_mut(slot) {
            Some(now) => self.has_changed |= std::mem::replace(now, value) != value,
            None => [&mut self.now, &mut self.first].into_iter().for_each(|all| all.extend(value)),
        }
    }

    /// Takes a sample. USD holds whole numbers from one to the next, so those need none to stay.
    pub fn sample(&mut self, frame: u64, scratch: Option<&ScratchMaker>) -> io::Result<()> {
        if !std::mem::take(&mut self.has_changed) && self.form.decimals == 0 {
            return Ok(());
        }
        let in_memory = || Ok(Box::new(Cursor::new(Vec::new())) as Box<dyn Scratch>);
        let spool = match &mut self.spool {
            Some(spool) => spool,
            none => none.insert(BufWriter::new(scratch.map_or_else(in_memory, |make| make())?)),
        };
        self.samples += 1;
        spool.write_all([frame, self.now.len() as u64].map(u64::to_le_bytes).as_flattened())?;
        spool.write_all(
            self.now.iter().map(|number| number.to_le_bytes()).collect::<Vec<_>>().as_flattened(),
        )
    }

    /// `indent` starts each line.
    pub fn write(self, indent: &str, sink: &mut dyn Write) -> io::Result<()> {
        let head = format!("{indent}{}", self.declaration);
        let Some(spool) = self.spool.filter(|_| self.samples > 1 || self.form.decimals > 0) else {
            return self.form.assign(&head, self.first.iter().map(|&number| number.into()), sink);
        };
        let mut spool = spool.into_inner().map_err(io::IntoInnerError::into_error)?;
        spool.rewind()?;
        let (mut spool, mut heading, mut numbers) =
            (BufReader::new(spool), [[0; 8]; 2], Vec::new());
        writeln!(sink, "{head}.timeSamples = {{")?;
        for _ in 0..self.samples {
            spool.read_exact(heading.as_flattened_mut())?;
            let [frame, count] = heading.map(u64::from_le_bytes);
            numbers.resize(count as usize, [0; 4]);
            spool.read_exact(numbers.as_flattened_mut())?;
            let yet_to_come = self.first[numbers.len()..].iter().copied();
            write!(sink, "{indent}    {frame}: ")?;
            let all = numbers.iter().map(|&bytes| f32::from_le_bytes(bytes)).chain(yet_to_come);
            self.form.write(all.map(f64::from), sink)?;
            writeln!(sink, ",")?;
        }
        writeln!(sink, "{indent}}}")
    }

    /// Sets an element to that of a rotation's two quaternions which is nearer to the one before.
    pub fn set_rotation(&mut self, slot: usize, w_first: [f64; 4]) {
        let before = self.get(slot).unwrap_or(&[]).iter();
        let likeness: f64 = before.zip(w_first).map(|(&before, now)| f64::from(before) * now).sum();
        self.set(slot, w_first.map(|number| if likeness < 0.0 { -number } else { number }));
    }
}

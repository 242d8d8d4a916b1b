//! Numbers the lists of names that a writer meets.

use std::collections::BTreeMap;

type Names = Vec<&'static str>;

const RECENT: usize = 512;

pub(crate) struct Layouts {
    /// In the order in which they were first met.
    pub all: Vec<Names>,
    numbers: BTreeMap<Names, u16>,
    /// By the address of a last name, the layout that it ended last time. It only saves time.
    recent: [u16; RECENT],
}

impl Layouts {
    pub fn new() -> Self {
        Self { all: Vec::new(), numbers: BTreeMap::new(), recent: [0; RECENT] }
    }

    #[inline]
    pub fn number_of(&mut self, names: &[&'static str]) -> u16 {
        let address = names.last().map_or(0, |name| name.as_ptr().addr());
        let slot = address.wrapping_add(31 * names.len()) % RECENT;
        let is_same = |known: &Names| {
            known.len() == names.len()
                && known.iter().zip(names).all(|(&a, &b)| std::ptr::eq(a, b) || a == b)
        };
        if !self.all.get(usize::from(self.recent[slot])).is_some_and(is_same) {
            self.recent[slot] = self.look_up(names);
        }
        self.recent[slot]
    }

    #[cold]
    fn look_up(&mut self, names: &[&'static str]) -> u16 {
        self.numbers.get(names).copied().unwrap_or_else(|| {
            let number = self.all.len() as u16;
            self.all.push(names.to_vec());
            self.numbers.insert(names.to_vec(), number);
            number
        })
    }
}

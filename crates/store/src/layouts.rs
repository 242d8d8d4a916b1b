//! Numbers the layouts that a writer meets. A layout is a record's field names, or a variant's name.

use std::collections::BTreeMap;

type LayoutNames = Vec<&'static str>;

/// The size of the cache of recently used layouts.
const RECENT_SLOTS: usize = 512;

pub(crate) struct Layouts {
    /// The layouts, in the order in which they were first met.
    pub all: Vec<LayoutNames>,
    numbers: BTreeMap<LayoutNames, u16>,
    /// A cache of layout numbers, keyed by the address of a layout's last name. It only saves time.
    recent: [u16; RECENT_SLOTS],
}

impl Layouts {
    pub fn new() -> Self {
        Self { all: Vec::new(), numbers: BTreeMap::new(), recent: [0; RECENT_SLOTS] }
    }

    #[inline]
    pub fn number_of(&mut self, names: &[&'static str]) -> u16 {
        let address = names.last().map_or(0, |name| name.as_ptr().addr());
        let slot = address.wrapping_add(31 * names.len()) % RECENT_SLOTS;
        let is_same = |known: &LayoutNames| {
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

//! Numbers the agents of a shot from 0, as they first appear.

use std::collections::BTreeMap;

#[derive(Default)]
pub(crate) struct Roll {
    ids: Vec<u64>,
    slots: BTreeMap<u64, usize>,
    /// Frames list agents in the same order, so the next is mostly here.
    next: usize,
}

impl Roll {
    /// The agent's number, which for a new one is the count of those before.
    pub fn slot(&mut self, id: u64) -> usize {
        if self.ids.get(self.next) != Some(&id) {
            self.next = *self.slots.entry(id).or_insert(self.ids.len());
            self.ids.extend((self.next == self.ids.len()).then_some(id));
        }
        self.next += 1;
        self.next - 1
    }

    /// By slot.
    pub fn ids(&self) -> &[u64] {
        &self.ids
    }
}

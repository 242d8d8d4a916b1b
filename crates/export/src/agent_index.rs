//! Gives a shot's agents dense indices, in the order of their first appearance.

use std::collections::BTreeMap;

#[derive(Default)]
pub(crate) struct AgentIndex {
    ids: Vec<u64>,
    indices: BTreeMap<u64, usize>,
    /// The likely index of the next lookup, since frames list agents in the same order.
    next: usize,
}

impl AgentIndex {
    /// The agent's index. A new agent gets the next free index.
    #[inline]
    pub fn index_of(&mut self, id: u64) -> usize {
        if self.ids.get(self.next) != Some(&id) {
            self.seek(id);
        }
        self.next += 1;
        self.next - 1
    }

    #[cold]
    fn seek(&mut self, id: u64) {
        self.next = *self.indices.entry(id).or_insert(self.ids.len());
        self.ids.extend((self.next == self.ids.len()).then_some(id));
    }

    /// The agents' ids, in index order.
    pub fn ids(&self) -> &[u64] {
        &self.ids
    }
}

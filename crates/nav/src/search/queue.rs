//! The priority queue and the hash map of the searches.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::hash::{BuildHasherDefault, Hasher};

const COST_TOLERANCE: f64 = 1e-9;

/// A priority queue that pops the cheapest item. Costs are never negative, so their bits sort as
/// the costs do.
#[derive(Clone, Debug)]
pub(crate) struct CostQueue<T> {
    heap: BinaryHeap<Reverse<(u64, u32)>>,
    items: Vec<T>,
    /// Items that cost no more than the last popped item, and so need no sorting.
    unsorted: Vec<T>,
    last_cost: f64,
}

impl<T: Copy> CostQueue<T> {
    pub fn new() -> Self {
        Self { heap: BinaryHeap::new(), items: Vec::new(), unsorted: Vec::new(), last_cost: 0.0 }
    }

    #[inline]
    pub fn push(&mut self, cost: f64, item: T) {
        if cost <= self.last_cost + COST_TOLERANCE {
            self.unsorted.push(item);
        } else {
            self.heap.push(Reverse((cost.to_bits(), self.items.len() as u32)));
            self.items.push(item);
        }
    }

    #[inline]
    pub fn least_cost(&self) -> Option<f64> {
        let sorted = || self.heap.peek().map(|Reverse((bits, _))| f64::from_bits(*bits));
        self.unsorted.last().map(|_| self.last_cost).or_else(sorted)
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.last_cost = self.least_cost()?;
        self.unsorted
            .pop()
            .or_else(|| self.heap.pop().map(|Reverse((_, index))| self.items[index as usize]))
    }
}

/// A map keyed by the mesh's own indices. It is never iterated, so its order affects no result.
pub(crate) type FastMap<K, V> = HashMap<K, V, BuildHasherDefault<IndexHasher>>;

/// The keys are small internal indices, for which the standard hasher is needlessly slow.
#[derive(Clone, Copy, Default)]
pub(crate) struct IndexHasher(u64);

impl Hasher for IndexHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u32(byte.into()));
    }

    fn write_u32(&mut self, index: u32) {
        self.0 = (self.0.rotate_left(21) ^ u64::from(index)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }

    fn write_usize(&mut self, address: usize) {
        // The lowest bits of an address are all zero.
        self.write_u32((address >> 4) as u32);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

//! What the searches keep their work in.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::hash::{BuildHasherDefault, Hasher};

use serde::{Deserialize, Serialize};

const ROUNDING: f64 = 1e-9;

/// Gives out the cheapest item. Costs are never negative, so their bits sort as they do.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Queue<T> {
    order: BinaryHeap<Reverse<(u64, u32)>>,
    items: Vec<T>,
    /// Those that cost no more than the last one given out need no sorting.
    urgent: Vec<T>,
    last_cost: f64,
}

impl<T: Copy> Queue<T> {
    pub fn new() -> Self {
        Self { order: BinaryHeap::new(), items: Vec::new(), urgent: Vec::new(), last_cost: 0.0 }
    }

    #[inline]
    pub fn push(&mut self, cost: f64, item: T) {
        if cost <= self.last_cost + ROUNDING {
            self.urgent.push(item);
        } else {
            self.order.push(Reverse((cost.to_bits(), self.items.len() as u32)));
            self.items.push(item);
        }
    }

    #[inline]
    pub fn least_cost(&self) -> Option<f64> {
        let sorted = || self.order.peek().map(|Reverse((bits, _))| f64::from_bits(*bits));
        self.urgent.last().map(|_| self.last_cost).or_else(sorted)
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.last_cost = self.least_cost()?;
        self.urgent
            .pop()
            .or_else(|| self.order.pop().map(|Reverse((_, index))| self.items[index as usize]))
    }
}

/// A map keyed by the mesh's own indices. It is never iterated, so its order decides nothing.
pub(crate) type Table<K, V> = HashMap<K, V, BuildHasherDefault<IndexHasher>>;

/// The keys are small numbers of our own, for which the standard hasher is needlessly slow.
#[derive(Clone, Copy, Default)]
pub(crate) struct IndexHasher(u64);

impl Hasher for IndexHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u32(byte.into()));
    }

    fn write_u32(&mut self, index: u32) {
        self.0 = (self.0.rotate_left(21) ^ u64::from(index)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

//! A sorting network that keeps the smallest keys in each lane, in order.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use crate::MAX_NEIGHBOURS;

/// Inserting keys in batches of this size takes about half the comparisons of inserting them
/// singly.
pub(crate) const BATCH_KEYS: usize = 4;

const SORT_BATCH: [[usize; 2]; 5] = [[0, 1], [2, 3], [0, 2], [1, 3], [1, 2]];
/// Batcher's merge of ten keys that first rise and then fall.
#[rustfmt::skip]
const SORT_BITONIC: [[usize; 2]; 15] = [
    [0, 8], [1, 9],
    [2, 6], [3, 7], [4, 8], [5, 9],
    [2, 4], [3, 5], [6, 8], [7, 9],
    [0, 1], [2, 3], [4, 5], [6, 7], [8, 9],
];

pub(crate) struct Shortlist<S: Simd>(pub [S::i32s; MAX_NEIGHBOURS]);

impl<S: Simd> Shortlist<S> {
    #[inline(always)]
    pub fn insert(&mut self, mut batch: [S::i32s; BATCH_KEYS]) {
        compare_exchange::<S>(&mut batch, &SORT_BATCH);
        for (kept, key) in self.0.iter_mut().rev().zip(batch) {
            *kept = kept.min(key);
        }
        compare_exchange::<S>(&mut self.0, &SORT_BITONIC);
    }
}

#[inline(always)]
fn compare_exchange<S: Simd>(keys: &mut [S::i32s], network: &[[usize; 2]]) {
    for &[low, high] in network {
        (keys[low], keys[high]) = (keys[low].min(keys[high]), keys[low].max(keys[high]));
    }
}

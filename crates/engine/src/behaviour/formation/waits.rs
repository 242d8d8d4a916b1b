//! Who waits for whom: a directed graph that never gets a cycle.

/// Formations are known by their indices.
#[derive(Clone, Debug, Default)]
pub(super) struct Waits {
    awaited: Vec<Vec<usize>>,
    /// A topological order: a formation ranks above all that it waits for. The ranks
    /// outlast the waits, since most waits come back, and these then need no search.
    ranks: Vec<i64>,
    open: Vec<(usize, i64)>,
    former_ranks: Vec<(usize, i64)>,
}

impl Waits {
    /// Starts again with this many formations and no waits.
    pub fn clear(&mut self, count: usize) {
        self.awaited.resize(count, Vec::new());
        self.awaited.iter_mut().for_each(Vec::clear);
        self.ranks.resize(count, 0);
    }

    /// Makes `waiter` wait for `awaited`, unless that would close a circle.
    pub fn try_add(&mut self, waiter: usize, awaited: usize) -> bool {
        self.former_ranks.clear();
        self.open.push((awaited, self.ranks[waiter] - 1));
        while let Some((index, max_rank)) = self.open.pop() {
            if self.ranks[index] <= max_rank {
                continue;
            }
            if index == waiter {
                self.open.clear();
                self.former_ranks.iter().rev().for_each(|&(index, rank)| self.ranks[index] = rank);
                return false;
            }
            self.former_ranks.push((index, std::mem::replace(&mut self.ranks[index], max_rank)));
            self.open.extend(self.awaited[index].iter().map(|&next| (next, max_rank - 1)));
        }
        self.awaited[waiter].push(awaited);
        true
    }
}

#[cfg(test)]
mod tests {
    use muster_geom::Random;

    use super::*;

    #[test]
    fn only_waits_that_close_a_circle_are_refused() {
        const COUNT: usize = 20;
        let (mut random, mut waits) = (Random::keyed(&[1]), Waits::default());
        for _ in 0..50 {
            waits.clear(COUNT);
            let mut reaches: [[bool; COUNT]; COUNT] =
                std::array::from_fn(|from| std::array::from_fn(|to| from == to));
            for _ in 0..100 {
                let (waiter, awaited) = (random.below(COUNT), random.below(COUNT));
                let beyond = reaches[awaited];
                assert_eq!(waits.try_add(waiter, awaited), !beyond[waiter]);
                for row in reaches.iter_mut().filter(|row| row[waiter] && !beyond[waiter]) {
                    row.iter_mut().zip(beyond).for_each(|(own, theirs)| *own |= theirs);
                }
            }
        }
    }
}

//! Visits pairs in their order, again and again, but only those of which one has changed since.

const NONE: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(crate) struct Sweep {
    /// A list for each seat, of the ends of pairs that it has: twice a pair's index, and 0 or 1.
    first: Vec<u32>,
    next: Vec<u32>,
    /// A bit for each pair that is to be visited.
    due: Vec<u64>,
}

impl Sweep {
    pub fn link(&mut self, seats: usize, pairs: impl ExactSizeIterator<Item = [u32; 2]>) {
        self.first.clear();
        self.first.resize(if pairs.len() == 0 { 0 } else { seats }, NONE);
        self.next.clear();
        let ends = (0..).zip(pairs.flatten());
        self.next
            .extend(ends.map(|(end, seat)| std::mem::replace(&mut self.first[seat as usize], end)));
    }

    pub fn call_all(&mut self) {
        let pairs = self.next.len() / 2;
        self.due.clear();
        self.due.resize(pairs / 64, u64::MAX);
        self.due.push((1 << (pairs % 64)) - 1);
    }

    /// One pass. `work` returns the pair's seats if it has changed them. Tells whether it ever did.
    #[inline]
    pub fn visit(&mut self, mut work: impl FnMut(usize) -> Option<[u32; 2]>) -> bool {
        let mut has_changed = false;
        for word in 0..self.due.len() {
            let mut ahead = u64::MAX;
            while self.due[word] & ahead != 0 {
                let bit = (self.due[word] & ahead).trailing_zeros();
                self.due[word] ^= 1 << bit;
                ahead = (u64::MAX - 1) << bit;
                if let Some(seats) = work(64 * word + bit as usize) {
                    seats.into_iter().for_each(|seat| self.call_those_of(seat));
                    has_changed = true;
                }
            }
        }
        has_changed
    }

    #[inline]
    fn call_those_of(&mut self, seat: u32) {
        let mut end = self.first[seat as usize];
        while end != NONE {
            self.due[end as usize / 128] |= 1 << (end / 2 % 64);
            end = self.next[end as usize];
        }
    }
}

//! The pairs of formations whose sweeps come near each other.

use muster_geom::Bounds;

use super::participant::Participant;
use super::sweep::EntryCursor;
use crate::types::GroupId;

/// They follow from the sweeps, and so are not stored.
#[derive(Clone, Debug, Default)]
pub(super) struct Overlaps {
    /// In the order of their pairs.
    pub all: Vec<Overlap>,
    /// The formations that the pairs index.
    ids: Vec<GroupId>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Overlap {
    /// The lower index is the first.
    pub pair: [usize; 2],
    /// The wider of the two spacings.
    pub spacing: f64,
    /// For each of the two, where it comes near enough to wait, and near enough to be in the way.
    pub waiting: [EntryCursor; 2],
    pub touching: [EntryCursor; 2],
}

impl Overlaps {
    /// Fills the new sweeps, and lists those whose bounds are within this gap of another's.
    pub fn update(&mut self, all: &mut [Participant<'_>], gap_spacings: f64) {
        let are_new: Vec<bool> = all.iter_mut().map(Participant::fill_sweep).collect();
        if !are_new.contains(&true) && all.iter().map(|it| &it.id).eq(&self.ids) {
            return;
        }
        let old_ids = std::mem::replace(&mut self.ids, all.iter().map(|it| it.id).collect());
        let kept_index = |id| self.ids.binary_search(id).ok().filter(|&index| !are_new[index]);
        let kept: Vec<Option<usize>> = old_ids.iter().map(kept_index).collect();
        self.all.retain_mut(|overlap| {
            let pair = kept[overlap.pair[0]].zip(kept[overlap.pair[1]]);
            pair.map(|pair| overlap.pair = pair.into()).is_some()
        });
        let bounds: Vec<Bounds> =
            all.iter().map(|it| it.sweep().map_or(Bounds::EMPTY, |it| it.bounds())).collect();
        let spacing_of = |index: usize| all[index].formation.layout.spacing;
        let widest = (0..all.len()).map(spacing_of).fold(0.0, f64::max);
        for new in (0..all.len()).filter(|&index| are_new[index]) {
            let reach = bounds[new].grown(gap_spacings * widest);
            for (other, _) in bounds.iter().enumerate().filter(|(_, it)| reach.touches(**it)) {
                let (pair, spacing) =
                    ([new.min(other), new.max(other)], spacing_of(new).max(spacing_of(other)));
                if (other > new || !are_new[other])
                    && bounds[pair[0]].grown(gap_spacings * spacing).touches(bounds[pair[1]])
                {
                    self.all.push(Overlap { pair, spacing, ..Overlap::default() });
                }
            }
        }
        self.all.sort_by_key(|overlap| overlap.pair);
    }
}

//! Steers a large group's members in chunks, on any thread.
//!
//! A chunk changes only its own members. A member that needs more, such as a search, is deferred:
//! it is steered again after all chunks, on one thread. The chunks do not depend on the number of
//! threads, so neither does the result.

use std::ops::{Deref, Range};

use muster_avoid::parallel::{self, CHUNK_ROWS};

use super::chunk_steering::ChunkSteering;
use super::commands::Commands;
use super::steering::Steering;
use super::task::Task;
use crate::state::Window;

/// A smaller group is steered as one chunk, which defers no member.
pub(crate) const MIN_CHUNKED_MEMBERS: usize = 2 * CHUNK_ROWS + 1;

/// What all members share. Only a chunk that runs alone can change it.
pub(crate) enum Access<'a, T> {
    Shared(&'a T),
    Exclusive(&'a mut T),
}

impl<T> Access<'_, T> {
    #[inline]
    pub fn get_mut(&mut self) -> Option<&mut T> {
        if let Self::Exclusive(value) = self { Some(value) } else { None }
    }

    /// The same access to a part.
    #[inline]
    pub fn part<P>(
        &mut self,
        shared: impl FnOnce(&T) -> &P,
        exclusive: impl FnOnce(&mut T) -> &mut P,
    ) -> Access<'_, P> {
        match self {
            Self::Shared(value) => Access::Shared(shared(value)),
            Self::Exclusive(value) => Access::Exclusive(exclusive(value)),
        }
    }
}

impl<T> Deref for Access<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        match self {
            Self::Shared(value) => value,
            Self::Exclusive(value) => value,
        }
    }
}

/// A behaviour's own column.
pub(crate) enum States<'a, S> {
    ByRow(&'a mut [S]),
    ByMember(&'a mut [S]),
}

/// Yields members in rising order: each one's index in its group, and its row.
#[derive(Clone)]
pub(crate) struct Members<'a> {
    rows: &'a [usize],
    /// Indexes `picked`, or `rows` if that is empty.
    range: Range<usize>,
    picked: &'a [usize],
}

impl Iterator for Members<'_> {
    type Item = (usize, usize);

    #[inline]
    fn next(&mut self) -> Option<(usize, usize)> {
        let index = self.range.next()?;
        let member = self.picked.get(index).copied().unwrap_or(index);
        Some((member, self.rows[member]))
    }
}

/// Some members of one group, with all that belongs to them.
pub(crate) struct Chunk<'a, S, G> {
    pub members: Members<'a>,
    pub steering: ChunkSteering<'a>,
    /// By row.
    pub tasks: Window<'a, Task>,
    pub states: Window<'a, S>,
    pub shared: Access<'a, G>,
}

impl Steering<'_> {
    /// Calls `steer` for each chunk of the members in `rows`, which are sorted, and then for the
    /// deferred members. `merge` gets the results in that order.
    #[inline]
    pub fn steer_in_chunks<S: Send, G: Send + Sync, R: Send>(
        &mut self,
        rows: &[usize],
        (states, shared): (States<'_, S>, &mut G),
        steer: impl Fn(&mut Chunk<'_, S, G>) -> R + Sync,
        mut merge: impl FnMut(R),
    ) {
        let (Some(first), Some(last)) = (rows.first(), rows.last()) else { return };
        self.busy_chunks[first / CHUNK_ROWS..=last / CHUNK_ROWS].fill(true);
        let is_by_row = matches!(states, States::ByRow(_));
        let (States::ByRow(states) | States::ByMember(states)) = states;
        let (mut deferred, mut count) = (Vec::new(), rows.len());
        if rows.len() >= MIN_CHUNKED_MEMBERS {
            let (mut whole, mut tasks) = self.as_chunk();
            let (mut states, shared) = (Window::whole(states), &*shared);
            let mut outputs = vec![(Commands::default(), false); rows.len().div_ceil(CHUNK_ROWS)];
            let mut rest = whole.share();
            let chunks = outputs.iter_mut().enumerate().map(|(index, (commands, has_courses))| {
                let range = index * CHUNK_ROWS..rows.len().min((index + 1) * CHUNK_ROWS);
                let end_row = rows[range.end - 1] + 1;
                Chunk {
                    steering: rest.split_before(end_row, commands, has_courses),
                    tasks: tasks.split_before(end_row),
                    states: states.split_before(if is_by_row { end_row } else { range.end }),
                    shared: Access::Shared(shared),
                    members: Members { rows, range, picked: &[] },
                }
            });
            let results =
                parallel::map(chunks, |_, mut chunk| (steer(&mut chunk), chunk.steering.deferred));
            for (result, deferred_rows) in results {
                merge(result);
                deferred
                    .extend(deferred_rows.iter().filter_map(|row| rows.binary_search(row).ok()));
            }
            for (commands, has_courses) in outputs {
                commands.into_iter().for_each(|command| self.commands.push(command));
                self.has_courses |= has_courses;
            }
            count = deferred.len();
        }
        if count > 0 {
            let ((steering, tasks), states) = (self.as_chunk(), Window::whole(states));
            let members = Members { rows, range: 0..count, picked: &deferred };
            let shared = Access::Exclusive(shared);
            merge(steer(&mut Chunk { members, steering, tasks, states, shared }));
        }
    }
}

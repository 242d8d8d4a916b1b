//! A level's changes in a snapshot's core. These types are part of the snapshot format, so their fields
//! keep their names.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use muster_store::Bytes;
use serde::{Deserialize, Serialize};

use super::changes::Batch;
use super::{Layout, Level, LevelChanges, Piece, PieceId, Pieces, Square};

/// Each piece's id and fingerprint.
type PieceList = Vec<(PieceId, u64)>;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct StoredChanges<'a> {
    /// The pieces that the meshes are built from, and those after all edits.
    built: PieceList,
    latest: PieceList,
    visited: Cow<'a, BTreeSet<Square>>,
    batch: Option<StoredBatch>,
    /// By fingerprint, a piece's coordinates, each as 8 bytes with the lowest first.
    #[serde(borrow, serialize_with = "muster_store::unhashed")]
    triangles: BTreeMap<u64, Bytes<'a>>,
}

#[derive(Debug, Serialize, Deserialize)]
struct StoredBatch {
    pieces: PieceList,
    squares: Vec<Square>,
    steps: u32,
    steps_done: u32,
}

impl<'a> StoredChanges<'a> {
    pub fn of(changes: &'a LevelChanges) -> Self {
        let batch = changes.batch.as_ref().map(|batch| StoredBatch {
            pieces: list(&batch.pieces).collect(),
            squares: batch.squares.clone(),
            steps: batch.steps,
            steps_done: batch.steps_done,
        });
        Self {
            built: list(&changes.built.pieces).collect(),
            latest: list(&changes.latest).collect(),
            visited: Cow::Borrowed(&changes.built.visited),
            batch,
            triangles: all_pieces(changes)
                .map(|it| (it.fingerprint(), Bytes(it.bytes())))
                .collect(),
        }
    }

    /// None if a piece cannot be used. The pieces `at_hand` need no reading.
    pub fn restored(&self, at_hand: Option<&LevelChanges>) -> Option<LevelChanges> {
        let known = at_hand.into_iter().flat_map(all_pieces);
        let mut known: BTreeMap<u64, Piece> =
            known.map(|it| (it.fingerprint(), it.clone())).collect();
        let mut sets: Vec<Arc<Pieces>> =
            at_hand.into_iter().flat_map(LevelChanges::piece_sets).cloned().collect();
        let mut set_of = |wanted: &PieceList| {
            if let Some(same) = sets.iter().find(|set| list(set).eq(wanted.iter().copied())) {
                return Some(Arc::clone(same));
            }
            let mut pieces = Pieces::default();
            for &(id, fingerprint) in wanted {
                let read = || Piece::from_bytes(self.triangles.get(&fingerprint)?.0);
                let piece = known.get(&fingerprint).cloned().or_else(read)?;
                known.insert(fingerprint, piece.clone());
                pieces.put(id, Some(piece));
            }
            (pieces.triangle_count() <= Level::MOST_TRIANGLES)
                .then(|| Arc::clone(sets.push_mut(Arc::new(pieces))))
        };
        let built =
            Layout { pieces: set_of(&self.built)?, visited: self.visited.clone().into_owned() };
        let batch = match &self.batch {
            Some(StoredBatch { pieces, squares, steps, steps_done }) => Some(Batch {
                pieces: set_of(pieces)?,
                squares: squares.clone(),
                steps: *steps,
                steps_done: *steps_done,
                tiles: Arc::default(),
            }),
            None => None,
        };
        Some(LevelChanges { built: Arc::new(built), batch, latest: set_of(&self.latest)? })
    }
}

fn list(pieces: &Pieces) -> impl Iterator<Item = (PieceId, u64)> {
    pieces.iter().map(|(id, piece)| (id, piece.fingerprint()))
}

fn all_pieces(changes: &LevelChanges) -> impl Iterator<Item = &Piece> {
    changes.piece_sets().flat_map(|pieces| pieces.iter().map(|(_, piece)| piece))
}

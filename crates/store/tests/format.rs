//! What is written comes back, also into the types of a later release.

#![allow(clippy::unwrap_used)]

use std::collections::BTreeMap;
use std::sync::Arc;

use muster_store::{Format, Refusal, hash};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const FORMAT: Format = Format { magic: b"TEST", version: 2 };

fn reread<T: DeserializeOwned>(value: &impl Serialize) -> T {
    FORMAT.read(&FORMAT.write(value)).unwrap()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Variant {
    Bare,
    One(Option<Option<i8>>),
    Two(char, ()),
    Named { text: String },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Either {
    Number(f64),
    Span([f64; 2]),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Tagged {
    Empty {},
    Full { variants: Vec<Variant>, either: [Either; 2], map: BTreeMap<u32, i64> },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Flat {
    #[serde(skip_serializing_if = "Option::is_none")]
    absent: Option<u8>,
    #[serde(flatten)]
    tagged: Tagged,
}

#[test]
fn all_of_serdes_shapes_come_back() {
    let variants = vec![
        Variant::Bare,
        Variant::One(Some(None)),
        Variant::One(Some(Some(-7))),
        Variant::Two('é', ()),
        Variant::Named { text: "wheel".into() },
    ];
    assert_eq!(reread::<Vec<Variant>>(&variants), variants);
    let either = [Either::Number(0.1), Either::Span([0.0, 2.0])];
    let full = Tagged::Full { variants, either, map: [(1, i64::MIN), (70_000, i64::MAX)].into() };
    let flat = [full, Tagged::Empty {}].map(|tagged| Flat { absent: None, tagged });
    assert_eq!(reread::<[Flat; 2]>(&flat), flat);
}

#[test]
fn numbers_keep_their_bits() {
    let wholes: Vec<u64> = (0..64).flat_map(|bit| [1 << bit, !0 >> bit, 200 + bit]).collect();
    assert_eq!(reread::<Vec<u64>>(&wholes), wholes);
    for number in [0.0, -0.0, 0.1, 0.5, 5e-324, 1e-40, f64::MAX, f64::NEG_INFINITY, f64::NAN] {
        assert_eq!(reread::<f64>(&number).to_bits(), number.to_bits());
        assert_eq!(reread::<f32>(&(number as f32)).to_bits(), (number as f32).to_bits());
    }
}

#[test]
fn the_hash_ignores_what_platforms_disagree_on_and_what_is_unhashed() {
    #[derive(Serialize)]
    struct Cached(u8, #[serde(serialize_with = "muster_store::unhashed")] u8);

    assert_eq!(hash(&[0.0, f64::NAN]), hash(&[-0.0, -f64::NAN]));
    assert_ne!(hash(&0.0), hash(&5e-324));
    assert_eq!(hash(&Cached(1, 2)), hash(&Cached(1, 3)));
    assert_ne!(hash(&Cached(1, 2)), hash(&Cached(2, 2)));
    assert_eq!(reread::<(u8, u8)>(&Cached(1, 2)), (1, 2));
}

#[test]
fn a_later_release_may_add_drop_reorder_rename_and_widen() {
    #[derive(Serialize)]
    struct Before {
        dropped: Vec<Variant>,
        speed: f32,
        count: u8,
        task: Variant,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    enum Task {
        New,
        Bare,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct After {
        task: Task,
        #[serde(alias = "count")]
        size: Option<u64>,
        speed: f64,
        #[serde(default)]
        added: bool,
    }

    let dropped = vec![Variant::Two('x', ()), Variant::Named { text: "x".into() }];
    let bytes = Format { version: 1, ..FORMAT }.write(&Before {
        dropped,
        speed: 1.5,
        count: 3,
        task: Variant::Bare,
    });
    let after = After { task: Task::Bare, size: Some(3), speed: 1.5, added: false };
    assert_eq!(FORMAT.read(&bytes), Ok(after));
    assert!(matches!(FORMAT.read::<Vec<u8>>(&bytes), Err(Refusal::Unfit(_))));
    assert_eq!(Format { version: 0, ..FORMAT }.read::<After>(&bytes), Err(Refusal::Newer(1)));
}

#[test]
fn what_is_shared_is_stored_once_and_shared_again() {
    #[derive(Serialize, Deserialize)]
    struct Holder(#[serde(with = "muster_store::shared")] Vec<Option<Arc<[u8]>>>);

    let [common, equal] = [(); 2].map(|()| Some(Arc::<[u8]>::from([7; 1000])));
    let holder = Holder(vec![common.clone(), None, equal, common]);
    assert!(FORMAT.write(&holder).len() < 2100);
    let read: Holder = reread(&holder);
    assert_eq!(read.0, holder.0);
    let arcs: Vec<_> = read.0.iter().flatten().collect();
    assert!(Arc::ptr_eq(arcs[0], arcs[2]) && !Arc::ptr_eq(arcs[0], arcs[1]));
}

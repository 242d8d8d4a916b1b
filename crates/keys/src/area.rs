//! The keys of an [`Area`], whose type lies below this crate.

use std::sync::LazyLock;

use muster_geom::check::SIZE;
use muster_geom::{Area, Invalid, Point};

use crate::{Key, KeyValue, Table, ValueType};

static CIRCLE: LazyLock<Table> = LazyLock::new(|| {
    let radius = Key::new::<f64>("radius", "From its centre to its edge.");
    Table::new("Circle", "a circle", "", vec![centre(), radius.quantity(SIZE).required("5")])
});

static BOX: LazyLock<Table> = LazyLock::new(|| {
    let size = Key::new::<[f64; 2]>("size", "`[width, depth]`.").quantity(SIZE).required("[4, 2]");
    let angle = Key::new::<f64>("angle", "How far it is turned.").heading().default(0.0);
    Table::new("Box", "a box", "", vec![centre(), size, angle])
});

static AREA: LazyLock<Table> = LazyLock::new(|| {
    let keys = vec![
        Key::with_type("circle", "A disc.", ValueType::Table(&CIRCLE)),
        Key::with_type("box", "A rectangle.", ValueType::Table(&BOX)),
        Key::with_type("polygon", "A polygon that does not cross itself.", ValueType::Polygon),
    ];
    let names: Vec<&str> = keys.iter().map(|key| key.name).collect();
    Table::new("Area", "an area", "A part of the ground.", keys).one_of(
        &names,
        "this has no area",
        "add a `circle`, a `box` or a `polygon`",
    )
});

fn centre() -> Key {
    Key::new::<Point>("at", "Its centre.").required("[0, 0]")
}

/// The keys `circle`, `box` and `polygon`.
pub fn area_table() -> &'static Table {
    &AREA
}

impl KeyValue for Area {
    fn value_type() -> ValueType {
        ValueType::Table(&AREA)
    }

    fn check_as(&self, key: &Key) -> Result<(), Invalid> {
        self.check().map_err(|invalid| invalid.within(key.name))
    }
}

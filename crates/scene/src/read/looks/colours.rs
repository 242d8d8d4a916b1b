//! A group's `colour`, and the colours of the drawings that it fills.

use std::sync::Arc;

use muster::Colour;

use crate::looks::{FilledShape, Painting};
use crate::read::entry::Entry;
use crate::read::{ink, shape_files};
use crate::{Fault, Resolver};

/// The table's `colour`, as a list that is not empty.
pub(super) fn listed(table: Entry<'_>) -> Result<Option<Vec<Colour>>, Fault> {
    let Some(list) = table.get("colour").or(table.get("color")) else { return Ok(None) };
    if list.items().len() == 0 {
        return Err(list.fault("the list has no colour", "add one, as in \"#C8402B\""));
    }
    Ok(Some(list.items().filter_map(|entry| Colour::parse(entry.text())).collect()))
}

/// The colours that orders `set`.
pub(super) fn ordered(root: Entry<'_>) -> Vec<Colour> {
    let sets = root.items_of("order").into_iter().filter_map(|order| order.get("set"));
    sets.filter_map(|set| listed(set).ok().flatten()).flatten().collect()
}

/// A formation's own shape, and then each that an order gives it.
pub(super) fn filled_shapes(
    root: Entry<'_>,
    group: Entry<'_>,
    resolver: &dyn Resolver,
) -> Result<Vec<FilledShape>, Fault> {
    let is_own =
        |order: &Entry<'_>| order.get("group").map(Entry::text) == Some(super::name_of(group));
    let orders = root.items_of("order").into_iter().filter(is_own).enumerate();
    let formed = orders
        .filter_map(|(index, order)| Some((Some(index), Some(order.get("form")?.get("shape")?))));
    let filled = |(order, shape): (Option<usize>, Option<Entry<'_>>)| {
        let picture =
            shape.map(|shape| shape_files::picture(shape, resolver)).transpose()?.flatten();
        let drawing = picture.and_then(|(width, pixels)| {
            let (columns, is_ink) = (usize::from(width.max(1)), ink::test_for(width, &pixels));
            let painting = Painting::new([columns, pixels.len() / columns], |column, row| {
                let pixel @ [red, green, blue, _] = pixels[row * columns + column];
                is_ink(pixel).then_some([red, green, blue])
            });
            Some((ink::shape_of(width, &pixels), Arc::new(painting?)))
        });
        Ok(FilledShape { order, drawing })
    };
    let shapes = [(None, group.get("shape"))].into_iter().chain(formed).map(filled);
    let shapes = shapes.collect::<Result<Vec<_>, Fault>>()?;
    if shapes.iter().all(|shape| shape.drawing.is_none()) {
        let entry = group.get("colour_from_drawing").unwrap_or(group);
        let remedy = "give it, or a `form` order, a shape of the kind \"svg\" or \"image\"";
        return Err(entry.fault("the group fills no drawing", remedy));
    }
    Ok(shapes)
}

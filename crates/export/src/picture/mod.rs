//! Pictures from above.

mod canvas;
mod chart;
mod film;
mod lettering;
mod painter;
mod palette;
mod reel;
mod scenery;
mod sheet;

pub use chart::Chart;
pub(crate) use film::Film;
pub(crate) use sheet::Sheet;

//! Pictures from above.

mod canvas;
mod film;
mod lettering;
mod painter;
mod palette;
mod reel;
mod sheet;

pub(crate) use film::Film;
pub(crate) use sheet::Sheet;

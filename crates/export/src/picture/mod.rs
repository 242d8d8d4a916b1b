//! Pictures, from above and through a camera.

mod canvas;
mod chart;
mod encoder;
mod film;
mod lettering;
mod outline;
mod painter;
mod palette;
mod perspective;
mod plan;
mod raster;
mod reel;
mod scenery;
mod sheet;
mod sunlight;
mod video;

pub use chart::Chart;
pub(crate) use film::gif;
pub(crate) use sheet::Sheet;
pub(crate) use video::Video;

//! Pictures, from above and through a camera.

mod canvas;
mod contact_sheet;
mod font;
mod frame_cache;
mod gif_encoder;
mod gif_exporter;
mod navmesh_plot;
mod painter;
mod palette;
mod perspective;
mod scenery;
mod silhouette;
mod top_down;
mod video;
mod yuv;

pub(crate) use contact_sheet::ContactSheet;
pub(crate) use gif_exporter::gif;
pub use navmesh_plot::NavMeshPlot;
pub(crate) use video::VideoExporter;

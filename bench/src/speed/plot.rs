//! The costs of the engines, as bars.

use std::path::Path;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::BenchResult;

/// A case's name, and each engine's name and nanoseconds.
pub type CaseCosts = (&'static str, Vec<(&'static str, f64)>);

const OURS: RGBColor = RGBColor(214, 96, 40);
const THEIRS: RGBColor = RGBColor(140, 150, 162);

pub fn draw(path: &Path, cases: &[CaseCosts]) -> BenchResult<()> {
    let picture = SVGBackend::new(path, (760, 96 * cases.len() as u32)).into_drawing_area();
    picture.fill(&WHITE)?;
    let font = |side| TextStyle::from(("sans-serif", 17)).pos(Pos::new(side, VPos::Center));
    for (area, (case, bars)) in picture.split_evenly((cases.len(), 1)).iter().zip(cases) {
        let title = format!("10,000 agents, {case}: nanoseconds for each agent and step");
        area.draw_text(&title, &font(HPos::Left), (12, 18))?;
        let most = bars.iter().fold(0.0, |most, bar| bar.1.max(most));
        let mut chart = ChartBuilder::on(area)
            .margin_top(34)
            .margin_bottom(8)
            .margin_left(170)
            .margin_right(70)
            .build_cartesian_2d(0.0..most, -2.0..0.0)?;
        chart.draw_series((0..).zip(bars).map(|(rank, &(engine, cost))| {
            let colour = if engine.starts_with("Muster") { OURS } else { THEIRS };
            let top = -f64::from(rank);
            Rectangle::new([(0.0, top - 0.12), (cost, top - 0.88)], colour.filled())
        }))?;
        for (rank, &(engine, cost)) in (0..).zip(bars) {
            let [(start, y), (end, _)] =
                [0.0, cost].map(|x| chart.backend_coord(&(x, -0.5 - f64::from(rank))));
            picture.draw_text(engine, &font(HPos::Right), (start - 8, y))?;
            picture.draw_text(&format!("{cost:.0}"), &font(HPos::Left), (end + 8, y))?;
        }
    }
    Ok(picture.present()?)
}

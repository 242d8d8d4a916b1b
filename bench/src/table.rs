//! A figure beside its target, as a cell of a table.

#[derive(Clone, Copy)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
}

impl Target {
    /// The target's bound, and a mark if the figure misses it.
    pub fn judge(self, figure: f64) -> String {
        let (bound, is_met) = match self {
            Self::AtLeast(bound) => (bound, figure >= bound),
            Self::AtMost(bound) => (bound, figure <= bound),
        };
        format!("{bound}{}", if is_met { "" } else { ", missed" })
    }
}

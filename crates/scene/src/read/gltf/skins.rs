//! Which joints of a skin move each vertex.

use glam::{DAffine3, Mat4, Vec4};
use serde_json::Value;

use super::{GltfFile, index, list};

/// A joint with no more weight than this does not move the vertex.
const MIN_WEIGHT: f32 = 1e-6;

/// Four joints, and their weights. Each joint comes once, and the weights add up to 1.
pub(in crate::read) type Influences = ([u16; 4], [f32; 4]);

impl GltfFile<'_> {
    /// The node and the inverse bind matrix of each joint of a node's skin.
    pub fn joints(&self, node: &Value) -> Option<Vec<(usize, DAffine3)>> {
        let skin = self.entry("skins", &node["skin"]);
        let joints = list(&skin["joints"]);
        self.charge(joints.len() * size_of::<DAffine3>())?;
        let binds = match &skin["inverseBindMatrices"] {
            Value::Null => vec![Mat4::IDENTITY.to_cols_array(); joints.len()],
            accessor => self.elements::<16>(accessor)?,
        };
        let joint = |(k, node): (usize, &Value)| {
            Some((
                index(node)?,
                DAffine3::from_mat4(Mat4::from_cols_array(binds.get(k)?).as_dmat4()),
            ))
        };
        joints.iter().enumerate().map(joint).collect()
    }

    /// For each of a primitive's vertices, the four strongest of its joints, from any of its sets.
    /// `renumbered` has the number to give for each joint of the skin.
    pub fn influences(
        &self,
        primitive: &Value,
        vertices: usize,
        renumbered: &[u16],
    ) -> Option<Vec<Influences>> {
        let attribute = |name: &str, set: usize| &primitive["attributes"][format!("{name}_{set}")];
        let sets = (0..).take_while(|&set| set == 0 || !attribute("JOINTS", set).is_null());
        let read = |set| {
            Some((
                self.elements::<4>(attribute("JOINTS", set))?,
                self.elements::<4>(attribute("WEIGHTS", set))?,
            ))
        };
        let (sets, mut all) = (sets.map(read).collect::<Option<Vec<_>>>()?, Vec::new());
        let of_vertex = |vertex: usize| {
            all.clear();
            for (joints, weights) in &sets {
                let pairs = joints.get(vertex)?.iter().zip(weights.get(vertex)?);
                for (&joint, &weight) in pairs.filter(|&(_, &weight)| weight > MIN_WEIGHT) {
                    all.push((*renumbered.get(joint as usize)?, weight));
                }
            }
            if all.is_empty() {
                all.push((*renumbered.first()?, 1.0));
            }
            Some(strongest(&mut all))
        };
        (0..vertices).map(of_vertex).collect()
    }
}

fn strongest(all: &mut Vec<(u16, f32)>) -> Influences {
    all.sort_by_key(|&(joint, _)| joint);
    all.dedup_by(|later, kept| {
        let is_repeat = later.0 == kept.0;
        kept.1 += if is_repeat { later.1 } else { 0.0 };
        is_repeat
    });
    all.sort_by(|a, b| b.1.total_cmp(&a.1));
    let four: [_; 4] = std::array::from_fn(|k| all.get(k).copied().unwrap_or_default());
    let weights = four.map(|(_, weight)| weight);
    (four.map(|(joint, _)| joint), (Vec4::from(weights) / weights.iter().sum::<f32>()).into())
}

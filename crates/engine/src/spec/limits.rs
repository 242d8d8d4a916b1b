//! What settings a group may have.

use muster_geom::{Invalid, check};

use super::Kind::{Crowd, Flock, Formation, Herd};
use super::{Kind, Settings};

/// Of a body, in metres.
pub(crate) const LARGEST_RADIUS: f64 = 100.0;

impl Settings {
    pub(crate) fn check(&self, kind: Kind) -> Result<(), Invalid> {
        self.check_ranges()?;
        self.check_owners(kind)?;
        let (speed, width) = (self.speed_or_default().high, 2.0 * self.radius_or_default().high);
        if let Some(most) = self.max_speed.filter(|&most| most < speed) {
            let cause = format!("`max_speed` {most} is less than `speed` {speed}");
            return Err(Invalid::new("max_speed", cause, "raise `max_speed`, or lower `speed`"));
        }
        if let Some(spacing) = self.spacing.filter(|&spacing| spacing < width) {
            let cause =
                format!("bodies {width} m wide would overlap at a `spacing` of {spacing} m");
            return Err(Invalid::new("spacing", cause, "raise `spacing`, or lower `radius`"));
        }
        if self.tiles == Some(true) && self.altitude.is_some() {
            let remedy = "remove `tiles` or `altitude`";
            return Err(Invalid::new("tiles", "flyers cannot walk from tile to tile", remedy));
        }
        Ok(())
    }

    fn check_ranges(&self) -> Result<(), Invalid> {
        let spreads = [
            ("radius", self.radius, 0.01..=LARGEST_RADIUS, "m"),
            ("speed", self.speed, 0.01..=100.0, "m/s"),
            (
                "altitude",
                self.altitude.map(Into::into),
                -check::MAX_LENGTH_METRES..=check::MAX_LENGTH_METRES,
                "m",
            ),
        ];
        for (key, spread, range, unit) in spreads {
            spread.map_or(Ok(()), |spread| spread.check(key, range, unit))?;
        }
        let numbers = [
            ("height", self.height, 0.01..=1000.0, "m"),
            ("max_speed", self.max_speed, 0.01..=200.0, "m/s"),
            ("acceleration", self.acceleration, 0.01..=10_000.0, "m/s²"),
            ("turn_rate", self.turn_rate, 1.0..=100_000.0, "degrees a second"),
            ("priority", self.priority, -10.0..=10.0, ""),
            ("spacing", self.spacing, 0.02..=1000.0, "m"),
            ("stiffness", self.stiffness, 0.0..=10.0, ""),
            ("looseness", self.looseness, 0.0..=1.0, ""),
            ("view", self.view, 0.0..=360.0, "degrees"),
            (
                "neighbours",
                self.neighbours.map(|most| most as f64),
                1.0..=crate::types::MOST_AGENTS as f64,
                "",
            ),
            ("mass", self.mass, 0.1..=100.0, ""),
            ("think", self.think, 0.0..=60.0, "s"),
            ("jostle", self.jostle, 0.0..=10.0, ""),
            ("fear", self.fear, 0.0..=10_000.0, "m"),
        ];
        for (key, value, range, unit) in numbers {
            value.map_or(Ok(()), |value| check::number(key, value, range, unit))?;
        }
        for (key, rule) in [
            ("separation", self.separation),
            ("alignment", self.alignment),
            ("cohesion", self.cohesion),
        ] {
            rule.unwrap_or_default().check().map_err(|fault| fault.within(key))?;
        }
        self.body(self.radius_or_default().high).map(drop)
    }

    fn check_owners(&self, kind: Kind) -> Result<(), Invalid> {
        let keys: [(&str, bool, &[Kind]); 17] = [
            ("spacing", self.spacing.is_some(), &[Formation, Herd]),
            ("stiffness", self.stiffness.is_some(), &[Formation]),
            ("looseness", self.looseness.is_some(), &[Formation]),
            ("recovery", self.recovery.is_some(), &[Formation]),
            ("tiles", self.tiles.is_some(), &[Crowd, Flock, Herd]),
            ("altitude", self.altitude.is_some(), &[Flock]),
            ("view", self.view.is_some(), &[Flock]),
            ("separation", self.separation.is_some(), &[Flock]),
            ("alignment", self.alignment.is_some(), &[Flock]),
            ("cohesion", self.cohesion.is_some(), &[Flock]),
            ("neighbours", self.neighbours.is_some(), &[Flock]),
            ("mass", self.mass.is_some(), &[Flock]),
            ("think", self.think.is_some(), &[Flock]),
            ("leader", self.leader.is_some(), &[Flock]),
            ("jostle", self.jostle.is_some(), &[Herd]),
            ("fears", self.fears.is_some(), &[Herd, Flock]),
            ("fear", self.fear.is_some(), &[Herd, Flock]),
        ];
        keys.into_iter().try_for_each(|(key, is_given, owners)| kind.allows(key, is_given, owners))
    }
}

//! Numbers with either decimal mark, and perhaps a mark between thousands.

const MARKS: [char; 2] = ['.', ','];
/// The marks that stand only between thousands.
const THOUSANDS_MARKS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// A cell's number, and the marks that it was written with. Marks go by their index in `MARKS`.
#[derive(Clone, Copy)]
pub(super) struct ParsedNumber {
    pub value: f64,
    decimal: Option<usize>,
    thousands: Option<usize>,
    /// The value if the decimal mark in fact stands between thousands, as in `1,234`.
    otherwise: Option<f64>,
}

impl ParsedNumber {
    pub fn of(cell: &str) -> Option<Self> {
        let text = cell.replace('−', "-");
        let once = |mark: &usize| text.matches(MARKS[*mark]).count() == 1;
        let decimal = (0..2).filter(once).max_by_key(|&mark| text.find(MARKS[mark]));
        let (whole, fraction) =
            decimal.and_then(|mark| text.split_once(MARKS[mark])).unwrap_or((&text, ""));
        let gap = whole.chars().find(|it| MARKS.contains(it) || THOUSANDS_MARKS.contains(it));
        let plain = gap.map_or(Some(whole.to_owned()), |gap| ungrouped(whole, gap))?;
        let number = |text: String| text.parse().ok().filter(|number: &f64| number.is_finite());
        Some(Self {
            value: number(if decimal.is_some() { format!("{plain}.{fraction}") } else { plain })?,
            decimal,
            thousands: MARKS.iter().position(|&mark| Some(mark) == gap),
            otherwise: decimal.and_then(|mark| number(ungrouped(&text, MARKS[mark])?)),
        })
    }

    pub fn is_ambiguous(self) -> bool {
        self.otherwise.is_some()
    }
}

/// A whole number without the gaps between its thousands, if that is where they stand.
fn ungrouped(text: &str, gap: char) -> Option<String> {
    let mut groups = text.trim_start_matches(['-', '+']).split(gap);
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let first = groups.next().filter(|first| is_digits(first) && !first.starts_with('0'))?;
    ((1..=3).contains(&first.len()) && groups.all(|group| group.len() == 3 && is_digits(group)))
        .then(|| text.replace(gap, ""))
}

/// For each mark, how a table's unambiguous cells use it.
#[derive(Default)]
pub(super) struct MarkUsage {
    is_decimal: [bool; 2],
    is_thousands: [bool; 2],
}

impl MarkUsage {
    pub fn note(&mut self, parsed: ParsedNumber) {
        if !parsed.is_ambiguous() {
            parsed.decimal.into_iter().for_each(|mark| self.is_decimal[mark] = true);
            parsed.thousands.into_iter().for_each(|mark| self.is_thousands[mark] = true);
        }
    }

    /// What a cell means in this table, or else the two things that it can mean.
    pub fn disambiguate(&self, parsed: ParsedNumber, delimiter: u8) -> Result<f64, [f64; 2]> {
        let ParsedNumber { value, decimal: Some(mark), otherwise: Some(large), .. } = parsed else {
            return Ok(parsed.value);
        };
        // Spreadsheets put `;` between cells where decimals have a comma.
        let is_usual = (MARKS[mark] == ',') == (delimiter == b';');
        match (self.is_decimal[mark], self.is_thousands[mark]) {
            (true, false) => Ok(value),
            (false, true) => Ok(large),
            (false, false) if is_usual && !self.is_decimal[1 - mark] => Ok(value),
            _ => Err([value, large]),
        }
    }
}

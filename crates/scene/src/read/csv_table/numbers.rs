//! Numbers with either decimal mark, and perhaps a mark between thousands.

const MARKS: [char; 2] = ['.', ','];
/// These stand only between thousands.
const GAPS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// A cell's number, and what its spelling tells. Marks go by their index in `MARKS`.
#[derive(Clone, Copy)]
pub(super) struct Spelling {
    pub value: f64,
    decimal: Option<usize>,
    thousands: Option<usize>,
    /// What it means if its decimal mark is one between thousands after all, as in `1,234`.
    otherwise: Option<f64>,
}

impl Spelling {
    pub fn of(cell: &str) -> Option<Self> {
        let text = cell.replace('−', "-");
        let once = |mark: &usize| text.matches(MARKS[*mark]).count() == 1;
        let decimal = (0..2).filter(once).max_by_key(|&mark| text.find(MARKS[mark]));
        let (whole, fraction) =
            decimal.and_then(|mark| text.split_once(MARKS[mark])).unwrap_or((&text, ""));
        let gap = whole.chars().find(|it| MARKS.contains(it) || GAPS.contains(it));
        let plain = gap.map_or(Some(whole.to_owned()), |gap| ungrouped(whole, gap))?;
        let number = |text: String| text.parse().ok().filter(|number: &f64| number.is_finite());
        Some(Self {
            value: number(if decimal.is_some() { format!("{plain}.{fraction}") } else { plain })?,
            decimal,
            thousands: MARKS.iter().position(|&mark| Some(mark) == gap),
            otherwise: decimal.and_then(|mark| number(ungrouped(&text, MARKS[mark])?)),
        })
    }

    pub fn is_doubtful(self) -> bool {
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

/// By mark, how the cells of a table that leave no doubt use it.
#[derive(Default)]
pub(super) struct Habits {
    is_decimal: [bool; 2],
    is_thousands: [bool; 2],
}

impl Habits {
    pub fn note(&mut self, spelling: Spelling) {
        if !spelling.is_doubtful() {
            spelling.decimal.into_iter().for_each(|mark| self.is_decimal[mark] = true);
            spelling.thousands.into_iter().for_each(|mark| self.is_thousands[mark] = true);
        }
    }

    /// What a cell means in this table, or else the two things that it can mean.
    pub fn settle(&self, spelling: Spelling, delimiter: u8) -> Result<f64, [f64; 2]> {
        let Spelling { value, decimal: Some(mark), otherwise: Some(large), .. } = spelling else {
            return Ok(spelling.value);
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

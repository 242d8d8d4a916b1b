//! Fast decimal formatting. The standard library's would take longer than the simulation.

/// Appends a number with this many decimals.
#[inline]
pub(crate) fn push_fixed(text: &mut Vec<u8>, number: f64, decimals: u32) {
    let mut units = (number.abs() * f64::from(10u32.pow(decimals)) + 0.5) as u64;
    if number < 0.0 && units > 0 {
        text.push(b'-');
    }
    let (start, mut digits) = (text.len(), 0);
    while units > 0 || digits <= decimals {
        if digits == decimals && digits > 0 {
            text.push(b'.');
        }
        text.push(b'0' + (units % 10) as u8);
        (units, digits) = (units / 10, digits + 1);
    }
    text[start..].reverse();
}

/// Like `push_fixed`, without trailing zeros.
pub(crate) fn push_trimmed(text: &mut Vec<u8>, number: f64, decimals: u32) {
    push_fixed(text, number, decimals);
    if decimals > 0 {
        while text.pop_if(|last| *last == b'0').is_some() {}
        text.pop_if(|last| *last == b'.');
    }
}

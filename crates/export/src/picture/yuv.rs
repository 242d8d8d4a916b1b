//! Converts RGBA pixels to YUV 4:2:0, by BT.709 with limited range.

use fearless_simd::{Level, dispatch};

/// The weights of red, green and blue, in 256ths.
const LUMA_WEIGHTS: [i32; 3] = [47, 157, 16];
const CHROMA_WEIGHTS: [[i32; 3]; 2] = [[-26, -86, 112], [112, -102, -10]];

/// Fills `planes` with Y, U and V for the even `size` at the top left of rows of `stride` pixels.
pub(super) fn convert(rgba: &[u8], stride: usize, size: [usize; 2], planes: &mut Vec<u8>) {
    let [width, height] = size;
    planes.resize(width * height * 3 / 2, 0);
    let (luma, chroma) = planes.split_at_mut(width * height);
    let (blue, red) = chroma.split_at_mut(width * height / 4);
    dispatch!(Level::new(), _simd => {
        for pair in 0..height / 2 {
            let upper = &rgba[8 * stride * pair..][..4 * width];
            let lower = &rgba[8 * stride * pair + 4 * stride..][..4 * width];
            luma_row(upper, &mut luma[2 * pair * width..]);
            luma_row(lower, &mut luma[(2 * pair + 1) * width..]);
            let first = pair * width / 2;
            chroma_rows([upper, lower], [&mut blue[first..], &mut red[first..]]);
        }
    });
}

#[inline(always)]
fn luma_row(rgba: &[u8], luma: &mut [u8]) {
    for (luma, &pixel) in luma.iter_mut().zip(rgba.as_chunks::<4>().0) {
        let pixel = u32::from_le_bytes(pixel);
        let rgb = [pixel & 0xFF, (pixel >> 8) & 0xFF, (pixel >> 16) & 0xFF];
        *luma = (weighted_sum(LUMA_WEIGHTS, rgb, 128 + (16 << 8)) >> 8) as u8;
    }
}

#[inline(always)]
fn chroma_rows([upper, lower]: [&[u8]; 2], [blue, red]: [&mut [u8]; 2]) {
    let squares = upper.as_chunks::<8>().0.iter().zip(lower.as_chunks::<8>().0);
    for ((blue, red), (&upper, &lower)) in blue.iter_mut().zip(red).zip(squares) {
        let (upper, lower) = (u64::from_le_bytes(upper), u64::from_le_bytes(lower));
        // Sums two channels at once, in 16 bits each.
        let sum_pairs = |shift: u32| {
            let alternate_bytes = |pixels: u64| (pixels >> shift) & 0x00FF_00FF_00FF_00FF;
            let columns = alternate_bytes(upper).wrapping_add(alternate_bytes(lower));
            (columns as u32).wrapping_add((columns >> 32) as u32)
        };
        let rgb = [sum_pairs(0) & 0xFFFF, sum_pairs(8) & 0xFFFF, sum_pairs(0) >> 16];
        *blue = (weighted_sum(CHROMA_WEIGHTS[0], rgb, 512 + (128 << 10)) >> 10) as u8;
        *red = (weighted_sum(CHROMA_WEIGHTS[1], rgb, 512 + (128 << 10)) >> 10) as u8;
    }
}

/// Nothing overflows, but a check would keep the callers' loops from being vectorised.
#[inline(always)]
fn weighted_sum(weights: [i32; 3], rgb: [u32; 3], offset: i32) -> i32 {
    let term = |k: usize| weights[k].wrapping_mul(rgb[k] as i32);
    offset.wrapping_add(term(0)).wrapping_add(term(1)).wrapping_add(term(2))
}

#[cfg(test)]
mod tests {
    #[test]
    fn colour_bars_have_the_values_of_bt_709() {
        let bars = [
            ([255, 255, 255], [235, 128, 128]),
            ([255, 0, 0], [63, 102, 240]),
            ([0, 255, 0], [173, 42, 26]),
            ([0, 0, 255], [32, 240, 118]),
        ];
        for ([red, green, blue], [y, u, v]) in bars {
            let (row, mut planes) = ([[red, green, blue, 255]; 2], Vec::new());
            let odd_sized = [&row[..], &[[0; 4]]].concat().repeat(3);
            super::convert(odd_sized.as_flattened(), 3, [2, 2], &mut planes);
            assert!(planes.iter().zip([y, y, y, y, u, v]).all(|(a, b)| a.abs_diff(b) <= 1));
        }
    }
}

//! Recognising no-data values, the numbers that a file holds where it has no height.
//!
//! A file should declare its no-data value, but many do not. An undeclared one is taken as no data if it is too
//! large to be a height, or if it is one of the usual values and lies far below all the file's other numbers.

use super::samples::Samples;

/// A number this far from 0 is no height. Programs write the largest float, or one near it, for no data.
pub const BEYOND_ANY_HEIGHT: f32 = 1e30;
/// The no-data values that elevation models commonly use, and do not always declare.
const COMMON_NO_DATA: [f32; 5] = [-9999.0, -99_999.0, -32_767.0, -32_768.0, i32::MIN as f32];
/// One of [`COMMON_NO_DATA`] is taken as no data if every other point is at least this much higher.
const MIN_GAP_ABOVE_NO_DATA: f32 = 1000.0;
/// A no-data value this far from 0 has more than the six digits to which many programs round what they print.
const MIN_ROUNDED: f32 = 1e6;
/// The largest fraction of a number by which rounding to six digits changes it.
const MAX_ROUNDING: f32 = 5e-6;

/// Whether a number is the declared no-data value, of which the header or the data may hold a rounded form.
pub fn is_no_data(number: f32, declared: f32) -> bool {
    let may_be_rounded = declared.is_finite() && declared.abs() >= MIN_ROUNDED;
    number == declared || (may_be_rounded && (number - declared).abs() <= MAX_ROUNDING * declared.abs())
}

impl Samples {
    /// Makes voids of the numbers that are too large to be heights, whether or not the file declares them.
    pub fn void_huge_values(&mut self) {
        for value in self.values.iter_mut().filter(|value| value.abs() > BEYOND_ANY_HEIGHT) {
            *value = f32::NAN;
        }
    }

    /// The lowest value that is neither a void nor a usual no-data value.
    pub fn lowest_height(&self) -> Option<f32> {
        let is_height = |value: &f32| value.is_finite() && !COMMON_NO_DATA.contains(value);
        self.values.iter().copied().filter(is_height).reduce(f32::min)
    }

    /// The lowest value that is above `floor` and is not a void.
    fn lowest_above(&self, floor: f32) -> Option<f32> {
        self.values.iter().copied().filter(|value| value.is_finite() && *value > floor).reduce(f32::min)
    }

    /// Makes voids of the points that hold a usual no-data value which the file does not declare. A tile that holds
    /// nothing else is judged by `lowest_nearby`, the lowest height of the tiles that it is joined to.
    pub fn find_undeclared_voids(&mut self, lowest_nearby: Option<f32>) {
        if self.is_ours() {
            return;
        }
        let mut lowest = self.lowest_above(f32::MIN);
        if let Some(suspect) = lowest
            && COMMON_NO_DATA.contains(&suspect)
        {
            let next = self.lowest_above(suspect);
            if next.or(lowest_nearby).is_some_and(|next| next - suspect >= MIN_GAP_ABOVE_NO_DATA) {
                for value in self.values.iter_mut().filter(|value| **value == suspect) {
                    *value = f32::NAN;
                }
                self.warnings.push(format!(
                    "{suspect} lies far below all its other heights, and was taken as no data"
                ));
                lowest = next;
            }
        }
        if let Some(suspect) = lowest
            && COMMON_NO_DATA.contains(&suspect)
        {
            let remedy = format!(
                "if that means no data, mark it with `gdal_translate -a_nodata {suspect} IN OUT.tif`"
            );
            self.warnings.push(format!("its lowest height is {suspect}: {remedy}"));
        }
    }
}

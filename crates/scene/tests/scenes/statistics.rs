//! Summaries that panic on an empty list and on a NaN, since either would let a check pass unseen.

#[track_caller]
fn checked(values: impl IntoIterator<Item = f64>) -> impl Iterator<Item = f64> {
    let mut values = values.into_iter().peekable();
    assert!(values.peek().is_some(), "there is nothing to measure");
    values.inspect(|value| assert!(!value.is_nan(), "a measured value is NaN"))
}

#[track_caller]
pub fn max(values: impl IntoIterator<Item = f64>) -> f64 {
    checked(values).fold(f64::NEG_INFINITY, f64::max)
}

#[track_caller]
pub fn min(values: impl IntoIterator<Item = f64>) -> f64 {
    checked(values).fold(f64::INFINITY, f64::min)
}

#[track_caller]
pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        checked(values).fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

#[track_caller]
pub fn percentile(percent: usize, values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = checked(values).collect();
    let rank = values.len() * percent / 100;
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}

#[test]
fn each_summary_is_right_and_refuses_an_empty_list_and_a_nan() {
    let summaries: [fn(Vec<f64>) -> f64; 4] = [max, min, mean, |values| percentile(99, values)];
    for (summary, expected) in summaries.into_iter().zip([-1.0, -200.0, -100.5, -2.0]) {
        assert_eq!(summary((1..=200).map(|number| -f64::from(number)).collect()), expected);
        for values in [vec![], vec![f64::NAN], vec![1.0, f64::NAN, 2.0]] {
            assert!(std::panic::catch_unwind(|| summary(values)).is_err());
        }
    }
}

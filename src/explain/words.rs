//! Numbers, lists and names as the pictures write them.

/// Returns `1,234`, or `1.2e17` for a number beyond those that a float holds exactly.
pub(crate) fn number(count: f64) -> String {
    if count.is_infinite() {
        return "∞".to_owned();
    }
    if count >= 9e15 {
        let exponent = count.log10().floor();
        let tenths = (count / 10_f64.powi(exponent as i32 - 1)).round() as u64;
        return format!("{}.{}e{}", tenths / 10, tenths % 10, exponent as u32);
    }
    with_commas(&(count as u64).to_string())
}

pub(crate) fn with_commas(digits: &str) -> String {
    Vec::from_iter(digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy)).join(",")
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

pub(crate) fn instances(count: f64) -> String {
    match count {
        0.0 => "no instances".to_owned(),
        1.0 => "1 instance".to_owned(),
        f64::INFINITY => "infinitely many instances".to_owned(),
        _ => format!("{} instances", number(count)),
    }
}

/// Returns `a`, `a and b` or `a, b and c`. Of more than four names, only the first three are given.
pub(crate) fn listed(names: &[impl AsRef<str>]) -> String {
    match names.len() {
        0..=4 => listed_in_full(names),
        count => format!("{} and {} more", Vec::from_iter(names[..3].iter().map(AsRef::as_ref)).join(", "), count - 3),
    }
}

/// As [`listed`], however many there are.
pub(crate) fn listed_in_full(names: &[impl AsRef<str>]) -> String {
    let mut text = String::new();
    for (position, name) in names.iter().enumerate() {
        if position > 0 {
            text += if position + 1 == names.len() { " and " } else { ", " };
        }
        text += name.as_ref();
    }
    text
}

pub(crate) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

/// Returns `S(3, 2)`.
pub(crate) fn instance(statement: &str, point: &[impl std::fmt::Display]) -> String {
    format!("{statement}({})", point.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
}

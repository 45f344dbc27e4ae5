//! Finds the known name that a wrong one is most likely a slip for.

/// Names whose edit distance is worked out in one search. The rest are ruled out more cheaply.
const MAX_COMPARED: usize = 64;

/// The known name that `name` is most likely a slip for.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest_by(name, known, strsim::osa_distance)
}

fn nearest_by<'a>(
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
    mut distance: impl FnMut(&str, &str) -> usize,
) -> Option<&'a str> {
    let length = name.chars().count();
    if length > 256 {
        return None;
    }
    let (name, allowed) = (name.to_lowercase(), length.div_ceil(3).min(4));
    let own = letter_counts(&name);
    let mut likely: Vec<_> = (known.into_iter())
        .filter(|other| other.len() <= 4 * (length + allowed))
        .filter(|other| other.chars().count().abs_diff(length) <= allowed)
        .map(|other| (least_edits(&own, &letter_counts(other)), other))
        .filter(|(least, _)| *least <= allowed)
        .collect();
    likely.sort_unstable();
    (likely.into_iter().take(MAX_COMPARED))
        .map(|(_, other)| (distance(&name, &other.to_lowercase()), other))
        .filter(|(distance, _)| *distance <= allowed && *distance < length)
        .min()
        .map(|(_, other)| other)
}

/// How often each letter occurs in `text`, in either case. Some letters share a count.
fn letter_counts(text: &str) -> [u16; 64] {
    let mut counts = [0; 64];
    text.chars().flat_map(char::to_lowercase).for_each(|letter| counts[letter as usize % 64] += 1);
    counts
}

/// A lower bound on the edit distance, since one edit adds at most one letter and removes one.
fn least_edits(a: &[u16; 64], b: &[u16; 64]) -> usize {
    let surplus = |a: &[u16; 64], b: &[u16; 64]| -> usize {
        a.iter().zip(b).map(|(a, b)| usize::from(a.saturating_sub(*b))).sum()
    };
    surplus(a, b).max(surplus(b, a))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_among_thousands_of_like_names_compares_few_and_finds_the_nearest() {
        let known: Vec<_> = (0..4096).map(|n| format!("{}-{n:04}", "long".repeat(20))).collect();
        let (slip, mut compared) = (known[3210].replacen("long", "lng", 1), 0);
        let found = nearest_by(&slip, known.iter().map(String::as_str), |a, b| {
            compared += 1;
            strsim::osa_distance(a, b)
        });
        assert_eq!(found, Some(&*known[3210]));
        assert!(compared <= MAX_COMPARED, "{compared}");
    }
}

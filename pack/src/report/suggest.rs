//! Finds the known name that a wrong one is most likely a slip for.

/// Names whose edit distance is worked out in one search. The rest are ruled out more cheaply.
const MAX_COMPARED: usize = 64;
/// Names that [`likest`] gives.
const MAX_OFFERED: usize = 4;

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

/// The few known names that are most like `name`, the likest first. An artist's names are long, so
/// one that holds the words of `name` counts as well as one that is a slip away.
pub fn likest<'a>(name: &str, known: &[&'a str]) -> Vec<&'a str> {
    let plain = |text: &str| -> String {
        text.chars()
            .take(256)
            .filter(|it| it.is_alphanumeric())
            .flat_map(char::to_lowercase)
            .collect()
    };
    let own = plain(name);
    let score = |other: &&'a str| {
        let theirs = plain(other);
        let holds =
            own.len().min(theirs.len()) > 2 && (theirs.contains(&own) || own.contains(&theirs));
        (strsim::sorensen_dice(&own, &theirs) + f64::from(u8::from(holds)) / 2.0, *other)
    };
    let mut scored: Vec<_> = known.iter().map(score).filter(|it| it.0 >= 0.45).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    let slip = nearest(name, known.iter().copied());
    let others = scored.into_iter().map(|it| it.1).filter(|it| Some(*it) != slip);
    slip.into_iter().chain(others).take(MAX_OFFERED).collect()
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

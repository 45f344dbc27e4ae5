//! Bytes to text, in the encodings that editors and spreadsheets save.

use encoding_rs::{Encoding, SHIFT_JIS, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::UnicodeNormalization;

use crate::report::{Problem, Reporter};

/// Decodes UTF-8 or UTF-16, with or without a byte order mark. Anything else is reported.
pub fn unicode(path: &str, bytes: &[u8], report: &Reporter) -> Option<String> {
    let (encoding, mark) = sniff(bytes);
    let (text, damaged) = encoding.decode_without_bom_handling(&bytes[mark..]);
    if damaged {
        let at = text.find('\u{fffd}').unwrap_or(0);
        let message = format!("this is not {} text", encoding.name());
        let span = report.add_text(path, &text).slice(at..at + 3);
        report.error(span, Problem::new(message, "save the file as UTF-8"));
    }
    (!damaged).then(|| text.into_owned())
}

/// Which Unicode encoding the bytes would be in, and the length of their mark.
pub fn sniff(bytes: &[u8]) -> (&'static Encoding, usize) {
    Encoding::for_bom(bytes).unwrap_or_else(|| {
        // Only UTF-16 has zeros, in the high half of each ASCII character.
        let zeros = |from| bytes.iter().skip(from).step_by(2).filter(|byte| **byte == 0).count();
        match (zeros(0), zeros(1)) {
            (even, odd) if (even + odd) * 16 <= bytes.len() => (UTF_8, 0),
            (even, odd) if odd >= even => (UTF_16LE, 0),
            _ => (UTF_16BE, 0),
        }
    })
}

/// Decodes what [`unicode`] does, and also Shift_JIS and Windows-1252.
pub fn legacy(path: &str, bytes: &[u8], report: &Reporter) -> Option<String> {
    if sniff(bytes) != (UTF_8, 0) || str::from_utf8(bytes).is_ok() {
        return unicode(path, bytes, report);
    }
    let western = WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned();
    let Some(japanese) = SHIFT_JIS.decode_without_bom_handling_and_without_replacement(bytes)
    else {
        return Some(western);
    };
    match reads_as_japanese(&japanese) {
        Some(true) => Some(japanese.into_owned()),
        Some(false) => Some(western),
        None => {
            let at = western.find(|c: char| !c.is_ascii()).unwrap_or(0);
            let message = "this could be either Shift_JIS or Windows-1252";
            let span = report.add_text(path, &western).slice(at..at + 3);
            report.error(span, Problem::new(message, "save the file as \"CSV UTF-8\""));
            None
        }
    }
}

/// Whether text that decodes as Shift_JIS was written in it. Western text that happens to decode
/// gives rare kanji and stray half-width kana, in the middle of Latin words.
fn reads_as_japanese(text: &str) -> Option<bool> {
    let is_kana = |c: char| matches!(c, '\u{3000}'..='\u{30ff}' | '\u{ff01}'..='\u{ff5e}');
    let is_half_width = |c: &char| matches!(c, '\u{ff61}'..='\u{ff9f}');
    // The everyday kanji have first bytes that are not accented letters in Windows-1252.
    let is_common =
        |c: &char| (0x88..=0x9f).contains(&SHIFT_JIS.encode(c.encode_utf8(&mut [0; 4])).0[0]);
    let (mut lone_kanji, mut western, mut rest) = (false, false, text);
    while let Some(start) = rest.find(|c: char| !c.is_ascii()) {
        let (before, tail) = rest.split_at(start);
        let (run, after) = tail.split_at(tail.find(|c: char| c.is_ascii()).unwrap_or(tail.len()));
        let (common, half) =
            (run.chars().filter(is_common).count(), run.chars().filter(is_half_width).count());
        if run.contains(is_kana) || common >= 2 || half >= 3 {
            return Some(true);
        }
        let letter = |c: char| c.is_ascii_alphabetic();
        let in_word = before.ends_with(letter) || after.starts_with(letter);
        western |= in_word || half > 0;
        lone_kanji |= !in_word && common == 1;
        rest = after;
    }
    (lone_kanji != western).then_some(lone_kanji)
}

/// One spelling for text that looks alike: full-width letters and digits become plain ones, and
/// accents join their letters.
pub fn folded(text: String) -> String {
    if text.is_ascii() { text } else { text.nfkc().collect() }
}

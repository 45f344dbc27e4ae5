//! Bytes to text, in the encodings that editors and spreadsheets save.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::report::{Problem, Report};

/// Decodes UTF-8 or UTF-16, with or without a byte order mark. Anything else is reported.
pub fn unicode(path: &str, bytes: &[u8], report: &Report) -> Option<String> {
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
fn sniff(bytes: &[u8]) -> (&'static Encoding, usize) {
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

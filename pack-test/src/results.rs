//! How a test went, for people and for tools.

use aggro_pack::printable;
use serde::Serialize;

/// How a test went.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TestResult {
    pub name: String,
    /// `file:line`
    pub place: String,
    pub passed: bool,
    pub seeds: u32,
    pub expectations: Vec<ExpectationResult>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExpectationResult {
    pub text: String,
    pub place: String,
    pub passed: bool,
    /// The seeds in which it held.
    pub held: u32,
    /// For a failure: what was seen, and the decisions in a seed that shows it.
    pub explanation: Option<String>,
}

/// One line for a pass, and the reasons for a failure.
impl std::fmt::Display for TestResult {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut lines =
            vec![format!("{}  {}", if self.passed { "ok    " } else { "FAILED" }, self.name)];
        for ExpectationResult { text, place, held, explanation, .. } in &self.expectations {
            let Some(explanation) = explanation else { continue };
            lines.push(format!("  {place}: {text}"));
            let percent = f64::from(*held) * 100.0 / f64::from(self.seeds);
            lines.push(format!("  It held in {held} of {} seeds ({percent:.1}%).", self.seeds));
            lines.extend(explanation.lines().map(|line| format!("  {line}")));
        }
        f.write_str(&lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n"))
    }
}

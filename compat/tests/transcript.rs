//! What the release answered to each step of a script, for today's build to match.
//!
//! An answer is a set of facts, such as `status 200` and `.rooms[].name string`. Today's must have
//! all of the release's, and may have more.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::program::{eventually, release_programs};
use crate::{released, released_text};

pub type Facts = BTreeSet<String>;

/// The status or exit code of an answer, and the path and type of each value in it.
pub fn facts(status: impl std::fmt::Display, answer: &Value) -> Facts {
    let mut facts = Facts::from([format!("status {status}")]);
    describe("", answer, &mut facts);
    facts
}

fn describe(path: &str, value: &Value, facts: &mut Facts) {
    let sort = match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(key, it)| describe(&format!("{path}.{key}"), it, facts));
            return;
        }
        Value::Array(items) => {
            for item in items {
                let tag = item["type"].as_str().unwrap_or("");
                describe(&format!("{path}[{tag}]"), item, facts);
            }
            "array"
        }
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
    };
    facts.insert(format!("{path} {sort}").trim().to_owned());
}

/// Whether `fact` still holds. Whether a value is null may change from run to run.
fn holds(fact: &str, now: &Facts) -> bool {
    let path = fact.rsplit_once(' ').map_or("", |(path, _)| path);
    let is_present = || now.iter().any(|other| other.starts_with(&format!("{path} ")));
    now.contains(fact)
        || now.contains(&format!("{path} null"))
        || (fact.ends_with(" null") && is_present())
}

pub struct Transcript {
    file: String,
    /// The release's answers to the steps that are still to come, or while recording, so far.
    answers: BTreeMap<String, Facts>,
}

impl Transcript {
    pub fn open(name: &str) -> Transcript {
        let file = format!("answers/{name}.json");
        let answers = match release_programs() {
            Some(_) => BTreeMap::new(),
            None => serde_json::from_str(&released_text(&file)).unwrap(),
        };
        Transcript { file, answers }
    }

    #[track_caller]
    pub fn check(&mut self, step: &str, now: Facts) {
        self.compare(step, now).unwrap_or_else(|problem| panic!("{problem}"));
    }

    /// Asks again until the answer is whole, for one that fills in as a room plays.
    #[track_caller]
    pub fn poll(&mut self, step: &str, mut ask: impl FnMut() -> Facts) {
        if release_programs().is_some() {
            std::thread::sleep(std::time::Duration::from_secs(3));
        }
        eventually(|| self.compare(step, ask()));
    }

    fn compare(&mut self, step: &str, now: Facts) -> Result<(), String> {
        if release_programs().is_some() {
            assert!(self.answers.insert(step.to_owned(), now).is_none(), "`{step}` is repeated");
            return Ok(());
        }
        let was =
            self.answers.get(step).unwrap_or_else(|| panic!("the release never ran `{step}`"));
        let lost: Vec<_> = was.iter().filter(|fact| !holds(fact, &now)).collect();
        if !lost.is_empty() {
            return Err(format!("`{step}` has lost {lost:#?}; it gave {now:?}"));
        }
        self.answers.remove(step);
        Ok(())
    }

    pub fn finish(self) {
        if release_programs().is_some() {
            let text = serde_json::to_string_pretty(&self.answers).unwrap() + "\n";
            return std::fs::write(released(&self.file), text).unwrap();
        }
        assert!(self.answers.is_empty(), "steps were left out: {:?}", self.answers.keys());
    }
}

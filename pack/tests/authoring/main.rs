//! The compiler, as an author meets it.

mod content;
mod damaged_models;
mod folders;
mod formats;
mod generated;
mod gltf;
mod idle;
mod importing;
mod layers;
mod manual;
mod messages;
mod models;
mod proportion;
mod schema;
mod scripted_combat;
mod scripts;
mod sheets;
mod untrusted;
mod workbooks;

use aggro_pack::{Sources, check};
use aggro_sim::brain::Registry;
use aggro_sim::content::{Content, Hit, Kind, Motion};
use aggro_sim::pack::Pack;

fn compile(sources: &Sources) -> Pack {
    check(sources, &Registry::default()).into_result().unwrap()
}

fn pack(text: &str) -> Pack {
    compile(&Sources::sketch(text))
}

/// Every diagnostic, as it is shown.
fn told(sources: &Sources) -> String {
    check(sources, &Registry::default()).diagnostics.to_string()
}

/// Every diagnostic on one line, with its place and its hint.
fn briefly(diagnostics: &aggro_pack::Diagnostics) -> String {
    let line = |it: &aggro_pack::Diagnostic| {
        let hint = it.hint.as_deref().unwrap_or_default();
        format!(
            "{}:{}:{}: {:?}: {} ({hint})\n",
            it.file, it.line, it.column, it.severity, it.message
        )
    };
    diagnostics.all().iter().map(line).collect()
}

fn at<'p>(pack: &'p Pack, difficulty: &str) -> &'p Content {
    let all = &pack.data().difficulties;
    &all[all.find(difficulty).unwrap()]
}

fn kind<'c>(content: &'c Content, name: &str) -> &'c Kind {
    &content.kinds[content.kinds.find(name).unwrap()]
}

fn motion<'c>(content: &'c Content, name: &str) -> &'c Motion {
    &content.motions[content.motions.find(name).unwrap()]
}

/// The total damage of each hit group of a motion.
fn damage(content: &Content, name: &str) -> Vec<i32> {
    let total = |hit: &Hit| hit.damage.iter().map(|(_, points)| points).sum();
    motion(content, name).groups.iter().map(|hit| total(&content.hits[*hit])).collect()
}

/// Runs a pack's own tests. It must have no diagnostics.
fn run_tests(sources: &Sources) -> Vec<aggro_pack_test::TestResult> {
    let registry = Registry::default();
    let checked = check(sources, &registry);
    assert_eq!(checked.diagnostics, Default::default());
    checked
        .tests
        .iter()
        .map(|test| aggro_pack_test::run(test, checked.pack.as_ref().unwrap(), &registry))
        .collect()
}

/// Says how many tests the pack has, and fails unless they all pass.
fn passing(sources: &Sources) -> usize {
    let results = run_tests(sources);
    results.iter().for_each(|result| assert!(result.passed, "\n{result}"));
    results.len()
}

//! The manual's examples, and its generated pages.

use super::*;

/// Each fenced block of a page: the words after its fence, its text, and the prose that follows.
fn blocks(page: &str) -> Vec<(&str, &str, &str)> {
    let parts: Vec<_> = page.split("```").skip(1).collect();
    let block = |pair: &[&'_ str]| pair[0].find('\n').unwrap();
    parts
        .chunks(2)
        .map(|pair| (&pair[0][..block(pair)], &pair[0][block(pair) + 1..], pair[1]))
        .collect()
}

#[test]
fn the_starter_pack_is_clean_and_passes_a_test_for_each_kind_of_brain() {
    assert_eq!(passing(&Sources::starter()), 4);
}

#[test]
fn the_tutorial_goes_as_it_says() {
    let steps = blocks(include_str!("../../../docs/tutorial.md"));
    let (mut sources, mut last) = (Sources::starter(), ("", ""));
    let shows = |said: String, text: &str| {
        let said: Vec<_> = said.lines().map(str::trim).collect();
        assert!(text.lines().all(|line| said.contains(&line.trim())), "{}", said.join("\n"));
    };
    for (index, &(fence, text, prose)) in steps.iter().enumerate() {
        match fence.split_once(' ') {
            Some(("text", "check")) => shows(told(&sources), text),
            Some(("text", "test")) => {
                shows(
                    run_tests(&sources).iter().map(|result| format!("{result}\n")).collect(),
                    text,
                );
                let mend: Vec<_> = prose.split('`').skip(1).step_by(2).collect();
                sources.insert(last.0, last.1.replace(mend[0], mend[1]));
            }
            Some((_, path)) => {
                sources.insert(path, text);
                last = (path, text);
                if !steps[index + 1].0.starts_with("text") {
                    passing(&sources);
                }
            }
            None => {}
        }
    }
    assert_eq!(passing(&sources), 10);
}

#[test]
fn the_boss_guide_is_clean_after_each_step_and_its_boss_fights() {
    let (mut sources, mut passed) = (Sources::starter(), 0);
    for (fence, text, _) in blocks(include_str!("../../../docs/boss.md")) {
        if let Some((_, path)) = fence.split_once(' ') {
            sources.insert(path, text);
            passed = passing(&sources);
        }
    }
    assert_eq!(passed, passing(&Sources::starter()) + 3);
}

#[test]
fn every_example_in_the_reference_is_a_clean_pack() {
    let pages = [
        include_str!("../../../docs/brains.md"),
        include_str!("../../../docs/packs.md"),
        include_str!("../../../docs/pack-tests.md"),
        include_str!("../../../docs/levels.md"),
        include_str!("../../../docs/encounters.md"),
    ];
    let host = "brain b range=2 { idle }; enemy wolf { brain b }; difficulty easy; difficulty hard";
    for (fence, text, _) in pages.into_iter().flat_map(blocks) {
        match fence {
            "kdl" => passing(&Sources::sketch(text)),
            "csv" => {
                passing(&Sources::sketch(&format!("{host}; balance \"b.csv\"")).with("b.csv", text))
            }
            other => panic!("nothing checks a block of {other:?}"),
        };
    }
}

/// Fails unless `docs/NAME.md` is `page`, which `aggro NAME` prints.
fn assert_current(name: &str, page: &str) {
    let path = format!("{}/../docs/{name}.md", env!("CARGO_MANIFEST_DIR"));
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        std::fs::write(&path, page).unwrap();
    }
    let kept = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(kept == page, "run `cargo run -- {name} > docs/{name}.md`");
}

#[test]
fn the_node_reference_is_current() {
    assert_current("nodes", &aggro_pack::reference(&Registry::default()));
}

#[test]
fn the_settings_reference_is_current() {
    assert_current("settings", &aggro_pack::settings_reference());
}

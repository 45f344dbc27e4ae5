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
    let forge = include_bytes!("../../../examples/smithy/forge.glb");
    let mut sources = Sources::starter().with("smith.glb", gltf::SMITH).with("forge.glb", forge);
    let draft = aggro_pack::import(&sources, "forge.glb", &Default::default()).unwrap().draft;
    assert!(include_str!("../../../docs/boss.md").contains(draft.split_once('\n').unwrap().1));
    let mut passed = 0;
    for (fence, text, _) in blocks(include_str!("../../../docs/boss.md")) {
        if let Some((_, path)) = fence.split_once(' ') {
            sources.insert(path, text);
            passed = passing(&sources);
        }
    }
    assert_eq!(passed, passing(&Sources::starter()) + 3);
}

#[test]
fn the_listing_of_a_model_is_as_the_manual_shows() {
    let blocks = blocks(include_str!("../../../docs/models.md"));
    let shown = blocks.iter().find(|(fence, ..)| *fence == "text import").unwrap().1;
    let imported = aggro_pack::import(&gltf::with_models(""), "smith.glb", &Default::default());
    assert!(imported.unwrap().listing.starts_with(shown));
}

/// Every page under `docs`, by its file's name.
fn pages() -> Vec<(String, String)> {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs")).unwrap();
    let paths = files.map(|file| file.unwrap().path());
    let read = |path: std::path::PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        (path.file_name().unwrap().to_string_lossy().into_owned(), text)
    };
    paths.filter(|path| path.extension().is_some_and(|it| it == "md")).map(read).collect()
}

/// Fails with the page's name and the example unless `sources` are clean and pass their tests, and
/// gives how many those are.
fn example(page: &str, text: &str, sources: &Sources) -> usize {
    assert_eq!(told(sources), "", "in {page}:\n{text}");
    let results = run_tests(sources);
    results.iter().for_each(|result| assert!(result.passed, "in {page}:\n{result}"));
    results.len()
}

/// A new page needs nothing here. A block that is fenced as `kdl` is a whole pack, less what
/// `Sources::sketch` fills in, and one fenced as `csv` is a balance sheet.
#[test]
fn every_example_of_every_page_is_a_clean_pack_that_passes_its_tests() {
    let host = r#"pack format=2; balance "b.csv"; difficulty easy; difficulty hard
        brain b range=2 { idle }; enemy wolf { brain b }"#;
    let mut tests = 0;
    for (name, page) in pages() {
        for (fence, text, _) in blocks(&page) {
            tests += match fence {
                "kdl" => example(&name, text, &gltf::with_models(text)),
                "csv" => example(&name, text, &Sources::sketch(host).with("b.csv", text)),
                _ => 0,
            };
        }
    }
    assert!(tests >= 20, "{tests}");
}

#[test]
fn the_first_example_of_a_pack_is_clean_when_it_is_alone_in_a_folder() {
    let (folder, (_, text, _)) =
        (tempfile::tempdir().unwrap(), blocks(include_str!("../../../docs/packs.md"))[0]);
    std::fs::write(folder.path().join("pack.kdl"), text).unwrap();
    let checked = aggro_pack::check_dir(folder.path(), &Registry::default());
    assert_eq!(checked.diagnostics.to_string(), "");
    assert!(checked.pack.is_some());
}

/// A page of recipes has that word in its title.
#[test]
fn every_recipe_has_a_test_and_can_be_added_to_a_new_pack() {
    let (own, mut recipes) = (passing(&Sources::starter()), 0);
    let is_recipes =
        |page: &str| page.lines().next().is_some_and(|it| it.to_lowercase().contains("recipes"));
    for (name, page) in pages().into_iter().filter(|(_, page)| is_recipes(page)) {
        for (_, text, _) in blocks(&page).into_iter().filter(|(fence, ..)| *fence == "kdl") {
            let registry = Registry::default();
            let checked = check(&Sources::starter().with("recipe.kdl", text), &registry);
            assert_eq!(checked.diagnostics.to_string(), "", "in {name}:\n{text}");
            assert!(checked.tests.len() > own, "in {name}, this has no test:\n{text}");
            for test in checked.tests.iter().filter(|test| test.place.starts_with("recipe.kdl")) {
                let result = aggro_pack_test::run(test, checked.pack.as_ref().unwrap(), &registry);
                assert!(result.passed, "in {name}:\n{result}");
            }
            recipes += 1;
        }
    }
    assert!(recipes >= 14, "{recipes}");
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

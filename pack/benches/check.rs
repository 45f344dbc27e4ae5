//! How long a large pack takes to check: `cargo bench -p aggro-pack`. The target is a second.

use aggro_pack::{Sources, check};
use aggro_sim::brain::Registry;

const STARTERS: [&str; 4] = ["rat", "sentry", "ogre", "fencer"];

/// The starter pack, grown to `kinds` kinds at its three difficulties. Each kind has a file, a
/// brain, a test, about ten motions and three rows of a balance sheet to itself, and a quarter of them a
/// table of 40 rows.
fn large(kinds: usize) -> Sources {
    let mut sources = Sources::starter();
    let mut balance = "enemy;difficulty;health;speed;sensors.sight\n".to_owned();
    for index in STARTERS.len()..kinds {
        let model = STARTERS[index % STARTERS.len()];
        let name = format!("{model}{index}");
        let copy = |extension| {
            let bytes = sources.get(&format!("enemies/{model}.{extension}"))?;
            Some(
                String::from_utf8_lossy(bytes)
                    .replace(model, &name)
                    .replace("bolt", &format!("bolt{index}")),
            )
        };
        let (mut text, mut table) = (copy("kdl").unwrap_or_default(), copy("csv"));
        for motion in 0..8 {
            text += &format!(
                "motion {name}-{motion} 90 {{
                    tracking 0 20; travel 20 40 forward=2; cancel 70 89
                    hitbox 30 40 damage={index} {{ arc radius=2 heading=-60; arc radius=3 heading=60 }}
                }}\n"
            );
        }
        if let Some(table) = &mut table {
            let row = |row| {
                format!(
                    "r{row},1,attack {name}-{},distance < {row} and health > 20,50,60\n",
                    row % 8
                )
            };
            table.extend((1..=36).map(row));
            sources.insert(&format!("enemies/{name}.csv"), table);
        }
        sources.insert(&format!("enemies/{name}.kdl"), text);
        for (step, difficulty) in ["easy", "normal", "hard"].into_iter().enumerate() {
            balance += &format!("{name};{difficulty};{};3,{step};20\n", index * (step + 1));
        }
    }
    sources.with("more.csv", balance).with("more.kdl", "balance \"more.csv\"")
}

#[divan::bench(args = [100, 400], sample_count = 10)]
fn kinds_at_three_difficulties(bencher: divan::Bencher, kinds: usize) {
    let (sources, registry) = (large(kinds), Registry::default());
    let pack = check(&sources, &registry).into_result().unwrap();
    let sizes: Vec<_> =
        pack.data().difficulties.rows().iter().map(|each| each.kinds.rows().len()).collect();
    assert_eq!(sizes, [kinds; 3]);
    bencher.bench(|| check(&sources, &registry));
}

fn main() {
    divan::main();
}

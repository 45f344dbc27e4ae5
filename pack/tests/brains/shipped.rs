//! The embedded pack's enemies.

use aggro_pack::{Sources, check};
use aggro_sim::brain::Registry;
use aggro_sim::dice::Dice;
use aggro_sim::timeline::Event;

use crate::rig::{Rig, stage};

#[test]
fn the_embedded_pack_has_no_warning() {
    assert_eq!(check(&Sources::embedded(), &Registry::default()).diagnostics.to_string(), "");
}

#[test]
fn three_quarters_of_the_horde_move_on_every_tick() {
    let mut rig = Rig::on(stage(&Sources::embedded(), &Registry::default(), Some("horde"), None));
    let (encounter, mut dice) = (rig.stage.encounter().clone(), Dice::new(3));
    (0..).zip(&encounter.entrances).for_each(|(player, at)| rig.put(player, *at));
    for spawn in &encounter.spawns {
        let kind = rig.stage.content().kinds[spawn.kind].name.clone();
        (0..spawn.count)
            .for_each(|_| _ = rig.spawn(&kind, spawn.at + dice.in_disc(spawn.radius), dice.key()));
    }
    let places = |rig: &Rig| rig.agents.granted().map(|it| it.body.position()).collect::<Vec<_>>();
    let moving = (0..1800).map(|_| {
        let before = places(&rig);
        before.iter().zip(places(rig.run(1))).filter(|(from, to)| **from != *to).count()
    });
    let moving: Vec<_> = moving.skip(10).collect();
    let (least, mean) = (moving.iter().min().unwrap(), moving.iter().sum::<usize>() / moving.len());
    let attacks = rig.events.iter().filter(|event| matches!(event, Event::Committed(_))).count();
    assert!(
        *least >= 60 && attacks > 100,
        "{least} moved at the least, {mean} on average; {attacks} attacks"
    );
}

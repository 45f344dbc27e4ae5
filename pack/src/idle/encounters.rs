//! The encounters that have no foe, and so win themselves.

use std::collections::BTreeMap;

use aggro_sim::content::Trigger;
use aggro_sim::validate::Part;

use super::Search;
use crate::report::Problem;
use crate::schema::blocks::bodies::PLAYERS;

impl Search<'_> {
    /// An enemy is an ally if any class of the pack is of its faction, whoever is in the room.
    pub fn encounters(&mut self) {
        let content = self.content;
        let sides: BTreeMap<_, _> =
            content.classes.rows().iter().map(|it| (it.build.faction, it)).collect();
        for encounter in content.encounters.rows() {
            let counts_foes = |trigger: &Trigger| matches!(trigger, Trigger::Remaining(_));
            let kinds = encounter.all_spawns().map(|spawn| &content.kinds[spawn.kind]);
            let allies: Option<Vec<_>> =
                kinds.map(|it| Some((it, *sides.get(&it.build.faction)?))).collect();
            let (Some(allies), Some(win)) = (allies, &encounter.win) else { continue };
            if allies.is_empty() || !win.beat.when.iter().all(counts_foes) {
                continue;
            }
            let (name, node) = (&encounter.name, self.node("encounter", &encounter.name));
            match allies.iter().find(|(kind, _)| content.factions[kind.build.faction] != PLAYERS) {
                Some((kind, class)) => {
                    let message = format!(
                        "the encounter `{name}` wins itself: this class's faction makes `{}` an ally, which leaves no foe",
                        kind.name
                    );
                    let hint =
                        "give the class or the enemy another faction, or write `win slain=…`";
                    let span = self.span(self.node("class", &class.name), Part::Setting("faction"));
                    self.add(node, span, Problem::new(message, hint));
                }
                None => {
                    let message = format!(
                        "the encounter `{name}` wins itself: all that it spawns are allies"
                    );
                    let hint = "spawn a foe, or give `win` something else to wait for";
                    self.add(node, node.title_span(), Problem::new(message, hint));
                }
            }
        }
    }
}

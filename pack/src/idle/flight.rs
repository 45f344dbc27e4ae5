//! Flight that never leaves the floor, and what is written for the air in a body that cannot get there.

use std::collections::BTreeSet;

use aggro_sim::brain::{Brain, Registry};
use aggro_sim::content::{Build, Motion};
use aggro_sim::id::KindId;
use aggro_sim::math::Len;
use aggro_sim::validate::Part;

use super::{Search, lines};
use crate::report::Problem;
use crate::schema::blocks::motions::travel;

const TAKE_OFF: &str = "take-off";

fn rises(motion: &Motion) -> bool {
    motion.root.iter().any(|step| step.y > Len::ZERO)
}

fn can_rise(build: &Build) -> bool {
    build.flight.is_some() || build.leaps
}

impl Search<'_> {
    pub fn flight(&mut self) {
        let (content, mut lifted) = (self.content, BTreeSet::new());
        for (id, motion) in content.motions.iter() {
            let (name, by) = (&motion.name, &self.roles.0[id]);
            let node = self.node("motion", name);
            if rises(motion) || motion.dive.is_some() {
                lifted.extend(by.kinds.iter().copied());
            }
            // A player's own controller may jump with the motion.
            if rises(motion)
                && !by.is_empty()
                && by.classes.is_empty()
                && !by.builds(content).any(can_rise)
            {
                let up = lines(node, travel::BLOCK.word)
                    .find_map(|it| lines(it, travel::UP.name).next());
                let why = format!("no enemy that plays `{name}` can leave the floor");
                let hint = "give one leaps=yes, or a `flight` line";
                let problem = match up {
                    Some(_) => Problem::idle("up", why, hint),
                    None => Problem::new(format!("the root of this clip rises, but {why}"), hint),
                };
                self.add(node, up.unwrap_or(node).span(), problem);
            }
            if motion.lands && !by.is_empty() && by.builds(content).all(|it| it.flight.is_none()) {
                let why = format!("no body that plays `{name}` flies");
                let problem = Problem::idle("lands", why, "give one a `flight` line");
                self.add(node, self.span(node, Part::Setting("lands")), problem);
            }
        }
        self.fliers(|id| lifted.contains(&id));
    }

    fn fliers(&mut self, is_lifted: impl Fn(KindId) -> bool) {
        let (content, brains) = (self.content, &self.content.brains);
        // A game may have a node of its own by that name.
        let node = brains.types.iter().find(|(_, it)| it.0 == TAKE_OFF).map(|(id, _)| id);
        let node =
            node.filter(|_| self.cx.registry.spec(TAKE_OFF) == Registry::default().spec(TAKE_OFF));
        let takes_off =
            |brain: &Brain| brain.calls.rows().iter().any(|call| Some(call.node) == node);
        let takes_off: Vec<_> = brains.brains.rows().iter().map(takes_off).collect();
        let fliers = content.kinds.rows().iter().filter(|kind| kind.build.flight.is_some());
        let winged: BTreeSet<_> = fliers.map(|kind| &brains.brains[kind.brain].name).collect();

        for (id, kind) in content.kinds.iter() {
            let (node, brain) = (self.node("enemy", &kind.name), &brains.brains[kind.brain].name);
            let (takes_off, is_base) =
                (takes_off[usize::from(kind.brain.0)], self.is_template(node));
            let mut add = |key, what, why: &str, hint: &str| {
                self.add(node, self.span(node, Part::Setting(key)), Problem::idle(what, why, hint));
            };
            match kind.build.flight {
                None if takes_off && !winged.contains(brain) => {
                    let why = format!("no enemy with the brain `{brain}` flies");
                    add("brain", TAKE_OFF, &why, "give one a `flight` line");
                }
                _ if is_base => {}
                None if kind.build.leaps && !is_lifted(id) => {
                    add(
                        "leaps",
                        "leaps",
                        "none of its motions travels up",
                        "give one `travel` with `up`",
                    );
                }
                Some(_) if !takes_off && !is_lifted(id) => {
                    let hint =
                        "give its brain `take-off`, or one of its motions `travel` with `up`";
                    add("flight", "flight", "it never leaves the floor", hint);
                }
                Some(flight) if flight.crash.is_some() && flight.fall.is_none() => {
                    add("flight", "crash", "nothing brings it down", "give it a `fall` motion");
                }
                _ => {}
            }
        }
    }
}

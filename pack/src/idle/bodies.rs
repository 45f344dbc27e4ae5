//! The resistances, reactions and parts of a body that nothing can bring into play.

use std::collections::{BTreeMap, BTreeSet};

use aggro_sim::brain::Value;
use aggro_sim::content::{BodyPart, Build};
use aggro_sim::id::{DamageTypeId, MeterId, PartId, ReactionId};
use aggro_sim::math::Vec3;
use aggro_sim::shape::Shape;
use aggro_sim::validate::Part;

use super::hits::Attack;
use super::{Search, lines};
use crate::content::roles::{Factions, values};
use crate::report::Problem;
use crate::schema::blocks::bodies::resist::SHARE;
use crate::syntax::Node;

/// Something that a hit can do to a body.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Harm {
    Damage(DamageTypeId),
    Drain(MeterId),
    Reaction(ReactionId),
}

/// The factions that can do each harm.
type Harms = BTreeMap<Harm, Factions>;

/// The line `word NAME` of a declaration, or failing that the declaration.
fn line<'n>(node: &'n Node, word: &str, name: &str) -> &'n Node {
    lines(node, word).find(|line| line.title() == name).unwrap_or(node)
}

fn encloses(outer: Shape, inner: Shape) -> bool {
    let ((start, end, room), (from, to, radius)) = (outer.rod(), inner.rod());
    let depth = |point: Vec3| start.lerp(end, point.share_along(start, end)).distance(point);
    depth(from).max(depth(to)) + radius < room
}

impl<'a> Search<'a> {
    pub fn bodies(&mut self, attacks: &[Attack<'a>]) {
        let (content, mut harms) = (self.content, Harms::new());
        for Attack { hit, wielders, .. } in attacks.iter().filter(|it| !it.hit.is_aid()) {
            let damage = hit.damage.iter().filter(|it| it.1 > 0).map(|it| Harm::Damage(it.0));
            let drains = hit.drains.iter().map(|it| Harm::Drain(it.0));
            for harm in damage.chain(drains).chain(hit.reaction.map(Harm::Reaction)) {
                harms.entry(harm).or_default().extend(wielders);
            }
        }
        let poses = content.motions.rows().iter().flat_map(|motion| &motion.poses);
        let posed: BTreeSet<_> = poses.map(|track| track.part).collect();
        for class in content.classes.rows() {
            self.defences(self.node("class", &class.name), &class.build, &harms);
        }
        for kind in content.kinds.rows() {
            let node = self.node("enemy", &kind.name);
            self.defences(node, &kind.build, &harms);
            self.parts(node, &kind.build, &posed);
        }
        self.parts_in_brains();
    }

    fn defences(&mut self, node: &Node, build: &Build, harms: &Harms) {
        let content = self.content;
        let suffers =
            |harm| harms.get(&harm).is_some_and(|by| by.iter().any(|it| *it != build.faction));
        // A difficulty's `enemy-damage` compiles to resistances too, so these are taken as written.
        for resist in lines(node, "part").chain([node]).flat_map(|owner| lines(owner, "resist")) {
            let name = resist.title();
            // A sheet's column has a cell for every body, and zero is how it says none.
            if resist.args.get(1).and_then(|it| self.cx.read(it, SHARE.ty)) == Some(0) {
                continue;
            }
            if content
                .damage_types
                .find(name)
                .is_some_and(|id| !harms.contains_key(&Harm::Damage(id)))
            {
                let why = format!("nothing deals `{name}` damage");
                let hint = format!("give a hit `damage {name} 10`, or leave it out");
                self.add(node, resist.span(), Problem::idle("resist", why, hint));
            }
        }
        let mut by_meters = BTreeSet::new();
        for meter in &build.meters {
            let Some(id) = meter.depletion.and_then(|it| it.reaction) else { continue };
            let (name, reaction) = (&content.meters[meter.id], &content.reactions[id]);
            by_meters.insert(id);
            let found = if build.reaction(id).is_none() {
                let why = format!("this body has no reaction `{reaction}`");
                Problem::idle("reaction", why, format!("add `react {reaction} MOTION`"))
            } else if !suffers(Harm::Drain(meter.id)) {
                let why = format!("no foe of this body drains `{name}`");
                Problem::idle("reaction", why, format!("give a foe's hit `drain {name} 10`"))
            } else {
                continue;
            };
            self.add(node, line(node, "meter", name).span(), found);
        }
        for (id, _) in &build.reactions {
            let name = &content.reactions[*id];
            if !by_meters.contains(id) && !suffers(Harm::Reaction(*id)) {
                let why = format!("no foe's hit and none of this body's meters asks for `{name}`");
                let found =
                    Problem::idle("react", why, format!("give a foe's hit reaction={name}"));
                self.add(node, line(node, "react", name).span(), found);
            }
        }
    }

    fn parts(&mut self, node: &Node, build: &Build, posed: &BTreeSet<PartId>) {
        let names = &self.content.parts;
        for part in &build.parts {
            let (name, span) = (&names[part.id], line(node, "part", &names[part.id]).span());
            let hides = |outer: &&BodyPart| {
                [outer.id, part.id].iter().all(|id| !posed.contains(id))
                    && outer.breakage.is_none_or(|it| !it.severs)
                    && encloses(outer.shape, part.shape)
            };
            if let Some(outer) = build.parts.iter().find(hides) {
                let why =
                    format!("it lies inside `{}`, which is always hit first", names[outer.id]);
                let hint = "move it out, `pose` it in a motion, or let the outer part sever";
                self.add(node, span, Problem::idle(&format!("part {name}"), why, hint));
            } else if part.breakage.is_some() && part.damage_taken == 0 {
                let why = format!("`{name}` takes no damage, so it never breaks");
                self.add(node, span, Problem::idle("health", why, "raise its `damage-taken`"));
            }
        }
    }

    /// A brain may be shared by enemies of which only some have the part that it asks about.
    fn parts_in_brains(&mut self) {
        let (content, brains) = (self.content, &self.content.brains.brains);
        let mut breakable = BTreeSet::new();
        for kind in content.kinds.rows() {
            let parts = kind.build.parts.iter().filter(|part| part.breakage.is_some());
            breakable.extend(parts.map(|part| (&brains[kind.brain].name, part.id)));
        }
        let mut seen = BTreeSet::new();
        for kind in content.kinds.rows().iter().filter(|kind| seen.insert(kind.brain)) {
            let (brain, node) = (&brains[kind.brain], self.node("enemy", &kind.name));
            let asked = values(brain)
                .filter_map(|it| if let Value::Part(id) = it { Some(*id) } else { None });
            for id in asked.collect::<BTreeSet<_>>() {
                let name = &content.parts[id];
                if !breakable.contains(&(&brain.name, id)) {
                    let why = format!(
                        "no enemy with the brain `{}` has a `{name}` that can break",
                        brain.name
                    );
                    let found = Problem::idle(
                        &format!("broken({name})` or `part-health({name})"),
                        why,
                        "give that part a `health`",
                    );
                    self.add(node, self.span(node, Part::Setting("brain")), found);
                }
            }
        }
    }
}

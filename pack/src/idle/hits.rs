//! The effects of a hit that no victim could feel, and the zones that never appear.

use std::collections::BTreeMap;

use aggro_sim::content::{CueKind, Hit, Kind, Modifier, Policy};
use aggro_sim::id::{HitId, ReactionId};
use aggro_sim::validate::Part;

use super::Search;
use crate::content::roles::{Factions, can_meet};
use crate::report::{Problem, Span};
use crate::syntax::Node;

/// A hitbox, a ray, a projectile or a zone.
pub struct Attack<'a> {
    owner: &'a Node,
    span: Span,
    pub hit: &'a Hit,
    /// The factions that can deal it, which is all of them if no body is known to.
    pub wielders: Factions,
}

impl<'a> Search<'a> {
    /// Lists every attack, and notes each zone that nothing places.
    pub fn attacks(&mut self) -> Vec<Attack<'a>> {
        let content = self.content;
        let anyone: Factions = content.factions.iter().map(|(id, _)| id).collect();
        let (mut shot, mut placed) =
            (BTreeMap::<_, Factions>::new(), BTreeMap::<_, Factions>::new());
        let mut all = Vec::new();
        let mut add = |owner, span, hit: HitId, wielders: &Factions| {
            all.push(Attack { owner, span, hit: &content.hits[hit], wielders: wielders.clone() });
        };
        for (id, motion) in content.motions.iter() {
            let node = self.node("motion", &motion.name);
            let known: Factions = self.roles.0[id].builds(content).map(|it| it.faction).collect();
            // Two factions are as good as all of them, since one is a foe to any victim.
            let by = if known.is_empty() { &anyone } else { &known };
            let by: Factions = by.iter().copied().take(2).collect();
            for (group, hit) in (0..).zip(&motion.groups) {
                let first = motion.hitboxes.iter().position(|hitbox| hitbox.group == group);
                add(node, self.span(node, first.map_or(Part::Whole, Part::Hitbox)), *hit, &by);
            }
            for (index, cue) in motion.cues.iter().enumerate() {
                match cue.kind {
                    CueKind::Ray { ray, .. } => {
                        add(node, self.span(node, Part::Cue(index)), content.rays[ray].hit, &by);
                    }
                    CueKind::Shoot { projectile, .. } => {
                        shot.entry(projectile).or_default().extend(&by)
                    }
                    CueKind::Zone { zone, .. } => placed.entry(zone).or_default().extend(&by),
                    _ => {}
                }
            }
        }
        for (id, projectile) in content.projectiles.iter() {
            let node = self.node("projectile", &projectile.name);
            add(node, node.title_span(), projectile.hit, shot.get(&id).unwrap_or(&anyone));
            if let Some((zone, by)) = projectile.on_impact.zip(shot.get(&id)) {
                placed.entry(zone).or_default().extend(by);
            }
        }
        for (id, zone) in content.zones.iter() {
            let (name, node) = (&zone.name, self.node("zone", &zone.name));
            add(node, node.title_span(), zone.hit, placed.get(&id).unwrap_or(&anyone));
            if !placed.contains_key(&id) && !self.is_template(node) {
                let hint = format!(
                    "give a motion `place 20 {name}`, or have one `shoot` a projectile with on-impact={name}"
                );
                self.add(
                    node,
                    node.title_span(),
                    Problem::idle(&format!("zone {name}"), "nothing places it", hint),
                );
            }
        }
        all
    }

    pub fn hits(&mut self, attacks: &[Attack<'a>]) {
        let content = self.content;
        let reads = |word: &str| content.brains.types.rows().iter().any(|it| it.0.contains(word));
        let enemies = |heeds: &dyn Fn(&Kind) -> bool| -> Factions {
            content
                .kinds
                .rows()
                .iter()
                .filter(|kind| heeds(kind))
                .map(|it| it.build.faction)
                .collect()
        };
        let (reads_threat, reads_taunts) = (reads("threat"), reads("taunt"));
        let threatened = enemies(&|kind| reads_threat || kind.targeting.policy == Policy::Threat);
        let taunted = enemies(&|kind| reads_taunts || kind.targeting.policy != Policy::None);
        let mut reacting = BTreeMap::<ReactionId, Factions>::new();
        let classes = content.classes.rows().iter().map(|class| &class.build);
        for build in content.kinds.rows().iter().map(|kind| &kind.build).chain(classes) {
            build
                .reactions
                .iter()
                .for_each(|(id, _)| _ = reacting.entry(*id).or_default().insert(build.faction));
        }
        let has_ailments = content.modifiers.rows().iter().any(Modifier::is_harmful);

        for Attack { owner, span, hit, wielders } in attacks {
            let mut add = |what, why: &str, hint: &str| {
                self.add(owner, *span, Problem::idle(what, why, hint))
            };
            if hit.is_aid() {
                if hit.cleanse && !has_ailments {
                    add("cleanse", "no modifier only makes a body worse", "leave it out");
                }
                continue;
            }
            if hit.threat > 0 && !can_meet(wielders, &threatened) {
                add(
                    "threat",
                    "no enemy that this can hit goes by threat",
                    "give one `targeting threat`",
                );
            }
            if hit.taunt.is_some() && !can_meet(wielders, &taunted) {
                let hint = "only an enemy can be taunted, and not one with `targeting none`";
                add("taunt", "no enemy that this can hit heeds a taunt", hint);
            }
            if let Some(id) =
                hit.reaction.filter(|id| !reacting.get(id).is_some_and(|it| can_meet(wielders, it)))
            {
                let name = &content.reactions[id];
                let why = format!("no body that this can hit has the reaction `{name}`");
                add("reaction", &why, &format!("give its victims `react {name} MOTION`"));
            }
        }
    }
}

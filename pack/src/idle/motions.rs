//! The lines of a motion that do nothing for the bodies that play it.

use aggro_sim::content::{CueKind, Frames, Motion};
use aggro_sim::id::MeterId;
use aggro_sim::math::Vec3;
use aggro_sim::validate::Part;

use super::{Search, lines};
use crate::content::BUILT_IN_METERS;
use crate::content::roles::Performers;
use crate::report::Problem;

type Idle = Vec<(Part, Problem)>;

fn covers(outer: Frames, inner: Frames) -> bool {
    outer.first <= inner.first && inner.last <= outer.last
}

impl Search<'_> {
    pub fn motions(&mut self) {
        for (id, motion) in self.content.motions.iter() {
            let (node, by) = (self.node("motion", &motion.name), &self.roles.0[id]);
            if by.is_empty() && self.is_template(node) {
                continue;
            }
            let mut idle = self.buttons(motion, by);
            if !by.is_empty() {
                idle.extend(self.bodily(motion, by));
                idle.extend(self.cues(motion, by));
            }
            for (part, problem) in idle {
                self.add(node, self.span(node, part), problem);
            }
            for &(meter, points) in motion.costs.iter().filter(|_| !by.is_empty()) {
                let line = lines(node, "cost").find(|it| it.title() == self.content.meters[meter]);
                if let Some(problem) = self.cost(motion, by, meter, points) {
                    self.add(node, line.unwrap_or(node).span(), problem);
                }
            }
        }
    }

    /// The combos and releases that no player can reach.
    fn buttons(&self, motion: &Motion, by: &Performers) -> Idle {
        let (name, mut idle) = (&motion.name, Idle::new());
        let unplayed = |what| {
            let hint = "make it a `move` of a class, or lead to it from one; an enemy's brain uses `chain=yes`";
            by.classes
                .is_empty()
                .then(|| Problem::idle(what, format!("no player can play `{name}`"), hint))
        };
        let full = motion.releases.iter().map(|release| release.frames.last).max();
        for (index, combo) in motion.combos.iter().enumerate() {
            let has_move = |on: &&String| {
                by.classes.iter().any(|id| self.content.classes[*id].move_named(on).is_some())
            };
            let mut earlier = motion.combos[..index].iter();
            let found = if let Some(problem) = unplayed("combo") {
                problem
            } else if let Some(on) = combo.on.as_ref().filter(|on| !has_move(on)) {
                let why = format!("no class that plays `{name}` has the move `{on}`");
                Problem::idle("combo", why, "give `on` the name of a `move`, not of a motion")
            } else if earlier.any(|it| it.on == combo.on && covers(it.frames, combo.frames)) {
                let hint = "give it frames of its own, or another move with on=…";
                Problem::idle("combo", "another takes the same press in all of its frames", hint)
            } else if full.is_some_and(|last| last < combo.frames.first) {
                Problem::idle("combo", "the charge is released before it opens", "open it earlier")
            } else {
                continue;
            };
            idle.push((Part::Combo(index), found));
        }
        for (index, release) in motion.releases.iter().enumerate() {
            let is_hidden =
                motion.releases[..index].iter().any(|it| covers(it.frames, release.frames));
            let hidden = || {
                Problem::idle(
                    "release",
                    "another covers all of its frames",
                    "give each its own frames",
                )
            };
            let found = unplayed("release").or_else(|| is_hidden.then(hidden));
            idle.extend(found.map(|problem| (Part::Release(index), problem)));
        }
        idle
    }

    /// What only an enemy's body can do.
    fn bodily(&self, motion: &Motion, by: &Performers) -> Idle {
        let (name, mut idle) = (&motion.name, Idle::new());
        let leap = if motion.dive.is_some() { "dive" } else { "stretch" };
        for (key, is_set) in
            [("on-wall", motion.on_wall.is_some()), (leap, motion.stretch.is_some())]
        {
            if is_set && by.kinds.is_empty() {
                let hint = "a player's game moves their body; leave it out";
                idle.push((
                    Part::Setting(key),
                    Problem::idle(key, format!("only players play `{name}`"), hint),
                ));
            }
        }
        if motion.on_wall.is_some() && motion.root.iter().all(|step| step.flat() == Vec3::ZERO) {
            let found = Problem::idle(
                "on-wall",
                format!("`{name}` does not travel"),
                "add `travel` with `forward`",
            );
            idle.push((Part::Setting("on-wall"), found));
        }
        for (index, track) in motion.poses.iter().enumerate() {
            if by.builds(self.content).all(|build| build.part(track.part).is_none()) {
                let why = format!(
                    "no body that plays `{name}` has the part `{}`",
                    self.content.parts[track.part]
                );
                idle.push((
                    Part::Pose(index),
                    Problem::idle("pose", why, "name one of its own parts"),
                ));
            }
        }
        idle
    }

    /// The most that `meter` holds in any of these bodies, if one has it.
    fn capacity(&self, by: &Performers, meter: MeterId) -> Option<i32> {
        let meters = by.builds(self.content).flat_map(|build| &build.meters);
        meters.filter(|it| it.id == meter).map(|it| it.max).max()
    }

    fn lacking(&self, what: &str, motion: &Motion, meter: MeterId) -> Problem {
        let meter = &self.content.meters[meter];
        let why = format!("no body that plays `{}` has the meter `{meter}`", motion.name);
        Problem::idle(what, why, format!("give one `meter {meter} 10`"))
    }

    fn cues(&self, motion: &Motion, by: &Performers) -> Idle {
        let (content, name) = (self.content, &motion.name);
        let lacks = |meter| self.capacity(by, meter).is_none();
        let one = |kind| match kind {
            CueKind::Refill { meter, .. } if lacks(meter) => {
                Some(self.lacking("refill", motion, meter))
            }
            CueKind::Refill { from: Some(from), .. } if lacks(from) => {
                Some(self.lacking("from", motion, from))
            }
            CueKind::Become(_) if by.classes.is_empty() => {
                let hint = "an enemy has no class; give it a phase or a modifier";
                Some(Problem::idle("become", format!("no player can play `{name}`"), hint))
            }
            CueKind::Become(class) if by.classes == [class] => {
                let why =
                    format!("only the class `{}` plays `{name}`", content.classes[class].name);
                Some(Problem::idle("become", why, "name the other class"))
            }
            _ => None,
        };
        let cues = motion.cues.iter().enumerate();
        cues.filter_map(|(index, cue)| Some((Part::Cue(index), one(cue.kind)?))).collect()
    }

    /// A cost in a built-in meter may be there for whichever bodies come to have it.
    fn cost(
        &self,
        motion: &Motion,
        by: &Performers,
        meter: MeterId,
        points: i32,
    ) -> Option<Problem> {
        let name = self.content.meters[meter].as_str();
        let Some(most) = self.capacity(by, meter) else {
            return (!BUILT_IN_METERS.contains(&name)).then(|| self.lacking("cost", motion, meter));
        };
        let all_pay = by.builds(self.content).all(|it| it.meters.iter().any(|it| it.id == meter));
        let why = format!("it costs more `{name}` than any body that plays it can hold");
        (all_pay && most < points)
            .then(|| Problem::idle(&motion.name, why, "lower the cost, or enlarge the meter"))
    }
}

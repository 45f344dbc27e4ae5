//! Who plays each motion.

use std::collections::BTreeSet;

use aggro_sim::brain::{Brain, Value};
use aggro_sim::content::{Build, Content, Motion};
use aggro_sim::id::{ClassId, FactionId, KindId, MotionId, Table};

use crate::limits::MAX_ROLES;

pub type Factions = BTreeSet<FactionId>;

/// Whether one of `wielders` is of another faction than one of `victims`.
pub fn can_meet(wielders: &Factions, victims: &Factions) -> bool {
    wielders.iter().take(2).any(|wielder| victims.iter().take(2).any(|victim| victim != wielder))
}

#[derive(Clone, Default)]
pub struct Performers {
    pub classes: Vec<ClassId>,
    pub kinds: Vec<KindId>,
}

impl Performers {
    pub fn is_empty(&self) -> bool {
        self.classes.is_empty() && self.kinds.is_empty()
    }

    pub fn builds<'c>(&self, content: &'c Content) -> impl Iterator<Item = &'c Build> {
        let classes = self.classes.iter().map(|id| &content.classes[*id].build);
        classes.chain(self.kinds.iter().map(|id| &content.kinds[*id].build))
    }
}

pub struct Roles(pub Table<MotionId, Performers>);

impl Roles {
    /// There are none for a pack with more than [`MAX_ROLES`].
    pub fn of(content: &Content) -> Option<Roles> {
        let mut all = Table::from(vec![Performers::default(); content.motions.rows().len()]);
        let mut left = MAX_ROLES;
        for (id, class) in content.classes.iter() {
            let own = class.motions().chain(forced(&class.build));
            let played = closure(content, own, |motion| motion.follow_ups().collect());
            left = left.checked_sub(played.len())?;
            played.into_iter().for_each(|motion: MotionId| all[motion].classes.push(id));
        }
        let chosen: Vec<_> = content.brains.brains.rows().iter().map(chosen).collect();
        for (id, kind) in content.kinds.iter() {
            let own = chosen[usize::from(kind.brain.0)].iter().copied().chain(forced(&kind.build));
            let played = closure(content, own, |motion| {
                let grabs = motion.groups.iter().filter_map(|hit| content.hits[*hit].grab);
                grabs.map(|grab| grab.motion).chain(motion.on_wall).collect()
            });
            left = left.checked_sub(played.len())?;
            played.into_iter().for_each(|motion| all[motion].kinds.push(id));
        }
        Some(Roles(all))
    }
}

/// Every value that a brain gives its nodes.
pub fn values(brain: &Brain) -> impl Iterator<Item = &Value> {
    brain.calls.rows().iter().flat_map(|call| &call.args)
}

fn chosen(brain: &Brain) -> BTreeSet<MotionId> {
    values(brain)
        .filter_map(|it| if let Value::Motion(id) = it { Some(*id) } else { None })
        .collect()
}

fn forced(build: &Build) -> impl Iterator<Item = MotionId> {
    build.reaction_motions().chain(build.stagger).chain(build.death)
}

/// The motions `from`, and all that `next` leads to from them.
fn closure(
    content: &Content,
    from: impl Iterator<Item = MotionId>,
    next: impl Fn(&Motion) -> Vec<MotionId>,
) -> BTreeSet<MotionId> {
    let (mut open, mut reached): (Vec<_>, _) = (from.collect(), BTreeSet::new());
    while let Some(id) = open.pop() {
        if reached.insert(id) {
            open.extend(next(&content.motions[id]));
        }
    }
    reached
}

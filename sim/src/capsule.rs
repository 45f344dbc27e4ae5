//! One enemy's whole state, as plain data that can move between machines at any tick.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use crate::body::Body;
use crate::brain::BrainState;
use crate::content::{Content, Kind};
use crate::dice::Dice;
use crate::hit::Attack;
use crate::id::{BodyId, EnemyId, KindId, PlayerId};
use crate::level::{Gates, Spot};
use crate::math::Angle;
use crate::pack::Stage;
use crate::senses::Senses;
use crate::tick::Tick;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Capsule {
    pub id: EnemyId,
    pub kind: KindId,
    /// The last tick that it lived.
    pub tick: Tick,
    pub body: Body,
    pub home: Spot,
    pub gates: Gates,
    pub dice: Dice,
    pub focus: Focus,
    pub senses: Senses,
    pub brain: BrainState,
    pub(crate) swing: SwingState,
    /// Players' swings that have hit it lately, so that none does twice.
    pub(crate) struck: ArrayVec<Attack, 12>,
    /// It keeps its master until this tick.
    pub(crate) hold: Tick,
    /// Once it is dead, when it is removed.
    pub(crate) removal: Option<Tick>,
}

/// Whom an enemy is after.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Focus {
    pub target: Option<BodyId>,
    /// The brain chose the target, so the kind's policy leaves it alone.
    pub by_brain: bool,
    /// Whether mastership follows the target.
    pub handoff: bool,
}

impl Default for Focus {
    fn default() -> Focus {
        Focus { target: None, by_brain: false, handoff: true }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SwingState {
    /// The first and last tick of the swing that other players hold as a hazard.
    pub committed: Option<(Tick, Tick)>,
    /// The motion's hit groups that have their verdict on the master, one bit each.
    pub judged: u8,
}

impl Capsule {
    /// An enemy that will live its first tick after `tick`.
    pub fn new(
        stage: &Stage,
        id: EnemyId,
        kind: KindId,
        spot: Spot,
        key: u64,
        tick: Tick,
    ) -> Capsule {
        let data = &stage.content().kinds[kind];
        let mut dice = Dice::new(key);
        let facing: Angle = dice.angle();
        let mut body = Body::new(&data.build, spot, facing);
        body.aim = data.aim_rate.map(|_| facing);
        Capsule {
            id,
            kind,
            tick,
            body,
            home: spot,
            gates: Gates::default(),
            dice,
            focus: Focus::default(),
            senses: Senses::default(),
            brain: BrainState::new(stage, data.brain),
            swing: SwingState::default(),
            struck: ArrayVec::new(),
            hold: tick,
            removal: None,
        }
    }

    pub fn data<'c>(&self, content: &'c Content) -> &'c Kind {
        &content.kinds[self.kind]
    }

    /// Who should master it, given who does. `None` is the server.
    pub fn rightful_master(&self, master: Option<PlayerId>) -> Option<PlayerId> {
        match self.focus.target {
            Some(_) if !self.focus.handoff => master,
            target => target.and_then(BodyId::player),
        }
    }

    /// Whether a capsule from outside this process refers only to what `stage` has.
    pub fn fits(&self, stage: &Stage) -> bool {
        let (content, level) = (stage.content(), stage.level());
        content.kinds.get(self.kind).is_some_and(|kind| self.brain.fits(stage, kind.brain))
            && self.body.fits(content)
            && self.senses.fits(content)
            && level.holds(self.body.spot)
            && level.holds(self.home)
    }
}

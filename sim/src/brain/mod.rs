//! The one interpreter for every kind of brain.

use serde::{Deserialize, Serialize};

use crate::capsule::Capsule;
use crate::content::Content;
use crate::controller::Intent;
use crate::id::ids;
use crate::pack::{PackError, Stage};
use crate::scene::Scene;

ids! {
    /// The root of one compiled brain.
    BrainId(u16);
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Brains {}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BrainState {}

/// The actions and conditions that a build knows.
#[derive(Clone, Default)]
pub struct Registry {}

/// A content's nodes, looked up in a registry.
pub(crate) struct Bindings {}

/// Something a brain did that others must hear of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {}

/// Why a running action is being cut short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shock {
    Stagger,
    Death,
}

impl Brains {
    pub(crate) fn nodes(&self) -> impl Iterator<Item = (String, u32)> {
        std::iter::empty()
    }
}

impl Registry {
    /// The name and revision of each node, in order of name.
    pub fn nodes(&self) -> Vec<(String, u32)> {
        Vec::new()
    }

    /// Checks `content`'s brains, and finds each node that they use.
    pub(crate) fn bind(&self, _content: &Content) -> Result<Bindings, PackError> {
        Ok(Bindings {})
    }
}

impl BrainState {
    pub(crate) fn new(_stage: &Stage, _brain: BrainId) -> BrainState {
        BrainState {}
    }

    pub(crate) fn fits(&self, _stage: &Stage, _brain: BrainId) -> bool {
        true
    }

    /// Whether an action has been entered and not yet exited.
    pub fn is_acting(&self) -> bool {
        false
    }
}

/// One tick of a living enemy's brain, after `senses::sense` and before its body moves.
pub(crate) fn think(_capsule: &mut Capsule, _scene: &Scene, _effects: &mut Vec<Effect>) -> Intent {
    Intent::default()
}

/// Ends the running action at once, whatever the motion's windows. The body already plays its
/// stagger or death motion.
pub(crate) fn shock(
    _capsule: &mut Capsule,
    _scene: &Scene,
    _shock: Shock,
    _effects: &mut Vec<Effect>,
) {
}

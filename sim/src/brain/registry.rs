//! The traits that nodes implement, and the list of those that a build knows.
//!
//! A node must be deterministic: it reads only what it is given, and keeps no state but its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::plain::{MAX_SCRATCH, Plain};
use super::{Actor, Args, Hindrance, Number, Object, Reason, Spec, View};

/// How an action stands after a tick.
///
/// Games' nodes share this enum with the engine and match it in full, so it gains no variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Running,
    Done,
    Failed,
}

/// Something that an enemy does. The value holds the parameters, and is shared by every enemy that
/// reaches this use of the action.
pub trait Action: Send + Sync + Sized + 'static {
    const SPEC: Spec;
    /// What one enemy remembers while the action runs: at most [`MAX_SCRATCH`] words.
    type State: Plain;

    fn new(args: &Args) -> Self;

    /// Whether the action can start now. A search passes over an action that cannot.
    fn ready(&self, _view: &View) -> bool {
        true
    }

    /// Why [`ready`](Self::ready) is false, for a trace.
    #[doc(hidden)]
    fn hindrance(&self, _view: &View) -> Option<Hindrance> {
        None
    }

    fn enter(&self, actor: &mut Actor) -> Self::State;

    /// Called on every tick, starting with the one in which it is entered.
    fn tick(&self, state: &mut Self::State, actor: &mut Actor) -> Status;

    /// Called exactly once, whether it ends, is interrupted, or its enemy dies.
    fn exit(&self, _state: Self::State, _actor: &mut Actor) {}
}

/// A name in an expression.
pub trait Condition: Send + Sync + Sized + 'static {
    const SPEC: Spec;

    fn new(args: &Args) -> Self;

    /// A flag or a measure. `None` makes every comparison with it false.
    fn read(&self, view: &View) -> Option<Number>;
}

/// What a `pick` looks for. Its [`Spec::output`] says which kind of object.
pub trait Finder: Send + Sync + Sized + 'static {
    const SPEC: Spec;

    fn new(args: &Args) -> Self;

    fn find(&self, view: &View) -> Option<Object>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Role {
    Action,
    Condition,
    Finder,
}

/// The actions, conditions and finders that a build knows. The default has the built-in ones.
#[derive(Clone)]
pub struct Registry {
    entries: BTreeMap<&'static str, Entry>,
}

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub role: Role,
    pub spec: Spec,
    pub build: fn(&Args) -> Arc<dyn Leaf>,
    /// Whether the node is built in, and gives way to anything of a user's that has its name.
    yields: bool,
}

impl Default for Registry {
    fn default() -> Registry {
        let mut registry = super::nodes::add_to(Registry { entries: BTreeMap::new() });
        registry
            .entries
            .iter_mut()
            .for_each(|(name, entry)| entry.yields = !super::is_reserved(name));
        registry
    }
}

impl Registry {
    /// # Panics
    /// If the action's name is taken, as with [`condition`](Self::condition) and
    /// [`finder`](Self::finder). A built-in node that is newer than Aggro 0.1.0 is replaced instead.
    pub fn action<A: Action>(self) -> Registry {
        const { assert!(A::State::WORDS <= MAX_SCRATCH, "an action's state is at most 16 words") };
        self.with(Role::Action, A::SPEC, |args| Arc::new(Acts(A::new(args))))
    }

    pub fn condition<C: Condition>(self) -> Registry {
        self.with(Role::Condition, C::SPEC, |args| Arc::new(Reads(C::new(args))))
    }

    pub fn finder<F: Finder>(self) -> Registry {
        const { assert!(F::SPEC.output.is_some(), "a finder's spec needs an output") };
        self.with(Role::Finder, F::SPEC, |args| Arc::new(Finds(F::new(args))))
    }

    fn with(mut self, role: Role, spec: Spec, build: fn(&Args) -> Arc<dyn Leaf>) -> Registry {
        let earlier = self.entries.insert(spec.name, Entry { role, spec, build, yields: false });
        assert!(earlier.is_none_or(|it| it.yields), "two nodes are registered as `{}`", spec.name);
        self
    }

    /// The name and revision of each node, in order of name.
    #[doc(hidden)]
    pub fn nodes(&self) -> Vec<(String, u32)> {
        self.specs().map(|(_, spec)| (spec.name.to_owned(), spec.revision)).collect()
    }

    /// Every node, in order of name.
    #[doc(hidden)]
    pub fn specs(&self) -> impl Iterator<Item = (Role, &Spec)> + Clone {
        self.entries.values().map(|entry| (entry.role, &entry.spec))
    }

    #[doc(hidden)]
    pub fn spec(&self, name: &str) -> Option<(Role, &Spec)> {
        self.entries.get(name).map(|entry| (entry.role, &entry.spec))
    }

    /// Whether a node in this role has `name`, and does not give way to a pack's own use of it.
    #[doc(hidden)]
    pub fn claims(&self, name: &str, role: Role) -> bool {
        self.entry(name).is_some_and(|entry| entry.role == role && !entry.yields)
    }

    pub(super) fn entry(&self, name: &str) -> Option<&Entry> {
        self.entries.get(name)
    }
}

impl std::fmt::Debug for Registry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.entries.keys()).finish()
    }
}

/// One use of a node, with its type erased. Binding checks that each is called only in its role.
pub(super) trait Leaf: Send + Sync {
    fn read(&self, _view: &View) -> Option<Number> {
        None
    }
    fn find(&self, _view: &View) -> Option<Object> {
        None
    }
    fn ready(&self, _view: &View) -> bool {
        false
    }
    fn why_not_ready(&self, _view: &View) -> Reason {
        Reason::NotReady { why: None }
    }
    fn words(&self) -> usize {
        0
    }
    fn enter(&self, _actor: &mut Actor) {}
    fn tick(&self, _actor: &mut Actor) -> Status {
        Status::Failed
    }
    fn exit(&self, _actor: &mut Actor) {}
}

struct Acts<A>(A);
struct Reads<C>(C);
struct Finds<F>(F);

impl<A: Action> Leaf for Acts<A> {
    fn ready(&self, view: &View) -> bool {
        has_input(&A::SPEC, view) && self.0.ready(view)
    }

    fn why_not_ready(&self, view: &View) -> Reason {
        match has_input(&A::SPEC, view) {
            true => Reason::NotReady { why: self.0.hindrance(view) },
            false => Reason::NoSubject,
        }
    }

    fn words(&self) -> usize {
        A::State::WORDS
    }

    fn enter(&self, actor: &mut Actor) {
        let state = self.0.enter(actor);
        let scratch = &mut actor.agent.brain.scratch;
        scratch.clear();
        scratch.extend(std::iter::repeat_n(0, A::State::WORDS));
        state.store(scratch);
    }

    fn tick(&self, actor: &mut Actor) -> Status {
        let mut state = A::State::load(&actor.agent.brain.scratch);
        let status = self.0.tick(&mut state, actor);
        state.store(&mut actor.agent.brain.scratch);
        // A motion that has begun plays on without its subject.
        let is_lost = || actor.agent.body.playing.is_none() && !has_input(&A::SPEC, &actor.view());
        if status == Status::Running && A::SPEC.input.is_some() && is_lost() {
            actor.intent.begin = None;
            return Status::Failed;
        }
        status
    }

    fn exit(&self, actor: &mut Actor) {
        let state = A::State::load(&actor.agent.brain.scratch);
        actor.agent.brain.scratch.clear();
        self.0.exit(state, actor);
    }
}

impl<C: Condition> Leaf for Reads<C> {
    fn read(&self, view: &View) -> Option<Number> {
        has_input(&C::SPEC, view).then(|| self.0.read(view))?
    }
}

impl<F: Finder> Leaf for Finds<F> {
    fn find(&self, view: &View) -> Option<Object> {
        has_input(&F::SPEC, view).then(|| self.0.find(view))?
    }
}

#[inline]
fn has_input(spec: &Spec, view: &View) -> bool {
    spec.input.is_none() || view.subject().is_some()
}

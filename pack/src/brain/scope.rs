//! What a node inherits from its ancestors: parameters, variables and passed objects.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use aggro_sim::brain::{ObjectKind, Subject};

use crate::reading::Cx;
use crate::report::{Problem, Span};
use crate::syntax::{Node, Value};

/// The parameters of one use of a brain or a subtree. Each value keeps the parameters of the place
/// where it was written, since it may refer to them.
#[derive(Clone, Default)]
pub struct Params(Rc<BTreeMap<String, (Value, Params)>>);

impl Params {
    /// Binds what `given` sets to what `declaration` takes: its properties, which have defaults,
    /// and its arguments after the name, which have none.
    pub fn bind<'n>(
        cx: &Cx,
        declaration: &Node,
        given: impl Iterator<Item = &'n Node>,
        (at, outer): (Span, &Params),
    ) -> Option<Params> {
        let (title, required) =
            (declaration.title(), declaration.args.get(1..).unwrap_or_default());
        let optional = declaration.props.iter().map(|prop| &prop.name);
        let names: BTreeSet<_> =
            required.iter().chain(optional).map(|it| it.text.as_str()).collect();
        let (before, mut all) = (cx.errors(), BTreeMap::new());
        for setting in given {
            let key = &setting.name.text;
            match &setting.args[..] {
                _ if !names.contains(key.as_str()) => {
                    let what = format!("parameter of `{title}`:");
                    cx.unknown(setting.span(), &what, key, names.iter().copied());
                }
                [value] => _ = all.entry(key.clone()).or_insert((value.clone(), outer.clone())),
                _ => cx.error(setting.span(), format!("`{key}` takes one value")),
            }
        }
        for name in required.iter().filter(|name| !all.contains_key(&name.text)) {
            let message = format!("`{title}` needs the parameter `{}`", name.text);
            cx.error(at, Problem::new(message, format!("add {}=…", name.text)));
        }
        for default in &declaration.props {
            let value = (default.args[0].clone(), Params::default());
            all.entry(default.name.text.clone()).or_insert(value);
        }
        (cx.errors() == before).then(|| Params(all.into()))
    }

    /// What `$name` stands for: a parameter, or else one of the pack's numbers.
    pub fn get<'a>(&'a self, cx: &Cx<'a>, name: &str) -> Result<(&'a Value, Params), Problem> {
        if let Some((value, params)) = self.0.get(name) {
            return Ok((value, params.clone()));
        }
        cx.number(name).map(|value| (value, Params::default())).map_err(|_| {
            let own = self.0.keys().map(String::as_str);
            let known = own.chain(cx.declarations.all("number").map(Node::title));
            Problem::unknown("parameter or number", name, known)
        })
    }

    /// Follows a value that is just `$name` to what was written for it. A number is left for
    /// [`Cx::read`].
    pub fn follow<'a>(&'a self, value: &'a Value) -> &'a Value {
        let bound = value.text.strip_prefix('$').and_then(|name| self.0.get(name));
        bound.map_or(value, |(value, params)| params.follow(value))
    }
}

/// Where the player comes from that a node is about.
#[derive(Clone)]
pub enum PlayerSource {
    Nobody,
    From(Subject),
    /// The target, because every way into this state needs one. The number names the state.
    State(usize),
    /// Nobody, because this state can be entered from this place without a target.
    Unguarded(Rc<(String, Span)>),
}

/// One of the two children of a `parallel`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    First,
    Second,
}

#[derive(Clone)]
pub struct Scope {
    pub params: Params,
    /// Each variable's name and place in the brain's list, innermost last.
    pub variables: Rc<Vec<(String, u8)>>,
    pub player: PlayerSource,
    pub ally: Option<Subject>,
    pub item: Option<Subject>,
    /// The innermost machine, by its place in the builder's list.
    pub machine: Option<usize>,
    pub delegated: bool,
    pub side: Option<Side>,
    /// Whether a condition above is about an incoming attack.
    pub attacked: bool,
    /// Which use of a subtree this is. Tables share their recasts within one use.
    pub instance: usize,
}

impl Scope {
    pub fn new(params: Params) -> Scope {
        Scope {
            params,
            variables: Rc::default(),
            player: PlayerSource::Nobody,
            ally: None,
            item: None,
            machine: None,
            delegated: false,
            side: None,
            attacked: false,
            instance: 0,
        }
    }

    pub fn subject(&self, kind: ObjectKind) -> Option<Subject> {
        match (kind, &self.player) {
            (ObjectKind::Player, PlayerSource::From(subject)) => Some(*subject),
            (ObjectKind::Player, PlayerSource::State(_)) => Some(Subject::Target),
            (ObjectKind::Player, _) => None,
            (ObjectKind::Ally, _) => self.ally,
            (ObjectKind::Item, _) => self.item,
        }
    }

    pub fn with(mut self, kind: ObjectKind, subject: Option<Subject>) -> Scope {
        match kind {
            ObjectKind::Player => {
                self.player = subject.map_or(PlayerSource::Nobody, PlayerSource::From)
            }
            ObjectKind::Ally => self.ally = subject,
            ObjectKind::Item => self.item = subject,
        }
        self
    }
}

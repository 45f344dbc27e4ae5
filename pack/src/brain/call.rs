//! One use of a registered action, condition or finder, checked against its spec.

use aggro_sim::brain::{
    Call, CallId, ObjectKind, Param, ParamKind, Role, Spec, Subject, Unit, Value as Arg,
};
use aggro_sim::content::MIN_WIND_UP;
use aggro_sim::level::Level;

use super::builder::Builder;
use super::scope::{PlayerSource, Scope};
use super::term::Type;
use crate::reading::Fields;
use crate::report::Problem;
use crate::schema::unit::{self, named};
use crate::syntax::Value;

impl Builder<'_> {
    /// Takes the spec's parameters from `fields`. In a tree only the first may go without its name.
    pub fn call(
        &mut self,
        role: Role,
        spec: &Spec,
        name: &Value,
        fields: &mut Fields,
        scope: &Scope,
    ) -> Option<CallId> {
        let subject =
            spec.input.map_or(Some(Subject::Target), |kind| self.supply(role, kind, name, scope));
        let (mut args, mut holds) = (Vec::new(), None);
        for (at, param) in spec.params.iter().enumerate() {
            let by_name = fields.value(param.name);
            let positional = by_name.is_none() && (at == 0 || role == Role::Condition);
            let default =
                param.default.map(|text| Value { text: text.to_owned(), span: name.span });
            let arg = match by_name
                .or_else(|| positional.then(|| fields.next_arg())?)
                .or(default.as_ref())
            {
                Some(value)
                    if scope.params.follow(value).text == "none"
                        && !param.required
                        && default.is_none() =>
                {
                    Some(Arg::Absent)
                }
                Some(value) => self.argument(param, value, scope, &mut holds),
                None if param.required => {
                    let hint = format!("add {}=…: {}", param.name, param.doc);
                    self.cx.error(
                        name.span,
                        Problem::new(format!("`{}` needs `{}`", spec.name, param.name), hint),
                    );
                    None
                }
                None => Some(Arg::Absent),
            };
            args.push(arg);
        }
        let args = args.into_iter().collect::<Option<_>>()?;
        let types = &mut self.shared.brains.types;
        let known = types.iter().find(|(_, (known, _))| known == spec.name).map(|(id, _)| id);
        let node = known.or_else(|| types.push((spec.name.to_owned(), spec.revision)))?;
        if self.brain.calls.rows().len() == usize::from(u16::MAX) {
            self.overflow(
                name.span,
                "has too many conditions".into(),
                "split it into smaller brains",
            );
            return None;
        }
        self.brain.calls.push(Call { node, args, subject: subject? })
    }

    /// What a node that needs this kind of object is about. A condition needs no player to be
    /// supplied: it is about the target, and false without one.
    pub fn supply(
        &mut self,
        role: Role,
        kind: ObjectKind,
        name: &Value,
        scope: &Scope,
    ) -> Option<Subject> {
        if kind == ObjectKind::Player && role == Role::Condition {
            return scope.subject(kind).or(Some(Subject::Target));
        }
        let problem = match (scope.subject(kind), kind, &scope.player) {
            (subject, ObjectKind::Player, PlayerSource::State(state)) => {
                self.relies[*state] = true;
                return subject;
            }
            (Some(subject), ..) => return Some(subject),
            (None, ObjectKind::Player, PlayerSource::Unguarded(way_in)) => Problem::new(
                format!(
                    "the state `{}` needs a target for `{}`, and can be reached without one",
                    way_in.0, name.text
                ),
                format!(
                    "the way in is at {}: give it a condition such as `has-target`, and start the machine in a state that needs no target",
                    self.cx.place(way_in.1)
                ),
            ),
            (None, ..) => {
                let (object, hint) = match kind {
                    ObjectKind::Player => (
                        "a player",
                        "put it under `if has-target` or `pick nearest-player`, or give its row a condition about the target",
                    ),
                    ObjectKind::Ally => ("an ally", "put it under `pick nearest-ally`"),
                    ObjectKind::Item => ("an item", "put it under `pick nearest-item`"),
                };
                let passing =
                    if scope.delegated { "; a `delegate` must also pass it on" } else { "" };
                let message =
                    format!("`{}` needs {object}, and nothing above it supplies one", name.text);
                Problem::new(message, format!("{hint}{passing}"))
            }
        };
        self.cx.error(name.span, problem);
        None
    }

    /// Compiles one parameter. `holds` is the type of the variable that an earlier parameter named,
    /// if one did.
    fn argument(
        &mut self,
        param: &Param,
        value: &Value,
        scope: &Scope,
        holds: &mut Option<Type>,
    ) -> Option<Arg> {
        let (cx, content, word) = (self.cx, self.content, scope.params.follow(value));
        if word.text.trim().is_empty() {
            cx.error(
                word.span,
                Problem::new(
                    format!("`{}` is empty", param.name),
                    format!("write a value: {}", param.doc),
                ),
            );
            return None;
        }
        Some(match param.kind {
            ParamKind::Number(unit, least, most) => {
                Arg::Number(self.fixed(value, scope, unit, (least, most))?)
            }
            ParamKind::Amount(unit) => {
                let term = self.term(value, scope)?;
                self.expect(term, holds.filter(|_| unit == Unit::Plain).unwrap_or(Type::of(unit)))?;
                Arg::Amount(self.write(term))
            }
            ParamKind::Flag => Arg::Number(cx.read(word, unit::flag)?.into()),
            ParamKind::Choice(words) => {
                self.one_of(&format!("choice for `{}`:", param.name), word, words.to_vec())?
            }
            ParamKind::Motion | ParamKind::Attack => {
                let motion = cx.read(word, named("motion", &content.motions))?;
                if param.kind == ParamKind::Attack
                    && !content.motions[motion].is_attack()
                    && self.shared.sound
                {
                    let hint = "give the motion a `hitbox` or a `shoot`, or use `play`";
                    cx.error(
                        word.span,
                        Problem::new(format!("the motion `{}` harms no one", word.text), hint),
                    );
                }
                if content.motions[motion].wind_up().is_some_and(|frames| frames < MIN_WIND_UP) {
                    let hint = format!(
                        "players need {MIN_WIND_UP} frames to see an enemy's attack coming"
                    );
                    cx.error(
                        word.span,
                        Problem::new(
                            format!("the motion `{}` hits too soon for an enemy", word.text),
                            hint,
                        ),
                    );
                }
                Arg::Motion(motion)
            }
            ParamKind::Kind => Arg::Kind(cx.read(word, named("enemy", &content.kinds))?),
            ParamKind::Modifier => {
                Arg::Modifier(cx.read(word, named("modifier", &content.modifiers))?)
            }
            ParamKind::Meter => Arg::Meter(cx.read(word, named("meter", &content.meters))?),
            ParamKind::Part => Arg::Part(cx.read(word, named("part", &content.parts))?),
            ParamKind::Cooldown => {
                let at = self.timers.ask(word, scope.instance);
                if at.is_none() {
                    let hint = "split it into smaller brains";
                    self.overflow(word.span, "names too many cooldowns".into(), hint);
                }
                Arg::Cooldown(at?)
            }
            ParamKind::Query => Arg::Query(cx.read(word, named("query", &content.queries))?),
            ParamKind::Role => Arg::Role(cx.read(word, named("role", &content.roles))?),
            ParamKind::Route => self.in_level("route", word, |level| {
                level.routes().iter().map(|it| &*it.name).collect()
            })?,
            ParamKind::Variable => {
                let at = self.known_variable(word, scope)?;
                *holds = Some(self.variable_types[usize::from(at)]);
                Arg::Variable(at)
            }
            ParamKind::Signal => {
                let (name, signals) = (cx.read(word, unit::name)?, &mut self.shared.brains.signals);
                let signal = signals.find(&name).or_else(|| signals.push(name));
                Arg::Signal(signal.or_else(|| {
                    cx.read(word, |_: &str| Err("the pack has too many events".into()))
                })?)
            }
            ParamKind::Marker => self.in_level("marker", word, |level| {
                level.markers().iter().map(|it| &*it.name).collect()
            })?,
            ParamKind::Area => self.in_level("area", word, |level| {
                level.areas().iter().map(|it| &*it.name).collect()
            })?,
            ParamKind::Gate => {
                self.in_level("gate", word, |level| level.gates().names().collect())?
            }
            ParamKind::ItemKind => self.in_level("kind of item", word, |level| {
                level.items().rows().iter().map(|it| &*it.kind).collect()
            })?,
            _ => Arg::Text(cx.read(word, unit::text)?),
        })
    }

    /// Checks the name of something in a level. A brain may fight in any level, so it is enough
    /// that one has the name.
    fn in_level(&self, what: &str, word: &Value, names: fn(&Level) -> Vec<&str>) -> Option<Arg> {
        self.one_of(what, word, self.levels.rows().iter().flat_map(names).collect())
    }

    fn one_of(&self, what: &str, word: &Value, known: Vec<&str>) -> Option<Arg> {
        self.cx.read(word, |text: &str| match known.contains(&text) {
            true => Ok(Arg::Text(text.to_owned())),
            false => Err(Problem::unknown(what, text, known.iter().copied())),
        })
    }
}

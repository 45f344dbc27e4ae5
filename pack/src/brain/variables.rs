//! A brain's variables, and the room's.

use std::rc::Rc;

use aggro_sim::brain::{MAX_ROOM_VARIABLES, MAX_SHOWN, Number, RoomVariable, Variable};

use super::builder::Builder;
use super::scope::Scope;
use super::term::Type;
use crate::reading::Fields;
use crate::report::Problem;
use crate::schema::unit;
use crate::syntax::{Node, Value};

impl Builder<'_> {
    /// The value that a variable starts with, which also gives its type.
    fn initial(&mut self, fields: &mut Fields, scope: &Scope) -> (Number, Type) {
        let term = fields.next_arg().and_then(|value| self.term(value, scope));
        if let Some(term) = term.filter(|term| term.constant().is_none()) {
            let hint = "write a number, or yes or no; an action can `set` it later";
            self.cx
                .error(term.span, Problem::new("a variable must start with a fixed value", hint));
        }
        term.map_or((Number::ZERO, Type::Number(None)), |term| {
            (term.constant().unwrap_or_default(), term.kind)
        })
    }

    pub fn room_variable(&mut self, node: &Node, scope: &Scope) {
        let mut fields = self.cx.fields(node);
        fields.next_arg();
        let (initial, kind) = self.initial(&mut fields, scope);
        fields.finish();
        if self.shared.room_types.len() == MAX_ROOM_VARIABLES {
            let message = format!("a pack may have at most {MAX_ROOM_VARIABLES} room variables");
            return self.cx.error(node.title_span(), message);
        }
        self.shared
            .brains
            .room_variables
            .push(RoomVariable { name: node.title().to_owned(), initial });
        self.shared.room_types.push(kind);
    }

    /// `var NAME VALUE`, which is known from here down.
    pub fn declare(&mut self, line: &Node, scope: &mut Scope) {
        let (cx, mut fields) = (self.cx, self.cx.fields(line));
        let name = fields.arg("a name", unit::name);
        let (initial, kind) = self.initial(&mut fields, scope);
        let shown = fields.get("shown", unit::flag).unwrap_or(false);
        fields.finish();
        let Some(name) = name else { return };
        if super::is_taken_in_expressions(cx, &name, "")
            || scope.variables.iter().any(|(known, _)| *known == name)
        {
            let message = format!("`{name}` already has a meaning");
            cx.error(line.title_span(), Problem::new(message, "give the variable another name"));
        }
        if shown
            && self.brain.variables.iter().filter(|variable| variable.shown).count() == MAX_SHOWN
        {
            let message = format!("a brain may show at most {MAX_SHOWN} variables");
            cx.error(line.title_span(), Problem::new(message, "each one is sent to every player"));
        }
        let slot = self.slots(line.span(), 1);
        let at = self
            .add_variable(Variable { name: name.clone(), slot, initial, shown, room: None }, kind);
        Rc::make_mut(&mut scope.variables).push((name, at));
    }

    fn add_variable(&mut self, variable: Variable, kind: Type) -> u8 {
        let at = u8::try_from(self.brain.variables.len()).unwrap_or(0);
        self.brain.variables.push(variable);
        self.variable_types.push(kind);
        at
    }

    /// A variable's place in the brain's list. The room's join it when they are first named.
    pub fn variable(&mut self, name: &Value, scope: &Scope) -> Option<u8> {
        if let Some((_, at)) = scope.variables.iter().find(|(known, _)| *known == name.text) {
            return Some(*at);
        }
        let id = self.shared.brains.room_variables.find(&name.text)?;
        let copy = self.brain.variables.iter().position(|variable| variable.room == Some(id));
        Some(copy.map_or_else(
            || {
                let RoomVariable { name: own, initial } =
                    self.shared.brains.room_variables[id].clone();
                let slot = self.slots(name.span, 1);
                let variable = Variable { name: own, slot, initial, shown: false, room: Some(id) };
                self.add_variable(variable, self.shared.room_types[usize::from(id.0)])
            },
            |at| at as u8,
        ))
    }

    pub fn known_variable(&mut self, name: &Value, scope: &Scope) -> Option<u8> {
        let found = self.variable(name, scope);
        if found.is_none() {
            let own = scope.variables.iter().map(|(known, _)| known.as_str());
            let known: Vec<_> = own.chain(self.shared.brains.room_variables.names()).collect();
            let mut problem = Problem::unknown("variable", &name.text, known.iter().copied());
            if known.is_empty() {
                problem.hint =
                    Some(format!("declare it at the top of the brain: `var {} 0`", name.text));
            }
            self.cx.error(name.span, problem);
        }
        found
    }
}

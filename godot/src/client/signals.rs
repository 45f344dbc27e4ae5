//! Signals that wait until the client is no longer borrowed, so that a handler may call any method.

use std::collections::VecDeque;

use godot::prelude::*;

/// One signal. With no `emitter`, it is the client's.
pub struct Pending {
    pub emitter: Option<Gd<Object>>,
    pub name: &'static str,
    pub arguments: Vec<Variant>,
}

/// The signals of one call on the client, which emits them all before it returns.
#[derive(Default)]
pub struct Signals(VecDeque<Pending>);

impl Signals {
    pub fn push(&mut self, name: &'static str, arguments: &[Variant]) {
        self.0.push_back(Pending { emitter: None, name, arguments: arguments.to_vec() });
    }

    pub fn push_for<T: Inherits<Object>>(
        &mut self,
        emitter: &Gd<T>,
        name: &'static str,
        arguments: &[Variant],
    ) {
        let emitter = Some(emitter.clone().upcast());
        self.0.push_back(Pending { emitter, name, arguments: arguments.to_vec() });
    }

    pub fn pop(&mut self) -> Option<Pending> {
        self.0.pop_front()
    }
}

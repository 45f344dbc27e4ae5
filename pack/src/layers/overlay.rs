//! Lays one declaration's settings over another's. `extends`, difficulties and balance sheets all
//! change things this way.

use std::collections::BTreeSet;

use crate::report::{Problem, Reporter};
use crate::schema::{self, blocks::hits::PHYSICAL};
use crate::syntax::Node;

/// Whether lines called `name` under `parent` are told apart by their first value: a name or a frame.
fn is_keyed(parent: &str, name: &str) -> bool {
    schema::keyed(name).is_some() && !schema::is_setting_of(parent, name)
}

/// What tells `line` from others of its name under `parent`, if anything does.
fn key<'a>(parent: &str, line: &'a Node) -> Option<&'a str> {
    match (parent, line.name.text.as_str(), line.args.len()) {
        (_, _, 0) | ("brain", ..) => None,
        (_, "damage", 1) => Some(PHYSICAL),
        (_, name, _) => is_keyed(parent, name).then(|| line.title()),
    }
}

/// Changes `base` by `patch`. Values that the patch gives replace the base's; the rest stay.
pub fn apply(base: &mut Node, patch: &Node, report: &Reporter) {
    // A patch that gives only the name or the first frame is pointing at a line, not retiming it.
    if patch.args.len() > 1 {
        base.args.clone_from(&patch.args);
    }
    settings(base, patch, report);
}

fn settings(base: &mut Node, patch: &Node, report: &Reporter) {
    let parent = base.name.text.clone();
    let props = base.props.iter().chain(&patch.props);
    let written_as_props: BTreeSet<_> = props.map(|prop| prop.name.text.clone()).collect();
    let mut lines: Vec<Node> = base.settings().cloned().collect();
    let mut added = Vec::new();
    for change in patch.settings() {
        if report.spend(change.span(), 1 + lines.len() / 8).is_none() {
            return;
        }
        if change.is("remove") {
            remove(&mut lines, change, &parent, report);
            continue;
        }
        let wanted = key(&parent, change);
        let matches = |line: &Node| {
            line.is(&change.name.text) && wanted.is_none_or(|_| key(&parent, line) == wanted)
        };
        let alike = patch.settings().take(64).filter(|line| line.is(&change.name.text)).count();
        let found = lines.iter().filter(|line| matches(line)).count();
        // Entrances and keyframes have nothing to tell them apart, so a new set replaces the old.
        let new_set = !is_keyed(&parent, &change.name.text)
            && (alike > 1 || (found > 1 && !change.args.is_empty()));
        if new_set || found == 0 {
            lines.retain(|line| !matches(line));
            added.push(change.clone());
            continue;
        }
        for line in lines.iter_mut().filter(|line| matches(line)) {
            if report.spend(change.span(), change.weight()).is_some() {
                merge(line, change, wanted.is_some(), report);
            }
        }
    }
    let is_prop = |line: &Node| {
        line.args.len() == 1 && line.size() == 1 && written_as_props.contains(&line.name.text)
    };
    let (props, children) = lines.into_iter().chain(added).partition(is_prop);
    (base.props, base.children) = (props, children);
}

fn merge(line: &mut Node, change: &Node, keyed: bool, report: &Reporter) {
    let points_only =
        change.args.is_empty() || (keyed && change.args.len() == 1 && !change.is("damage"));
    // Another brain has other parameters.
    if line.is("brain") && !points_only && line.title() != change.title() {
        *line = change.clone();
        return;
    }
    if !points_only {
        (line.name, line.args) = (change.name.clone(), change.args.clone());
    }
    settings(line, change, report);
}

/// `remove NAME`, or `remove NAME KEY`.
fn remove(lines: &mut Vec<Node>, order: &Node, parent: &str, report: &Reporter) {
    let (before, wanted) = (lines.len(), order.args.get(1).map(|key| key.text.as_str()));
    lines.retain(|line| {
        !(line.is(order.title()) && wanted.is_none_or(|_| key(parent, line) == wanted))
    });
    if lines.len() == before {
        let hint = "name an inherited line, as in `remove hitbox 20` or `remove meter poise`";
        report.error(order.title_span(), Problem::new("there is no such line to remove", hint));
    }
}

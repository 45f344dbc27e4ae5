//! Finds the settings that can have no effect, by what the rest of the pack does.
//!
//! These are warnings, and only of what is certain. A motion that no body plays may be meant for any, and
//! a setting that works at one difficulty is not reported for the others.

mod bodies;
mod encounters;
mod flight;
mod hits;
mod motions;

use std::collections::BTreeSet;

use aggro_sim::content::Content;
use aggro_sim::validate::Part;

use crate::content::Places;
use crate::content::roles::Roles;
use crate::layers::Difficulty;
use crate::limits::MAX_ROLES;
use crate::reading::Cx;
use crate::report::{Problem, Span};
use crate::schema::LAYERED;
use crate::schema::blocks::extending::EXTENDS;
use crate::schema::blocks::pack::swap;
use crate::syntax::{Node, lines};

/// The search through one difficulty.
struct Search<'a> {
    cx: &'a Cx<'a>,
    content: &'a Content,
    places: &'a Places,
    roles: &'a Roles,
    /// The keyword and name of each declaration that others extend, or that is swapped in.
    templates: &'a BTreeSet<(&'a str, &'a str)>,
    found: Vec<Finding>,
}

struct Finding {
    /// The declaration's name, by which the finding is known at other difficulties.
    owner: String,
    span: Span,
    problem: Problem,
}

/// Warns of whatever has no effect at any difficulty. The pack has no errors.
pub fn warn(cx: &Cx, difficulties: &[Difficulty], contents: &[Content], places: &[Places]) {
    let (templates, mut common) = (templates(cx), None::<Vec<Finding>>);
    for ((difficulty, content), places) in difficulties.iter().zip(contents).zip(places) {
        let cx = &Cx { declarations: &difficulty.declarations, ..*cx };
        let Some(roles) = &Roles::of(content) else {
            let message = format!(
                "the bodies play over {MAX_ROLES} motions between them, so settings with no effect are not looked for"
            );
            return cx.warning(
                cx.declarations.get("pack", "").map(Node::span).unwrap_or_default(),
                message,
            );
        };
        let mut search =
            Search { cx, content, places, roles, templates: &templates, found: Vec::new() };
        search.motions();
        search.flight();
        let attacks = search.attacks();
        search.hits(&attacks);
        search.bodies(&attacks);
        search.encounters();
        let Some(common) = &mut common else {
            common = Some(search.found);
            continue;
        };
        let here: BTreeSet<_> =
            search.found.iter().map(|it| (&it.owner, &it.problem.message)).collect();
        common.retain(|it| here.contains(&(&it.owner, &it.problem.message)));
    }
    common.into_iter().flatten().for_each(|finding| cx.warning(finding.span, finding.problem));
}

/// Warns only of encounters, which is all that can be written against a compiled pack.
pub fn warn_of_encounters(cx: &Cx, content: &Content) {
    let Some(roles) = &Roles::of(content) else { return };
    let (places, templates) = (&Places::new(), &templates(cx));
    let mut search = Search { cx, content, places, roles, templates, found: Vec::new() };
    search.encounters();
    search.found.into_iter().for_each(|finding| cx.warning(finding.span, finding.problem));
}

fn templates<'a>(cx: &Cx<'a>) -> BTreeSet<(&'a str, &'a str)> {
    let mut all = BTreeSet::new();
    for node in LAYERED.iter().flat_map(|keyword| cx.declarations.all(keyword)) {
        all.extend(lines(node, EXTENDS.name).map(|line| (node.name.text.as_str(), line.title())));
    }
    for line in cx.declarations.all("difficulty").flat_map(|it| lines(it, swap::BLOCK.word)) {
        all.extend(line.args.last().map(|new| (line.title(), new.text.as_str())));
    }
    all
}

impl<'a> Search<'a> {
    fn node(&self, keyword: &str, name: &str) -> &'a Node {
        self.cx.declarations.get(keyword, name).unwrap_or(Node::empty())
    }

    /// Where a part of a declaration was written.
    fn span(&self, owner: &Node, part: Part) -> Span {
        let span = match part {
            Part::Setting(key) => lines(owner, key).next().map(Node::span),
            part => self.places.get(&(owner.title_span(), part)).copied(),
        };
        span.unwrap_or(owner.title_span())
    }

    fn add(&mut self, owner: &Node, span: Span, problem: Problem) {
        self.found.push(Finding { owner: owner.title().to_owned(), span, problem });
    }

    fn is_template(&self, node: &Node) -> bool {
        self.templates.contains(&(node.name.text.as_str(), node.title()))
    }
}

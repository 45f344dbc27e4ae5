//! Difficulties, and the declarations as they stand at each.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use aggro_sim::content::Content;
use aggro_sim::math::percent_of;
use aggro_sim::validate::limits::{MAX_DIFFICULTIES, MAX_FACTOR, MAX_POINTS};

use crate::layers::balance::{Balance, Override};
use crate::layers::{Manifest, overlay};
use crate::limits::MAX_ANCESTORS;
use crate::reading::{Cx, Declarations};
use crate::report::Problem;
use crate::schema::blocks::extending::EXTENDS;
use crate::schema::blocks::named;
use crate::schema::blocks::pack::{difficulty, swap};
use crate::schema::unit::choice;
use crate::schema::{LAYERED, Role};
use crate::syntax::{Node, Value};

pub struct Difficulty {
    pub name: String,
    /// Every declaration, with its ancestors and overrides laid together.
    pub declarations: Declarations,
    enemy_health: i32,
    enemy_damage: i32,
    enemy_lead: Option<u16>,
}

/// A change to one declaration: a line of a `difficulty` block, or a cell of a balance sheet.
#[derive(Clone, Copy)]
enum Change<'a> {
    Line(&'a Node),
    Cell(&'a Balance, &'a Override),
}

/// Each declaration's changes in order, by its keyword and name.
type Changes<'a> = BTreeMap<(&'a str, &'a str), Vec<Change<'a>>>;

impl<'a> Change<'a> {
    /// The change as a declaration to lay over another. A cell's is made only when it is needed,
    /// since it takes many times the cell's own memory.
    fn patch(self) -> Cow<'a, Node> {
        match self {
            Change::Line(line) => Cow::Borrowed(line),
            Change::Cell(balance, cell) => Cow::Owned(balance.patch(cell)),
        }
    }

    /// The keyword and name of the declaration that it changes.
    fn target(self) -> (&'a str, &'a str) {
        match self {
            Change::Line(line) => (&line.name.text, line.title()),
            Change::Cell(_, cell) => cell.declaration(),
        }
    }
}

/// The name of each difficulty, the default first.
pub fn names(cx: &Cx, manifest: &Manifest) -> Vec<String> {
    let others =
        cx.declarations.all("difficulty").filter(|node| node.title() != manifest.difficulty);
    let mut names = vec![manifest.difficulty.clone()];
    for node in others {
        if names.len() == MAX_DIFFICULTIES {
            cx.error(
                node.title_span(),
                format!("a pack may have at most {MAX_DIFFICULTIES} difficulties"),
            );
            break;
        }
        names.push(node.title().to_owned());
    }
    names
}

impl Difficulty {
    /// Later layers win: what a declaration extends, the declaration, the balance sheets' rows for
    /// every difficulty, the `difficulty` block, and then the sheets' rows for this one.
    pub fn read(cx: &Cx, name: &str, balance: &Balance) -> Difficulty {
        let (name, declarations) = (name.to_owned(), cx.declarations.clone());
        let mut difficulty = Difficulty {
            name,
            declarations,
            enemy_health: difficulty::ENEMY_HEALTH.default(),
            enemy_damage: difficulty::ENEMY_DAMAGE.default(),
            enemy_lead: None,
        };
        let rows = |of: Option<&str>| {
            balance.cells(of).map(|cell| Change::Cell(balance, cell)).collect::<Vec<_>>()
        };
        let (mut changes, mut swaps) = (rows(None), Vec::new());
        match cx.declarations.get("difficulty", &difficulty.name) {
            None => changes.extend(rows(Some(&difficulty.name))),
            Some(own) => {
                for block in lineage(cx, own).into_iter().rev() {
                    let lines = difficulty.block(cx, block);
                    swaps.extend(lines.iter().filter(|line| line.is(swap::BLOCK.word)));
                    changes.extend(
                        lines.iter().filter(|line| !line.is(swap::BLOCK.word)).map(Change::Line),
                    );
                    changes.extend(rows(Some(block.title())));
                }
            }
        }

        let mut patches = Changes::new();
        for change in changes.into_iter().filter(|change| is_known(cx, &change.patch())) {
            if LAYERED.contains(&change.target().0) {
                patches.entry(change.target()).or_default().push(change);
            } else {
                difficulty.declarations.put(change.patch().into_owned());
            }
        }
        for node in LAYERED.iter().flat_map(|keyword| cx.declarations.all(keyword)) {
            if let Some(whole) = layered(cx, node, &patches) {
                difficulty.declarations.put(whole);
            }
        }
        let unswapped = difficulty.declarations.clone();
        swaps
            .into_iter()
            .for_each(|line| _ = difficulty.swap(&Cx { declarations: &unswapped, ..*cx }, line));
        difficulty
    }

    /// Reads a `difficulty` block's own settings, and gives its lines.
    fn block<'a>(&mut self, cx: &'a Cx<'a>, node: &'a Node) -> &'a [Node] {
        let mut settings = cx.settings(node, &difficulty::BLOCK);
        let lines = settings.children();
        settings.value(&named::NAME);
        settings.value(&EXTENDS);
        self.enemy_health = settings.given(difficulty::ENEMY_HEALTH).unwrap_or(self.enemy_health);
        self.enemy_damage = settings.given(difficulty::ENEMY_DAMAGE).unwrap_or(self.enemy_damage);
        self.enemy_lead = settings.given(difficulty::ENEMY_LEAD).or(self.enemy_lead);
        settings.finish();
        lines
    }

    /// `swap KEYWORD OLD NEW`, or `swap file OLD NEW`.
    fn swap(&mut self, cx: &Cx, line: &Node) -> Option<()> {
        if line.args.len() != swap::BLOCK.arguments.len() {
            let hint = "write `swap brain OLD NEW` or `swap file \"old.csv\" \"new.csv\"`";
            cx.error(line.span(), Problem::new("`swap` takes three words", hint));
            return None;
        }
        let words = [swap::SORT, swap::OLD, swap::NEW];
        let words = cx.settings(line, &swap::BLOCK).read(|line| words.map(|it| line.value(&it)));
        let [sort, old, new] = [words[0]?, words[1]?, words[2]?];
        let sorts: Vec<_> = changeable().chain(["file"]).map(|word| (word, word)).collect();
        match cx.read(sort, choice("thing to swap", &sorts))? {
            "file" => {
                let ((old, _), _) = cx.file(old).zip(cx.file(new))?;
                self.declarations.swap_file(old, new.clone());
            }
            keyword => {
                let (old, new) = cx.declaration(keyword, old).zip(cx.declaration(keyword, new))?;
                let mut stand_in = new.clone();
                stand_in.args[0] = old.args[0].clone();
                cx.spend(line.span(), stand_in.weight())?;
                self.declarations.put(stand_in);
            }
        }
        Some(())
    }

    /// Applies `enemy-lead`, `enemy-health` and `enemy-damage`. The last becomes a resistance of each class,
    /// since players and enemies may share a hit.
    pub fn scale(&self, content: &mut Content) {
        content.lead = self.enemy_lead.filter(|share| *share != 100);
        for id in content.kinds.iter().map(|(id, _)| id).collect::<Vec<_>>() {
            let build = &mut content.kinds[id].build;
            let parts = build.parts.iter_mut().filter_map(|part| part.breakage.as_mut());
            for health in parts.map(|breakage| &mut breakage.health).chain([&mut build.health]) {
                *health = percent_of(*health, self.enemy_health).clamp(1, MAX_POINTS);
            }
        }
        if self.enemy_damage == 100 {
            return;
        }
        for id in content.classes.iter().map(|(id, _)| id).collect::<Vec<_>>() {
            let resistances = &mut content.classes[id].build.resistances;
            let own: BTreeMap<_, _> = resistances.drain(..).collect();
            resistances.extend(content.damage_types.iter().map(|(kind, _)| {
                let taken = 100 - own.get(&kind).map_or(0, |percent| i32::from(*percent));
                (
                    kind,
                    (100 - percent_of(taken, self.enemy_damage)).max(-i32::from(MAX_FACTOR)) as i16,
                )
            }));
        }
    }
}

/// What a difficulty can override or swap. Levels are the same at every difficulty.
fn changeable<'a>() -> impl Iterator<Item = &'a str> {
    let lines = difficulty::BLOCK.lines.iter();
    lines
        .filter(|line| matches!(line.role, Role::Declaration | Role::Layered))
        .map(|line| line.word)
}

/// Whether an override names a declaration. It cannot add one, so a slip of the pen is caught.
fn is_known(cx: &Cx, change: &Node) -> bool {
    let keyword = change.name.text.as_str();
    if !changeable().any(|known| known == keyword) {
        let known = difficulty::BLOCK.lines.iter().map(|line| line.word);
        cx.unknown(change.span(), "thing to override", keyword, known);
        return false;
    }
    let unnamed = Value { text: String::new(), span: change.span() };
    let known = || cx.declarations.all(keyword).map(Node::title);
    let name = change.args.first().unwrap_or(&unnamed);
    let found = cx.declarations.get(keyword, &name.text).is_some();
    if !found {
        cx.unknown(name.span, keyword, &name.text, known());
    }
    found
}

/// `node`, what it extends, what that extends, and so on.
fn lineage<'a>(cx: &Cx<'a>, node: &'a Node) -> Vec<&'a Node> {
    let (mut chain, mut seen) = (vec![node], BTreeSet::from([node.title()]));
    let parent = |node: &'a Node| node.settings().find(|line| line.is(EXTENDS.name))?.args.first();
    while let Some(name) = chain.last().and_then(|last| parent(last)) {
        let Some(next) = cx.declaration(&node.name.text, name) else { break };
        if !seen.insert(next.title()) {
            let message = format!("`{}` extends itself", next.title());
            cx.error(name.span, Problem::new(message, "break the circle of `extends`"));
            break;
        }
        if chain.len() > MAX_ANCESTORS {
            cx.error(name.span, format!("`extends` may go at most {MAX_ANCESTORS} deep"));
            break;
        }
        chain.push(next);
    }
    chain
}

/// `node` with all its layers laid together, unless it has only the one.
fn layered(cx: &Cx, node: &Node, patches: &Changes) -> Option<Node> {
    let mut layers = Vec::new();
    for ancestor in lineage(cx, node).into_iter().rev() {
        layers.push(Change::Line(ancestor));
        layers.extend(patches.get(&(&node.name.text, ancestor.title())).into_iter().flatten());
    }
    let is_extends = |line: &Node| line.is(EXTENDS.name) && line.args.len() == 1;
    let (first, rest) = layers.split_first()?;
    if rest.is_empty() && !node.settings().any(is_extends) {
        return None;
    }
    // The copy is paid for below, but is not made at all once the pack is too large.
    cx.spend(node.title_span(), 0)?;
    let mut whole = first.patch().into_owned();
    for layer in rest {
        cx.spend(node.title_span(), whole.weight())?;
        overlay::apply(&mut whole, &layer.patch(), cx);
    }
    for change in patches.get(&(&node.name.text, node.title())).into_iter().flatten() {
        if let Some(line) = change.patch().settings().find(|line| line.is(EXTENDS.name)) {
            let hint = "use `swap` to put another declaration in its place";
            cx.error(line.span(), Problem::new("an override cannot change `extends`", hint));
        }
    }
    whole.props.retain(|line| !is_extends(line));
    whole.children.retain(|line| !is_extends(line));
    (whole.name, whole.args[0]) = (node.name.clone(), node.args[0].clone());
    Some(whole)
}

//! Balance sheets: rows of numbers that override declarations, at one difficulty or at all.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::reading::Cx;
use crate::report::{Problem, Span};
use crate::schema::blocks::extending::EXTENDS;
use crate::schema::blocks::pack::{balance, workbook};
use crate::schema::unit::choice;
use crate::schema::{self, Block, Kind, LAYERED, formats};
use crate::sheet::{Blanks, Sheet, by_format, header_name, misspelt, warn_of_newer};
use crate::syntax::{Node, Value};

/// Every cell of every balance sheet of a pack.
pub struct Balance {
    cells: BTreeSet<Override>,
    /// The pack's own spelling of each name that a header can hold.
    spellings: BTreeMap<String, String>,
}

/// One cell of a sheet. Two are equal if they set the same thing.
pub struct Override {
    /// The row's keyword, and the cell that names its declaration.
    row: Rc<(&'static str, Value)>,
    /// A path such as `meter.poise.regen`.
    setting: Rc<str>,
    /// Where the path is written.
    setting_span: Span,
    /// `None` is every difficulty.
    difficulty: Option<Rc<str>>,
    value: Value,
}

impl Override {
    /// The keyword and name of the declaration that the cell changes.
    pub fn declaration(&self) -> (&str, &str) {
        (self.row.0, &self.row.1.text)
    }

    fn target(&self) -> impl Ord {
        (self.declaration(), &self.setting, &self.difficulty)
    }
}

impl Ord for Override {
    fn cmp(&self, other: &Override) -> std::cmp::Ordering {
        self.target().cmp(&other.target())
    }
}

impl PartialOrd for Override {
    fn partial_cmp(&self, other: &Override) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Override {
    fn eq(&self, other: &Override) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Override {}

/// Reads the sheet of every `balance "FILE"`.
pub fn read(cx: &Cx, difficulties: &[String]) -> Balance {
    let mut cells: BTreeSet<Override> = BTreeSet::new();
    let mut add = |cell: Override| {
        let span = cell.value.span;
        if let Some(first) = cells.replace(cell) {
            let hint = format!("keep one; the other is at {}", cx.place(first.value.span));
            cx.error(span, Problem::new("two cells set the same thing", hint));
        }
    };
    for declaration in cx.declarations.all("balance") {
        let (file, tab) = (cx.settings(declaration, &balance::BLOCK))
            .read(|it| (it.value(&balance::FILE), it.value(&workbook::SHEET)));
        if let Some(table) = file.and_then(|file| Table::open(cx, file, tab, difficulties)) {
            table.cells(cx, difficulties, &mut add);
        }
    }
    Balance { cells, spellings: spellings(cx) }
}

/// The names that a header can hold, by what [`header_name`] makes of them.
fn spellings(cx: &Cx) -> BTreeMap<String, String> {
    let bodies = || cx.declarations.all("enemy").chain(cx.declarations.all("class"));
    let is_named =
        |line: &&Node| ["meter", "move", "part", "react"].iter().any(|word| line.is(word));
    let lines = bodies().flat_map(Node::settings).filter(is_named);
    let titles = bodies()
        .chain(cx.declarations.all("damage-type"))
        .chain(lines)
        .flat_map(|node| node.args.first());
    let parameters = cx.declarations.all("brain").flat_map(|brain| {
        brain.args.iter().skip(1).chain(brain.props.iter().map(|prop| &prop.name))
    });
    let mut names: Vec<_> =
        titles.chain(parameters).map(|name| (header_name(&name.text), name.text.clone())).collect();
    // Of two that differ only in case, the one that the header spells exactly comes last, and wins.
    names.sort_by_key(|(plain, name)| plain == name);
    names.into_iter().collect()
}

struct Table {
    /// The sort of declaration that each row names.
    keyword: &'static str,
    sheet: Sheet,
    /// What each column sets, or `None` for a note.
    columns: Vec<Option<String>>,
}

impl Table {
    fn open(cx: &Cx, file: &Value, tab: Option<&Value>, difficulties: &[String]) -> Option<Table> {
        // A sort of declaration that is newer than the pack's format counts only once the pack has one.
        let is_newer = |word: &str| cx.format() < formats::of_rows(word);
        let keywords = || {
            ["enemy", "number"]
                .into_iter()
                .chain(LAYERED.iter().copied().filter(|word| *word != "enemy"))
                .filter(|word| !is_newer(word) || cx.declarations.all(word).next().is_some())
        };
        let frame = ["difficulty", "setting", "value"];
        let sheet = Sheet::open(
            cx,
            file,
            tab,
            &keywords().chain(frame).collect::<Vec<_>>(),
            Blanks::Skipped,
        )?;
        // `hit` and `modifier` are settings as well, so they name the rows only if nothing else does.
        let has = |word: &&str| sheet.headers().any(|(_, name)| name == *word);
        let Some(keyword) = keywords()
            .filter(has)
            .min_by_key(|word| (is_newer(word), matches!(*word, "hit" | "modifier")))
        else {
            let hint =
                format!("head it with one of: {}", keywords().collect::<Vec<_>>().join(", "));
            cx.error(
                sheet.header_span(),
                Problem::new("no column says what each row is for", hint),
            );
            return None;
        };
        let settings = schema::declaration(keyword).into_iter().flat_map(Block::words);
        let (mut known, newer) = by_format(cx, keyword, settings.filter(|it| *it != EXTENDS.name));
        known.extend(difficulties.iter().map(String::as_str));
        known.extend(frame.into_iter().chain([keyword]));

        let before = cx.errors();
        let choose = |(column, (cell, name)): (usize, (&Value, String))| {
            let first = name.split('.').next().unwrap_or("");
            if let Some(difficulty) = difficulties.iter().find(|known| header_name(known) == name) {
                return Some(difficulty.clone());
            }
            if known.contains(&first) {
                return Some(name);
            }
            if newer.contains(&first) {
                warn_of_newer(cx, cell, keyword, first);
                return None;
            }
            let explained =
                misspelt(cx, cell, first, &known).is_some() || cell.text.starts_with('#');
            if !explained && !name.is_empty() && sheet.is_numeric(column) {
                let message = format!(
                    "`{}` is not a setting of `{keyword}`, so its numbers do nothing",
                    cell.text
                );
                cx.warning(
                    cell.span,
                    Problem::new(message, "if it is a note, begin its header with `#`"),
                );
            }
            None
        };
        let columns = sheet.headers().enumerate().map(choose).collect();
        (cx.errors() == before).then_some(Table { keyword, sheet, columns })
    }

    fn cells(&self, cx: &Cx, difficulties: &[String], add: &mut impl FnMut(Override)) {
        let levels: Vec<_> = difficulties.iter().map(|name| (name.as_str(), name)).collect();
        // Thousands of cells share each path and each difficulty's name.
        let mut words = BTreeSet::<Rc<str>>::new();
        let mut shared = |word: &str| {
            words.get(word).cloned().unwrap_or_else(|| {
                let word = Rc::<str>::from(word);
                words.insert(word.clone());
                word
            })
        };
        for row in self.sheet.rows(cx, &self.columns) {
            let missing = |column: &str| {
                cx.error(
                    row.span(),
                    Problem::new(format!("this row has no `{column}`"), "fill in that cell"),
                );
            };
            let Some(name) = row.prop(self.keyword) else {
                missing(self.keyword);
                continue;
            };
            let of_row = row
                .prop("difficulty")
                .filter(|cell| !cell.text.eq_ignore_ascii_case("all"))
                .map(|cell| {
                    let alike = difficulties
                        .iter()
                        .find(|known| header_name(known) == header_name(&cell.text));
                    alike.or_else(|| cx.read(cell, choice("difficulty", &levels)))
                });
            if cx.declaration(self.keyword, name).is_none() || of_row == Some(None) {
                continue;
            }
            let of_cells = Rc::new((self.keyword, name.clone()));
            let is_frame = |cell: &&Node| {
                [self.keyword, "difficulty", "setting"].iter().any(|word| cell.is(word))
            };
            for cell in row.props.iter().filter(|cell| !is_frame(cell)) {
                let of_column = difficulties.iter().find(|known| cell.is(known));
                let setting = match row.prop("setting") {
                    _ if of_column.is_none() && !cell.is("value") => cell.name.clone(),
                    Some(setting) => Value { text: header_name(&setting.text), ..*setting },
                    None if self.keyword == "number" => Value::default(),
                    None => {
                        missing("setting");
                        break;
                    }
                };
                add(Override {
                    row: of_cells.clone(),
                    setting: shared(&setting.text),
                    setting_span: setting.span,
                    difficulty: of_column.or(of_row.flatten()).map(|name| shared(name)),
                    value: cell.args[0].clone(),
                });
            }
        }
    }
}

impl Balance {
    /// The cells for one difficulty alone, or with `None` those for all of them.
    pub fn cells(&self, difficulty: Option<&str>) -> impl Iterator<Item = &Override> {
        self.cells.iter().filter(move |cell| cell.difficulty.as_deref() == difficulty)
    }

    /// `KEYWORD NAME { … }`, with the lines that a path such as `meter.poise.regen` stands for.
    pub fn patch(&self, cell: &Override) -> Node {
        let ((keyword, name), value) = (&*cell.row, &cell.value);
        let word = |text: &str| Value { text: text.to_owned(), span: cell.setting_span };
        let mut patch = Node::pair(Value { text: (*keyword).to_owned(), ..*name }, name.clone());
        if *keyword == "number" {
            patch.args.push(value.clone());
            return patch;
        }
        let (mut line, mut steps) =
            (&mut patch, cell.setting.splitn(8, '.').map(|step| step.trim_matches('-')).peekable());
        let spelled = |step: &str| word(self.spellings.get(step).map_or(step, String::as_str));
        while let Some(step) = steps.next() {
            let name = if line.is("brain") { spelled(step) } else { word(step) };
            let mut inner = Node { name, ..Node::default() };
            // A step that names a line's key is a name, or for a line of frames a number.
            let key = schema::keyed(step).and_then(|block| block.arguments.first());
            let is_key = |next: &&str| {
                key.is_some_and(|key| {
                    !matches!(key.ty.kind, Kind::Number(_)) || next.parse::<u16>().is_ok()
                })
            };
            inner.args.extend(steps.next_if(is_key).map(spelled));
            line.children.push(inner);
            line = &mut line.children[0];
        }
        line.args.push(value.clone());
        // A single value may be a parameter, which only a property can be.
        fn lift(node: &mut Node) {
            node.children.iter_mut().for_each(lift);
            if node.children.first().is_some_and(|leaf| leaf.size() == 1 && leaf.args.len() == 1) {
                node.props = std::mem::take(&mut node.children);
            }
        }
        lift(&mut patch);
        patch
    }
}

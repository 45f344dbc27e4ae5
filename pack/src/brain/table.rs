//! Priority tables, from a spreadsheet or from `row` lines.

use aggro_sim::brain::{MAX_ROWS, NodeKind, Row, Unit};

use super::builder::Builder;
use super::cooldowns::Timer;
use super::scope::Scope;
use crate::reading::Fields;
use crate::report::{Problem, Reporter, Span};
use crate::schema::blocks::brains::table::FILE;
use crate::schema::blocks::pack::workbook::SHEET;
use crate::schema::unit;
use crate::sheet::{self, Columns};
use crate::syntax::{Node, Value, kdl};

const COLUMNS: Columns = Columns {
    keyword: "table",
    required: &["name", "priority", "behavior"],
    optional: &["condition", "frequency", "recast", "then", "group"],
};

impl Builder<'_> {
    /// `table NAME`, or `table { row … }`.
    pub fn table(&mut self, node: &Node, fields: &mut Fields, scope: &Scope) -> bool {
        match fields.next_arg() {
            Some(name) => {
                self.count(node, node.children.len(), 0, 0);
                self.named_table(scope.params.follow(name), scope);
            }
            None => self.rows(node, &format!("#{}", self.next()), &node.children, scope),
        }
        false
    }

    fn named_table(&mut self, name: &Value, scope: &Scope) -> Option<()> {
        let (cx, declaration) = (self.cx, self.cx.declaration("table", name)?);
        self.within("table", name, |builder| {
            let mut fields = cx.fields(declaration);
            let lines = fields.children();
            fields.next_arg();
            let (file, sheet) = (builder.leading(&mut fields, FILE.name), fields.value(SHEET.name));
            fields.finish();
            builder.name(builder.next(), declaration.title());
            match file {
                None => builder.rows(declaration, declaration.title(), lines, scope),
                Some(file) => {
                    builder.count(declaration, lines.len(), 0, 0);
                    let key = declaration.title().to_owned();
                    let read = || {
                        let (rows, count) = sheet::read(cx, file, sheet, &COLUMNS, MAX_ROWS)?;
                        is_right_size(cx, declaration, count).then(|| rows.into())
                    };
                    let rows = builder.shared.sheets.entry(key).or_insert_with(read).clone()?;
                    builder.rows(declaration, declaration.title(), &rows, scope);
                }
            }
            Some(())
        })
    }

    fn rows(&mut self, table: &Node, title: &str, lines: &[Node], scope: &Scope) {
        let cx = self.cx;
        if !is_right_size(cx, table, lines.len()) {
            return;
        }
        let mut rows: Vec<(u16, String, &Node)> = Vec::new();
        for line in lines {
            let name = line.prop("name").or(line.args.first());
            if !line.is("row") {
                cx.unknown(line.span(), "part of a `table`:", &line.name.text, ["row"]);
            } else if let Some((name, priority)) = name.zip(line.prop("priority")) {
                let number = self.fixed(priority, scope, Unit::Plain, (1, 9999));
                if number.is_some_and(|number| number.0 % 1000 != 0) {
                    cx.error(
                        priority.span,
                        Problem::new("a priority is a whole number", "1 is the highest"),
                    );
                }
                if let Some((.., first)) = rows.iter().find(|row| row.1 == name.text) {
                    let hint = format!("it is also at {}", cx.place(first.span()));
                    cx.error(
                        name.span,
                        Problem::new(format!("there are two of the row `{}`", name.text), hint),
                    );
                }
                let name = cx.read(name, unit::name).unwrap_or_default();
                rows.push((number.map_or(1, |number| number.units() as u16), name, line));
            } else {
                let lacks = if name.is_none() { "name" } else { "priority" };
                let hint = "each row has a name, a priority (1 is the highest) and a behavior";
                cx.error(line.span(), Problem::new(format!("this row needs a {lacks}"), hint));
            }
        }
        rows.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
        self.node(table.title_span(), NodeKind::Table, |builder, _| {
            let mut certain: Option<(u16, &str)> = None;
            for (priority, name, line) in &rows {
                if let Some((_, other)) = certain.filter(|(higher, _)| higher < priority) {
                    builder.never(
                        line.span(),
                        &format!("the row `{other}` has a higher priority and can always run"),
                    );
                }
                if builder.row(line, *priority, (title, name), scope) {
                    certain.get_or_insert((*priority, name));
                }
            }
        });
    }

    /// Compiles one row, and says whether it can always run.
    fn row(
        &mut self,
        line: &Node,
        priority: u16,
        (table, name): (&str, &str),
        scope: &Scope,
    ) -> bool {
        let (cx, at) = (self.cx, line.span());
        let mut fields = cx.fields(line);
        let children = fields.children();
        self.leading(&mut fields, "name");
        fields.value("priority");
        let term = fields.value("condition").map(|when| self.condition(when, scope, None));
        let inner = term.map_or(scope.clone(), |term| term.narrow(scope));
        let weight = fields.value("frequency");
        let frequency = self.weight(weight, scope, at, 100);
        let recast = fields.value("recast").and_then(|time| self.time(time, &inner));
        let group = fields.value("group").map(|group| group.text.clone());
        let is_timed = recast.is_some() || group.is_some();
        let recast = recast.filter(|term| term.constant().is_none_or(|ticks| ticks.is_true()));
        let key = match &group {
            Some(group) => Some((0, String::new(), group.clone())),
            None => recast.map(|_| (scope.instance, table.to_owned(), name.to_owned())),
        };
        let until = key.map(|key| {
            let slot = self.recasts.get(&key).copied().unwrap_or_else(|| self.slots(at, 1));
            *self.recasts.entry(key).or_insert(slot)
        });
        let (then, cell) = (fields.value("then"), fields.value("behavior"));
        fields.finish();

        let written = cell.and_then(|cell| self.behavior(cell));
        if cell.is_none() || !children.is_empty() {
            match children.len() + usize::from(cell.is_some()) {
                0 => cx.error(
                    at,
                    Problem::new("this row needs a behavior", "name an action or a subtree"),
                ),
                count => self.count(line, count, 1, 1),
            }
        }
        let (when, recast) =
            (term.map(|term| self.write(term)), recast.map(|term| self.write(term)));
        self.name(self.next(), name);
        let timer = Timer { node: self.next(), until, group, instance: scope.instance };
        self.timers.all.extend(is_timed.then_some(timer));
        let always = self.node(
            at,
            NodeKind::Row(Row { priority, when, frequency, recast, until }),
            |builder, _| {
                let all =
                    written.iter().chain(children).map(|node| builder.tree(node, "row", &inner));
                let always = all.collect::<Vec<_>>() == [true];
                then.and_then(|name| builder.named_table(scope.params.follow(name), &inner));
                always
            },
        );
        let is_drawn =
            weight.is_none_or(|it| unit::decimal(&it.text).is_some_and(|(number, _)| number > 0));
        always && when.is_none() && until.is_none() && is_drawn
    }

    /// Parses a `behavior` cell, which holds one node written as in a brain.
    fn behavior(&self, cell: &Value) -> Option<Node> {
        let nodes = kdl::parse("", cell.text.as_bytes(), &Reporter::default());
        let Some(Ok([mut node])) = nodes.map(<[Node; 1]>::try_from) else {
            let hint = "write one action or subtree, as in `attack jab range=2`; a time needs quotes, as in `idle for=\"2s\"`";
            self.cx
                .error(cell.span, Problem::new(format!("`{}` is not a behavior", cell.text), hint));
            return None;
        };
        relocate(&mut node, cell.span);
        Some(node)
    }
}

/// Whether a table may have `count` rows. If not, that is reported.
fn is_right_size(report: &Reporter, table: &Node, count: usize) -> bool {
    let is_right = (1..=MAX_ROWS).contains(&count);
    if !is_right {
        let message = format!("a table has 1 to {MAX_ROWS} rows, and this has {count}");
        let hint =
            "name a sheet with file=\"rows.csv\", or write `row NAME priority=1 { … }` lines";
        report.error(table.title_span(), Problem::new(message, hint));
    }
    is_right
}

/// Moves what was parsed from a cell's text to where the cell is.
fn relocate(node: &mut Node, cell: Span) {
    for value in node.args.iter_mut().chain([&mut node.name]) {
        let own = cell.slice(value.span.start as usize..value.span.end as usize);
        value.span = if own.start < own.end { own } else { cell };
    }
    node.props.iter_mut().chain(&mut node.children).for_each(|inner| relocate(inner, cell));
}

//! Every declaration of a pack, by keyword and name. The files that held them no longer matter.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::files::{Sources, extension};
use crate::limits::{MAX_DECLARATIONS, MAX_NODES};
use crate::report::{Problem, Reporter};
use crate::schema::{keywords, unit};
use crate::syntax::{Node, Value, kdl};

#[derive(Clone, Default)]
pub struct Declarations {
    declarations: BTreeMap<String, BTreeMap<String, Rc<Node>>>,
    swapped_files: BTreeMap<String, Value>,
}

impl Declarations {
    /// Reads every KDL file. After a syntax error it gives nothing, because each name that the
    /// broken file declares would be reported as unknown.
    pub fn read(sources: &Sources, report: &Reporter) -> Option<Declarations> {
        let (mut declarations, mut whole, mut size) = (Declarations::default(), true, 0);
        for (path, bytes) in sources.iter().filter(|(path, _)| extension(path) == "kdl") {
            let nodes = kdl::parse(path, bytes, report);
            whole &= nodes.is_some();
            for node in nodes.into_iter().flatten() {
                if report.is_flooded() {
                    return None;
                }
                size += node.size();
                if size > MAX_NODES {
                    report.error(node.span(), kdl::too_many_nodes());
                    return None;
                }
                if let Err((at, problem)) = declarations.declare(node, report) {
                    report.error(at.span, problem);
                }
            }
        }
        whole.then_some(declarations)
    }

    fn declare(&mut self, node: Node, report: &Reporter) -> Result<(), (Value, Problem)> {
        let keyword = node.name.text.as_str();
        let fault = |problem| Err((node.args.first().unwrap_or(&node.name).clone(), problem));
        if !keywords().any(|known| known == keyword) {
            return Err((node.name.clone(), Problem::unknown("declaration", keyword, keywords())));
        }
        let title = &match (keyword, node.settings().find(|line| line.is("sheet"))) {
            ("pack", _) => String::new(),
            // One workbook may hold several balance sheets.
            ("balance", Some(tab)) => format!("{} {}", node.title(), tab.title()),
            _ => node.title().to_owned(),
        };
        if keyword != "pack" && node.args.is_empty() {
            let hint = format!("write it like `{keyword} my-{keyword}`");
            return fault(Problem::new(format!("`{keyword}` needs a name"), hint));
        }
        if !matches!(keyword, "pack" | "test" | "balance") {
            unit::name(title).map(drop).or_else(fault)?;
        }
        let alike = self.declarations.entry(keyword.to_owned()).or_default();
        if let Some(first) = alike.get(title) {
            let hint = format!("it is also at {}", report.place(first.span()));
            let name = format!("{keyword} {title}");
            return fault(Problem::new(format!("`{}` is declared twice", name.trim_end()), hint));
        }
        if alike.len() == MAX_DECLARATIONS {
            return fault(
                format!("a pack may have at most {MAX_DECLARATIONS} of `{keyword}`").into(),
            );
        }
        alike.insert(title.to_owned(), node.into());
        Ok(())
    }

    /// The declarations that begin with `keyword`, in order of name.
    pub fn all<'a>(&'a self, keyword: &str) -> impl Iterator<Item = &'a Node> + use<'a> {
        self.declarations.get(keyword).into_iter().flat_map(BTreeMap::values).map(Rc::as_ref)
    }

    pub fn get(&self, keyword: &str, name: &str) -> Option<&Node> {
        self.declarations.get(keyword)?.get(name).map(Rc::as_ref)
    }

    /// Adds a declaration, or replaces the one of its name.
    pub fn put(&mut self, node: Node) {
        let alike = self.declarations.entry(node.name.text.clone()).or_default();
        alike.insert(node.title().to_owned(), node.into());
    }

    pub fn swap_file(&mut self, path: String, other: Value) {
        self.swapped_files.insert(path, other);
    }

    pub fn swapped_file(&self, path: &str) -> Option<&Value> {
        self.swapped_files.get(path)
    }
}

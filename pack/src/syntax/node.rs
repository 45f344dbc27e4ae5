//! Authored data as a tree. Every part knows its place, so trees from several files can be merged.

use crate::report::Span;

/// The bytes of values that count as one more node toward the limit on expansion.
pub const NODE_BYTES: usize = 64;
/// The bytes of values that any node may have for nothing, which is more than a usual one has.
const FREE_BYTES: usize = 512;

/// A name, a number or a string, or a sheet's cell. What it means is up to the unit that reads it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Value {
    pub text: String,
    /// Where the text is, not counting its quotes.
    pub span: Span,
}

/// `name arg arg key=value { children }`
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Node {
    pub name: Value,
    pub args: Vec<Value>,
    /// Each `key=value`, as a node with one argument. No key is repeated.
    pub props: Vec<Node>,
    pub children: Vec<Node>,
}

impl Node {
    /// A node with nothing in it, to read in place of a line that was not written.
    pub fn empty() -> &'static Node {
        static EMPTY: std::sync::LazyLock<Node> = std::sync::LazyLock::new(Node::default);
        &EMPTY
    }

    /// `name value`, which is also the form of a property.
    pub fn pair(name: Value, value: Value) -> Node {
        Node { name, args: vec![value], ..Node::default() }
    }

    pub fn is(&self, name: &str) -> bool {
        self.name.text == name
    }

    /// Where the node's name is.
    pub fn span(&self) -> Span {
        self.name.span
    }

    /// The node's first argument, which is the name of a declaration.
    pub fn title(&self) -> &str {
        self.args.first().map_or("", |first| &first.text)
    }

    /// Where the node's first argument is, or failing that its name.
    pub fn title_span(&self) -> Span {
        self.args.first().unwrap_or(&self.name).span
    }

    pub fn prop(&self, key: &str) -> Option<&Value> {
        self.props.iter().find(|prop| prop.is(key))?.args.first()
    }

    /// The node's properties and then its children, which are two ways to write a setting.
    pub fn settings(&self) -> impl Iterator<Item = &Node> {
        self.props.iter().chain(&self.children)
    }

    /// What a copy of this tree costs, in nodes. One with many or long values counts as several.
    pub fn weight(&self) -> usize {
        let values = self.args.iter().chain([&self.name]);
        let bytes: usize = values.map(|value| size_of::<Value>() + value.text.len()).sum();
        let own = 1 + bytes.saturating_sub(FREE_BYTES) / NODE_BYTES;
        own + self.settings().map(Node::weight).sum::<usize>()
    }

    /// The nodes in this tree.
    pub fn size(&self) -> usize {
        1 + self.settings().map(Node::size).sum::<usize>()
    }
}

/// The lines of one word within a node.
pub fn lines<'a>(node: &'a Node, word: &str) -> impl Iterator<Item = &'a Node> {
    node.settings().filter(move |line| line.is(word))
}

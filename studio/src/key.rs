//! How the page names a node: `brains/rat.kdl#0.2` is the third child of that file's first node.

use aggro_pack::outline::Line;
use serde::{Deserialize, Serialize};

use crate::error::{Answer, StudioError};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Key {
    pub file: String,
    /// The child to take at each depth. The path is empty for the file itself.
    pub path: Vec<usize>,
}

impl Key {
    pub fn of_file(file: &str) -> Key {
        Key { file: file.to_owned(), path: Vec::new() }
    }

    pub fn child(&self, index: usize) -> Key {
        Key { file: self.file.clone(), path: [&self.path[..], &[index]].concat() }
    }

    /// The innermost node that holds the byte at `offset`.
    pub fn at(file: &str, mut lines: &[Line], offset: usize) -> Key {
        let mut key = Key::of_file(file);
        loop {
            let index = lines.partition_point(|line| line.range.end <= offset);
            let Some(line) = lines.get(index).filter(|line| line.range.contains(&offset)) else {
                return key;
            };
            key.path.push(index);
            lines = &line.children;
        }
    }
}

pub fn find<'l>(lines: &'l [Line], path: &[usize]) -> Answer<&'l Line> {
    let found = path.split_first().and_then(|(first, rest)| {
        rest.iter().try_fold(lines.get(*first)?, |line, index| line.children.get(*index))
    });
    found.ok_or_else(|| StudioError("that node is no longer there".to_owned()))
}

/// The name of a declaration, a state or a row.
pub fn title(line: &Line) -> &str {
    line.args.first().map_or("", |first| &first.text)
}

pub fn prop<'l>(line: &'l Line, key: &str) -> Option<&'l str> {
    line.props.iter().find(|(own, _)| own.text == key).map(|(_, value)| value.text.as_str())
}

/// A setting's value, whether it is written `key=value` or as a line.
pub fn setting<'l>(line: &'l Line, key: &str) -> Option<&'l str> {
    prop(line, key).or_else(|| line.children.iter().find(|it| it.name.text == key).map(title))
}

impl From<Key> for String {
    fn from(key: Key) -> String {
        let path: Vec<_> = key.path.iter().map(usize::to_string).collect();
        format!("{}#{}", key.file, path.join("."))
    }
}

impl TryFrom<String> for Key {
    type Error = String;

    fn try_from(text: String) -> Result<Key, String> {
        let key = text.rsplit_once('#').and_then(|(file, path)| {
            let path = path.split_terminator('.').map(|index| index.parse().ok());
            Some(Key { file: file.to_owned(), path: path.collect::<Option<_>>()? })
        });
        key.ok_or_else(|| format!("`{text}` does not name a node"))
    }
}

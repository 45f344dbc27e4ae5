//! Changes to KDL text that touch only the bytes that they must.

use std::ops::Range;

use aggro_pack::outline::{self, Line, Word, spell};
use serde::{Deserialize, Serialize};

use super::{line_break, splice};
use crate::error::{Answer, StudioError, refuse};
use crate::key::find;

const BREAKS: [char; 2] = ['\n', '\r'];
const BLANKS: [char; 2] = [' ', '\t'];

/// A place for a value on a node's line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Slot {
    Argument(usize),
    Property(String),
}

/// A text that parses, and still does after every change.
pub struct Kdl {
    pub text: String,
    pub lines: Vec<Line>,
}

impl Kdl {
    pub fn new(text: String) -> Answer<Kdl> {
        let broken =
            || StudioError("the file would not be valid KDL; change it in its text".to_owned());
        Ok(Kdl { lines: outline::lines(&text).ok_or_else(broken)?, text })
    }

    fn replace(&mut self, range: Range<usize>, with: &str) -> Answer<()> {
        *self = Kdl::new(splice(&self.text, range, with))?;
        Ok(())
    }

    /// Sets a value. An empty one is taken out.
    pub fn set(&mut self, path: &[usize], slot: &Slot, value: &str) -> Answer<()> {
        let line = find(&self.lines, path)?;
        let last_arg = line.args.last().unwrap_or(&line.name).range.end;
        let (start, old, end, lead): (_, Option<&Word>, _, _) = match slot {
            Slot::Argument(index) if *index > line.args.len() => {
                return refuse("give the values before this one first");
            }
            Slot::Argument(index) => {
                let old = line.args.get(*index);
                // Taking out any but the last would move the others into its place.
                let start = old.filter(|_| index + 1 == line.args.len()).map(|it| it.range.start);
                (start, old, last_arg, String::new())
            }
            Slot::Property(key) => {
                let old = line.props.iter().find(|(own, _)| own.text == *key);
                let end = line.props.last().map_or(0, |(_, value)| value.range.end).max(last_arg);
                (old.map(|it| it.0.range.start), old.map(|it| &it.1), end, spell(key) + "=")
            }
        };
        match (old, start) {
            (Some(old), _) if old.text == value && !value.is_empty() => Ok(()),
            (Some(old), Some(start)) if value.is_empty() => {
                self.replace(self.text[..start].trim_end_matches(BLANKS).len()..old.range.end, "")
            }
            (Some(old), _) => self.replace(old.range.clone(), &spell(value)),
            (None, _) if value.is_empty() => Ok(()),
            (None, _) => self.replace(end..end, &format!(" {lead}{}", spell(value))),
        }
    }

    /// Replaces a run of a node's arguments with `values`, of which there may be more or fewer.
    pub fn set_values(&mut self, path: &[usize], old: Range<usize>, values: &[&str]) -> Answer<()> {
        let line = find(&self.lines, path)?;
        let Some(replaced) = line.args.get(old.clone()) else {
            return refuse("give the values before this one first");
        };
        if replaced.iter().map(|word| word.text.as_str()).eq(values.iter().copied()) {
            return Ok(());
        }
        let at = line.args[..old.start].last().unwrap_or(&line.name).range.end;
        // A setting may stand between two values, so each is taken out alone.
        let mut text = self.text.clone();
        for Word { range, .. } in replaced.iter().rev() {
            text.replace_range(text[..range.start].trim_end_matches(BLANKS).len()..range.end, "");
        }
        let new: String = values.iter().map(|value| format!(" {}", spell(value))).collect();
        *self = Kdl::new(splice(&text, at..at, &new))?;
        Ok(())
    }

    /// A node with its own comments, moved to the left margin.
    pub fn copy(&self, path: &[usize]) -> Answer<String> {
        let line = find(&self.lines, path)?;
        let range = self.own_lines(path, line).unwrap_or(line.range.clone());
        let indent = self.indent_at(line.range.start);
        let text = self.text[range].replace("\r\n", "\n");
        let rows = text.trim_end().split(BREAKS).map(|row| row.strip_prefix(indent).unwrap_or(row));
        Ok(rows.collect::<Vec<_>>().join("\n"))
    }

    /// `head { inner }`, laid out as this file is.
    pub fn around(&self, head: &str, inner: &str) -> String {
        format!("{head} {{\n{}}}", indented(inner, self.step(), "\n"))
    }

    /// Puts `piece` among a node's children, and gives its place. With no parent, it ends the file.
    pub fn insert(&mut self, parent: &[usize], index: usize, piece: &str) -> Answer<usize> {
        let newline = line_break(&self.text);
        if parent.is_empty() {
            let (end, count) = (self.text.len(), self.lines.len());
            let tail = &self.text[self.text.trim_end().len()..];
            let wanted = if end == 0 { 0 } else { 2_usize };
            let gap = newline.repeat(wanted.saturating_sub(tail.matches(newline).count()));
            return self.replace(end..end, &(gap + &indented(piece, "", newline))).map(|()| count);
        }
        (1..=parent.len()).try_for_each(|depth| self.unfold(&parent[..depth]))?;
        let line = find(&self.lines, parent)?;
        let (index, outer) = (index.min(line.children.len()), self.indent_at(line.range.start));
        let alone = line.children.iter().find(|child| self.begins_line(child.range.start));
        let indent = alone.map_or(outer.to_owned() + self.step(), |child| {
            self.indent_at(child.range.start).to_owned()
        });
        let body = indented(piece, &indent, newline);
        let (before, after) = match line.children.get(index) {
            Some(next) => {
                let whole = self.own_lines(&[parent, &[index]].concat(), next);
                (whole.map_or(next.range.start, |whole| whole.start), indent.as_str())
            }
            None => (line.block.as_ref().map_or(line.range.end, |block| block.end - 1), outer),
        };
        if self.begins_line(before) {
            let at = self.line_start(before);
            self.replace(at..at, &body)?;
        } else {
            let from = self.text[..before].trim_end_matches(BLANKS).len();
            self.replace(from..before, &format!("{newline}{body}{after}"))?;
        }
        Ok(index)
    }

    /// Takes out a node with its own comments, and its parent's braces if nothing is left in them.
    pub fn remove(&mut self, path: &[usize]) -> Answer<()> {
        let line = find(&self.lines, path)?;
        let range = match self.own_lines(path, line) {
            Some(mut whole) => {
                let (newline, rest) = (line_break(&self.text), &self.text[whole.end..]);
                let spaced = self.text[..whole.start].ends_with(&newline.repeat(2));
                if spaced && (rest.starts_with(['\n', '\r']) || rest.is_empty()) {
                    whole.start -= newline.len();
                }
                whole
            }
            None => {
                let (before, end) =
                    (&self.text[..line.range.start], self.past_semicolon(line.range.end));
                // The last on its line takes the `;` before it, as it has none after.
                let is_last = self.text[end..].starts_with(BREAKS);
                if is_last {
                    before.trim_end_matches([' ', '\t', ';']).len()..end
                } else {
                    before.len()..end
                }
            }
        };
        self.replace(range, "")?;
        let parent = find(&self.lines, &path[..path.len() - 1]).ok();
        match parent.and_then(|parent| parent.block.clone()) {
            Some(block) if self.text[block.start + 1..block.end - 1].trim().is_empty() => {
                self.replace(self.text[..block.start].trim_end_matches(BLANKS).len()..block.end, "")
            }
            _ => Ok(()),
        }
    }

    /// Gives a node braces on separate lines, with a line for each child.
    fn unfold(&mut self, path: &[usize]) -> Answer<()> {
        let line = find(&self.lines, path)?;
        let (newline, outer) = (line_break(&self.text), self.indent_at(line.range.start));
        let Some(block) = line.block.clone() else {
            let end = line.range.end;
            return self.replace(end..end, &format!(" {{{newline}{outer}}}"));
        };
        if self.text[block.clone()].contains(BREAKS) {
            return Ok(());
        }
        let (mut rows, mut from) = (Vec::new(), block.start + 1);
        let close = block.end - 1..block.end - 1;
        for part in line.children.iter().map(|child| child.range.clone()).chain([close]) {
            rows.push(self.text[from..part.start].trim_matches([' ', '\t', ';']));
            from = part.end;
            rows.push(&self.text[part]);
        }
        let indent = outer.to_owned() + self.step();
        let rows = rows.iter().filter(|row| !row.is_empty());
        let body: String = rows.map(|row| indented(row, &indent, newline)).collect();
        self.replace(block, &format!("{{{newline}{body}{outer}}}"))
    }

    /// The whole lines of a node that shares none, with the comments just above and after it.
    /// Comments at the very top of a file belong to the file.
    fn own_lines(&self, path: &[usize], line: &Line) -> Option<Range<usize>> {
        let after = self.past_semicolon(line.range.end);
        let rest = &self.text[after..];
        let tail = &rest[..rest.find(BREAKS).unwrap_or(rest.len())];
        if !self.begins_line(line.range.start) || !(tail.is_empty() || tail.starts_with("//")) {
            return None;
        }
        let ending = if rest[tail.len()..].starts_with("\r\n") { 2 } else { 1 };
        let mut start = self.line_start(line.range.start);
        while start > 0 && path != [0] {
            let break_length = if self.text[..start].ends_with("\r\n") { 2 } else { 1 };
            let above = self.line_start(start - break_length);
            let row = self.text[above..start].trim();
            if !row.starts_with("//") || row.contains("*/") {
                break;
            }
            start = above;
        }
        Some(start..(after + tail.len() + ending).min(self.text.len()))
    }

    fn past_semicolon(&self, at: usize) -> usize {
        let rest = self.text[at..].trim_start_matches(BLANKS);
        self.text.len() - rest.strip_prefix(';').unwrap_or(rest).trim_start_matches(BLANKS).len()
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind(BREAKS).map_or(0, |found| found + 1)
    }

    fn indent_at(&self, at: usize) -> &str {
        let row = &self.text[self.line_start(at)..at];
        &row[..row.len() - row.trim_start_matches(BLANKS).len()]
    }

    fn begins_line(&self, at: usize) -> bool {
        self.line_start(at) + self.indent_at(at).len() == at
    }

    /// One level of this file's indentation.
    fn step(&self) -> &str {
        let starts = self.lines.iter().flat_map(|line| &line.children).map(|it| it.range.start);
        let mut indents = starts.map(|start| self.indent_at(start));
        indents.find(|indent| !indent.is_empty()).unwrap_or("    ")
    }
}

/// Each line of `piece`, indented and ended.
fn indented(piece: &str, indent: &str, newline: &str) -> String {
    let row = |row: &str| format!("{}{row}{newline}", if row.is_empty() { "" } else { indent });
    piece.split('\n').map(row).collect()
}

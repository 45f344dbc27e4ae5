//! Aims an edit that was made to an older revision at the same things as they are now.

use super::Edit;
use crate::changes::Likeness::{Named, Unaltered};
use crate::changes::Since;

impl Edit {
    /// This edit after `since`, or nothing if what it would change has gone or has been altered.
    pub fn rebased(mut self, since: Since) -> Option<Edit> {
        match &mut self {
            Edit::Insert { parent, index, .. } => (*parent, *index) = since.gap(parent, *index)?,
            Edit::Move { key, parent, index } => {
                *key = since.node(key, Unaltered)?;
                (*parent, *index) = since.gap(parent, *index)?;
            }
            Edit::Wrap { key, .. }
            | Edit::Unwrap { key }
            | Edit::Remove { key }
            | Edit::Duplicate { key }
            | Edit::Set { key, .. }
            | Edit::SetLeading { key, .. }
            | Edit::SetValues { key, .. }
            | Edit::Rename { key, .. } => *key = since.node(key, Unaltered)?,
            Edit::Several { edits } => {
                *edits = edits.drain(..).map(|edit| edit.rebased(since)).collect::<Option<_>>()?;
            }
            Edit::Declare { enemy: Some(key), .. } => *key = since.node(key, Named)?,
            Edit::Cell { file, row, .. } | Edit::RemoveRow { file, row } => {
                *row = since.row(file, *row, Unaltered)?;
            }
            Edit::AddRow { file, .. } => since.keeps_columns(file).then_some(())?,
            Edit::Declare { enemy: None, .. } | Edit::AddColumn { .. } | Edit::Text { .. } => {}
        }
        Some(self)
    }
}

//! Reads typed arrays out of a model's buffers.

use crate::document::{Accessor, SparsePart};
use crate::{Error, Model, Result, refuse, row};

/// How one number is stored.
#[derive(Clone, Copy)]
struct Component {
    size: usize,
    read: fn(&[u8]) -> f64,
    /// What stands for 1 in a normalised integer.
    one: f64,
}

impl Component {
    fn of(code: u32) -> Result<Component> {
        let (size, read, one): (_, fn(&[u8]) -> f64, _) = match code {
            5120 => (1, |it| (it[0] as i8).into(), 127.0),
            5121 => (1, |it| it[0].into(), 255.0),
            5122 => (2, |it| i16::from_le_bytes([it[0], it[1]]).into(), 32_767.0),
            5123 => (2, |it| u16::from_le_bytes([it[0], it[1]]).into(), 65_535.0),
            5125 => (4, |it| u32::from_le_bytes([it[0], it[1], it[2], it[3]]).into(), 1.0),
            5126 => (4, |it| f32::from_le_bytes([it[0], it[1], it[2], it[3]]).into(), 1.0),
            _ => return refuse(format!("it has numbers of the unknown type {code}")),
        };
        Ok(Component { size, read, one })
    }
}

impl Model {
    /// How many elements an accessor says that it has. Bound this before reading them.
    pub(crate) fn count(&self, accessor: usize) -> Result<usize> {
        Ok(row(&self.document.accessors, accessor, "accessor")?.count)
    }

    /// An accessor's elements, each of `N` finite numbers.
    pub(crate) fn elements<const N: usize>(&self, index: usize) -> Result<Vec<[f64; N]>> {
        let accessor = row(&self.document.accessors, index, "accessor")?;
        self.decode(accessor).map_err(|why| Error(format!("accessor {index} is damaged: {why}")))
    }

    fn decode<const N: usize>(&self, accessor: &Accessor) -> Result<Vec<[f64; N]>> {
        if accessor.sort as usize != N {
            return refuse(format!(
                "its elements have {} numbers, not {N}",
                accessor.sort as usize
            ));
        }
        let component = Component::of(accessor.component_type)?;
        let mut elements = match accessor.buffer_view {
            Some(view) => self.run(view, accessor.byte_offset, accessor.count, component)?,
            None => vec![[0.0; N]; accessor.count],
        };
        if let Some(sparse) = &accessor.sparse {
            let count = sparse.count.min(accessor.count);
            let SparsePart { buffer_view, byte_offset, component_type } = sparse.indices;
            let indices =
                self.run(buffer_view, byte_offset, count, Component::of(component_type)?)?;
            let SparsePart { buffer_view, byte_offset, .. } = sparse.values;
            let values = self.run(buffer_view, byte_offset, count, component)?;
            for ([index], value) in indices.into_iter().zip(values) {
                match elements.get_mut(index as usize) {
                    Some(element) => *element = value,
                    None => return refuse(format!("it replaces element {index}, past its end")),
                }
            }
        }
        for number in elements.as_flattened_mut() {
            if !number.is_finite() {
                return refuse("it holds an infinity or a NaN");
            }
            if accessor.normalized {
                *number = (*number / component.one).max(-1.0);
            }
        }
        Ok(elements)
    }

    fn run<const N: usize>(
        &self,
        view: usize,
        offset: usize,
        count: usize,
        component: Component,
    ) -> Result<Vec<[f64; N]>> {
        let view = row(&self.document.buffer_views, view, "buffer view")?;
        let buffer = row(&self.buffers, view.buffer, "buffer")?.bytes();
        let size = N * component.size;
        let stride = view.byte_stride.unwrap_or(size).max(size);
        let needed = match count.checked_sub(1) {
            Some(gaps) => gaps.saturating_mul(stride).saturating_add(size),
            None => 0,
        };
        let bytes = buffer.get(view.byte_offset..).and_then(|it| it.get(..view.byte_length));
        let Some(bytes) = bytes.and_then(|it| it.get(offset..)?.get(..needed)) else {
            return refuse("it runs past the end of its buffer");
        };
        let element =
            |it: &[u8]| std::array::from_fn(|n| (component.read)(&it[n * component.size..]));
        Ok(bytes.chunks(stride).map(element).collect())
    }
}

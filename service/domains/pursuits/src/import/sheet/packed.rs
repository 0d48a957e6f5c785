//! A row's texts in one allocation. A file may hold millions of short cells, and a string apiece
//! would take ten times their size.

use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Packed {
    text: Box<str>,
    ends: Box<[u32]>,
}

/// The cells of a row that no field takes, with their columns' names.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OtherCells {
    pub names: Arc<[String]>,
    pub texts: Packed,
}

impl Packed {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.ends.iter().scan(0, |start, &end| {
            self.text.get(std::mem::replace(start, end as usize)..end as usize)
        })
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }
}

impl<T: AsRef<str>> FromIterator<T> for Packed {
    fn from_iter<I: IntoIterator<Item = T>>(cells: I) -> Self {
        let mut text = String::new();
        let append = |cell: T| {
            text.push_str(cell.as_ref());
            u32::try_from(text.len()).unwrap_or(u32::MAX)
        };
        let ends = cells.into_iter().map(append).collect();
        Self { text: text.into(), ends }
    }
}

impl OtherCells {
    /// Those that say something.
    pub fn iter(&self) -> impl Iterator<Item = (&String, &str)> {
        self.names.iter().zip(self.texts.iter()).filter(|(_, text)| !text.is_empty())
    }
}

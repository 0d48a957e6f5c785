//! The numbers of a list, which Word does not store but counts as it draws.

use std::collections::HashMap;

use roxmltree::{Document, Node};

use super::xml::{attribute, name, value};

const LEVELS: usize = 9;

#[derive(Default)]
pub struct Lists<'a> {
    lists: HashMap<&'a str, Node<'a, 'a>>,
    /// Lists that share one go on from each other's numbers, unless they say where to start.
    definitions: HashMap<&'a str, Node<'a, 'a>>,
    /// By definition: the list that was last used, and how far each level has come.
    counts: HashMap<&'a str, (&'a str, [Option<u32>; LEVELS])>,
}

impl<'a> Lists<'a> {
    pub fn new(numbering: Option<&'a Document>) -> Self {
        let by = |kind, id| {
            let nodes = numbering.into_iter().flat_map(|it| it.root_element().children());
            nodes
                .filter(|it| name(*it) == kind)
                .filter_map(|it| Some((attribute(it, id)?, it)))
                .collect()
        };
        Self {
            lists: by("num", "numId"),
            definitions: by("abstractNum", "abstractNumId"),
            counts: HashMap::new(),
        }
    }

    /// For the next item of a list, with its indent and the space after it.
    pub fn marker(&mut self, item: Node) -> Option<String> {
        let (&id, &list) = self.lists.get_key_value(value(item, "numId")?)?;
        let (&kind, &definition) = self.definitions.get_key_value(value(list, "abstractNumId")?)?;
        let number = value(item, "ilvl").unwrap_or("0");
        let depth = number.parse().ok().filter(|depth| *depth < LEVELS)?;
        let at_level = |parent: Node<'a, 'a>| {
            parent.children().find(|it| attribute(*it, "ilvl") == Some(number))
        };
        let level = at_level(definition)?;

        let (last, counts) = self.counts.entry(kind).or_default();
        let restart =
            at_level(list).and_then(|it| value(it, "startOverride")).filter(|_| *last != id);
        let start =
            restart.or(value(level, "start")).and_then(|start| start.parse().ok()).unwrap_or(1);
        let (count, deeper) = counts.get_mut(depth..)?.split_first_mut()?;
        let next =
            count.filter(|_| restart.is_none()).map_or(start, |count| count.saturating_add(1));
        (*last, *count) = (id, Some(next));
        deeper.fill(None);

        let letter = || char::from_digit(next.checked_add(9)?, 36).filter(|_| next > 0);
        let marker = match (value(level, "numFmt").unwrap_or_default(), letter()) {
            ("none", _) => return None,
            ("bullet", _) if is_a_box(value(level, "lvlText")) => "- [ ]".into(),
            ("bullet", _) => "-".into(),
            ("lowerLetter", Some(letter)) => format!("{letter})"),
            ("upperLetter", Some(letter)) => format!("{})", letter.to_ascii_uppercase()),
            _ => format!("{next}."),
        };
        Some(format!("{}{marker} ", "    ".repeat(depth)))
    }
}

fn is_a_box(bullet: Option<&str>) -> bool {
    matches!(bullet, Some("☐" | "□" | "\u{f06f}" | "\u{f071}" | "\u{f0a8}"))
}

//! The words of one paragraph, with their styles.

use std::collections::{HashMap, HashSet};

use carryover_kernel::document::{Phrase, Style};
use lazy_regex::{regex_captures, regex_is_match};
use roxmltree::Node;

use super::xml::{attribute, child, name, value, visible_children};

/// Of drawings, links and content controls in one another.
const DEEPEST: usize = 30;

#[derive(Default)]
pub struct Paragraph<'a> {
    pub phrase: Phrase,
    /// What its writer has hidden.
    pub hidden: String,
    /// The text boxes that are anchored in it.
    pub boxes: Vec<Node<'a, 'a>>,
}

/// What a paragraph refers to elsewhere in the file, by id.
#[derive(Default)]
pub struct References {
    /// Of the part that is being read.
    pub links: HashMap<String, String>,
    pub hidden_styles: HashSet<String>,
    /// The number that each footnote and endnote is drawn with, by its kind and id.
    notes: HashMap<(String, String), usize>,
}

impl References {
    pub fn number_notes(&mut self, document: Node) {
        for key in document.descendants().filter_map(note_key) {
            let next = self.notes.len() + 1;
            self.notes.entry(key).or_insert(next);
        }
    }

    /// Of a note, or of a reference to one.
    pub fn note_number(&self, node: Node) -> Option<usize> {
        self.notes.get(&note_key(node)?).copied()
    }

    fn hides(&self, owner: Node, properties: &str, style: &str) -> bool {
        let style = child(owner, properties).and_then(|it| value(it, style));
        style.is_some_and(|id| self.hidden_styles.contains(id))
    }
}

fn note_key(node: Node) -> Option<(String, String)> {
    let kind = name(node).trim_end_matches("Reference");
    let id = attribute(node, "id").filter(|_| matches!(kind, "footnote" | "endnote"))?;
    Some((kind.into(), id.into()))
}

struct Reader<'a, 'l> {
    read: Paragraph<'a>,
    references: &'l References,
    /// The address of the link that is written as a field, until that ends.
    field: Option<String>,
    /// The words since the last link began.
    since: String,
}

impl<'a> Paragraph<'a> {
    pub fn read(node: Node<'a, 'a>, references: &References) -> Self {
        let mut reader =
            Reader { read: Self::default(), references, field: None, since: String::new() };
        let is_hidden = references.hides(node, "pPr", "pStyle");
        reader.read_within(node, (!is_hidden).then(Style::default), 0);
        Self { phrase: reader.read.phrase.trimmed(), ..reader.read }
    }
}

impl<'a> Reader<'a, '_> {
    /// Hidden text has no style.
    fn read_within(&mut self, parent: Node<'a, 'a>, style: Option<Style>, depth: usize) {
        for node in visible_children(parent).filter(|_| depth < DEEPEST) {
            match name(node) {
                "r" => {
                    let is_hidden = style.is_none()
                        || is_hidden(node)
                        || self.references.hides(node, "rPr", "rStyle");
                    self.read_within(node, (!is_hidden).then(|| style_of(node)), depth + 1);
                }
                "t" => self.write(node.text().unwrap_or_default(), style),
                "tab" | "ptab" => self.write("\t", style),
                "br" | "cr" => self.write("\n", style),
                "noBreakHyphen" => self.write("-", style),
                "sym" => self.write(symbol(node), style),
                "checkBox" => self.write(
                    if is_on(node, "checked")
                        || is_on(node, "default") && child(node, "checked").is_none()
                    {
                        "☒ "
                    } else {
                        "☐ "
                    },
                    style,
                ),
                "footnoteReference" | "endnoteReference" => {
                    let number = self.references.note_number(node).unwrap_or_default();
                    self.write(&format!("[{number}]"), style);
                }
                "docPr" => {
                    let words = attribute(node, "descr").filter(|words| !words.trim().is_empty());
                    self.write(
                        &words.map(|words| format!(" (Picture: {words}) ")).unwrap_or_default(),
                        style,
                    );
                }
                "txbxContent" => self.read.boxes.push(node),
                "instrText" => {
                    if let Some((_, address)) =
                        regex_captures!(r#"HYPERLINK\s+"([^"]+)""#, node.text().unwrap_or_default())
                    {
                        (self.field, self.since) = (Some(address.into()), String::new());
                    }
                }
                "fldChar" if attribute(node, "fldCharType") == Some("end") => {
                    let address = self.field.take();
                    self.end_link(address.as_deref());
                }
                "hyperlink" => {
                    self.since.clear();
                    self.read_within(node, style, depth + 1);
                    self.end_link(
                        attribute(node, "id")
                            .and_then(|id| self.references.links.get(id))
                            .map(String::as_str),
                    );
                }
                _ => self.read_within(node, style, depth + 1),
            }
        }
    }

    fn end_link(&mut self, address: Option<&str>) {
        let address = address.map(|it| it.trim_start_matches("mailto:"));
        let is_new =
            |it: &&str| !self.since.is_empty() && !self.since.contains(it.trim_end_matches('/'));
        if let Some(address) = address.filter(is_new) {
            self.write(&format!(" ({address})"), Some(Style::default()));
        }
    }

    fn write(&mut self, text: &str, style: Option<Style>) {
        match style {
            Some(style) => {
                self.read.phrase.push(text, style);
                self.since.push_str(text);
            }
            None => self.read.hidden.push_str(text),
        }
    }
}

/// Of a run or a style.
pub fn is_hidden(owner: Node) -> bool {
    child(owner, "rPr").is_some_and(|it| is_on(it, "vanish"))
}

fn style_of(run: Node) -> Style {
    let has = |property| child(run, "rPr").is_some_and(|it| is_on(it, property));
    Style {
        strong: has("b"),
        emphasis: has("i"),
        struck: has("strike") || has("dstrike"),
        ..Style::default()
    }
}

fn is_on(parent: Node, property: &str) -> bool {
    child(parent, property)
        .is_some_and(|it| !matches!(attribute(it, "val"), Some("0" | "false" | "off")))
}

/// Wingdings' boxes and ticks, which say whether something is done.
fn symbol(node: Node) -> &'static str {
    match attribute(node, "char").unwrap_or_default().to_ascii_uppercase().as_str() {
        "F06F" | "F071" | "F0A8" => "☐",
        "F078" | "F0FD" | "F0FE" => "☒",
        "F0FC" => "✓",
        "F0E0" | "F0E8" => "→",
        _ => "•",
    }
}

pub fn is_page_number(text: &str) -> bool {
    regex_is_match!(r"(?i)^\W*(page|seite)?\W*\d*\W*((of|von)\W*\d*)?\W*$", text)
}

//! A Word file as Markdown, as its reader would see it with all changes accepted.
//!
//! Its comments and its hidden text become Markdown's comments, so they start hidden too.

mod numbering;
mod runs;
#[cfg(test)]
mod tests;
mod xml;

use std::collections::HashMap;
use std::io::Read;

use carryover_kernel::document::Phrase;
use carryover_view::upload::Package;
use lazy_regex::regex_captures;
use roxmltree::{Document, Node, ParsingOptions};

use self::numbering::Lists;
use self::runs::{Paragraph, References};
use self::xml::{attribute, child, name, value, visible_children, within};
use super::rules::{LONGEST_TEXT, markdown};

/// Of all the parts that are read, together.
const MOST_BYTES: usize = 16 * 1024 * 1024;
/// Tags and attributes, likewise. Each takes some 70 bytes once it is parsed.
const MOST_MARKS: usize = 600_000;
const MOST_NODES: u32 = 500_000;
/// Of tables and text boxes in one another.
const DEEPEST: usize = 20;

const NOT_WORD: &str =
    "is not a plain text file or a Word file that can be read; save it as .docx or .txt";
const TOO_ELABORATE: &str = "has too much formatting to be read; save it as .txt, or split it";
const TOO_LONG: &str = "holds more than the 100,000 characters of one source; split it";

/// The error completes a sentence that begins with the field's name.
pub fn read(bytes: &[u8]) -> Result<String, &'static str> {
    let mut package = Package::open(bytes).ok_or(NOT_WORD)?;
    let (mut bytes_read, mut marks) = (0, 0);
    let mut part = |name: &str| -> Result<String, &'static str> {
        let mut xml = String::new();
        if let Some(part) = package.part(&format!("word/{name}")) {
            part.take((MOST_BYTES - bytes_read) as u64)
                .read_to_string(&mut xml)
                .map_err(|_| NOT_WORD)?;
        }
        bytes_read += xml.len();
        marks += xml.matches(['<', '=']).count();
        if bytes_read == MOST_BYTES || marks > MOST_MARKS { Err(TOO_ELABORATE) } else { Ok(xml) }
    };
    let (styles, numbering) = (part("styles.xml")?, part("numbering.xml")?);
    let (styles, numbering) = (parse(&styles).ok(), parse(&numbering).ok());
    let mut writer = Writer::new(styles.as_ref(), numbering.as_ref());

    let names = [
        "header1",
        "header2",
        "header3",
        "document",
        "footnotes",
        "endnotes",
        "footer1",
        "footer2",
        "footer3",
        "comments",
    ];
    for name in names {
        let xml = part(&format!("{name}.xml"))?;
        if xml.is_empty() && name != "document" {
            continue;
        }
        writer.references.links = links(&part(&format!("_rels/{name}.xml.rels"))?);
        writer.add_part(parse(&xml)?.root_element())?;
    }
    if writer.text.trim().is_empty() { Err("is empty") } else { Ok(writer.text) }
}

fn parse(xml: &str) -> Result<Document<'_>, &'static str> {
    let options = ParsingOptions { nodes_limit: MOST_NODES, ..ParsingOptions::default() };
    Document::parse_with_options(xml, options).map_err(|error| match error {
        roxmltree::Error::NodesLimitReached => TOO_LONG,
        _ => NOT_WORD,
    })
}

fn links(relationships: &str) -> HashMap<String, String> {
    let Ok(document) = parse(relationships) else { return HashMap::new() };
    let link = |node: Node| Some((node.attribute("Id")?.into(), node.attribute("Target")?.into()));
    document.descendants().filter_map(link).collect()
}

struct Writer<'a> {
    styles: HashMap<&'a str, Node<'a, 'a>>,
    lists: Lists<'a>,
    references: References,
    text: String,
    /// The last block was an item or a tabbed row, which the next of its kind follows with no gap.
    was_item: bool,
}

impl<'a> Writer<'a> {
    fn new(styles: Option<&'a Document>, numbering: Option<&'a Document>) -> Self {
        let styles = styles.into_iter().flat_map(|it| it.root_element().children());
        let styles = styles.filter_map(|style| Some((attribute(style, "styleId")?, style)));
        let mut writer = Self {
            styles: styles.collect(),
            lists: Lists::new(numbering),
            references: References::default(),
            text: String::new(),
            was_item: false,
        };
        let hidden = writer.styles.keys().filter(|id| writer.lineage(id).any(runs::is_hidden));
        writer.references.hidden_styles = hidden.map(|id| id.to_string()).collect();
        writer
    }

    fn add_part(&mut self, root: Node) -> Result<(), &'static str> {
        match name(root) {
            "comments" => root
                .children()
                .try_for_each(|it| self.add(&comment(&self.flat(it, 0).to_string()), false)),
            "footnotes" | "endnotes" => root.children().try_for_each(|note| {
                let Some(number) = self.references.note_number(note) else { return Ok(()) };
                self.add(&format!("\\[{number}\\] {}", written(&self.flat(note, 0))), false)
            }),
            // The same header may be there for first, odd and even pages, and a page's number is no news.
            "hdr" | "ftr" => match written(&self.flat(root, 0)) {
                text if self.text.contains(&text) || runs::is_page_number(&text) => Ok(()),
                text => self.add(&text, false),
            },
            _ => {
                self.references.number_notes(root);
                self.add_blocks(root, 0)
            }
        }
    }

    fn add_blocks(&mut self, parent: Node, depth: usize) -> Result<(), &'static str> {
        for node in visible_children(parent).filter(|_| depth < DEEPEST) {
            match name(node) {
                "p" => self.add_paragraph(node, depth)?,
                "tbl" => self.add_table(node, depth)?,
                _ => self.add_blocks(node, depth + 1)?,
            }
        }
        Ok(())
    }

    fn add_paragraph(&mut self, node: Node, depth: usize) -> Result<(), &'static str> {
        let Paragraph { phrase, hidden, boxes } = Paragraph::read(node, &self.references);
        let text = markdown::phrase(&phrase, "\n", false);
        if !text.is_empty() {
            let marker = self.property(node, "numPr").and_then(|list| self.lists.marker(list));
            match (self.heading_level(node), marker) {
                (Some(level), number) => {
                    let number = number.filter(|it| it.trim() != "-").unwrap_or_default();
                    self.add(
                        &format!(
                            "{} {}{}",
                            "#".repeat(level),
                            number.trim_start(),
                            written(&phrase)
                        ),
                        false,
                    )?;
                }
                (None, Some(marker)) => {
                    let marker = self.indented_by_style(node, marker);
                    let inside = format!("\n{}", " ".repeat(marker.len()));
                    self.add(&format!("{marker}{}", text.replace('\n', &inside)), true)?;
                }
                (None, None) => self.add(&text, text.contains('\t'))?,
            }
        }
        self.add(&comment(&hidden), false)?;
        boxes.into_iter().try_for_each(|it| self.add_blocks(it, depth + 1))
    }

    fn add_table(&mut self, table: Node, depth: usize) -> Result<(), &'static str> {
        let mut lines = Vec::new();
        for row in within(table, "tr")
            .filter(|row| child(*row, "trPr").and_then(|it| child(it, "del")).is_none())
        {
            let mut cells = Vec::new();
            for cell in within(row, "tc") {
                let span = child(cell, "tcPr").and_then(|it| value(it, "gridSpan")?.parse().ok());
                cells.push(written(&self.flat(cell, depth + 1)));
                cells.resize(cells.len() + span.unwrap_or(1_usize).clamp(1, 63) - 1, String::new());
            }
            lines.push(format!("| {} |", cells.join(" | ")));
            // Two columns are labels and values more often than not, unless Word is told otherwise.
            let is_header = cells.len() != 2
                || child(row, "trPr").and_then(|it| child(it, "tblHeader")).is_some();
            if lines.len() == 1 && is_header {
                lines.push(format!("|{}", "---|".repeat(cells.len())));
            }
        }
        self.add(&lines.join("\n"), false)?;
        let paragraphs = table.descendants().filter(|node| name(*node) == "p");
        let hidden: Vec<_> =
            paragraphs.map(|it| Paragraph::read(it, &self.references).hidden).collect();
        self.add(&comment(&hidden.join(" ")), false)
    }

    /// All the paragraphs in a cell or a note, as one.
    fn flat(&self, parent: Node, depth: usize) -> Phrase {
        let mut all = Phrase::default();
        for node in visible_children(parent).filter(|_| depth < DEEPEST) {
            let phrases = match name(node) {
                "p" => {
                    let Paragraph { phrase, boxes, .. } = Paragraph::read(node, &self.references);
                    [phrase]
                        .into_iter()
                        .chain(boxes.into_iter().map(|it| self.flat(it, depth + 1)))
                        .collect()
                }
                _ => vec![self.flat(node, depth + 1)],
            };
            for phrase in phrases.into_iter().filter(|phrase| !phrase.is_empty()) {
                all.append(if all.is_empty() { "" } else { "\n" }, phrase);
            }
        }
        all
    }

    fn add(&mut self, block: &str, is_item: bool) -> Result<(), &'static str> {
        if !block.is_empty() {
            let is_tight = self.text.is_empty() || is_item && self.was_item;
            self.text.extend([if is_tight { "" } else { "\n" }, block, "\n"]);
            self.was_item = is_item;
        }
        // No character has more than four bytes.
        if self.text.len() > 4 * LONGEST_TEXT { Err(TOO_LONG) } else { Ok(()) }
    }

    fn heading_level(&self, paragraph: Node) -> Option<usize> {
        let by_name = self.styles_of(paragraph).find_map(|style| {
            match &*value(style, "name")?.to_lowercase() {
                "title" => Some(1),
                name => name.strip_prefix("heading ")?.parse().ok(),
            }
        });
        let by_outline = || {
            Some(
                attribute(self.property(paragraph, "outlineLvl")?, "val")?
                    .parse::<usize>()
                    .ok()?
                    .saturating_add(1),
            )
        };
        by_name
            .or_else(by_outline)
            .filter(|level| (1..=9).contains(level))
            .map(|level| level.min(6))
    }

    /// "List Bullet 2" is a list of its own to Word, and only looks as if it stood under another.
    fn indented_by_style(&self, paragraph: Node, marker: String) -> String {
        let style = self.styles_of(paragraph).find_map(|style| value(style, "name"));
        match style.and_then(|name| regex_captures!(r"(?i)^list \w+ ([2-5])$", name)) {
            Some((_, level)) if !marker.starts_with(' ') => {
                "    ".repeat(level.parse().unwrap_or(1_usize) - 1) + &marker
            }
            _ => marker,
        }
    }

    /// The paragraph's own, or else its style's.
    fn property<'n>(&self, paragraph: Node<'n, 'n>, wanted: &str) -> Option<Node<'n, 'n>>
    where
        'a: 'n,
    {
        let of = |owner: Node<'n, 'n>| child(child(owner, "pPr")?, wanted);
        of(paragraph).or_else(|| self.styles_of(paragraph).find_map(of))
    }

    fn styles_of(&self, paragraph: Node) -> impl Iterator<Item = Node<'a, 'a>> {
        let id = child(paragraph, "pPr").and_then(|it| value(it, "pStyle"));
        self.lineage(id.unwrap_or_default())
    }

    /// A style, and those that it is based on.
    fn lineage<'w>(&'w self, id: &str) -> impl Iterator<Item = Node<'a, 'a>> + use<'a, 'w> {
        let base = |style: &&Node<'a, 'a>| self.styles.get(value(**style, "basedOn")?);
        std::iter::successors(self.styles.get(id), base).take(DEEPEST).copied()
    }
}

/// On one line.
fn written(phrase: &Phrase) -> String {
    markdown::phrase(phrase, "<br>", false)
}

fn comment(text: &str) -> String {
    if text.trim().is_empty() {
        String::new()
    } else {
        format!("<!-- {} -->", text.trim().replace("-->", "→"))
    }
}

//! Finds the steps of a guide that has numbers or headings, and what belongs to each.

use carryover_kernel::document::{self, Block, Kind};
use carryover_kernel::text::{excerpt, one_line};
use lazy_regex::{regex_captures, regex_is_match, regex_replace_all};

use super::headings::{self, INFORMAL, Topic, value_of};
use super::list::without_step_number;
use super::{Guide, Role};

const LONGEST_SECTION: usize = 200;

struct Part {
    block: Block,
    /// Without its pictures.
    text: String,
    /// If it is a heading.
    level: Option<u8>,
    topic: Topic,
    is_title: bool,
}

/// Says whether the text is more than a plain list, and has been read.
pub fn read(text: &str, guide: &mut Guide) -> bool {
    let parts = parts(text);
    let Some(is_step) = steps(&parts) else { return false };
    let mut writer = Writer { guide, headings: Vec::new(), waiting: Vec::new(), step: None };
    let mut parts = parts.iter().zip(is_step).peekable();
    while let Some((part, is_step)) = parts.next() {
        match own_words(part) {
            _ if !is_step => writer.add(part),
            // "Step 3" alone leaves it to the next block to say what to do.
            "" => match parts.next_if(|(next, is_step)| !is_step && !next.text.is_empty()) {
                Some((next, _)) => writer.add_step(part, &next.text),
                None => writer.add_step(part, &part.written()),
            },
            words => writer.add_step(part, words),
        }
    }
    writer.release(Role::About);
    true
}

fn parts(text: &str) -> Vec<Part> {
    let mut blocks = document::blocks(text);
    blocks.retain(|block| !matches!(block.kind, Kind::FrontMatter | Kind::Comment | Kind::Markup));
    let levels: Vec<_> = (blocks.iter().enumerate())
        .map(|(index, block)| headings::level(block, blocks.get(index + 1)))
        .collect();
    let top = levels.iter().flatten().next().copied().filter(|level| *level < INFORMAL);
    let others = || levels.iter().flatten().skip(1);
    let title = top.filter(|top| {
        others().all(|level| level > top) && (*top == 1 || others().any(|it| *it < INFORMAL))
    });

    let mut scope = Scope::default();
    let part = |(block, level): (Block, Option<u8>)| {
        let words = block.cells.iter().map(|cell| cell.partition_pictures().1.to_string());
        let text = words.collect::<Vec<_>>().join(" | ");
        let text = if block.kind == Kind::Code { text } else { with_plain_callouts(&text) };
        let topic = scope.topic_of(&block, &text, level);
        Part { block, text, level, topic, is_title: level.is_some() && level == title }
    };
    blocks.into_iter().zip(levels.iter().copied()).map(part).collect()
}

/// Documentation sites each have their own way to box a warning. All become "Warning:".
fn with_plain_callouts(text: &str) -> String {
    let opened = regex_replace_all!(
        r#"(?m)(?:\{%\s*hint\s+style="|^!!! |^:::+ ?|^\[!)(\p{L})(\p{L}+)(?:"\s*%\}|\])?"#,
        text,
        |_, initial: &str, rest: &str| format!(
            "{}{}:",
            initial.to_uppercase(),
            rest.to_lowercase()
        )
    );
    one_line(&regex_replace_all!(r"\{%\s*endhint\s*%\}|(?:^|\s):::+\s*$", &opened, ""))
}

/// The heading about something other than the work, if one is in force.
#[derive(Default)]
struct Scope {
    heading: Option<(u8, Topic)>,
    has_listed: bool,
}

impl Scope {
    fn topic_of(&mut self, block: &Block, text: &str, level: Option<u8>) -> Topic {
        let is_informal = self.heading.is_some_and(|(level, _)| level == INFORMAL);
        let stands_apart = !block.is_tight && (block.number().is_some() || !block.is_item());
        let is_first = block.number().and_then(value_of) == Some(1);
        let begins_anew = block.depth == 0 && (is_first || is_informal && stands_apart);
        let is_work = without_step_number(text).is_some() || headings::names_the_steps(text);
        if is_work || self.has_listed && begins_anew {
            self.heading = None;
        }
        match level {
            Some(level) if self.heading.is_none_or(|(outer, _)| level <= outer) => {
                let topic = headings::topic(text);
                *self = Self {
                    heading: (topic != Topic::Work).then_some((level, topic)),
                    has_listed: false,
                };
            }
            Some(_) => self.has_listed = false,
            None => self.has_listed |= is_informal || block.is_item() || block.is_row(),
        }
        self.heading.map_or(Topic::Work, |(_, topic)| topic)
    }
}

/// For each part, whether it is a step: by the first way of marking steps that the author uses.
fn steps(parts: &[Part]) -> Option<Vec<bool>> {
    let those = |test: &dyn Fn(&Part) -> bool, least: usize| {
        let chosen: Vec<_> =
            parts.iter().map(|part| part.topic == Topic::Work && test(part)).collect();
        (chosen.iter().filter(|is_step| **is_step).count() >= least).then_some(chosen)
    };
    let work = || parts.iter().filter(|part| part.topic == Topic::Work);
    let is_numbered = |part: &Part| part.block.number().and_then(value_of).is_some();
    let outermost = work().filter(|part| is_numbered(part)).map(|part| part.block.depth).min();
    let is_heading = |part: &Part| matches!(part.block.kind, Kind::Heading(_)) && !part.is_title;
    let is_numbered_heading =
        |part: &Part| is_heading(part) && without_number(&part.text).is_some();
    // Numbered headings that mostly hold numbered lists are sections.
    let lists = work().filter(|part| part.block.number().and_then(value_of) == Some(1)).count();
    let marked =
        those(&|part| part.block.depth == 0 && without_step_number(&part.text).is_some(), 2)
            .or_else(|| those(&is_numbered_heading, (2 * lists).max(2)))
            .or_else(|| those(&|part| is_numbered(part) && Some(part.block.depth) == outermost, 2))
            .or_else(|| {
                those(
                    &|part| part.block.number().is_some_and(|it| regex_is_match!(r"^\d+\.\d", it)),
                    2,
                )
            });

    let has_headings = parts.iter().any(|part| {
        matches!(part.block.kind, Kind::Heading(_))
            || part.level.is_some() && part.topic == Topic::Supplies && part.text.ends_with(':')
    });
    if marked.is_some() || !has_headings {
        return marked;
    }
    let is_prose = |part: &Part| {
        part.block.kind == Kind::Paragraph
            && part.block.depth == 0
            && part.level.is_none()
            && !part.text.is_empty()
    };
    let first_heading =
        parts.iter().find(|part| is_heading(part)).map_or(0, |part| part.block.line);
    let is_instruction = |part: &Part| {
        is_prose(part)
            && part.block.line > first_heading
            && !regex_is_match!(r"(?i)^\W*(warning|caution|note|tip|important)\b", &part.text)
    };
    let is_bullet = |part: &Part| part.block.is_item() && part.block.depth == 0;
    let [paragraphs, bullets] = [&is_instruction as &dyn Fn(&Part) -> bool, &is_bullet]
        .map(|test| work().filter(|it| test(it)).count());
    those(&is_bullet, paragraphs.max(1))
        .or_else(|| those(&is_heading, (paragraphs + bullets).div_ceil(3).max(3)))
        .or_else(|| those(&is_instruction, 1))
}

fn own_words(part: &Part) -> &str {
    let numbered = || without_number(&part.text).filter(|_| part.level.is_some());
    without_step_number(&part.text).or_else(numbered).unwrap_or(&part.text)
}

fn without_number(heading: &str) -> Option<&str> {
    regex_captures!(r"^\d{1,3}(?:\.\d\d?)?(?:[.):]|\s[-–])\s+(.*)", heading).map(|(_, rest)| rest)
}

impl Part {
    fn written(&self) -> String {
        format!("{}{}", self.lead(0), self.text)
    }

    fn lead(&self, under: u8) -> String {
        let indent = "  ".repeat(self.block.depth.saturating_sub(under).into());
        match self.block.number() {
            Some(number) => format!("{indent}{number} "),
            None if self.block.is_item() => format!("{indent}- "),
            None => String::new(),
        }
    }
}

struct Writer<'a> {
    guide: &'a mut Guide,
    /// Those that the present part stands under.
    headings: Vec<&'a Part>,
    /// A heading and what follows it, until it is seen whether a step comes under it.
    waiting: Vec<&'a Part>,
    step: Option<&'a Part>,
}

impl<'a> Writer<'a> {
    fn add(&mut self, part: &'a Part) {
        // A step that is a heading takes all beneath it.
        let step_level = self
            .step
            .filter(|step| !step.block.is_item())
            .map(|it| it.level.unwrap_or(INFORMAL - 1));
        let is_within_step = self.waiting.is_empty()
            && self.step.is_some()
            && part.level.is_none_or(|level| {
                step_level.is_some_and(|outer| level > outer)
                    || level == INFORMAL && part.topic == Topic::Aside
            });
        if is_within_step {
            return self.write(part, Role::Detail);
        }
        if let Some(level) = part.level {
            self.headings.retain(|outer| outer.level < Some(level));
            if self.waiting.iter().any(|waiting| waiting.level >= Some(level) || waiting.is_title) {
                self.release(Role::About);
            }
            self.headings.extend((part.topic == Topic::Work && !part.is_title).then_some(part));
        }
        self.waiting.push(part);
    }

    fn add_step(&mut self, part: &'a Part, words: &str) {
        self.headings.retain(|outer| part.level.is_none() || outer.level < part.level);
        let names = (self.headings.iter().map(|heading| heading.text.trim_end_matches(':')))
            .filter(|name| !headings::names_the_steps(name));
        let section = excerpt(&names.collect::<Vec<_>>().join(" › "), LONGEST_SECTION);
        let section = Some(&*section).filter(|section| !section.is_empty());

        // What a section says before its first step is read with that step. Before the very first, it is the introduction.
        let is_section = |it: &Part| self.headings.iter().any(|heading| std::ptr::eq(*heading, it));
        let waiting = std::mem::take(&mut self.waiting).into_iter().filter(|it| !is_section(it));
        let is_first = self.step.is_none();
        let (about, lead_in): (Vec<_>, Vec<_>) =
            waiting.partition(|it| is_first || it.topic == Topic::Supplies);
        about.iter().for_each(|part| self.write(part, Role::About));
        self.guide.add(Role::Step, "", words, section);
        self.step = Some(part);
        self.write_pictures(part, Role::Detail);
        lead_in.iter().for_each(|part| self.write(part, Role::Detail));
    }

    fn release(&mut self, role: Role) {
        std::mem::take(&mut self.waiting).iter().for_each(|part| self.write(part, role));
    }

    fn write(&mut self, part: &Part, role: Role) {
        let step = self.step.filter(|step| role == Role::Detail && step.block.is_item());
        let lead = part.lead(step.map_or(0, |step| step.block.depth + 1));
        let section = self.guide.pieces.last().and_then(|piece| piece.section.clone());
        if !part.text.is_empty() {
            self.guide.add(role, &lead, &part.text, section.as_deref());
        }
        self.write_pictures(part, role);
    }

    /// Only one with a web address can still be looked at.
    fn write_pictures(&mut self, part: &Part, role: Role) {
        let section = self.guide.pieces.last().and_then(|piece| piece.section.clone());
        let pictures = part.block.cells.iter().flat_map(|cell| cell.partition_pictures().0);
        for picture in pictures.filter(|picture| picture.contains("://")) {
            self.guide.add(role, "", picture, section.as_deref());
        }
    }
}

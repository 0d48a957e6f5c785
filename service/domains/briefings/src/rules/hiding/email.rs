//! The parts of a pasted email that are not its message: headers, and earlier mails quoted in it.

use carryover_kernel::document::{Block, Kind, labelled};
use lazy_regex::regex_is_match;

use super::Hidden;

/// What the lines that begin with ">" are, at some point in a note.
#[derive(Clone, Copy, PartialEq)]
enum Quoted {
    /// An earlier mail, if the note is a mail at all.
    Unannounced,
    /// Apple Mail quotes the message that it forwards.
    Forwarded,
    Answered,
}

pub fn hidden(blocks: &[Block], texts: &[String]) -> Vec<Option<Hidden>> {
    let parts: Vec<_> = blocks.iter().zip(texts.iter().map(String::as_str)).collect();
    let mut hidden: Vec<Option<Hidden>> = Vec::with_capacity(parts.len());
    let (mut is_mail, mut is_forwarding) = (false, false);
    let mut quoted = Quoted::Unannounced;
    while let Some(rest @ [(block, text), after @ ..]) = parts.get(hidden.len()..) {
        let has_message = || hidden.iter().any(Option::is_none);
        let is_before_a_quote = after.first().is_some_and(|(next, _)| next.is_quoted);
        let headers = header_count(rest);
        let is_within_an_answer = block.is_quoted && quoted == Quoted::Answered;
        let (count, reason) = if is_within_an_answer {
            (1, Some(Hidden::QuotedReply))
        } else if regex_is_match!(r"(?i)^\W*(begin )?forwarded message\W*$", text) {
            (is_forwarding, quoted) = (true, Quoted::Unannounced);
            (1, Some(Hidden::EmailHeader))
        } else if block.is_quoted && is_forwarding && headers > 0 {
            (is_forwarding, quoted) = (false, Quoted::Forwarded);
            (headers, Some(Hidden::EmailHeader))
        } else if block.is_quoted && attribution(rest, is_mail).is_some() {
            quoted = Quoted::Answered;
            (1, Some(Hidden::QuotedReply))
        } else if block.is_quoted {
            (1, (is_mail && quoted == Quoted::Unannounced).then_some(Hidden::QuotedReply))
        } else if headers > 0 {
            // Outlook quotes the mail that it answers under that mail's headers, with no marks.
            let is_answered = rest
                .iter()
                .take(headers)
                .any(|(_, it)| regex_is_match!(r"^(Sent|Gesendet|Envoyé) ?:", it));
            if !is_forwarding && (is_mail || is_answered) && has_message() {
                (rest.len(), Some(Hidden::QuotedReply))
            } else {
                is_mail = true;
                is_forwarding = rest.iter().take(headers).any(|(_, it)| {
                    regex_is_match!(r"(?i)^(subject|betreff|objet) ?: *(fwd?|wg|tr):", it)
                });
                (headers, Some(Hidden::EmailHeader))
            }
        } else if regex_is_match!(
            r"(?i)^-+ ?(original message|ursprüngliche nachricht|message d'origine) ?-+$",
            text
        ) {
            if is_forwarding {
                (1, Some(Hidden::EmailHeader))
            } else {
                (rest.len(), Some(Hidden::QuotedReply))
            }
        } else if let Some(count) = attribution(rest, is_mail) {
            (is_mail, quoted) = (true, Quoted::Answered);
            let is_marked =
                is_before_a_quote || rest.get(count).is_some_and(|(next, _)| next.is_quoted);
            (if is_marked { count } else { rest.len() }, Some(Hidden::QuotedReply))
        } else {
            (1, None)
        };
        hidden.extend(std::iter::repeat_n(reason, count));
    }
    hidden
}

/// How many of the first blocks are an email's headers. "From: 9am" and "To: 5pm" are none.
fn header_count(parts: &[(&Block, &str)]) -> usize {
    const MOST: usize = 200;
    let name = |(block, text): &(&Block, &str)| {
        let (label, _) = labelled(text).filter(|_| block.kind == Kind::Paragraph)?;
        let is_header = regex_is_match!(
            r"(?ix)^( from | to | b?cc | subject | date | sent | importance | attachments? | received | references
                    | (reply|delivered|in-reply)-to | return-path | message-id | mime-version | (content|x|list|arc|dkim)-[\w-]+
                    | von | an | betreff | datum | gesendet | de | à | objet | envoyé )$",
            label
        );
        is_header.then(|| label.to_lowercase())
    };
    // A word processor may put each of them in a paragraph of its own.
    let is_spaced = parts.get(1).is_some_and(|(block, _)| !block.is_tight);
    let (mut names, mut count) = (Vec::new(), 0);
    for (index, part) in parts.iter().enumerate().take(MOST) {
        match name(part) {
            Some(name) if index == 0 || part.0.is_tight || is_spaced && !names.contains(&name) => {
                names.push(name);
                count = index + 1;
            }
            // A long header is folded onto further lines.
            None if index > 0 && part.0.is_tight && labelled(part.1).is_none() => {
                if count == index && regex_is_match!(r"@\S+[>,]$", part.1) {
                    count += 1;
                }
            }
            _ => break,
        }
    }
    let has = |wanted: &[&str]| names.iter().any(|name| wanted.contains(&&**name));
    let has_address = parts.iter().take(count).any(|(_, text)| text.contains('@'));
    let has_party = has(&["from", "to", "von", "an", "de", "à"]);
    let has_subject = has(&["subject", "sent", "betreff", "gesendet", "objet", "envoyé"]);
    if names.len() >= 2 && has_party && (has_address || has_subject) { count } else { 0 }
}

/// How many of the first blocks say "On Monday, Bo wrote:", which may have been wrapped.
fn attribution(parts: &[(&Block, &str)], is_mail: bool) -> Option<usize> {
    let [(_, first), after @ ..] = parts else { return None };
    let ends_one = |text: &str| {
        regex_is_match!(r"(\b(wrote|writes|a écrit|escribió)|\b(schrieb|schreef) .*) ?:$", text)
    };
    let is_dated = regex_is_match!(r"^(On|Am|Le|El|Op) .*(\d{4}|\d:\d\d|@)", first);
    // "The council's officer wrote:" brings in a quotation, and no mail.
    let is_a_sender = is_mail || regex_is_match!(r"@|^(\p{Lu}\S* ){1,3}\w+:$", first);
    match after.first() {
        Some((next, _)) if ends_one(first) && (is_dated || is_a_sender && next.is_quoted) => {
            Some(1)
        }
        Some((next, text)) if is_dated && next.is_tight && ends_one(text) => Some(2),
        _ => None,
    }
}

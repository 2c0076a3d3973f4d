//! Finds the code in text that has Markdown fences. Nothing is copied, so positions stay those of the text as sent.

use std::ops::Range;

const PYTHON_TAGS: [&str; 6] = ["python", "python3", "py", "py3", "ipython", "tool_code"];

#[derive(Clone, Copy, PartialEq)]
enum Language {
    Python,
    Json,
    Unnamed,
    Other,
}

impl Language {
    fn is_code(self) -> bool {
        matches!(self, Language::Python | Language::Unnamed)
    }
}

struct Block {
    language: Language,
    code: Range<usize>,
    /// The code and its fences.
    whole: Range<usize>,
}

/// Gives `read` each range of the source that is code, in order.
///
/// In a reply, those are the blocks marked as Python, or else the unmarked ones. Any other source is
/// code from end to end, unless it is one fenced block.
pub(super) fn for_each_code_block<E>(
    source: &str,
    is_reply: bool,
    mut read: impl FnMut(Range<usize>) -> Result<(), E>,
) -> Result<(), E> {
    if is_reply && !starts_in_string(source) {
        for language in [Language::Python, Language::Unnamed] {
            let mut chosen = blocks(source).filter(|block| block.language == language).peekable();
            if chosen.peek().is_some() {
                return chosen.try_for_each(|block| read(block.code));
            }
        }
    }
    read(sole_block(source).unwrap_or(text_start(source)..source.len()))
}

/// A stretch of the source that holds data.
pub(super) struct DataBlock {
    pub text: Range<usize>,
    pub is_json: bool,
    pub is_closed: bool,
}

/// In a reply, the blocks marked as Python or JSON, or else the unmarked ones. Otherwise the whole source.
pub(super) fn data_blocks(source: &str, is_reply: bool) -> Vec<DataBlock> {
    if is_reply && !starts_in_string(source) {
        for languages in [&[Language::Python, Language::Json][..], &[Language::Unnamed]] {
            let chosen = blocks(source).filter(|block| languages.contains(&block.language));
            let data = |Block { language, code, whole }| DataBlock {
                is_json: language == Language::Json,
                is_closed: code.end < whole.end,
                text: code,
            };
            let chosen: Vec<_> = chosen.map(data).collect();
            if !chosen.is_empty() {
                return chosen;
            }
        }
    }
    let start = if is_reply { text_start(source) } else { 0 };
    vec![DataBlock { text: start..source.len(), is_json: false, is_closed: true }]
}

pub(super) fn has_fence(source: &str) -> bool {
    blocks(source).next().is_some()
}

/// Whether the source has a fenced block, and more besides.
pub(super) fn is_reply(source: &str) -> bool {
    sole_block(source).is_none() && blocks(source).any(|block| block.language.is_code())
}

/// Whether the first fence is inside triple quotes, as in bare code whose docstring has an example.
fn starts_in_string(source: &str) -> bool {
    let before = &source[..blocks(source).next().map_or(0, |block| block.whole.start)];
    ["\"\"\"", "'''"].iter().any(|quotes| before.matches(quotes).count() % 2 == 1)
}

fn text_start(source: &str) -> usize {
    if source.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 }
}

fn sole_block(source: &str) -> Option<Range<usize>> {
    let text = source[text_start(source)..].trim_ascii_start();
    if !text.starts_with("```") && !text.starts_with("~~~") {
        return None;
    }
    let block = blocks(source).next()?;
    let is_alone =
        block.whole.start == source.len() - text.len() && source[block.whole.end..].trim().is_empty();
    (is_alone && block.language.is_code()).then_some(block.code)
}

fn blocks(source: &str) -> impl Iterator<Item = Block> {
    let mut next = text_start(source);
    let mut lines = source[next..].split(['\n', '\r']).map(move |line| {
        let start = next;
        next += line.len() + 1;
        (start, line)
    });
    std::iter::from_fn(move || {
        loop {
            let (start, line) = lines.next()?;
            if let Some(block) = one_line_block(start, line) {
                return Some(block);
            }
            let Some((offset, fence, language)) = opening_fence(line) else { continue };
            // A stop sequence often cuts the closing fence off.
            let closing = lines
                .find_map(|(start, line)| Some((start + closing_fence(line, fence)?, start + line.len())));
            let (code_end, end) = closing.unwrap_or((source.len(), source.len()));
            return Some(Block { language, code: start + line.len()..code_end, whole: start + offset..end });
        }
    })
}

fn language(tag: &str) -> Language {
    match tag {
        "" => Language::Unnamed,
        _ if PYTHON_TAGS.iter().any(|known| tag.eq_ignore_ascii_case(known)) => Language::Python,
        _ if tag.eq_ignore_ascii_case("json") => Language::Json,
        _ => Language::Other,
    }
}

/// A line that is a whole block: three backticks, perhaps `python`, the code, and three more.
fn one_line_block(start: usize, line: &str) -> Option<Block> {
    let inside =
        line.trim().strip_prefix("```")?.strip_suffix("```").filter(|inside| !inside.contains('`'))?;
    let (language, code) = match inside.split_once(' ') {
        Some((tag, code)) if let named @ (Language::Python | Language::Json) = language(tag) => (named, code),
        _ => (Language::Unnamed, inside),
    };
    let end = start + line.trim_end().len();
    let whole = end - line.trim().len()..end;
    (!code.is_empty()).then(|| Block { language, code: end - 3 - code.len()..end - 3, whole })
}

/// The offset, marks and language of a fence that opens a block. After prose, only a fence that ends the line counts.
fn opening_fence(line: &str) -> Option<(usize, &str, Language)> {
    let indent = line.len() - line.trim_start().len();
    let (offset, mark) =
        if line[indent..].starts_with("~~~") { (indent, '~') } else { (line.find("```")?, '`') };
    let info = line[offset..].trim_start_matches(mark);
    let fence = &line[offset..line.len() - info.len()];
    let info = info.trim();
    let tag = info.trim_start_matches(['{', '.']).split([' ', '\t', ':', ',', '{', '}']).next().unwrap_or("");
    let ends_prose = !line[indent..].starts_with('#') && info.chars().all(char::is_alphanumeric);
    let is_fence = !info.contains('`') && (offset == indent || ends_prose);
    is_fence.then(|| (offset, fence, language(if tag.is_empty() { info } else { tag })))
}

/// Where the code stops, if this line closes the block: with a fence of its own, or one stuck to its end.
fn closing_fence(line: &str, fence: &str) -> Option<usize> {
    let mark = fence.chars().next()?;
    if let Some(after) = line.trim_start().strip_prefix(fence) {
        return (!after.trim_start_matches(mark).starts_with(char::is_alphanumeric)).then_some(0);
    }
    let code = line.trim_end().strip_suffix(fence)?;
    (!code.contains('#')).then(|| code.trim_end_matches(mark).len())
}

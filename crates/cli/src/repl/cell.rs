//! Where a cell ends. This follows only brackets, quotes and indentation; the library judges the text.

const OPENING_WORDS: &[&str] = &["async", "class", "def", "for", "if", "try", "while", "with"];
const CLAUSE_WORDS: &[&str] = &["elif", "else", "except", "finally"];

/// The lines of a cell so far.
#[derive(Default)]
pub struct Cell {
    text: String,
    brackets: usize,
    /// What closes the string that the last line ended in.
    quote: Option<&'static str>,
    ends_in_backslash: bool,
    /// Whether the last top-level statement is a compound one, which further lines can extend.
    is_block: bool,
    is_decorator: bool,
}

impl Cell {
    pub fn len(&self) -> usize {
        self.text.len()
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn take(&mut self) -> String {
        std::mem::take(self).text
    }

    /// Whether it ends in a whole statement that no further line could extend.
    pub fn is_simple_statement(&self) -> bool {
        !self.is_mid_statement() && !self.is_block
    }

    pub fn is_mid_statement(&self) -> bool {
        self.brackets > 0 || self.quote.is_some() || self.ends_in_backslash
    }

    /// Whether it ends in a block, and `line` starts the next statement.
    pub fn ends_before(&self, line: &str) -> bool {
        self.is_block
            && !self.is_decorator
            && self.is_top_level(line)
            && !CLAUSE_WORDS.contains(&first_word(line))
    }

    /// Whether `line` asks to leave, which it can in any profile.
    pub fn is_left_by(&self, line: &str) -> bool {
        self.is_empty() && matches!(line.trim_end(), "exit" | "exit()" | "quit" | "quit()")
    }

    pub fn push(&mut self, line: &str) {
        if self.is_top_level(line) {
            let word = first_word(line);
            self.is_decorator = line.starts_with('@');
            self.is_block =
                self.is_decorator || OPENING_WORDS.contains(&word) || CLAUSE_WORDS.contains(&word);
        }
        let code = self.scan(line);
        // `match` is a name too, so only its colon tells.
        self.is_block |= !self.is_mid_statement() && code.trim_end().ends_with(':');
        self.text.extend([line, "\n"]);
    }

    fn is_top_level(&self, line: &str) -> bool {
        !self.is_mid_statement() && line.starts_with(|first: char| !first.is_whitespace() && first != '#')
    }

    /// Follows a line's brackets and quotes, and gives it back without its comment.
    fn scan<'a>(&mut self, line: &'a str) -> &'a str {
        let (bytes, mut at) = (line.as_bytes(), 0);
        self.ends_in_backslash = false;
        while let Some(rest @ [first, ..]) = bytes.get(at..) {
            let mut width = 1;
            match (self.quote, first) {
                (_, b'\\') => (width, self.ends_in_backslash) = (2, rest.len() == 1),
                (Some(quote), _) if rest.starts_with(quote.as_bytes()) => {
                    (width, self.quote) = (quote.len(), None)
                }
                (None, b'"' | b'\'') => {
                    let quotes = ["\"\"\"", "'''", "\"", "'"];
                    self.quote = quotes.into_iter().find(|quote| rest.starts_with(quote.as_bytes()));
                    width = self.quote.map_or(1, str::len);
                }
                (None, b'#') => return &line[..at],
                (None, b'(' | b'[' | b'{') => self.brackets += 1,
                (None, b')' | b']' | b'}') => self.brackets = self.brackets.saturating_sub(1),
                _ => {}
            }
            at += width;
        }
        // No further line can mend an unterminated string, so its error should come now.
        if !self.ends_in_backslash && self.quote.take_if(|quote| quote.len() == 1).is_some() {
            self.brackets = 0;
        }
        line
    }
}

fn first_word(line: &str) -> &str {
    line.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default()
}

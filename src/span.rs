//! Places in the source text.

/// A range of bytes in the text as the host sent it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

/// One source of a session, which tracebacks in later ones can point into.
#[derive(Debug)]
pub(crate) struct Cell {
    pub number: u32,
    pub source: Box<str>,
}

/// A 1-based line and column, in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub line: u32,
    pub column: u32,
}

/// Finds the position of every offset in one pass. LF, CRLF and CR each end a line; a BOM has no width.
pub(crate) fn positions(source: &str, offsets: &[u32]) -> Vec<Position> {
    let mut order: Vec<usize> = (0..offsets.len()).collect();
    order.sort_unstable_by_key(|&index| offsets[index]);
    let mut here = Position { line: 1, column: 1 };
    let mut found = vec![here; offsets.len()];
    let mut chars = source.char_indices().peekable();
    for index in order {
        while let Some((at, c)) = chars.next_if(|&(at, _)| at < offsets[index] as usize) {
            match c {
                '\r' if matches!(chars.peek(), Some((_, '\n'))) => {}
                '\r' | '\n' => here = Position { line: here.line.saturating_add(1), column: 1 },
                '\u{feff}' if at == 0 => {}
                _ => here.column = here.column.saturating_add(1),
            }
        }
        found[index] = here;
    }
    found
}

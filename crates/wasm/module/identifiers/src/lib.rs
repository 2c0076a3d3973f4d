//! Only the parser's own lexer calls these, and noexec never runs it.

pub fn is_xid_start(_: char) -> bool {
    unreachable!()
}

pub fn is_xid_continue(_: char) -> bool {
    unreachable!()
}

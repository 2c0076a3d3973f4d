//! `yield from`.

use super::Compiler;
use crate::lang::bytecode::Instruction;
use crate::lang::tree::Constant;
use crate::lang::unit::Region;

impl Compiler<'_> {
    /// Replaces an iterable with what its iterator returns, yielding each item on the way.
    pub(super) fn delegate(&mut self) {
        self.out.apply(|to, [iterable]| Instruction::Iterate { to, iterable });
        self.load_constant(&Constant::None);
        let (iterator, value, outside) = (self.out.slot(1), self.out.slot(0), self.out.region());
        let (yielded, sent, thrown, end) = (self.label(), self.label(), self.label(), self.label());
        let delegate = |is_throw| Instruction::Delegate { is_throw, iterator, value, target: yielded.id };
        self.jump(sent);

        self.bind(yielded);
        self.out.begin_region(Region { handler: Some((thrown.id, value)), ..outside });
        self.out.emit(Instruction::Yield { to: value, value });
        self.out.begin_region(outside);
        self.bind(sent);
        self.out.emit(delegate(false));
        self.jump(end);

        self.bind(thrown);
        self.out.emit(delegate(true));
        self.bind(end);
        self.out.sink(1);
    }
}

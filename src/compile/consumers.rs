//! A builtin and the generator expression that it is fed, as one loop in the caller's frame.
//!
//! The stack holds the callee, what the builtin has so far, the state of the first loop, and the generator's variables.

use super::Compiler;
use super::agenda::Job::{self, At, Consume, Evaluate, Own};
use super::assembler::Label;
use super::displays::Display;
use super::loops::Sink;
use crate::lang::CompareOp;
use crate::lang::bytecode::{Instruction, LOOP_REGISTERS, Reg, Shape};
use crate::lang::tree::{Call, Comprehension, Constant, Consumption, Element, ExprId, ExprKind};
use crate::lang::unit::Region;

/// What the generator adds to the qualified names of the functions inside it.
const NAME_PREFIX: &str = "<genexpr>.";

#[derive(Clone, Copy)]
pub(super) struct Fed<'t> {
    id: ExprId,
    call: &'t Call,
    of: &'t Comprehension,
    consumption: Consumption,
}

#[derive(Clone, Copy)]
pub(super) enum Consuming<'t> {
    Prepare(Fed<'t>),
    Begin(Fed<'t>),
    End(Fed<'t>, Label, Region),
    /// Inside the generator, a `StopIteration` becomes a `RuntimeError`. In the builtin's own work it does not.
    Enter(Region),
    AddToSum(Reg),
    Answer {
        to: Reg,
        exit: Label,
    },
    /// Pops an item, and goes to `next` unless it is the first or the best so far.
    Consider {
        op: CompareOp,
        best: Reg,
        next: Label,
    },
}

impl Consumption {
    /// The registers for what the builtin has so far.
    fn registers(self) -> usize {
        match self {
            Consumption::Until(_) | Consumption::First => 0,
            Consumption::List | Consumption::Tuple | Consumption::Set | Consumption::Later => 1,
            Consumption::Sum | Consumption::Best(_) => 2,
        }
    }
}

impl<'t> Compiler<'t> {
    pub(super) fn fed_generator(&self, id: ExprId, call: &'t Call) -> Option<Fed<'t>> {
        let ExprKind::Comprehension(of) = &self.expr(*call.arguments.first()?).kind else { return None };
        let Element::Fed(_, consumption) = of.element else { return None };
        Some(Fed { id, call, of, consumption })
    }

    pub(super) fn plan_consumption(&mut self, fed: Fed<'t>) {
        let (callee, first) = (fed.call.callee, fed.of.clauses[0].iterable);
        self.plan(&[
            Consume(Consuming::Prepare(fed)),
            Job::IterateOver(first),
            Consume(Consuming::Begin(fed)),
        ]);
        match self.expr(callee).kind {
            ExprKind::Attribute(object, _) => self.plan(&[Evaluate(object), Job::LoadMethod(callee)]),
            _ => self.plan(&[Evaluate(callee), Own]),
        }
    }

    /// The innermost body: an item, and what the builtin does with it.
    pub(super) fn plan_feeding(&mut self, item: ExprId, consumption: Consumption, sink: Sink, next: Label) {
        let Some((exit, outside)) = sink.fed else { return };
        let take = match consumption {
            // A comparison's answer is tested once either way, so it can jump by itself.
            Consumption::Until(when) if matches!(&self.expr(item).kind, ExprKind::Compare(_, links) if links.len() == 1 && links[0].0.is_rich()) =>
            {
                return self.plan(&[Job::Test { test: item, when, target: exit }]);
            }
            Consumption::Until(when) => Job::Branch { op: None, when, target: exit },
            Consumption::First => Consume(Consuming::Answer { to: sink.result - 1, exit }),
            Consumption::Sum => Consume(Consuming::AddToSum(sink.result)),
            Consumption::Best(op) => Consume(Consuming::Consider { op, best: sink.result, next }),
            Consumption::List | Consumption::Tuple | Consumption::Set | Consumption::Later => {
                Job::Display(Display::Append(sink.result))
            }
        };
        let [leave, return_inside] =
            [outside, self.out.region()].map(|region| Consume(Consuming::Enter(region)));
        self.plan(&[Evaluate(item), leave, At(self.expr(item).span), take, return_inside]);
    }

    pub(super) fn consume(&mut self, stage: Consuming<'t>) {
        match stage {
            Consuming::Prepare(fed) => self.prepare_consumption(fed.consumption),
            Consuming::Begin(fed) => self.begin_consumption(fed),
            Consuming::End(fed, exit, outside) => self.end_consumption(fed, exit, outside),
            Consuming::Enter(region) => self.out.begin_region(region),
            Consuming::AddToSum(sum) => self.out.consume(|[item]| Instruction::AddToSum { sum, item }),
            Consuming::Answer { to, exit } => {
                self.out.pop_into(to);
                self.jump(exit);
            }
            Consuming::Consider { op, best, next } => {
                let ([item], taken) = (self.out.registers(), self.label());
                self.out.emit(Instruction::Branch { test: best + 1, when: false, target: taken.id });
                self.out.emit(Instruction::CompareBranch {
                    op,
                    when: false,
                    left: item,
                    right: best,
                    target: next.id,
                });
                self.bind(taken);
                self.out.pop_into(best);
                self.out.emit(Instruction::LoadBool { to: best + 1, value: true });
            }
        }
    }

    fn prepare_consumption(&mut self, consumption: Consumption) {
        let first = match consumption {
            Consumption::Until(_) | Consumption::First => return,
            Consumption::Set => return self.build(Shape::Set, 0),
            Consumption::List | Consumption::Tuple | Consumption::Later => return self.build(Shape::List, 0),
            Consumption::Sum => [Constant::Int(0), Constant::None],
            // The best item, and whether there is one.
            Consumption::Best(_) => [Constant::None, Constant::Bool(false)],
        };
        for value in &first {
            self.load_constant(value);
            self.out.own();
        }
    }

    fn begin_consumption(&mut self, fed: Fed<'t>) {
        let (of, state, outside, exit) = (fed.of, self.top_loop_state(), self.out.region(), self.label());
        let result = state - fed.consumption.registers() as Reg;
        self.out.span = self.expr(fed.id).span;
        if let ExprKind::Name(_) = self.expr(fed.call.callee).kind {
            self.out.emit(Instruction::CheckBuiltin { register: result - 1 });
        }
        self.push_variables(self.scope(of.scope));
        self.out.name_prefix.push_str(NAME_PREFIX);
        self.out.begin_region(Region { generator: Some(of.scope), ..outside });
        let sink = Sink { result, fed: Some((exit, outside)) };
        self.plan(&[Job::Clause { of, index: 0, state, sink }, Consume(Consuming::End(fed, exit, outside))]);
    }

    fn end_consumption(&mut self, fed: Fed<'t>, exit: Label, outside: Region) {
        self.out.begin_region(outside);
        self.out.name_prefix.truncate(self.out.name_prefix.len() - NAME_PREFIX.len());
        self.out.pop(LOOP_REGISTERS + self.scope(fed.of.scope).variables.len());
        self.out.span = self.expr(fed.id).span;
        match fed.consumption {
            Consumption::Until(value) => {
                let (to, end) = (self.out.slot(0), self.label());
                self.out.emit(Instruction::LoadBool { to, value: !value });
                self.jump(end);
                self.bind(exit);
                self.out.emit(Instruction::LoadBool { to, value });
                self.bind(end);
            }
            Consumption::First => {
                match fed.call.arguments.get(1) {
                    Some(&default) => {
                        self.compute(default);
                        self.out.sink(1);
                    }
                    None => {
                        self.build(Shape::Tuple, 0);
                        self.out.apply(|to, [iterable]| Instruction::Iterate { to, iterable });
                        self.call(1);
                    }
                }
                self.bind(exit);
            }
            Consumption::Sum => self.out.produce(3, |to, _| Instruction::EndSum { to, sum: to + 1 }),
            Consumption::Best(_) => {
                // With no item, the builtin itself raises its error.
                let (callee, found) = (self.out.slot(2), self.label());
                self.out.consume(|[test]| Instruction::Branch { test, when: true, target: found.id });
                self.out.emit(Instruction::Build {
                    shape: Shape::Tuple,
                    to: callee + 1,
                    first: callee + 1,
                    count: 0,
                });
                self.out.emit(Instruction::Call { to: callee, callee, count: 1 });
                self.bind(found);
                self.out.sink(1);
            }
            Consumption::Tuple => {
                self.display(Display::ListToTuple);
                self.out.sink(1);
            }
            Consumption::List | Consumption::Set => self.out.sink(1),
            Consumption::Later => self.finish_call(fed.call),
        }
    }
}

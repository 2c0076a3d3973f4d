//! llama.cpp keeps a stack for each way to read the text so far, and tries every token on every stack. This counts them.

use std::collections::BTreeSet;

use noexec::Profile;

use crate::gbnf::{Generator, Grammar, Node, contains};
use crate::grammar;

/// What is left to match, next last: nodes, each with how many of its characters, parts or rounds are done.
type Stack = Vec<(usize, usize)>;

#[derive(Clone)]
struct Stacks<'a> {
    grammar: &'a Grammar,
    /// Each is empty, or has a character on top.
    alive: BTreeSet<Stack>,
}

impl<'a> Stacks<'a> {
    fn new(grammar: &'a Grammar) -> Self {
        let mut stacks = Stacks { grammar, alive: BTreeSet::new() };
        stacks.expand(vec![(grammar.rules["root"], 0)]);
        stacks
    }

    fn expand(&mut self, mut stack: Stack) {
        let Some((node, done)) = stack.pop() else {
            self.alive.insert(stack);
            return;
        };
        let with = |top: &[(usize, usize)]| [&stack, top].concat();
        match &self.grammar.nodes[node] {
            Node::Text(word) if done == word.len() => self.expand(stack),
            Node::Text(_) | Node::Class { .. } => _ = self.alive.insert(with(&[(node, done)])),
            Node::Rule(name) => self.expand(with(&[(self.grammar.rules[name], 0)])),
            Node::Choice(options) => options.iter().for_each(|&option| self.expand(with(&[(option, 0)]))),
            Node::Sequence(parts) => self.expand(match parts[done..] {
                [] => stack,
                [last] => with(&[(last, 0)]),
                [next, ..] => with(&[(node, done + 1), (next, 0)]),
            }),
            &Node::Repeat { node: round, least, most } => {
                let counted = if most == usize::MAX { least.min(done + 1) } else { done + 1 };
                self.expand(if counted == most {
                    with(&[(round, 0)])
                } else {
                    with(&[(node, counted), (round, 0)])
                });
                if done >= least {
                    self.expand(stack);
                }
            }
        }
    }

    /// Reads one more character, and returns the number of stacks.
    fn read(&mut self, next: char) -> usize {
        for mut stack in std::mem::take(&mut self.alive) {
            let Some((node, done)) = stack.pop() else { continue };
            match &self.grammar.nodes[node] {
                Node::Text(word) if word[done] == next => stack.push((node, done + 1)),
                Node::Class { ranges, is_negated } if contains(ranges, next) != *is_negated => {}
                _ => continue,
            }
            self.expand(stack);
        }
        self.alive.len()
    }
}

/// The most stacks at any point of the text, which must be the start of a sentence.
fn most_stacks(grammar: &Grammar, text: &str) -> usize {
    let mut stacks = Stacks::new(grammar);
    let counts = text.chars().map(|next| stacks.read(next));
    counts
        .inspect(|&count| assert!((1..2000).contains(&count), "{count} stacks in {text:?}"))
        .max()
        .unwrap_or(0)
}

#[test]
fn depth_adds_no_stacks() {
    let strict = [
        "(",
        "[",
        "{",
        "(1, ",
        "[1, ",
        "{1, ",
        "{1: ",
        "{1: 1, ",
        "-(",
        "2 ** (",
        "not (",
        "None is None < (",
    ];
    #[rustfmt::skip]
    let calc = [
        "(*", "[*", "{*", "{**", "x[", "x[:", "x[1:", "x[::", "x[1, ", "abs(", "pow(", "math.pow(", "x.count(", "max(*",
        "max(1, ", "max(1, key=", "(1 if ", "(1 if 1 else ", "(lambda x: ", "[x for x in ", "(x for x in x if ",
        "{x: x for x in ", "sum(x for x in ", "f'{(", "f'{1 + ",
    ];
    for (profile, openings) in
        [(Profile::Strict, strict.to_vec()), (Profile::Calc, [&strict[..], &calc].concat())]
    {
        let grammar = grammar(profile);
        for opening in openings {
            let [shallow, deep] = [2, 12].map(|depth| most_stacks(&grammar, &(opening.repeat(depth) + "1")));
            assert_eq!(deep, shallow, "{opening:?} in {profile}");
        }
    }
}

#[test]
fn no_sentence_has_two_readings_of_an_expression() {
    for profile in [Profile::Strict, Profile::Calc] {
        let grammar = grammar(profile);
        // Most stacks are the ways to start an operand, so a second reading would double them.
        let one_reading = Stacks::new(&grammar).alive.len();
        let mut generator = Generator::new(&grammar);
        for sentence in (0..300).map(|_| generator.sentence()) {
            let most = most_stacks(&grammar, &sentence);
            assert!(most < one_reading * 3 / 2, "{most} stacks against {one_reading} in {sentence:?}");
        }
    }
}

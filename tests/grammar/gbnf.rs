//! Just enough GBNF to generate sentences from a grammar file, and to match text against it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::iter::Peekable;
use std::str::Chars;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

pub enum Node {
    Text(Vec<char>),
    Class { ranges: Vec<(char, char)>, is_negated: bool },
    Rule(String),
    Sequence(Vec<usize>),
    Choice(Vec<usize>),
    Repeat { node: usize, least: usize, most: usize },
}

#[derive(Default)]
pub struct Grammar {
    pub nodes: Vec<Node>,
    pub rules: BTreeMap<String, usize>,
}

type Input<'a> = Peekable<Chars<'a>>;

impl Grammar {
    pub fn parse(text: &str) -> Grammar {
        let mut grammar = Grammar::default();
        let input = &mut text.chars().peekable();
        while skip_space(input, true).is_some() {
            let name = word(input);
            assert_eq!(input.take(5).collect::<String>(), " ::= ", "after {name}");
            let body = grammar.choice(input, false);
            assert!(grammar.rules.insert(name, body).is_none());
        }
        grammar
    }

    fn add(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// As in llama.cpp, a rule goes on past the end of a line only inside parentheses.
    fn choice(&mut self, input: &mut Input, is_nested: bool) -> usize {
        let mut options = Vec::new();
        loop {
            let mut parts = Vec::new();
            while !matches!(skip_space(input, is_nested), None | Some('|' | ')' | '\n')) {
                let atom = self.atom(input);
                parts.push(
                    repetition(input)
                        .map_or(atom, |(least, most)| self.add(Node::Repeat { node: atom, least, most })),
                );
            }
            options.push(self.add(Node::Sequence(parts)));
            if input.next() != Some('|') {
                return self.add(Node::Choice(options));
            }
        }
    }

    fn atom(&mut self, input: &mut Input) -> usize {
        let node = match input.next_if(|first| "(\"[".contains(*first)) {
            Some('(') => return self.choice(input, true),
            Some('"') => Node::Text(std::iter::from_fn(|| character(input, '"')).collect()),
            Some(_) => {
                let is_negated = input.next_if_eq(&'^').is_some();
                let range = || {
                    let low = character(input, ']')?;
                    Some((low, input.next_if_eq(&'-').map_or(low, |_| character(input, ']').unwrap())))
                };
                Node::Class { ranges: std::iter::from_fn(range).collect(), is_negated }
            }
            None => Node::Rule(word(input)),
        };
        self.add(node)
    }

    /// Left recursion would overflow the stack here, so a test that matches anything also rules it out.
    pub fn matches(&self, text: &str) -> bool {
        let text: Vec<char> = text.chars().collect();
        self.ends(self.rules["root"], 0, &text, &mut HashMap::new()).contains(&text.len())
    }

    /// Every place where a match of the node from `at` can end.
    fn ends(
        &self,
        node: usize,
        at: usize,
        text: &[char],
        memo: &mut HashMap<(usize, usize), Vec<usize>>,
    ) -> Vec<usize> {
        let mut step = |node: usize, starts: &[usize]| {
            let mut ends: Vec<_> =
                starts.iter().flat_map(|&start| self.ends(node, start, text, memo)).collect();
            ends.sort_unstable();
            ends.dedup();
            ends
        };
        match &self.nodes[node] {
            Node::Text(word) => text[at..].starts_with(word).then_some(at + word.len()).into_iter().collect(),
            Node::Class { ranges, is_negated } => text
                .get(at)
                .filter(|&&next| contains(ranges, next) != *is_negated)
                .map(|_| at + 1)
                .into_iter()
                .collect(),
            Node::Sequence(parts) => parts.iter().fold(vec![at], |starts, &part| step(part, &starts)),
            Node::Choice(options) => options.iter().flat_map(|&option| step(option, &[at])).collect(),
            &Node::Repeat { node, least, most } => {
                let rounds = std::iter::successors(Some(vec![at]), |starts| {
                    (!starts.is_empty()).then(|| step(node, starts))
                });
                rounds.take(most.saturating_add(1)).skip(least).flatten().collect()
            }
            Node::Rule(name) => {
                let key = (self.rules[name], at);
                if !memo.contains_key(&key) {
                    let ends = self.ends(key.0, at, text, memo);
                    memo.insert(key, ends);
                }
                memo[&key].clone()
            }
        }
    }

    /// The length of the shortest derivation of each node.
    fn heights(&self) -> Vec<usize> {
        let mut heights = vec![usize::MAX / 2; self.nodes.len()];
        for _ in 0..self.rules.len() {
            for (id, node) in self.nodes.iter().enumerate() {
                heights[id] = match node {
                    Node::Text(_) | Node::Class { .. } | Node::Repeat { least: 0, .. } => 0,
                    Node::Repeat { node, .. } => heights[*node],
                    Node::Rule(name) => heights[self.rules[name]] + 1,
                    Node::Sequence(parts) => parts.iter().map(|&part| heights[part]).max().unwrap_or(0),
                    Node::Choice(options) => options.iter().map(|&option| heights[option]).min().unwrap(),
                };
            }
        }
        heights
    }
}

/// Makes random sentences, favouring the parts of the grammar that it has not used yet.
pub struct Generator<'a> {
    grammar: &'a Grammar,
    heights: Vec<usize>,
    unused: BTreeSet<usize>,
    random: TestRng,
}

impl<'a> Generator<'a> {
    pub fn new(grammar: &'a Grammar) -> Self {
        let (heights, unused) = (grammar.heights(), (0..grammar.nodes.len()).collect());
        Generator { grammar, heights, unused, random: TestRng::deterministic_rng(RngAlgorithm::ChaCha) }
    }

    pub fn sentence(&mut self) -> String {
        let mut text = String::new();
        self.expand(self.grammar.rules["root"], &mut text);
        text
    }

    /// The rules with an alternative, an option or a repetition that no sentence has used.
    pub fn unused_rules(&self) -> BTreeSet<&str> {
        // The nodes of a rule come just before its body.
        let owner = |node: &usize| {
            self.grammar.rules.iter().filter(|(_, body)| *body >= node).min_by_key(|(_, body)| **body)
        };
        self.unused.iter().map(|node| owner(node).unwrap().0.as_str()).collect()
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u32() as usize % bound
    }

    fn has_unused(&self, node: usize) -> bool {
        self.unused.contains(&node)
            || match &self.grammar.nodes[node] {
                Node::Sequence(parts) | Node::Choice(parts) => {
                    parts.iter().any(|&part| self.has_unused(part))
                }
                Node::Repeat { node, .. } => self.has_unused(*node),
                _ => false,
            }
    }

    fn expand(&mut self, node: usize, text: &mut String) {
        self.unused.remove(&node);
        let is_long = text.len() > 60;
        match &self.grammar.nodes[node] {
            Node::Text(word) => text.extend(word),
            Node::Class { ranges, is_negated } => {
                let pool = ('\0'..='\x7f').chain("é\u{85}\u{2028}\u{feff}😀".chars());
                let pool: Vec<_> =
                    pool.filter(|&candidate| contains(ranges, candidate) != *is_negated).collect();
                text.push(pool[self.below(pool.len())]);
            }
            Node::Rule(name) => self.expand(self.grammar.rules[name], text),
            Node::Sequence(parts) => parts.iter().for_each(|&part| self.expand(part, text)),
            Node::Choice(options) => {
                let shortest = options.iter().min_by_key(|&&option| self.heights[option]).filter(|_| is_long);
                let fresh = options.iter().find(|&&option| !is_long && self.has_unused(option));
                let option =
                    fresh.or(shortest).copied().unwrap_or_else(|| options[self.below(options.len())]);
                self.expand(option, text);
            }
            &Node::Repeat { node, least, most } => {
                let odds = if self.heights[node] > 0 { 5 } else { 2 };
                let is_fresh = if is_long { self.unused.contains(&node) } else { self.has_unused(node) };
                let mut count = least.max(usize::from(is_fresh));
                while !is_long && count < most && self.below(odds) == 0 {
                    count += 1;
                }
                (0..count).for_each(|_| self.expand(node, text));
            }
        }
    }
}

pub fn contains(ranges: &[(char, char)], character: char) -> bool {
    ranges.iter().any(|&(low, high)| (low..=high).contains(&character))
}

/// Skips spaces and comments, and returns the next character.
fn skip_space(input: &mut Input, skips_newlines: bool) -> Option<char> {
    loop {
        match *input.peek()? {
            '#' => while input.next_if(|&next| next != '\n').is_some() {},
            ' ' => _ = input.next(),
            '\n' if skips_newlines => _ = input.next(),
            next => return Some(next),
        }
    }
}

fn word(input: &mut Input) -> String {
    let word: String =
        std::iter::from_fn(|| input.next_if(|&next| next.is_ascii_alphanumeric() || next == '-')).collect();
    assert!(!word.is_empty(), "unexpected {:?}", input.take(20).collect::<String>());
    word
}

fn character(input: &mut Input, closing: char) -> Option<char> {
    match input.next().filter(|&next| next != closing)? {
        '\\' => match input.next()? {
            'n' => Some('\n'),
            'r' => Some('\r'),
            'x' => Some(u8::from_str_radix(&input.take(2).collect::<String>(), 16).unwrap().into()),
            other => Some(other),
        },
        other => Some(other),
    }
}

fn repetition(input: &mut Input) -> Option<(usize, usize)> {
    Some(match input.next_if(|next| "?*+{".contains(*next))? {
        '?' => (0, 1),
        '*' => (0, usize::MAX),
        '+' => (1, usize::MAX),
        _ => {
            let bounds: String = input.take_while(|&next| next != '}').collect();
            let (least, most) = bounds.split_once(',').unwrap_or((&bounds, &bounds));
            (least.parse().unwrap(), most.parse().unwrap())
        }
    })
}

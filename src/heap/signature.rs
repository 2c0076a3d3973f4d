//! The parameters of a native, read from its declaration while the crate is compiled.

/// The most named parameters that a native can have.
pub(crate) const MAX_PARAMETERS: usize = 14;

/// What is done to an argument that is not plain data, before the native sees it. One that does not convert is
/// passed as it is, so that the native words the error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coercion {
    None,
    /// `plain`: an instance of a subclass of `str`, `int`, `dict`… becomes the value that it wraps.
    Plain,
    /// `index`: `__index__` is called.
    Index,
    /// `real`: `__float__` or `__index__` is called.
    Real,
    /// `items`: an iterable whose items may take the program's code to make is first gathered into a list.
    Items,
}

/// Written as in Python, with a bare `=` for a default and a [`Coercion`] for an annotation:
/// `split(sep: plain=, maxsplit: index=)`, `get(key, default=, /)`, `print(*values, sep=, end=)`.
///
/// Its shape chooses among CPython's wordings for a bad call.
#[derive(Clone, Copy)]
pub(crate) struct Signature {
    /// What stands between the parentheses.
    pub text: &'static str,
    /// The named parameters, of which the first `required` have no default.
    pub named: u8,
    pub required: u8,
    /// How many can be passed by position, and how many only so.
    pub positional: u8,
    pub positional_only: u8,
    pub has_rest: bool,
    pub has_keywords: bool,
    pub has_coercions: bool,
    /// For each named parameter, and last for `*rest`.
    coercions: [Coercion; MAX_PARAMETERS + 1],
}

/// The text before and after the first `byte`, if there is one.
const fn split(text: &'static str, byte: u8) -> (&'static str, Option<&'static str>) {
    let mut at = 0;
    while at < text.len() {
        if text.as_bytes()[at] == byte {
            return (text.split_at(at).0, Some(text.split_at(at + 1).1));
        }
        at += 1;
    }
    (text, None)
}

const fn coercion(annotation: Option<&str>) -> Coercion {
    let Some(annotation) = annotation else { return Coercion::None };
    match annotation.trim_ascii().as_bytes() {
        b"plain" => Coercion::Plain,
        b"index" => Coercion::Index,
        b"real" => Coercion::Real,
        b"items" => Coercion::Items,
        _ => panic!("unknown coercion"),
    }
}

impl Signature {
    /// The name and the parameters. A malformed declaration fails the build.
    pub const fn parse(declaration: &'static str) -> (&'static str, Signature) {
        let (name, parameters) = split(declaration, b'(');
        let text = if let Some(parameters) = parameters { split(parameters, b')').0 } else { "" };
        let mut signature = Signature {
            text,
            named: 0,
            required: 0,
            positional: 0,
            positional_only: 0,
            has_rest: false,
            has_keywords: false,
            has_coercions: false,
            coercions: [Coercion::None; MAX_PARAMETERS + 1],
        };
        let (mut rest, mut is_past_star) = (Some(text), false);
        while let Some(remaining) = rest {
            let (parameter, after) = split(remaining, b',');
            let (parameter, default) = split(parameter, b'=');
            let (parameter, annotation) = split(parameter, b':');
            signature.has_coercions |= annotation.is_some();
            match parameter.trim_ascii().as_bytes() {
                [] => {}
                [b'/'] => signature.positional_only = signature.named,
                [b'*', b'*', ..] => signature.has_keywords = true,
                [b'*', name @ ..] => {
                    (is_past_star, signature.has_rest) = (true, !name.is_empty());
                    signature.coercions[MAX_PARAMETERS] = coercion(annotation);
                }
                _ => {
                    assert!((signature.named as usize) < MAX_PARAMETERS, "too many parameters");
                    assert!(
                        default.is_some() || signature.required == signature.named,
                        "required after optional"
                    );
                    signature.coercions[signature.named as usize] = coercion(annotation);
                    signature.named += 1;
                    signature.required += default.is_none() as u8;
                    signature.positional += !is_past_star as u8;
                }
            }
            rest = after;
        }
        (name, signature)
    }

    /// The names of the named parameters.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + Clone {
        let names =
            self.text.split(',').map(|parameter| split(split(parameter, b'=').0, b':').0.trim_ascii());
        names.filter(|name| !matches!(name.as_bytes(), [] | [b'/' | b'*', ..]))
    }

    /// For the named parameter at this index; past the last, for `*rest`.
    pub fn coercion(&self, index: usize) -> Coercion {
        self.coercions[if index < usize::from(self.named) { index } else { MAX_PARAMETERS }]
    }
}

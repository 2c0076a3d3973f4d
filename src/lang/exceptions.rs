//! The exception classes, which `script` can name.

table! {
    /// A builtin exception class, with its base class.
    Exception, base: Option<Self> {
        Root "BaseException" None,
        Ordinary "Exception" Some(Self::Root),
        KeyboardInterrupt "KeyboardInterrupt" Some(Self::Root),
        SystemExit "SystemExit" Some(Self::Root),
        ArithmeticError "ArithmeticError" Some(Self::Ordinary),
        AssertionError "AssertionError" Some(Self::Ordinary),
        AttributeError "AttributeError" Some(Self::Ordinary),
        FloatingPointError "FloatingPointError" Some(Self::ArithmeticError),
        ImportError "ImportError" Some(Self::Ordinary),
        IndexError "IndexError" Some(Self::LookupError),
        KeyError "KeyError" Some(Self::LookupError),
        LookupError "LookupError" Some(Self::Ordinary),
        MemoryError "MemoryError" Some(Self::Ordinary),
        NameError "NameError" Some(Self::Ordinary),
        NotImplementedError "NotImplementedError" Some(Self::RuntimeError),
        OverflowError "OverflowError" Some(Self::ArithmeticError),
        RecursionError "RecursionError" Some(Self::RuntimeError),
        RuntimeError "RuntimeError" Some(Self::Ordinary),
        StopIteration "StopIteration" Some(Self::Ordinary),
        TypeError "TypeError" Some(Self::Ordinary),
        UnboundLocalError "UnboundLocalError" Some(Self::NameError),
        UnicodeDecodeError "UnicodeDecodeError" Some(Self::UnicodeError),
        UnicodeEncodeError "UnicodeEncodeError" Some(Self::UnicodeError),
        UnicodeError "UnicodeError" Some(Self::ValueError),
        ValueError "ValueError" Some(Self::Ordinary),
        ZeroDivisionError "ZeroDivisionError" Some(Self::ArithmeticError),
    }
}

impl Exception {
    pub fn is_subclass_of(self, other: Exception) -> bool {
        std::iter::successors(Some(self), |class| class.base()).any(|class| class == other)
    }
}

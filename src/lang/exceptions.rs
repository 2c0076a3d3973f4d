//! The builtin exception classes.

use crate::profile::Profile::{self, Full, Script};

table! {
    /// A builtin exception class, with the lowest profile that can name it and its base class.
    Exception, row: (Profile, Option<Self>) {
        Root "BaseException" (Script, None),
        Ordinary "Exception" (Script, Some(Self::Root)),
        KeyboardInterrupt "KeyboardInterrupt" (Script, Some(Self::Root)),
        SystemExit "SystemExit" (Script, Some(Self::Root)),
        ArithmeticError "ArithmeticError" (Script, Some(Self::Ordinary)),
        AssertionError "AssertionError" (Script, Some(Self::Ordinary)),
        AttributeError "AttributeError" (Script, Some(Self::Ordinary)),
        FloatingPointError "FloatingPointError" (Script, Some(Self::ArithmeticError)),
        ImportError "ImportError" (Script, Some(Self::Ordinary)),
        IndexError "IndexError" (Script, Some(Self::LookupError)),
        KeyError "KeyError" (Script, Some(Self::LookupError)),
        LookupError "LookupError" (Script, Some(Self::Ordinary)),
        MemoryError "MemoryError" (Script, Some(Self::Ordinary)),
        NameError "NameError" (Script, Some(Self::Ordinary)),
        NotImplementedError "NotImplementedError" (Script, Some(Self::RuntimeError)),
        OverflowError "OverflowError" (Script, Some(Self::ArithmeticError)),
        RecursionError "RecursionError" (Script, Some(Self::RuntimeError)),
        RuntimeError "RuntimeError" (Script, Some(Self::Ordinary)),
        StopIteration "StopIteration" (Script, Some(Self::Ordinary)),
        TypeError "TypeError" (Script, Some(Self::Ordinary)),
        UnboundLocalError "UnboundLocalError" (Script, Some(Self::NameError)),
        UnicodeDecodeError "UnicodeDecodeError" (Script, Some(Self::UnicodeError)),
        UnicodeEncodeError "UnicodeEncodeError" (Script, Some(Self::UnicodeError)),
        UnicodeError "UnicodeError" (Script, Some(Self::ValueError)),
        ValueError "ValueError" (Script, Some(Self::Ordinary)),
        ZeroDivisionError "ZeroDivisionError" (Script, Some(Self::ArithmeticError)),
        BlockingIOError "BlockingIOError" (Full, Some(Self::OsError)),
        BrokenPipeError "BrokenPipeError" (Full, Some(Self::ConnectionError)),
        BufferError "BufferError" (Full, Some(Self::Ordinary)),
        BytesWarning "BytesWarning" (Full, Some(Self::Warning)),
        ChildProcessError "ChildProcessError" (Full, Some(Self::OsError)),
        ConnectionAbortedError "ConnectionAbortedError" (Full, Some(Self::ConnectionError)),
        ConnectionError "ConnectionError" (Full, Some(Self::OsError)),
        ConnectionRefusedError "ConnectionRefusedError" (Full, Some(Self::ConnectionError)),
        ConnectionResetError "ConnectionResetError" (Full, Some(Self::ConnectionError)),
        DeprecationWarning "DeprecationWarning" (Full, Some(Self::Warning)),
        EofError "EOFError" (Full, Some(Self::Ordinary)),
        EncodingWarning "EncodingWarning" (Full, Some(Self::Warning)),
        FileExistsError "FileExistsError" (Full, Some(Self::OsError)),
        FileNotFoundError "FileNotFoundError" (Full, Some(Self::OsError)),
        FutureWarning "FutureWarning" (Full, Some(Self::Warning)),
        GeneratorExit "GeneratorExit" (Full, Some(Self::Root)),
        ImportWarning "ImportWarning" (Full, Some(Self::Warning)),
        IndentationError "IndentationError" (Full, Some(Self::SyntaxError)),
        InterruptedError "InterruptedError" (Full, Some(Self::OsError)),
        IsADirectoryError "IsADirectoryError" (Full, Some(Self::OsError)),
        ModuleNotFoundError "ModuleNotFoundError" (Full, Some(Self::ImportError)),
        NotADirectoryError "NotADirectoryError" (Full, Some(Self::OsError)),
        OsError "OSError" (Full, Some(Self::Ordinary)),
        PendingDeprecationWarning "PendingDeprecationWarning" (Full, Some(Self::Warning)),
        PermissionError "PermissionError" (Full, Some(Self::OsError)),
        ProcessLookupError "ProcessLookupError" (Full, Some(Self::OsError)),
        PythonFinalizationError "PythonFinalizationError" (Full, Some(Self::RuntimeError)),
        ReferenceError "ReferenceError" (Full, Some(Self::Ordinary)),
        ResourceWarning "ResourceWarning" (Full, Some(Self::Warning)),
        RuntimeWarning "RuntimeWarning" (Full, Some(Self::Warning)),
        StopAsyncIteration "StopAsyncIteration" (Full, Some(Self::Ordinary)),
        SyntaxError "SyntaxError" (Full, Some(Self::Ordinary)),
        SyntaxWarning "SyntaxWarning" (Full, Some(Self::Warning)),
        SystemError "SystemError" (Full, Some(Self::Ordinary)),
        TabError "TabError" (Full, Some(Self::IndentationError)),
        TimeoutError "TimeoutError" (Full, Some(Self::OsError)),
        UnicodeTranslateError "UnicodeTranslateError" (Full, Some(Self::UnicodeError)),
        UnicodeWarning "UnicodeWarning" (Full, Some(Self::Warning)),
        UserWarning "UserWarning" (Full, Some(Self::Warning)),
        Warning "Warning" (Full, Some(Self::Ordinary)),
    }
}

impl Exception {
    pub const fn base(self) -> Option<Self> {
        self.row().1
    }

    pub fn is_subclass_of(self, other: Exception) -> bool {
        std::iter::successors(Some(self), |class| class.base()).any(|class| class == other)
    }
}

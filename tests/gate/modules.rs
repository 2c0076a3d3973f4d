//! Which modules `full` gives a program, and what a narrower profile says of `full`.

use noexec::Profile::{Calc, Full, Script, Strict};
use noexec::{ErrorKind, Options};

use crate::check;

/// Each diagnostic or warning as its code, followed by its module if it has one.
fn verdict(source: &str, options: &Options) -> String {
    let found = noexec::check(source, options).unwrap_or_else(|error| error.diagnostics().to_vec());
    let words: Vec<_> =
        found.iter().flat_map(|found| [Some(found.code()), found.module()]).flatten().collect();
    words.join(" ")
}

#[test]
fn a_missing_module_is_refused_only_if_it_is_used() {
    let cases = [
        ("import os", "unused-import"),
        ("import os\nos.getcwd()", "unsupported-module os"),
        ("import os.path as p\ndef f(): return p", "unsupported-module os"),
        ("from scipy.stats import norm\nnorm", "unsupported-module scipy"),
        ("import math.extra\nmath.pi", "unsupported-module math.extra"),
        ("from os import *\ngetcwd()", "unsupported-module os"),
        ("import numpy as np\ndef f(x: np.ndarray): pass", "unused-import"),
        ("import numpy as np\nclass A: np = np", "unsupported-module numpy"),
        ("class A: import numpy", "unsupported-module numpy"),
        ("import numpy as result", "unsupported-module numpy"),
        ("import _runtime\n_runtime.refuse", "unsupported-module _runtime"),
        ("from _syntax import enter\nenter", "unsupported-module _syntax"),
        ("import sys\nsys.modules", "attribute"),
        ("from sys import *\nmodules", "name"),
        ("from sys import modules, maxsize\nmaxsize", "unused-import"),
        ("from . import a", "import"),
        ("import math\nmath._private", "attribute"),
        ("from math import _private\n_private", "import"),
        ("from math import _private", "unused-import"),
        ("from math import nothing", "import"),
        ("import math\nmath = f()\nmath._private", ""),
    ];
    for (source, expected) in cases {
        assert_eq!(verdict(source, &Options::new().profile(Full)), expected, "{source:?}");
    }
    assert_eq!(
        verdict("import sympy\nsympy.pi", &Options::new().profile(Script)),
        "unsupported-module sympy"
    );
}

#[test]
fn the_module_is_a_field_of_the_json() {
    let json =
        |source| serde_json::to_value(check(source, Full).unwrap_err()).unwrap()["diagnostics"][0].clone();
    assert_eq!(json("import numpy as np\nnp.pi")["module"], "numpy");
    assert!(json("eval").get("module").is_none());
}

#[test]
fn the_modules_option_narrows_full() {
    let only = |modules: &[&str]| Options::new().profile(Full).modules(modules.iter().copied());
    for source in ["import math\nmath.pi", "from math import pi\npi", "from math import *\npi", "math.pi"] {
        assert_eq!(verdict(source, &only(&["math"])), "");
        assert_eq!(verdict(source, &only(&[])), "unsupported-module math", "{source:?}");
    }
    assert_eq!(verdict("from collections.abc import Set\nSet", &only(&["collections"])), "");
    assert_eq!(verdict("import re\nre.I", &only(&["collections"])), "unsupported-module re");
    assert_eq!(verdict("from __future__ import annotations", &only(&[])), "");
    for options in [only(&["os"]), only(&["_runtime"]), only(&["random"]).profile(Calc)] {
        assert_eq!(noexec::check("1", &options).unwrap_err().kind(), ErrorKind::Request);
    }
}

#[test]
fn a_narrower_profile_says_when_full_would_do() {
    let sources = [
        "class A: pass",
        "def f(): yield",
        "with x: pass",
        "import itertools",
        "input()",
        "x.y = 1",
        "x.add_note",
        "type(x).__name__",
        "hasattr(x, 'y')",
        "from __future__ import annotations",
        "from typing import List\nList",
    ];
    for source in sources {
        let error = check(source, Script).unwrap_err();
        assert!(error.message().contains("(full "), "{source}: {error}");
    }
    for source in ["import os", "x.__dict__", "eval('1')", "async def f(): pass"] {
        for profile in [Strict, Calc, Script] {
            let error = check(source, profile).unwrap_err();
            assert!(!error.to_string().contains("full"), "{source}: {error}");
        }
    }
}

"""What the tests use of `unittest` and `test.support`, in the `full` subset.

It is never imported: each program gets the text of the definitions that it needs.
"""

import io
import math
import re
import sys
from typing import Any

verbose = Py_DEBUG = Py_GIL_DISABLED = is_emscripten = is_wasi = is_android = MS_WINDOWS = False
HAVE_DOCSTRINGS = True
MISSING_C_DOCSTRINGS = False
MAX_Py_ssize_t = 2**63 - 1
NHASHBITS = 61
_1M, _1G, _2G, _4G = 2**20, 2**30, 2**31, 2**32


class SkipTest(Exception):
    pass


class TestFailed(Exception):
    pass


class Raises:
    def __init__(self, expected: Any, search: Any = None) -> None:
        self.expected, self.search = expected, search

    def __enter__(self) -> Any:
        return self

    def __exit__(self, kind: Any, error: Any, traceback: Any) -> bool:
        if kind is None:
            raise AssertionError(f"{self.expected} was not raised")
        if not issubclass(kind, self.expected):
            return False
        self.exception = error
        if self.search:
            self.search(str(error))
        return True

    def around(self, call: Any, keywords: Any) -> Any:
        if call:
            with self:
                call[0](*call[1:], **keywords)
        return self


class Nothing:
    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: Any) -> None:
        pass


def verify(holds: Any, claim: str, *values: Any) -> None:
    if not holds:
        raise AssertionError("expected " + claim.format(*[repr(value)[:300] for value in values]))


def is_near(a: Any, b: Any, places: Any, delta: Any) -> Any:
    if a == b:
        return True
    return round(abs(a - b), 7 if places is None else places) == 0 if delta is None else abs(a - b) <= delta


class TestCase:
    failureException = AssertionError
    cleanups: Any = ()

    @classmethod
    def setUpClass(cls) -> None:
        pass

    def setUp(self) -> None:
        pass

    def tearDown(self) -> None:
        pass

    def addCleanup(self, function: Any, /, *args: Any, **keywords: Any) -> None:
        self.cleanups = ((function, args, keywords), *self.cleanups)

    def subTest(self, *message: Any, **parameters: Any) -> Any:
        return Nothing()

    def skipTest(self, reason: Any) -> None:
        raise SkipTest(reason)

    def fail(self, msg: Any = None) -> None:
        raise AssertionError(msg)

    def _formatMessage(self, msg: Any, standard: str) -> str:
        return standard if msg is None else f"{standard} : {msg}"

    def assertRaises(self, expected: Any, /, *call: Any, **keywords: Any) -> Any:
        return Raises(expected).around(call, keywords)

    def assertRaisesRegex(self, expected: Any, pattern: Any, /, *call: Any, **keywords: Any) -> Any:
        return Raises(expected, lambda text: self.assertRegex(text, pattern)).around(call, keywords)

    def assertRegex(self, text: Any, pattern: Any, msg: Any = None) -> None:
        verify(re.search(pattern, text), "{} to match {}", text, pattern)

    def assertNotRegex(self, text: Any, pattern: Any, msg: Any = None) -> None:
        verify(not re.search(pattern, text), "{} not to match {}", text, pattern)

    def assertTrue(self, value: Any, msg: Any = None) -> None:
        verify(value, "{} to be true", value)

    def assertFalse(self, value: Any, msg: Any = None) -> None:
        verify(not value, "{} to be false", value)

    def assertEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        verify(first == second, "{} == {}", first, second)

    assertListEqual = assertTupleEqual = assertDictEqual = assertSetEqual = assertMultiLineEqual = assertEqual

    def assertNotEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        verify(first != second, "{} != {}", first, second)

    def assertSequenceEqual(self, a: Any, b: Any, msg: Any = None, seq_type: Any = None) -> None:
        verify(list(a) == list(b), "the same items in {} and {}", a, b)

    def assertCountEqual(self, a: Any, b: Any, msg: Any = None) -> None:
        a, b = list(a), list(b)
        verify(len(a) == len(b) and all(a.count(x) == b.count(x) for x in a), "{} to rearrange {}", a, b)

    def assertAlmostEqual(
        self, a: Any, b: Any, places: Any = None, msg: Any = None, delta: Any = None
    ) -> None:
        verify(is_near(a, b, places, delta), "{} near {}", a, b)

    def assertNotAlmostEqual(
        self, a: Any, b: Any, places: Any = None, msg: Any = None, delta: Any = None
    ) -> None:
        verify(not is_near(a, b, places, delta), "{} far from {}", a, b)

    def assertIs(self, a: Any, b: Any, msg: Any = None) -> None:
        verify(a is b, "{} is {}", a, b)

    def assertIsNot(self, a: Any, b: Any, msg: Any = None) -> None:
        verify(a is not b, "{} is not {}", a, b)

    def assertIsNone(self, value: Any, msg: Any = None) -> None:
        verify(value is None, "{} is None", value)

    def assertIsNotNone(self, value: Any, msg: Any = None) -> None:
        verify(value is not None, "{} is not None", value)

    def assertIn(self, a: Any, b: Any, msg: Any = None) -> None:
        verify(a in b, "{} in {}", a, b)

    def assertNotIn(self, a: Any, b: Any, msg: Any = None) -> None:
        verify(a not in b, "{} not in {}", a, b)

    def assertIsInstance(self, value: Any, cls: Any, msg: Any = None) -> None:
        verify(isinstance(value, cls), "isinstance({}, {})", value, cls)

    def assertNotIsInstance(self, value: Any, cls: Any, msg: Any = None) -> None:
        verify(not isinstance(value, cls), "not isinstance({}, {})", value, cls)

    def assertLess(self, a: Any, b: Any, msg: Any = None) -> None:
        verify(a < b, "{} < {}", a, b)

    def assertLessEqual(self, a: Any, b: Any, msg: Any = None) -> None:
        verify(a <= b, "{} <= {}", a, b)

    def assertGreater(self, a: Any, b: Any, msg: Any = None) -> None:
        verify(a > b, "{} > {}", a, b)

    def assertGreaterEqual(self, a: Any, b: Any, msg: Any = None) -> None:
        verify(a >= b, "{} >= {}", a, b)


def run_test(cls: Any, name: str) -> None:
    cls.setUpClass()
    case = cls()
    case.setUp()
    getattr(case, name)()
    case.tearDown()
    for function, args, keywords in case.cleanups:
        function(*args, **keywords)


class FloatsAreIdenticalMixin:
    def assertFloatsAreIdentical(self, a: float, b: float) -> None:
        same = math.isnan(b) if math.isnan(a) else a == b and math.copysign(1, a) == math.copysign(1, b)
        verify(same, "{} to be exactly {}", a, b)


class ComplexesAreIdenticalMixin(FloatsAreIdenticalMixin):
    def assertComplexesAreIdentical(self, a: complex, b: complex) -> None:
        self.assertFloatsAreIdentical(a.real, b.real)
        self.assertFloatsAreIdentical(a.imag, b.imag)


class ExceptionIsLikeMixin:
    def assertExceptionIsLike(self, a: Any, b: Any) -> None:
        verify(type(a) is type(b) and (a is None or a.args[:1] == b.args[:1]), "{} to be like {}", a, b)


def unchanged(test: Any) -> Any:
    return test


def always(*args: Any, **keywords: Any) -> Any:
    return unchanged


# A program holds one test, so a decorator that skips it can end the program.
def skip(reason: Any = "", *args: Any, **keywords: Any) -> Any:
    raise SkipTest(reason)


def skipIf(condition: Any, reason: Any) -> Any:
    return skip(reason) if condition else unchanged


def skipUnless(condition: Any, reason: Any) -> Any:
    return skipIf(not condition, reason)


def never(*args: Any, **keywords: Any) -> bool:
    return False


requires_IEEE_754 = requires_docstrings = no_tracing = skip_if_buggy_ucrt_strfptime = reap_threads = unchanged
skip_if_pgo_task = skip_on_s390x = unchanged
requires_working_threading = always
requires_mac_ver = skip_if_sanitizer = suppress_immortalization = ignore_warnings = always
cpython_only = refcount_test = impl_detail = expectedFailure = skip
bigmemtest = bigaddrspacetest = requires_resource = check_free_after_iterating = skip
gc_collect = is_resource_enabled = check_sanitizer = check_impl_detail = never


def infinite_recursion(*depth: int) -> Any:
    return Nothing()


def get_c_recursion_limit() -> int:
    return 10_000


def exceeds_recursion_limit() -> int:
    return 30_000


def check_disallow_instantiation(case: Any, cls: Any, *args: Any, **keywords: Any) -> None:
    case.assertRaises(TypeError, cls, *args, **keywords)


class captured_stdout:
    def __enter__(self) -> Any:
        self.original, sys.stdout = sys.stdout, io.StringIO()
        return sys.stdout

    def __exit__(self, *exception: Any) -> None:
        sys.stdout = self.original


class adjust_int_max_str_digits:
    def __init__(self, digits: int) -> None:
        self.digits = digits

    def __enter__(self) -> None:
        sys.set_int_max_str_digits(self.digits)

    def __exit__(self, *exception: Any) -> None:
        sys.set_int_max_str_digits(4300)


class Agreeable:
    def __eq__(self, other: object) -> bool:
        return True


class Disagreeable:
    def __eq__(self, other: object) -> bool:
        return False

    def __hash__(self) -> int:
        return 1


class Extreme:
    def __init__(self, is_top: bool) -> None:
        self.is_top = is_top

    def __lt__(self, other: object) -> bool:
        return other is not self and not self.is_top

    def __gt__(self, other: object) -> bool:
        return other is not self and self.is_top

    def __le__(self, other: object) -> bool:
        return other is self or not self.is_top

    def __ge__(self, other: object) -> bool:
        return other is self or self.is_top


class BrokenIter:
    def __init__(
        self, init_raises: bool = False, next_raises: bool = False, iter_raises: bool = False
    ) -> None:
        self.next_raises, self.iter_raises = next_raises, iter_raises
        if init_raises:
            raise ZeroDivisionError

    def __iter__(self) -> Any:
        if self.iter_raises:
            raise ZeroDivisionError
        return self

    def __next__(self) -> None:
        if self.next_raises:
            raise ZeroDivisionError


ALWAYS_EQ = Agreeable()
NEVER_EQ = Disagreeable()
LARGEST = Extreme(True)
SMALLEST = Extreme(False)

"""Which of CPython's test files cover each module and feature of `full`."""

FILES = {
    "classes": "test_class test_descr test_super test_property test_subclassinit test_binop test_richcmp"
    " test_compare test_contains test_index test_isinstance test_augassign test_hash test_genericclass",
    "generators": "test_generators test_yield_from test_generator_stop test_iter test_iterlen",
    "decorators": "test_decorators",
    "with": "test_with",
    "match": "test_patma",
    "exceptions": "test_exceptions test_raise test_baseexception test_exception_variations"
    " test_exception_hierarchy",
    "syntax": "test_grammar test_scope test_keywordonlyarg test_positional_only_arg test_named_expressions"
    " test_fstring test_dictcomps test_unary test_type_aliases test_type_params",
    "builtins": "test_builtin test_bool test_int test_long test_float test_complex test_pow test_range"
    " test_slice test_enumerate test_sort test_print",
    "containers": "test_list test_tuple test_dict test_dictviews test_set",
    "str": "test_str test_format",
    "bytes": "test_bytes",
    "abc": "test_abc",
    "array": "test_array",
    "base64": "test_base64",
    "bisect": "test_bisect",
    "calendar": "test_calendar",
    "cmath": "test_cmath",
    "collections": "test_collections test_deque test_defaultdict test_ordered_dict test_userdict"
    " test_userlist test_userstring",
    "copy": "test_copy",
    "csv": "test_csv",
    "dataclasses": "test_dataclasses",
    "datetime": "datetimetester test_strptime",
    "decimal": "test_decimal",
    "enum": "test_enum",
    "fractions": "test_fractions",
    "functools": "test_functools",
    "hashlib": "test_hashlib",
    "heapq": "test_heapq",
    "io": "test_memoryio",
    "itertools": "test_itertools",
    "json": " ".join(
        f"test_json.test_{name}"
        for name in (
            *("decode", "default", "dump", "encode_basestring_ascii", "enum", "fail", "float", "indent"),
            *("pass1", "pass2", "pass3", "recursion", "separators", "unicode"),
        )
    ),
    "math": "test_math",
    "operator": "test_operator",
    "random": "test_random",
    "re": "test_re",
    "statistics": "test_statistics",
    "string": "test_string",
    "textwrap": "test_textwrap",
    "time": "test_time",
    "typing": "test_typing test_genericalias test_types test_future_stmt.test_future",
}

# These are given the `now` option.
READ_THE_CLOCK = ("calendar", "datetime", "time")


def without_set_up(*classes: str) -> str:
    return "".join(f"\nclass {name}:\n def setUp(self): pass\n def tearDown(self): pass" for name in classes)


# Set-up that many tests of a file share, and that alone would leave them all out. A definition here replaces
# the file's own of that name, and a class here replaces only the members that it has.
SET_UP = {
    "test_abc": "from abc import ABCMeta as abc_ABCMeta, get_cache_token as abc_get_cache_token",
    "test_array": "sizeof_wchar = 4" + without_set_up("BaseTest", "ArrayReconstructorTest"),
    "test_cmath": without_set_up("CMathTests"),
    "test_csv": """
from io import StringIO
def TemporaryFile(mode, encoding, newline=None):
    return StringIO(newline=newline)
""",
    "test_str": without_set_up("StrTest"),
    "test_decimal": """
def setUpModule():
    init(C)
TEST_ALL = False
""",
    "test_hashlib": """
class HashLibTestCase:
    def __init__(self):
        self.constructors_to_test = {
            name: [getattr(hashlib, name), lambda *args, name=name, **more: hashlib.new(name, *args, **more)]
            for name in ("md5", "sha1", "sha224", "sha256", "sha384", "sha512")
        }
    def check_file_digest(self, name, data, hexdigest):
        pass
unhexlify = lambda digits: bytes.fromhex(digits if isinstance(digits, str) else digits.decode())
""",
}

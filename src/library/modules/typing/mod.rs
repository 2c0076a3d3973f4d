//! `typing`. An import that only annotations use loads none of it, and any other only the parts that it names.

use super::declarations::{exported, parts};
use crate::heap::Module;

pub(super) static MODULE: Module = Module {
    name: "typing",
    tables: &[
        exported![in "typing", &CLASSES; Generic],
        exported![in "typing", &CONTAINERS;
            AbstractSet AsyncContextManager AsyncGenerator AsyncIterable AsyncIterator Awaitable ByteString
            Callable ChainMap Collection Container ContextManager Coroutine Counter DefaultDict Deque Dict
            FrozenSet Generator Hashable ItemsView Iterable Iterator KeysView List Mapping MappingView Match
            MutableMapping MutableSequence MutableSet OrderedDict Pattern Reversible Sequence Set Sized
            Tuple Type ValuesView
        ],
        exported![in "typing", &FORMS;
            Annotated Any ClassVar Concatenate Final ForwardRef Literal LiteralString Never NoReturn
            NotRequired Optional ReadOnly Required Self TypeAlias TypeGuard TypeIs Union Unpack
        ],
        exported![in "typing", &HELPERS;
            NewType TYPE_CHECKING Text assert_never assert_type cast clear_overloads dataclass_transform
            final get_args get_origin get_overloads no_type_check no_type_check_decorator overload override
            reveal_type
        ],
        exported![in "typing", &PROTOCOLS;
            BinaryIO IO Protocol SupportsAbs SupportsBytes SupportsComplex SupportsFloat SupportsIndex
            SupportsInt SupportsRound TextIO get_protocol_members is_protocol runtime_checkable
        ],
        exported![in "typing", &RECORDS; NamedTuple TypedDict is_typeddict],
        exported![in "typing", &VARIABLES;
            AnyStr KT NoDefault ParamSpec ParamSpecArgs ParamSpecKwargs T T_co T_contra TypeAliasType
            TypeVar TypeVarTuple VT VT_co V_co
        ],
    ],
    absent: "get_type_hints ABCMeta CT_co EXCLUDED_ATTRIBUTES GenericAlias MethodDescriptorType \
             MethodWrapperType NamedTupleMeta WrapperDescriptorType abstractmethod collections copyreg \
             defaultdict functools operator sys types",
    ..Module::PLAIN
};

parts! {
    CLASSES "_typing_classes" include_str!("classes.py");
    CONTAINERS "_typing_containers" include_str!("containers.py");
    FORMS "_typing_forms" include_str!("forms.py");
    HELPERS "_typing_helpers" include_str!("helpers.py");
    PROTOCOLS "_typing_protocols" include_str!("protocols.py");
    RECORDS "_typing_records" include_str!("records.py");
    VARIABLES "_typing_variables" include_str!("variables.py");
}

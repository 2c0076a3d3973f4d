all_feature_names = []


class _Feature:
    def __init__(self, name: str, optional: tuple, mandatory: Any, flag: int) -> None:
        self.optional, self.mandatory, self.compiler_flag = optional, mandatory, flag
        all_feature_names.append(name)

    def getOptionalRelease(self) -> tuple:
        return self.optional

    def getMandatoryRelease(self) -> Any:
        return self.mandatory

    def __repr__(self) -> str:
        return f"_Feature{(self.optional, self.mandatory, self.compiler_flag)}"


nested_scopes = _Feature("nested_scopes", (2, 1, 0, "beta", 1), (2, 2, 0, "alpha", 0), 0x10)
generators = _Feature("generators", (2, 2, 0, "alpha", 1), (2, 3, 0, "final", 0), 0x0)
division = _Feature("division", (2, 2, 0, "alpha", 2), (3, 0, 0, "alpha", 0), 0x20000)
absolute_import = _Feature("absolute_import", (2, 5, 0, "alpha", 1), (3, 0, 0, "alpha", 0), 0x40000)
with_statement = _Feature("with_statement", (2, 5, 0, "alpha", 1), (2, 6, 0, "alpha", 0), 0x80000)
print_function = _Feature("print_function", (2, 6, 0, "alpha", 2), (3, 0, 0, "alpha", 0), 0x100000)
unicode_literals = _Feature("unicode_literals", (2, 6, 0, "alpha", 2), (3, 0, 0, "alpha", 0), 0x200000)
barry_as_FLUFL = _Feature("barry_as_FLUFL", (3, 1, 0, "alpha", 2), (4, 0, 0, "alpha", 0), 0x400000)
generator_stop = _Feature("generator_stop", (3, 5, 0, "beta", 1), (3, 7, 0, "alpha", 0), 0x800000)
annotations = _Feature("annotations", (3, 7, 0, "beta", 1), None, 0x1000000)

import pandas as pd
import pytest

from beliefkit.errors import InputError
from beliefkit.tables import as_table, blank_codes, filter_rows

TABLE = as_table(
    pd.DataFrame(
        {
            "age": ["17", "30.0", "", "-99"],
            "player.arm": ["Wheel", "wheel", "a&b", "control"],
            "day of visit": ["2024-01-31", "2024-02-01", "", "2023-12-01"],
            "class": ["1", "0", "TRUE", "0"],
        }
    )
)


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        ("age >= 18", [1]),
        ("0 < AGE < 18", [0]),
        ("age = 30", [1]),
        ("age != -99", [0, 1, 2]),
        ("age in [17, 30]", [0, 1]),
        ("age not in (17, 30)", [2, 3]),
        ("missing(age)", [2]),
        ("!missing(age) & age > 0", [0, 1]),
        ("player.arm == 'WHEEL' AND age == 17 | player.arm == \"a&b\"", [0, 2]),
        ("`day of visit` >= '2024-01-01'", [0, 1]),
        ("class == true", [0, 2]),
    ],
)
def test_a_filter_keeps_the_rows_it_names(condition, rows):
    assert filter_rows(TABLE, condition).frame.index.tolist() == rows


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("__import__('os').getcwd()", "cannot"),
        ("age.__class__ == 1", "no column"),
        ("[x for x in age]", "cannot"),
        ("age == 9**9**9", "cannot use"),
        ("age > '18'", "not a date"),
        ("1 < 2", "cannot use"),
        ("age >", "cannot be read"),
        ("player.arm == wheel", "text goes in quotes"),
        ("player.arm > 3", "is not a number"),
        ("age == 55", "No row"),
        ("not " * 500 + "age == 1", "levels"),
        ("age == 1 or " * 500, "longer than"),
    ],
)
def test_a_filter_is_never_run_as_python_and_its_faults_are_named(condition, message):
    with pytest.raises(InputError, match=message):
        filter_rows(TABLE, condition)


def test_missing_codes_are_blanked_where_they_are_meant():
    table = blank_codes(TABLE, ["-99,-88", "player.arm=CONTROL", "0"], ["age"])
    assert table.texts("age").tolist() == ["17", "30.0", "", ""]
    assert table.texts("player.arm").iloc[3] == ""
    assert table.texts("class").tolist() == ["1", "0", "TRUE", "0"]
    assert TABLE.texts("age").iloc[3] == "-99"

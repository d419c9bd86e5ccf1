import math
from datetime import date

import openpyxl
import pandas as pd
import pyreadstat
import pytest

from beliefkit.errors import InputError
from beliefkit.tables import as_table, limits, read_table

CLEAN = "id,town,belief\n007,São Tomé,0.5\n012,Côte,7\n"


@pytest.fixture
def read(tmp_path):
    def from_text(text, encoding="utf-8", name="data.csv", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_table(tmp_path / name, **options)

    return from_text


@pytest.mark.parametrize(
    ("text", "encoding", "rows"),
    [
        (CLEAN, "utf-8", [2, 3]),
        (CLEAN, "utf-8-sig", [2, 3]),
        (CLEAN, "cp1252", [2, 3]),
        (CLEAN.replace(",", "\t"), "utf-16", [2, 3]),
        (CLEAN.replace(",", "|").replace("\n", "\r"), "utf-8", [2, 3]),
        (CLEAN.replace(",", ";").replace(".", ","), "utf-8", [2, 3]),
        (CLEAN.replace("é", "e\u0301"), "utf-8", [2, 3]),
        ('" ID ", "Town", "BELIEF"\r\n"007", "São Tomé", "0,5"\r\n"012", " Côte", "7"', "utf-8", [2, 3]),
        ("sep=;\n" + CLEAN.replace(",", ";"), "utf-8", [3, 4]),
        ("Harvest survey, wave 2\nExported,2024\n\n" + CLEAN, "utf-8", [5, 6]),
        (CLEAN.replace("\n", ",\n").replace("\n012", "\n,,,\n  \n012") + ",,,\n", "utf-8", [2, 5]),
        (f"```csv\n{CLEAN}```\n", "utf-8", [3, 4]),
    ],
)
def test_a_file_as_users_save_it_reads_as_the_clean_one(read, text, encoding, rows):
    table = read(text, encoding, expect=["id", "belief"])
    assert table.texts("id").tolist() == ["007", "012"]
    assert table.texts("town").tolist() == ["São Tomé", "Côte"]
    assert table.numbers("belief").tolist() == [0.5, 7]
    assert table.frame.index.tolist() == rows
    assert len(table.columns) == 3
    assert len(table.notes) == (encoding == "cp1252"), "only a guessed encoding is worth a note"


@pytest.mark.parametrize("text", ["👨‍🔬 ✅", "Dië Vâfö-Laçnövé", "मौसम", "14 ℃ № 40"])
def test_valid_utf8_is_never_taken_for_another_encoding(read, text):
    assert read(f"id,note\n1,{text}\n2,abc\n").texts("note").iloc[0] == text


def test_the_encoding_can_be_given(tmp_path):
    (tmp_path / "a.csv").write_bytes("town,n\nŁódź,1\n".encode("cp1250"))
    assert read_table(tmp_path / "a.csv", encoding="cp1250").texts("town").tolist() == ["Łódź"]
    with pytest.raises(InputError, match='cannot be read as "utf-8"'):
        read_table(tmp_path / "a.csv", encoding="utf-8")


def test_a_data_row_that_holds_an_expected_name_is_not_the_header(read):
    assert read("who,question,value\n1,rain,7\n2,rain,3\n", expect=["rain"]).columns[0] == "who"


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("x;y\n1.250;0,5\n1.234,5;1\n", [1250, 1234.5]),
        ("x;y\n1,250;0,5\n1\u00a0234,5;1\n", [1.25, 1234.5]),
        ('x,y\n"1,250",0.5\n1.250,1\n', [1250, 1.25]),
        ('x,y\n"1,250",0.5\n"12,5",1\n', [1.25, 12.5]),
        ('x,y\n1.250,"1,2"\n2.375,"1,3"\n', [1.25, 2.375]),
        ("x,y\n٢٥,1\n−９９,1\n", [25, -99]),
        ("x\n0,5\n7\n", [0.5, 7]),
    ],
)
def test_numbers_are_read_as_their_author_meant(read, text, numbers):
    assert read(text, expect=["x"]).numbers("x").tolist() == numbers


def test_blanks_and_na_are_missing_and_percentages_need_a_scale(read):
    table = read("x,y\n,1\nNA,1\n.,1\n57 %,1\n")
    assert table.numbers("x", percent_of=10).isna().tolist() == [True, True, True, False]
    assert table.numbers("x", percent_of=10).iloc[-1] == 5.7
    with pytest.raises(InputError, match='row 5: "57 %" is a percentage'):
        table.numbers("x")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "x,y\n1,1\nabout 5,1\n\n#DIV/0!,1\n",
            'data.csv, column "x", rows 3, 5: "about 5" .* is not a number',
        ),
        ("x,y\ninf,1\n1e999,1\n", "rows 2, 3"),
        ('x,y\n"1,2.3",1\n', "is not a number"),
        ('x,y\n"1,250",1\n', "decimal comma or a thousands comma"),
        ("x,y\n1,1\n0,5,1\n", "row 3: there are 3 cells under 2 column names"),
        ('x,y\n1,"open\n2,b\n', "row 2: a quotation mark is not closed"),
        ("x,x\n1,2\n", 'more than one column named "x"'),
        ("xx,y\n1,2\n", 'no column "x". Did you mean "xx"'),
        ("\n \n", "is empty"),
        ("", "is empty"),
    ],
)
def test_what_cannot_be_read_is_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, expect=["x", "y"]).numbers("x")


def test_a_cut_off_row_is_pointed_out(read):
    assert "first row 3" in read("x,y,z\n1,2,3\n4,5").notes[0]


def test_numbered_columns_are_not_confused(read):
    table = read("q_11,Belief Report\n1,2\n")
    assert (table.find("q_1_1"), table.find("Q 11"), table.find("belief_report")) == (
        None,
        "q_11",
        "Belief Report",
    )


def test_a_huge_cell_is_kept_whole(read):
    log = "[" + "0.25, " * 100_000 + "1]"
    assert read(f'id,log\n1,"{log}"\n').texts("log").tolist() == [log]


def test_rows_keep_their_numbers_across_chunks(read, monkeypatch):
    monkeypatch.setattr("beliefkit.tables.grid.CHUNK_CELLS", 14)
    table = read("x,y\n" + "".join(f"{row},a\n" if row % 7 else "\n" for row in range(2, 200)))
    assert (
        table.numbers("x").tolist() == table.frame.index.tolist() == [row for row in range(2, 200) if row % 7]
    )


def test_files_past_the_limits_are_refused(read, monkeypatch):
    with pytest.raises(InputError, match="more than 50,000 columns"):
        read("x," * 50_001)
    monkeypatch.setattr(limits, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="the limit is"):
        read(CLEAN)


@pytest.mark.parametrize("name", ["a.xlsx", "a.dta", "a.sav", "a.parquet", "a.zip"])
def test_a_file_that_is_not_what_its_name_says_is_refused(read, name):
    with pytest.raises(InputError, match=name):
        read(CLEAN, name=name)


def test_a_workbook_is_searched_for_the_sheet_and_the_header(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the survey"])
    for title in ("Wave 1", "Wave 2"):
        sheet = book.create_sheet(title)
        sheet["B2"] = title
        for row in (
            [None, "id", "belief", "day"],
            [None, "007", 3.0, date(2024, 1, 31)],
            [None, 12, 1.234, True],
        ):
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    table = read_table(tmp_path / "a.xlsx", expect=["id"])
    assert table.frame.to_dict("index") == {
        4: {"id": "007", "belief": "3", "day": "2024-01-31"},
        5: {"id": "12", "belief": "1.234", "day": "true"},
    }
    assert 'read sheet "Wave 1" and not "Wave 2"' in table.notes[0]
    assert not read_table(tmp_path / "a.xlsx", expect=["id"], sheet="wave 2").notes
    with pytest.raises(InputError, match='no sheet "Wave 3"'):
        read_table(tmp_path / "a.xlsx", sheet="Wave 3")


def test_stata_and_spss_files_keep_codes_and_labels(tmp_path):
    frame = pd.DataFrame({"arm": [1, 2, None], "p": pd.Series([0.7, 0.1, None], dtype="float32")})
    labels = {"arm": {1: "control", 2: "wheel"}}
    frame.to_stata(tmp_path / "a.dta", write_index=False, value_labels=labels, variable_labels={"p": "Rain"})
    frame["p"] = [0.7, 0.1, None]
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels=labels, column_labels={"p": "Rain"})
    for name in ("a.dta", "a.sav"):
        table = read_table(tmp_path / name)
        assert table.texts("arm").tolist() == ["1", "2", ""]
        assert table.labelled("arm").tolist() == ["control", "wheel", ""]
        assert table.numbers("p").tolist()[:2] == [0.7, 0.1]
        assert table.labels == {"p": "Rain"}


def test_a_data_frame_is_read_like_a_file():
    table = as_table(pd.DataFrame({"a": pd.array([1, None], "Int64"), "b": ["0,5", 3], "c": [1, math.inf]}))
    assert table.texts("A").tolist() == ["1", ""]
    assert table.numbers("a").isna().tolist() == [False, True]
    assert table.numbers("b").tolist() == [0.5, 3]
    with pytest.raises(InputError, match='row 1: "inf" is not a number'):
        table.numbers("c")


@pytest.mark.parametrize(
    ("file", "rows", "column"),
    [
        ("qualtrics/export_labels_2024.csv", [4, 5], "ResponseId"),
        ("qualtrics/export_legacy.csv", [3], "Q1"),
        ("odk/kobo_labels.csv", [2, 3, 4], "_uuid"),
        ("otree/original_plugin_export.csv", [2, 3, 4, 5], "participant.code"),
        ("limesurvey/responses_text_headers.csv", [2, 3, 4, 5, 6, 7, 8], "Response ID"),
    ],
)
def test_platforms_exports_give_only_their_data_rows(shared_data, file, rows, column):
    table = read_table(shared_data / "platforms" / file)
    assert table.frame.index.tolist() == rows
    assert (table.texts(column) != "").all()

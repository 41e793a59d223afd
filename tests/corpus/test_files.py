import csv
import gzip
import io
import re
import unicodedata
from datetime import datetime
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

import topiclab as tl
from topiclab.corpus.files import raw
from topiclab.corpus.files.dates import parse_dates
from topiclab.corpus.files.delimited import read_delimited
from topiclab.corpus.files.reader import read_documents

MESSY = Path(__file__).parent / "messy"  # thirteen made-up petitions, saved in seven ways


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="table.csv", text="text", **settings):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_documents(path, text, **settings)

    return write_and_read


@pytest.mark.parametrize("name", [*sorted(p.name for p in MESSY.iterdir()), "parquet", "gzip"])
def test_every_way_of_saving_gives_one_corpus(name, tmp_path):
    expected = pd.read_csv(MESSY / "clean.csv", dtype=str, index_col="번호", parse_dates=["날짜"])
    path = MESSY / name
    if name == "parquet":
        expected.to_parquet(path := tmp_path / "a.parquet")
    if name == "gzip":
        (path := tmp_path / "a.csv.gz").write_bytes(
            gzip.compress((MESSY / "clean.csv").read_bytes())
        )
    corpus = tl.read_corpus(path, text="본문", id="번호")
    assert list(corpus.texts) == expected.pop("본문").fillna("").tolist()
    pd.testing.assert_frame_equal(corpus.metadata, expected, check_index_type=False)
    assert corpus.ids[5] == "013" and corpus.is_empty.nonzero()[0].tolist() == [5]


cells = st.text('ab ,;|\t"\n집', min_size=1, max_size=12).map(lambda text: f"x{text}")


@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=6), st.sampled_from(",;|\t"))
def test_what_the_csv_module_writes_comes_back_under_a_title(rows, separator):
    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator, lineterminator="\n")
    writer.writerows([["Text"], [], ["note", " TEXT "], ["", ""], *rows])
    assert read_delimited(file.getvalue(), "text").to_numpy().tolist() == list(map(list, rows))


@pytest.mark.parametrize(
    "content, texts",
    [
        ("sep=;\nid;text\n1;a, b\n", ["a, b"]),
        ('text\none, two\n""\n"three, four"\n', ["one, two", "", "three, four"]),
        ('id\ttext\n1\t"Hi" she said\n2\tso "bye"\n', ['"Hi" she said', 'so "bye"']),
        ('id\ttext\n1\t"open\n2\tclosed"\n', ['"open', 'closed"']),
        ('id\ttext\tg\n1\t"open\ta\n2\t5"\ta\n3\tlast', ['"open', '5"', "last"]),
        ("id,text\n1,a,\n2,b,\n", ["a", "b"]),
        ("id,text,note\n1,NA\n2,null,x\n", ["NA", "null"]),
        ("id,text\r1," + "long " * 99_999, ["long " * 99_999]),
        (
            "id,text\n1,café naïve – “déjà vu” à côté\n".encode("cp1252"),
            ["café naïve – “déjà vu” à côté"],
        ),
    ],
    ids=range(9),
)
def test_awkward_tables(read, content, texts):
    assert read(content).texts == texts


@pytest.mark.parametrize(
    "content, settings, cause",
    [
        ("id,body\n1,a\n", {}, r"no column 'text'. The columns are \['id', 'body'\]"),
        ("A list\n\nid;body\n1;a, b, c, d\n2;e\n", {}, r"columns are \['id', 'body'\]"),
        ("id,body\n1,a\n", {"text": None}, "Name the column"),
        ("id,type,body\n1,link,a\n2,text,b\n3,link,c", {}, "no column 'text'"),
        ("first one\nsecond one", {"text": None}, "should end in .txt"),
        ('{"text": {"0": "a", "1": "b"}}', {"name": "a.json"}, "lists or objects"),
        ("id,text,note\n1,a, b,\n2,c,\n", {}, "Line 2 has 4 cells"),
        ("text,day\na,2019-04-03 25:99", {"date": "day"}, "is not a date"),
        ("text,text\na,b\n", {}, "2 columns are called"),
        ("id,text\n1,a\n2,b, c\n", {}, "Line 3 has 3 cells"),
        ("id,text,year\n1,a\nb,2020\n", {}, "Line 3 .* a line break"),
        ('id,text\n1,"a\n2,b\n', {}, "line 2 has a quotation mark"),
        ("id,text\n1,a\n1,b\n", {"id": "id"}, "'1' appears more than once"),
        ("id,text\n1,a\n,b\n", {"id": "id"}, "Document 1.* has no 'id'"),
        ("id,text\n", {}, "holds no documents"),
        ("", {}, "holds no documents"),
        ("text\n집".encode("cp949"), {"encoding": "utf-8"}, "cannot be read as utf-8"),
        ('{"text": "a"}\n{"text": \n', {"name": "a.jsonl"}, "Line 2 is not valid JSON"),
        ("text\na", {"name": "a.xlsx"}, "not a workbook"),
        ("text\na", {"name": "a.parquet"}, "not a readable Parquet"),
        ("text\na", {"name": "a.xls"}, "Save a.xls as .xlsx"),
        ("text,day\na,2019-04-03\nb,2019-02-30\n", {"date": "day"}, "'2019-02-30' is not a date"),
    ],
)
def test_what_cannot_be_read_safely_is_refused_with_its_cause(read, content, settings, cause):
    with pytest.raises(ValueError, match=cause):
        read(content, **settings)


def test_encoding_overrides_the_guess(read):
    assert read("text\nпривет".encode("cp1251"), encoding="cp1251").texts == ["привет"]


def test_columns_get_their_types_and_codes_keep_their_zeros(read):
    content = 'text,n,code,price,land,Reg Date\na,"1,234",007,1.5,NA,20190403\nb,N/A,12,2,KR,\n'
    first, second = read(content).metadata.itertuples(index=False)
    assert first == (1234, "007", 1.5, "NA", datetime(2019, 4, 3)) and second[0] is pd.NA
    assert read("text;x\na;1,5\nb;1.234,5\n").metadata["x"].tolist() == [1.5, 1234.5]


@pytest.mark.parametrize(
    "spelling",
    [
        "2019-04-23",
        "2019/4/23",
        "2019. 4. 23.",
        "2019년 4월 23일 (화)",
        "20190423",
        "23/04/2019",
        "4/23/2019",
        "4/23/19",
        "23.04.2019",
        "23 April 2019",
        "Apr 23rd, 2019",
        "23-Apr-19",
        "2019/04/23 3:05:00 PM GMT+9",
        "2019-04-23 15:05 EST",
        "2019년 4월 23일 오후 3시 05분",
        "20190423150500",
        "1556031900000",
        "2019-04-23T15:05:00+09:00",
        "4/23/2019 3:05 PM",
        "2019-04-23 오후 3:05:00",
        "Tue, 23 Apr 2019 15:05:00 -0700",
    ],
)
def test_date_spellings(spelling):
    expected = (
        datetime(2019, 4, 23, 15, 5)
        if re.search(r":|시|\d{9}", spelling)
        else datetime(2019, 4, 23)
    )
    assert parse_dates(pd.Series([spelling]), None) == [expected]


def test_an_ambiguous_date_is_settled_by_another_row_or_by_the_user_or_not_at_all(read):
    content = "text,day\na,03/04/2019\n"
    for more, settings, month in [
        ("b,13/04/2019", {}, 4),
        ("b,04/13/2019", {}, 3),
        ("", {"date_order": "dmy"}, 4),
    ]:
        assert read(content + more, **settings).metadata["day"][0].month == month
    with pytest.warns(UserWarning, match="could be 2019-04-03 .* or 2019-03-04 .* kept as text"):
        assert read(content).metadata["day"][0] == "03/04/2019"
    with pytest.raises(ValueError, match="no other row settles it"):
        read(content, date="day")
    with pytest.raises(ValueError, match="in the order of the others"):
        read("text,day\na,13/04/2019\nb,04/13/2019", date="day")


def test_a_workbook_s_sheet_is_found_and_never_guessed(tmp_path):
    book, path = Workbook(), tmp_path / "a.xlsx"
    book.active.append(["About this file"])
    data = book.create_sheet("Data")
    data.append(["id", "text"])
    data.append([7, "one_x000D_\ntwo"])
    data["A2"].number_format = "000"
    book.save(path)
    texts, metadata = read_documents(path, "text", "id")
    assert texts == ["one\ntwo"] and metadata.index.tolist() == ["007"]
    book.copy_worksheet(data)
    book.save(path)
    with pytest.raises(ValueError, match="Name the sheet"):
        read_documents(path, "text")
    assert read_documents(path, "text", sheet="data").texts == texts


def test_a_line_is_a_document_even_if_it_is_blank(read):
    assert read('one, "two\r\n\r\nthree\x0cfour\n\n', "a.txt", None).texts == [
        'one, "two',
        "",
        "three\x0cfour",
    ]


def test_a_folder_s_sub_folders_become_labels(tmp_path):
    files = {
        "news/b.txt": "utf-8",
        unicodedata.normalize("NFD", "교육/a.TXT"): "cp949",
        "c.txt": "utf-16",
    }
    for name, encoding in {**files, ".git/d.txt": "utf-8", "e.pdf": "utf-8"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("학교 급식 예산을 늘려 주세요", encoding=encoding)
    with pytest.warns(UserWarning, match="Skipped 1 files or links, such as e.pdf"):
        corpus = tl.read_corpus(tmp_path)
    assert (
        corpus.ids.tolist() == ["c.txt", "news/b.txt", "교육/a.TXT"] and len(set(corpus.texts)) == 1
    )
    assert corpus.metadata["label"].fillna("").tolist() == ["", "news", "교육"]


def test_the_size_limit_counts_what_a_file_unpacks_to(read, monkeypatch):
    monkeypatch.setattr(raw, "MAX_BYTES", 1000)
    for content, name in [(b"a" * 2000, "a.csv"), (gzip.compress(b"a" * 2000), "a.csv.gz")]:
        with pytest.raises(ValueError, match="more than the limit"):
            read(content, name)


def test_a_column_that_is_nearly_right_gets_a_warning(read):
    with pytest.warns(UserWarning, match="'about 3' is not a number"):
        read("text,n\na,1\nb,2\nc,about 3")
    with pytest.warns(UserWarning, match="'Left' and 'LEFT'"):
        read("text,side\n" + "a,Left\n" * 9 + "b,LEFT")
    assert read("text,date\na,43558").metadata["date"][0] == datetime(2019, 4, 3)


def test_numbers_are_dates_only_where_the_name_says_so(read):
    content = "text,candidate,파일,month,old\na,23456,23456,2019.10,03-Apr-70\nb,1,2,2019.04,"
    first = read(content, date="month").metadata.iloc[0].tolist()
    assert first == [23456, 23456, datetime(2019, 10, 1), datetime(1970, 4, 3)]
    assert read('{"text": "a"}\n{"Text": "b"}', "a.jsonl").texts == ["a", "b"]

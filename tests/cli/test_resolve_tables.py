"""`resolve` reads CSV and TSV as records."""

import csv
import io
import json
from pathlib import Path

import pytest

TEXT = "Daniel parked his van."
RESOLVED = "Daniel parked Daniel's van."


def expand_template(template):
    return template.replace("<T>", TEXT).replace("<R>", RESOLVED).replace("<H>", "resolved_text")


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("t.csv", 'id,body\n"007",<T>', 'id,body,<H>\n"007",<T>,<R>\n'),
        ("t.CSV", "\ufeffn;body\r\n1,5;<T>\r\n", "\ufeffn;body;<H>\r\n1,5;<T>;<R>\r\n"),
        ("t.csv", "sep=|\nn|body\n1|<T>\n", "sep=|\nn|body|<H>\n1|<T>|<R>\n"),
        ("t.csv", "n,body\r1,<T>\r", "n,body,<H>\r1,<T>,<R>\r"),
        ("t.csv", "n, Body \n1, <T>\n", "n, Body ,<H>\n1, <T>,<R>\n"),
        ("t.csv", "Title,\n\nn,body\n1,<T>\n", "Title,\n\nn,body,<H>\n1,<T>,<R>\n"),
        ("t.csv", "n,body\n\n,\n1,\n2,<T>\n", "n,body,<H>\n\n,,\n1,,\n2,<T>,<R>\n"),
        ("t.csv", "body,a,a\n<T>\n<T>,1,2,\n", "body,a,a,<H>\n<T>,,,<R>\n<T>,1,2,<R>,\n"),
        (
            "t.csv",
            'n,body\r\n"a\r\n""b""","<T>\n\nYes."\r\n',
            'n,body,<H>\r\n"a\r\n""b""","<T>\n\nYes.","<R>\n\nYes."\r\n',
        ),
        ("t.csv", "body\nYes, no.\n<T>\n", 'body,<H>\n"Yes, no.","Yes, no."\n<T>,<R>\n'),
        ("t.csv", "", ""),
        ("t.csv", '"n, m",body\n1, <T>\n', '"n, m",body,<H>\n1, <T>, <R>\n'),
        ("t.csv", "n,body\n", "n,body,<H>\n"),
        ("t.tsv", 'n\tbody\n5" disk\t<T>\n', 'n\tbody\t<H>\n5" disk\t<T>\t<R>\n'),
        ("t.txt", "n\tbody\n1\t<T>\n", "n\tbody\t<H>\n1\t<T>\t<R>\n"),
        ("-", "n,body\n1,<T>\n", "n,body,<H>\n1,<T>,<R>\n"),
    ],
)
def test_a_table_gains_one_column(run_resolve, name, content, expected):
    data = expand_template(content).encode()
    Path(name).write_bytes(data)
    result = run_resolve(name, "--text-field", "body", input=data)
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout_bytes.decode() == expand_template(expected)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_gives_utf8_that_excel_recognizes(run_resolve, encoding):
    data = f"café\ttext\r\n1\t{TEXT}\r\n".encode(encoding)
    output = run_resolve("--encoding", encoding, input=data).stdout_bytes.decode()
    assert output == expand_template("\ufeffcafé\ttext\t<H>\r\n1\t<T>\t<R>\r\n")


def test_literal_quotes_in_tsv_do_not_merge_rows(run_resolve):
    texts = ['"Yes," I said.', '"Open', TEXT, 'Close"', '"Unterminated']
    content = "id\ttext\n" + "".join(f"{index}\t{text}\n" for index, text in enumerate(texts))
    lines = run_resolve("-f", "jsonl", input=content).stdout.splitlines()
    assert [json.loads(line)["text"] for line in lines] == texts


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "\uff1d1"])
def test_an_added_cell_is_not_a_formula(run_resolve, text):
    output = run_resolve("--field-prefix", "=", input=f'id,text\n-5,"{text}"\n').stdout
    assert list(csv.reader(io.StringIO(output))) == [
        ["id", "text", "'=resolved_text"],
        ["-5", text, f"'{text}"],
    ]
    output = run_resolve("-f", "csv", input=text).stdout
    assert list(csv.reader(io.StringIO(output)))[1] == ["stdin", f"'{text}", f"'{text}"]


def test_a_cell_may_exceed_the_csv_modules_default_limit(run_resolve):
    row = f"{'x' * 200_000},{TEXT}"
    assert run_resolve(input=f"data,text\n{row}\n").stdout.endswith(f"\n{row},{RESOLVED}\n")


@pytest.mark.parametrize(
    ("row", "expected", "message"),
    [
        (b"2,Yes, no", b"2,Yes,, no", "has 3 cells"),
        (b'2,"Open', b'2,"""Open",', "invalid quoting"),
        (b"2,caf\xe9", b"2,caf\xe9,", "--encoding"),
        (b"2," + b"x" * 31, b"2," + b"x" * 31 + b",", "--max-length"),
    ],
)
def test_a_failed_row_keeps_its_position(run_resolve, row, expected, message):
    Path("t.csv").write_bytes(b"id,text\n%s\n3,%s\n" % (row, TEXT.encode()))
    result = run_resolve("t.csv", "--max-length", "30")
    assert result.exit_code == 1
    assert "t.csv:2: " in result.stderr
    assert message in result.stderr
    assert result.stdout_bytes.splitlines()[1:] == [expected, f"3,{TEXT},{RESOLVED}".encode()]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id;type;body\n1;text;Yes\n", "only ['id', 'type', 'body']"),
        ("text,text\na,b\n", "several columns"),
        ("text,resolved_text\na,b\n", "--field-prefix"),
    ],
)
def test_an_unusable_header_is_rejected(run_resolve, content, message):
    Path("t.csv").write_text(content)
    result = run_resolve("t.csv")
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_a_misspelled_column_on_standard_input_is_rejected(run_resolve):
    result = run_resolve("--text-field", "bdy", input=f"id,body\n1,{TEXT}\n")
    assert (result.exit_code, result.stdout) == (1, "")


def test_json_output_keeps_duplicate_and_unnamed_columns(run_resolve):
    lines = run_resolve("-f", "jsonl", input=f"a,a,,text\n\n1,2,3,{TEXT}\n").stdout
    expected = {"a": "1", "a_2": "2", "column_3": "3", "text": TEXT, "resolved_text": RESOLVED}
    assert json.loads(lines).items() >= expected.items()


def test_tables_share_an_output_only_if_their_columns_match(run_resolve):
    for name, content in {"a": "n,text\n1,<T>", "b": "n;text\n1,5;<T>", "c": "text\n<T>"}.items():
        Path(f"{name}.csv").write_text(expand_template(content), newline="")
    expected = expand_template('n,text,<H>\n1,<T>,<R>\n"1,5",<T>,<R>\n')
    assert run_resolve("a.csv", "b.csv").stdout == expected
    assert "different columns" in run_resolve("a.csv", "c.csv").stderr
    run_resolve("a.csv", "-o", "out.tsv")
    assert Path("out.tsv").read_text() == expand_template("n\ttext\t<H>\n1\t<T>\t<R>\n")


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("t.txt", "id\tbody\r\n1\t<T>\r\n", "utf-16"),
        ("-", "id,body\n1,<T>\n", "utf-8"),
        ("-", ',Ticket ID,body\n\n0,7,"<T>\nYes, no."\n1,8\n2,9,<T>\n', "utf-8"),
        ("-", "sep=;\nid;body\n1;<T>\n", "utf-8"),
    ],
)
def test_a_table_without_suffix_or_text_column_is_rejected(run_resolve, name, content, encoding):
    data = expand_template(content).encode(encoding)
    Path(name).write_bytes(data)
    result = run_resolve(name, input=data)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "'body']. Name the column with --text-field" in result.stderr
    assert run_resolve(name, "--input-format", "text", input=data).exit_code == 0


@pytest.mark.parametrize(
    "text",
    [
        "Dear Ann,\nThank you,\nBob,\n",
        "Well, Ann\nYes, Bob\n",
        "About 1,000 came\nand 2,000 left\n",
        "Ann came,Bob left.\nAl came,Cy left.\n",
        "Ann came to the door,and Bob ran down the road\nAl came,Cy left\n",
        "\tAnn came\n\tBob left\n",
        "Hi,Ann\nBob left.\n",
        "Hi,Ann",
    ],
)
def test_prose_with_delimiters_is_not_a_table(run_resolve, text):
    result = run_resolve(input=text)
    assert (result.exit_code, result.stdout) == (0, text)

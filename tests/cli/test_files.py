import csv
from pathlib import Path

import pytest


def write(name, text, encoding="utf-8"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))
    return name


def rows_of(name):
    return list(csv.reader(Path(name).read_text("utf-8-sig").splitlines()))


def exported(cli, *options):
    return sorted(cli("export", *options).out.splitlines()[1:])


def test_import_prints_the_summary_and_a_dry_run_stops_there(cli):
    write("a.csv", "category,text\nfruit,apple\nfruit,apple\ncity,\n")
    summary, _, ending = cli("import", "a.csv", "--dry-run").out.rpartition("\n\n")
    assert all(part in summary for part in ("New: 1", "Repeated: 1", "Skipped: 1"))
    assert "dry run" in ending
    assert exported(cli) == []
    assert cli("import", "a.csv").out.startswith(f"{summary}\n\nImported 1 example.")
    assert "nothing new" in cli("import", "a.csv").out


def test_files_and_folders_are_one_import_for_one_undo(cli):
    write("lists/品种.txt", "螺纹钢\r\n盘螺\r\n热轧卷板\r\n", "gbk")
    cli("import", "lists", write("city.txt", "London"))
    assert cli("categories").out == "品种\t3\ncity\t1\n"
    cli("undo")
    assert exported(cli) == []


@pytest.mark.parametrize("title", ["品种", "品种：", "【品种】", "# 品种"])
def test_title_that_repeats_a_lists_name_is_skipped_aloud(cli, title):
    assert "Skipped: 1" in cli("import", write("品种.txt", f"{title}\n螺纹钢\n盘螺\n")).out
    assert exported(cli) == ["品种,盘螺", "品种,螺纹钢"]


def test_options_settle_what_a_file_leaves_open(cli):
    write("a.csv", "alpha,one\nbeta,two\ngamma,six\n")
    assert "--columns 1,2" in cli("import", "a.csv").err
    cli("import", "a.csv", "--columns", "2,1")
    cli("import", write("b.txt", "鋼", "big5"), "--encoding", "big5", "--category", "metal")
    assert exported(cli) == ["metal,鋼", "one,alpha", "six,gamma", "two,beta"]


def test_one_bad_path_imports_nothing(cli, refusal):
    assert "missing.txt" in refusal("import", write("fruit.txt", "apple"), "missing.txt")
    assert exported(cli) == []


def test_export_prints_csv_unless_told_otherwise(cli):
    cli("teach", "城市", "北京")
    assert cli("export").out == "category,text\n城市,北京\n"
    assert cli("export", "--format", "jsonl").out == '{"category": "城市", "text": "北京"}\n'


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl", "out.XLSX"])
def test_saved_export_imports_as_the_same_examples(cli, taught, name):
    cli("teach", "sums", "=1+1")
    assert cli("export", "-o", name).out == f"Saved 5 rows to {name}\n"
    cli("import", name, "--chat", "-1")
    assert exported(cli, "--chat", "-1") == exported(cli)


def test_export_refuses_a_misleading_name_and_an_unwritable_place(refusal, taught):
    assert "--format" in refusal("export", "-o", "out.xls")
    assert "Cannot write" in refusal("export", "-o", "nowhere/out.csv")


def test_labelled_file_goes_beside_its_source_and_over_no_other(cli, refusal, taught):
    write("in/orders.csv", "id,text\n007,yellow apple\n008,北京\n")
    cli("classify", "--file", "in/orders.csv")
    assert [row[:3] for row in rows_of("in/orders-labelled.csv")] == [
        ["id", "text", "label"],
        ["007", "yellow apple", "fruit"],
        ["008", "北京", "城市"],
    ]
    assert "exists already" in refusal("classify", "--file", "in/orders.csv")


def test_column_and_output_can_be_named(cli, refusal, taught):
    labelling = "classify", "--file", write("a.csv", "buys,where\nred apple,北京\n")
    cli(*labelling, "--column", "where", "--output", "out.csv")
    assert rows_of("out.csv")[1][2] == "城市"
    assert ".csv" in refusal(*labelling, "--column", "where", "--output", "out.xlsx")


def test_labelling_a_file_needs_examples(refusal):
    assert "fenlei teach" in refusal("classify", "--file", write("list.txt", "apple"))

from frontend.cli.output import show_table


def test_columns_line_up_under_wide_characters(capsys):
    show_table([{"a": "数据库", "b": 1}, {"a": "café", "b": 22}], False, ["a", "b"], right=["b"])
    assert capsys.readouterr().out == "A        B\n数据库   1\ncafé    22\n"

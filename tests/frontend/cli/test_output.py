from frontend.cli.output import show_encoded_json, show_table


def test_columns_line_up_under_wide_characters(capsys):
    show_table([{"a": "数据库", "b": 1}, {"a": "café", "b": 22}], False, ["a", "b"], right=["b"])
    assert capsys.readouterr().out == "A        B\n数据库   1\ncafé    22\n"


def test_json_that_is_passed_on_cannot_control_a_terminal(capsys):
    for text in ('["\x7f"]', '["\x9b é"]', '["é"]'):
        show_encoded_json(text.encode())
    assert capsys.readouterr().out == '["\\u007f"]\n["\\u009b é"]\n["é"]\n'

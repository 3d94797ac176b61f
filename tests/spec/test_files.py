import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mockapi.spec import FileError, files, read_data


def read(folder, text, name="data.yaml", **options):
    path = folder / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_data(path, **options)


@pytest.mark.parametrize(
    "word", ["no", "on", "Yes", "2030-01-31", "2030-01-31T09:00:00Z", "12:30", "1_000", "01234", "=", ".inf", "1e999"]
)
def test_what_yaml_1_1_would_retype_stays_text(word, tmp_path):
    assert read(tmp_path, f"a: {word}") == {"a": word}


def test_core_types_are_read_and_keys_stay_text(tmp_path):
    text = "200: [1, -2.5, 1e3, 0x1F, TRUE, ~, '7', !!str 8]\ntrue:\n1.10: x"

    assert read(tmp_path, text) == {"200": [1, -2.5, 1000.0, 31, True, None, "7", "8"], "true": None, "1.10": "x"}


def test_a_mapping_s_own_keys_beat_merged_ones_and_earlier_merges_beat_later(tmp_path):
    text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 3, <<: [*a, *b]}"

    assert read(tmp_path, text)["c"] == {"x": 3, "y": 1, "z": 2}


@pytest.mark.parametrize(("name", "text"), [("a.yaml", "t: |\n  Café\n  x\n"), ("A.JSON", '{\n"t": "Café\\nx\\n"}')])
def test_a_bom_and_crlf_change_nothing(name, text, tmp_path):
    assert read(tmp_path, "\ufeff" + text.replace("\n", "\r\n"), name) == {"t": "Café\nx\n"}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.yaml", "a: 1\nb: Café".encode("cp1252"), "line 2: this is not UTF-8"),
        ("a.yaml", "a: 1\n\tb: 2", "line 2: .*tab"),
        ("a.yaml", "a: &a [*a]", r"line 1: the alias \*a"),
        ("a.yaml", "a: 1\n---\nb: 2", "line 2: a second YAML document"),
        ("a.yaml", "a: {{b}}", "line 1: a key must be text"),
        ("a.json", '{\n"a": 1,\n}', "line [23]: not valid JSON"),
    ],
)
def test_a_broken_file_is_named_with_its_line_and_cause(name, text, cause, tmp_path):
    with pytest.raises(FileError, match=f"{name}: {cause}"):
        read(tmp_path, text, name)


@pytest.mark.parametrize("name", ["a.yaml", "a.json"])
def test_a_repeated_key_s_last_value_wins_unless_keys_must_be_unique(name, tmp_path):
    assert read(tmp_path, '{"a": 1, "a": 2}', name) == {"a": 2}
    with pytest.raises(FileError, match='"a" is given twice'):
        read(tmp_path, '{"a": 1, "a": 2}', name, unique_keys=True)


@pytest.mark.parametrize("name", ["a.yaml", "a.json"])
@pytest.mark.usefixtures("capped")
def test_a_file_nests_128_levels_and_no_more(name, tmp_path):
    assert json.dumps(read(tmp_path, "[" * 128 + "]" * 128, name)).count("[") == 128
    with pytest.raises(FileError, match="more than 128 levels"):
        read(tmp_path, "[" * 129 + "]" * 129, name)


@pytest.mark.usefixtures("capped")
def test_an_alias_cannot_carry_nesting_past_the_limit(tmp_path):
    with pytest.raises(FileError, match="more than 128 levels"):
        read(tmp_path, f"a: &a {'[' * 100}{']' * 100}\nb: {'[' * 28}*a{']' * 28}")


@pytest.mark.usefixtures("capped")
def test_aliases_expand_to_two_million_values_and_no_more(tmp_path):
    text = f"a: &a [{'0,' * 999}]\nz: &z 0\nb: [{'*a,' * 2000}"

    assert len(read(tmp_path, text + "]")["b"]) == 2000
    with pytest.raises(FileError, match="more than 2,000,000 values"):
        read(tmp_path, text + "*z]")


@pytest.mark.usefixtures("capped")
def test_a_file_may_have_64_mib_and_no_more(tmp_path):
    assert read(tmp_path, b"1".ljust(files.MAX_FILE_BYTES), "a.json") == 1
    with pytest.raises(FileError, match="larger than 64 MiB"):
        read(tmp_path, b"1".ljust(64 * 2**20 + 1), "a.json")
    (tmp_path / "a.json").unlink()


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from([*"[]{},:?-#|>!'\"\n\t\0 ", ": ", "- ", "&a ", "*a ", "<<: ", "1", "0x", "é", "---\n"]))
)
def test_any_text_is_read_as_json_data_or_refused(tmp_path_factory, pieces):
    try:
        data = read(tmp_path_factory.getbasetemp(), "".join(pieces), "any.yaml")
    except FileError as refusal:
        assert "any.yaml: " in str(refusal)
    else:
        assert json.loads(json.dumps(data)) == data


@pytest.mark.parametrize(
    ("text", "hint"), [("a:\n\tb: 1", "not tabs"), ("a:\xa01\nb: 2", "no-break space"), ("```yaml\na: 1\n```", "fence")]
)
def test_a_character_that_came_with_pasted_text_is_named(tmp_path, text, hint):
    with pytest.raises(FileError, match=f"line .*{hint}"):
        read(tmp_path, text)


@pytest.mark.usefixtures("capped")
def test_a_long_text_counts_by_its_length_where_aliases_repeat_it(tmp_path):
    with pytest.raises(FileError, match="more than 2,000,000 values"):
        read(tmp_path, f"a: &a {'x' * 2**20}\nb: [{'*a,' * 2000}]")


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(
    st.recursive(st.text('[]{},"\\a'), lambda it: st.lists(it) | st.dictionaries(st.text('[,"\\'), it), max_leaves=8)
)
def test_nesting_is_measured_whatever_the_strings_hold(value):
    def depth(each):
        inside = each.values() if type(each) is dict else each
        return 0 if type(each) is str else 1 + max(map(depth, inside), default=0)

    assert [files.nests_deeper(value, limit) for limit in range(5)] == [depth(value) > limit for limit in range(5)]

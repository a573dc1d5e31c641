import pytest

from turnpost.engine import NameIndex, Refusal, decode, fold
from turnpost.engine.text import shorten

PLACES = NameIndex("place", [("São Paulo", 1), ("Georgia", 2), ("georgia", 3), ("Côte d’Or", 4)])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["bid 1", "next Zoë", "place Côte d’Or left\r\nstart\r\n"])
def test_text_decodes_from_the_encodings_that_editors_write(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_bytes_that_are_no_text_are_refused():
    with pytest.raises(Refusal, match="not text"):
        decode(b"\x81\x8d\x8f\x90\x9d")


def test_case_accents_spacing_and_typography_do_not_count():
    assert fold(" CÔTE  d’or") == fold("coted'Or")
    assert (PLACES.find("sao paulo"), PLACES.find("cote d'or")) == (1, 4)


def test_a_near_miss_is_a_problem_with_a_hint_and_never_a_guess():
    problem = PLACES.find("Sao Polo")
    assert (problem.code, problem.message[-23:]) == ("unknown_place", "did you mean São Paulo?")
    assert "did you mean" not in PLACES.find("Xyzzy").message


def test_namesakes_are_listed():
    assert PLACES.find("GEORGIA").message == "'GEORGIA' could be Georgia (#2), georgia (#3)"


def test_long_text_is_cut_for_messages():
    assert (shorten("abcde", 5), shorten("abcdef", 5)) == ("abcde", "abcd…")

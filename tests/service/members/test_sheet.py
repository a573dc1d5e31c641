import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turnpost.engine import Refusal
from turnpost.service.members import sheet, time_zones

CLEAN = "Name,Email,Time zone\nJörg Müller,joerg@club.test,Europe/Berlin\nZoë,zoe@club.test,\n"
MEMBERS = [("joerg@club.test", "Jörg Müller", "Europe/Berlin"), ("zoe@club.test", "Zoë", None)]
BODY = CLEAN.partition("\n")[2]


def read(data):
    entries = sheet.read(data.encode() if isinstance(data, str) else data)
    return [(one.email, one.name, one.time_zone) for one in entries]


def faults(data):
    with pytest.raises(Refusal) as refused:
        read(data)
    return [str(problem) for problem in refused.value.problems]


@pytest.mark.parametrize(
    "saved",
    [
        *(CLEAN.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", " , ").replace("\n", "\r"),
        "sep=;\n" + BODY.replace(",", ";"),
        "Members, spring 2030,,\nSent by sec@club.test\n,,\n" + CLEAN.replace("\n", "\n,,\n\n"),
        "Members\n" + CLEAN + CLEAN,
        BODY,
        "Our club\n\n" + BODY,
        "FULL NAME,E-Mail Address (required),timezone\n" + BODY,
        "Member's name,Your e-mail,TZ\n" + BODY,
        "Nr;Vorname;Name;Adresse;E-Mail;Zeitzone\n"
        "1;Jörg;Müller;Weg 1, Ulm;joerg@club.test;MEZ\n2;Zoë;;;zoe@club.test",
        "First name,Name,Email,Parent's email,Zone\n"
        "Jörg,Jörg Müller,joerg@club.test,dad@club.test,berlin\nZoë,Zoë,zoe@club.test",
        'Email,Notes,Name,Zone\nmailto:joerg@club.test\u00a0,"paid\nin May",Jörg  Müller,CET\n'
        "\u200bzoe@club.test,,Zoe\u0308",
        '"Jörg Müller" <joerg@club.test>\tCET\nZoë <zoe@club.test>;',
        "1,joerg@club.test,Jörg Müller,Europe/Berlin\n2,zoe@club.test,Zoë",
        CLEAN + ",JOERG@club.test\nzoë,Zoe@Club.test",
    ],
)
def test_a_list_is_the_same_however_it_was_saved(saved):
    assert read(saved) == MEMBERS


def test_a_name_may_hold_a_comma_or_be_a_city():
    assert read("Lee, Ann;ann@club.test") == read("Lee, Ann <ann@club.test>")
    assert read("Lee, Ann <ann@club.test>") == [("ann@club.test", "Lee, Ann", None)]
    assert read("Sofia,sofia@club.test") == [("sofia@club.test", "Sofia", None)]


@pytest.mark.parametrize(
    ("saved", "fault"),
    [
        ("Title\n\n" + CLEAN + "Bob,bob at club", "line 6: 'bob at club' isn't a mail address"),
        (CLEAN + "Bob,bob@gmail", "line 4: 'bob@gmail' isn't a mail address"),
        (CLEAN + "Bob,bob@@club.test", "line 4: 'bob@@club.test' must be one mail address"),
        (CLEAN + "Bob,,UTC", "line 4: this row has no address"),
        ("Bob,\n" + BODY, "line 1: this row has no address"),
        ("Email\nnobody\nann@club.test", "line 2: 'nobody' isn't"),
        (CLEAN + "Bob,bob@club.test,IST", "line 4: 'IST' isn't a time zone, or could be several"),
        (CLEAN + "B" * 101 + ",bob@club.test", "line 4: the name may have at most 100"),
        (CLEAN + "Zack,zoe@club.test", "line 4: zoe@club.test is on line 3 too, with another name"),
        ("Email,Name\nann@club.test,Lee, Ann", "line 2: this row has more cells than the header"),
        ('Email,Notes\nann@club.test,"paid\nbob@club.test,', "line 2: a cell runs on"),
        ("Ann,Lee,ann@club.test", "line 1: it isn't clear what each column holds"),
        ("Ann <ann@club.test>, Bob <bob@club.test>", "line 1: it isn't clear"),
        ("Name,Home,Work\nAnn,ann@club.test,lee@club.test", "line 1: several columns hold"),
        ("Name,Email\nAnn,nothing", "line 2: there is no mail address here"),
        ("", "there is no mail address here"),
        (b"PK\x03\x04", "this is a workbook"),
        ("a@club.test\n" * 5001, "line 5001: a list may have at most 5,000 rows"),
        ("a@club.test" + ",x" * 200, "line 1: a list may have at most 200 columns"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_what_is_wrong_or_ambiguous_is_refused_by_its_line(saved, fault):
    [found] = faults(saved)
    assert found.startswith(fault)


def test_every_bad_row_is_named_at_once():
    assert [one[:6] for one in faults("Email\nx\nann@club.test\ny")] == ["line 2", "line 4"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    names=st.lists(st.from_regex(r"[A-Zé][a-zü,;\"'=|]{0,8}", fullmatch=True), min_size=1),
    order=st.permutations(range(3)),
    separator=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_what_a_csv_writer_saves_is_read_back(names, order, separator, quoting, encoding):
    members = [(f"m{n}@club.test", name, "Asia/Tokyo") for n, name in enumerate(names)]
    rows, text = [("Email", "Name", "Time zone"), *members], io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting)
    writer.writerows([row[column] for column in order] for row in rows)
    assert read(text.getvalue().encode(encoding)) == members


@pytest.mark.parametrize(
    ("written", "zone"),
    {
        "europe/berlin": "Europe/Berlin",
        "America/New York": "America/New_York",
        "São Paulo": "America/Sao_Paulo",
        "EST": "America/New_York",
        "Pacific Standard Time": "America/Los_Angeles",
        "(GMT-05:00) Eastern Time (US & Canada)": "America/New_York",
        "(UTC+01:00) Amsterdam, Berlin, Bern": "Europe/Amsterdam",
        "gmt": "UTC",
        "UTC+0": "UTC",
        "UTC +2": "Etc/GMT-2",
        "GMT−05:00": "Etc/GMT+5",
        "+10": "Etc/GMT-10",
        "Etc/GMT+3": "Etc/GMT+3",
    }.items(),
)
def test_a_time_zone_is_read_as_people_write_it(written, zone):
    assert time_zones.read(written) == zone


@pytest.mark.parametrize(
    "written", ["CST", "UTC+5:30", "UTC+15", "Mars/Olympus", "../etc", "North"]
)
def test_a_time_zone_is_never_a_guess(written):
    with pytest.raises(ValueError, match="Europe/Berlin"):
        time_zones.read(written)

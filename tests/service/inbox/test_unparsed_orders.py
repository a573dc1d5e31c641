import pytest

from tests.harness.judges import upload
from tests.harness.plugins import Diary, install
from tests.harness.post import ADDRESS, answer, committed, on_one_database, turn_mails


@on_one_database
@pytest.mark.settings(reply_address=ADDRESS)
async def test_any_rule_set_can_take_its_orders_as_typed(club, ann, monkeypatch):
    install(monkeypatch, Diary)
    game, typed = await club.game(rules="diary"), "Dear diary;\n  pass # it on\n"
    mail = (await turn_mails(club))["Ann"]
    assert "See your report." in mail.text and "leave out greetings" in " ".join(mail.text.split())
    await answer(club, mail, typed)
    assert await committed(ann, game) == [typed]
    await ann.send(game, 1, typed * 2)
    assert await committed(ann, game) == [typed * 2]
    await upload(ann, game, 1, "mine.txt", typed.encode("utf-16"))
    assert await committed(ann, game) == [typed]

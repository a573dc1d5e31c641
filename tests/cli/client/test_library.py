from tests.rules.conquest.maps.samples import CONQUEST, mask


def test_a_map_is_added_with_its_outlines_listed_and_removed(ann, bob, tmp_path):
    (file := tmp_path / "fjords.map").write_text(CONQUEST, encoding="utf-8")
    (outlines := tmp_path / "fjords.gif").write_bytes(mask(third=255))
    add = "library", "add", "map", file, "--name", "Far North", "--outlines", outlines
    assert "'1066' (territory 3) has no outline" in ann.run(*add, code=1)
    outlines.write_bytes(mask())
    for _ in range(2):
        assert "Far North is in the library" in ann.run(*add)
    assert ann.get("/maps/far_north")["territories"][0]["outline"]
    assert bob.run("library", "list").count("Far North") == 1
    assert "who uploaded" in bob.run("library", "remove", "map", "far north", code=1)
    ann.run("library", "remove", "map", "far north")
    assert "has no map" in ann.run("library", "remove", "map", "far north", code=1)

"""Whether a game is rated and public, in the words of its invitation and its page."""


def described(*, rated: bool, public: bool) -> dict[str, str]:
    return {
        "Rated": "yes: the result counts for the club's ratings" if rated else "no",
        "Public": (
            "yes: every member sees who plays, and can replay the game once it is over"
            if public
            else "no"
        ),
    }

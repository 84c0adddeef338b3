"""Titles, such as "President" and "Dr.", which stay text beside a masked name."""

from delex.language.tokens import Token

_OFFICES = frozenset(
    """mr mrs ms miss dr prof professor president senator sen governor gov mayor minister premier
    secretary chancellor congressman congresswoman rep representative ambassador chairman chair
    emperor empress speaker reverend spokesman ceo gen lt col sgt capt adm rev""".split()
)


def is_office(token: Token) -> bool:
    """Whether a word is a title wherever it stands. A rank such as "King" is not: "King Kong" is a name."""
    return token.cased.lower().rstrip(".") in _OFFICES and (not token.text.isupper() or token.text == "CEO")

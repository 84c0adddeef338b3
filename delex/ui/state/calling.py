"""A visitor's calls to a served model. None is made before a click, and no reply reaches the disk."""

from delex.errors import DelexError
from delex.nli.families.served import renew_models
from delex.nli.prompting.calls import Caller, Calls


class AwaitingClick(Exception):
    """The exception that stops a page whose calls the visitor has not agreed to.

    It is no `DelexError`, which pages may pass over.
    """

    def __init__(self, calls: Calls) -> None:
        super().__init__(str(calls))
        self.calls = calls


class Visitor(Caller):
    """The caller of served models for one browser tab.

    Its replies are in memory, where no other visitor can reach them.
    """

    def __init__(self) -> None:
        super().__init__()
        self.held = {}
        self.agreed: Calls | None = None  # those that the last click was for
        self.allowance = 0  # how many more may be made without a click
        self.has_just_agreed = False  # whether this run of the page comes from such a click

    def agree(self, calls: Calls, allowance: int = 0) -> None:
        """Let these calls be made, and so many in all without another question."""
        self.agreed, self.has_just_agreed = calls, True
        self.allowance = max(self.allowance, allowance - calls.number)

    def ask_again(self) -> None:
        """Forget the replies that gave no answer, and the results that rest on them, and go on with the work."""
        self.held, self.has_just_agreed = {}, True
        self._outcomes.clear()
        renew_models()

    def announce(self, calls: Calls) -> None:
        if calls == self.agreed:
            self.agreed = None
        elif calls.number <= self.allowance:
            self.allowance -= calls.number
        else:
            raise AwaitingClick(calls)


class Unattended(Caller):
    """The caller outside a page's run, as when the app makes a download.

    Nobody can be asked there, so nothing is called.
    """

    def announce(self, calls: Calls) -> None:
        raise DelexError(f"This needs {calls.amount} to {calls.host}. Use a command for it.")

"""The Python end of the static site, which runs under Pyodide in one of the browser's workers."""

import json

from ibm1620.web.tab import Tab


class Host:
    """A `Tab` for JavaScript to call. A request is JSON text, and so is each list of replies."""

    def __init__(self) -> None:
        self._tab = Tab()

    def greeting(self) -> str:
        """Return the first replies to send to the page."""
        return json.dumps(self._tab.greeting())

    def receive(self, request: str) -> str:
        """Carry out a request, and return the replies."""
        return json.dumps(self._tab.receive(json.loads(request)))

    def tick(self) -> str:
        """Let the machine run for a moment, and return what there is to show."""
        return json.dumps(self._tab.tick())

    def delay(self) -> float | None:
        """Return the seconds until `tick` has something to do, or None to wait for a request."""
        return self._tab.delay

"""What `Tab` needs of each part of the page."""

from ibm1620.web.protocol import Handler, Replies


class Panel:
    """One part of the page: its requests, and what it shows of the console's machine."""

    def handlers(self) -> dict[str, Handler]:
        """The method for each type of request."""
        return {}

    def news(self) -> Replies:
        """The messages that add to what the page has, since this was last called."""
        return ()

    def views(self) -> Replies:
        """The messages that describe how things now are. Each is sent only if it has changed."""
        return ()

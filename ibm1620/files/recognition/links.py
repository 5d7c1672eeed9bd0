"""Finding the page's links in a text, also as e-mail leaves them."""

import re
from urllib.parse import unquote

# A line that holds only a link's characters, perhaps quoted, continues the line before it.
_WRAP = re.compile(r"(?m)(?<=[\w%/#.-]) ?\n[> ]*(?=[\w%/#.-]+ ?$)")
_ADDRESS = re.compile(r"""(?:https?://|#share/)[^\s<>"]+""")
_END = re.compile(r"#share/[^/]*/[^/]*/[^/]*/[\w%-]*")


def links_in(text: str) -> list[str]:
    """Every address in a text, if at least one is a link from the page; or else nothing."""
    if not re.search("#share/|%23share", joined := _WRAP.sub("", text)):
        return []
    addresses = _ADDRESS.findall(joined)
    # A mail filter may have put the link inside an address of its own.
    unwrapped = (unquote(one) if "%23share" in one else one for one in addresses)
    return [found[0] if (found := _END.search(one)) else one for one in unwrapped]

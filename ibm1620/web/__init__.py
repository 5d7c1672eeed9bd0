"""The browser console. docs/web.md is its manual, and docs/protocol.md gives its messages.

server, worker    the transport: a WebSocket for each tab, piped to a process of its own
in_browser        the transport of the static site, which tools/site builds
protocol          what a message is, and the limits on one
tab               one tab's side of the protocol, which hands each request to a room
*_room            the requests of the games, the console and the workshop
views             the messages that describe the console's machine
static/           the page
"""

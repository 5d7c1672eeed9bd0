"""The browser console. docs/web.md is its manual, and docs/protocol.md gives its messages.

server, worker      the transport: a WebSocket for each tab, piped to a process of its own
protocol            what a message is, and the limits on one
tab                 one tab's side of the protocol, which hands each request to a room
learner, guessing   the rooms of the three games
bench, workshop     the machine that the console and the workshop share, and its sources
views               that machine, as the page is shown it
static/             the page
"""

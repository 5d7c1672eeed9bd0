// The page's end of the protocol. Only this file knows that the messages go by WebSocket.

const listeners = new Map();
let socket;

export function on(type, listener) {
  listeners.set(type, [...(listeners.get(type) ?? []), listener]);
}

function deliver(message) {
  for (const listener of listeners.get(message.type) ?? []) listener(message);
}

export function send(type, members = {}) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type, ...members }));
}

export function connect() {
  let explained = false;
  socket = new WebSocket(`ws://${location.host}/machine`);
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    explained ||= message.type === "closed";
    deliver(message);
  };
  socket.onclose = () => {
    const text =
      "The 1620 has gone: is “ibm1620 web” still running? Your lessons and sources are kept.";
    if (!explained) deliver({ type: "closed", text });
  };
}

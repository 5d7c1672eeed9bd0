// The page's end of the protocol. Only this file knows that the messages go by WebSocket.

/** @type {Map<string, Function[]>} */
const listeners = new Map();
/** @type {WebSocket} */
let socket;

/**
 * Call `listener` with every reply of this type.
 * @template {keyof Replies} Type
 * @param {Type} type
 * @param {(reply: Replies[Type]) => void} listener
 */
export function on(type, listener) {
  listeners.set(type, [...(listeners.get(type) ?? []), listener]);
}

/** @param {{type: string, [member: string]: unknown}} message */
function deliver(message) {
  for (const listener of listeners.get(message.type) ?? []) listener(message);
}

/**
 * Send a request to the machine. It is dropped if there is no connection.
 * @param {RequestType} type
 * @param {object} members
 */
export function send(type, members = {}) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ type, ...members }));
}

/** Open the connection. When it ends, a "closed" reply says why. */
export function connect() {
  let serverSaidWhy = false;
  socket = new WebSocket(`ws://${location.host}/machine`);
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    serverSaidWhy ||= message.type === "closed";
    deliver(message);
  };
  socket.onclose = () => {
    const text =
      "The 1620 has gone: is “ibm1620 web” still running? Your lessons and sources are kept.";
    if (!serverSaidWhy) deliver({ type: "closed", text });
  };
}

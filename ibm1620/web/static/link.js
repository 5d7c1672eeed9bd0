// The page's end of the protocol. A transport carries the messages: socket.js to a server, or
// in-browser.js on the static site, whose build adds the <meta> that says so.

import * as inBrowser from "./in-browser.js";
import * as socket from "./socket.js";

/** @type {Map<string, Function[]>} */
const listeners = new Map();
/** @type {(request: Message) => void} */
let transmit = () => {};
/** @type {((type: RequestType) => void)[]} */
const sendingListeners = [];

export const isStaticSite = Boolean(document.querySelector('meta[name="transport"]'));

/**
 * Call `listener` with the type of each request, as it is sent.
 * @param {(type: RequestType) => void} listener
 */
export function onSending(listener) {
  sendingListeners.push(listener);
}

/**
 * Call `listener` with every reply of this type.
 * @template {keyof Replies} Type
 * @param {Type} type
 * @param {(reply: Replies[Type]) => void} listener
 */
export function on(type, listener) {
  listeners.set(type, [...(listeners.get(type) ?? []), listener]);
}

/** @param {Message[]} replies */
function deliver(replies) {
  for (const reply of replies) {
    for (const listener of listeners.get(reply.type) ?? []) {
      try {
        listener(reply);
      } catch (error) {
        reportError(error); // The later replies must still arrive, or no frame is acknowledged.
      }
    }
  }
}

/**
 * Send a request to the machine. It is dropped if there is no connection.
 * @param {RequestType} type
 * @param {object} members
 */
export function send(type, members = {}) {
  for (const listener of sendingListeners) listener(type);
  transmit({ type, ...members });
}

/** Open the connection. When it ends, a "closed" reply says why. */
export function connect() {
  transmit = (isStaticSite ? inBrowser : socket).open(deliver);
}

// The machine waits for each frame to be acknowledged, so frames never queue up. The answer does
// not wait for a timer or a repaint, because a hidden tab gets few of either.
on("hello", () => send("ack"));
on("frame", () => send("ack"));

// The transport to a machine that "ibm1620 web" runs: a WebSocket.

/**
 * Connect to the server, and return the function that sends it a request.
 * @param {(replies: Message[]) => void} deliver Takes the replies. The last of all is "closed".
 * @returns {(request: Message) => void}
 */
export function open(deliver) {
  let serverSaidWhy = false;
  const socket = new WebSocket(`ws://${location.host}/machine`);
  socket.onmessage = ({ data }) => {
    const reply = JSON.parse(data);
    serverSaidWhy ||= reply.type === "closed";
    deliver([reply]);
  };
  socket.onclose = () => {
    const text =
      "The 1620 has gone: is “ibm1620 web” still running? Your lessons and sources are kept.";
    if (!serverSaidWhy) deliver([{ type: "closed", text }]);
  };
  return (request) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
  };
}

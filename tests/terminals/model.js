// A model on loopback, which speaks one client's format and answers as a script says.

import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/**
 * `script` is given the conversation as `{ role, text }` entries, where a call also has `tool` and its result has the role "tool".
 * It returns `{ text }` or `{ tool, input }`. With `tokens`, its answer claims that the context is that full.
 */
export async function startModel(format, script) {
  const model = { conversations: [], faults: [] };
  const server = createServer(async (request, response) => {
    if (!format.path.test(request.url.split("?")[0])) return response.writeHead(404).end();
    try {
      const body = await json(request);
      model.lastRequest = JSON.stringify(body);
      const conversation = format.read(body);
      model.conversations.push(conversation);
      const events = format.write(await script(conversation), body);
      response.writeHead(200, { "content-type": "text/event-stream" }).end(events.map(frame).join(""));
    } catch (error) {
      model.faults.push(error);
      // A client would retry a 500.
      response.writeHead(400).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  model.url = `http://127.0.0.1:${server.address().port}`;
  model.stop = () => server.close().closeAllConnections();
  return model;
}

function frame(event) {
  return `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}

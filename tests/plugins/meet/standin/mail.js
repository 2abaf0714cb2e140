// Messages between the two pages and the test, through the server.

const send = (box, message) => fetch(`/mail/${box}`, { method: "POST", body: JSON.stringify(message) });

async function receive(box, handlers) {
  for (;;) {
    const [name, ...given] = await (await fetch(`/mail/${box}`)).json();
    await handlers[name]?.(...given);
  }
}

async function described(connection) {
  await connection.setLocalDescription();
  while (!connection.localDescription.sdp.includes("a=candidate")) {
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return connection.localDescription;
}

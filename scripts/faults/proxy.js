import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

/** Passes loopback connections on to a port, and can break them as a network does. */
export async function startProxy(port) {
  const sockets = new Set();
  let state = 'open';
  const server = createServer({ noDelay: true }, (client) => {
    if (state === 'cut') return client.on('error', () => undefined).resetAndDestroy();
    const upstream = connect({ port, host: '127.0.0.1', noDelay: true });
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(from);
      from.on('data', (chunk) => to.write(chunk)).on('error', () => undefined);
      from.on('close', () => sockets.delete(from) && to.end());
      if (state === 'stalled') from.pause();
    }
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');

  async function during(ms, now, strike) {
    state = now;
    sockets.forEach(strike);
    await sleep(ms);
    state = 'open';
    for (const socket of sockets) socket.resume();
  }

  return {
    port: server.address().port,
    /** Every connection drops, and new ones are refused. */
    cut: (ms) => during(ms, 'cut', (socket) => socket.destroy()),
    /** Nothing passes and nothing says so. What was sent meanwhile arrives late. */
    stall: (ms) => during(ms, 'stalled', (socket) => socket.pause()),
  };
}

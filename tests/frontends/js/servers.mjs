// Starts `takt serve`, which TAKT names, and a relay in front of it that can misbehave.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import net from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const ADMIN = 'the-admin-token';
export const SECRET = 'a secret of thirty-two bytes or more';

const TALLY = `
takt.resource("Tally", { sum = "i64" })
takt.resource("__proto__", { sum = "i64" })
takt.resource("Still", { list = "vector<i64>" })
takt.record("Add", { n = "i64" })
takt.action("add", "Add", function(staged, add)
  staged:add(takt.resource, "Tally", "sum", add.n)
  staged:add(takt.resource, "__proto__", "sum", 1)
  staged:emit("Add", add)
end)`;

/** Passes bytes on, unless `drops` names their direction: "up" to the server, or "down". */
class Relay {
  constructor() {
    this.drops = [];
    this.sockets = new Set();
    this.listener = net.createServer((client) => {
      const server = net.connect(this.target, '127.0.0.1');
      for (const [from, to, way] of [[client, server, 'up'], [server, client, 'down']]) {
        this.sockets.add(from);
        from.on('data', (bytes) => this.drops.includes(way) || to.write(bytes));
        from.on('error', () => to.destroy());
        from.on('close', () => to.end());
      }
    });
  }

  cut() {
    this.sockets.forEach((socket) => socket.destroy());
    this.sockets.clear();
  }
}

/** Calls `use` with a server whose `url` goes through the relay, and whose `direct` does not. */
export async function withServer(use) {
  const folder = mkdtempSync(join(tmpdir(), 'takt-'));
  for (const [name, text] of [['tally.lua', TALLY], ['admin', ADMIN], ['key', SECRET]]) {
    writeFileSync(join(folder, name), text);
  }
  const relay = new Relay();
  await once(relay.listener.listen(0, '127.0.0.1'), 'listening');
  let child;
  const server = {
    relay,
    url: `http://127.0.0.1:${relay.listener.address().port}`,
    async start() {
      child = spawn(process.env.TAKT, ('serve connect4 estates tally.lua --port 0 --admin-token-file admin'
        + ' --may-create anyone --jwt-key key --jwt-issuer login --jwt-audience takt').split(' '),
      { cwd: folder, stdio: ['ignore', 'pipe', 'inherit'] });
      server.direct = /http:\S+/.exec(await once(child.stdout, 'data'))[0];
      relay.target = Number(new URL(server.direct).port);
    },
    async kill() {
      child.kill('SIGKILL');
      await once(child, 'exit');
    },
  };
  await server.start();
  try {
    await use(server);
  } finally {
    await server.kill();
    relay.cut();
    relay.listener.close();
    rmSync(folder, { recursive: true });
  }
}

// The JavaScript client against a real server. TAKT_CLIENT names the package's built index.js.

import assert from 'node:assert/strict';
import { createHmac } from 'node:crypto';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { ADMIN, SECRET, withServer } from './servers.mjs';

const WebSocket = createRequire(process.argv[1])('ws');

function testClient(name, body) {
  test(name, { timeout: 60000 }, () => withServer(async (server) => {
    const { Client } = await import(process.env.TAKT_CLIENT);
    const streams = [];
    const connect = (options = {}, url = server.url) => new Client(url, { WebSocket, ...options });
    // Notes all that a stream reports.
    const watch = (match, options) => {
      const live = match.watch(options);
      live.heard = { view: [], events: [], chat: [], status: [], error: [] };
      Object.entries(live.heard).forEach(([kind, list]) => live.on(kind, (value) => list.push(value)));
      streams.push(live);
      return live;
    };
    try {
      await body({ server, connect, watch, takt: connect() });
    } finally {
      streams.forEach((live) => live.close());
    }
  }));
}

async function until(holds) {
  for (let waited = 0; !await holds(); waited += 10) {
    assert.ok(waited < 30000, `waited in vain for ${holds}`);
    await sleep(10);
  }
}

const tickOf = (live) => (live.view ? live.view.tick : -1);

async function tally(takt) {
  const { id, players } = await takt.create({ model: 'tally' });
  return [takt.match(id, players.player), players.player];
}

function signed(sub, seconds) {
  const text = [{ alg: 'HS256' }, { iss: 'login', aud: 'takt', sub, exp: Date.now() / 1000 + seconds }]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
  return `${text}.${createHmac('sha256', SECRET).update(text).digest('base64url')}`;
}

testClient('two players meet in the lobby, play, chat and agree on a rematch', async ({ takt, connect, watch }) => {
  assert.deepEqual((await takt.models()).map(({ name }) => name), ['connect4', 'estates', 'tally']);
  const { id, owner } = await takt.create({ model: 'estates', open: true, parameters: { players: 2, rounds: 3 } });
  await takt.match(id, (await takt.join(id, { name: 'Eve' })).token).leave();
  const matches = [];
  for (const name of ['Ann', 'Bob']) {
    const [listed] = (await takt.list({ state: 'open', model: 'estates' })).matches;
    matches.push(takt.match(id, (await takt.join(listed.id, { name })).token));
  }
  await assert.rejects(takt.join(id, { name: 'Cat' }), { name: 'TaktError', status: 409, message: /full/ });
  const lives = matches.map((match) => watch(match));
  for (let tick = 0; ; tick += 1) {
    await until(() => lives.every((live) => tickOf(live) === tick));
    assert.deepEqual(lives.map(({ view }) => view), await Promise.all(matches.map((match) => match.view())));
    if (lives[0].view.over) break;
    const mover = lives.find(({ view }) => view.to_act.includes(view.you));
    assert.ok((await mover.act({ ...mover.view.legal[0], tick })).accepted);
  }
  const said = await matches[0].chat('again?');
  const offer = await matches[0].rematch();
  await until(() => lives[1].view.rematch === offer.id);
  assert.deepEqual([lives[1].heard.chat, await matches[1].chatHistory()], [[said], [said]]);
  const next = takt.match(offer.id, (await matches[1].rematch()).token);
  assert.ok((await next.resign()).accepted);
  assert.equal(Buffer.from(await next.replay()).toString('latin1', 1, 5), 'TAKT');
  const ended = [];
  for await (const result of connect({ token: ADMIN }).results()) {
    if (ended.push([result.id, result.rematch_of]) === 2) break;
  }
  assert.deepEqual(ended, [[id, null], [offer.id, id]]);
  await takt.match(id, owner).delete();
  await until(() => lives[0].status === 'closed');
  assert.equal(lives[0].heard.error[0].message, 'the match has been deleted');
});

testClient('a patch leaves the last view alone, and shares what has not changed', async ({ takt, watch }) => {
  const [match] = await tally(takt);
  const live = watch(match);
  await until(() => live.view);
  await live.act({ fields: { n: '9007199254740993' } });
  await until(() => tickOf(live) === 1);
  const [before, after] = live.heard.view.map(({ world }) => world.resources);
  assert.deepEqual([before.Tally.sum, after.Tally.sum], [0, '9007199254740993']);
  assert.equal(before.Still, after.Still);
  assert.deepEqual(live.view, await match.view());
  assert.equal({}.sum, undefined);
});

testClient('an action whose receipt is lost is played once', async ({ server, takt, connect, watch }) => {
  const [match] = await tally(takt);
  const direct = connect({}, server.direct).match(match.id);
  const live = watch(match);
  await until(() => live.view);
  for (const [tick, player] of [[1, live], [2, match]]) {
    server.relay.drops = ['down'];
    const receipt = player.act({ fields: { n: 5 } });
    await until(async () => (await direct.view()).tick === tick);
    server.relay.drops = [];
    server.relay.cut();
    assert.equal((await receipt).tick, tick);
  }
  await until(() => tickOf(live) === 2);
  assert.equal((await direct.view()).world.resources.Tally.sum, 10);
  assert.deepEqual(live.heard.events.map(({ tick }) => tick), [1, 2]);
});

testClient('a silent link is noticed, and an action from before it is refused as stale', async ({ server, takt, connect, watch }) => {
  const [match, token] = await tally(takt);
  const elsewhere = connect({}, server.direct).match(match.id, token);
  const live = watch(match, { heartbeat: 400 });
  await sleep(1500);
  assert.deepEqual(live.heard.status, ['live']);
  server.relay.drops = ['up', 'down'];
  const late = live.act({ fields: { n: 1 }, tick: 0 });
  await elsewhere.act({ fields: { n: 7 } });
  await elsewhere.chat('still there?');
  await until(() => live.status === 'reconnecting');
  server.relay.drops = [];
  assert.equal((await late).code, 'stale');
  await until(() => tickOf(live) === 1);
  assert.deepEqual([live.heard.status, live.heard.events.length, live.heard.chat.length],
    [['live', 'reconnecting', 'live'], 1, 1]);
});

testClient('actions made while the server is down are played in order when it is back', async ({ server, takt, watch }) => {
  const live = watch((await tally(takt))[0]);
  await until(() => live.view);
  await server.kill();
  const receipts = Promise.all([1, 2, 3].map((n) => live.act({ fields: { n } })));
  await assert.rejects(takt.create({ model: 'tally' }), { status: 0, message: /cannot be reached/ });
  await server.start();
  assert.deepEqual((await receipts).map(({ tick }) => tick), [1, 2, 3]);
});

testClient('a stream that is refused says why, and does not try again', async ({ takt, watch }) => {
  const { id, players, owner } = await takt.create({ model: 'connect4', private: true });
  const revoked = watch(takt.match(id, players.red));
  await until(() => revoked.view);
  await assert.rejects(revoked.act({ action: 'Dorp' }), { status: 400, message: /Drop/ });
  await assert.rejects(revoked.act({ fields: { column: ' '.repeat(70000) } }), { status: 413 });
  await takt.match(id, owner).revokeToken('red');
  for (const [live, status, reason] of [
    [revoked, 401, /token/], [watch(takt.match(id)), 401, /private/],
    [watch(takt.match('no such')), 404, /no match/], [watch(takt.match(id, 'a b')), 400, /malformed/],
  ]) {
    await until(() => live.status === 'closed');
    assert.deepEqual(live.heard.error.map((error) => error.status), [status]);
    await assert.rejects(live.act({}), { message: reason });
    assert.ok(!live.heard.status.includes('reconnecting'));
  }
  const red = takt.match(id, (await takt.match(id, owner).reissueToken('red')).token);
  await red.setBot('red', 'random');
  await until(async () => (await red.view()).tick === 1);
});

testClient('a login that expires is renewed without losing an action', async ({ connect, watch }) => {
  let seconds = -28; // The server allows 30 seconds of leeway.
  const takt = connect({ token: async () => signed('ann', seconds) });
  const { id } = await takt.create({ model: 'estates', bots: 'random', subjects: { red: 'ann' } });
  const live = watch(takt.match(id));
  await until(() => live.view);
  assert.ok(live.timeLeft() > 1000 && live.timeLeft() <= live.view.deadline - Date.now() + 1000);
  seconds = 600;
  await sleep(2100);
  assert.ok((await live.act(live.view.legal[0])).accepted);
  assert.deepEqual([live.heard.status.slice(0, 2), live.heard.error], [['live', 'reconnecting'], []]);
});

// The classes of the WebAssembly module, whose folder TAKT_WASM names.

import assert from 'node:assert/strict';
import { test } from 'node:test';

const loading = import(`${process.env.TAKT_WASM}/index.js`).then(({ load }) => load());
const testEngine = (name, body) => test(name, async () => body(await loading));

const SHOP = `
takt.component("Purse", { coins = "i64", cash = "decimal<2>", note = "string" })
takt.record("Pay", { to = "entity", coins = "i64" })
takt.setup(function(world)
  world:spawn("ann", { Purse = { coins = 9007199254740995, cash = "1.25", note = "\\"12345678901234567890\\" \\\\" } })
  world:spawn("zoë", { Purse = {} })
end)
takt.action("pay", "Pay", function(staged, pay, payer)
  if pay.coins == 13 then local function deeper() return 1 + deeper() end deeper() end
  staged:subtract(payer, "Purse", "coins", pay.coins)
  staged:add(pay.to, "Purse", "coins", pay.coins)
  staged:emit("Pay", pay)
end)
takt.invariant("no overdraft", "Purse", function(purse) return purse.coins >= 0 end)`;

testEngine('numbers stay exact, and text stays text', (takt) => {
  const sim = takt.script({ 'shop.lua': SHOP }).start();
  const before = sim.world.snapshot();
  sim.submit('ann', 'Pay', { to: 'zoë', coins: 9007199254740993n });
  sim.submit('#0', 'Pay', { to: '#1', coins: 3 });
  sim.submit('ann', 'Pay', { to: 'zoë', coins: 13 });
  const { receipts, events } = sim.tick();
  assert.deepEqual(receipts.map(({ accepted }) => accepted), [true, false, false]);
  assert.deepEqual([receipts[1].actor, receipts[1].reason, receipts[1].source], ['#0', 'no overdraft', 'shop.lua:14']);
  assert.deepEqual(events.map(({ type, fields }) => [type, fields]), [['Pay', { to: '#1', coins: '9007199254740993' }]]);
  assert.deepEqual(sim.world.get('ann', 'Purse'), { coins: 2, cash: 1.25, note: '"12345678901234567890" \\' });
  assert.equal(before.world.get('zoë', 'Purse').coins, 0);
  assert.deepEqual([...sim.world.column('Purse.cash')], [1.25, 0]);
  assert.deepEqual(sim.world.entities('Purse.cash').map((each) => sim.world.nameOf(each)), ['ann', 'zoë']);
});

testEngine('misuse throws, and leaves the engine working', (takt) => {
  assert.throws(() => takt.model('bnak'), /the nearest is "bank"/);
  assert.throws(() => takt.script({ 'a.lua': 'oops(' }), /a\.lua:1/);
  const model = takt.model('wealth');
  const sim = model.start({ seed: 2n ** 64n - 1n });
  assert.throws(() => sim.submit('nobody', 'Pay'), /there is no entity "nobody"/);
  sim.record();
  sim.run(3);
  const replay = sim.stopRecording();
  assert.equal(model.load(replay.buffer).world.hash, sim.world.hash);
  assert.equal(model.judge(replay, { seed: 2n ** 64n - 1n }).ok, true);
  assert.equal(model.judge(replay, { seed: 1 }).ok, false);
  for (let size = 0; size < replay.length; size += 97) assert.equal(takt.verify(replay.subarray(0, size)).ok, false);
  sim.free();
  assert.throws(() => sim.tick(), /has been freed/);
});

testEngine('bots play a match to its end, and its replay verifies', (takt) => {
  const sim = takt.model('kuhn').start({ seed: 3 });
  sim.record();
  const match = sim.becomeMatch();
  assert.throws(() => sim.tick(), /has become a match/);
  const [first, second] = match.status.players;
  assert.notDeepEqual(match.view(first), match.view(second));
  for (let seed = 0; !match.status.over; ++seed) {
    const [player] = match.status.to_act;
    const move = match.choose(player, { seed });
    assert.ok(match.legalActions(player).some((each) => JSON.stringify(each) === JSON.stringify(move)));
    assert.equal(match.act(player, move.action, move.fields).accepted, true);
  }
  assert.equal(takt.verify(match.stopRecording()).hash, match.world.hash);
});

testEngine('a session has effects, a guard, a spectator and a late player', (takt) => {
  const start = () => takt.model('bumpers').start({ parameters: { players: 3 } });
  const options = { players: 2, prediction: 4, inputDelay: 0, session: 2n ** 63n, allows: (player, actor, action, { down }, world) => world.find(actor) === `#${player}` && down === 0 };
  const peers = [0, 1].map((player) => start().becomeSession({ ...options, player }));
  peers.push(start().becomeSpectator({ spectator: 1, session: options.session }));
  const [states, refusals] = [[], []];
  const play = (frames) => {
    for (let frame = 0; frame < frames; ++frame) {
      for (const peer of peers) {
        const { events, rejections } = peer.advance();
        if (peer === peers[1]) refusals.push(...rejections.map(({ rule, reason }) => [rule, reason]));
        if (peer === peers[0]) states.push(...events.map(({ state, isNew }) => [state, isNew]));
        peer.messages().forEach((message) => peers.forEach((other) => other === peer || other.receive(message)));
      }
    }
  };
  peers[0].submit('player 0', 'Steer', { across: 1, down: 0 });
  peers[1].submit('player 0', 'Steer', { across: 0, down: 1 });
  peers[0].admit(2, 5);
  play(4);
  peers.push(start().becomeSession({ ...options, player: 2, invitation: peers[0].invitation(2) }));
  peers[3].record();
  play(70);
  assert.equal(takt.verify(peers[3].stopRecording()).hash, peers[3].progress.confirmedHash);
  assert.deepEqual(states, [['predicted', true], ['confirmed', false]]);
  assert.deepEqual(peers[0].peers.map(({ player, refused }) => [player, refused]), [[1, 1], [2, 0]]);
  assert.deepEqual(refusals, [['allows', 'player 1 may not submit this Steer']]);
  for (const peer of peers) {
    assert.deepEqual([...peer.world.column('Points.count')], [1, 0, 0]);
    assert.equal(peer.progress.desync, null);
  }
});

testEngine('a mistake in a session is told of, and not guessed at', (takt) => {
  const sim = takt.model('bumpers').start();
  assert.throws(() => sim.becomeSession({ player: 0, input_delay: 5 }), /no option input_delay/);
  assert.throws(() => sim.becomeSession({ player: 2, invitation: null }), /invitation is null/);
  assert.throws(() => sim.stopRecording(), /nothing is being recorded/);
  sim.record();
  assert.throws(() => sim.becomeSession({ player: 2, invitation: new Uint8Array(9) }), /start recording after joining/);
  const session = sim.becomeSession({ player: 0, players: 1, inputDelay: 0, allows: async () => false });
  assert.throws(() => session.drop(), /cannot take undefined/);
  session.submit('player 0', 'Steer', { across: 1, down: 0 });
  assert.throws(() => session.advance(), /allows must return true or false/);
  assert.equal(session.advance().hasRun, true);
});

// Plays matches of Connect Four with a WebSocket for each seat, on Takt and on boardgame.io in
// turn, and measures each server's processor time and memory. A seat moves as soon as it sees that
// it is its turn.
//
// usage: node streams.js TAKT FOLDER [MATCHES]

const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { mkdtempSync, readFileSync, rmSync } = require('node:fs');
const { join } = require('node:path');

const { io } = require('socket.io-client');
const WebSocket = require('ws');

const [takt, folder, count = 500] = process.argv.slice(2);
const DRAW = Array.from('121212212121343434434343565656656565777777', Number);
const REPEATS = 3;

async function post(url, body) {
  const response = await fetch(url, {
    method: 'POST', body: JSON.stringify(body), headers: { 'Content-Type': 'application/json' },
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// Each `seat` function connects, calls `saw` with the number of moves in each state that it is sent,
// and returns a way to move.
const onTakt = (query) => ({
  command: (data) => [takt, 'serve', 'connect4', '--port', '0', '--data', data],
  async create(url) {
    const { id, players } = await post(`${url}v1/matches`, {});
    return Object.values(players).map((token) => (saw) => {
      const socket = new WebSocket(`${url.replace('http', 'ws')}v1/matches/${id}/stream${query}`,
        ['takt', `bearer.${token}`]);
      socket.on('message', (text) => {
        const message = JSON.parse(text);
        if (message.type === 'error' || message.accepted === false) throw new Error(text);
        if (message.type === 'view' || message.type === 'patch') saw(message.tick);
      });
      return {
        move: (ply) => socket.send(JSON.stringify({ id: `m${ply}`, action: 'Drop', column: DRAW[ply] })),
        close: () => socket.close(),
      };
    });
  },
});

const onBoardgame = {
  command: () => [process.execPath, join(__dirname, 'boardgame_server.js')],
  async create(url) {
    const { matchID } = await post(`${url}games/connect4/create`, { numPlayers: 2 });
    const seats = [];
    for (const playerID of ['0', '1']) {
      const { playerCredentials: credentials } = await post(`${url}games/connect4/${matchID}/join`,
        { playerID, playerName: 'player' });
      seats.push((saw) => {
        const socket = io(`${url}connect4`, { transports: ['websocket'], forceNew: true });
        socket.emit('sync', matchID, playerID, credentials, 2);
        socket.on('sync', (_, { state }) => saw(state._stateID));
        socket.on('update', (_, state) => saw(state._stateID));
        const action = (ply) => ({ type: 'MAKE_MOVE', payload: { type: 'drop', args: [DRAW[ply]], playerID, credentials } });
        return { move: (ply) => socket.emit('update', action(ply), ply, matchID, playerID), close: () => socket.close() };
      });
    }
    return seats;
  },
};

/** Connects both seats. Returns a function that plays the match to its end, and one that leaves. */
async function seated(seats) {
  const plies = [null, null];
  let isPlaying = false;
  let onBoth;
  const both = () => new Promise((resolve) => { onBoth = resolve; });
  const connected = both();
  const links = seats.map((seat, place) => seat((ply) => {
    plies[place] = ply;
    if (plies.every((each) => each === (isPlaying ? DRAW.length : 0))) onBoth();
    if (isPlaying && ply % 2 === place && ply !== DRAW.length) links[place].move(ply);
  }));
  await connected;
  const play = () => {
    isPlaying = true;
    links[0].move(0);
    return both();
  };
  return { play, leave: () => links.forEach((link) => link.close()) };
}

function processorSeconds(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

function peakMegabytes(pid) {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) * 1024 / 1e6;
}

// The first round gives the memory, and lets Node.js compile boardgame.io. The second gives the time.
async function measure(peer) {
  const data = mkdtempSync(join(folder, 'streams-'));
  const [program, ...words] = peer.command(data);
  const server = spawn(program, words,
    { stdio: ['ignore', 'pipe', 'inherit'], env: { ...process.env, NODE_ENV: 'production' } });
  try {
    const [url] = /http:\S+/.exec(await once(server.stdout, 'data'));
    const rounds = [];
    while (rounds.length !== 2) {
      const matches = [];
      while (matches.length !== Number(count)) matches.push(await seated(await peer.create(url)));
      const [used, began] = [processorSeconds(server.pid), Date.now()];
      await Promise.all(matches.map(({ play }) => play()));
      const moves = count * DRAW.length;
      rounds.push({
        time: (processorSeconds(server.pid) - used) / moves * 1e6,
        rate: moves / (Date.now() - began) * 1000,
        memory: peakMegabytes(server.pid),
      });
      matches.forEach(({ leave }) => leave());
    }
    return { ...rounds[1], memory: rounds[0].memory };
  } finally {
    server.kill();
    await once(server, 'exit');
    rmSync(data, { recursive: true });
  }
}

async function main() {
  const peers = { 'boardgame.io': onBoardgame, 'Takt, views': onTakt(''), 'Takt, patches': onTakt('?patches=true') };
  const runs = Object.values(peers).map(() => []);
  for (let repeat = 0; repeat !== REPEATS; repeat += 1) {
    for (const [place, peer] of Object.values(peers).entries()) runs[place].push(await measure(peer));
  }
  const median = (place, key) => runs[place].map((run) => run[key]).sort((a, b) => a - b)[(REPEATS - 1) / 2];
  const verdict = (place, key, target) => {
    const ratio = median(0, key) / median(place, key);
    return place === 0 ? '' : ` (1/${ratio.toFixed(1)}; target: 1/${target}: ${ratio >= target ? 'met' : 'MISSED'})`;
  };
  console.log(`\n${count} matches of Connect Four, with a WebSocket for each seat`);
  Object.keys(peers).forEach((name, place) => console.log(
    `  ${name}: ${median(place, 'time').toFixed(0)} µs a move${verdict(place, 'time', 6)}, `
    + `${median(place, 'memory').toFixed(0)} MB${verdict(place, 'memory', 7)}, `
    + `${median(place, 'rate').toFixed(0)} moves a second`));
}

main();
